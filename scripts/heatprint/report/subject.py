"""A subject's page. It is drawn as SVG paths and small bitmaps, so it costs no plotting library."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from heatprint.arrays import Array
from heatprint.networks.kernel import kernel_weights
from heatprint.report.html import png_url, render
from heatprint.signals.scan import Scan

CARPET_SIZE = (600, 100)
GREYS = 15
FD_TOP_MM = 1.0


def subject_page(
    templates: Mapping[str, str],
    subject: str,
    scans: Sequence[Scan],
    others: Sequence[Mapping[str, Any]],
) -> str:
    """Motion, series, coverage and windows of each scan. `others` hold windows and exclusions."""
    windows = [
        window for other in others for window in other.get("windows", []) if window["sample"]
    ]
    exclusions = [
        scan.run.exclusion(scan.analysis, scan.excluded) for scan in scans if scan.excluded
    ]
    exclusions += [row for other in others for row in other.get("exclusions", [])]
    panels = [_panel(scan, windows if scan.analysis == "classification" else []) for scan in scans]
    return render(templates, "subject.html", subject=subject, scans=panels, exclusions=exclusions)


def _panel(scan: Scan, windows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Every strip is drawn in units of frames across and of 0 to 1 down."""
    own = [window for window in windows if window["scan"] == scan.run.kind]
    curves = [kernel_weights(w["frame"], scan.kept, w["bandwidth_seconds"] / scan.tr) for w in own]
    top = max(FD_TOP_MM, 0 if scan.displacement is None else float(scan.displacement.max()))
    return {
        "scan": scan,
        "frames": len(scan.series),
        "motion": None if scan.displacement is None else _path(scan.displacement / top),
        "motion_top": top,
        "censored": np.flatnonzero(~scan.kept).tolist(),
        "before": _carpet(scan.raw),
        "after": _carpet(scan.series),
        "events": [
            ((a - scan.start_time) / scan.tr, max(b / scan.tr, 1), name)
            for a, b, name in scan.events
        ],
        "windows": [
            (window, _path(curve / curve.max())) for window, curve in zip(own, curves, strict=True)
        ],
        "coverage": "M0,1" + "".join(f"V{1 - share:.2f}h1" for share in scan.coverage) + "V1z",
        "poorest": [
            (scan.names[i], scan.coverage[i])
            for i in np.argsort(scan.coverage)[:5]
            if scan.coverage[i] < 1
        ],
    }


def _path(heights: Array) -> str:
    return "M" + " ".join(f"{x},{1 - y:.2f}" for x, y in enumerate(heights.tolist()))


def _carpet(series: Array) -> str:
    """Regions by frames in grey, each region on its own scale, with missing values in orange."""
    values = series[
        :: -(-len(series) // CARPET_SIZE[0]), :: -(-series.shape[1] // CARPET_SIZE[1])
    ].T
    known = np.isfinite(values)
    counts = known.sum(axis=1, keepdims=True).clip(1)
    centred = np.where(known, values - np.where(known, values, 0).sum(1, keepdims=True) / counts, 0)
    scores = centred / (np.sqrt((centred**2).sum(axis=1, keepdims=True) / counts) + 1e-30)
    levels = np.where(known, ((scores / 5 + 0.5) * GREYS).clip(0, GREYS - 1), GREYS)
    image = Image.fromarray(np.ascontiguousarray(levels, dtype=np.uint8))
    image.putpalette([*np.repeat(np.linspace(0, 255, GREYS, dtype=int), 3).tolist(), 230, 159, 0])
    image.save(buffer := BytesIO(), "png", compress_level=1)
    return png_url(buffer.getvalue())
