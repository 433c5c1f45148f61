"""Learners that fit many splits of one data set at once. Each is a named learner, only quicker.

They predict a matrix as metrics take it. A row that a split lists twice counts twice.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit, softmax

from foldwise.data.dataset import Dataset
from foldwise.learners.evaluate import Fit
from foldwise.splits.dealt import fold_numbers
from foldwise.splits.split import Split
from foldwise.tree.options import TreeOptions

# These bound memory, and change no number.
_MOST_SPLITS, _MOST_VALUES = 200, 1_000_000
_MOST_NEWTON_STEPS, _CONVERGED = 40, 1e-7


@dataclass(frozen=True)
class BatchFitter(ABC):
    """The target holds the codes of so many ``classes`` or, if that is 0, numbers."""

    classes: int
    scores: bool = False  # whether the classes' probabilities are wanted

    @abstractmethod
    def predict(
        self, data: Dataset, weights: np.ndarray, splits: Sequence[Split]
    ) -> Iterable[np.ndarray]:
        """For each split's test rows. ``weights`` counts the first rows in each training set."""

    def stream(self, data: Any, splits: Iterable[Split]) -> Iterator[Fit]:
        left, size = iter(splits), np.clip(_MOST_VALUES // len(data.target), 1, _MOST_SPLITS)
        while block := list(islice(left, size)):
            yield from map(Fit, block, self.predict(data, counts(block), block))


def counts(splits: Sequence[Split]) -> np.ndarray:
    """How often each row is in each training set, up to the last row that is in any."""
    rows = np.concatenate([train for train, _ in splits]).max() + 1
    return np.array([np.bincount(train, minlength=rows) for train, _ in splits], float)


@dataclass(frozen=True)
class BatchedTree(BatchFitter):
    """The CV-pruned tree, with one sort for many splits."""

    folds: int = 10
    options: TreeOptions = field(default_factory=TreeOptions)

    def predict(
        self, data: Dataset, weights: np.ndarray, splits: Sequence[Split]
    ) -> Iterator[np.ndarray]:
        # Here, so that other learners' jobs do not spend a second on importing numba.
        from foldwise.tree.batch import fit_splits

        fold = self._inner_folds(data, weights)
        found = fit_splits(data.X, data.target, self.classes, weights, fold, self.options)
        for (train, test), guess, leaf in zip(splits, *found, strict=True):
            if not self.scores:
                yield guess[None, test]
                continue
            tally = np.zeros((self.classes, leaf.max() + 1))
            np.add.at(tally, (data.target[train], leaf[train]), 1)
            held = tally[:, leaf[test]]
            yield np.vstack([guess[test], held / held.sum(axis=0)])

    def _inner_folds(self, data: Dataset, weights: np.ndarray) -> np.ndarray:
        """A training set's units go to its folds in turn, so copies of a row stay together."""
        unit = data.dependence.unit[: weights.shape[1]]
        present = np.zeros((len(weights), unit.max() + 1), bool)
        chosen, row = weights.nonzero()
        present[chosen, unit[row]] = True
        return (present.cumsum(axis=1) - 1).take(unit, 1) % self.folds


class BatchedClassifier(BatchedTree):
    """With the shuffled, stratified folds of a `CVTreeClassifier` whose ``random_state`` is 0."""

    def _inner_folds(self, data: Dataset, weights: np.ndarray) -> np.ndarray:
        fold, rng = np.zeros(weights.shape, np.int64), np.random.RandomState()
        for numbers, times in zip(fold, weights, strict=True):
            rng.seed(0)
            train = np.flatnonzero(times)
            numbers[train] = fold_numbers(data.target[train], self.folds, rng)
        return fold


class BatchedNearest(BatchFitter):
    """The nearest-neighbour rule on standardised features."""

    def predict(
        self, data: Dataset, weights: np.ndarray, splits: Sequence[Split]
    ) -> Iterator[np.ndarray]:
        x, variances = _standardised(data.X, weights)
        for (train, test), variance in zip(splits, variances, strict=True):
            known, step = x.take(train, 0), max(_MOST_VALUES // len(train), 1)
            parts = (x.take(test[at : at + step], 0) for at in range(0, len(test), step))
            nearest = [
                cdist(part, known, "sqeuclidean", w=1 / variance).argmin(1) for part in parts
            ]
            guess = data.target[None, train[np.concatenate(nearest)]]
            yield np.vstack([guess, guess == np.c_[: self.classes]]) if self.scores else guess


class BatchedLinear(BatchFitter):
    """Logistic regression, or ridge, on standardised features with a penalty of 1."""

    def predict(
        self, data: Dataset, weights: np.ndarray, splits: Sequence[Split]
    ) -> Iterator[np.ndarray]:
        x, variances = _standardised(data.X, weights)
        y = outputs(data.target[: weights.shape[1]], self.classes)
        # To penalise a slope by its feature's variance is to standardise that feature.
        said = newton(x[: y.shape[1]], y, weights, x, bool(self.classes), variances)
        for (_, test), own in zip(splits, said, strict=True):
            part = with_labels(own[:, test]) if self.classes else own[:, test]
            yield part if self.scores else part[:1]


def outputs(target: np.ndarray, classes: int) -> np.ndarray:
    """One row, or an indicator for each of three or more classes."""
    return 1.0 * (target == np.c_[:classes] if classes > 2 else target[None])


def with_labels(chances: np.ndarray) -> np.ndarray:
    """The likeliest class, above each class's probability. One row is that of the second of two."""
    chances = np.vstack([1 - chances, chances]) if len(chances) == 1 else chances / chances.sum(0)
    return np.vstack([chances.argmax(axis=0), chances])


def newton(
    x: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    new: np.ndarray,
    classes: bool,
    penalties: np.ndarray | float = 1.0,
    steps: int = _MOST_NEWTON_STEPS,
) -> np.ndarray:
    """Penalised linear models of ``y`` (outputs, rows), as (splits, outputs, new rows)."""
    x, new = (np.column_stack([part, np.ones(len(part))]) for part in (x, new))
    (splits, rows), outs, width = weights.shape, len(y), x.shape[1]
    products = (x[:, :, None] * x[:, None]).reshape(rows, -1)
    penalty = np.full((splits, outs, width), 1e-6)
    penalty[..., :-1] = np.expand_dims(penalties, 1) if np.ndim(penalties) else penalties
    beta, size = np.zeros(penalty.shape), outs * width

    def mean_at(part: np.ndarray) -> np.ndarray:
        linear = (beta.reshape(-1, width) @ part.T).reshape(splits, outs, -1)
        return linear if not classes else expit(linear) if outs == 1 else softmax(linear, axis=1)

    for _ in range(steps if classes else 1):
        mean = mean_at(x)
        slope = mean[:, None] * (np.eye(outs)[..., None] - mean[:, :, None]) if classes else 1
        curvature = (weights[:, None, None] * slope).reshape(-1, rows) @ products
        curvature = curvature.reshape(splits, outs, outs, width, width).swapaxes(2, 3)
        curvature = curvature.reshape(splits, size, size)
        curvature[:, range(size), range(size)] += penalty.reshape(splits, size)
        gradient = (weights[:, None] * (y - mean)) @ x - beta * penalty
        step = np.linalg.solve(curvature, gradient.reshape(splits, size, 1)).reshape(beta.shape)
        beta += step
        if abs(step).max() < _CONVERGED:
            break
    return mean_at(new)


def _standardised(x: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The features, scaled once, and their variances within each training set."""
    known = x[: weights.shape[1]]
    spread = np.where(np.ptp(known, axis=0) > 0, known.std(axis=0), 1)
    x, shares = (x - known.mean(axis=0)) / spread, weights / weights.sum(axis=1, keepdims=True)
    variances = shares @ np.square(x[: len(known)]) - np.square(shares @ x[: len(known)])
    # As in scikit-learn, a constant feature keeps its own unit.
    return x, np.where(variances > 1e-12, variances, spread**-2.0)
