"""A tree's columns in files: what training learns of each, and how a new file's are matched.

Spelling belongs to a file: its marks, its order of dates, its letter case. Meaning belongs to the
tree: the type, the unit and the levels. Training settles only the spelling that a file leaves open.
"""

from typing import Any

import numpy as np
import pandas as pd

from foldwise.data.reading.column import Column
from foldwise.data.reading.table import Table
from foldwise.data.reading.values import CURRENCY_SIGN, OpenSpelling, to_number
from foldwise.errors import InputError
from foldwise.meanings import MISSING
from foldwise.tree.matching import UNSEEN, Meaning
from foldwise.wording import count, listing, quote, words

_MOST_STRAYS, _ENOUGH_ROWS = 1000, 10
_TRUTHS = {"true": 1.0, "false": 0.0}


def reading_to_keep(table: Table, name: str) -> dict[str, Any]:
    """What a saved tree knows of a column, as plain JSON values."""
    read = table.read(name)
    reading = {key: value for key, value in read.how.items() if key != "format"}
    if reading["type"] == "label":  # SQL meets the labels as the file has them.
        cells = table.raw(name).to_pandas().drop_duplicates()
        pairs = zip(cells, read.values.take(cells.index), strict=True)
        odd = ((cell, label) for cell, label in pairs if cell != label and isinstance(label, str))
        return reading | {"spellings": dict(list(dict(odd).items())[:_MOST_STRAYS])}
    if np.isnan(read.values).all():
        return reading
    low, high = float(np.nanmin(read.values)), float(np.nanmax(read.values))
    reading["range"] = [low, high]
    if reading["type"] == "date":
        reading["first_year"] = int((low + high) / 2) - 49
    elif max(-low, high) >= 1000:
        large = table.written(name)[np.abs(read.values) >= 1000][:1000]
        reading["grouped"] = bool(large.str.match(r"\D*\d{1,3}[.,'’ ]\d[^eE]*$").any())
    if read.strays is not None:
        reading["missing"] = [*reading["missing"], *read.strays.unique()[:_MOST_STRAYS]]
    return reading


def _own_gaps(meaning: Meaning) -> list[str]:
    """Training's own ways to write a gap. The usual ones are the new file's affair."""
    return [gap for gap in meaning.gaps if gap not in MISSING]


class NewLabels:
    """A column of a new file. Give `study` each of its parts, call `settle`, and then `values`."""

    def __init__(self, name: str, meaning: Meaning) -> None:
        self.name, self.meaning, self.notes = name, meaning, list[str]()
        self._gaps = _own_gaps(meaning)
        self._examples: list[str] = []
        self._unseen = self._seen = 0

    def study(self, table: Table) -> None:
        cells, codes = self._codes(table)
        self._unseen += int((codes == UNSEEN).sum())
        self._seen += int((codes >= 0).sum())
        self._examples = [*dict.fromkeys([*self._examples, *cells[codes == UNSEEN].unique()])][:4]

    def settle(self, is_named: bool) -> None:
        examples = listing(map(quote, self._examples))
        if self._unseen >= _ENOUGH_ROWS and not (self._seen or is_named):
            levels = listing(map(quote, self.meaning.feature.levels or []), 4)
            raise InputError(
                f"{quote(self.name)} has values such as {examples}, and none of those of training, "
                f"{levels}. Code it as in training or, if all are new, add --type COLUMN=label."
            )
        if self._unseen:
            self.notes.append(
                f"{quote(self.name)} has {examples} in {count(self._unseen, 'row')}, which "
                "training never saw. Check the spelling."
            )

    def values(self, table: Table) -> np.ndarray:
        return self.meaning.for_the_engine(self._codes(table)[1])

    def _codes(self, table: Table) -> tuple[pd.Series, np.ndarray]:
        cells = table.raw(self.name).to_pandas()
        return cells, self.meaning.codes(cells, [*table.how(self.name)["missing"], *self._gaps])


