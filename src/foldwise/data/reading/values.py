"""What the text of one cell is: nothing, a number or a date."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from foldwise.errors import Doubt
from foldwise.meanings import MISSING

CURRENCY = "$¢-¥֏৳฿₠-⃀"
CURRENCY_SIGN = re.compile(f"[{CURRENCY}]")
_NO_NUMBER = re.compile(r"(?i)[-–—.]*|none|n\.?/?a\.?|null|missing|#[a-z/0]+[!?]")


def _number_pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if grouping == "," else ""
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{grouping} '’]\d{{3}})+{lakhs}|\d+)"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?"
    return re.compile(rf"([+-]?)(?:[{CURRENCY}] ?)?([+-]?{digits})(?: ?[%{CURRENCY}])?", re.ASCII)


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_PLAIN = re.compile(r"[+-]?\d+(\.\d*)?([eE][+-]?\d+)?", re.ASCII)
CLOCK = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?([AaPp])\.?[Mm]\.?)?", re.ASCII)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"(?:,?[ T:]\d\d?:\d\d.*)?"
YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d\d|\d{{4}})({_TIME})")
DATE = re.compile(
    rf"{YEAR_LAST.pattern}|(?:19|20)\d\d-(?:0[1-9]|1[0-2])|(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?"
    rf"|\d\d?[-. ]*{_MONTH}[-, ]*\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}){_TIME}",
    re.IGNORECASE,
)


@dataclass
class Reading:
    """``how`` holds what is settled of one column, as JSON values, and gains what is found out."""

    how: dict[str, Any]
    is_target: bool
    is_named: bool  # whether the user gave its type
    separator: str
    # For "decimal" or "dates": the values that the file's columns show.
    elsewhere: Callable[[str], set[str]]
    notes: list[str] = field(default_factory=list)  # Each follows the column's name.


class OpenSpelling(Doubt):
    """The file does not show its decimal mark or its order of dates. The code is the flag."""

    example = ""


def to_number(text: str, decimal: str) -> float:
    """The finite number that the text spells with this decimal mark, or NaN. Times are hours."""
    if not (decimal == "." and _PLAIN.fullmatch(text)):
        if not text.isascii():
            text = unicodedata.normalize("NFKC", text).replace("−", "-")
        if clock := CLOCK.fullmatch(text):
            hours = float(clock[1])
            if clock[4]:
                hours = int(clock[1]) % 12 + (12 if clock[4] in "Pp" else 0)
            return hours + int(clock[2]) / 60 + float(clock[3] or 0) / 3600
        if text[:1] == "(" and text[-1] == ")":  # As accountants write a negative.
            text = "-" + text[1:-1]
        match = _NUMBER[decimal].fullmatch(text)
        if not match or (match[1] and match[2][0] in "+-"):
            return np.nan
        text = match[1] + re.sub(rf"[^\deE+\-{decimal}]", "", match[2]).replace(",", ".")
    number = float(text)
    return number if abs(number) < np.inf else np.nan


def as_text(value: Any, decimal: str | None = None) -> str:
    """A typed value as text that reads back as that value."""
    if isinstance(value, timedelta):
        return as_text(value / timedelta(hours=1), decimal)
    if isinstance(value, float | np.floating):
        text = str(value).removesuffix(".0")
        return text.replace(".", ",") if decimal == "comma" else text
    return str(value.tolist() if isinstance(value, np.ndarray) else value)


@lru_cache(maxsize=100)
def numeric_codes(missing: tuple[str, ...]) -> list[float]:
    """The numbers among the ways to write a gap, so that -999 matches -999.0."""
    return [to_number(code.replace(",", "."), ".") for code in missing if is_number(code)]


def is_number(text: str) -> bool:
    """Whether the text is a number with either decimal mark."""
    return not (np.isnan(to_number(text, ".")) and np.isnan(to_number(text, ",")))


def are_whole(numbers: pd.Series) -> bool:
    """Whether all, gaps aside, are integers that a float holds exactly."""
    return not ((numbers % 1 > 0) | (numbers.abs() > 2**53)).any()


def is_measure(text: str) -> bool:
    return is_number(text.lstrip("<>≤≥ ")) or bool(DATE.fullmatch(text))


def is_gap(text: str) -> bool:
    """Whether the text, among numbers, plainly says that there is none."""
    return text in MISSING or bool(_NO_NUMBER.fullmatch(text))
