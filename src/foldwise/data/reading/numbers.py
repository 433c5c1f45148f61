"""Numbers in text: their decimal mark, their unit, and codes that are no measurement."""

import re
from collections import Counter
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldwise.data.reading import values as cell
from foldwise.data.reading.values import CURRENCY, OpenSpelling, Reading
from foldwise.errors import InputError
from foldwise.wording import listing, quote

# With more distinct numbers than this, a column is a measurement whatever else it holds.
FEW_VALUES = 10
_DOUBTFUL = r"^[-+]?[1-9]\d?\d?[.,]\d{3}$|^0\d"  # 1.200 or 007
_CLEAR_MARK = re.compile(r"[.,](\d\d?|\d{4,})$|^-?0[.,]")
_SIGN = re.compile(f"[%{CURRENCY}]")
# What follows the number in 12.png or 12_left.png is the rest of a file's name.
_UNIT_LAST = re.compile(r"(?P<number>[-+\d.,' ]*\d) ?(?!\S*\.[A-Za-z]{3,}$)(?P<unit>[^\d:]{1,10})")
_UNIT_FIRST = re.compile(rf"(?P<unit>[^\W\d]{{1,3}}(\.? |[{CURRENCY}] ?))(?P<number>-?\d.*)")


def plain_numbers(text: pa.ChunkedArray, reading: Reading) -> np.ndarray | None:
    """The numbers, if all cells are as plain as ``-1.5e3``. It is far faster than `to_numbers`."""
    how, first = reading.how, text[:100].to_pylist()
    mark = how.get("decimal") or ("comma" if any("," in value for value in first) else "point")
    if mark == "comma":  # A point then becomes a cell that is no number.
        text = pc.replace_substring(pc.replace_substring(text, ".", "x"), ",", ".")
    if (numbers := _finite(text)) is None:
        is_gap = pc.is_in(text, pa.array(["", *how["missing"]]))
        if (numbers := _finite(pc.if_else(is_gap, None, text))) is None:
            return None
    if any(map(_CLEAR_MARK.search, first)):
        how["decimal"] = mark
    elif pc.any(pc.match_substring_regex(text, _DOUBTFUL)).as_py():
        return None
    return numbers


def _finite(text: pa.ChunkedArray) -> np.ndarray | None:
    with suppress(pa.ArrowInvalid):
        text[:100].cast(pa.float64())  # A cast is slow to fail on many cells.
        numbers = text.cast(pa.float64()).to_numpy()
        return numbers if np.isfinite(numbers).sum() == len(text) - text.null_count > 0 else None
    return None


def to_numbers(cells: list[str], reading: Reading) -> np.ndarray:
    """Distinct cells on one scale, with NaN for those that are no number."""
    bare, words = _without_unit(cells, reading)
    numbers = _by_decimal_mark(bare, reading)
    is_code = np.isin(numbers, cell.numeric_codes(tuple(reading.how["missing"])))
    known = np.flatnonzero(~np.isnan(numbers) & ~is_code).tolist()
    units = {at: words.get(at) or "".join(_SIGN.findall(cells[at])) for at in known}
    _to_one_unit(numbers, cells, units, reading)
    clocks = {at: match for at in known if (match := cell.CLOCK.match(cells[at]))}
    short = [at for at, match in clocks.items() if not (match[3] or match[4])]
    if short and (long := [at for at, match in clocks.items() if match[3]]):
        # As hours and as minutes, a time like 59:30 differs sixtyfold. The nearer reading holds.
        are_minutes = np.median(numbers[short]) > np.sqrt(60) * np.median(numbers[long])
        reading.how["clock"] = "minutes" if are_minutes or numbers[short].max() >= 24 else "hours"
    if reading.how.get("clock") == "minutes":
        numbers[short] /= 60
    if clocks:
        reading.how["time"] = "hours"
    return numbers


def _without_unit(cells: list[str], reading: Reading) -> tuple[list[str], dict[int, str]]:
    """The cells without a word, such as kg or CHF, that most share; and where it stood."""
    matches = {
        at: match
        for at, text in enumerate(cells)
        if (match := _UNIT_LAST.fullmatch(text) or _UNIT_FIRST.fullmatch(text))
        and not cell.is_number(text)
        and match["unit"] != "-"
    }
    words = Counter(match["unit"].strip() for match in matches.values())
    # A word before whole numbers, as in "Lab 12", makes a name.
    are_amounts = any(
        at.re is _UNIT_LAST or not at["number"].isdecimal() for at in matches.values()
    )
    is_evident = len(words) == 1 and FEW_VALUES < len(cells) < 2 * words.total() and are_amounts
    if not (words and (is_evident or "type" in reading.how)):
        return cells, {}
    unit = words.most_common(1)[0][0]
    places = {at: unit for at, match in matches.items() if match["unit"].strip() == unit}
    return [matches[at]["number"] if at in places else x for at, x in enumerate(cells)], places


