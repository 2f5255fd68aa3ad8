"""Bundles: nested data with arrays, as an .npz file without pickles.

The member `index` is JSON, in which {"$array": NAME} stands for the member NAME.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from heatprint.errors import InputError
from heatprint.results import FORMAT_VERSION
from heatprint.results.files import atomically


def save_bundle(path: str | Path, content: Mapping[str, Any]) -> None:
    """Store a mapping of JSON values and arrays."""
    members: dict[str, Any] = {}

    def set_aside(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        members[name := f"array{len(members)}"] = value
        return {"$array": name}

    index = json.dumps({"format_version": FORMAT_VERSION, **content}, default=set_aside)
    with atomically(path) as scratch, open(scratch, "wb") as file:
        np.savez(file, allow_pickle=False, index=np.frombuffer(index.encode(), np.uint8), **members)


def load_bundle(path: str | Path, *keys: str, arrays: bool = True) -> dict[str, Any]:
    """A bundle's content, or those of `keys` that it has. Without `arrays`, each reads as None."""

    def restore(value: Any) -> Any:
        if isinstance(value, dict):
            if "$array" in value:
                return members[value["$array"]] if arrays else None
            return {key: restore(item) for key, item in value.items()}
        return [restore(item) for item in value] if isinstance(value, list) else value

    try:
        with np.load(path, allow_pickle=False) as members:
            index = json.loads(members["index"].tobytes())
            version = index.pop("format_version")
            content = {key: restore(index[key]) for key in keys or index if key in index}
    except (BadZipFile, EOFError, KeyError, ValueError) as error:
        raise InputError(path, f"it is damaged ({error})", "Delete it and run again.") from None
    if version > FORMAT_VERSION:
        raise InputError(path, f"it has the newer format {version}", "Upgrade heatprint.")
    return content
