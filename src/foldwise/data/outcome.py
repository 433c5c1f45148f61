"""The kind of a target, classes or a quantity, and the target as numbers."""

from typing import Any

import numpy as np
import pandas as pd

from foldwise.data.reading.grid import MIN_ROWS
from foldwise.errors import InputError
from foldwise.wording import count, quote

_FEW_CLASSES, _MOST_CLASSES, _ROWS_PER_CLASS = 10, 100, 20


def settled_task(y: pd.Series, classes: bool | None, implied: bool | None) -> tuple[bool, bool]:
    """Whether y holds classes, and whether that was a close call.

    ``classes`` is binding. What the metric ``implied`` counts where numbers could be either.
    """
    if classes is not None:
        return classes, False
    if y.dtype.kind not in "iuf":
        return True, False
    most = min(max(len(y) / _ROWS_PER_CLASS, 2 * _FEW_CLASSES), _MOST_CLASSES, len(y) / 2)
    could_be_either = 2 < y.nunique() <= most
    if implied is False or (implied and could_be_either):
        return implied, False
    return holds_classes(y), could_be_either


def holds_classes(y: pd.Series) -> bool:
    """Whether y is labels, two values, a few whole numbers, or codes that all have many rows."""
    if y.dtype.kind not in "iuf":
        return True
    sizes = y.value_counts()
    if len(sizes) > 2 and are_fractional(y.to_numpy()):
        return False
    if len(sizes) <= _FEW_CLASSES:
        return len(sizes) <= max(len(y) / 3, 2)
    are_codes = y.min() in (0, 1) and set(sizes.index - y.min()) == set(range(len(sizes)))
    return bool(are_codes and len(sizes) <= _MOST_CLASSES and sizes.min() >= _ROWS_PER_CLASS / 2)


def are_fractional(values: np.ndarray) -> bool:
    return values.dtype.kind == "f" and bool((values > np.floor(values)).any())


def as_labels(y: np.ndarray) -> np.ndarray:
    """Classes as a classifier takes them. It would refuse fractions, so those become text."""
    if not are_fractional(y):
        return y
    if (distinct := len(np.unique(y))) > min(2 * _FEW_CLASSES, max(len(y) / 2, 5)):
        raise InputError(
            f"the target has {distinct:,} different numbers, which looks continuous, so it has no "
            "classes. Set the task to regression, with a learner and a metric for numbers."
        )
    return np.array(list(map(repr, y.tolist())), object)


def encode_target(y: np.ndarray, classes: bool) -> tuple[np.ndarray, list[Any] | None]:
    """The target as numbers, and the sorted labels if it holds classes."""
    try:
        if classes:
            labels, codes = np.unique(y, return_inverse=True)
            return codes, [x.item() if isinstance(x, np.generic) else x for x in labels]
        numbers = y.astype(float)
    except (TypeError, ValueError):
        raise InputError(
            "the target mixes labels of several types. Make them all text."
            if classes
            else "a regressor needs a target of numbers. For classes, use a classifier."
        ) from None
    if not (np.abs(numbers) < 1e70).all():
        raise InputError("the target holds infinite or huge values. Remove or rescale them.")
    return numbers, None


def check_target(target: np.ndarray, labels: list[Any] | None) -> None:
    """Refuse a target that cannot be assessed."""
    if len(target) < MIN_ROWS:
        raise InputError(
            f"there {'is' if len(target) == 1 else 'are'} {count(len(target), 'row')} with a "
            f"target. An interval needs at least {MIN_ROWS}."
        )
    if np.ptp(target) == 0:
        only = f"a single class, {quote(labels[0])}" if labels else f"one value, {target[0]:g}"
        raise InputError(
            f"the target has {only}, so there is nothing to predict. Choose another target."
        )
    if np.ptp(target) < 1e-140:
        raise InputError("the target's values are too small to be squared. Rescale them.")
