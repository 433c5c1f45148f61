"""A user's file as named columns. A column gets its type only when it is asked for."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from foldwise.data.reading import values as cell
from foldwise.data.reading.column import Column
from foldwise.data.reading.dates import orders_shown
from foldwise.data.reading.files import opened, read_grids
from foldwise.data.reading.grid import Grid, Request, distinct_names
from foldwise.data.reading.numbers import marks_shown
from foldwise.data.reading.options import ReadOptions
from foldwise.entries import under
from foldwise.errors import InputError
from foldwise.meanings import MISSING, clean, spelling
from foldwise.wording import listing, nearest, quote

AS_YEARS = "holds dates, used as years with a fraction. Override: --drop."


def read_table(path: Path, request: Request) -> "Table":
    """All the rows of a file, within the limits."""
    parts: list[Grid] = []
    rows = size = 0
    with opened(path) as file:
        for part in read_grids(file, request):
            parts.append(part)
            rows += len(part.lines)
            size += sum(column.nbytes for column in part.columns if column is not None)
            kept = request.kept(part.names, rows, size)
            for at in np.flatnonzero(np.logical_not(kept)):
                for earlier in parts:
                    earlier.columns[at] = None
    if not rows:
        raise InputError("it has no data rows. Export the table again.")
    columns = [_joined(pieces) for pieces in zip(*(part.columns for part in parts), strict=True)]
    lines = np.concatenate([part.lines for part in parts])
    return Table(replace(parts[-1], columns=columns, lines=lines), request.options)


def find_column(names: list[str], wanted: str | int, flag: str) -> str:
    """The column with this name, in any letter case, or with this number from 1."""
    text = clean(str(wanted))
    for key in (str, str.casefold, spelling):
        found = [name for name in names if key(name) == key(text)]
        if len(found) == 1:
            return found[0]
    if text.isdecimal() and 1 <= int(text) <= len(names):
        return names[int(text) - 1]
    hint = nearest(text, names) or nearest(text.swapcase(), names)
    raise InputError(
        f"{flag}: there is no column {quote(wanted)}.{hint} Give a number from 1 to "
        f"{len(names)}, or one of {listing(map(quote, names), 20)}."
    )


class Table:
    """The cells of a file, indexed by line. ``notes`` say all that reading did unasked.

    ``settled`` holds, by name, what is known of a column before it is read.
    """

    def __init__(self, grid: Grid, options: ReadOptions) -> None:
        self._grid, self._options, self.notes = grid, options, grid.notes
        self.lines, self.separator = pd.Index(grid.lines), grid.separator
        self.is_weighted = grid.is_weighted
        named = list(enumerate(distinct_names(grid.names)))
        self.columns = {
            name: grid.columns[at] for at, name in named if grid.columns[at] is not None
        }
        # One with neither a name nor a value is no column.
        self.names = [name for at, name in named if grid.names[at] or _has_text(grid.columns[at])]
        self.settled = {name: grid.declared.get(at, {}) for at, name in named}
        self.named_types = {self.find(name, "--type"): kind for name, kind in options.type}
        self._read: dict[tuple[str, bool], Column] = {}
        self._elsewhere = cache(self._shown)

    def find(self, wanted: str | int, flag: str) -> str:
        return find_column(self.names, wanted, flag)

    def raw(self, name: str) -> pa.ChunkedArray:
        """A column's cells exactly as the file has them. A typed file's gaps are null."""
        return _raw(self.columns[name])

    def written(self, name: str, decimal: str | None = None) -> pd.Series:
        """A column's cells without padding and invisible characters."""
        cells = _cleaned(_raw(self.columns[name], decimal))
        return cells.to_pandas().set_axis(self.lines).rename(name)

    def text(self, name: str) -> pd.Series:
        """A column as written, with NaN where a value is missing."""
        how = self.how(name)
        text, codes = self.written(name, how.get("decimal")), how["missing"]
        if numbers := cell.numeric_codes(tuple(codes)):
            codes = codes + [x for x in text.unique() if cell.to_number(x, ".") in numbers]
        if self._options.missing is None and "NA" in codes and self._na_is_a_code(text):
            codes = [code for code in codes if code != "NA"]
        return text.mask(text.isin(["", *codes]))

    def column(self, name: str, is_target: bool = False) -> tuple[pd.Series, list[str]]:
        """A column as numbers or else as labels, and notes on how it was read."""
        read = self.read(name, is_target)
        if is_target and self.notes and pd.isna(read.values).all():
            raise InputError(f"in {quote(name)}, no row has a value. {' '.join(self.notes)}")
        values = pd.Series(read.values, self.lines, name=name, copy=False)
        return values, [f"{quote(name)} {note}" for note in read.notes]

    def how(self, name: str) -> dict[str, Any]:
        """The flags overrule what is settled, and that the defaults."""
        is_text = self.separator or self._grid.is_sheet
        how = {"missing": MISSING if is_text else ()} | self.settled[name]
        flags = {key: getattr(self._options, key) for key in ("decimal", "dates", "missing")}
        flags["type"] = self.named_types.get(name)
        how |= {key: value for key, value in flags.items() if value is not None}
        return how | {"missing": [*how["missing"], *how.pop("codes", ())]}

    def read(self, name: str, is_target: bool = False) -> Column:
        if (name, is_target) in self._read:
            return self._read[name, is_target]
        is_named = name in self.named_types
        read = Column(self.how(name), is_target, is_named, self.separator, self._elsewhere)
        with under(f"column {quote(name)}"):
            self._take(name, read)
        if read.how["type"] == "date":
            read.notes.append(AS_YEARS)
        return self._read.setdefault((name, is_target), read)

    def _take(self, name: str, read: Column) -> None:
        cells, is_sheet, how = self.columns[name], self._grid.is_sheet, read.how
        if read.take_plain(cells) if read.separator else read.take_typed(cells, is_sheet):
            return
        text, kind = self.text(name), "" if read.separator else pd.api.types.infer_dtype(cells)
        if kind == "categorical" and "type" not in how:
            levels = list(
                dict.fromkeys(clean(cell.as_text(level)) for level in cells.cat.categories)
            )
            how |= {"type": "label"} | ({"levels": levels} if cells.cat.ordered else {})
        elif kind not in ("", "string") and any(isinstance(x, float) and x % 1 > 0 for x in cells):
            how.setdefault("decimal", "point")  # The file's own numbers were written with one.
        # A typed file's text is labels, though JSON has no other way to write a date.
        is_typed = kind == "string" and not (is_sheet or "type" in how)
        if how.get("type") == "label" or (
            is_typed and not all(map(cell.DATE.fullmatch, text.dropna()))
        ):
            read.take_labels(text)
        else:
            read.take_text(text)
        is_guess = read.is_target and "NA" in how["missing"] and (text == "NA").any()
        if is_guess and not (self.written(name) == "").any():
            raise InputError(
                "'NA' may be a class like the other codes, or a gap. If it is a class, add "
                "--missing '', and if it is a gap, --missing NA."
            )

    def _na_is_a_code(self, text: pd.Series) -> bool:
        """Whether NA stands among codes like EU, in a file that writes no gap that way."""
        if not (text == "NA").any() or len(cells := set(text.unique()) - {""}) < 2:
            return False
        return all(re.fullmatch("[A-Z]{2}", x) for x in cells) and not self._elsewhere("NA")

    def _shown(self, what: str) -> set[str]:
        """What the first rows of all columns show of the file's way to write something."""
        found: set[str] = set()
        for column in list(self.columns.values())[:1000]:
            if self._grid.is_sheet:  # Its own numbers say nothing of its text.
                column = column[[isinstance(value, str) for value in column]]
            cells = _cleaned(_raw(column[:1000])).unique().to_pylist()
            if what == "NA":
                found |= {"NA"} & set(cells) if any(map(cell.is_number, cells)) else set()
            else:
                found |= marks_shown(cells) if what == "decimal" else set(orders_shown(cells))
        return found


