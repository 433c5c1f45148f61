"""Any scikit-learn classifier, treated as the tree is: the same folds pick from its grid."""

import warnings
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from foldwise.errors import InputError
from foldwise.seeds import generator
from foldwise.study.catalogue import Learner
from foldwise.study.entries import listing
from foldwise.study.learners import candidates, unset_seeds
from foldwise.study.problems import make_problem
from foldwise.study.risk import estimate_risk
from foldwise.study.samples import Samples, as_columns
from foldwise.study.setting import Setting

Predict = Callable[[np.ndarray], np.ndarray]


class Grid:
    """A learner's candidates, for CV with ``folds`` folds of ``n_train`` points."""

    def __init__(self, learner: Learner, n_train: int, folds: int) -> None:
        self.rows = n_train * (folds - 1) // folds
        self.points, self._estimators = zip(*candidates(learner, self.rows), strict=True)
        self._unseeded = [unset_seeds(estimator) for estimator in self._estimators]
        self._standardise, self._folds = learner.recipe.standardise, folds

    def seed(self, state: int) -> None:
        for estimator, keys in zip(self._estimators, self._unseeded, strict=True):
            estimator.set_params(**dict.fromkeys(keys, state))

    def cv_errors(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Each candidate's errors, pooled over the folds. Row i is in fold ``i % folds``."""
        errors = np.zeros(len(self.points), int)
        for fold in range(self._folds):
            held = np.arange(len(y)) % self._folds == fold
            scale = self._scaling(x[~held])
            train, test = scale(x[~held]), scale(x[held])
            for at in range(len(errors)):
                errors[at] += np.count_nonzero(self._fit(at, train, y[~held])(test) != y[held])
        return errors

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
        if y.min() == y.max():
            # Many estimators refuse such a set, but no fold may be dropped.
            warnings.warn("A training set has one class, so that class is predicted.", stacklevel=1)
            return lambda new: np.full(len(new), y[0])
        # Copies keep an estimator that works in place from changing the next one's data.
        model = deepcopy(self._estimators[at])
        model.fit(x.copy(), y.astype(np.int64))

        def predict(new: np.ndarray) -> np.ndarray:
            labels = np.asarray(model.predict(new.copy()))
            if labels.shape != (len(new),) or not ((labels == 0) | (labels == 1)).all():
                raise ValueError("predict must return one label, 0 or 1, for each point")
            return labels

        return predict


def estimator_fitter(
    setting: Setting, learner: Learner, folds: int, seed: int
) -> Callable[[Samples], dict[str, np.ndarray]]:
    problem, grid = make_problem(setting), Grid(learner, setting.n_train, folds)

    def measure(samples: Samples, at: int) -> dict[str, Any]:
        x, y, experiment = samples.x_train[at], samples.y_train[at], samples.experiment[at]
        grid.seed(int(generator(seed, setting.name, "learner", experiment).integers(2**31)))
        errors = grid.cv_errors(x, y)
        best = int(errors.argmin())
        predict = grid.fit(best, x, y)
        return {
            "e2_train": errors[best] / setting.n_train,
            "e2_test": np.mean(predict(samples.x_test[at]) != samples.y_test[at]),
            "resubstitution": np.mean(predict(x) != y),
            **estimate_risk(predict, problem, setting, seed, experiment),
            "leaves": np.nan,
            "alpha": np.nan,
            "choice": listing(grid.points[best]),
        }

    def watch(samples: Samples, at: int) -> dict[str, Any]:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                row = measure(samples, at)
            except Exception as error:
                index = samples.experiment[at]
                raise InputError(
                    f"{learner.label} failed in experiment {index} of {setting.name}: "
                    f"{type(error).__name__}: {error}\nNo experiment is dropped or drawn again, so "
                    "change the learner or the setting. To replay this one, call foldwise.simulate "
                    f"with seed={seed}, first={index}, experiments=1."
                ) from error
        return row | {"warnings": len(caught), "first_warning": _brief(caught[0]) if caught else ""}

    def measure_all(samples: Samples) -> dict[str, np.ndarray]:
        # More threads slow such small fits, and would let the machine decide the last digits.
        # `candidates` has checked the parameters once and for all.
        with threadpool_limits(1), config_context(skip_parameter_validation=True):
            return as_columns(watch(samples, at) for at in range(len(samples.experiment)))

    return measure_all


def _brief(warning: warnings.WarningMessage) -> str:
    first_line = str(warning.message).strip().partition("\n")[0]
    return f"{warning.category.__name__}: {first_line[:200]}"
