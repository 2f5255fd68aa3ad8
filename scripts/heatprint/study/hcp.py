"""Find the runs of an HCP download."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from heatprint.errors import InputError, listed
from heatprint.study.runs import Found, Needs, Run

SPACE = "MNI152NLin6Asym"
# A phase-encoding direction ends the name of every run, but not of a concatenation of runs.
_RUN = re.compile(r"[tr]fMRI_(\w+)_(LR|RL|AP|PA)")
_IMAGE = re.compile(r"(_Atlas(?:_MSMAll)?)?(_hp\d+_clean\w*)?\.(?:dtseries\.nii|nii\.gz|nii)")

Images = dict[str, dict[str, str]]
"""A run's images: by variant (registration and cleaning), then by kind (volume or surface)."""


def is_hcp(root: Path) -> bool:
    """Whether `root` is a folder of HCP subjects."""
    return any(root.glob("*/MNINonLinear"))


def list_files(root: Path) -> Iterator[str]:
    """The paths below `root` that may belong to a run."""
    for subject in os.listdir(root):
        for folder in (f"{subject}/MNINonLinear/ROIs", f"{subject}/MNINonLinear/Results"):
            for name in _names(f"{root}/{folder}"):
                yield f"{folder}/{name}"
                if _RUN.fullmatch(name):
                    yield from (f"{folder}/{name}/{n}" for n in _names(f"{root}/{folder}/{name}"))


def _names(folder: str) -> list[str]:
    return os.listdir(folder) if os.path.isdir(folder) else []


def find_runs(root: Path, files: Iterable[str], needs: Needs, variant: str | None = None) -> Found:
    """The runs among `files`, with one variant of the images for all tfMRI and one for rfMRI."""
    found, folders = Found(), defaultdict(set)
    present = set(files)
    for parts in (file.split("/") for file in present):
        found.subjects.add(parts[0])
        if len(parts) == 5 and (match := _RUN.fullmatch(parts[3])):
            folders[Run(parts[0], task=match[1], run=match[2]), parts[3]].add(parts[4])
    offers = {key: _images(key[1], names) for key, names in sorted(folders.items())}
    wanted = {run: needs(run) for run, _ in offers}
    held: dict[str, Counter[str]] = defaultdict(Counter)
    for (run, name), images in offers.items():
        if kinds := wanted[run] & {"volume", "surface"}:
            held[name[:5]].update(v for v in images if kinds <= images[v].keys())
    chosen = {family: _choose(counts, variant) for family, counts in held.items()}
    for (run, name), images in offers.items():
        base, folder = f"{run.subject}/MNINonLinear", f"{run.subject}/MNINonLinear/Results/{name}"
        pick = chosen.get(name[:5], "") if wanted[run] else next(iter(images), "")
        denoised = "clean" in pick
        need = wanted[run] - {"confounds", "tissue"} if denoised else wanted[run]
        stems = {"surface": f"_Atlas{pick}.dtseries.nii", "volume": f"{_cleaning(pick)}.nii.gz"}
        image = {k: f"{folder}/{images.get(pick, {}).get(k, name + stems[k])}" for k in stems}
        signals = {"white_matter": f"{folder}/{name}_WM.txt", "csf": f"{folder}/{name}_CSF.txt"}
        segment = "tissue" in need and not present.issuperset(signals.values())
        surface = "surface" in need or not (need or image["volume"] in present)
        paths = {"bold": image["surface" if surface else "volume"]}
        if surface and (segment or "volume" in need):
            paths["volume"] = image["volume"]
        if "tissue" in need and not segment:
            paths |= signals
        for field, needed, path in (
            ("labels", "labels" in need, f"{base}/ROIs/wmparc.2.nii.gz"),
            ("segmentation", segment, f"{base}/ROIs/wmparc.2.nii.gz"),
            ("events", "events" in need, f"{folder}/EVs"),
            ("confounds", "confounds" in need, f"{folder}/Movement_Regressors.txt"),
        ):
            if needed or path in present:
                paths[field] = path
        located: dict[str, Any] = {field: f"{root}/{path}" for field, path in paths.items()}
        found.runs.append(replace(run, **located, space=SPACE, denoised=denoised))
    found.problems += _mixed_releases(root, chosen, offers, wanted)
    return found


def _cleaning(variant: str) -> str:
    return variant.removeprefix("_MSMAll")


def _images(run: str, names: set[str]) -> Images:
    images: Images = defaultdict(dict)
    for name in sorted(names):
        if name.startswith(run) and (match := _IMAGE.fullmatch(name[len(run) :])):
            registration, cleaning = match[1], match[2] or ""
            if registration:
                images[registration.removeprefix("_Atlas") + cleaning]["surface"] = name
            else:
                images[cleaning]["volume"] = images["_MSMAll" + cleaning]["volume"] = name
    return dict(images)


def _choose(counts: Counter[str], variant: str | None) -> str:
    """The variant that most runs have; among equals, the most cleaned and then MSMAll."""
    if variant is not None:
        return "" if variant == "minimal" else "_" + variant.lstrip("_")
    return max(counts, key=lambda v: (counts[v], len(_cleaning(v)), v), default="")


def _mixed_releases(
    root: Path,
    chosen: dict[str, str],
    offers: dict[tuple[Run, str], Images],
    wanted: dict[Run, frozenset[str]],
) -> list[str]:
    """A problem when some wanted runs come from the 2025 release and others from earlier ones."""
    sides = defaultdict(list)
    for (run, name), images in offers.items():
        if wanted[run] and images:
            variants = [chosen[name[:5]]] if chosen.get(name[:5]) in images else images
            sides[all("rclean_tclean" in variant for variant in variants)].append(run.name)
    if len(sides) < 2:
        return []
    cause = (
        f"it mixes the 2025 release ({listed(sides[True], 3)}) with an earlier one "
        f"({listed(sides[False], 3)})"
    )
    return [str(InputError(root, cause, "Keep one release, or list the others under exclude."))]
