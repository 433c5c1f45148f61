"""Find where a table starts among a file's rows, and whether that row names the columns.

A row is judged by how its cells fit their columns. Words in a column of numbers, or a label that
no other row has, speak against data; numbers and labels that recur speak for data.
"""

from collections import Counter
from itertools import pairwise
from statistics import median

from foldwise.data.reading.grid import Rows
from foldwise.data.reading.values import is_gap, is_measure, is_number, to_number
from foldwise.errors import InputError
from foldwise.wording import quote

TOP_ROWS = 200


class CellKinds:
    """How many of a row's cells are of each kind."""

    def __init__(self, kinds: list[str]) -> None:
        self.words, self.novel = kinds.count("word"), kinds.count("novel")
        self.numbers, self.recurring = kinds.count("number"), kinds.count("recurring")
        self.for_header, self.for_data = self.words + self.novel, self.numbers + self.recurring
        self.only_names = self.numbers == 0 and self.recurring < self.words


class Profile:
    """What the columns usually hold. Of many columns, the outer ones."""

    def __init__(self, rows: list[list[str]]) -> None:
        rows = _without_repeated_start(rows)
        sample = list(map(tuple, rows[:: len(rows) // 500 + 1]))
        self.width = Counter(map(len, reversed(sample))).most_common(1)[0][0]
        self.filled = median(map(filled, sample))
        sample = [row for row in sample if len(row) == self.width]
        self.sampled = set(sample)
        self.values: dict[int, Counter[str]] = {}
        self.numeric: dict[int, bool] = {}
        for at in [at for at in range(self.width) if at < 150 or at >= self.width - 50]:
            values = Counter(row[at] for row in sample if not is_gap(row[at]))
            self.numeric[at] = 2 * sum(map(is_measure, values.elements())) > values.total()
            # A tick box holds its own heading or nothing, and so tells nothing.
            is_often_empty = sum(not row[at] for row in sample) > 2
            if self.numeric[at] or not is_often_empty or sum(n > 1 for n in values.values()) != 1:
                self.values[at] = values

    def fit(self, row: list[str]) -> CellKinds:
        kinds = []
        cells = ["", *row] if len(row) == self.width - 1 else row  # R names no row names.
        is_sampled = tuple(row) in self.sampled
        for at, values in self.values.items():
            if at >= len(cells) or is_gap(cells[at]):
                continue
            if self.numeric[at] and is_measure(cells[at]):
                kinds.append("number")
            elif values[cells[at]] > is_sampled + self.numeric[at]:  # such as "3+" among numbers
                kinds.append("recurring")
            elif self.numeric[at]:
                kinds.append("word")
            elif list(values.values()).count(1) <= max(3, values.total() / 10) or (
                cells[at].isalpha() and sum(map(str.isalpha, values)) <= 1  # among codes like c17
            ):
                kinds.append("novel")
        return CellKinds(kinds)


def _without_repeated_start(rows: list[list[str]]) -> list[list[str]]:
    """Files that were joined repeat their first rows, which must not vouch for themselves."""
    first = next((at for at, row in enumerate(rows) if 2 * filled(row) > len(rows[-1])), 0)
    start, kept, matched = rows[first : first + 4], rows[: first + 4], 0
    for row in rows[first + 4 :]:
        matched = matched + 1 if matched < len(start) and row == start[matched] else 0
        if not matched:
            kept.append(row)
    # With few different rows of labels alone, a first row of data recurs too.
    is_clear = any(map(is_measure, rows[-1])) or len(set(map(tuple, kept))) >= 8
    return kept if is_clear else rows


def filled(row: list[str] | tuple[str, ...]) -> int:
    return len(row) - row.count("")


def find_start(rows: Rows, profile: Profile, header: object, separator: str) -> tuple[int, bool]:
    """The first line of the table, and whether it is a header."""
    if header is not None and str(header).lower() not in ("none", "no", "0"):
        if str(header).isdecimal() and int(str(header)) in rows:
            return int(str(header)), True
        raise InputError(
            f"--header takes the number of the line with the column names, or none; "
            f"{quote(header)} is neither. The first line with text is line {min(rows)}."
        )
    start = next((line for line in rows if not _is_title(line, rows, profile)), min(rows))
    run = 0
    for line in [line for line in rows if line >= start and header is None][:TOP_ROWS]:
        fit = profile.fit(rows[line])
        if (run := run + 1 if fit.for_data > fit.for_header else 0) == 2:
            break
        # Export details or group names come before a fuller header, or before a gap.
        more = len(set(rows[line]) - {""}) - len(set(rows[start]) - {""})
        apart = line - 1 not in rows or rows[start][0][:1] == "#" or separator == " "
        if fit.only_names and more + apart > (not rows[start][0]):
            # Below a header with spans, the row that fills them leaves its first column empty.
            start = line if rows[line][0] or not rows[start][0] or apart else start
    verdict = header is None and _is_header(rows[start], profile)
    if verdict is None:
        raise InputError(
            f"the header is unclear: line {start} ({quote(', '.join(rows[start]))}) could be "
            f"column names or data. Say which with --header {start} or --header none."
        )
    # Step back over rows that are mostly empty, yet fit their columns.
    while not verdict and len(above := rows.get(start - 1, [])) == profile.width:
        if (fit := profile.fit(above)).for_header or not fit.for_data:
            break
        start -= 1
    return start, verdict


def _is_title(line: int, rows: Rows, profile: Profile) -> bool:
    row, width = rows[line], profile.width
    # numpy writes its header as a comment.
    spans = 0 <= width - len(row) <= 1 or (row[0] == "#" and len(row) == width + 1)
    if (row[0][:1] in ("#", "%") and not spans) or filled(row) <= profile.filled / 2:
        return True
    # A title may hold separators, but then a gap or the header follows it.
    ends = line + 1 not in rows or profile.fit(rows[line + 1]).only_names
    return ends and (len(row) < width - 1 or any(row[width + (row[0] == "#") :]))


def _is_header(row: list[str], profile: Profile) -> bool | None:
    fit = profile.fit(row)
    recurs = [values[row[at]] > 1 for at, values in profile.values.items() if at < len(row)]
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
