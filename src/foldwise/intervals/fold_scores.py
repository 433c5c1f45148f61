"""An interval from the folds' scores alone: the corrected t, on the scale that suits the metric."""

import math

import numpy as np
from scipy.special import ndtri, stdtrit

from foldwise.intervals.limits import Limit
from foldwise.intervals.method import Described
from foldwise.intervals.scales import Interval, wilson, withheld
from foldwise.metrics.metric import ZERO_ONE, Metric

# Repeats of the same rows add no precision, so the variance is at least twice that of one pass.
_REUSE_OF_ROWS, _LEAST_FREEDOM = 2, 4
# The final model may lean to a class as far as a fold's model did.
_OF_ONE_CLASS = 2.5
_LARGEST_FOLD = 100_000
_ADVICE = "Give the out-of-fold predictions, or use foldwise assess."


def from_fold_scores(
    scores: np.ndarray, folds: float, metric: Metric | None, level: float
) -> tuple[Interval, Limit | None]:
    """``folds`` test sets make up the data. With no ``metric``, the scores' meaning is unknown."""
    mean = float(scores.mean())
    could_be_counts = metric is None or metric.loss is ZERO_ONE.loss
    size = _fold_size(scores) if could_be_counts else None
    if limit := _limit(scores, metric, size):
        return withheld(mean), limit
    factor = max(1 / len(scores) + 1 / (folds - 1), _REUSE_OF_ROWS / folds)
    if metric and metric.is_of_one_class and metric.name != "auc":
        factor *= _OF_ONE_CLASS
    freedom = min(len(scores) - 1, max(folds - 1, _LEAST_FREEDOM))
    half = stdtrit(freedom, (1 + level) / 2) * scores.std(ddof=1) * math.sqrt(factor)
    if size or (metric and metric.scale == "share"):
        weight = half**2 / (mean * (1 - mean)) if 0 < mean < 1 else 0
        if size:  # Stratified folds can agree more closely than new samples would.
            weight = max(weight, ndtri((1 + level) / 2) ** 2 / (size * folds))
        return Interval(mean, *wilson(mean, weight)), None
    if metric is None:
        return Interval(mean, mean - half, mean + half), None
    loss = 1 - mean if metric.name == "r2" else mean
    low, high = (loss * math.exp(side * min(half / loss, 50)) for side in (-1, 1))
    if metric.name != "r2":
        return Interval(mean, low, high), None
    if mean > 0:
        return Interval(mean, 1 - high, 1 - low), None
    text = f"A fold of few rows or groups makes its R² too low. {_ADVICE}"
    return Interval(mean, 1 - high, 1.0), Limit("small_folds", text, opens_low=False)


def _fold_size(scores: np.ndarray) -> int | None:
    """The fewest rows of which every score is a share. Some folds may have one row more."""
    if scores.min() < 0 or scores.max() > 1:
        return None
    sizes = np.arange(1, _LARGEST_FOLD)
    for score in np.unique(scores):
        counts = score * np.array([sizes, sizes + 1])
        # Scores may have been kept in single precision.
        sizes = sizes[np.isclose(counts, counts.round(), rtol=1e-7, atol=0).any(axis=0)]
    return int(sizes[0]) if len(sizes) else None


def _limit(scores: np.ndarray, metric: Metric | None, size: int | None) -> Limit | None:
    if metric and metric.needs == "probabilities":
        return Limit(
            "hidden_variance",
            "Much of its variance can come from the classes' shares, which stratified folds hide. "
            + _ADVICE,
        )
    # A score that most folds share is the median, up to rounding.
    is_shared = np.isclose(scores, np.median(scores), rtol=1e-12, atol=0)
    if is_shared.all() or (is_shared.mean() > 0.5 and not size):
        return Limit("equal_scores", f"Most folds have the same score. {_ADVICE}")
    return None


FOLD_SCORES = Described(
    key="fold_scores",
    title="Fold scores",
    design="the folds' scores",
    source="the corrected t statistic (Nadeau and Bengio, 2003), on the metric's own scale and "
    "with no credit for repeats (an empirical method of foldwise)",
)
