"""A digest of the code that a rule runs, so that editing a module reruns just its users."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path

LIBRARY = Path(__file__).resolve().parent.parent
# Ruff keeps every import of the library absolute and in this form.
_IMPORT = re.compile(r"^\s*from heatprint((?:\.\w+)*) import (\([^)]*\)|.*)", re.MULTILINE)


def workflow_root() -> Path:
    """The folder of the Snakefile: inside an installed wheel, or else the checkout."""
    bundled = LIBRARY / "bundled"
    return bundled if bundled.is_dir() else LIBRARY.parent.parent


@cache
def _source(path: Path) -> tuple[str, frozenset[Path]]:
    """A file's digest, and the library modules that it imports."""
    text, modules = path.read_text(encoding="utf-8"), set()
    for package, names in _IMPORT.findall(text):
        base = LIBRARY.joinpath(*package.split("."))
        if base.is_dir():
            files = (base / f"{name}.py" for name in re.findall(r"\w+", names))
            modules |= {file if file.exists() else base / "__init__.py" for file in files}
        else:
            modules.add(base.with_suffix(".py"))
    return sha256(text.encode()).hexdigest(), frozenset(modules)


def modules_of(adapter: Path) -> set[Path]:
    """An adapter, and every library module that it can reach."""
    reached, waiting = set(), {adapter}
    while waiting:
        reached |= waiting
        waiting = {module for path in waiting for module in _source(path)[1]} - reached
    return reached


def code_digest(rule: str) -> str:
    """A digest of a rule's code that depends on content alone, not on paths or dates."""
    digests = sorted(
        _source(path)[0] for path in modules_of(workflow_root() / f"scripts/{rule}.py")
    )
    return sha256("".join(digests).encode()).hexdigest()[:16]
