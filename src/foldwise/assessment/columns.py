"""Checks of one column: is it a feature at all, and does it give away the target?"""

import re

import numpy as np
import pandas as pd

from foldwise.assessment.reading.grid import ROW_NAMES
from foldwise.seeds import generator

CONSTANT, EMPTY, FREE_TEXT = "constant", "empty", "free text"
RUNNING, CODE = "ID-like: a running number", "ID-like: a name or code"
COPY = "the target under other labels"

_ID_NAME = re.compile(
    r"(?i)(.* )?(id|uuid|guid|identifier)( no| number)?|id .*|(row|customer|patient|user)id"
    r"|(row|sample|case|record|serial|patient|subject|customer|account)( code)? (no|number)"
    r"|index|rownames|patient|subject|participant"
)
_TEXT_NAME = re.compile(r"(?i)(.* )?(comments?|notes?|remarks?)")
# Fewer rows are all distinct, or in order, too easily by chance.
_ENOUGH_ROWS = 10
# A column gives away the target if alone it leaves at most this share of the baseline's error.
_GIVEAWAY = 0.05


def why_not_a_feature(values: pd.Series, is_first: bool = False) -> str | None:
    """The reason to leave a column out, judged without the target."""
    present = values.dropna()
    if present.empty:
        return EMPTY
    counts = present.value_counts()
    if len(counts) == 1 and len(present) == len(values):
        return CONSTANT
    name = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(values.name))))
    distinct = len(counts) / len(present)
    named = bool(_ID_NAME.fullmatch(name)) or (name == ROW_NAMES and distinct > 0.5)
    many = len(counts) >= _ENOUGH_ROWS
    if not pd.api.types.is_numeric_dtype(present):
        words = np.mean([len(str(label).split()) for label in counts.index])
        rarely_repeated = len(counts) >= 5 and (counts == 1).mean() >= 0.25
        if rarely_repeated and (words >= 4 or _TEXT_NAME.fullmatch(name)):
            return FREE_TEXT
        unique = distinct > (0.5 if len(counts) > 20 else 0.9)
        return CODE if many and (unique or (named and distinct >= 0.02)) else None
    numbers = present.to_numpy(float)
    if not many or (numbers % 1).any():
        return None
    steps = np.diff(numbers)
    in_order = (steps > 0).all() or (steps < 0).all()
    dense = np.ptp(numbers) < 1.25 * len(numbers)
    if distinct >= 0.9 and (np.mean(np.abs(steps) == 1) >= 0.9 or (distinct == 1 and dense)):
        return RUNNING
    if is_first and in_order and len(numbers) >= 2 * _ENOUGH_ROWS:
        return RUNNING
    # Where no header helps, long and nearly unique integers in the first column are a code.
    long_code = name == "column 1" and distinct >= 0.8 and np.median(numbers) >= 100_000
    return CODE if long_code or (named and distinct >= 0.02) else None


def copies_target(values: pd.Series, target: np.ndarray, classes: bool) -> bool:
    """Whether the column is the target itself, relabelled or rescaled."""
    if not classes:
        if not pd.api.types.is_numeric_dtype(values) or values.isna().any():
            return False
        return bool(values.nunique() > 1 and abs(np.corrcoef(values, target)[0, 1]) > 1 - 1e-9)
    codes, labels = pd.factorize(values, use_na_sentinel=False)
    kinds = len(np.unique(target))
    return len(labels) == kinds == len(np.unique(codes * (target.max() + 1) + target))


def gives_away_target(
    values: pd.Series, target: np.ndarray, classes: bool, unit: np.ndarray
) -> bool:
    """Whether looking up the nearest value in one half of the units predicts the other half.

    ``target`` holds numbers, which for classes are codes from 0.
    """
    if pd.api.types.is_numeric_dtype(values):
        keys = np.nan_to_num(values.to_numpy(float, na_value=np.nan), nan=-1e300).clip(
            -1e300, 1e300
        )
    else:
        keys = pd.factorize(values)[0].astype(float)
    half = (generator(0, "giveaway").permutation(unit.max() + 1) % 2 == 0)[unit]
    guess = np.empty(len(target))
    for known in (half, ~half):
        seen, at = np.unique(keys[known], return_inverse=True)
        if classes:
            pairs, votes = np.unique(at * (target.max() + 1) + target[known], return_counts=True)
            pairs = pairs[np.argsort(votes, kind="stable")]
            usual = np.empty(len(seen))
            usual[pairs // (target.max() + 1)] = pairs % (target.max() + 1)  # The last one stays.
        else:
            usual = np.bincount(at, target[known]) / np.bincount(at)
        guess[~known] = usual[np.searchsorted((seen[1:] + seen[:-1]) / 2, keys[~known])]
    if classes:
        return bool(
            np.sum(guess != target) <= _GIVEAWAY * (len(target) - np.bincount(target).max())
        )
    return bool(np.mean((guess - target) ** 2) <= _GIVEAWAY**2 * target.var())
