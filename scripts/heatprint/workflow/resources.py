"""What jobs are given: memory and time that double on each retry, and an unhindered start."""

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


def lift_default_rate_limit(scheduler: Any) -> None:
    """Drop Snakemake's limit of 100 jobs a second, which no run reaches and no option removes.

    Under any limit, each pass of the scheduler sets a timer for another pass. Every finished job
    starts one more such chain, until scheduling takes a whole core.
    """
    limiter = getattr(scheduler, "job_rate_limiter", None)
    if limiter and (limiter.max_jobs, limiter.timespan) == (100, 1):
        scheduler.job_rate_limiter = None
