"""What the text of a cell means: nothing, a number or a date."""

import re
import unicodedata
import warnings
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from foldwise.assessment.wording import quote
from foldwise.errors import InputError

# "None" and "-" are labels in a column of words, and gaps in a column of numbers.
MISSING = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT", "NULL", "null", "?")
_NO_NUMBER = re.compile(r"(?i)[-–—.]*|none|n\.?/?a\.?|null|missing")


def _number_pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{grouping} '’]\d{{3}})+|\d+)"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?"
    return re.compile(rf"([+-]?)(?:[$€£¥] ?)?([+-]?{digits})(?: ?[%$€£¥])?", re.ASCII)


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_PLAIN = re.compile(r"[+-]?\d+(\.\d*)?([eE][+-]?\d+)?", re.ASCII)
_CLOCK = re.compile(r"(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?", re.ASCII)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"(?:,?[ T]\d\d?:\d\d.*)?"
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(?:\d\d|\d{{4}}){_TIME}")
_DATE = re.compile(
    rf"{_YEAR_LAST.pattern}|(?:19|20)\d\d-(?:0[1-9]|1[0-2])|(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?"
    rf"|\d\d?[-. ]+{_MONTH}[-, ]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}){_TIME}",
    re.IGNORECASE,
)


def to_number(text: str, decimal: str) -> float:
    """The finite number that the text spells with this decimal mark, or NaN. Times are hours."""
    if not (decimal == "." and _PLAIN.fullmatch(text)):
        if not text.isascii():
            text = unicodedata.normalize("NFKC", text).replace("−", "-")
        if clock := _CLOCK.fullmatch(text):
            return int(clock[1]) + int(clock[2]) / 60 + float(clock[3] or 0) / 3600
        if text[:1] == "(" and text[-1] == ")":  # As accountants write a negative.
            text = "-" + text[1:-1]
        match = _NUMBER[decimal].fullmatch(text)
        if not match or (match[1] and match[2][0] in "+-"):
            return np.nan
        text = match[1] + re.sub(rf"[^\deE+\-{decimal}]", "", match[2]).replace(",", ".")
    number = float(text)
    return number if abs(number) < np.inf else np.nan


def plain_numbers(texts: list[str]) -> np.ndarray | None:
    """The numbers, if all texts are like ``-1.5e3``: many times faster than `to_number`."""
    if re.fullmatch(r"[0-9eE+.-]+", "".join(texts)):
        with suppress(ValueError):
            numbers = np.array(texts, float)
            return numbers if np.isfinite(numbers).all() else None
    return None


def is_number(text: str) -> bool:
    """Whether the text is a number with either decimal mark."""
    return not (np.isnan(to_number(text, ".")) and np.isnan(to_number(text, ",")))


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def is_gap(text: str) -> bool:
    """Whether the text, among numbers, plainly says that there is none."""
    return text in MISSING or bool(_NO_NUMBER.fullmatch(text))


def to_dates(texts: Sequence[str], order: str | None) -> pd.Series:
    """The dates, and NaT for other text. All are read in one order, ``dmy`` or ``mdy``."""
    parts = [match for text in texts if (match := _YEAR_LAST.fullmatch(text))]
    day_first = [match[0] for match in parts if int(match[1]) > 12]
    month_first = [match[0] for match in parts if int(match[3]) > 12]
    unclear = [match[0] for match in parts if int(match[1]) != int(match[3]) and match[2] != "."]
    if day_first and month_first:
        raise InputError(
            f"it mixes dates like {quote(day_first[0])} and {quote(month_first[0])}. "
            "Write them in one order, or leave it out with --drop."
        )
    if order is None and unclear and not (day_first or month_first):
        raise InputError(
            f"{quote(unclear[0])} may have the day or the month first. "
            "Say which with --dates dmy or --dates mdy."
        )
    dayfirst = bool(day_first) or not (month_first or order == "mdy")
    series = pd.Series(texts, dtype=object)
    year_last = series.map(lambda text: bool(_YEAR_LAST.fullmatch(text)))
    with warnings.catch_warnings(action="ignore"):  # pandas remarks on unknown time zones.
        # Apart, since pandas would apply dayfirst to 2024-01-02 as well.
        read = [
            pd.to_datetime(part, format="mixed", dayfirst=first, utc=True, errors="coerce")
            for part, first in (
                (series[year_last], dayfirst),
                (series[~year_last & series.map(is_date)], False),
            )
            if len(part)
        ]
    return pd.concat(read).reindex(series.index).dt.tz_localize(None)


def to_years(dates: pd.Series) -> np.ndarray:
    """Dates as years with a fraction, which any learner takes and a printed rule shows well."""
    days = dates.dt.day_of_year - 1 + (dates - dates.dt.normalize()) / pd.Timedelta(days=1)
    years = (dates.dt.year + days / (365 + dates.dt.is_leap_year)).to_numpy(float)
    # Four decimals keep whole days apart, and the rules short.
    return years if (days % 1).any() else years.round(4)
