"""The search of a named learner's own grid in an assessment."""

from typing import Any, Self

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, clone, is_regressor
from sklearn.model_selection import ParameterGrid
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if

from foldwise.learners.candidates import TrainingSet
from foldwise.learners.encoding import as_matrix


class Search(BaseEstimator):
    """Picks as ``GridSearchCV`` would around a scaler and the estimator, with less work.

    The least mean of the folds' errors or squared errors wins, and the first point wins a tie.
    """

    def __init__(self, estimator: Any, grid: dict[str, list[Any]], cv: Any, standardise: bool):
        self.estimator, self.grid, self.cv, self.standardise = estimator, grid, cv, standardise

    def fit(self, X: Any, y: Any, sample_weight: np.ndarray | None = None) -> Self:
        x, y, regresses = as_matrix(X), np.asarray(y), is_regressor(self.estimator)
        splits = list(self.cv.split(x, y))
        fewest = min(len(train) for train, _ in splits)
        points = [at for at in ParameterGrid(self.grid) if at.get("n_neighbors", 1) <= fewest]
        estimators = [clone(self.estimator).set_params(**point) for point in points]
        weights = np.ones(len(y)) if sample_weight is None else sample_weight

        def training(rows: Any) -> TrainingSet:
            given = None if sample_weight is None else sample_weight[rows]
            return TrainingSet(x[rows], y[rows], self.standardise, regresses, given)

        losses = np.zeros(len(points))
        with config_context(skip_parameter_validation=True):
            for train, test in splits:
                counted = y[train[weights[train] > 0]]
                # With nothing to learn or to test, all points would tie.
                if (counted != counted[:1]).any() and weights[test].any():
                    predicted = training(train).predict_along(estimators, x[test])
                    lost = np.square(predicted - y[test]) if regresses else predicted != y[test]
                    losses += np.average(lost, axis=1, weights=weights[test])
        best = np.isclose(losses, losses.min(), rtol=1e-12, atol=0).argmax()
        self.best_params_, self._training = points[best], training(slice(None))
        self._model = self._training.fit(estimators[best])
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self._training.predict(self._model, as_matrix(X))

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))
    def predict_proba(self, X: Any) -> np.ndarray:
        return self._model.predict_proba(self._training.scaled(as_matrix(X)))

    @available_if(lambda self: hasattr(self.estimator, "decision_function"))
    def decision_function(self, X: Any) -> np.ndarray:
        return self._model.decision_function(self._training.scaled(as_matrix(X)))

    def __sklearn_tags__(self) -> Any:
        return get_tags(self.estimator)
