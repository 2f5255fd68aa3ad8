"""The quality of a scan, and the reasons for which it is left out."""

from collections.abc import Mapping
from typing import Any

from heatprint.errors import listed
from heatprint.signals.nuisance import Nuisance


def scan_quality(nuisance: Nuisance, freedom: int, coverage: Mapping[str, float]) -> dict[str, Any]:
    """A scan's row of qc/scans.tsv."""
    displacement = nuisance.displacement
    return {
        "frames": len(nuisance.kept),
        "censored": float(1 - nuisance.kept.mean()),
        "mean_fd": None if displacement is None else float(displacement[1:].mean()),
        "degrees_of_freedom": int(freedom),
        "lowest_coverage": min(coverage.values(), default=None),
    }


def failure(
    quality: Mapping[str, Any], coverage: Mapping[str, float], limits: Mapping[str, Any]
) -> str:
    """Why a scan is left out, or '' when it passes."""
    motion, censored = quality["mean_fd"] or 0, quality["censored"]
    freedom, least = quality["degrees_of_freedom"], limits["min_coverage"]
    poor = [
        f"{name} ({share:.2f})" for name, share in coverage.items() if share < least or not share
    ]
    reasons = {
        f"motion: mean FD of {motion:.2f} mm is over {limits['max_mean_fd_mm']}": (
            motion > (limits["max_mean_fd_mm"] or float("inf"))
        ),
        f"censored: {censored:.0%} of frames, over {limits['max_censored']:.0%}": (
            censored > limits["max_censored"]
        ),
        f"too few degrees of freedom: {freedom}, under {limits['min_degrees_of_freedom']}": (
            freedom < limits["min_degrees_of_freedom"]
        ),
        f"coverage under {least}: {listed(poor)}; atlas.drop removes a region for all": poor,
    }
    return "; ".join(reason for reason, applies in reasons.items() if applies)
