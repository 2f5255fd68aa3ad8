"""Read subjects' bundles back, one kind of value at a time and with regions in one order."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from heatprint.arrays import Array, from_edges, to_edges
from heatprint.results.bundles import load_bundle
from heatprint.signals.scan import Scan
from heatprint.study.regions import same_regions


def iter_scans(paths: Sequence[str], *, arrays: bool = True) -> Iterator[Scan]:
    """The scans in some bundles of series, a subject at a time."""
    return (Scan(**row) for path in paths for row in load_bundle(path, arrays=arrays)["scans"])


def usable_scans(*paths: str) -> list[Scan]:
    """The scans that passed their quality limits."""
    return [scan for scan in iter_scans(paths) if not scan.excluded]


class Cohort:
    """One bundle per subject. Regions are matched by name to those of the first."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.paths = list(paths)
        self.regions: list[dict[str, Any]] = load_bundle(self.paths[0], "regions")["regions"]
        self.names = [region["name"] for region in self.regions]

    def each(self, *keys: str) -> Iterator[dict[str, Any]]:
        """Each subject's `subject`, and those of `keys` that it has."""
        for path in self.paths:
            bundle = load_bundle(path, "subject", "regions", *keys)
            names = [region["name"] for region in bundle["regions"]]
            if names != self.names:
                order = same_regions(names, self.names, f"sub-{bundle['subject']}")
                arrays = (key for key, value in bundle.items() if isinstance(value, np.ndarray))
                bundle |= {key: _reordered(key, bundle[key], order) for key in arrays}
            yield bundle

    def stack(self, key: str, axis: int = 0) -> Array | None:
        """The subjects' arrays under `key`, joined along `axis`; None if nobody has one."""
        arrays = [bundle[key] for bundle in self.each(key) if key in bundle]
        return np.concatenate(arrays, axis=axis) if arrays else None

    def subjects_with(self, key: str) -> list[str]:
        """The subjects that have `key`, without reading any array."""
        bundles = (load_bundle(path, "subject", key, arrays=False) for path in self.paths)
        return [bundle["subject"] for bundle in bundles if key in bundle]

    def pairs(self, *keys: str) -> tuple[list[str], Array, Array]:
        """The subjects that have all `keys`, with their test and their retest connectomes."""
        subjects: list[str] = []
        both = np.empty((2, 0, 0), dtype=np.float32)
        for bundle in self.each(*keys):
            if all(key in bundle for key in keys):
                pair = np.concatenate([bundle[key] for key in keys]).reshape(2, -1)
                if not subjects:
                    both = np.empty((2, len(self.paths), pair.shape[1]), dtype=np.float32)
                both[:, len(subjects)] = pair
                subjects.append(bundle["subject"])
        return subjects, both[0, : len(subjects)], both[1, : len(subjects)]

    def windows(self) -> list[dict[str, Any]]:
        """Every subject's windows."""
        return [window for path in self.paths for window in load_bundle(path, "windows")["windows"]]


def _reordered(key: str, values: Array, order: list[int]) -> Array:
    kind = key.partition("/")[0]
    if kind == "motion":
        return values
    if kind in ("hks", "avg"):
        return values[..., order, :]
    if kind in ("eigenvector", "hits", "pagerank", "betweenness", "strength"):
        return values[..., order]
    diagonal = kind in ("tangent", "precision")
    positions = from_edges(np.arange(values.shape[-1]), diagonal=diagonal).astype(int)
    return values[..., to_edges(positions[np.ix_(order, order)], diagonal=diagonal)]
