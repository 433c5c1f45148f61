"""The quickest way to fit a study's learner to the splits of one sample."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from foldwise.data.dataset import Dataset
from foldwise.errors import InputError
from foldwise.learners.assessed import Assessed
from foldwise.learners.batched import BatchedLinear, BatchedNearest, BatchedTree
from foldwise.learners.catalogue import LINEAR, NEAREST, Learner
from foldwise.learners.encoding import behind_encoder
from foldwise.learners.evaluate import Fit, Fitter
from foldwise.learners.foreign import Foreign
from foldwise.learners.making import make_fitter
from foldwise.learners.tuning import tuned_estimator
from foldwise.metrics.metric import Metric
from foldwise.splits.split import Split
from foldwise.tree.options import TreeOptions

# Beyond these, scikit-learn's solver needs less time and memory.
_MOST_COEFFICIENTS, _MOST_PRODUCTS = 100, 20_000_000


@dataclass(frozen=True, kw_only=True)
class Studied(Assessed):
    """As in an assessment, but tuned with the study's folds, which keep a row's copies together."""

    folds: int
    # By the rows of a training set. To build an estimator can take as long as to fit it.
    _unfitted: dict[int, Any] = field(default_factory=dict, init=False, compare=False)

    def build(self, X: Any, rows: int) -> Any:
        if rows not in self._unfitted:
            self._unfitted[rows] = self._build(X, rows)
        return deepcopy(self._unfitted[rows])

    def _build(self, X: Any, rows: int) -> Any:
        assert self.learner
        if self.learner.is_tree:
            return tuned_estimator(self.learner, rows=rows).set_params(cv=self.folds)
        model = tuned_estimator(self.learner, rows=rows, seed=self.seed, folds=self.folds)
        return model if _is_plain(X) else behind_encoder(model, X)

    def _has_units(self, data: Dataset, train: np.ndarray) -> bool:
        return super()._has_units(data, train) or len(np.unique(train)) < len(train)


@dataclass(frozen=True)
class Decided:
    """A foreign learner gives all that it has, and the study takes what it asked for."""

    learner: Foreign

    def stream(self, data: Any, splits: Iterable[Split]) -> Iterator[Fit]:
        for fit in self.learner.stream(data, splits):
            yield fit._replace(predicted=self.learner.decided(data, fit.predicted))


def study_fitter(
    learner: Learner, data: Dataset, metrics: list[Metric], folds: int, seed: int
) -> Fitter:
    classes, needing = len(data.labels or []), [metric for metric in metrics if metric.needs_scores]
    if isinstance(data.X, np.ndarray):
        if learner.is_tree and not data.dependence.in_time:
            return BatchedTree(classes, bool(needing), folds, TreeOptions(**learner.params))
        size = (data.X.shape[1] + 1) * (classes if classes > 2 else 1)
        small = size <= _MOST_COEFFICIENTS and data.dependence.rows * size**2 <= _MOST_PRODUCTS
        if (learner == NEAREST or (learner == LINEAR and small)) and _is_plain(data.X):
            return (BatchedLinear if learner == LINEAR else BatchedNearest)(classes, bool(needing))
    base = make_fitter(learner.described(), seed, classes=bool(classes))
    if isinstance(base, Foreign):
        base = _probed(base, data) if needing else replace(base, classifies=bool(classes))
    if base.classifies != bool(classes):
        kind = "classifier" if classes else "regressor"
        raise InputError(
            f"The problem needs a {kind}, and {base.name} is none. Choose another learner or, for "
            "a file, set the problem's task."
        )
    for metric in needing:
        if not base.score_method(metric.needs == "probabilities"):
            raise InputError(
                f"The metric {metric.name} needs {metric.needs}, and {base.name} gives none. "
                "Choose another metric or learner."
            )
    scores = base.score_method(probabilities=False) if needing else None
    if isinstance(base, Foreign):
        return Decided(replace(base, scores=scores))
    given = {item.name: getattr(base, item.name) for item in fields(base)}
    given["scores"] = scores
    return Studied(**given, folds=folds)


def _probed(learner: Foreign, data: Dataset) -> Foreign:
    whole = Split(np.arange(data.dependence.rows), np.arange(data.dependence.rows))
    return learner.probed(data, [whole], lambda split: learner.fit_split(data, split).predicted)


def _is_plain(X: Any) -> bool:
    return isinstance(X, np.ndarray) and not np.isnan(X).any()
