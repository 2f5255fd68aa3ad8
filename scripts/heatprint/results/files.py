"""Write a file whole or not at all."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from heatprint.results import FORMAT_VERSION


@contextmanager
def atomically(path: str | Path) -> Iterator[Path]:
    """A scratch path that becomes `path` only when the block ends without an error."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: str | Path, text: str) -> None:
    """Write UTF-8 text."""
    with atomically(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_json(path: str | Path, content: Mapping[str, Any]) -> None:
    """Write a JSON object, marked with the format version."""
    marked = {"format_version": FORMAT_VERSION, **content}
    write_text(path, json.dumps(marked, indent=2, ensure_ascii=False) + "\n")
