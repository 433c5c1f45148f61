"""Tell a learner that scikit-learn can drive from one that needs a `Runner`."""

from contextlib import suppress
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import get_tags

from foldwise.errors import InputError
from foldwise.learners.answers import as_matrix
from foldwise.learners.catalogue import Learner
from foldwise.learners.estimators import import_object
from foldwise.learners.program import Program
from foldwise.learners.runners import Function, Plain, Runner, Task, fits_and_predicts
from foldwise.learners.survival import is_for_survival


def runner_of(learner: Learner) -> Runner | None:
    """None for an estimator of scikit-learn, and for what is no learner at all."""
    if learner.is_named:
        return None
    if learner.is_command:
        return Program(learner.name)
    source = import_object(learner.name) if isinstance(learner.name, str) else learner.name
    runner: Runner | None = None
    if fits_and_predicts(source):
        runner = Function(source, dict(learner.params))
    elif (model := _plain_model(source, learner)) is not None:
        runner = Plain(model)
    if runner and learner.grid:
        raise InputError(
            f"{runner.name} is no scikit-learn estimator, so it takes no grid. Tune it inside its "
            "own fit, or compare its settings as learners of their own."
        )
    return runner


def _plain_model(source: Any, learner: Learner) -> Any:
    is_made = callable(source) and (isinstance(source, type) or not hasattr(source, "fit"))
    with suppress(Exception):
        if _has_a_type(source() if is_made else source):
            return None
    is_plain_class = isinstance(source, type) and _fits(source)
    try:
        if is_made:
            return model if _fits(model := source(**learner.params)) else None
        if not _fits(source):
            return None
        model = deepcopy(source)
        return model.set_params(**learner.params) if learner.params else model
    except Exception as error:
        if is_made and (not is_plain_class or hasattr(source, "__sklearn_tags__")):
            return None  # It is reported as an estimator that cannot be made.
        raise InputError(
            f"A new {learner.recipe.path} cannot be made for each fit ({error}). Check its "
            "parameters, or make it inside a function (X_train, y_train, X_test)."
        ) from error


def _fits(model: Any) -> bool:
    return hasattr(model, "fit") and hasattr(model, "predict")


def _has_a_type(model: Any) -> bool:
    """Whether it says what it is, such as a classifier."""
    return get_tags(model).estimator_type is not None or is_for_survival(model)


class Deferred(BaseEstimator):
    """A runner as an estimator, for a study. Each `predict` makes the fit again."""

    def __init__(self, runner: Any, regresses: bool, random_state: int | None = None) -> None:
        self.runner, self.regresses, self.random_state = runner, regresses, random_state

    def fit(self, X: Any, y: Any) -> "Deferred":
        self.X_, self.y_ = X, y
        return self

    def predict(self, X: Any) -> Any:
        task = Task(self.X_.copy(), self.y_.copy(), X, self.random_state or 0)
        classes = np.unique(self.y_)
        labels = None if self.regresses else classes.tolist()
        said = as_matrix(self.runner.answer(task), len(X), labels, np.arange(len(classes)))[0]
        return said if self.regresses else classes[said.astype(int)]
