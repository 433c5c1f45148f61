"""Splits that come from elsewhere: a scikit-learn splitter, or a list of row numbers."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np

from foldwise.bound.designs import Design, KFold, Layout, Split, layout_of
from foldwise.checks import count
from foldwise.errors import InputError


class NotCoveredError(InputError):
    """The splits depend on the data, so no bound holds for them."""


def resolve(design: Any, n: int) -> tuple[Design | list[Split], Layout]:
    """Any way to name splits, as something that scikit-learn takes for ``cv``, and its layout."""
    n = count(n, "The number of points", 2)
    if isinstance(design, type):
        raise InputError(f"Pass {design.__name__}(...), not the class itself.")
    if isinstance(design, Integral):
        design = KFold(int(design))
    if isinstance(design, Design):
        return design, layout_of(design, n)
    if hasattr(design, "get_n_splits"):
        design = _split_blindly(design, n)
    if isinstance(design, str) or not isinstance(design, Iterable):
        raise InputError(
            "The design must be a splitter such as Blocks(), a number of folds, "
            f"or a list of (training rows, test rows), not {design!r}."
        )
    splits = [_checked(split, number, n) for number, split in enumerate(design, 1)]
    if not splits:
        raise InputError("There are no splits. If they came from a generator, it is used up.")
    return splits, _measure(splits, n)


def _measure(splits: list[Split], n: int) -> Layout:
    """A point's load is the total weight of the losses that depend on it."""
    load = np.zeros(n)
    for train, test in splits:
        load[train] += 1
        load[test] += 1 / len(test)
    n_train = max(len(train) for train, _ in splits)
    n_test = min(len(test) for _, test in splits)
    return Layout(n, n_train, n_test, len(splits), len(splits) / float(load.max()))


def _split_blindly(splitter: Any, n: int) -> list[Split]:
    """A splitter that is shown no data cannot depend on them."""
    name = type(splitter).__name__
    cure = "Use KFold or Blocks from foldwise.bound."
    kinds = " ".join(kind.__name__ for kind in type(splitter).__mro__)
    if "Stratified" in kinds:
        raise NotCoveredError(
            f"The guarantee does not cover stratified splits: {name} looks at the labels, and the "
            f"proof needs splits chosen without looking at the data. {cure}"
        )
    try:
        return list(splitter.split(np.zeros((n, 1))))
    except (TypeError, ValueError) as error:
        raise NotCoveredError(
            f"The guarantee does not cover {name}, which cannot split {n} rows without seeing "
            f"labels or groups ({str(error).rstrip('.')}). {cure}"
        ) from error


def _checked(split: Any, number: int, n: int) -> Split:
    try:
        train, test = map(np.asarray, split)
    except (TypeError, ValueError):
        raise InputError(f"Split {number} must be a pair: (training rows, test rows).") from None
    for rows in (train, test):
        if rows.ndim != 1 or not rows.size or rows.dtype.kind not in "iu":
            raise InputError(f"Split {number} needs two non-empty lists of row numbers.")
        if rows.min() < 0 or rows.max() >= n:
            raise InputError(f"Split {number} has a row number outside 0 to {n - 1}.")
    train, test = train.astype(np.intp, copy=False), test.astype(np.intp, copy=False)
    if np.bincount(np.concatenate([train, test])).max() > 1:
        raise InputError(
            f"Split {number} uses a row twice. The guarantee needs distinct training rows, "
            "and test rows that differ from them and from each other."
        )
    return train, test
