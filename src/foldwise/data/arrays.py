"""From arrays to a `Dataset`. A file becomes a frame, and then takes this path too."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import _safe_indexing

from foldwise.data.dataset import Dataset
from foldwise.data.outcome import as_labels, check_target, encode_target, settled_task
from foldwise.errors import InputError
from foldwise.notes import Note
from foldwise.options import Options
from foldwise.splits.dependence import FOLDS, STRETCHES, Dependence, Times
from foldwise.tree.frames import as_pandas
from foldwise.wording import count, quote


def from_arrays(X: Any, y: Any, options: Options, classes: bool | None = None) -> Dataset:
    """``classes`` says what the target holds, if the task or the learner does."""
    X = X.tocsr() if sparse.issparse(X) else as_pandas(X)
    try:
        size = X.shape[0] if hasattr(X, "shape") else len(X)
    except (TypeError, IndexError):
        raise InputError("X must be a table or an array with a row for each case.") from None
    roles, index = {"group": options.group, "time": options.time}, _index_levels(X)
    for role, name in roles.items():
        if isinstance(name, str) and isinstance(X, pd.DataFrame) and name in X:
            X, roles[role] = X.drop(columns=name), X[name]
        elif isinstance(name, str) and name in index:
            roles[role] = index[name]
    data, known = from_target(y, size, "X", options, classes, **roles)
    data.X = X if known.all() else _safe_indexing(X, np.flatnonzero(known))
    data.columns = [_as_years(column, data) for _, column in _as_frame(data.X).items()]
    data.others = [_as_years(level, data) for level in _index_levels(data.X).values()]
    return data


def from_target(
    y: Any, size: int, owner: str, options: Options, classes: bool | None, group: Any, time: Any
) -> tuple[Dataset, np.ndarray]:
    """Data with no X, for the ``size`` rows of ``owner``; and which of those have a target."""
    column = _column(y, "y", size, owner)
    known = column.notna().to_numpy()
    if classes is None and options.task:
        classes = options.task == "classification"
    elif classes is None and isinstance(column.dtype, pd.CategoricalDtype):
        classes = True
    values = pd.Series(np.asarray(column[known])).infer_objects()
    classes, in_doubt = settled_task(values, classes, options.implies_classes)
    y = as_labels(values.to_numpy()) if classes else values.to_numpy()
    target, labels = encode_target(y, classes)
    check_target(target, labels)
    if group is not None:
        dependence = by_groups(_column(group, "groups", size, owner)[known])
    elif isinstance(time, str) and time == "rows":
        dependence = by_times(pd.Series(range(len(y))))
    elif time is not None:
        dependence = by_times(_column(time, "time", size, owner)[known])
    else:
        dependence = Dependence(np.arange(len(y)))
    data = Dataset(None, y, target=target, labels=labels, dependence=dependence)
    data.source["task_in_doubt"] = in_doubt
    if not known.all():
        data.notes.append(
            Note("no_target", f"Left out {count(np.sum(~known), 'row')} with no target.")
        )
    return data, known


def by_groups(groups: pd.Series) -> Dependence:
    unit, names = pd.factorize(groups)
    if (unit < 0).any():
        raise InputError("groups has missing values. Give every row a group.")
    if len(names) < FOLDS:
        raise InputError(
            f"{count(len(names), 'group')} cannot fill {FOLDS} folds. Use finer groups, or none."
        )
    return Dependence(unit)


def by_times(times: pd.Series) -> Times:
    """They are numbers, dates, ordered categories, or text such as 2024-Q1."""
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
    if len(distinct) < STRETCHES:
        raise InputError(
            f"{count(len(distinct), 'distinct time')} cannot fill {STRETCHES} blocks. Use finer "
            "times, or give these as groups."
        )
    return Times(step)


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
    """Those of a frame that have a name or hold dates, and so may show subjects or a series."""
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
