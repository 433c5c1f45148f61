"""Find the table among a file's rows: titles above it, its header, units, totals below it.

A row is judged by how its cells fit their columns. Words in a column of numbers, or a label that
no other row has, speak for a header; numbers and labels that recur speak for data.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from foldwise.assessment.reading.grid import TOP_ROWS, Grid, Rows
from foldwise.assessment.reading.ragged import square
from foldwise.assessment.reading.values import is_date, is_gap, is_number, to_number
from foldwise.assessment.wording import listing, quote
from foldwise.errors import InputError

_SAMPLE_ROWS = 1000
_TOTAL = re.compile(r"(?i)(grand |sub)?(totals?|sum|summe|gesamt):?")
# These may also be a label like any other.
_MEAN = re.compile(r"(?i)(mean|average):?")
_ARFF = re.compile(r"(?i)@(relation|attribute|data)\b")
_DASHES = re.compile(r"[-–—=:+ ]*")


@dataclass(frozen=True)
class _Fit:
    """How many of a row's cells are of each kind."""

    words: int
    novel: int
    numbers: int
    recurring: int

    @property
    def for_header(self) -> int:
        return self.words + self.novel

    @property
    def for_data(self) -> int:
        return self.numbers + self.recurring

    @property
    def only_names(self) -> bool:
        return self.words > 0 and self.numbers == 0 and self.recurring < self.words


