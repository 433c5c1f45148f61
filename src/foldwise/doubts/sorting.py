"""The signs that a table was sorted, which makes neighbours alike and does no harm."""

import numpy as np
import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.doubts.evidence import lag_one, numbers

_ROWS_PER_BLOCK, _FEW_LEVELS, _FEW_RUNS = 5, 12, 30
# People sort by hand, and mend rows afterwards.
_OUT_OF_PLACE = 0.05


def blocks(columns: list[pd.Series], data: Dataset, rows: np.ndarray) -> np.ndarray | None:
    """The blocks that sorting has made, by one column within another. None if that is all order."""
    keys = sorted((_key(column) for column in columns if not _counts_rows(column)), key=np.max)
    block, outcomes = np.zeros_like(rows), data.plain_outcomes()
    while len(rows) >= _ROWS_PER_BLOCK * (block[-1] + 1):
        for outcome in outcomes:
            target = outcome.target[rows]
            if sorts(target, block) or (not outcome.labels and _climbs(target)):
                return None
        finer = (_within(block, key) for key in keys if sorts(key, block))
        if (split := next((new for new in finer if new[-1] > block[-1]), None)) is None:
            return block
        block = split
    return None


def sorts(key: np.ndarray, block: np.ndarray) -> bool:
    """Whether, within each block, the values are in order or each of a few stands together."""
    steps = np.diff(key)[np.diff(block) == 0]
    if min(np.sum(steps < 0), np.sum(steps > 0)) <= _OUT_OF_PLACE * np.count_nonzero(steps):
        return True
    runs = _within(block, key)[-1] + 1
    are_few = runs <= min(len(key) / 2, _FEW_RUNS * (block[-1] + 1))
    return are_few and runs == len(pd.MultiIndex.from_arrays([block, key]).unique())


def is_sorted(column: pd.Series) -> bool:
    return column.is_monotonic_increasing or column.is_monotonic_decreasing


def follows_the_rows(column: pd.Series) -> bool:
    """Whether its numbers rise or fall with the rows, at least roughly."""
    if numbers(column) is None or column.nunique() < 2:
        return False
    return abs(column.rank().corr(pd.Series(range(len(column)), column.index))) > 0.9


def is_a_design(features: list[pd.Series]) -> bool:
    """Whether all have a few levels and one is in long runs, as in a list of their combinations."""
    if not features or any(column.nunique() > _FEW_LEVELS for column in features):
        return False
    return any(lag_one(_key(column)) > 0.9 for column in features)


def _key(column: pd.Series) -> np.ndarray:
    """Each value's place in sorted order."""
    if numbers(column) is None:
        column = column.astype(str).str.casefold()
    return pd.factorize(column, sort=True, use_na_sentinel=False)[0]


def _counts_rows(column: pd.Series) -> bool:
    """Whether it moves in equal steps, or is a different code of one form in each row."""
    if (values := numbers(column)) is None:
        forms = column.astype(str).str.replace(r"\d+", "", regex=True)
        return column.is_unique and forms.nunique() == 1
    step = values[1] - values[0] if np.isfinite(values[:2]).all() else 0
    return bool(step and np.allclose(np.diff(values), step, 0.1, 0))


def _climbs(target: np.ndarray) -> bool:
    """Whether it is sorted within blocks that no column shows."""
    steps = np.sign(np.diff(target))
    return bool(abs(steps.sum()) > 0.8 * np.count_nonzero(steps))


def _within(block: np.ndarray, key: np.ndarray) -> np.ndarray:
    return np.append(0, ((np.diff(block) != 0) | (np.diff(key) != 0)).cumsum())
