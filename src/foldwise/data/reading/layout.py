"""Keep a table's rows of data, and name the others: one rule for above, within and below it."""

import re
from collections import Counter, defaultdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldwise.data.reading.grid import MIN_ROWS, Grid, Request, Rows
from foldwise.data.reading.header import TOP_ROWS, Profile, filled, find_start
from foldwise.data.reading.values import is_measure
from foldwise.errors import InputError
from foldwise.meanings import clean
from foldwise.wording import count, quote

_TOTAL = re.compile(r"(?i)(grand |sub)?(totals?|sum|summe|gesamt):?")
_MEAN = re.compile(r"(?i)(mean|average):?")  # These may also be a label like any other.
_RULE = re.compile(r"[-–—=:+ ]*[-–—=]{2}[-–—=:+ ]*")
_ABOVE = "Skipped the text above the table: {}. Override: --header."
_NO_DATA, _EMPTY = "Skipped as no data: {}.", "Skipped as empty: {}."
_SHORT = "Too few values on {}: the last columns are taken as missing there. Mend the file."
_LONG = "An extra, empty value ends {}. If a value there holds the separator, quote it."


class Layout:
    """Made from a file's first rows. The data lie from the line ``start`` on."""

    def __init__(self, top: Rows, separator: str, request: Request, notes: list[str]) -> None:
        self._separator, self._known, self._notes = separator, request.known, notes
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = defaultdict(list)
        rows = {line: row for line in top if any(row := list(map(clean, top[line])))}
        if len(rows) < (1 if self._known else 2):
            problem = "has one line and no data rows" if rows else "is empty"
            raise InputError(f"it {problem}. Export the table again.")
        self._size = len(rows)
        self._profile, header = Profile(list(rows.values())), request.options.header
        if self._known and header is None:
            wanted = set(map(str.casefold, self._known))
            hits = {at: len(wanted & {*map(str.casefold, rows[at])}) for at in [*rows][:TOP_ROWS]}
            if any(hits.values()):
                header = max(hits, key=hits.__getitem__)
            elif all(re.fullmatch(r"column \d+", name) for name in wanted):
                header = "none"
        start, has_header = find_start(rows, self._profile, header, separator)
        for line in [line for line in rows if line < start]:
            self._note(_ABOVE, line, rows[line])
        below = {line: row for line, row in rows.items() if line >= start + has_header}
        self._headings = [rows[start]] if has_header else []
        self.start = min((line for line in top if line > start), default=max(top) + 1)
        if not has_header:
            self.start = start
            notes.append("No header, so the columns are numbered. Override: --header LINE.")
        for row in list(below.values())[: 5 if has_header else 0]:
            if not self._is_no_data(row, "top"):
                break
            self._headings.append(row)
        self.names = self._aligned(rows[start] if has_header else [], list(below.values()))

    def _aligned(self, names: list[str], rows: list[list[str]]) -> list[str]:
        """The header without a comment sign, and with a place for each column."""
        width = self._profile.width
        if names and names[0][:1] == "#" and len(names) > width:
            names = names[1:]
        elif names and names[0].startswith("# ") and not names[0].startswith("# of "):
            names = [names[0][2:], *names[1:]]
        if names and any(len(row) == width and any(row[len(names) :]) for row in rows):
            if len(names) < width - 1:
                return names
            if len({row[0] for row in rows}) < len(rows):
                raise InputError(
                    f"the header has {len(names)} names, but the rows have {width} values. "
                    "Add the missing name, or quote the values that hold the separator."
                )
            return ["", *names]  # R names no row names.
        return names + [""] * (width - len(names))

    def _is_no_data(self, row: list[str], place: str = "within") -> bool:
        """No cell fits its column, and most are empty. At the top, misfits are enough."""
        if row in self._headings:
            return True
        fit, usual = self._profile.fit(row), self._profile.filled
        if fit.for_data or self._known:
            return not fit.for_data and fit.words > 1 and place == "top"
        is_remark = row[0][:1] in ("#", "%")
        is_odd = fit.words or (fit.novel > 1 and self._size > MIN_ROWS)
        if place == "top" and (is_odd or _RULE.fullmatch("".join(row))):
            return True
        if fit.words and len(row) != self._profile.width:
            return True
        slack = 1 if place != "within" or fit.words or is_remark else 0
        is_sparse = filled(row) < usual / 2 + slack
        return is_sparse and (usual > 1 or is_remark) and not any(map(is_measure, row))

    def _is_total(self, row: list[str]) -> bool:
        at = row.index(label := next(filter(None, row), ""))
        in_place = not self._profile.numeric.get(at, True) and all(row)
        is_total = _TOTAL.fullmatch(label) or (_MEAN.fullmatch(label) and not in_place)
        return bool(is_total) and self._profile.values.get(at, Counter())[label] < 2

    def squared(self, rows: Rows) -> tuple[list[Any], np.ndarray]:
        """Columns and their lines from rows of any width. Refuses where values could be astray."""
        width = len(self.names)
        for line in [line for line, row in rows.items() if len(row) != width]:
            row = list(map(clean, rows.pop(line)))
            if row[0][:1] in ("#", "%") or (any(row) and self._is_no_data(row, "edge")):
                self._note(_NO_DATA, line, row)
                continue
            if any(row[width:]) or (len(row) < width and self._separator == " "):
                raise InputError(
                    f"line {line} has {count(len(row), 'value')}, where the table has {width} "
                    "columns. Mend it, quote the values that hold the separator, or set "
                    "--separator or --header."
                )
            if any(row) and (len(row) > width or any(self.names[len(row) :]) or not self._headings):
                self._note(_LONG if len(row) > width else _SHORT, line, row)
            rows[line] = row[:width] + [""] * (width - len(row))
        lines = sorted(rows)
        columns = zip(*(rows[line] for line in lines), strict=True) if lines else [()] * width
        return [pa.chunked_array([cells], pa.string()) for cells in columns], np.array(lines, int)

    def grid(self, columns: list[Any], lines: np.ndarray, is_last: bool) -> Grid:
        """A grid of these rows, without those that are no data."""

        def rows(places: Any) -> dict[int, list[str]]:
            cells = zip(*(column.take(places).to_pylist() for column in columns), strict=True)
            return {at: list(map(clean, row)) for at, row in zip(places, cells, strict=True)}

        keep = np.ones(len(lines), bool)
        for at in range(len(lines))[::-1] if is_last and not self._known else ():
            row = rows([at])[at]
            if any(row) and not (self._is_total(row) or self._is_no_data(row, "edge")):
                break
            keep[at] = False
        suspects = np.union1d(self._suspects(columns), np.flatnonzero(~keep))
        for at, row in rows(suspects).items() if len(suspects) else ():
            if not keep[at] or (self._is_no_data(row) if any(row) else not self._known):
                keep[at] = False
                self._note(_NO_DATA if any(row) else _EMPTY, lines[at], row)
        if not keep.all():
            columns, lines = [column.filter(keep) for column in columns], lines[keep]
        notes = [note.format(self._places(note)) for note in self._counts]
        return Grid(self.names, columns, lines, self._separator, notes=self._notes + notes)

    def _suspects(self, columns: list[Any]) -> np.ndarray:
        """Nearly every row shows at once that it is data, by a number or a label that recurs."""
        suspects, profile = np.arange(len(columns[0])), self._profile
        for at in sorted(profile.values, key=lambda at: not profile.numeric[at]):
            if at < len(columns) and len(suspects):
                cells = columns[at].take(suspects)
                if profile.numeric[at]:
                    fits = pc.match_substring_regex(cells, r"^ *[-+$]?\d[-\d.,/:eE ]*%?$")
                else:
                    usual = [label for label, size in profile.values[at].items() if size > 1]
                    fits = pc.is_in(cells, pa.array(usual, pa.string()))
                headings = [row[at] for row in self._headings if at < len(row)]
                fits = pc.and_not(fits, pc.is_in(cells, pa.array(headings, pa.string())))
                suspects = suspects[~fits.to_numpy()]
        return suspects

    def _note(self, note: str, line: int, row: list[str]) -> None:
        self._counts[note] += 1
        if self._counts[note] <= 4:
            text = next(filter(None, row), "")
            self._examples[note].append(f"{line} ({quote(text)})" if text else str(line))

    def _places(self, note: str) -> str:
        size = self._counts[note]
        more = ", …" if size > 4 else ""
        return f"{count(size, 'line')}, at {', '.join(self._examples[note])}{more}"
