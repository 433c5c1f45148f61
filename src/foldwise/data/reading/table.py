"""A user's file as named columns. A column gets its type only when it is asked for."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from foldwise.data.reading.column import Column, spelling
from foldwise.data.reading.files import read_grid
from foldwise.data.reading.grid import JOINT, ROW_NAMES, check_size, clean
from foldwise.data.reading.layout import find_table, square
from foldwise.data.reading.options import ReadOptions
from foldwise.data.reading.values import MISSING, is_date, numeric_codes, shown, to_number
from foldwise.data.summary import summarise
from foldwise.errors import InputError
from foldwise.wording import listing, nearest, quote


class Table:
    """The cells of a file, indexed by line. ``notes`` say all that reading did unasked.

    With an earlier table's `reading` of some columns, they are read that way, and no row is lost.
    """

    def __init__(
        self, path: Path, options: ReadOptions | None = None, readings: dict[str, Any] | None = None
    ) -> None:
        self._options = options = options or ReadOptions()
        grid, readings = read_grid(path, options), readings or {}
        rows, frame, self.notes, self._separator = grid.rows, grid.frame, grid.notes, grid.separator
        self._is_sheet = bool(rows) and frame is not None
        if grid.types:
            names = square(list(grid.types), rows, 0, ",", self.notes)
        elif rows or frame is None:
            names = find_table(rows, options.header, grid.separator, readings, self.notes)
        else:
            names = [clean(str(name)) for name in frame]
        self._lines = pd.Index(list(rows) if self._is_sheet or frame is None else frame.index)
        if self._lines.empty or not names:
            raise InputError("it has no data rows. Export the table again.")
        if frame is None:
            flat = pc.split_pattern(pa.array(rows.data.values(), pa.string()), JOINT).flatten()
            rows.data.clear()
            columns = [flat.take(np.arange(at, len(flat), len(names))) for at in range(len(names))]
        else:
            columns = [one for _, one in frame.loc[self._lines].items()]
        used = [at for at, name in enumerate(names) if name or any(_written(columns[at]).tolist())]
        check_size(len(self._lines), len(used))
        self.names = _distinct([names[at] for at in used])
        self._columns = dict(zip(self.names, (columns[at] for at in used), strict=True))
        self._given = {name: {"type": kind, "missing": ["?"]} for name, kind in grid.types.items()}
        self._given |= readings
        self._given |= {self.find(name, "--type"): {"type": kind} for name, kind in options.type}
        self._read: dict[tuple[str, bool], Column] = {}

    def find(self, wanted: str | int, flag: str) -> str:
        """The column with this name, in any letter case, or with this number from 1."""
        text = clean(str(wanted))
        for key in (str, str.casefold, spelling):
            found = [name for name in self.names if key(name) == key(text)]
            if len(found) == 1:
                return found[0]
        if text.isdecimal() and 1 <= int(text) <= len(self.names):
            return self.names[int(text) - 1]
        hint = nearest(text, self.names) or nearest(text.swapcase(), self.names)
        raise InputError(
            f"{flag}: there is no column {quote(wanted)}.{hint} Give a number from 1 to "
            f"{len(self.names)}, or one of {listing(map(quote, self.names), 20)}."
        )

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Every column as written."""
        return pd.DataFrame({name: self.written(name) for name in self.names})

    def written(self, name: str, decimal: str | None = None) -> pd.Series:
        text = _written(self._columns[name], decimal)
        return text.to_pandas().set_axis(self._lines).rename(name)

    def text(self, name: str) -> pd.Series:
        """A column as written, with NaN where a value is missing."""
        how = self._how(name)
        text, codes = self.written(name, how.get("decimal")), how["missing"]
        if numbers := numeric_codes(tuple(codes)):
            codes = codes + [x for x in text.unique() if to_number(x, ".") in numbers]
        return text.mask(text.isin(["", *codes]))

    def column(self, name: str, is_target: bool = False) -> tuple[pd.Series, list[str]]:
        """A column as numbers or else as labels, and notes on how it was read."""
        read = self._column(name, is_target)
        if is_target and self.notes and pd.isna(read.values).all():
            raise InputError(f"in {quote(name)}, no row has a value. {' '.join(self.notes)}")
        values = pd.Series(read.values, self._lines, name=name, copy=False)
        return values, [f"{quote(name)} {note}" for note in read.notes]

    def reading(self, name: str, is_target: bool = False) -> dict[str, Any]:
        """How a column is read, as plain JSON values."""
        return dict(self._column(name, is_target).how)

    def summary(self, target: str | None = None) -> dict[str, dict[str, Any]]:
        """For each column its type, how many values are missing, and its range or levels."""
        summary = {}
        for name in self.names:
            try:
                read = self._column(name, name == target)
                summary[name] = summarise(read.values, read.how)
            except InputError:
                summary[name] = summarise(self.text(name), {"type": "unclear"})
        return summary

    def _how(self, name: str) -> dict[str, Any]:
        """The flags overrule an earlier reading, and that the defaults."""
        is_text = self._separator or self._is_sheet
        how = {"missing": list(MISSING if is_text else ())} | self._given.get(name, {})
        flags = {key: getattr(self._options, key) for key in ("decimal", "dates", "missing")}
        how |= {key: value for key, value in flags.items() if value is not None}
        return how | {"missing": list(how["missing"])}

    def _column(self, name: str, is_target: bool) -> Column:
        if (name, is_target) in self._read:
            return self._read[name, is_target]
        own, read = self._columns[name], Column(self._how(name), is_target, lambda: self._marks)
        try:
            self._take(name, own, read)
        except InputError as error:
            raise InputError(f"column {quote(name)}: {error}") from None
        if read.how["type"] == "date":
            read.notes.append("holds dates, used as years with a fraction. Override: --drop.")
        return self._read.setdefault((name, is_target), read)

    def _take(self, name: str, own: Any, read: Column) -> None:
        if read.take_plain(own) if self._separator else read.take_typed(own, self._is_sheet):
            return
        text, how = self.text(name), read.how
        kind = "" if self._separator else pd.api.types.infer_dtype(own)
        if kind == "categorical" and "type" not in how:
            levels = list(dict.fromkeys(map(shown, own.cat.categories)))
            how |= {"type": "label"} | ({"levels": levels} if own.cat.ordered else {})
        # A typed file's text is labels, though JSON has no other way to write a date.
        is_typed = kind == "string" and not (self._is_sheet or "type" in how)
        if how.get("type") == "label" or (is_typed and not all(map(is_date, text.dropna()))):
            read.take_labels(text)
        else:
            read.take_text(text, self._separator or ("" if kind == "string" else ","))
        if read.how["type"] == "label" and "NA" in how["missing"] and not read.is_target:
            cells = set(self.written(name).unique())
            if "NA" in cells and ("" in cells or all(len(x) == 2 and x.isupper() for x in cells)):
                read.notes.append("has 'NA', taken as missing. If it is a label: --missing ''.")

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks of the columns that can be read in only one way."""
        marks = set()
        for column in list(self._columns.values())[:1000]:
            cells = _written(column[:1000]).unique().to_pylist()
            point, comma = (sum(np.isfinite([to_number(x, mark) for x in cells])) for mark in ".,")
            if point != comma and max(point, comma) > len(cells) / 2:
                marks.add("." if point > comma else ",")
        return marks


def _written(column: Any, decimal: str | None = None) -> pa.Array:
    if not isinstance(column, pd.Series):
        return column
    pairs = zip(column.astype(object), column.isna(), strict=True)
    return pa.array(["" if absent else shown(one, decimal) for one, absent in pairs], pa.string())


def _distinct(names: list[str]) -> list[str]:
    if any(names) and names[0] in ("", "Unnamed: 0"):
        names = [ROW_NAMES, *names[1:]]
    taken: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name or f"column {number}"
        while name in taken:
            name = f"{name} (column {number})"
        taken[name] = None
    return list(taken)