def _to_one_unit(
    numbers: np.ndarray, cells: list[str], units: dict[int, str], reading: Reading
) -> None:
    """A bare number has the unit of the others, unless it is a fraction beside per cents."""
    examples = {unit: quote(cells[at]) for at, unit in units.items()}
    unit = reading.how["unit"] = reading.how.get("unit") or next(filter(None, examples), "")
    bare = [at for at in units if not units[at]]
    are_fractions = unit == "%" and bare and 0 < np.abs(numbers[bare]).max() <= 1
    is_unclear = are_fractions and "%" in examples and np.abs(numbers[list(units)]).max() <= 1
    if (is_unclear or examples.keys() - {unit, ""}) and not reading.is_named:
        raise InputError(
            f"it mixes units, as in {listing(examples.values(), 3)}. Write all in one unit, leave "
            "it out with --drop, or take the numbers as they stand with --type COLUMN=number."
        )
    if are_fractions and not reading.is_named:
        numbers[bare] = (numbers[bare] * 100).round(10)
        reading.notes.append(
            f"has fractions such as {examples['']}, taken as per cent. Else: --type COLUMN=number."
        )


def marks_shown(cells: list[str]) -> set[str]:
    """The decimal mark of cells that are mostly numbers, and can be read in only one way."""
    point, comma = (sum(np.isfinite([cell.to_number(x, mark) for x in cells])) for mark in ".,")
    if point == comma or max(point, comma) <= len(cells) / 2:
        return set()
    return {"point" if point > comma else "comma"}


def _by_decimal_mark(cells: list[str], reading: Reading) -> np.ndarray:
    """The numbers, read with the mark that a flag names, or the column or else the file shows."""
    point, comma = (np.array([cell.to_number(text, mark) for text in cells]) for mark in ".,")
    if "decimal" not in reading.how and not np.array_equal(point, comma, equal_nan=True):
        lead, has_comma = np.isnan(point).sum() - np.isnan(comma).sum(), "," in "".join(cells)
        marks = {"comma" if lead > 0 else "point"} if lead else reading.elsewhere("decimal")
        if not (lead or has_comma) and reading.separator == ",":
            # Where commas separate, points are decimal, unless 1.200 stands beside 950.
            marks = marks - {"comma"} if any(map(str.isdecimal, cells)) else {"point"}
        if len(marks) == 1:
            reading.how["decimal"] = min(marks)
        elif np.isnan(point).mean() <= 0.5:
            example = cells[np.argmax(np.nan_to_num(point) != np.nan_to_num(comma))]
            doubt = OpenSpelling(
                "decimal",
                f"it has {quote(example)}, where the mark may set off decimals or thousands. "
                "Name the decimal mark with --decimal point or --decimal comma.",
            )
            doubt.example = example
            raise doubt
    return comma if reading.how.get("decimal") == "comma" else point


def is_code_like(number: float) -> bool:
    """Whether it is written as people write "no answer": 99, 998, -9, -8888 and the like."""
    return bool(re.fullmatch(r"-?(9+[7-9]|7{2,}|8{2,})|-[7-9]", cell.as_text(number)))


def far_codes(numbers: np.ndarray, is_target: bool) -> list[float]:
    """Whole numbers that repeat far outside all the other values, as -200 or 9999 does."""
    if not (np.fmin.reduce(numbers) % 1 == 0 or np.fmax.reduce(numbers) % 1 == 0):
        return []
    values, sizes = np.unique(numbers[np.abs(numbers) < 1e300], return_counts=True)
    found: list[float] = []
    for ends in (slice(3), slice(2), slice(1), slice(-3, None), slice(-2, None), slice(-1, None)):
        codes, rest = values[ends], np.delete(values, ends)
        is_fine = len(rest) > FEW_VALUES
        if len(rest) < 3 or sizes[ends].max() < 3 or (codes % 1).any() or not codes.all():
            continue
        gap, width = max(rest[0] - codes[-1], codes[0] - rest[-1]), rest[-1] - rest[0]
        are_nines = all(map(is_code_like, codes))
        if is_fine:
            is_code = gap > width and (are_nines or (len(codes) == 1 and codes[0] < 0))
            is_code = is_code or (len(codes) == 1 and gap > 10 * width)
            if codes[-1] < 0 <= rest[0] and (are_nines or (len(codes) == 1 and codes[0] < -99)):
                is_code = gap > rest[len(rest) // 4] - rest[0]  # Amounts have a long upper tail.
        else:  # beside a scale such as 1 to 5
            is_code = are_nines and gap > width == len(rest) - 1 and not is_target
        if is_code:
            found += codes.tolist()
            values, sizes = rest, np.delete(sizes, ends)
    return found
