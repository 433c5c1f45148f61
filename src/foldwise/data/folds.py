"""Read the folds that a user gives: a splitter, a list of splits, a number or a column."""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from foldwise import checks
from foldwise.data.dataset import Dataset, OwnFolds
from foldwise.errors import InputError
from foldwise.splits.resolve import resolve_cv
from foldwise.splits.split import HeldOut, Split
from foldwise.tree.frames import as_pandas
from foldwise.wording import quote

MOST_SPLITS = 5000


def is_a_column(cv: Any) -> bool:
    if isinstance(cv, list | tuple):
        return len(cv) > 0 and pd.api.types.is_scalar(cv[0])
    return isinstance(as_pandas(cv), str | pd.Series | pd.Index | pd.Categorical) or (
        isinstance(cv, np.ndarray) and cv.ndim == 1
    )


def read_folds(cv: Any, data: Dataset, groups: pd.Series | None, known: np.ndarray) -> OwnFolds:
    """The folds of ``cv``. ``known`` marks the rows of the user's table that are among the data."""
    if isinstance(cv, pd.Series):
        return _of_a_column(cv)
    source = type(cv).__name__ if hasattr(cv, "split") else "the list given"

    def ask(splitter: Any) -> Iterator[Any]:
        X = np.zeros((len(data.y), 1)) if data.X is None else data.X
        y = data.classes if data.is_survival else data.y
        more = {} if groups is None else {"groups": groups.to_numpy()}
        with warnings.catch_warnings():  # Splits that ignore the groups are refused later.
            warnings.filterwarnings("ignore", "The groups parameter is ignored")
            return islice(splitter.split(X, y, **more), MOST_SPLITS + 1)

    # These number the rows of the whole table.
    is_listed = not hasattr(cv, "split") or source == "PredefinedSplit"
    found = resolve_cv(
        cv,
        len(known) if is_listed else len(data.y),
        "cv",
        deal=lambda folds: checks.count(folds, "The number of folds", 2, MOST_SPLITS),
        ask=ask,
        masks=True,
    )
    if isinstance(found, int):
        return OwnFolds("cv", found)
    if is_listed:
        place = np.cumsum(known) - 1
        found = [Split(*(place[rows[known[rows]]] for rows in split)) for split in found]
    _check_number(len(found))
    for number, (train, test) in enumerate(found, 1):
        if not (len(train) and len(test)):
            raise InputError(f"Split {number} has no training or no test rows. Give it both.")
        if np.isin(test, train).any():
            raise InputError(
                f"Split {number} tests rows that it trains on, which flatters the learner. Keep "
                "them apart."
            )
    return OwnFolds(source, [Split(train, np.unique(test)) for train, test in found])


def _of_a_column(column: pd.Series) -> OwnFolds:
    """The folds that a column names. As in scikit-learn −1 is never tested, nor is "train"."""
    is_named = isinstance(column.name, str)
    source = f"the column {quote(column.name)}" if is_named else "the labels given"
    if column.hasnans:
        raise InputError("some rows have no fold. Give every row one, or −1 to only train on it.")
    fold, names = pd.factorize(column)
    _check_number(len(names))
    only_trains = [str(name).lower() in ("-1", "-1.0", "train", "training") for name in names]
    if len(names) == 1 or all(only_trains):
        raise InputError("all rows are in one fold. Give at least two.")
    if len(names) > 2 and str(names[np.argmax(only_trains)]).lower().startswith("train"):
        raise InputError(
            "beside the training rows there are several sets, which must not train each other's "
            "model. Keep only the training and the test rows."
        )
    tests = [np.flatnonzero(fold == at) for at in range(len(names)) if not only_trains[at]]
    return OwnFolds(source, HeldOut(tests, len(fold)), None if any(only_trains) else column)


def _check_number(splits: int) -> None:
    if not 0 < splits <= MOST_SPLITS:
        found = "no splits" if not splits else f"over {MOST_SPLITS:,} splits"
        raise InputError(f"there are {found}. Give 1 to {MOST_SPLITS:,}.")
