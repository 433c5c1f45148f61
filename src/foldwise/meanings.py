"""What a value means, however it is spelt. Reading a file and using a saved tree share this."""

import re
import unicodedata
from functools import lru_cache

import numpy as np
import pandas as pd

# "None" and "-" are labels in a column of words, and gaps in a column of numbers.
MISSING = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT", "NULL", "null", "?")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\ufeff]")


@lru_cache(maxsize=4096)
def clean(text: str) -> str:
    """A cell without the differences that nobody sees: padding, control codes, split accents."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def spelling(text: str) -> str:
    """What is left of a word without its letter case, character width and final full stop."""
    return re.sub(r"(?<=\w)\.$", "", unicodedata.normalize("NFKC", text).casefold())


def as_instants(dates: pd.Series) -> np.ndarray:
    """Dates of any type in UTC, in microseconds, which reach past the year 9999."""
    if isinstance(dates.dtype, pd.DatetimeTZDtype):
        dates = dates.dt.tz_convert(None)
    elif dates.dtype.kind != "M":
        stamps = [None if pd.isna(date) else pd.Timestamp(date).asm8 for date in dates]
        return np.array(stamps, "datetime64[us]")
    return dates.to_numpy().astype("datetime64[us]")


def to_years(instants: np.ndarray, timed: bool) -> np.ndarray:
    """Dates as years with a fraction, which any learner takes and a printed rule shows well.

    Unless they are ``timed``, the time of day is ignored.
    """
    year, day = instants.astype("datetime64[Y]"), np.timedelta64(1, "D")
    length = (year + np.timedelta64(1, "Y")).astype("datetime64[D]") - year
    days = ((instants if timed else instants.astype("datetime64[D]")) - year) / day
    years = 1970 + year.astype(float) + days / (length / day)
    # Four decimals keep whole days apart, and the rules short.
    return years if timed else years.round(4)
