"""What a reader is asked for, what it gives, and the limits that all share."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import IO, Any

import numpy as np
import pandas as pd

from foldwise.data.reading.options import ReadOptions
from foldwise.errors import InputError
from foldwise.meanings import clean
from foldwise.wording import listing, quote

MIN_ROWS, MAX_ROWS, MAX_PREDICTIONS = 10, 2_000_000, 10_000_000
MAX_CELLS, MAX_BYTES = 100_000_000, 3_000_000_000
# For what is parsed all at once. Up to this size, columns that no one needs are kept as well.
SMALL_CELLS, SMALL_BYTES = 10_000_000, 100_000_000
ROW_NAMES = "row names"
Rows = dict[int, list[str]]  # cells by line


@dataclass(frozen=True)
class Request:
    options: ReadOptions = field(default_factory=ReadOptions)
    most_rows: int | None = MAX_ROWS  # None where the rows are not kept
    needed: Callable[[list[str]], Collection[str]] = set  # picks from the columns' names
    known: Collection[str] = ()  # A model's columns: the rows are new cases, and none may be lost.

    def kept(self, names: list[str], rows: int, size: int = 0) -> list[bool]:
        """Which columns to keep of so many rows and bytes. Refuses a table past the limits."""
        if self.most_rows is None:
            return [True] * len(names)
        check_limit(rows, self.most_rows, "rows")
        check_limit(size, MAX_BYTES, "bytes")
        names = distinct_names(names)
        needed = set(self.needed(names) if rows * len(names) > SMALL_CELLS else names)
        check_limit(rows * len(needed), MAX_CELLS, "cells")
        return [name in needed for name in names]


@dataclass
class Grid:
    """Some rows of a table. A column is Arrow text, a typed Series, or None if it is not kept."""

    names: list[str]
    columns: list[Any]
    lines: np.ndarray
    separator: str = ""  # Only a text file has one.
    is_sheet: bool = False
    is_weighted: bool = False  # whether the file gives its rows unequal weights
    notes: list[str] = field(default_factory=list)  # The last grid of a file has them all.
    declared: dict[int, dict[str, Any]] = field(default_factory=dict)  # by position, as `how`


def typed_grid(columns: list[tuple[str, pd.Series]], notes: list[str] | None = None) -> Grid:
    lines = np.arange(1, len(columns[0][1]) + 1 if columns else 0)
    names = [clean(str(name)) for name, _ in columns]
    return Grid(names, [column for _, column in columns], lines, notes=notes or [])


def check_limit(found: float, limit: int, unit: str, cure: str = "") -> None:
    if found > limit:
        cure = cure or "Take a random sample of it, or call foldwise from Python, with no limit."
        raise InputError(f"it is past the limit of {limit:,} {unit}. {cure}")


def check_small(found: float, unit: str = "cells") -> None:
    limit = SMALL_CELLS if unit == "cells" else SMALL_BYTES
    check_limit(found, limit, f"{unit} for its format", "Save it as CSV or Parquet.")


def read_whole(file: IO[Any]) -> Any:
    check_small(len(content := file.read(SMALL_BYTES + 1)), "bytes")
    return content


def distinct_names(names: list[str]) -> list[str]:
    if any(names) and names[0] in ("", "Unnamed: 0"):
        names = [ROW_NAMES, *names[1:]]
    taken: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name or f"column {number}"
        while name in taken:
            name = f"{name} (column {number})"
        taken[name] = None
    return list(taken)


def choose(names: list[str], wanted: str | int | None, what: str) -> str:
    """The only sheet or data frame, or that with the wanted name or number."""
    known = {str(at): name for at, name in enumerate(names, 1)}
    known |= {clean(name).casefold(): name for name in names}
    key, listed = clean(str(wanted or 1)).casefold(), listing(map(quote, names))
    if wanted is None and len(names) > 1:
        raise InputError(f"it has several {what}s: {listed}. Choose one with --sheet.")
    if key not in known:
        raise InputError(f"it has no {what} {quote(wanted)}. Give --sheet one of {listed}.")
    return known[key]
