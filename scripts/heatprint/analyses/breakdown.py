"""Identifiability of parts of the data."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from heatprint.analyses.identifiability import identifiability
from heatprint.analyses.sampling import FEWEST_EDGES
from heatprint.arrays import Array


def pair_scores(subjects: Sequence[str], test: Array, retest: Array) -> dict[str, Any]:
    """Identifiability, or only the number of subjects where they are too few to have any."""
    return (
        identifiability(test, retest).scores if len(subjects) > 1 else {"subjects": len(subjects)}
    )


def network_rows(test: Array, retest: Array, networks: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Identifiability of the edges within each network and between every two."""
    first, second = (np.array(networks)[ends] for ends in np.triu_indices(len(networks), 1))
    for a, b in combinations_with_replacement(dict.fromkeys(filter(None, networks)), 2):
        edges = np.flatnonzero((first == a) & (second == b) | (first == b) & (second == a))
        if len(edges) >= FEWEST_EDGES:
            about = {"network": a, "other_network": b, "edges": len(edges)}
            yield about | identifiability(test[:, edges], retest[:, edges]).scores
