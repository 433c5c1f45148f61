"""Find the table among a file's rows: titles above it, its header, units, totals below it.

A row is judged by how its cells fit their columns. Words in a column of numbers, or a label that
no other row has, speak for a header; numbers and labels that recur speak for data.
"""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise, takewhile
from statistics import median

from foldwise.data.reading.grid import JOINT, MIN_ROWS, TOP_ROWS, Rows
from foldwise.data.reading.values import is_date, is_gap, is_number, to_number
from foldwise.errors import InputError
from foldwise.wording import count, listing, numbered, quote

_TOTAL = re.compile(r"(?i)(grand |sub)?(totals?|sum|summe|gesamt):?")
_MEAN = re.compile(r"(?i)(mean|average):?")  # These may also be a label like any other.
_DASHES = re.compile(r"[-–—=:+ ]*")


class _Fit:
    """How many of a row's cells are of each kind."""

    def __init__(self, kinds: list[str]) -> None:
        self.words, self.novel = kinds.count("word"), kinds.count("novel")
        self.numbers, self.recurring = kinds.count("number"), kinds.count("recurring")
        self.for_header, self.for_data = self.words + self.novel, self.numbers + self.recurring
        self.only_names = self.numbers == 0 and self.recurring < self.words


class _Columns:
    """What the columns usually hold, from rows spread over the file. Of many, the outer ones."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        step = max(len(rows) // 1000, sum(map(len, rows.data.values())) // 3_000_000) + 1
        sample = {line: rows[line] for line in list(rows)[:: min(step, len(rows) // 20 + 1)]}
        self.width = Counter(map(len, reversed(sample.values()))).most_common(1)[0][0]
        self.filled = median(map(_filled, sample.values()))
        self.sampled = {line for line, row in sample.items() if len(row) == self.width}
        self.values = {
            at: Counter(c for line in self.sampled if not is_gap(c := sample[line][at]))
            for at in range(self.width)
            if at < 150 or at >= self.width - 50
        }
        self.numeric = {
            at: 2 * sum(n for cell, n in values.items() if _is_measure(cell)) > values.total()
            for at, values in self.values.items()
        }

    def fit(self, line: int) -> _Fit:
        row, kinds = self.rows[line], []
        cells = ["", *row] if len(row) == self.width - 1 else row  # R names no row names.
        for at, values in self.values.items():
            if at >= len(cells) or is_gap(cells[at]):
                continue
            if self.numeric[at]:
                kinds.append("number" if _is_measure(cells[at]) else "word")
            elif values[cells[at]] > (line in self.sampled):
                kinds.append("recurring")
            elif sum(n == 1 for n in values.values()) <= max(3, values.total() / 10):
                kinds.append("novel")
        return _Fit(kinds)


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _is_measure(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def find_table(
    rows: Rows, header: str | int | None, separator: str, known: Collection[str], notes: list[str]
) -> list[str]:
    """The names, empty where the file gives none. Only the data stay in ``rows``.

    With ``known`` names, the file holds new cases to predict, and each row below them is one.
    """

    def skip(lines: list[int], what: str, cure: str = "") -> None:
        if lines:
            example = quote(next(filter(None, rows[lines[0]])))
            notes.append(f"Skipped {what}: {numbered('line', lines)} ({example}).{cure}")
        for line in lines:
            del rows[line]

    empty = [line for line, row in rows.data.items() if not row.strip(JOINT)]
    for line in empty:
        del rows[line]
    if len(rows) < 2 - bool(known):
        problem = "has one line and no data rows" if rows else "is empty"
        raise InputError(f"it {problem}. Export the table again.")
    columns = _Columns(rows)
    width = columns.width
    if known and header is None:
        hits = {at: len({*known} & {*rows[at]}) for at in list(rows)[:TOP_ROWS]}
        unnamed = all(re.fullmatch(r"column \d+", name) for name in known)
        header = max(hits, key=hits.__getitem__) if any(hits.values()) else 0 if unnamed else None
    start, has_header = _find_start(rows, columns, header, separator)
    skip([line for line in rows if line < start], "text above the table", " Override: --header.")
    names = rows.pop(start) if has_header else []
    if has_header:
        skip([] if known else _units(rows, columns), "units, types or a rule below the header")
        text = JOINT.join(names)
        skip([line for line, row in rows.data.items() if row == text], "the repeated header")
    else:
        notes.append("No header, so the columns are numbered. Override: --header LINE.")
    remarks = {line: rows[line] for line, row in rows.data.items() if row[:1] in ("#", "%")}
    skip([at for at, r in remarks.items() if _filled(r) == 1 or len(r) != width], "comments")
    skip([] if known else _footer(rows, columns), "totals or notes below the table")
    empty = [line for line in empty if line > start]
    if empty and not known:
        notes.append(f"Skipped {count(len(empty), 'empty row')}: {listing(map(str, empty), 4)}.")
    elif empty:
        blanks = dict.fromkeys(empty, JOINT * (width - 1))
        rows.data = dict(sorted((rows.data | blanks).items()))
    return square(_aligned(names, rows, width), rows, width, separator, notes)


def _find_start(rows: Rows, columns: _Columns, header: object, separator: str) -> tuple[int, bool]:
    """The first line of the table, and whether it is a header."""
    if header is not None and str(header).lower() not in ("none", "no", "0"):
        if str(header).isdecimal() and int(str(header)) in rows:
            return int(str(header)), True
        raise InputError(
            f"--header takes the number of the line with the column names, or none; "
            f"{quote(header)} is neither. The first line with text is line {min(rows)}."
        )
    start = next((line for line in rows if not _is_title(line, rows, columns)), min(rows))
    run = 0
    for line in [line for line in rows if line >= start and header is None][:TOP_ROWS]:
        fit = columns.fit(line)
        if (run := run + 1 if fit.for_data > fit.for_header else 0) == 2:
            break
        # Export details or group names come before a fuller header, or before a gap.
        more = len(set(rows[line]) - {""}) - len(set(rows[start]) - {""})
        apart = line - 1 not in rows or rows[start][0][:1] == "#" or separator == " "
        if fit.only_names and more + apart > (not rows[start][0]):
            start = line
    verdict = header is None and _is_header(rows[start], columns.fit(start), columns)
    if verdict is None:
        raise InputError(
            f"the header is unclear: line {start} ({quote(', '.join(rows[start]))}) could be "
            f"column names or data. Say which with --header {start} or --header none."
        )
    # Step back over rows that are mostly empty, yet fit their columns.
    while not verdict and start - 1 in rows and not (fit := columns.fit(start - 1)).for_header:
        if len(rows[start - 1]) != columns.width or not fit.for_data:
            break
        start -= 1
    return start, verdict


def _is_title(line: int, rows: Rows, columns: _Columns) -> bool:
    row, width = rows[line], columns.width
    # numpy writes its header as a comment.
    spans = 0 <= width - len(row) <= 1 or (row[0] == "#" and len(row) == width + 1)
    if (row[0][:1] in ("#", "%") and not spans) or _filled(row) <= columns.filled / 2:
        return True
    # A title may hold separators, but then a gap or the header follows it.
    ends = line + 1 not in rows or columns.fit(line + 1).only_names
    return ends and (len(row) < width - 1 or any(row[width + (row[0] == "#") :]))


def _is_header(row: list[str], fit: _Fit, columns: _Columns) -> bool | None:
    recurs = [values[row[at]] > 1 for at, values in columns.values.items() if at < len(row)]
    named = row[1:] if not row[0] else row
    if len(named) > 2 and any(named == [str(n + at) for at in range(len(named))] for n in (0, 1)):
        return None if all(recurs) else True  # As pandas numbers unnamed columns.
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
    if len(numbers) == len(row) > 2 and len(steps) == 1 and not any(recurs):
        return None
    is_data = fit.for_data and fit.recurring >= fit.novel and fit.for_data >= 3 * fit.novel
    return False if is_data else None


def _units(rows: Rows, columns: _Columns) -> list[int]:
    def is_heading(line: int) -> bool:
        fit, row = columns.fit(line), rows[line]
        is_odd = fit.words or (fit.novel == _filled(row) and len(rows) > MIN_ROWS)
        return bool(is_odd and not fit.for_data) or all(map(_DASHES.fullmatch, row))

    return list(takewhile(is_heading, list(rows)[:3]))


def _footer(rows: Rows, columns: _Columns) -> list[int]:
    def is_footer(line: int) -> bool:
        row = rows[line]
        at = row.index(label := next(filter(None, row)))
        is_note = _filled(row) == 1 < columns.filled and not _is_measure(label)
        in_place = not columns.numeric.get(at, True) and _filled(row) == len(row)
        is_total = _TOTAL.fullmatch(label) or (_MEAN.fullmatch(label) and not in_place)
        return bool(is_note or is_total) and columns.values.get(at, Counter())[label] < 2

    return sorted(takewhile(is_footer, reversed(rows.data)))


def _aligned(names: list[str], rows: Rows, width: int) -> list[str]:
    """The header without a comment sign, and with a place for R's row names."""
    if names and names[0][:1] == "#" and len(names) > width:
        names = names[1:]
    elif names and names[0].startswith("# ") and not names[0].startswith("# of "):
        names = [names[0][2:], *names[1:]]
    if names and len(names) == width - 1 and any(len(r) == width and r[-1] for r in rows.values()):
        if len({row[0] for row in rows.values()}) < len(rows):
            raise InputError(
                f"the header has {len(names)} names, but the rows have {width} values. "
                "Add the missing name, or quote the values that hold the separator."
            )
        return ["", *names]
    return names


def square(names: list[str], rows: Rows, width: int, separator: str, notes: list[str]) -> list[str]:
    """Give the names and every row one width, or refuse where values could be misplaced."""
    if names and len(names) < width - 1 and any(any(row[len(names) :]) for row in rows.values()):
        width = len(names)
    width = max(width, len(names))
    short = "Too few values on {}: the last columns are taken as missing there. Mend the file."
    long = "An extra, empty value ends {}. If a value there holds the separator, quote it."
    odd: dict[str, list[str]] = {short: [], long: []}
    for line in [line for line, row in rows.data.items() if row.count(JOINT) != width - 1]:
        row = rows[line]
        if any(row[width:]) or (len(row) < width and separator == " "):
            raise InputError(
                f"line {line} has {count(len(row), 'value')}, where the table has {width} columns. "
                "Mend it, quote the values that hold the separator, or set --separator or --header."
            )
        if len(row) > width or not names or any(names[len(row) :]):
            odd[long if len(row) > width else short].append(str(line))
        rows[line] = row[:width] + [""] * (width - len(row))
    for note, lines in odd.items():
        notes += [note.format(f"{count(len(lines), 'line')} ({listing(lines, 4)})")] * bool(lines)
    return names + [""] * (width - len(names))
