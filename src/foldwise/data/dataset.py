"""Data that a learner can be fitted to, and all that is known of a user's data."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from foldwise.notes import Note
from foldwise.splits.dependence import Dependence
from foldwise.splits.split import Split


@dataclass
class Data:
    X: Any
    y: Any


class OwnFolds(NamedTuple):
    """The folds that a user gave."""

    source: str  # in words
    splits: Sequence[Split] | int  # or how many foldwise is to deal
    column: pd.Series | None = None  # that names each row's fold, if they came so


@dataclass(kw_only=True)
class Dataset(Data):
    """``target`` holds numbers: for classes, positions in ``labels``. Learners are given ``y``.

    For the time to an event, y has the fields event and time, and ``target`` is only for doubts.
    X is None where the predictions are made already.
    """

    target: np.ndarray
    labels: list[Any] | None
    dependence: Dependence
    weights: np.ndarray | None = None
    subgroups: pd.Categorical | None = None
    folds: OwnFolds | None = None
    places: np.ndarray | None = None  # of the rows in the user's table, which may have more
    # The evidence for doubts: the features, where X is a table, and the columns that are none.
    columns: list[pd.Series] = field(default_factory=list)
    others: list[pd.Series] = field(default_factory=list)
    dates: frozenset[str] = frozenset()  # the columns that hold dates, as numbers
    # Whether a column may be taken out of X. A caller's own estimator may need each one.
    is_ours: bool = False
    # Of a file, where a learner is a command: its columns as they were written.
    cells: pd.DataFrame | None = None
    notes: list[Note] = field(default_factory=list)
    dropped: dict[str, str] = field(default_factory=dict)  # the reason, by column
    source: dict[str, Any] = field(default_factory=dict)  # fields of a result's `DataFacts`

    @property
    def is_survival(self) -> bool:
        return self.y.dtype.names is not None

    @property
    def truth(self) -> np.ndarray:
        """What metrics take."""
        return self.y if self.is_survival else self.target

    @property
    def classes(self) -> np.ndarray | None:
        """What folds are stratified by."""
        if self.is_survival:
            return 1 * self.y["event"]
        return self.target if self.labels else None

    def plain_outcomes(self) -> list[Self]:
        """The data themselves or, for the time to an event, those of the time and of the event."""
        if not self.is_survival:
            return [self]
        time, event = self.y["time"], 1 * self.y["event"]
        views = [
            replace(self, y=time, target=time),
            replace(self, y=event, target=event, labels=[0, 1]),
        ]
        return [view for view in views if np.ptp(view.target)]

    @property
    def features(self) -> list[str]:
        if self.X is None:
            return []
        if self.columns:
            return [str(column.name) for column in self.columns]
        shape: Any = getattr(self.X, "shape", ())
        return [f"x{at}" for at in range(shape[1] if len(shape) > 1 else 1)]

    def noting(self, code: str, text: str) -> Self:
        return replace(self, notes=[*self.notes, Note(code, text)])

    def without(self, names: list[Any]) -> Self:
        """The data with these columns no longer among the features."""
        gone = [column for column in self.columns if column.name in names]
        kept = [column for column in self.columns if column.name not in names]
        X = self.X.drop(columns=[column.name for column in gone])
        return replace(self, X=X, columns=kept, others=self.others + gone)
