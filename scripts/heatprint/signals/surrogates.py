"""Phase-randomised copies of a subject's scans, in which no class differs from another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from heatprint.arrays import Array, uncensored
from heatprint.seeds import seed_for
from heatprint.signals.scan import Scan


def phase_randomised(series: Array, seed: int) -> Array:
    """Shift each frequency's phase alike in all columns, after bridging the censored frames."""
    filled, time = series.astype(float), np.arange(len(series))
    kept = uncensored(series)
    if not kept.all():
        filled = np.column_stack([np.interp(time, time[kept], column[kept]) for column in filled.T])
    spectrum = np.fft.rfft(filled, axis=0)
    phases = np.random.default_rng(seed).uniform(0, 2 * np.pi, len(spectrum))
    phases[0] = 0
    if len(series) % 2 == 0:
        phases[-1] = 0
    return np.fft.irfft(spectrum * np.exp(1j * phases)[:, None], len(series), axis=0)


def surrogate_scans(scans: Sequence[Scan], seed: int, draw: int) -> list[Scan]:
    """Each scan with its own length and censoring, but with values from the longest of them."""
    source = max(scans, key=lambda scan: len(scan.series))
    copies = []
    for scan in scans:
        own_seed, frames = seed_for(seed, "surrogate", scan.run.name, draw), len(scan.series)
        series = phase_randomised(source.series, own_seed)[:frames]
        series[~scan.kept] = np.nan
        steps = source.motion_steps
        steps = None if steps is None else phase_randomised(steps, own_seed)[:frames]
        copies.append(replace(scan, series=series, motion_steps=steps))
    return copies
