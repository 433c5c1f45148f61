"""Fit any scikit-learn estimator on splits."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib.parallel import get_active_backend
from sklearn.base import clone
from sklearn.utils import _safe_indexing, get_tags
from sklearn.utils.parallel import Parallel, delayed

from foldwise.data.dataset import Data
from foldwise.learners.evaluate import Fit
from foldwise.splits.split import Split


@dataclass(frozen=True)
class EstimatorFitter:
    """Fits a copy of the estimator to each training set, ``n_jobs`` at a time."""

    estimator: Any
    n_jobs: int | None = None

    def stream(self, data: Data, splits: Iterable[Split]) -> Iterator[Fit]:
        return self._in_parallel(self.fit_split, data, splits)

    def fit_split(self, data: Data, split: Split) -> Fit:
        model = self.fit(data, split.train)
        return Fit(split, np.asarray(model.predict(inputs(model, data, split.test, split.train))))

    def fit(self, data: Data, train: np.ndarray) -> Any:
        model = clone(self.estimator)
        model.fit(inputs(model, data, train, train), take(data.y, train))
        return model

    def _in_parallel(
        self,
        fit: Callable[[Data, Split], Fit],
        data: Data,
        splits: Iterable[Split],
        threads: bool = False,
    ) -> Iterator[Fit]:
        form = "generator" if get_active_backend()[0].supports_return_generator else "list"
        pool = Parallel(self.n_jobs, return_as=form, prefer="threads" if threads else None)
        return iter(pool(delayed(fit)(data, split) for split in splits))


def inputs(model: Any, data: Data, rows: np.ndarray, train: np.ndarray) -> Any:
    """These rows of X. A kernel or distance matrix keeps only the training rows' columns."""
    X = take(data.X, rows)
    if not get_tags(model).input_tags.pairwise:
        return X
    if np.shape(X)[1:] != (len(data.y),):
        raise ValueError("X should be a square kernel matrix")
    return _safe_indexing(X, train, axis=1)


def take(table: Any, rows: np.ndarray) -> Any:
    return table[rows] if isinstance(table, np.ndarray) else _safe_indexing(table, rows)
