"""The look of the figures: colour-blind-safe colours, and text that stays text."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib.figure import Figure

# Okabe and Ito's palette, without its yellow.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
GREY = "#777777"
MOST_LABELS = 110
Tables = dict[str, Any]


def use_style() -> None:
    """Set Matplotlib up for pages and papers."""
    mpl.use("agg")
    rc = {"text.parse_math": False, "pdf.fonttype": 42, "legend.frameon": False}
    rc |= {"axes.spines.top": False, "axes.spines.right": False}
    sns.set_theme("paper", "ticks", sns.color_palette(COLOURS), rc=rc)


def panels(
    count: int, columns: int = 3, size: tuple[float, float] = (3.2, 2.6), **shared: Any
) -> tuple[Figure, list[Any]]:
    """A figure with `count` axes, in rows of `columns`."""
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure((size[0] * columns, size[1] * rows), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).ravel())
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def line(number: int) -> dict[str, str]:
    """The style of the n-th line. Once the colours run out, dashes tell lines apart."""
    turn, colour = divmod(number, len(COLOURS))
    return {"color": COLOURS[colour], "linestyle": ["-", "--", ":"][turn % 3]}


def plain_log(axis: Any, ticks: Sequence[float]) -> None:
    """A logarithmic axis with plainly written ticks."""
    getattr(axis.axes, f"set_{axis.axis_name}scale")("log")
    axis.set_ticks(ticks, [f"{tick:g}" for tick in ticks])
    axis.set_ticks([], minor=True)


def label_regions(axes: Any, names: Sequence[str]) -> None:
    """Name the rows of an image where the names fit."""
    if len(names) <= MOST_LABELS:
        axes.set_yticks(range(len(names)), names, fontsize=5)
        for sibling in axes.get_shared_y_axes().get_siblings(axes):
            sibling.tick_params(axis="y", length=0)
    else:
        axes.set_ylabel("Region")


def groups(table: Any, column: str) -> list[tuple[str, Any]]:
    """A table split by a column, in order of appearance."""
    return list(table.groupby(column, sort=False)) if len(table) else []
