"""A metric gives each row a value, whose mean is the metric. Intervals are made from those.

For a loss, the value is the loss. For a metric such as the AUC, it is the metric plus the row's
influence on it. Classes are codes from 0. Predictions are a matrix with a column for each row:
first the predicted class or number and then, if a metric needs them, a score for each class.
"""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal

import numpy as np

Loss = Callable[..., np.ndarray]
_MOST_GUESSES = 50


@dataclass(frozen=True)
class Metric:
    name: str
    needs: Literal["labels", "scores", "probabilities", "numbers"]  # what a learner must predict
    # Each row's value, from the truth and what the metric needs. Scores come with their folds.
    loss: Loss
    range: tuple[float, float]
    _: KW_ONLY
    title: str = ""
    scale: Literal["share", "log", "plain"] = "log"  # on which its interval is formed
    # The most Bernoulli trials that a share can be worth, from the arguments and mean of ``loss``.
    trials: Callable[[Any, Any, float], float] = lambda truth, *_: len(truth)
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

    @property
    def needs_scores(self) -> bool:
        return self.needs in ("scores", "probabilities")

    @property
    def larger_is_better(self) -> bool:
        return self.is_gain == (self.shown(1) > self.shown(0))

    def part(self, predicted: np.ndarray) -> np.ndarray:
        """What ``loss`` takes of a matrix of predictions."""
        return predicted[1:] if self.needs_scores else predicted[0]

    def values(self, truth: np.ndarray, predicted: np.ndarray, fold: Any = None) -> np.ndarray:
        """Each row's value. Scores are ranked only against those of the same ``fold``'s model."""
        if self.needs == "scores":
            return self.loss(truth, self.part(predicted), fold)
        return self.loss(truth, self.part(predicted))

    def constant(self, target: np.ndarray) -> np.ndarray:
        """The best prediction that ignores the features, for each row."""
        if self.needs == "numbers":
            guesses = [[target.mean()], [np.median(target)]]
        else:
            sizes = np.bincount(target)
            common = np.argsort(-sizes, kind="stable")
            shares = list(sizes / len(target)) if self.needs_scores else []
            is_commonest = self.one_sided or self.is_over_classes or self.needs_scores
            tried = 1 if is_commonest else _MOST_GUESSES
            guesses = [[code, *shares] for code in common[:tried]]
        matrices = (np.tile(np.array(guess, float)[:, None], len(target)) for guess in guesses)
        if len(guesses) == 1:
            return next(matrices)
        best = max if self.is_gain else min
        # To 12 digits, so that a tie goes to the first guess on every machine.
        return best(matrices, key=lambda guess: float(f"{self.values(target, guess).mean():.12g}"))

    def difference(self) -> "Metric":
        """For one learner's row values less another's."""
        low, high = self.range
        return replace(
            self, range=(low - high, high - low), scale="plain", shown=float, binomial=False
        )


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
