"""Fit the points of a grid to one training set, and do only once what they have in common."""

import warnings
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import StandardScaler


class TrainingSet:
    """Rows to fit candidates to. The named learners' grids suit data of unit variance.

    So with ``standardise`` the features are scaled by these rows alone, as is a regressor's target.
    """

    def __init__(
        self, x: Any, y: np.ndarray, standardise: bool, regresses: bool, weights: Any = None
    ) -> None:
        self._scaler = StandardScaler().fit(x, sample_weight=weights) if standardise else None
        self._regresses, self._centre, self._unit = regresses, 0, 1
        if standardise and regresses:
            self._centre, self._unit = y.mean(), y.std() or 1
        self._x, self._y = self.scaled(x), (y - self._centre) / self._unit if regresses else y
        self._weights = {} if weights is None else {"sample_weight": weights}

    def scaled(self, x: Any) -> Any:
        """A copy, so that an estimator that works in place cannot change the next one's data."""
        if self._scaler is None:
            return x.copy()
        return (x - self._scaler.mean_) / self._scaler.scale_

    def fit(self, estimator: Any) -> Any:
        """A fitted copy of the estimator, or None if there is only one class to learn."""
        if not self._regresses and (self._y == self._y[0]).all():
            # Many estimators refuse such a set, but no fold may be dropped.
            warnings.warn("A training set has one class, so that class is predicted.", stacklevel=1)
            return None
        model = deepcopy(estimator)
        y = self._y.astype(np.int64 if self._y.dtype == np.uint8 else self._y.dtype)
        model.fit(self._x.copy(), y, **self._weights)
        return model

    def predict(self, model: Any, x: Any) -> np.ndarray:
        """What a model from `fit` predicts, in the target's own unit."""
        rows = x.shape[0]
        if model is None:
            return np.full(rows, self._y[0])
        predicted = np.asarray(model.predict(self.scaled(x)))
        if self._regresses:
            return self._centre + self._unit * predicted.reshape(rows)
        if predicted.shape != (rows,) or not set(predicted.tolist()) <= set(self._y.tolist()):
            raise ValueError("predict must return one label of the training set for each point")
        return predicted

    def predict_each(self, estimators: Sequence[Any], x: Any) -> np.ndarray:
        """A row of predictions for each estimator."""
        return np.array([self.predict(self.fit(estimator), x) for estimator in estimators])

    def predict_along(self, estimators: Sequence[Any], x: Any) -> np.ndarray:
        """`predict_each` for a named learner's own grid, along which some can share their work.

        A classifier's training set must have two classes.
        """
        first = estimators[0]
        if isinstance(first, Ridge):
            # It takes a penalty for each target, and forms the features' products only once.
            ridge = deepcopy(first).set_params(alpha=np.array([each.alpha for each in estimators]))
            ridge.fit(self._x.copy(), np.tile(self._y[:, None], len(estimators)), **self._weights)
            return self._centre + self._unit * ridge.predict(self.scaled(x)).T
        if isinstance(first, LogisticRegression):
            # Along the path of C, each fit starts from the one before.
            model, scaled = deepcopy(first).set_params(warm_start=True), self.scaled(x)
            predicted = []
            for each in estimators:
                model.set_params(C=each.C).fit(self._x, self._y, **self._weights)
                predicted.append(model.predict(scaled))
            return np.array(predicted)
        is_knn = isinstance(first, KNeighborsClassifier | KNeighborsRegressor)
        if is_knn and first.weights == "uniform":
            # The first has the most neighbours, and the others' are the nearest of those.
            distances, rows = self.fit(first).kneighbors(self.scaled(x))
            counts = np.array([each.n_neighbors for each in estimators])
            # Among rows that are equally far, a search for fewer may find others.
            if not np.isclose(distances[:, counts[1:] - 1], distances[:, counts[1:]]).any():
                return np.array([self._vote(self._y[rows[:, :count]]) for count in counts])
        return self.predict_each(estimators, x)

    def _vote(self, near: np.ndarray) -> np.ndarray:
        if self._regresses:
            return self._centre + self._unit * near.mean(axis=1)
        classes = np.unique(near)
        return classes[(near == classes[:, None, None]).sum(axis=2).argmax(axis=0)]
