"""Functions and plain objects as learners. A runner fits once, and predicts once."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from foldwise.errors import InputError
from foldwise.learners.answers import PREDICTION, Answer
from foldwise.learners.estimators import seeded


class Task(NamedTuple):
    """One fit. A learner is given the seed and what follows it only if it asks for them."""

    X_train: Any
    y_train: np.ndarray
    X_test: Any
    seed: int
    weights: np.ndarray | None = None
    groups: np.ndarray | None = None
    at: float | None = None
    target: str = "y"
    log: Path | None = None


# What Python code calls each of a task's optional parts.
_KEYWORDS = {"seed": "seed", "weights": "sample_weight", "groups": "groups", "at": "at"}


class Runner(ABC):
    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def takes(self, part: str) -> bool:
        """Whether it asks for the task's field of this name."""

    @abstractmethod
    def answer(self, task: Task) -> Answer: ...

    def _keywords(self, task: Task) -> dict[str, Any]:
        return {word: getattr(task, part) for part, word in _KEYWORDS.items() if self.takes(part)}


@dataclass(frozen=True)
class Function(Runner):
    """``function(X_train, y_train, X_test, **params)`` returns the predictions."""

    function: Callable[..., Any]
    params: dict[str, Any]

    @property
    def name(self) -> str:
        inner = getattr(self.function, "func", self.function)
        return getattr(inner, "__name__", type(inner).__name__).strip("<>")

    def takes(self, part: str) -> bool:
        is_fixed = _KEYWORDS[part] in {**self.params, **getattr(self.function, "keywords", {})}
        return _has_parameter(self.function, _KEYWORDS[part]) and not is_fixed

    def answer(self, task: Task) -> Answer:
        said = self.function(*task[:3], **self.params, **self._keywords(task))
        return as_answer(said, task)


@dataclass(frozen=True)
class Plain(Runner):
    """An object with ``fit`` and ``predict``. Each fit is made by a copy of it."""

    model: Any

    @property
    def name(self) -> str:
        return type(self.model).__name__

    def takes(self, part: str) -> bool:
        return _has_parameter(self.model.fit, _KEYWORDS[part])

    def answer(self, task: Task) -> Answer:
        model = self.fitted(task)
        found = as_answer(model.predict(task.X_test), task)
        for method in ("predict_proba", "decision_function"):
            if hasattr(model, method) and PREDICTION in found and task.y_train.dtype.names is None:
                scores = as_array(getattr(model, method)(task.X_test))
                if scores.shape[1:] in ((), (1,)):  # Those of the later of two classes.
                    scores = scores.reshape(-1, 1)
                    scores = np.hstack([int(method == "predict_proba") - scores, scores])
                return {**found, **_by_class(scores, task, getattr(model, "classes_", None))}
        return found

    def copy(self, seed: int) -> Any:
        if hasattr(self.model, "__sklearn_clone__"):
            return seeded(self.model, seed)
        model = deepcopy(self.model)
        if getattr(model, "random_state", 0) is None:
            model.random_state = seed
        return model

    def fitted(self, *tasks: Task) -> Any:
        """One copy, after a fit to each of these."""
        model = self.copy(tasks[0].seed)
        for task in tasks:
            returned = model.fit(task.X_train, task.y_train, **self._keywords(task))
            # Most return themselves or nothing, and a few a new object that is the fitted one.
            model = returned if hasattr(returned, "predict") else model
        return model


def fits_and_predicts(function: Any) -> bool:
    """Whether it needs the three arguments of a `Function`. One that needs none makes a model."""
    if isinstance(function, type) or hasattr(function, "fit") or not callable(function):
        return False
    return _binds(function, 3) and not _binds(function, 0)


def _binds(function: Any, arguments: int) -> bool:
    with suppress(TypeError, ValueError):
        signature = inspect.signature(function)
        bind = signature.bind_partial if arguments else signature.bind
        bind(*range(arguments))
        return True
    return False


def _has_parameter(function: Any, name: str) -> bool:
    with suppress(TypeError, ValueError):
        return name in inspect.signature(function).parameters
    return False


def as_answer(said: Any, task: Task) -> Answer:
    if isinstance(said, pd.Series | pd.DataFrame) and isinstance(task.X_test, pd.DataFrame):
        index, wanted = said.index, task.X_test.index
        is_labelled = not index.equals(pd.RangeIndex(len(index))) and index.is_unique
        if is_labelled and len(index) == len(wanted) and set(index) == set(wanted):
            said = said.loc[wanted]
    if isinstance(said, dict):
        return {name: as_array(column) for name, column in said.items()}
    array = as_array(said)
    if array.ndim == 1 or array.shape[1:] == (1,):
        return {PREDICTION: array.ravel()}
    if array.ndim != 2:
        raise InputError(
            f"it returned a {type(said).__name__} with no row for each test row. Return the "
            "predictions, or a column for each class."
        )
    if hasattr(said, "columns") and not isinstance(said.columns, pd.RangeIndex):
        return {name: as_array(said[name]) for name in said.columns}
    return _by_class(array, task)


def _by_class(scores: np.ndarray, task: Task, classes: Any = None) -> Answer:
    classes = np.unique(task.y_train) if classes is None else classes
    if scores.shape[1] != len(classes):
        raise InputError(
            f"it gave {scores.shape[1]} columns for a training set of {len(classes):,} classes. "
            "Give one for each, in sorted order, or a data frame that names them."
        )
    return dict(zip(classes, scores.T, strict=True))


def as_array(said: Any) -> np.ndarray:
    """A tensor may lie on a GPU, and remember its gradient."""
    return np.asarray(said.detach().cpu() if hasattr(said, "detach") else said)
