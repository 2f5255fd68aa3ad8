"""Study settings: the defaults, overlaid with the user's, typed and checked by the schema."""

import os
from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from heatprint.errors import InputError, listed, problem_list, suggestion
from heatprint.study.atlases import BUILT_IN
from heatprint.study.plan import Settings
from heatprint.study.tables import read_text

ANALYSES = ("classification", "fingerprint")


def load_yaml(path: str | Path) -> Settings:
    """A YAML file that ships with the workflow."""
    return dict(yaml.safe_load(read_text(path)))


def merged(base: Mapping[str, Any], *overlays: Mapping[str, Any]) -> Settings:
    """Merge mappings key by key, and replace everything else."""
    result = deepcopy(dict(base))
    for overlay in overlays:
        for key, value in overlay.items():
            if isinstance(result.get(key), dict) and isinstance(value, Mapping | None):
                result[key] = merged(result[key], value or {})
            else:
                result[key] = deepcopy(value)
    return result


def resolve(
    defaults: Settings,
    given: Mapping[str, Any],
    schema: Settings,
    study_files: Sequence[Path] = (),
    folders: Sequence[Path] = (),
) -> Settings:
    """The complete settings, with absolute paths.

    A relative path is sought beside the study files and then in `folders`; an `input` from the
    command line, in the opposite order.
    """
    texts = [yaml.load(read_text(path), yaml.BaseLoader) or {} for path in study_files]
    for text in texts:
        given = _as_spelt(given, text)
    settings: Settings = _typed(merged(defaults, given), schema, schema)
    source = listed(study_files) if study_files else "the settings"
    errors = Draft202012Validator(schema).iter_errors(settings)
    if problems := [str(InputError(source, *fault)) for e in errors for fault in _explain(e)]:
        raise SystemExit(problem_list(problems))
    search = [*(path.parent for path in reversed(study_files)), *folders]
    in_shell = all(text.get("input") != settings["input"] for text in texts)
    _locate(settings, "input", search[::-1] if in_shell else search)
    _locate_files(settings, search)
    for name in ANALYSES:
        section = settings[name]
        section["denoise"] = merged(settings["denoise"], section["denoise"])
        section["subjects"] = section["subjects"] or settings["subjects"]
    return settings


class _Spelt(str):
    """A YAML scalar's spelling, with the value that YAML took it for."""

    value: Any


def _as_spelt(value: Any, text: Any) -> Any:
    """Remember how each scalar was written, since YAML reads the subject 010 as 8."""
    if isinstance(value, Mapping) and isinstance(text, dict):
        return {key: _as_spelt(item, text.get(key)) for key, item in value.items()}
    if isinstance(value, list) and isinstance(text, list) and len(value) == len(text):
        return [_as_spelt(*pair) for pair in zip(value, text, strict=True)]
    is_scalar = not isinstance(value, str | list | Mapping | None)
    if is_scalar and isinstance(text, str) and _parsed(text) == value:
        spelt = _Spelt(text)
        spelt.value = value
        return spelt
    return value


def _parsed(text: str) -> Any:
    """The number, flag or null that `text` spells, or else `text`."""
    try:
        value = yaml.safe_load(text)
        return float(text) if isinstance(value, str) else value
    except (ValueError, yaml.YAMLError):
        return text


def _typed(value: Any, rule: Settings, schema: Settings) -> Any:
    """Give `value` the type that the schema wants: `--config` passes every nested value as text."""
    if "$ref" in rule:
        rule = schema["$defs"][rule["$ref"].rpartition("/")[2]]
    types = rule.get("type", [])
    types = [types] if isinstance(types, str) else types
    if isinstance(value, Mapping):
        rules = rule.get("properties", {})
        return {key: _typed(item, rules.get(key, {}), schema) for key, item in value.items()}
    if "array" in types and "string" not in types and not isinstance(value, list | None):
        value = [value]
    if isinstance(value, list):
        return [_typed(item, rule.get("items", {}), schema) for item in value]
    if value is None or (value == "null" and "null" in types):
        return None
    if {"number", "integer", "boolean"} & set(types):
        value = _parsed(value) if type(value) is str else getattr(value, "value", value)
    elif "string" in types:
        value = str(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        if not abs(value) < 1e15:
            return str(value)
        # 1 and 1.0 must be one setting, or changing the spelling would rerun the study.
        return float(value) if "number" in types or value % 1 else int(value)
    return value.casefold() if isinstance(value, str) and "enum" in rule else value


def _explain(error: ValidationError) -> list[tuple[str, str]]:
    """Causes and remedies, in the words of a study file."""
    place = ".".join(map(str, error.absolute_path))
    rule: Any = error.schema
    value: Any = error.instance
    if error.validator == "additionalProperties":
        known = list(rule["properties"])
        return [
            (f"unknown option '{place}{'.' * bool(place)}{key}'", suggestion(str(key), known))
            for key in value
            if key not in known
        ]
    if error.validator == "enum":
        return [(f"{place} cannot be '{value}'", suggestion(str(value), rule["enum"]))]
    expected = rule.get("description", "See config/README.md.")
    return [(f"{place} is not valid ({error.message})", expected)]


def _locate_files(settings: Settings, folders: Sequence[Path]) -> None:
    places = [(settings, "subjects"), (settings["source"], "bids")]
    places += [(settings["classification"], "families"), (settings["vertices"], "mask")]
    for name in ANALYSES:
        atlas = settings[name]["atlas"]
        places += [(settings[name], "subjects"), (atlas, "labels")]
        places += [] if atlas["regions"] in BUILT_IN else [(atlas, "regions")]
    for section, key in places:
        _locate(section, key, folders)


def _locate(section: Settings, key: str, folders: Sequence[Path]) -> None:
    if section[key] and isinstance(section[key], str):
        paths = [folder / Path(section[key]).expanduser() for folder in folders]
        section[key] = os.path.abspath(next((path for path in paths if path.exists()), paths[0]))
