"""Read a target of times to an event, for the survival tree and for an assessment."""

import re
from typing import Any

import numpy as np
import pandas as pd

from foldwise.errors import InputError
from foldwise.tree.frames import as_pandas
from foldwise.wording import count, listing, quote, words

_MOST_CAUSES = 10
_CENSORING = re.compile(r"(.* )?(cens|censor|censored|censoring|cnsr|alive|survived)( .*)?")


def event_and_time(y: Any, is_sure: bool = False) -> tuple[pd.Series, pd.Series] | None:
    """From a structured array or two columns, in either order. None for any other target.

    The event is the column of truth values or labels. Of numbers it is the one with fewer
    different values, or else the second. Unless it ``is_sure`` that y holds times, two columns
    of two values each are taken for indicators of classes.
    """
    y = as_pandas(y)
    is_structured = bool(getattr(getattr(y, "dtype", None), "names", None))
    try:
        if np.ndim(y) != (1 if is_structured else 2):
            return None
        columns = [column for _, column in pd.DataFrame(y).infer_objects().items()]
    except (TypeError, ValueError):
        return None
    if len(columns) not in (2, 3):
        return None
    event = min(reversed(columns), key=lambda x: (x.dtype.kind in "iufmM", x.nunique()))
    if event.nunique() > _MOST_CAUSES:
        return None
    times = [column for column in columns if column is not event]
    if is_structured and event.dtype == bool:  # It is scikit-survival's event, under any name.
        event = event.rename(None)
    if len(times) == 1:
        return (event, times[0]) if is_sure or is_structured or times[0].nunique() > 2 else None
    if all(time.dtype.kind in "iuf" for time in times) and not (times[0] > times[1]).any():
        raise delayed_entry("y has a start, a stop and an event")
    return None


def may_mark_censoring(name: object) -> bool:
    """Whether, under this name, 1 means the event in some files and no event in others."""
    return bool(_CENSORING.fullmatch(words(name)))


def in_days(values: Any) -> np.ndarray:
    """Numbers as they are, and durations in days. Anything else raises one of Python's errors."""
    series = pd.Series(np.ravel(values)).infer_objects()
    if series.dtype.kind == "M":
        raise TypeError("these are dates")
    numbers = series / pd.Timedelta(days=1) if series.dtype.kind == "m" else series
    return numbers.to_numpy(float, na_value=np.nan).reshape(np.shape(values))


def delayed_entry(sign: str, override: str = "") -> InputError:
    return InputError(
        f"{sign}, which means delayed entry. foldwise takes every row to be at risk from time 0, "
        f"and cannot allow for that. Give one row for each case, timed from its entry.{override}"
    )


def refuse_competing_risks(codes: list[Any]) -> None:
    if len(codes) > _MOST_CAUSES:
        raise InputError(
            f"the event has {len(codes):,} different values. Give a column that says whether the "
            "event happened, and its time as the follow-up."
        )
    if len(codes) > 2:
        raise InputError(
            f"the event has the codes {listing(map(quote, codes))}, which means competing risks. "
            "foldwise knows one kind of event. Recode it to 1 for the events that count, and to 0 "
            "for the other rows."
        )


def as_times(column: pd.Series, noun: str = "row") -> np.ndarray:
    """Durations become days. A fault is placed by the column's index."""
    if column.dtype.kind == "M":
        raise InputError("the follow-up holds dates. Give the time from each row's start.")
    if column.dtype.kind == "m":
        column = column / pd.Timedelta(days=1)
    times = pd.to_numeric(column.astype(object), errors="coerce").to_numpy(float)
    if (is_bad := ~((times >= 0) & (times < 1e100))).any():
        first = column[is_bad].iloc[0]
        raise InputError(
            f"{count(is_bad.sum(), 'follow-up time is', 'follow-up times are')} missing, negative "
            f"or no number, first {'a gap' if pd.isna(first) else quote(first)} at {noun} "
            f"{column.index[is_bad][0]}. Give each a time of 0 or more, or remove those rows."
        )
    return times


def no_event() -> InputError:
    return InputError(
        "no row has an event, so there is nothing to predict. Check how the event is coded."
    )
