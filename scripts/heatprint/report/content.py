"""Everything that the report is written from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from heatprint.results.tables import read_result
from heatprint.study.tables import read_json


@dataclass
class Content:
    """A study's tables, found by names like 'classification/scores', and its provenance."""

    paths: dict[str, Path]
    settings: dict[str, Any]
    chosen: dict[str, Any]
    versions: dict[str, str]
    simulated: bool

    @classmethod
    def read(cls, tables: Sequence[str], provenance: str, simulated: bool) -> "Content":
        """The content of a finished study."""
        record = read_json(provenance)
        paths = {f"{path.parent.name}/{path.stem}": path for path in map(Path, tables)}
        return cls(paths, record["settings"], record["chosen"], record["versions"], simulated)

    def rows(self, name: str) -> list[dict[str, Any]]:
        """A table's rows, with None for what is not known. A table that was not made has none."""
        if name not in self.paths:
            return []
        table = read_result(self.paths[name])
        return list(table.astype(object).where(table.notna(), None).to_dict("records"))

    @property
    def analyses(self) -> set[str]:
        """The analyses that have tables."""
        return {name.partition("/")[0] for name in self.paths}

    @property
    def notes(self) -> list[str]:
        """What the steps had to say about their own results."""
        sidecars = (read_json(path.with_suffix(".json")) for path in self.paths.values())
        return list(dict.fromkeys(note for sidecar in sidecars for note in sidecar["notes"]))

    @property
    def network(self) -> dict[str, Any]:
        """The network's settings as they were used."""
        return dict(self.settings["network"] | self.chosen.get("network", {}))


def series(words: Sequence[str]) -> str:
    """Words as a list in a sentence: a, b and c."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
