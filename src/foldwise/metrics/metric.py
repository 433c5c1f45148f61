"""A metric gives each row a value, whose mean is the metric. Intervals are made from those.

For a loss, the value is the loss. For a metric such as the AUC, it is the metric plus the row's
influence on it. Classes are codes from 0. Predictions are a matrix with a column for each row:
first the predicted class or number and then, if a metric needs them, a score for each class. For
the time to an event they are a risk and, if a metric needs it, the event's chance by some time.
"""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from foldwise.metrics.censoring import life_table

Loss = Callable[..., np.ndarray]
_MOST_GUESSES = 50

# The most that a learner gives. Each kind can stand for those before it.
Offer = Literal["labels", "scores", "probabilities"]
OFFERS: tuple[Offer, ...] = ("labels", "scores", "probabilities")


class Sample(NamedTuple):
    """What a metric of a whole sample may need to know of its rows."""

    weights: np.ndarray  # positive, with a mean of 1
    fold: np.ndarray | None = None  # scores are ranked only against those of the same fold's model
    block: np.ndarray | None = None  # what a jackknife leaves out together


def effective_rows(weights: np.ndarray) -> float:
    """Kish's number of equal rows that these are worth."""
    if not weights.any():
        return 0
    weights = weights / weights.max()
    return float(weights.sum() ** 2 / (weights @ weights))


@dataclass(frozen=True)
class Metric:
    name: str
    # What a learner must predict.
    needs: Literal["labels", "scores", "probabilities", "numbers", "risks", "chances"]
    # Each row's value, from the truth, what the metric needs and, unless it `is_mean`, a `Sample`.
    loss: Loss
    range: tuple[float, float]
    _: KW_ONLY
    title: str = ""
    scale: Literal["share", "log", "plain"] = "log"  # on which its interval is formed
    is_mean: bool = True  # whether a row's value is its own loss, whatever the other rows are
    # The most Bernoulli trials that a share can be worth: from the truth, what the metric needs,
    # its value and the weights.
    trials: Callable[[Any, Any, float, Any], float] = lambda *given: effective_rows(given[-1])
    is_gain: bool = False  # whether larger row values are better
    # From the mean row value to the number that users know, such as its root. It is monotone.
    shown: Callable[[float], float] = float
    # A constant guess can make it perfect, so beating one says nothing.
    one_sided: bool = False
    binomial: bool = False  # whether it counts successes in exactly its ``trials``
    is_of_one_class: bool = False  # whether it is about the positive class
    is_over_classes: bool = False  # a mean over them, so the commonest is the best constant
    percent: bool = False  # whether users know it as a percentage
    positive: int | None = None  # the code of the class that it is about, if it is of one
    widening: float = 1  # of its variance in CV, where small folds make its estimate rough
    ideal: float | None = None  # the best value, where neither larger nor smaller is better
    by_jackknife: bool = False
    at: float | None = None  # the time by which it asks for the event

    @property
    def is_of_events(self) -> bool:
        return self.needs in ("risks", "chances")

    @property
    def needs_scores(self) -> bool:
        return self.needs in ("scores", "probabilities")

    @property
    def larger_is_better(self) -> bool:
        return self.is_gain == (self.shown(1) > self.shown(0))

    def part(self, predicted: np.ndarray) -> np.ndarray:
        """What ``loss`` takes of a matrix of predictions."""
        if self.needs == "chances":
            return predicted[1]
        return predicted[1:] if self.needs_scores else predicted[0]

    def values(
        self,
        truth: np.ndarray,
        predicted: np.ndarray,
        fold: Any = None,
        weights: np.ndarray | None = None,
        block: Any = None,
    ) -> np.ndarray:
        """Each row's value. A weight scales its distance from their mean, the metric."""
        if weights is None:
            return self._unscaled(truth, predicted, Sample(np.ones(len(truth)), fold, block))
        counted = weights > 0
        fold, block = (part if part is None else part[counted] for part in (fold, block))
        sample = Sample(weights[counted] / weights[counted].mean(), fold, block)
        unscaled = self._unscaled(truth[counted], predicted[:, counted], sample)
        values = np.full(len(truth), np.average(unscaled, weights=sample.weights))
        values[counted] += (unscaled - values[0]) * weights[counted] / weights.mean()
        return values

    def _unscaled(self, truth: np.ndarray, predicted: np.ndarray, sample: Sample) -> np.ndarray:
        if self.is_mean:
            return self.loss(truth, self.part(predicted))
        return self.loss(truth, self.part(predicted), sample)

    def constant(self, target: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """The best prediction that ignores the features, for each row."""
        if self.is_of_events:
            rows = slice(None) if weights is None else weights > 0
            table = life_table(target[rows], None if weights is None else weights[rows])
            guesses = [[0, 1 - table.event_free_at(self.at or 0)]]
        elif self.needs == "numbers":
            guesses = [[np.average(target, weights=weights)], [_median(target, weights)]]
        else:
            sizes = np.bincount(target, weights)
            common = np.argsort(-sizes, kind="stable")
            shares = list(sizes / sizes.sum()) if self.needs_scores else []
            is_commonest = self.one_sided or self.is_over_classes or self.needs_scores
            tried = 1 if is_commonest else _MOST_GUESSES
            guesses = [[code, *shares] for code in common[:tried]]
        matrices = (np.tile(np.array(guess, float)[:, None], len(target)) for guess in guesses)
        if len(guesses) == 1:
            return next(matrices)

        def value(guess: np.ndarray) -> float:
            # To 12 digits, so that a tie goes to the first guess on every machine.
            return float(f"{self.values(target, guess, weights=weights).mean():.12g}")

        return (max if self.is_gain else min)(matrices, key=value)

    def difference(self) -> "Metric":
        """The metric of one learner's row values less another's."""
        low, high = self.range
        return replace(
            self, range=(low - high, high - low), scale="plain", shown=float, binomial=False
        )


def _median(values: np.ndarray, weights: np.ndarray | None) -> float:
    if weights is None:
        return float(np.median(values))
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))


ZERO_ONE = Metric(
    "zero-one",
    "labels",
    lambda truth, guess: truth != guess,
    (0, 1),
    title="error",
    scale="share",
    binomial=True,
    percent=True,
)
ABSOLUTE = Metric(
    "absolute",
    "numbers",
    lambda truth, guess: np.abs(truth.astype(float) - guess),
    (0, math.inf),
    title="mean absolute error",
)
SQUARED = Metric(
    "squared",
    "numbers",
    lambda truth, guess: np.square(truth.astype(float) - guess),
    (0, math.inf),
    title="mean squared error",
)
METRICS = {metric.name: metric for metric in (ZERO_ONE, ABSOLUTE, SQUARED)}
