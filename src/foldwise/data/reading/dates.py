"""Dates in text: their order and their century."""

import re
import warnings
from datetime import date

import numpy as np
import pandas as pd

from foldwise.data.reading.values import DATE, YEAR_LAST, OpenSpelling, Reading
from foldwise.errors import InputError
from foldwise.wording import quote

_SHORT_YEAR = re.compile(r"(\d\d?(?:[-/. ]+\w+[-/., ]+|[A-Za-z]{3}))(\d\d)(?!\d|:\d\d$)")


def orders_shown(cells: list[str]) -> dict[str, str]:
    """Each order, dmy or mdy, that some cell needs; with such a cell."""
    found = filter(None, map(YEAR_LAST.fullmatch, cells))
    clear = (match for match in found if (int(match[1]) > 12) != (int(match[3]) > 12))
    return {"dmy" if int(match[1]) > 12 else "mdy": match[0] for match in clear}


def to_dates(cells: list[str], reading: Reading) -> pd.Series:
    """The dates, and NaT for other text."""
    how = reading.how
    if "format" in how:
        return pd.to_datetime(pd.Series(cells), format=how["format"], utc=True, errors="coerce")
    _settle_order(cells, reading)
    short = {text: at for text in cells if DATE.fullmatch(text) and (at := _SHORT_YEAR.match(text))}
    if short and "first_year" not in how:
        # The years lie as close together as they can, and not far in the future.
        years = np.unique([int(match[2]) for match in short.values()])
        gaps, soon = np.diff(years, append=years[0] + 100), date.today().year + 15
        last = soon - (soon - years[gaps.argmax()]) % 100
        how["first_year"] = int(last + gaps.max() // 2 - 99)
        reading.notes.append(
            f"has two-digit years, as in {quote(next(iter(short)))}, taken as "
            f"{last + gaps.max() - 100} to {last}. Else write four digits, or use --type or --drop."
        )

    def in_full(text: str) -> str | None:
        if match := short.get(text):
            year = how["first_year"] + (int(match[2]) - how["first_year"]) % 100
            text = f"{match[1]}{year}{text[match.end() :]}"
        if match := YEAR_LAST.fullmatch(text):
            return match.expand(r"\4-\1-\3\5" if how.get("dates") == "mdy" else r"\4-\3-\1\5")
        # Where dates are expected, 20240102 and "May 2024" are dates too.
        is_expected = "type" in how and re.fullmatch(r"\d{8}|.*[-/A-Za-z].*\d{4}.*|\d{4}-.*", text)
        is_date = DATE.fullmatch(text) or is_expected or (reading.is_named and text.isdecimal())
        return re.sub(r"(?<=\d{4}):", " ", text) if is_date else None

    with warnings.catch_warnings(action="ignore"):  # pandas remarks on unknown time zones.
        dates = pd.Series(map(in_full, cells), dtype=object)
        return pd.to_datetime(dates, format="mixed", utc=True, errors="coerce")


def _settle_order(cells: list[str], reading: Reading) -> None:
    """Settle whether the day or the month is first: by the column, a flag, or other columns.

    With full stops the day comes first.
    """
    shown = orders_shown(cells)
    if len(shown) > 1:
        raise InputError(
            f"it mixes dates like {quote(shown['dmy'])} and {quote(shown['mdy'])}. "
            "Write them in one order, or leave it out with --drop."
        )
    found = filter(None, map(YEAR_LAST.fullmatch, cells))
    unclear = next((at[0] for at in found if int(at[1]) != int(at[3]) and at[2] != "."), None)
    if shown:
        reading.how["dates"] = min(shown)
    elif unclear and "dates" not in reading.how:
        if len(orders := reading.elsewhere("dates")) != 1:
            doubt = f"{quote(unclear)} may have the day or the month first."
            raise OpenSpelling("dates", f"{doubt} Say which with --dates dmy or --dates mdy.")
        reading.how["dates"] = min(orders)
