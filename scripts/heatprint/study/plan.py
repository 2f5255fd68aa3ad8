"""The plan of a study: which runs each analysis uses, who is left out, and what is wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from heatprint.study.runs import Run, is_cifti
from heatprint.study.strategies import wants_confounds, wants_tissue

Settings = dict[str, Any]


@dataclass
class Plan:
    """Everything that the rules need to know before any job runs."""

    settings: Settings
    scans: dict[str, dict[str, list[Run]]] = field(default_factory=dict)
    """The runs that are used, by analysis and then by subject."""
    exclusions: list[dict[str, str]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    simulated: bool = False
    """Whether this is the bundled example, whose files a rule has yet to make."""

    @property
    def runs(self) -> list[Run]:
        """Every run that some analysis uses."""
        used = (run for scans in self.scans.values() for runs in scans.values() for run in runs)
        return sorted(set(used))

    def subjects(self, analysis: str | None = None) -> list[str]:
        """The subjects of one analysis, or of any."""
        names = [analysis] if analysis else list(self.scans)
        return sorted({subject for name in names for subject in self.scans.get(name, {})})

    def to_json(self) -> dict[str, Any]:
        """The plan as plain data, for cluster jobs to read back."""
        scans = {
            name: {subject: [run.row() for run in runs] for subject, runs in subjects.items()}
            for name, subjects in self.scans.items()
        }
        return vars(self) | {"scans": scans}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Plan":
        """The inverse of `to_json`."""
        scans = {
            name: {subject: [Run(**row) for row in rows] for subject, rows in subjects.items()}
            for name, subjects in data["scans"].items()
        }
        return cls(**{**data, "scans": scans})


def selectors(settings: Settings, analysis: str) -> dict[str, Settings]:
    """An analysis's scan selectors, by the role of the scans. Empty when it does not run."""
    section = settings[analysis]
    if analysis == "classification":
        return {f"class {entry['name']}": entry["select"] for entry in section["classes"]}
    roles = {side: section[side] for side in ("test", "retest")}
    for task in section["tasks"]:
        roles |= {f"{task['name']} {side}": task.get(side) for side in ("test", "retest")}
    return {role: selector for role, selector in roles.items() if selector}


def needs_of(settings: Settings, analysis: str, run: Run) -> set[str]:
    """What one analysis needs of a run that it selects."""
    section, vertices = settings[analysis], settings["vertices"]
    labels, denoise = section["atlas"]["labels"], section["denoise"]
    parcels = analysis == "classification" or bool(section["connectomes"])
    dense = analysis == "fingerprint" and vertices["enabled"]
    needs = {
        "surface": (parcels and is_cifti(labels or "")) or (dense and not vertices["mask"]),
        "volume": (parcels and not is_cifti(labels or "")) or (dense and vertices["mask"]),
        "labels": parcels and not labels,
        "template": (parcels and labels and not is_cifti(labels)) or (dense and vertices["mask"]),
        "events": event_names_for(section.get("classes", []), run),
        "confounds": wants_confounds(denoise, run.denoised),
        "tissue": wants_tissue(denoise, run.denoised),
    }
    return {name for name, needed in needs.items() if needed}


def event_names_for(classes: Sequence[Settings], run: Run) -> list[str]:
    """The events that the classes follow in one run."""
    return sorted({n for c in classes if run.matches(c["select"]) for n in c.get("events", [])})
