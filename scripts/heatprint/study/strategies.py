"""The confound columns of each denoising strategy. The last four are nilearn's fMRIPrep presets."""

from collections.abc import Mapping
from typing import Any

MOTION = ("trans_x", "trans_y", "trans_z", "rot_x", "rot_y", "rot_z")
TISSUE = ("white_matter", "csf")
EXPANSIONS = ("", "_derivative1", "_power2", "_derivative1_power2")
COSINES = "cosine*"
COMPCOR = "a_comp_cor_*"
SCRUB_FD_MM, SCRUB_DVARS, SCRUB_SHORTEST = 0.5, 1.5, 5


def _expanded(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name + expansion for name in names for expansion in EXPANSIONS)


PRESETS = {
    "simple": (COSINES, *_expanded(MOTION), *TISSUE),
    "scrubbing": (COSINES, *_expanded(MOTION), *_expanded(TISSUE)),
    "compcor": (COSINES, *_expanded(MOTION), COMPCOR),
    "ica_aroma": (COSINES, *TISSUE),
}
STRATEGIES = {
    "none": (),
    "detrend": (),
    "motion": MOTION,
    "motion-wm-csf": MOTION + TISSUE,
} | PRESETS


def wanted_columns(denoise: Mapping[str, Any], already_denoised: bool = False) -> list[str]:
    """The confound columns, or patterns for them, that are regressed from a run."""
    strategy = () if already_denoised else STRATEGIES[denoise["strategy"]]
    return [*strategy, *denoise["columns"], *["global_signal"] * denoise["global_signal"]]


def wants_tissue(denoise: Mapping[str, Any], already_denoised: bool = False) -> bool:
    """Whether white-matter or CSF signals are regressed."""
    return any(name.startswith(TISSUE) for name in wanted_columns(denoise, already_denoised))


def wants_global_signal(denoise: Mapping[str, Any]) -> bool:
    """Whether the global signal, or an expansion of it, is regressed."""
    return any(name.startswith("global_signal") for name in wanted_columns(denoise))


def wants_confounds(denoise: Mapping[str, Any], already_denoised: bool = False) -> bool:
    """Whether a confounds file is needed, for what cannot be measured in the image."""
    names = wanted_columns(denoise, already_denoised)
    measurable = (*TISSUE, "global_signal")
    return bool(denoise["censor_fd_mm"]) or any(not name.startswith(measurable) for name in names)
