"""Inputs and parameters of the per-subject rules. Each gets its own subject's rows and no more."""

import os
from collections.abc import Iterable
from typing import Any

from heatprint.results import paths
from heatprint.study.atlases import BUILT_IN
from heatprint.study.plan import Plan, Settings, event_names_for
from heatprint.study.runs import FILES, Run, is_cifti
from heatprint.study.strategies import wants_global_signal, wants_tissue

IMAGES = ("bold", "volume", "labels", "segmentation")


def pick(section: Settings, *keys: str) -> Settings:
    """Some of a section's settings. A rule reruns for those that it is given, and no others."""
    return {key: section[key] for key in keys}


def stamps(files: Iterable[str]) -> list[tuple[int, int]]:
    """Sizes and dates. They reveal a replacement by an older file, and edits within a folder."""
    found = []
    for path in files:
        if os.path.isdir(path):
            found += stamps(sorted(entry.path for entry in os.scandir(path) if entry.is_file()))
        elif os.path.exists(path):
            status = os.stat(path)
            found.append((status.st_size, status.st_mtime_ns))
    return found


class Subjects:
    """Each public method takes a job's wildcards."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.settings = plan, plan.settings
        self.has_parcels = [
            name
            for name in plan.scans
            if name == "classification" or self.settings["fingerprint"]["connectomes"]
        ]

    def _runs(self, wildcards: Any, analysis: str = "") -> list[Run]:
        scans = self.plan.scans.get(analysis or wildcards.analysis, {})
        return scans.get(wildcards.subject, [])

    def _files(self, files: Iterable[str | None]) -> list[str]:
        named = [path for path in dict.fromkeys(files) if path and path not in BUILT_IN]
        made_here = self.settings["input"] if self.plan.simulated else "\0"
        return [os.path.relpath(path) if path.startswith(made_here) else path for path in named]

    def _stamps(self, files: list[str], runs: list[Run]) -> list[tuple[int, int]]:
        sidecars = [run.sidecar for run in runs]
        sidecars += [os.path.splitext(run.confounds)[0] + ".json" for run in runs if run.confounds]
        return [] if self.plan.simulated else stamps([*files, *sidecars])

    def images(self, wildcards: Any) -> list[str]:
        """The images that are averaged."""
        atlas, runs = self.settings[wildcards.analysis]["atlas"], self._runs(wildcards)
        own = [getattr(run, key) for run in runs if not run.is_series for key in IMAGES]
        return self._files([*own, atlas["labels"], atlas["regions"]])

    def averaging(self, wildcards: Any) -> Settings:
        """Parameters of parcel averaging."""
        section = self.settings[wildcards.analysis]
        denoise, runs = section["denoise"], [r for r in self._runs(wildcards) if not r.is_series]
        return {
            "runs": [run.row(*IMAGES, "space", "white_matter", "csf") for run in runs],
            "tissue": [is_cifti(run.bold) and wants_tissue(denoise, run.denoised) for run in runs],
            "whole_brain": wants_global_signal(denoise),
            "atlas": section["atlas"],
            "stamps": self._stamps(self.images(wildcards), []),
        }

    def means(self, wildcards: Any) -> list[str]:
        """The subject's parcel means, unless all of its runs are series already."""
        averaged = not all(run.is_series for run in self._runs(wildcards))
        return [paths.subject_file(wildcards.analysis, "means", wildcards.subject)] * averaged

    def tables(self, wildcards: Any) -> list[str]:
        """The series, confounds and events that denoising reads."""
        runs, keys = self._runs(wildcards), [key for key in FILES if key not in IMAGES]
        if (
            wildcards.analysis == "fingerprint"
            and not self.settings["fingerprint"]["denoise"]["task_regression"]
        ):
            keys.remove("events")
        series = [run.bold for run in runs if run.is_series]
        regions = self.settings[wildcards.analysis]["atlas"]["regions"] if series else None
        return self._files([*series, regions, *(getattr(run, key) for run in runs for key in keys)])

    def denoising(self, wildcards: Any) -> Settings:
        """Parameters of denoising."""
        section, runs = self.settings[wildcards.analysis], self._runs(wildcards)
        classes = section.get("classes")
        return {
            "runs": [run.row() for run in runs],
            "events": [event_names_for(classes, run) if classes else None for run in runs],
            **pick(section, "atlas", "denoise"),
            "quality": self._scan_limits(),
            "stamps": self._stamps(self.tables(wildcards), runs),
        }

    def _scan_limits(self) -> Settings:
        return {k: v for k, v in self.settings["quality"].items() if k != "min_window_kept"}

    def dense_scans(self, wildcards: Any) -> list[str]:
        """Everything that the vertex-level edges are computed from."""
        runs = self._runs(wildcards, "fingerprint")
        own = [getattr(run, key) for run in runs for key in FILES]
        return self._files([*own, self.settings["vertices"]["mask"]])

    def dense_runs(self, wildcards: Any) -> Settings:
        """Parameters of the vertex-level edges, but for their number."""
        runs, fingerprint = self._runs(wildcards, "fingerprint"), self.settings["fingerprint"]
        return {
            "runs": [run.row() for run in runs],
            **pick(fingerprint, "test", "retest", "denoise"),
            **pick(self.settings["vertices"], "mask", "structures"),
            "quality": self._scan_limits(),
            "seed": self.settings["seed"],
            "stamps": self._stamps(self.dense_scans(wildcards), runs),
        }

    def products(self) -> dict[tuple[str, str], str]:
        """Each bundle that a subject can have, as (desc, suffix), with its analysis."""
        settings, parcels = self.settings, self.has_parcels
        sweep = settings["classification"]["sweep"]
        made = {
            ("classification", "series", "classification"): "classification" in parcels,
            ("classification", "features", "classification"): "classification" in parcels,
            ("sweep", "features", "classification"): any(
                sweep[k] for k in sweep if k != "features"
            ),
            ("dynamics", "features", "classification"): settings["dynamics"]["enabled"],
            ("fingerprint", "series", "fingerprint"): "fingerprint" in parcels,
            ("fingerprint", "connectomes", "fingerprint"): "fingerprint" in parcels,
            ("vertices", "edges", "fingerprint"): settings["vertices"]["enabled"],
        }
        return {
            key[:2]: key[2] for key, wanted in made.items() if wanted and key[2] in self.plan.scans
        }

    def bundles(self, wildcards: Any) -> dict[str, list[str]]:
        """A subject's bundles: its `series`, and the `others`."""
        found: dict[str, list[str]] = {"series": [], "others": []}
        for (desc, suffix), analysis in self.products().items():
            if self._runs(wildcards, analysis):
                kind = "series" if suffix == "series" else "others"
                found[kind].append(paths.subject_file(desc, suffix, wildcards.subject))
        return found

    def cohort(self, desc: str, suffix: str) -> list[str]:
        """One kind of bundle, for every subject that has it."""
        analysis = self.products().get((desc, suffix))
        return [
            paths.subject_file(desc, suffix, s) for s in self.plan.subjects(analysis) if analysis
        ]

    def example_files(self) -> list[str]:
        """The files that must be simulated before the example can be checked."""
        files = (
            [getattr(run, key) for run in self.plan.runs for key in FILES]
            if self.plan.simulated
            else []
        )
        return self._files(files + [self.settings["fingerprint"]["atlas"]["labels"]] * bool(files))
