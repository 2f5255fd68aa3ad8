"""Settings that may be derived from the cohort, handed to subjects as values.

A checkpoint derives each. Its file is no input of a subject's job and only the value is a
parameter, so subjects rerun when the value changes and not whenever it is derived again.
"""

from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

from heatprint.results import paths
from heatprint.seeds import shuffled
from heatprint.study.plan import Settings
from heatprint.study.runs import subject_id
from heatprint.study.tables import read_json
from heatprint.workflow.subjects import Subjects, pick

TUNING_SUBJECTS = 10


class Choices:
    """The methods that take wildcards are a rule's parameters."""

    def __init__(self, subjects: Subjects, checkpoints: Any) -> None:
        self.subjects, self.plan, self.checkpoints = subjects, subjects.plan, checkpoints
        self.settings = settings = subjects.settings
        self.section = settings["classification"]
        self.peaks = [entry.get("peak", self.section["peak"]) for entry in self.section["classes"]]
        self.tunes = bool({"cv", "aic"} & set(settings["network"].values()))
        vertices = settings["vertices"]
        self.needed = {
            "choose_network": bool(self.peaks) and (self.tunes or "representative" in self.peaks),
            "choose_length": settings["fingerprint"]["frames"] == "shortest",
            "choose_edges": vertices["enabled"] and not vertices["edges"],
        }
        self._read = cache(read_json)

    @property
    def group(self) -> str | None:
        """The cluster group of a subject's later rules.

        Behind a checkpoint they have none: Snakemake would repeat some and lose others.
        """
        return None if any(self.needed.values()) else "subject"

    def _values(self, checkpoint: str) -> Settings:
        if not self.needed[checkpoint]:
            return {}
        return self._read(str(getattr(self.checkpoints, checkpoint).get().output.chosen))

    def wait_for(self, *checkpoints: str) -> Callable[[Any], list[str]]:
        """An input function that names no file, but holds a job until the values are known."""

        def no_files(_: Any) -> list[str]:
            for checkpoint in checkpoints:
                self._values(checkpoint)
            return []

        return no_files

    def _few(self, analysis: str) -> list[str]:
        return shuffled(self.plan.subjects(analysis), self.settings["seed"])[:TUNING_SUBJECTS]

    def _representative(self) -> str:
        return subject_id(self.section["representative"] or "") or min(
            self.plan.subjects("classification"), default=""
        )

    def tuning_series(self, _: Any) -> dict[str, list[str]]:
        """The series that the network's settings are derived from."""
        chosen = {
            "tuning": self._few("classification") * self.tunes,
            "representative": [self._representative()] * ("representative" in self.peaks),
        }
        return {
            k: [paths.subject_file("classification", "series", s) for s in v]
            for k, v in chosen.items()
        }

    def tuning(self, _: Any) -> Settings:
        """Parameters of choose_network."""
        classes = zip(self.section["classes"], self.peaks, strict=True)
        return {
            "network": self.settings["network"],
            "classes": [entry for entry, peak in classes if peak == "representative"],
            "representative": self._representative(),
        }

    def networks(self, _: Any) -> Settings:
        """The network's settings, and each class with its own peak and bandwidth."""
        chosen = self._values("choose_network")
        network = self.settings["network"] | chosen.get("network", {})
        classes = [
            {"bandwidth_seconds": network["bandwidth_seconds"]}
            | entry
            | {"peak": chosen.get("peaks", {}).get(entry["name"], peak)}
            for entry, peak in zip(self.section["classes"], self.peaks, strict=True)
        ]
        return {"network": network, "classes": classes}

    def features(self) -> Settings:
        """Which features a subject's networks are described by."""
        control = pick(self.section["control"], "surrogates")
        return pick(self.section, "features", "times") | control | pick(self.settings, "seed")

    def length(self) -> Settings:
        """The number of frames that fingerprints are cut to."""
        return {
            "frames": self._values("choose_length").get(
                "frames", self.settings["fingerprint"]["frames"]
            )
        }

    def connectomes(self, _: Any) -> Settings:
        """Parameters of a subject's connectomes."""
        keys = ("test", "retest", "connectomes", "tasks", "lengths")
        return pick(self.settings["fingerprint"], *keys) | self.length()

    def _pilots(self) -> list[SimpleNamespace]:
        return [SimpleNamespace(subject=subject) for subject in self._few("fingerprint")]

    def pilot_scans(self, _: Any) -> list[str]:
        """The files that the number of vertex-level edges is derived from."""
        return [path for pilot in self._pilots() for path in self.subjects.dense_scans(pilot)]

    def pilot(self, _: Any) -> Settings:
        """Parameters of choose_edges."""
        pilots = [self.subjects.dense_runs(pilot) | self.length() for pilot in self._pilots()]
        return {"pilots": pilots, **pick(self.settings["vertices"], "standard_error")}

    def vertex_edges(self, wildcards: Any) -> Settings:
        """Parameters of a subject's vertex-level edges."""
        count = self._values("choose_edges").get("edges", self.settings["vertices"]["edges"])
        return self.subjects.dense_runs(wildcards) | self.length() | {"edges": count}

    def files(self) -> list[str]:
        """The files of the values that this study derives."""
        homes = {
            "choose_network": "classification",
            "choose_length": "fingerprint",
            "choose_edges": "vertices",
        }
        return [paths.chosen(homes[name]) for name, needed in self.needed.items() if needed]
