"""What was read: as JSON values, and as a table for people."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from foldwise.data.reading.table import Table
from foldwise.errors import InputError
from foldwise.wording import count, listing, quote

_MOST_LEVELS = 100


def summarise_table(table: Table, target: str | None = None) -> dict[str, dict[str, Any]]:
    """For each column that was kept, its type, its gaps, and its range or levels."""
    summary = {}
    for name in [name for name in table.names if name in table.columns]:
        try:
            read = table.read(name, name == target)
            summary[name] = _summarise(read.values, read.how)
        except InputError:
            summary[name] = _summarise(table.text(name), {"type": "unclear"})
    return summary


def _summarise(values: Any, reading: Mapping[str, Any]) -> dict[str, Any]:
    """One column's type, its number of gaps, and its range or its first levels."""
    kind, present = reading["type"], values[pd.notna(values)]
    summary = {"type": kind, "missing": len(values) - len(present)}
    if "levels" in reading:
        levels, summary["ordered"] = list(values.categories), True
    elif kind in ("label", "unclear"):
        levels = sorted(present.unique())
    else:
        write = _day if kind == "date" else float
        if len(present):
            summary |= {"min": write(present.min()), "max": write(present.max())}
        return summary | ({"unit": reading["unit"]} if reading.get("unit") else {})
    return summary | {"distinct": len(levels), "levels": levels[:_MOST_LEVELS]}


def _day(years: float) -> str:
    start, end = (np.datetime64(f"{int(years) + step:04}", "D") for step in (0, 1))
    days = years % 1 * (end - start).astype(int)
    # Whole days were rounded to four decimals of a year.
    return str(start + (round(days) if years == round(years, 4) else int(days + 1e-6)))


def summary_frame(columns: Mapping[str, Mapping[str, Any]]) -> pd.DataFrame:
    """A row for each column of `summarise_table`: its name, type, gaps and values."""
    rows = [(name, read["type"], read["missing"], _values(read)) for name, read in columns.items()]
    return pd.DataFrame(rows, columns=["Column", "Type", "Missing", "Values"])


def _values(column: Mapping[str, Any]) -> str:
    if "min" in column:
        ends = column["min"], column["max"]
        low, high = (end if isinstance(end, str) else f"{end:.7g}" for end in ends)
        return f"{low} to {high} {column.get('unit', '')}".strip()
    levels = [quote(level) for level in column.get("levels", [])]
    if len(levels) > 6:
        return f"{count(column['distinct'], 'level')}: {', '.join(levels[:4])}, ..."
    return " < ".join(levels) if column.get("ordered") else listing(levels)
