"""Where in each scan a class's networks are estimated."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from heatprint.errors import InputError
from heatprint.networks.kernel import kernel_weights
from heatprint.signals.peaks import blocks, peak_frame, response
from heatprint.signals.scan import Scan


@dataclass(frozen=True)
class Window:
    """One network's place: a frame of the subject's `scan`-th usable scan.

    A window that is no `sample` only serves to classify its class against itself, by `end`:
    the first or last block of the run.
    """

    label: str
    scan: int
    frame: int
    bandwidth_seconds: float
    sample: bool = True
    end: str = ""


def class_scans(
    scans: Sequence[Scan], classes: Sequence[Mapping[str, Any]]
) -> Iterator[tuple[Mapping[str, Any], int]]:
    """Each class with the position of each scan that it selects."""
    return (
        (c, n) for c in classes for n, scan in enumerate(scans) if scan.run.matches(c["select"])
    )


def kept_share(window: Window, scan: Scan) -> float:
    """The share of a window's kernel weight that lies on uncensored frames."""
    everything = np.ones(len(scan.series), dtype=bool)
    weights = kernel_weights(window.frame, everything, window.bandwidth_seconds / scan.tr)
    return float(weights[scan.kept].sum())


def place_windows(
    scans: Sequence[Scan], classes: Sequence[Mapping[str, Any]], per_block: bool, least_kept: float
) -> tuple[list[Window], list[dict[str, str]]]:
    """The windows of every class, and a reason for each that cannot be used.

    Each class has its own `peak` and `bandwidth_seconds`, filled in from the study's.
    """
    windows, exclusions = [], []
    for entry, position in class_scans(scans, classes):
        scan = scans[position]
        placed = _class_windows(scan, position, entry, per_block)
        reasons = [] if placed else [f"no events of class {entry['name']}"]
        for window in placed:
            if (share := kept_share(window, scan)) >= least_kept:
                windows.append(window)
            elif window.sample:
                where = f"class {window.label} at frame {window.frame}"
                reasons.append(f"censored peak window: {where} keeps {share:.0%} of its weight")
        exclusions += [scan.run.exclusion("classification", reason) for reason in reasons]
    return windows, exclusions


def _class_windows(
    scan: Scan, position: int, entry: Mapping[str, Any], per_block: bool
) -> list[Window]:
    seconds, events = entry["bandwidth_seconds"], scan.events_named(entry.get("events", []))
    if entry.get("events") and not response(events, scan.times).max() > 0:
        return []
    if entry["peak"] != "events":
        frame = scan.frame_at(entry["peak"])
        if not 0 <= frame < len(scan.series):
            cause = f"the peak of class {entry['name']}, at {entry['peak']:g} s, lies outside it"
            raise InputError(scan.run.name, cause, "Give a time within the run, or exclude it.")
    elif events:
        frame = peak_frame(response(events, scan.times), seconds / scan.tr)
    else:
        frame = len(scan.series) // 2
    responses = [response(block, scan.times) for block in blocks(events)]
    peaks = [peak_frame(one, seconds / scan.tr) for one in responses if one.max() > 0]
    ends = {0: "first", len(peaks) - 1: "last"} if len(peaks) > 1 else {}
    windows = [] if per_block else [Window(entry["name"], position, frame, seconds)]
    return windows + [
        Window(entry["name"], position, peak, seconds, per_block, ends.get(number, ""))
        for number, peak in enumerate(peaks)
        if per_block or number in ends
    ]


def describe_window(window: Window, scan: Scan, events: list[str]) -> dict[str, Any]:
    """A window's row of classification/windows.tsv."""
    run = scan.run
    weights = kernel_weights(window.frame, scan.kept, window.bandwidth_seconds / scan.tr)
    modelled = response(scan.events_named(events), scan.times)
    direction = run.dir or (run.run if run.run.upper() in ("LR", "RL", "AP", "PA") else "")
    return {
        "subject": run.subject,
        "class": window.label,
        "scan": run.kind,
        "session": run.session,
        "run": run.run,
        "phase_encoding": direction,
        "denoised": run.denoised,
        "tr": scan.tr,
        "frames": len(scan.series),
        "frame": window.frame,
        "time_in_run": float(scan.times[window.frame]),
        "bandwidth_seconds": window.bandwidth_seconds,
        "effective_frames": float(1 / (weights @ weights)),
        "share_in_condition": float(weights[modelled > modelled.max() / 2].sum())
        if events
        else None,
        "mean_fd": None if scan.displacement is None else float(weights @ scan.displacement),
        "censored": scan.quality["censored"],
        "sample": window.sample,
        "end": window.end,
    }
