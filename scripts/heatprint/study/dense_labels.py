"""Place the regions of a CIFTI label file in a scan, by structure and vertex."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from nibabel.affines import apply_affine

from heatprint.arrays import Array
from heatprint.errors import InputError, listed
from heatprint.study.images import Bold
from heatprint.study.labels import NOWHERE, Parcel, label_groups, read_labels
from heatprint.study.limits import within_limit
from heatprint.study.regions import Region, region_key, require_distinct, split_side

_SIDES = {"CIFTI_STRUCTURE_CORTEX_LEFT": "L", "CIFTI_STRUCTURE_CORTEX_RIGHT": "R"}


def dense_parcels(
    path: str | Path, bold: Bold, regions: Sequence[Region] | None
) -> tuple[list[Parcel], list[str]]:
    """The regions in the scan, matched by name, and the names of those that the file lacks."""
    image, values = read_labels(path)
    maps, models = image.axes
    table = maps.label[0] if hasattr(maps, "label") else {}
    sides = np.full(len(values), "")
    for structure, where, _ in _structures(models):
        sides[where] = _SIDES.get(structure, "")
    whole = {
        Region(table.get(number, [str(number)])[0], number): entries
        for number, entries in label_groups(values).items()
    }
    labels = _by_hemisphere(path, whole, sides)
    named = {region_key(region.name): entries for region, entries in (whole | labels).items()}
    if regions is None:
        regions = list(labels)
        require_distinct(regions, path)
    within_limit(path, "regions", len(regions))
    found = [named.get(region_key(region.name), NOWHERE) for region in regions]
    if not table:
        numbered = {region.id: entries for region, entries in whole.items()}
        found = [
            e if len(e) else numbered.get(r.id, e) for r, e in zip(regions, found, strict=True)
        ]
    places, parcels = _join(path, models, bold), []
    for region, entries in zip(regions, found, strict=True):
        inside = np.sort(places[entries][places[entries] >= 0])
        parcels.append(Parcel(region, inside, len(inside) / max(len(entries), 1)))
    return parcels, [r.name for r, entries in zip(regions, found, strict=True) if not len(entries)]


def _by_hemisphere(
    path: str | Path, whole: dict[Region, Array], sides: Array
) -> dict[Region, Array]:
    """Split the cortical labels when both hemispheres share every id; else check their sides."""
    spans = {region: {s for s in "LR" if s in sides[entries]} for region, entries in whole.items()}
    if any(len(span) == 1 for span in spans.values()):
        other = {"L": {"R"}, "R": {"L"}}
        if wrong := [r.name for r in whole if spans[r] == other.get(split_side(r.name)[0])]:
            cause = f"labels lie in the other hemisphere than their names say: {listed(wrong)}"
            raise InputError(path, cause, "Use the atlas's original file.")
        return whole
    halves = {
        Region(f"{side}_{split_side(region.name)[1]}"): entries[sides[entries] == side]
        for side in "LR"
        for region, entries in whole.items()
        if spans[region]
    }
    return halves | {region: entries for region, entries in whole.items() if not spans[region]}


def _structures(models: Any) -> list[tuple[str, slice, bool]]:
    """Each structure of a CIFTI axis: its name, its entries, and whether it is a surface."""
    starts = [0, *(np.flatnonzero(models.name[1:] != models.name[:-1]) + 1), len(models.name)]
    names = [str(models.name[start]) for start in starts[:-1]]
    return [(n, slice(*starts[i : i + 2]), n in models.nvertices) for i, n in enumerate(names)]


def _join(path: str | Path, models: Any, bold: Bold) -> Array:
    """For each entry of a label file, the scan's grayordinate at that place, or -1."""
    theirs, places = bold.image.axes[1], np.full(len(models.name), -1)
    spans = {name: where for name, where, _ in _structures(theirs)}
    for name, where, is_surface in _structures(models):
        if is_surface and name in theirs.nvertices:
            if models.nvertices[name] != theirs.nvertices[name]:
                raise InputError(
                    path,
                    f"its mesh has {models.nvertices[name]:,} vertices a hemisphere, and that of "
                    f"{Path(bold.path).name} has {theirs.nvertices[name]:,}",
                    "Use labels on the scan's mesh.",
                )
            lookup = np.full(models.nvertices[name], -1)
            lookup[theirs.vertex[spans[name]]] = np.arange(len(theirs.name))[spans[name]]
            places[where] = lookup[models.vertex[where]]
        elif not is_surface and theirs.affine is not None:
            exact = apply_affine(np.linalg.solve(theirs.affine, models.affine), models.voxel[where])
            if np.abs(exact - exact.round()).max() > 1e-2 or not np.isclose(
                abs(np.linalg.det(theirs.affine)), abs(np.linalg.det(models.affine))
            ):
                cause = f"its subcortical grid is not that of {Path(bold.path).name}"
                raise InputError(path, cause, "Use labels at the scan's resolution.")
            voxels = np.flatnonzero(theirs.voxel[:, 0] >= 0)
            known = dict(zip(map(tuple, theirs.voxel[voxels].tolist()), voxels, strict=True))
            places[where] = [known.get(tuple(v), -1) for v in exact.round().astype(int).tolist()]
    return places
