"""Memory and time for a job: from the size of its input, and doubled on each retry."""

import os
from collections.abc import Callable
from typing import Any

Resource = Callable[..., int]


def scaled(base: float, per_megabyte: float = 0.0) -> Resource:
    """A resource of `base`, plus some for each megabyte of input."""

    def amount(wildcards: Any, input: Any, attempt: int) -> int:  # Snakemake passes these by name.
        # Within a group, inputs that an earlier rule has yet to write count as empty.
        size = (
            sum(os.path.getsize(path) for path in input if os.path.isfile(path))
            if per_megabyte
            else 0
        )
        return int((base + per_megabyte * size / 1e6) * 2 ** (attempt - 1)) + 1

    return amount
