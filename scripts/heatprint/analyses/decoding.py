"""Classification as a function of time from block onset."""

from collections.abc import Mapping, Sequence
from typing import Any

from heatprint.analyses.classification import balanced_score, correctness, surrogate_score
from heatprint.analyses.crossval import Model, assign_folds
from heatprint.analyses.design import Design
from heatprint.arrays import Array
from heatprint.seeds import seed_for


def decode_lag(
    name: str,
    values: Array | None,
    control: Array | None,
    samples: Sequence[tuple[str, str]],
    options: Mapping[str, Any],
) -> dict[str, Any]:
    """Balanced accuracy of logistic regression on (class, subject) `samples`, with its control.

    Empty where so many blocks lie near the end of their run that a class cannot fill the folds.
    """
    design = Design.of(
        [label for label, _ in samples], [subject for _, subject in samples], options
    )
    if values is None or min(design.groups_per_class(len(options["classes"]))) < options["folds"]:
        return {}
    folds = assign_folds(
        design, options["folds"], seed_for(options["seed"], "folds"), options["grouped"]
    )
    model = Model(name, trees=0, seed=options["seed"])
    score = balanced_score(design, correctness(model, values, design.labels, folds), options)
    return score | surrogate_score(model, control, design, folds) | {"samples": len(samples)}
