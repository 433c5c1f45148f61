"""From arrays to a `Dataset`. A file becomes a frame, and then takes this path too."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import _safe_indexing

from foldwise.data.dataset import Dataset
from foldwise.data.folds import is_a_column, read_folds
from foldwise.data.follow_up import as_followed
from foldwise.data.outcome import as_labels, check_target, encode_target, settled_task
from foldwise.data.roles import as_subgroups, as_weights, dependence_of
from foldwise.errors import InputError
from foldwise.metrics.censoring import excess_events
from foldwise.options import ROLES, Options, in_python
from foldwise.tree.follow_up import no_event
from foldwise.tree.frames import as_pandas
from foldwise.wording import count, quote


def from_arrays(X: Any, y: Any, options: Options, classes: bool | None = None) -> Dataset:
    """A caller's data. ``classes`` says what the target holds, if the task or the learner does."""
    X = X.tocsr() if sparse.issparse(X) else as_pandas(X)
    try:
        size = X.shape[0] if hasattr(X, "shape") else len(X)
    except (TypeError, IndexError):
        raise InputError("X must be a table or an array with a row for each case.") from None
    roles, index = {role: getattr(options, role) for role in ROLES}, _index_levels(X)
    unused = set()
    for role, name in roles.items():
        if isinstance(name, str) and isinstance(X, pd.DataFrame) and name in X:
            roles[role] = X[name]
            if role != "by":  # A subgroup, such as a sex, is often a feature too.
                unused.add(name)
        elif isinstance(name, str) and name in index:
            roles[role] = index[name]
    X = X.drop(columns=list(unused)) if unused else X
    data = from_target(y, size, X, replace(options, **roles), classes)
    data.columns = [_as_years(column, data) for _, column in _as_frame(data.X).items()]
    data.others = [_as_years(level, data) for level in _index_levels(data.X).values()]
    return data


def from_target(y: Any, size: int, X: Any, options: Options, classes: bool | None) -> Dataset:
    """The data of the rows that have a target, out of ``size``. X is None for given predictions."""
    owner = "the predictions" if X is None else "X"
    column = _column(y, "y", size, owner)
    known = column.notna().to_numpy()
    if options.follow_up is None:
        y, target, labels, source = _plain_outcome(column[known], options, classes)
    else:
        times = _column(options.follow_up, "follow_up", size, owner)
        y, event = as_followed(column[known], times[known], options)
        target, labels = excess_events(y), None
        source = {"event": str(event), "follow_up": _own_name(times)}
    check_target(target, labels)
    places = np.flatnonzero(known)

    def of(role: str) -> Any:
        if (given := getattr(options, role)) is None:
            return None
        if role == "time" and isinstance(given, str) and given == "rows":
            return pd.Series(range(len(y)))
        if role == "fold" and not is_a_column(given):
            return given
        return _column(given, in_python(role), size, owner)[known].reset_index(drop=True)

    groups, times, weights, subgroups, folds = map(of, ("group", "time", "weight", "by", "fold"))
    data = Dataset(
        X if X is None or known.all() else _safe_indexing(X, places),
        y,
        target=target,
        labels=labels,
        dependence=dependence_of(groups, times, len(y), options),
        weights=None if weights is None else as_weights(weights),
        subgroups=None if subgroups is None else as_subgroups(subgroups),
        places=places,
        source=source,
    )
    if (
        labels
        and data.weights is not None
        and not (sums := np.bincount(target, data.weights)).all()
    ):
        raise InputError(
            f"every row of the class {quote(labels[sums.argmin()])} has a weight of 0. Give it "
            "weight, or remove its rows."
        )
    if data.is_survival and data.weights is not None and not data.weights[y["event"]].any():
        raise no_event()
    data.folds = None if folds is None else read_folds(folds, data, groups, known)
    for role, named in (("weight", weights), ("by_column", subgroups)):
        if named is not None:
            data.source[role] = _own_name(named)
    if not known.all():
        return data.noting("no_target", f"Left out {count(np.sum(~known), 'row')} with no target.")
    return data


def _plain_outcome(column: pd.Series, options: Options, classes: bool | None) -> tuple[Any, ...]:
    """Classes or a quantity: y, the target, the labels, and what a result says of the choice."""
    if classes is None and options.task:
        classes = options.task == "classification"
    elif classes is None and isinstance(column.dtype, pd.CategoricalDtype):
        classes = True
    values = pd.Series(np.asarray(column)).infer_objects()
    classes, in_doubt = settled_task(values, classes, options.implies_classes)
    y = as_labels(values.to_numpy()) if classes else values.to_numpy()
    return y, *encode_target(y, classes), {"task_in_doubt": in_doubt}


def _own_name(column: pd.Series) -> str | None:
    return column.name if isinstance(column.name, str) else None


def _column(values: Any, name: str, size: int, owner: str) -> pd.Series:
    if isinstance(values, str):
        column = ", or a column of X" if owner == "X" and name != "y" else ""
        rows = ", or 'rows'" if name == "time" else ""
        raise InputError(f"{name} is {quote(values)}: give a value for each row{column}{rows}.")
    if not isinstance(values := as_pandas(values), pd.Series | pd.Categorical):
        # A list as objects, since numpy would turn a NaN among strings into the label "nan".
        values = np.asarray(values, object if isinstance(values, list | tuple) else None)
    if values.shape in ((size,), (size, 1)):
        column = pd.Series(values if values.ndim == 1 else values[:, 0]).infer_objects()
        if column.dtype != object or column.map(pd.api.types.is_hashable).all():
            return column
    raise InputError(
        f"{name} must have one value for each of the {size} rows of {owner}. "
        "Give one column of single values, for the same rows in the same order."
    )


def _index_levels(X: Any) -> dict[Any, pd.Series]:
    """The levels of an index that have a name or hold dates, and so may show subjects or time."""
    if not isinstance(X, pd.DataFrame):
        return {}
    levels = (X.index.get_level_values(at) for at in range(X.index.nlevels))
    named = {
        level.name or "index": level for level in levels if level.name or level.dtype.kind == "M"
    }
    return {name: pd.Series(level, name=name) for name, level in named.items()}


def _as_years(column: pd.Series, data: Dataset) -> pd.Series:
    """Dates and durations become numbers, and the data remember which were dates."""
    if column.dtype.kind == "M":
        data.dates |= {column.name}
    if column.dtype.kind in "mM":
        return (column - column.min()) / pd.Timedelta(days=365.25)
    return column


def _as_frame(X: Any) -> pd.DataFrame:
    """X as plain columns. Sparse matrices, documents, images and the like have none."""
    try:
        if not isinstance(X, pd.DataFrame):
            table = X if isinstance(X, np.ndarray) or sparse.issparse(X) else np.asarray(X, object)
            if sparse.issparse(table) or table.ndim != 2:
                return pd.DataFrame()
            X = pd.DataFrame(table).add_prefix("x")
        pd.util.hash_pandas_object(X.select_dtypes(exclude="number"))
    except (TypeError, ValueError):
        return pd.DataFrame()
    return X.infer_objects().reset_index(drop=True)
