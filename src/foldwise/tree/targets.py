"""Turn a user's target into codes or numbers, and their weights into whole numbers."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from foldwise.errors import InputError
from foldwise.tree.features import in_order
from foldwise.tree.follow_up import in_days
from foldwise.tree.frames import as_pandas

# Sums are exact up to 2**53. The rest is room for splits that use a row many times.
_MOST_WEIGHT = 2**45


def as_labels(y: Any, rows: int) -> np.ndarray:
    """One label for each row, of whatever type."""
    if y is None:
        raise InputError("The tree requires y to be passed, but the target y is None.")
    try:
        labels = np.asarray(as_pandas(y))
        if labels.dtype.names:
            raise TypeError("it has several fields. For the time to an event, use CVTreeSurvival.")
        if labels.dtype.kind in "US" and isinstance(y, list | tuple):
            # numpy would turn the numbers and NaNs among text into text.
            cells = np.asarray(y, dtype=object)
            labels = labels if len(set(map(type, cells.flat))) == 1 else cells
        if labels.ndim != 1 or labels.dtype.kind == "c":
            labels = column_or_1d(labels, warn=True)
    except (TypeError, ValueError) as error:
        raise InputError(f"y must be one column: {error}") from None
    if len(labels) != rows:
        raise InputError(f"X has {rows} rows and y has {len(labels)}. Give one label for each row.")
    return labels


def encode_labels(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The classes in order, and each row's position among them. ``None`` is a class."""
    missing = [row for row in np.flatnonzero(pd.isna(y)) if y[row] is not None]
    if missing:
        raise InputError(
            f"y is missing (NaN) in {len(missing)} of {len(y)} rows, first at row {missing[0]}. "
            "Drop those rows, or give them a label."
        )
    if y.dtype.kind == "O":
        try:
            ordered = in_order(set(y))
        except TypeError as error:
            raise InputError(f"y holds an {error}. Give one label for each row.") from None
        code_of = {label: code for code, label in enumerate(ordered)}
        classes = np.fromiter(ordered, object, len(ordered))
        codes = np.fromiter(map(code_of.get, y), np.intp, len(y))
    else:
        classes, codes = np.unique(y, return_inverse=True)
    for label in classes.tolist():
        if isinstance(label, float | np.floating) and not label.is_integer():
            found = "infinity" if math.isinf(label) else f"the continuous value {label}"
            raise InputError(
                f"Unknown label type: y holds {found}, and this tree predicts classes. "
                "Use CVTreeRegressor, or pass the labels as text if they are classes."
            )
    return classes, codes.astype(np.uint32)


def refuse_measurements(classes: np.ndarray, rows: int) -> None:
    """Prices or IDs pass for labels, and would cost memory for every class in every node."""
    if len(classes) > max(100, rows / 3):
        raise InputError(
            f"y has {len(classes):,} different values in {rows:,} rows, like a continuous target "
            "or an ID. This tree predicts classes: use CVTreeRegressor, or choose another column."
        )


def as_numbers(y: np.ndarray) -> np.ndarray:
    """The target of a regression."""
    try:
        if y.dtype.kind in "mM":
            raise TypeError(f"it has the type {y.dtype}")
        numbers = np.where(pd.isna(y), np.nan, y) if y.dtype.kind == "O" else y
        numbers = numbers.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"y must hold numbers: {error}. Convert it, or use CVTreeClassifier for classes."
        ) from None
    if len(bad := np.flatnonzero(~np.isfinite(numbers))):
        raise InputError(
            f"y is missing (NaN) or infinity in {len(bad)} of {len(y)} rows, first at row "
            f"{bad[0]}. Drop those rows, or give them a value."
        )
    spread = numbers.max() / 2 - numbers.min() / 2
    if spread and not 1e-100 < spread < 1e100:
        raise InputError(
            f"y runs from {numbers.min():g} to {numbers.max():g}, so its squared errors do not fit "
            "a float. Change its unit."
        )
    return numbers


