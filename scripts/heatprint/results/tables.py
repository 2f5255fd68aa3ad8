"""Cohort results: tidy TSV, with a JSON sidecar that explains each column."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from heatprint.results.columns import NUMBERS, TEXTS
from heatprint.results.files import write_json
from heatprint.results.tsv import write_rows

if TYPE_CHECKING:
    import pandas as pd


def write_table(
    path: str | Path,
    rows: Iterable[Mapping[str, Any]],
    columns: Sequence[str] = (),
    notes: Sequence[str] = (),
) -> None:
    """Write `rows`. A table that may be empty names its leading `columns`."""
    rows = list(rows)
    header = list(dict.fromkeys([*columns, *(key for row in rows for key in row)]))
    meanings = {name: {"Description": TEXTS.get(name) or NUMBERS[name]} for name in header}
    write_json(Path(path).with_suffix(".json"), {"notes": list(notes), **meanings})
    write_rows(path, header, ([row.get(name) for name in header] for row in rows))


def read_result(path: str | Path) -> "pd.DataFrame":
    """A result table, with identifiers as text."""
    import pandas as pd

    text = dict.fromkeys(TEXTS, str)
    table = pd.read_csv(path, sep="\t", dtype=text, keep_default_na=False, na_values=["n/a"])
    for name in table.columns.intersection(list(text)):
        table[name] = table[name].fillna("").str.removeprefix("'")
    return table