def _joined(pieces: tuple[Any, ...]) -> Any:
    if isinstance(pieces[0], pa.ChunkedArray):
        return pa.chunked_array([chunk for piece in pieces for chunk in piece.chunks], pa.string())
    if pieces[0] is not None and pieces[0].dtype == "category":
        levels = list(dict.fromkeys(level for piece in pieces for level in piece.cat.categories))
        pieces = tuple(piece.cat.set_categories(levels) for piece in pieces)
    return pieces[0] if pieces[0] is None else pd.concat(pieces, ignore_index=True)


def _raw(column: Any, decimal: str | None = None) -> pa.ChunkedArray:
    if not isinstance(column, pd.Series):
        return column
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if column.dtype.kind == "f" and cell.are_whole(column):
        column = column.astype("Int64")  # A long code gets no exponent.
    if isinstance(column.dtype, pd.StringDtype) or (column.dtype.kind in "iuf" and not decimal):
        return pa.table({"cells": column})[0].cast(pa.large_string())
    pairs = zip(column.array, column.isna(), strict=True)
    cells = [None if is_gap else cell.as_text(value, decimal) for value, is_gap in pairs]
    return pa.chunked_array([cells], pa.large_string())


def _cleaned(text: pa.ChunkedArray) -> pa.ChunkedArray:
    text = text.fill_null("")
    if not pc.any(pc.match_substring_regex(text, "[^ -~]|^ | $|  ")).as_py():
        return text
    distinct = text.unique()
    return pa.array(map(clean, distinct.to_pylist()), text.type).take(pc.index_in(text, distinct))


def _has_text(column: Any) -> bool:
    return column is None or any(_cleaned(_raw(column)).unique().to_pylist())