def row_weights(
    sample_weight: Any, class_weight: Any, classes: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    """Whole numbers in proportion to each row's sample weight times its class's weight."""
    weights = np.ones(len(labels))
    if sample_weight is None and class_weight is None:
        return weights
    if sample_weight is not None:
        weights = _scaled("sample_weight", sample_weight, len(labels))
    if isinstance(class_weight, str) and class_weight == "balanced":
        weights = whole_weights(weights)
        weights /= np.maximum(np.bincount(labels, weights), 1)[labels]
    elif isinstance(class_weight, Mapping):
        known = classes.tolist()
        unknown = [label for label in class_weight if label not in known]
        # A fold of an outer cross-validation may lack a class, so a spare key alone is no fault.
        if unknown and any(label not in class_weight for label in known):
            raise InputError(f"class_weight names {unknown}, but the classes are {known}.")
        factors = [class_weight.get(label, 1) for label in known]
        weights = weights * _scaled("class_weight", factors, len(known))[labels]
    elif class_weight is not None:
        raise InputError(
            f"class_weight must be None, 'balanced' or a dict by class, not {class_weight!r}."
        )
    return whole_weights(weights)


def event_weights(sample_weight: Any, rows: int) -> tuple[np.ndarray, float]:
    """Whole weights for a tree of rates, and the one that stands for a sample weight of 1."""
    weights = row_weights(sample_weight, None, np.zeros(1), np.zeros(rows, int))
    if sample_weight is None:
        return weights, 1.0
    return weights, float(weights.max() / np.max(np.asarray(sample_weight, float)))


def as_exposure(exposure: Any, events: np.ndarray) -> np.ndarray:
    """Each row's time at risk, for a target that must be counts."""
    if (events < 0).any():
        raise InputError(
            f"y is negative at row {np.argmax(events < 0)}, and a Poisson tree needs counts. "
            "Give numbers from 0 up, or use squared error."
        )
    if exposure is None:
        return np.ones(len(events))
    try:
        given = in_days(as_pandas(exposure))
    except (TypeError, ValueError) as error:
        raise InputError(f"exposure must hold numbers: {error}.") from None
    if given.shape != events.shape:
        raise InputError(f"exposure has the shape {given.shape}. Give one for each row of X.")
    is_usable = ((given > 1e-100) & (given < 1e100)) | ((given == 0) & (events == 0))
    if not is_usable.all():
        raise InputError(
            f"The exposure is missing, negative, or 0 in spite of events in {np.sum(~is_usable)} "
            f"of {len(given)} rows, first at row {np.argmin(is_usable)}. Make it positive, or drop "
            "those rows."
        )
    return given


def _scaled(name: str, values: Any, count: int) -> np.ndarray:
    """The checked weights, brought to at most 1 by a power of two, which is exact."""
    try:
        weights = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers: {error}.") from None
    if weights.ndim == 0:
        weights = np.full(count, weights)
    if weights.shape != (count,):
        raise InputError(f"{name} has the shape {weights.shape}. Give {count} weights in a row.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(f"{name} holds a negative, infinite or NaN value. Give weights from 0 up.")
    return np.ldexp(weights, -math.frexp(weights.max())[1])


def whole_weights(weights: np.ndarray) -> np.ndarray:
    """Whole numbers in the same proportions: exactly so for simple ratios such as 0.1 to 0.3."""
    if not weights.any():
        raise InputError("Every row's weight is zero. Give some rows a positive weight.")
    shares = weights / weights.max()
    scale, most = 1, _MOST_WEIGHT / shares.sum()
    for share in np.unique(shares):
        ratio = Fraction(share).limit_denominator(10**7)
        scale = math.lcm(scale, ratio.denominator)
        if scale > most or not math.isclose(ratio, share, rel_tol=2.0**-50):
            scale = 2 ** int(math.log2(most))
            break
    return np.maximum(np.rint(shares * scale), weights > 0)
