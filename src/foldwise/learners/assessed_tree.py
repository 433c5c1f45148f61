"""The CV-pruned tree under assessment."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from foldwise.data.dataset import Dataset
from foldwise.learners.assessed import Assessed
from foldwise.learners.batched import BatchedClassifier
from foldwise.learners.evaluate import Fit
from foldwise.metrics.costs import regret_of, suits_a_tree
from foldwise.splits.split import Split

# A batch saves each fit's checks and sort. With more rows, threads save more.
_MOST_BATCHED_ROWS = 2_000


class AssessedTree(Assessed):
    """It takes any table as it is, and warns only of what the doubts have already settled."""

    def grown_for(self, costs: np.ndarray, labels: list[Any]) -> Self:
        """The named tree is, if every class has a mistake to avoid."""
        regret = regret_of(costs)
        if self.learner is None or self.estimator.loss is not None or not suits_a_tree(regret):
            return self
        loss = pd.DataFrame(regret, labels, labels)
        return replace(self, estimator=clone(self.estimator).set_params(loss=loss))

    def for_costs(self, costs: np.ndarray) -> Self:
        """A loss that the user gave it is a rule of its own."""
        given = self.learner.params.get("loss") if self.learner else self.estimator.loss
        return super().for_costs(costs) if given is None else self

    def stream(self, data: Any, splits: Iterable[Split], in_order: bool = True) -> Iterator[Fit]:
        X = data.X
        is_plain = isinstance(X, pd.DataFrame) and {*map(str, X.dtypes)} <= {"float64", "int64"}
        if is_plain and isinstance(self.estimator.categorical_features, str):
            data = replace(data, X=X.to_numpy(float))  # The same to the tree, and faster.
        suits_a_batch = self._suits_a_batch(data)

        def can_batch(split: Split) -> bool:
            # The estimator deals its folds by the order of the rows.
            return suits_a_batch and bool((np.diff(split.train) > 0).all())

        with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
            for are_batched, run in groupby(splits, can_batch):
                if are_batched:
                    options = self.estimator._options()
                    batch = BatchedClassifier(len(data.labels), bool(self.scores), options=options)
                    yield from batch.stream(data, run)
                else:  # In threads, since it releases the GIL.
                    yield from self._in_parallel(self.fit_split, data, run, in_order, threads=True)

    def _suits_a_batch(self, data: Dataset) -> bool:
        """Whether the batch engine grows the very tree that the estimator would, and sooner."""
        is_named = self.learner is not None and self.learner.is_tree
        if not (is_named and self.classifies and self.estimator.loss is None):
            return False
        # The estimator alone reads, or refuses, anything but a plain matrix.
        X = data.X
        if type(X) is not np.ndarray or X.ndim != 2 or X.dtype.kind not in "fi" or not X.size:
            return False
        if len(X) > _MOST_BATCHED_ROWS or data.weights is not None:
            return False
        # The estimator breaks ties by the order of the classes.
        return data.dependence.is_independent and data.labels == np.unique(data.y).tolist()

    def build(self, X: Any, rows: int) -> Any:
        return clone(self.estimator)

    def imputation(self) -> str:
        if self.estimator.missing == "surrogate":
            return "not imputed, but sent on by surrogate splits"
        return "not imputed: each split of the tree learned a side for them"

    def final_tree(self, data: Dataset) -> dict[str, Any]:
        with warnings.catch_warnings(action="ignore"):
            tree = self.fit(data, np.arange(len(data.y)))
        return {
            "rules": tree.rules(),
            "branches": [branch._asdict() for branch in tree._branches(digits=4)],
            "leaves": int(tree.n_leaves_),
            "alpha": float(tree.alpha_),
            "least_cv_error": float(tree.cv_curve_["cv_error"].min()),
            "measure": tree._measure,
            "cv_curve": tree.cv_curve_.drop(columns="alpha_to").to_dict("list"),
        }
