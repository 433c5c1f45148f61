"""The estimator's folds, and warnings about data that cross-validation would mislead on."""

import warnings
from collections.abc import Iterable
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from foldwise.errors import InputError
from foldwise.tree.crossval import Split
from foldwise.tree.options import whole_number


def make_splits(
    cv: Any, x: np.ndarray, labels: np.ndarray, weights: np.ndarray, groups: Any, random_state: Any
) -> list[Split]:
    """The splits that ``cv`` asks for."""
    if groups is not None:
        groups = np.asarray(groups)
        if groups.shape != labels.shape or pd.isna(groups).any():
            raise InputError(f"groups must name a group for each of the {len(labels)} rows.")
    if isinstance(cv, Number):
        folds = whole_number("cv", cv, 2)
        return _shuffled(folds, labels, np.flatnonzero(weights), groups, _generator(random_state))
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise InputError(
            f"cv must be a number of folds, a splitter or a list of (train, test) rows, not {cv!r}."
        )
    try:
        pairs = cv.split(x, labels, groups) if hasattr(cv, "split") else cv
        rows = [(_rows(train, len(x)), _rows(test, len(x))) for train, test in pairs]
    except (TypeError, ValueError) as error:
        raise InputError(f"cv gave no usable (train, test) rows: {error}") from None
    splits = [Split(*pair) for pair in rows]
    if not any(weights[split.test].any() for split in splits):
        raise InputError(
            "cv holds out no row of positive weight. Give a list, not a spent iterator."
        )
    if not all(weights[split.train].any() for split in splits):
        raise InputError("A split of cv trains on no row of positive weight. Leave it out.")
    if any(np.isin(test, train).any() for train, test in rows):
        warnings.warn(
            "A split of cv tests on rows that it trains on, so the CV error is too low. "
            "Keep its training and test rows apart.",
            stacklevel=3,
        )
    return splits


def _generator(random_state: Any) -> np.random.Generator | np.random.RandomState:
    if isinstance(random_state, np.random.Generator):
        return random_state
    try:
        return check_random_state(random_state)
    except ValueError:
        raise InputError(
            f"random_state must be None, a seed from 0 to 2**32 - 1 or a generator, "
            f"not {random_state!r}."
        ) from None


def _shuffled(
    folds: int,
    labels: np.ndarray,
    rows: np.ndarray,
    groups: np.ndarray | None,
    rng: np.random.Generator | np.random.RandomState,
) -> list[Split]:
    """Deal shuffled units to the folds in turn: rows class by class, or groups by size."""
    if groups is None:
        unit, key = np.arange(len(rows)), labels[rows]
    else:
        unit = pd.factorize(groups[rows])[0]
        key = -np.bincount(unit)
    if len(key) < 2:
        kind = "sample" if groups is None else "group"
        raise InputError(f"Cross-validation needs at least 2 {kind}s, and got 1 {kind}.")
    order = rng.permutation(len(key))
    order = order[np.argsort(key[order], kind="stable")]
    fold = np.empty(len(key), np.intp)
    fold[order] = np.arange(len(key)) % folds
    fold = fold[unit]
    return [Split(None, rows[fold == at]) for at in range(min(folds, len(key)))]


def _rows(given: Any, count: int) -> np.ndarray:
    rows = np.asarray(given)
    if rows.dtype == bool and rows.shape == (count,):
        return np.flatnonzero(rows)
    whole = rows.dtype.kind in "iu" or rows.size == 0
    if rows.ndim != 1 or not whole or ((rows < 0) | (rows >= count)).any():
        raise ValueError(f"each must be a list of positions from 0 to {count - 1}.")
    return rows.astype(np.intp, copy=False)


def warn_of_rare_classes(classes: np.ndarray, labels: np.ndarray, folds: int) -> None:
    """Name the small classes that some folds cannot test."""
    counts = np.bincount(labels, minlength=len(classes))
    few = (counts == 1) | ((counts < min(folds, 10)) & (2 * counts < counts.max()))
    rare = np.flatnonzero(few & (counts > 0))
    if len(rare):
        named = ", ".join(
            f"{label!r} ({count} of {len(labels)} rows)"
            for label, count in zip(classes[rare[:10]].tolist(), counts[rare], strict=False)
        )
        warnings.warn(
            f"Rare class {named}{', …' * (len(rare) > 10)}: too few rows for {folds} folds. "
            "Every fold is kept, but the CV error says little about such a class.",
            stacklevel=3,
        )


def warn_of_duplicates(x: np.ndarray, labels: np.ndarray) -> None:
    """Count repeated rows, if they are 5% of all and ten times what chance would give."""
    rows = len(x)
    kind = labels.astype(np.int64)
    chance_pairs = rows * (rows - 1) / 2
    for column in x.T:
        codes, values = pd.factorize(column, use_na_sentinel=False)
        kind, kinds = pd.factorize(kind * len(values) + codes)
        if rows - len(kinds) < rows / 20:
            return
        chance_pairs *= np.square(np.bincount(codes) / rows).sum()
    if rows - len(kinds) > 10 * chance_pairs:
        warnings.warn(
            f"{rows - len(kinds)} of {rows} rows are duplicates of other rows. If they are copies, "
            "folds test on rows they trained on and the CV error is too low: drop them, or pass "
            "groups to keep them together.",
            stacklevel=3,
        )
