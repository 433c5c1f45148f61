"""From a Python caller's arrays to `Data`."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import _safe_indexing

from foldwise.assessment import columns, rows
from foldwise.assessment.data import Data, encode_target, giveaway_warning
from foldwise.assessment.wording import count, listing, quote
from foldwise.errors import InputError


def from_arrays(X: Any, y: Any, groups: Any, classes: bool) -> Data:
    """Check a caller's data. Columns are only warned of, since a pipeline may need each one."""
    X = X.tocsr() if sparse.issparse(X) else X
    y = _flat(y, "y", X)
    known = ~pd.isna(y)
    unit = np.arange(known.sum())
    if groups is not None:
        unit = pd.factorize(_flat(groups, "groups", X)[known])[0]
        if (unit < 0).any():
            raise InputError("groups has missing values. Give every row a group.")
    warnings = []
    if not known.all():
        X, y = _safe_indexing(X, np.flatnonzero(known)), y[known]
        warnings.append(f"Left out {count(np.sum(~known), 'row')} with no target.")
    y = pd.Series(y).infer_objects().to_numpy()
    if classes and y.dtype.kind == "f" and (y % 1).any():
        raise InputError("y is continuous, but the estimator is a classifier. Use a regressor.")
    target, labels = encode_target(y, classes)
    warnings += rows.check_enough(target, labels, unit)

    frame = _as_frame(X)
    if frame is not None:
        warnings += _frame_warnings(frame, target, classes, unit)
    width = X.shape[1] if len(getattr(X, "shape", ())) > 1 else 1
    names = [f"x{at}" for at in range(width)] if frame is None else [str(name) for name in frame]
    return Data(X, y, target, labels, unit, names, warnings)


def _flat(values: Any, name: str, X: Any) -> np.ndarray:
    try:
        size = X.shape[0] if hasattr(X, "shape") else len(X)
    except (TypeError, IndexError):
        raise InputError("X must be a table or an array with a row for each case.") from None
    # Through pandas, since numpy would turn a NaN among strings into the label "nan".
    array = np.asarray(pd.Series(values) if isinstance(values, list) else values)
    array = np.array(values) if array.size and isinstance(array.flat[0], list) else array
    if array.shape not in ((size,), (size, 1)):
        raise InputError(
            f"{name} must have one value for each of the {size} rows of X, "
            f"but its shape is {array.shape}."
        )
    return array.reshape(size)


def _as_frame(X: Any) -> pd.DataFrame | None:
    """X as plain columns, or None for sparse matrices, documents, images and the like."""
    if sparse.issparse(X):
        return None
    try:
        frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(np.asarray(X, dtype=object))
        pd.util.hash_pandas_object(frame)
    except (TypeError, ValueError):
        return None
    if frame is not X:
        names = getattr(X, "columns", [f"x{at}" for at in range(frame.shape[1])])
        frame = frame.set_axis(list(names), axis=1) if np.ndim(X) == 2 else frame.iloc[:, :0]
    return frame.infer_objects() if frame.shape[1] else None


def _frame_warnings(
    frame: pd.DataFrame, target: np.ndarray, classes: bool, unit: np.ndarray
) -> list[str]:
    warnings, suspect, giveaways = [], [], []
    for name, values in frame.items():
        if values.dtype.kind in "mM":
            values = (values - values.min()) / pd.Timedelta(days=365.25)
        if reason := columns.why_not_a_feature(values):
            suspect.append(f"{quote(name)} ({reason})")
        if columns.gives_away_target(values, target, classes, unit):
            giveaways.append(str(name))
    if suspect:
        warnings.append(f"Kept, but unlikely to be features: {listing(suspect)}. Drop them from X.")
    warnings += giveaway_warning(giveaways, "drop it from X")
    same = rows.same_rows(frame, target)
    if repeated := rows.duplicates_across(same, unit):
        cure = (
            "They look like copies, which make the error too low: pass groups= that join them."
            if rows.look_like_copies(frame, same)
            else "Values this coarse can coincide; if they are copies, pass groups= that join them."
        )
        warnings.append(f"{count(repeated, 'duplicate row')} may fall in different folds. {cure}")
    return warnings
