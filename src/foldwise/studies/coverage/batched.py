"""A stable learner and a booster that fit all splits of a data set at once, as matrix products.

Each takes features (rows, d), targets (outputs, rows), a weight for each split and row, and new
features, and gives (splits, outputs, new rows). For classes the outputs are probabilities.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from foldwise.data.dataset import Data
from foldwise.learners.batched import counts, newton, outputs, with_labels
from foldwise.learners.evaluate import Fit
from foldwise.splits.split import Split

_NEWTON_STEPS = 6
_ROUNDS, _RATE, _CUTS = 30, 0.3, 7


def linear(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, new: np.ndarray, classes: bool
) -> np.ndarray:
    """Ridge, or logistic regression for each class against the rest, with a penalty of 1."""
    each = (newton(x, output[None], weights, new, classes, steps=_NEWTON_STEPS) for output in y)
    return np.concatenate(list(each), axis=1)


def booster(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, new: np.ndarray, classes: bool
) -> np.ndarray:
    """Boosted stumps under squared loss, which cut at the octiles of the features.

    Every sum is of numbers `_on_grid`, so cuts and scores that tie do so on every processor.
    """
    cuts = np.quantile(x, np.arange(1, _CUTS + 1) / (_CUTS + 1), axis=0)
    left, new_left = (1.0 * (part[:, None] <= cuts).reshape(len(part), -1) for part in (x, new))
    rows, each, y = weights.sum(axis=1)[:, None], np.arange(len(weights)), _on_grid(y)
    share = weights @ left / rows
    spread = rows * share * (1 - share)
    # A cut with an empty side gains nothing.
    spread = np.where(spread > 0, spread, np.inf)[:, None]
    offset = _on_grid(weights @ y.T / rows)[..., None]
    residual = weights[:, None] * (y - offset)
    steps = np.zeros((len(weights), len(y), len(left.T)))
    for _ in range(_ROUNDS):
        sums = (residual.reshape(-1, len(x)) @ left).reshape(steps.shape)
        best = (sums**2 / spread).sum(axis=1).argmax(axis=1)
        step = _on_grid(_RATE * (sums / spread)[each, :, best])
        mean_step = _on_grid(step * share[each, best, None])[..., None]
        steps[each, :, best] += step
        offset -= mean_step
        residual -= weights[:, None] * (step[..., None] * left.T[best][:, None] - mean_step)
    fitted = offset + steps @ new_left.T
    return fitted.clip(0.02, 0.98) if classes else fitted


def _on_grid(values: np.ndarray) -> np.ndarray:
    """Multiples of 2⁻³⁰. Sums of them below 2²³ are exact, in whatever order they are taken."""
    return np.rint(values * 2**30) / 2**30


@dataclass(frozen=True)
class Batched:
    """``classes`` is their number, or 0 for a regression."""

    learn: Callable[..., np.ndarray]
    classes: int

    def stream(self, data: Data, splits: Iterable[Split]) -> Iterator[Fit]:
        splits = list(splits)
        weights = counts(splits)
        if (sampling := getattr(data, "weights", None)) is not None:
            weighted = weights * sampling[: weights.shape[1]]
            weights = weighted * (weights.sum(axis=1) / weighted.sum(axis=1))[:, None]
        y = outputs(data.y[: weights.shape[1]], self.classes)
        said = self.learn(data.X[: y.shape[1]], y, weights, data.X, bool(self.classes))
        for split, on_all_rows in zip(splits, said, strict=True):
            part = on_all_rows[:, split.test]
            yield Fit(split, with_labels(part) if self.classes else part)
