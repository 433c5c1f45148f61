"""A scorer of scikit-learn as a metric. It scores a stand-in that repeats held-out predictions."""

import re
import warnings
from contextlib import suppress
from typing import Any

import numpy as np
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if

from foldwise.errors import InputError
from foldwise.metrics.functions import parameters
from foldwise.metrics.jackknife import finite, jackknife_metric
from foldwise.metrics.metric import Metric

# In the order in which they are offered to a scorer.
_NEEDS = {"predict": "labels", "predict_proba": "probabilities", "decision_function": "scores"}


class _Regressor(RegressorMixin, BaseEstimator):
    def predict(self, said: np.ndarray) -> np.ndarray:
        return said


class _Classifier(ClassifierMixin, BaseEstimator):
    """A stand-in that has only the one ``method``, and notes that it was asked."""

    def __init__(self, labels: np.ndarray, method: str) -> None:
        self.labels, self.method, self.classes_, self.was_asked = labels, method, labels, False

    def _answer(self, said: np.ndarray) -> np.ndarray:
        self.was_asked = True
        return said

    @available_if(lambda self: self.method == "predict")
    def predict(self, said: np.ndarray) -> np.ndarray:
        return self._answer(self.labels[said.astype(int)])

    @available_if(lambda self: self.method == "predict_proba")
    def predict_proba(self, said: np.ndarray) -> np.ndarray:
        return self._answer(said)

    @available_if(lambda self: self.method == "decision_function")
    def decision_function(self, said: np.ndarray) -> np.ndarray:
        return self._answer(said[:, 1] if len(self.labels) == 2 else said)


def scorer_name(entry: Any) -> str | None:
    """The name of the function inside a scorer, or None if it is not from ``make_scorer``."""
    if not (found := re.match(r"make_scorer\((\w*)", repr(entry))):
        return None
    return ("neg_" if "greater_is_better=False" in repr(entry) else "") + (found[1] or "score")


def finds_class_one(entry: Any) -> bool:
    """Whether it is a function of scikit-learn, or a scorer of one, that is about the label 1."""
    function = getattr(entry, "func", entry)
    if name := scorer_name(entry):
        function = getattr(metrics, name.removeprefix("neg_"), None)
        if "likelihood_ratio" in name:
            return True
    is_sklearns = getattr(function, "__module__", "").startswith("sklearn.")
    is_told = re.search(r"label|average=.?(macro|micro|weighted)", repr(entry))
    return is_sklearns and "pos_label" in parameters(function) and not is_told


def scorer_metric(
    scorer: Any, name: str, labels: np.ndarray | None, offer: str, is_reversed: bool = False
) -> Metric:
    """``offer`` is what the learners give beside labels. Two classes may change places."""
    method = "predict" if labels is None else _method(scorer, name, labels, offer)

    def statistic(truth: np.ndarray, said: np.ndarray, weights: np.ndarray | None) -> float:
        model = _Regressor() if labels is None else _Classifier(labels, method)
        more = {} if weights is None else {"sample_weight": weights}
        if is_reversed:
            truth, said = 1 - truth, 1 - said if method == "predict" else said[::-1]
        truth = truth if labels is None else labels[truth]
        return finite(name, lambda: scorer(model, said.T, truth, **more))

    return jackknife_metric(statistic, name, "numbers" if labels is None else _NEEDS[method], True)


def _method(scorer: Any, name: str, labels: np.ndarray, offer: str) -> str:
    taken = []
    for method in _NEEDS:
        model = _Classifier(labels, method)
        said = np.arange(len(labels)) if method == "predict" else np.eye(len(labels))
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            scorer(model, said, labels)
        if model.was_asked:
            taken.append(method)
    if offer == "probabilities" and taken == ["decision_function"]:
        raise InputError(
            f"The scorer {name} takes only decision_function, and foldwise keeps probabilities "
            "where a learner has them. Add 'predict_proba' to its response_method."
        )
    if offer == "scores" and "decision_function" in taken:
        return "decision_function"
    return next(iter(taken), "predict")
