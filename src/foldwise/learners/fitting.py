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
        in_order: bool = True,
        threads: bool = False,
    ) -> Iterator[Fit]:
        form = "generator" if in_order else "generator_unordered"
        if not get_active_backend()[0].supports_return_generator:
            form = "list"
        # Fits that are kept may be slow. In a batch, each would wait for the others to be saved.
        singly = {} if in_order else {"batch_size": 1, "pre_dispatch": "n_jobs"}
        pool = Parallel(
            self.n_jobs, return_as=form, prefer="threads" if threads else None, **singly
        )
        return iter(pool(delayed(fit)(data, split) for split in splits))


def is_on_a_cluster() -> bool:
    """Whether the caller has chosen a back end for joblib such as Dask's or Ray's."""
    return type(get_active_backend()[0]).__module__ != "joblib._parallel_backends"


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
