"""The two ways to pick from a learner's grid.

An assessment uses scikit-learn's search, as its user would. A study treats the grid as the tree
treats α: the same striped folds, and errors pooled over them.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from foldwise.data.dataset import Data
from foldwise.learners.catalogue import Learner
from foldwise.learners.estimators import base_estimator, candidates, seeded, unset_seeds
from foldwise.learners.evaluate import Fit
from foldwise.learners.recognition import Deferred, runner_of
from foldwise.metrics.metric import SQUARED, ZERO_ONE
from foldwise.splits.split import Split, striped

Predict = Callable[[np.ndarray], np.ndarray]


def tuned_estimator(learner: Learner, *, rows: int, seed: int = 0, folds: int = 5) -> Any:
    """An unfitted classifier or regressor that picks from the grid by an inner CV.

    The learner must be `settled`. ``rows`` is the size of its smallest training set.
    """
    estimator = seeded(base_estimator(learner), seed)
    folds = max(2, min(folds, rows))
    grid = learner.search_grid(rows * (folds - 1) // folds)
    if learner.recipe.standardise and learner.regresses:
        # Their grids suit a target of unit variance, not one of house prices.
        estimator = TransformedTargetRegressor(
            estimator, transformer=StandardScaler(), check_inverse=False
        )
        grid = {f"regressor__{key}": values for key, values in grid.items()}
    if learner.recipe.standardise:
        estimator = Pipeline([("scale", StandardScaler()), ("model", estimator)])
        grid = {f"model__{key}": values for key, values in grid.items()}
    if not grid:
        return estimator
    # Plain folds, since stratified ones refuse a class with fewer rows than folds.
    cv = KFold(folds, shuffle=True, random_state=seed % 2**32)
    scoring = "neg_mean_squared_error" if learner.regresses else None
    return GridSearchCV(estimator, grid, cv=cv, scoring=scoring)


class Grid:
    """A learner's candidates, for CV with ``folds`` folds of ``n_train`` points."""

    def __init__(self, learner: Learner, n_train: int, folds: int) -> None:
        self.rows, self.splits = n_train * (folds - 1) // folds, striped(n_train, folds)
        runner = runner_of(learner)
        found = (
            [({}, Deferred(runner, learner.regresses))]
            if runner
            else candidates(learner, self.rows)
        )
        self.points, self._estimators = zip(*found, strict=True)
        self._unseeded = [unset_seeds(estimator) for estimator in self._estimators]
        self._standardise, self._regresses = learner.recipe.standardise, learner.regresses

    def seed(self, state: int) -> None:
        for estimator, keys in zip(self._estimators, self._unseeded, strict=True):
            estimator.set_params(**dict.fromkeys(keys, state))

    def cv_errors(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Each candidate's errors or squared errors, pooled over the folds."""
        fits, metric = (
            self.stream(Data(x, y), self.splits),
            SQUARED if self._regresses else ZERO_ONE,
        )
        return np.sum([metric.loss(y[f.split.test], f.predicted).sum(axis=1) for f in fits], 0)

    def stream(self, data: Data, splits: Iterable[Split]) -> Iterator[Fit]:
        """All candidates share a split's scaling, which costs as much as a small fit."""
        for split in splits:
            scale = self._scaling(data.X[split.train])
            train, test = (scale(data.X[rows]) for rows in split)
            models = (self._fit(at, train, data.y[split.train]) for at in range(len(self.points)))
            yield Fit(split, np.array([predict(test) for predict in models]))

    def fit(self, at: int, x: np.ndarray, y: np.ndarray) -> Predict:
        scale = self._scaling(x)
        predict = self._fit(at, scale(x), y)
        return lambda new: predict(scale(new))

    def _scaling(self, x: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        if not self._standardise:
            return np.asarray
        scaler = StandardScaler().fit(x)
        return lambda new: (new - scaler.mean_) / scaler.scale_

    def _fit(self, at: int, x: np.ndarray, y: np.ndarray) -> Predict:
        if self._regresses:
            return self._fit_numbers(at, x, y)
        if (y == y[0]).all():
            # Many estimators refuse such a set, but no fold may be dropped.
            warnings.warn("A training set has one class, so that class is predicted.", stacklevel=1)
            return lambda new: np.full(len(new), y[0])
        # Copies keep an estimator that works in place from changing the next one's data.
        model = deepcopy(self._estimators[at])
        model.fit(x.copy(), y.astype(np.int64 if y.dtype == np.uint8 else y.dtype))

        def predict(new: np.ndarray) -> np.ndarray:
            labels = np.asarray(model.predict(new.copy()))
            if labels.shape != (len(new),) or not np.isin(labels, y).all():
                raise ValueError("predict must return one label of the training set for each point")
            return labels

        return predict

    def _fit_numbers(self, at: int, x: np.ndarray, y: np.ndarray) -> Predict:
        """The named learners' grids suit a target of unit variance."""
        centre, scale = (y.mean(), y.std() or 1) if self._standardise else (0, 1)
        model = deepcopy(self._estimators[at])
        model.fit(x.copy(), (y - centre) / scale)
        return lambda new: centre + scale * np.reshape(model.predict(new.copy()), len(new))
