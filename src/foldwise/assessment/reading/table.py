"""A user's file as named columns. A column gets its type only when it is asked for."""

import re
import unicodedata
from collections import Counter
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

import pandas as pd

from foldwise.assessment.reading.files import read_grid
from foldwise.assessment.reading.grid import ROW_NAMES, ReadOptions, check_size, clean
from foldwise.assessment.reading.layout import find_table
from foldwise.assessment.reading.values import (
    MISSING,
    is_date,
    is_gap,
    plain_numbers,
    to_dates,
    to_number,
    to_years,
)
from foldwise.assessment.wording import count, listing, quote
from foldwise.errors import InputError

# With more distinct numbers than this, a column is a measurement whatever else it holds.
_FEW_VALUES = 10


class Table:
    """The cells of a file, indexed by line. ``notes`` say all that reading did unasked."""

    def __init__(self, path: Path, options: ReadOptions | None = None) -> None:
        self._options = options or ReadOptions()
        grid = read_grid(path, self._options)
        names, rows, notes = find_table(grid, self._options.header)
        if not rows:
            raise InputError("it has no data rows. Export the table again.")
        check_size(len(rows), len(names))
        self.names = _distinct(names)
        self.notes = grid.notes + notes
        self.cells = pd.DataFrame(list(rows.values()), list(rows), self.names, dtype=object)
        self._separator = grid.separator

    def find(self, wanted: str | int, flag: str) -> str:
        """The column with this name, in any letter case, or with this number from 1."""
        text = clean(str(wanted))
        for key in (str, str.casefold, _spelling):
            found = [name for name in self.names if key(name) == key(text)]
            if len(found) == 1:
                return found[0]
        if text.isdecimal() and 1 <= int(text) <= len(self.names):
            return self.names[int(text) - 1]
        close = get_close_matches(text.title(), [name.title() for name in self.names], 1)
        guess = [name for name in self.names if name.title() in close]
        raise InputError(
            f"{flag}: there is no column {quote(wanted)}. "
            + (f"Did you mean {quote(guess[0])}? " if guess else "")
            + f"Give a number from 1 to {len(self.names)}, or one of "
            + f"{listing(map(quote, self.names), 20)}."
        )

    def text(self, name: str) -> pd.Series:
        """A column as written, with NaN where a value is missing."""
        missing = MISSING if self._options.missing is None else self._options.missing
        cells = self.cells[name]
        return cells.mask(cells.isin(["", *missing]))

    def column(self, name: str, is_target: bool = False) -> tuple[pd.Series, list[str]]:
        """A column as numbers or else as labels, and notes on how it was read."""
        text = self.text(name)
        if self._separator in ("", ",") and self._options.decimal != "comma" and not is_target:
            present = text.dropna()
            if (plain := plain_numbers(present.tolist())) is not None:
                return pd.Series(plain, present.index, name=name).reindex(text.index), []
        counts = text.value_counts(sort=False)
        try:
            numbers = self._numbers(_without_unit(counts.index)).set_axis(counts.index)
            notes = []
            dated = sum(n for cell, n in counts[numbers.isna()].items() if is_date(cell))
            if dated > counts.sum() / 2 and not is_target:
                dates = to_dates(list(counts.index), self._options.dates)
                numbers = pd.Series(to_years(dates), counts.index)
                notes.append(
                    f"{quote(name)} holds dates, used as years with a fraction. Random folds "
                    "measure the error within this period, not in the future. Override: --drop."
                )
        except InputError as error:
            raise InputError(f"column {quote(name)}: {error}") from None
        others = counts[numbers.isna()]
        strays = others[[not is_gap(cell) for cell in others.index]] if len(others) else others
        read = counts.sum() - others.sum()
        if numbers.nunique() > _FEW_VALUES:
            numeric = strays.sum() <= read / 4
        elif is_target:
            numeric = others.empty
        else:
            numeric = read > 0 and strays.sum() <= max(read / 50, read >= 10)
        if len(strays) and read > strays.sum():
            first = text.index[text.isin(strays.index)][0]
            notes.append(
                f"{quote(name)} has {count(strays.sum(), 'cell')} that cannot be read as a number, "
                f"such as {quote(text[first])} on line {first}, "
                + ("taken as missing. " if numeric else "so all its values are taken as labels. ")
                + "Mend the file if that is wrong."
            )
        if numeric and is_target and numbers.nunique() <= counts.sum() / 2:
            notes += _merged_classes(numbers.dropna())
        if numeric:
            return text.map(numbers).astype(float), notes
        labels, spelling_notes = _unify_spellings(text, counts)
        return labels, notes + spelling_notes

    def _numbers(self, cells: pd.Index) -> pd.Series:
        """The number in each cell, by the decimal mark that the column or else the file shows."""
        if self._options.decimal:
            # A workbook's own numbers always come with a point.
            written = self._separator or _has(cells, ",")
            return _parse(cells, "," if written and self._options.decimal == "comma" else ".")
        point = _parse(cells, ".")
        # Without commas, only 1.234 for a thousand and more is in doubt.
        if not _has(cells, ",") and self._separator in ("", ","):
            return point
        comma = _parse(cells, ",")
        if point.count() != comma.count() or point.equals(comma):
            return comma if comma.count() > point.count() else point
        if len(self._marks) == 1:
            return comma if "," in self._marks else point
        if not _has(cells, ",") and self._separator != ";":
            return point
        example = cells[(point.fillna(0) != comma.fillna(0)).to_numpy()][0]
        raise InputError(
            f"in {quote(example)}, the mark may set off decimals or thousands. "
            "Name the decimal mark with --decimal point or --decimal comma."
        )

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks of the columns that can be read in only one way."""
        marks = set()
        for _, column in self.cells.iloc[:1000, :1000].items():
            cells = pd.Index(column.unique())
            point, comma = _parse(cells, ".").count(), _parse(cells, ",").count()
            if point != comma and max(point, comma) > len(cells) / 2:
                marks.add("." if point > comma else ",")
        return marks


def _merged_classes(numbers: pd.Series) -> list[str]:
    """Codes such as 1.1 and 1.10 are one number, but may have been meant as two classes."""
    spellings = next((own.index for _, own in numbers.groupby(numbers) if len(own) > 1), None)
    if spellings is None:
        return []
    return [
        f"The targets {listing(map(quote, spellings))} are read as one number. "
        "If they are different classes, put a letter before every target."
    ]


def _without_unit(cells: pd.Index) -> pd.Index:
    """``12 kg`` as ``12``, if there are many values and all have the same unit."""
    unit = re.fullmatch(r"[-+\d.,]*\d( ?\D{1,10})", cells[0]) if len(cells) > _FEW_VALUES else None
    if unit and cells.str.fullmatch(r"[-+\d.,]+" + re.escape(unit[1])).all():
        return cells.str.removesuffix(unit[1])
    return cells


def _has(cells: pd.Index, mark: str) -> bool:
    return mark in "".join(cells.tolist())


def _parse(cells: pd.Index, decimal: str) -> pd.Series:
    return pd.Series([to_number(cell, decimal) for cell in cells.tolist()], cells, dtype=float)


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


def _spelling(text: str) -> str:
    """What is left of a word without its letter case, character width and final full stop."""
    return re.sub(r"(?<=\w)\.$", "", unicodedata.normalize("NFKC", text).casefold())


def _unify_spellings(text: pd.Series, counts: pd.Series) -> tuple[pd.Series, list[str]]:
    """Read a rare ``YES`` as the usual ``Yes``. Short codes like ``Aa`` and ``AA`` stay apart."""
    usual: dict[str, str] = {}
    merged, apart = {}, []
    for label, n in Counter(counts.to_dict()).most_common():
        key = _spelling(label)
        common = usual.setdefault(key, label)
        if common != label and (len(key) > 2 or key == "no") and 5 * n <= counts[common]:
            merged[label] = common
        elif common != label:
            apart.append(f"{quote(label)} and {quote(common)}")
    notes = []
    if merged:
        pairs = listing((f"{quote(odd)} as {quote(same)}" for odd, same in merged.items()), 3)
        notes.append(f"In {quote(text.name)}, read {pairs}. Rename them if they really differ.")
    if apart:
        notes.append(
            f"In {quote(text.name)}, {apart[0]} are spelled almost alike, and are taken as "
            "different labels. Mend the file if they are one."
        )
    return text.replace(merged), notes