class NewNumbers:
    """As `NewLabels`, for numbers, dates and times."""

    def __init__(self, name: str, meaning: Meaning) -> None:
        self.name, self.meaning, self.notes = name, meaning, list[str]()
        self._how = {
            key: meaning.reading[key] for key in ("clock", "first_year") if key in meaning.reading
        }
        self._how |= {
            "type": meaning.kind,
            "timed": meaning.timed,
            "codes": _own_gaps(meaning),
            # What training may have seen is no code for a gap.
            "range": meaning.reading.get("range", [-np.inf, np.inf]),
        }
        self._open: OpenSpelling | None = None
        self._separator = ""
        self._largest, self._has_fractions, self._factor = 0.0, False, 1.0

    def study(self, table: Table) -> None:
        try:
            read = self._read(table)
        except OpenSpelling as doubt:
            self._open, self._separator = doubt, table.separator
            return
        found = {
            key: read.how[key]
            for key in ("decimal", "dates", "clock", "unit", "time")
            if read.how.get(key)
        }
        if self._how.get("dates") not in (None, found.get("dates")):
            raise InputError(
                f"{quote(self.name)} has dates with the day first and with the month first. "
                "Write them in one order."
            )
        self._how |= found
        self._largest = np.fmax.reduce(np.abs(read.values), initial=self._largest)
        self._has_fractions |= bool((read.values % 1 > 0).any())
        if not self.notes:
            said = (note for note in read.notes if read.strays is None and "Override" not in note)
            self.notes = [f"{quote(self.name)} {note}" for note in said]

    def settle_spelling(self) -> bool:
        """Let training settle what the whole file left open. Return whether there was any."""
        doubt, self._open = self._open, None
        if doubt is None:
            return False
        if doubt.code not in self._how:
            choice = self.meaning.reading.get("dates")
            if doubt.code == "decimal":
                choice = self._likelier_mark(doubt.example)
            if choice is None:
                raise doubt
            self._how[doubt.code] = choice
        return True

    def _likelier_mark(self, example: str) -> str | None:
        """Training's decimal mark, unless only the other reading of a cell like 1.250 suits it."""
        as_decimal = "point" if "." in example else "comma"
        usual = self.meaning.reading.get("decimal")
        is_shortest = self._separator == "," and not example.endswith("0")  # as programs write
        if as_decimal == "point" and (is_shortest or (not usual and self._separator != ";")):
            usual = "point"
        if "range" not in self.meaning.reading:
            return usual
        low, high = self.meaning.range
        least, most = max(low, -high, 1e-9), max(-low, high, 1e-9)
        sizes = {"point": abs(to_number(example, ".")), "comma": abs(to_number(example, ","))}
        times_off = {mark: max(least / size, size / most) for mark, size in sizes.items()}
        inside = [mark for mark in sizes if times_off[mark] <= 1]
        # A value may be far smaller than any in training, but is seldom far larger.
        is_implausible = not usual or times_off[usual] > (100 if usual == as_decimal else 1)
        return inside[0] if len(inside) == 1 and is_implausible else usual

    def settle(self, is_named: bool) -> None:
        """Bring the file's unit to the tree's. A bare number has the tree's unit."""
        unit, wanted = self._how.get("unit", ""), self.meaning.unit
        # Per cents and fractions differ a hundredfold, so the sizes of the values tell them apart.
        trained = max(map(abs, self.meaning.reading.get("range", [100])))
        was_fractions = max(map(abs, self.meaning.range)) <= 1 or self._largest > 5 * trained
        is_fractions = self._has_fractions and 100 * self._largest <= 2 * trained
        times = self._how.get("time"), self.meaning.reading.get("time")
        # A name such as "length (mm)" says that training had that unit too.
        if is_named or (not wanted and unit.lower() in words(self.name).split()):
            return
        if times in (("seconds", "hours"), ("hours", "seconds")):
            self._factor = 3600 if times[0] == "hours" else 1 / 3600
        elif (unit, wanted) == ("%", ""):
            self._factor = 0.01 if was_fractions else 1
        elif (unit, wanted) == ("", "%") and is_fractions:
            self._factor = 100
            self.notes.append(
                f"{quote(self.name)} has fractions, taken as per cent. Else: --type COLUMN=number."
            )
        elif unit.lower() not in ("", wanted.lower()) and (wanted or not CURRENCY_SIGN.match(unit)):
            raise InputError(
                f"{quote(self.name)} is in {quote(unit)}, and in training it had "
                f"{quote(wanted) if wanted else 'no unit'}. Convert it or, if they are the same, "
                "add --type COLUMN=number."
            )

    def values(self, table: Table) -> np.ndarray:
        numbers = self._read(table).values
        return numbers if self._factor == 1 else (numbers * self._factor).round(12)

    def _read(self, table: Table) -> Column:
        if table.named_types.get(self.name, self.meaning.kind) != self.meaning.kind:
            raise InputError(
                f"the tree takes {quote(self.name)} as a {self.meaning.kind}. Leave --type out."
            )
        table.settled[self.name] = table.settled[self.name] | self._how
        read = table.read(self.name)
        if read.strays is None:
            return read
        truths = read.strays.str.lower().map(_TRUTHS)
        if (
            self.meaning.kind == "date"
            or truths.hasnans
            or not 0 <= self.meaning.range[0] <= self.meaning.range[1] <= 1
        ):
            raise InputError(
                f"{quote(self.name)} has {quote(read.strays.iloc[0])} on line "
                f"{read.strays.index[0]}, and the tree needs a {self.meaning.kind} there. Mend the "
                "file or, if that is a gap, name it with --missing."
            )
        read.values[table.lines.get_indexer(truths.index)] = truths
        return read
