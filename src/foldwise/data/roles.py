"""The columns that say whose a row is: its group, time, weight and subgroup."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.errors import InputError
from foldwise.options import Options
from foldwise.splits.dependence import (
    FEWEST_SITES,
    STRETCHES,
    Dependence,
    NewUnits,
    SameUnits,
    Times,
)
from foldwise.wording import count, quote

# The later half must give three stretches.
_FEWEST_WAVES = 6
# The first model of a forward CV then trains on a tenth of the series.
_LONGEST_HORIZON = 0.4
_MOST_SUBGROUPS = 30


def dependence_of(
    groups: pd.Series | None, times: pd.Series | None, rows: int, options: Options
) -> Dependence:
    if times is None:
        return Dependence(np.arange(rows)) if groups is None else by_groups(groups)
    found = by_times(times, STRETCHES if groups is None else _FEWEST_WAVES)
    if groups is not None:
        kind = SameUnits if options.units == "same" else NewUnits
        found = kind(found.unit, groups=by_groups(groups))
    if (horizon := options.horizon or 1) > (most := longest_horizon(found)):
        raise InputError(
            f"a horizon of {horizon:,} leaves too little of {found.units:,} distinct times to "
            f"train on. Count it in those times, and give at most {most:,}, or a longer series."
        )
    return replace(found, horizon=horizon)


def longest_horizon(times: Times) -> int:
    return int(_LONGEST_HORIZON * times.units)


def found_dependent(
    data: Dataset, dependence: Dependence, code: str, text: str, options: Options
) -> Dataset:
    """The data with a dependence that nobody named, and a note on why and how to override it."""
    override = options.flag("independent")
    return replace(data, dependence=dependence).noting(code, f"{text} Override: {override}.")


def by_groups(groups: pd.Series) -> Dependence:
    unit, names = pd.factorize(groups)
    if (unit < 0).any():
        raise InputError("groups has missing values. Give every row a group.")
    if len(names) < FEWEST_SITES:
        raise InputError(
            f"{count(len(names), 'group')} cannot show how groups differ. Use at least "
            f"{FEWEST_SITES}, or none."
        )
    return Dependence(unit, names=names)


def by_times(times: pd.Series, least: int = STRETCHES) -> Times:
    """Number the times, which are numbers, dates, ordered categories, or text such as 2024-Q1."""
    if times.isna().any():
        raise InputError("some rows have no time. Give every row one, or remove those rows.")
    if not (isinstance(times.dtype, pd.CategoricalDtype) and times.cat.ordered):
        times = pd.Series(np.asarray(times)).infer_objects()
        if times.dtype.kind == "O" and any(isinstance(time, str) for time in times):
            forms = times.astype(str).str.replace(r"\d", "0", regex=True)
            if forms.nunique() > 1 or not forms.iloc[0].startswith("0000"):
                raise InputError(
                    f"times such as {quote(times.iloc[0])} have no clear order. Give numbers or "
                    "dates, or 'rows' if the rows are in order."
                )
    step, distinct = pd.factorize(times, sort=True)
    if len(distinct) < least:
        raise InputError(
            f"{count(len(distinct), 'distinct time')} cannot fill {least} blocks. Use finer "
            "times, or give these as groups."
        )
    return Times(step)


def as_weights(column: pd.Series) -> np.ndarray:
    weights = pd.to_numeric(column.astype(object), errors="coerce").to_numpy(float)
    if (is_bad := ~(np.isfinite(weights) & (weights >= 0))).any():
        raise InputError(
            f"{count(is_bad.sum(), 'weight is', 'weights are')} missing, negative or no number, "
            f"such as {quote(column[is_bad].iloc[0])}. Give every row a weight of 0 or more."
        )
    if not weights.any():
        raise InputError("every weight is 0. Give some rows a weight.")
    return weights


def in_natural_order(names: list[str]) -> list[str]:
    """Numbers by their size, and then words."""
    numbers = pd.to_numeric(pd.Series(names, dtype=object), errors="coerce").fillna(np.inf)
    return [name for _, name in sorted(zip(numbers, names, strict=True))]


def as_subgroups(column: pd.Series) -> pd.Categorical:
    """Levels are text, in their natural order. Gaps make one more."""
    code, levels = pd.factorize(column, sort=isinstance(column.dtype, pd.CategoricalDtype))
    if len(levels) > _MOST_SUBGROUPS:
        raise InputError(
            f"there are {len(levels):,} subgroups. Merge or band them into at most "
            f"{_MOST_SUBGROUPS}."
        )
    names = [re.sub(r"^(-?\d+)\.0$", r"\1", str(level)) for level in levels]
    order = names
    if not (isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered):
        order = in_natural_order(names)
    text = np.array([*names, "(missing)"], object)[code]
    categories = list(dict.fromkeys([*order, "(missing)"]))
    return pd.Categorical(text, categories).remove_unused_categories()