class _Columns:
    """What the columns usually hold, from rows spread over the file."""

    def __init__(self, rows: Rows) -> None:
        everything = list(rows.values())
        sample = everything[:: len(everything) // _SAMPLE_ROWS + 1]
        self.width = Counter(map(len, reversed(sample))).most_common(1)[0][0]
        self.filled = median(map(_filled, sample))
        full = [row for row in sample if len(row) == self.width]
        self.sampled = {id(row) for row in full}
        self.values = [
            Counter(c for c in cells if not is_gap(c)) for cells in zip(*full, strict=True)
        ]
        self.numeric = [
            2 * sum(n for cell, n in values.items() if _is_measure(cell)) > values.total()
            for values in self.values
        ]

    def fit(self, row: list[str]) -> _Fit:
        words = novel = numbers = recurring = 0
        # R writes no name above its row names.
        cells = ["", *row] if len(row) == self.width - 1 else row
        for cell, values, numeric in zip(cells, self.values, self.numeric, strict=False):
            if is_gap(cell):
                continue
            if numeric:
                numbers += _is_measure(cell)
                words += not _is_measure(cell)
            elif values[cell] > (id(row) in self.sampled):
                recurring += 1
            elif sum(n == 1 for n in values.values()) <= max(3, values.total() / 10):
                novel += 1
        return _Fit(words, novel, numbers, recurring)

    def is_title(self, row: list[str]) -> bool:
        # numpy writes its header as a comment.
        spans = 0 <= self.width - len(row) <= 1 or (row[0] == "#" and len(row) == self.width + 1)
        remark = (row[0][:1] in ("#", "%") and not spans) or _ARFF.match(row[0])
        return bool(remark) or _filled(row) <= self.filled / 2

    def is_misshapen(self, row: list[str]) -> bool:
        return len(row) < self.width - 1 or any(row[self.width + (row[0] == "#") :])


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _is_measure(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def find_table(grid: Grid, header: str | int | None) -> tuple[list[str], Rows, list[str]]:
    """The names (empty where the file gives none), the data rows, and notes on what was skipped."""
    if grid.names is not None:
        return grid.names, grid.rows, []
    rows, notes = dict(grid.rows), []
    if len(rows) < 2:
        raise InputError(
            f"it {'has one line and no data rows' if rows else 'is empty'}. Export the table again."
        )
    columns = _Columns(rows)
    if columns.width < 2:
        raise InputError(
            "it has only one column, and a target and a feature are needed. "
            "If it has more, name what separates them with --separator."
        )
    start, has_header = _given_start(rows, columns, header) or _find_start(
        rows, columns, grid.separator
    )

    def skip(lines: list[int], what: str, cure: str = "") -> None:
        if lines:
            where = f"line{'s' * (len(lines) > 1)} {listing(map(str, lines), 4)}"
            text = quote(next(filter(None, rows[lines[0]])))
            notes.append(f"Skipped {what}: {where} ({text}).{cure}")
        for line in lines:
            del rows[line]

    skip([line for line in rows if line < start], "text above the table", " Override: --header.")
    names = rows.pop(start) if has_header else []
    if has_header:
        skip(_units(rows, columns), "units or a rule below the header")
        skip([line for line, row in rows.items() if row == names], "the repeated header")
    else:
        notes.append("No header, so the columns are numbered. Override: --header LINE.")
    remarks = [line for line, row in rows.items() if row[0][:1] in ("#", "%")]
    skip(
        [line for line in remarks if _filled(rows[line]) == 1 or len(rows[line]) != columns.width],
        "comments",
    )
    skip(_footer(rows, columns), "totals or notes below the table")
    return square(names, rows, columns.width, grid.separator, notes)


def _given_start(
    rows: Rows, columns: _Columns, header: str | int | None
) -> tuple[int, bool] | None:
    if header is None:
        return None
    if str(header).lower() in ("none", "no", "0"):
        return _first_data_line(rows, columns, _first_full_line(rows, columns)), False
    if not str(header).isdecimal() or int(header) not in rows:
        raise InputError(
            f"--header takes the number of the line with the column names, or none; "
            f"{quote(header)} is neither. The first line with text is line {min(rows)}."
        )
    return int(header), True


def _first_full_line(rows: Rows, columns: _Columns) -> int:
    for line, row in rows.items():
        # A title may hold separators, but then a gap or the header follows it.
        ends = line + 1 not in rows or columns.fit(rows[line + 1]).only_names
        if not (columns.is_title(row) or (ends and columns.is_misshapen(row))):
            return line
    return min(rows)


def _first_data_line(rows: Rows, columns: _Columns, line: int) -> int:
    """Step back over rows that are mostly empty, yet fit their columns."""
    while line - 1 in rows and not columns.fit(rows[line - 1]).for_header:
        if len(rows[line - 1]) != columns.width or not columns.fit(rows[line - 1]).for_data:
            break
        line -= 1
    return line


def _find_start(rows: Rows, columns: _Columns, separator: str) -> tuple[int, bool]:
    """The first line of the table, and whether it is a header."""
    start = _first_full_line(rows, columns)
    run = 0
    for line in [line for line in rows if line >= start][:TOP_ROWS]:
        fit = columns.fit(rows[line])
        run = run + 1 if fit.for_data > fit.for_header else 0
        if run == 2:
            break
        # Export details or group names come before a fuller header, or before a gap.
        more = len(set(rows[line]) - {""}) - len(set(rows[start]) - {""})
        apart = line - 1 not in rows or rows[start][0][:1] == "#" or separator == " "
        if fit.only_names and more + apart > (not rows[start][0]):
            start = line
    verdict = _is_header(rows[start], columns)
    if verdict is None:
        raise InputError(
            f"the header is unclear: line {start} ({quote(', '.join(rows[start]))}) could be "
            f"column names or data. Say which with --header {start} or --header none."
        )
    return (start, True) if verdict else (_first_data_line(rows, columns, start), False)


def _is_header(row: list[str], columns: _Columns) -> bool | None:
    fit = columns.fit(row)
    named = row[1:] if not row[0] else row
    if len(named) > 2 and any(
        named == [str(first + at) for at in range(len(named))] for first in (0, 1)
    ):  # As pandas numbers unnamed columns.
        possible = all(values[cell] > 1 for cell, values in zip(row, columns.values, strict=False))
        return None if possible else True
    # Names that are numbers, such as years or wavelengths, come in order. Data seldom do.
    numbers = [to_number(cell.replace(",", "."), ".") for cell in row if is_number(cell)]
    unordered = numbers not in (sorted(numbers), sorted(numbers, reverse=True))
    if unordered and fit.for_data >= 4 * fit.for_header:
        return False
    if fit.words:
        clear = fit.for_header >= fit.for_data or (fit.novel and not fit.recurring)
        return True if clear and (fit.for_header > 1 or not fit.for_data) else None
    if (fit.novel and fit.novel >= 3 * fit.for_data) or (fit.novel > 1 and not fit.recurring):
        return True
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    unique = all(values[cell] < 2 for cell, values in zip(row, columns.values, strict=False))
    if len(numbers) == len(row) > 2 and len(steps) == 1 and unique:
        return None
    if fit.for_data and fit.recurring >= fit.novel and fit.for_data >= 3 * fit.novel:
        return False
    return None


def _units(rows: Rows, columns: _Columns) -> list[int]:
    lines = []
    for line, row in list(rows.items())[:3]:
        fit = columns.fit(row)
        if not (all(map(_DASHES.fullmatch, row)) or (fit.words and not fit.for_data)):
            break
        lines.append(line)
    return lines


def _footer(rows: Rows, columns: _Columns) -> list[int]:
    lines: list[int] = []
    for line in reversed(rows):
        row = rows[line]
        label = next(filter(None, row))
        at = row.index(label)
        is_label = at < columns.width and columns.values[at][label] > 1
        is_note = _filled(row) == 1 < columns.filled and not _is_measure(label)
        in_place = at < columns.width and not columns.numeric[at] and _filled(row) == len(row)
        is_total = _TOTAL.fullmatch(label) or (_MEAN.fullmatch(label) and not in_place)
        if is_label or not (is_note or is_total):
            break
        lines.insert(0, line)
    return lines
