"""The two ways to pick from a learner's grid.

An assessment picks as scikit-learn's search does. A study treats the grid as the tree
treats α: the same striped folds, and errors pooled over them.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from foldwise.data.dataset import Data
from foldwise.learners.candidates import TrainingSet
from foldwise.learners.catalogue import Learner
from foldwise.learners.estimators import base_estimator, candidates, seeded, unset_seeds
from foldwise.learners.evaluate import Fit
from foldwise.learners.recognition import Deferred, runner_of
from foldwise.learners.search import Search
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
    # Plain folds, since stratified ones refuse a class with fewer rows than folds.
    cv = KFold(folds, shuffle=True, random_state=seed % 2**32)
    if grid and learner.grid is None:
        return Search(estimator, grid, cv, learner.recipe.standardise)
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
        for split in splits:
            training = self._training(data.X[split.train], data.y[split.train])
            yield Fit(split, training.predict_each(self._estimators, data.X[split.test]))

    def fit(self, at: int, x: np.ndarray, y: np.ndarray) -> Predict:
        training = self._training(x, y)
        return partial(training.predict, training.fit(self._estimators[at]))

    def _training(self, x: np.ndarray, y: np.ndarray) -> TrainingSet:
        return TrainingSet(x, y, self._standardise, self._regresses)
