"""Row values of the metrics that are no mean of losses: the metric, plus each row's influence.

Those of one class against the rest take ``y``, which marks that class's rows, and either ``h``,
which marks the rows predicted to be of it, or its score. The metric is the values' weighted mean.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from foldwise.metrics.metric import Sample, effective_rows
from foldwise.seeds import generator
from foldwise.splits.split import places_by

_ROWS_DEALT, _MOST_DEALS = 4000, 20


def auc(y: np.ndarray, score: np.ndarray, sample: Sample) -> np.ndarray:
    """The share of rightly ordered pairs, among those of two classes within one fold."""

    def pairs_of(rows: Any) -> tuple[np.ndarray, np.ndarray]:
        level, ones, zeros = by_score(y[rows], score[rows], sample.weights[rows])
        lower_zeros, higher_ones = zeros.cumsum() - zeros / 2, ones.sum() - ones.cumsum() + ones / 2
        right = np.where(y[rows], lower_zeros[level], higher_ones[level])
        return right, np.where(y[rows], zeros.sum(), ones.sum())

    return share_of_pairs(pairs_of, comparable(y, sample.fold), sample.weights)


def share_of_pairs(pairs_of: Callable[[Any], Any], folds: list[Any], w: np.ndarray) -> np.ndarray:
    """``pairs_of`` gives each row of a fold the weight of its right pairs, and of all its pairs."""
    of_fold, excess, pairs = np.zeros((3, len(w)))
    for rows in folds:
        right, pairs[rows] = pairs_of(rows)
        of_fold[rows] = w[rows] @ right / (w[rows] @ pairs[rows] or 1)
        excess[rows] = right - of_fold[rows] * pairs[rows]
    if not pairs.any():
        return np.full(len(w), 0.5)
    value = of_fold @ (w * pairs) / (w @ pairs)
    # Within its fold, a row moves both its own count of pairs and those of its partners.
    return value + (2 * excess + (of_fold - value) * pairs) / (w * pairs).mean()


def average_precision(y: np.ndarray, score: np.ndarray, sample: Sample) -> np.ndarray:
    """The mean, over the rows of the class, of the precision at that row's score in its fold."""
    if not y.any():
        return np.zeros(len(y))
    (at_row, on_others), (w, fold, _) = np.zeros((2, len(y))), sample
    folds = comparable(y, fold)
    for rows in folds:
        level, ones, zeros = by_score(y[rows], score[rows], w[rows])
        as_high = (ones + zeros)[::-1].cumsum()[::-1]
        precision = ones[::-1].cumsum()[::-1] / as_high
        gained, lost = (ones / as_high).cumsum(), (ones * precision / as_high).cumsum()
        at_row[rows], on_others[rows] = precision[level], y[rows] * gained[level] - lost[level]
    value = np.average(at_row[y], weights=w[y])
    influence = (y * (at_row - value) + on_others) / (w * y).mean()
    if fold is not None and len(folds) > 1:
        value = 1 - (1 - value) * _flattery_of_folds(y, score, fold, w)
    return value + influence


def _flattery_of_folds(y: np.ndarray, score: np.ndarray, fold: np.ndarray, w: np.ndarray) -> float:
    """The factor by which 1 − AP is too small in samples of the folds' sizes.

    With two positives in each of five folds, a useless model would get .22 for .10. The factor is
    measured by dealing the rows of each class to the folds at random.
    """
    rng, level = generator(0, "folds"), np.unique(-score, return_inverse=True)[1]
    deals = np.clip(_ROWS_DEALT // len(y), 1, _MOST_DEALS)
    dealt = np.tile(fold, (deals, 1)) + (fold.max() + 1) * np.c_[:deals]
    for rows in (y, ~y):
        dealt[:, rows] = rng.permuted(dealt[:, rows], axis=1)
    in_folds = 1 - _mean_precision(dealt.ravel(), *(np.tile(x, deals) for x in (y, level, w)))
    return (
        (1 - _mean_precision(np.zeros_like(fold), y, level, w)) / in_folds if in_folds > 1e-9 else 1
    )


def _mean_precision(fold: np.ndarray, y: np.ndarray, level: np.ndarray, w: np.ndarray) -> float:
    """The average precision of many folds at once. ``level`` counts from the highest score."""
    start = fold * len(level)
    order = np.argsort(keys := start + level)
    last, first = keys[order].searchsorted(keys[y], "right"), keys[order].searchsorted(start[y])
    ones, rows = (np.append(0, counted[order].cumsum()) for counted in (w * y, w))
    return float(np.average((ones[last] - ones[first]) / (rows[last] - rows[first]), weights=w[y]))


def sensitivity_at(
    specificity: float, y: np.ndarray, score: np.ndarray, sample: Sample
) -> np.ndarray:
    """The sensitivity on the ROC curve of all folds' scores, with lines between its points."""
    if y.all() or not y.any():
        return np.zeros(len(y))
    level, ones, zeros = by_score(y, -score, sample.weights)
    false, true = (np.append(0, side.cumsum()) / side.sum() for side in (zeros, ones))
    # The first score that would pass the rate counts only in part.
    rate = 1 - specificity
    cut = min(int(np.searchsorted(false, rate + 1e-12)), len(ones)) - 1
    h = (level < cut) + (level == cut) * (rate - false[cut]) / (false[cut + 1] - false[cut])
    # A negative row moves the cut, which costs as much as the curve is steep around there.
    reach = 1.96 * np.sqrt(rate * specificity / effective_rows(sample.weights[~y]))
    ends = np.clip([rate - reach, rate + reach], 0, 1)
    slope = np.ptp(np.interp(ends, false, true)) / np.ptp(ends)
    return _ratio(y * h, y, sample) - slope * (_ratio(~y * h, ~y, sample) - rate)


def has_pairs(y: np.ndarray, fold: np.ndarray) -> bool:
    """Whether some fold holds rows both of the class and of others."""
    ones = np.bincount(fold, y)
    return bool(((ones > 0) & (ones < np.bincount(fold))).any())


def sensitivity(y: np.ndarray, h: np.ndarray, sample: Sample) -> np.ndarray:
    return _ratio(y & h, y, sample)


def specificity(y: np.ndarray, h: np.ndarray, sample: Sample) -> np.ndarray:
    return _ratio(~y & ~h, ~y, sample)


def precision(y: np.ndarray, h: np.ndarray, sample: Sample) -> np.ndarray:
    return _ratio(y & h, h, sample)


def npv(y: np.ndarray, h: np.ndarray, sample: Sample) -> np.ndarray:
    return _ratio(~y & ~h, ~h, sample)


def f1(y: np.ndarray, h: np.ndarray, sample: Sample) -> np.ndarray:
    return _ratio(2.0 * (y & h), 1.0 * y + h, sample)


def kappa(truth: np.ndarray, guess: np.ndarray, sample: Sample) -> np.ndarray:
    """Cohen's kappa: the share of chance's mistakes that is saved."""
    by_chance = _differ_by_chance(truth, guess, sample)
    return _ratio(by_chance - (truth != guess), by_chance, sample)


def mcc(truth: np.ndarray, guess: np.ndarray, sample: Sample) -> np.ndarray:
    """Matthews's correlation, for any number of classes."""
    if np.ptp(truth) == 0 or np.ptp(guess) == 0:
        return np.zeros(len(truth))
    spreads = [_differ_by_chance(side, side, sample) for side in (truth, guess)]
    means = [np.average(spread, weights=sample.weights) for spread in spreads]
    geometric = np.sqrt(means[0] * means[1]) * (spreads[0] / means[0] + spreads[1] / means[1]) / 2
    return _ratio(_differ_by_chance(truth, guess, sample) - (truth != guess), geometric, sample)


def _differ_by_chance(left: np.ndarray, right: np.ndarray, sample: Sample) -> np.ndarray:
    """Row values of the chance that two labels differ, if each is drawn on its own."""
    left, right = (
        left.astype(int) + 1,
        right.astype(int) + 1,
    )  # A label outside the truth may be −1.
    size = max(left.max(), right.max()) + 1
    of_left, of_right = (
        np.bincount(side, sample.weights, size) / len(side) for side in (left, right)
    )
    return np.round(1 + of_left @ of_right - of_right[left] - of_left[right], 14)


def unexplained(truth: np.ndarray, guess: np.ndarray, sample: Sample) -> np.ndarray:
    """1 − R²."""
    mean = np.average(truth, weights=sample.weights)
    return _ratio(np.square(truth - guess), np.square(truth - mean), sample)


def _ratio(above: np.ndarray, below: np.ndarray, sample: Sample) -> np.ndarray:
    """A ratio of two means. As in scikit-learn, it is 0 where there is nothing to divide by."""
    if not (total := (sample.weights * below).sum()):
        return np.zeros(len(below))
    value = (sample.weights * above).sum() / total
    return value + (above - value * below) * (len(below) / total)


def by_score(y: np.ndarray, score: np.ndarray, w: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each row's place among the distinct scores, and each score's weight of ones and of zeros."""
    level = np.unique(score, return_inverse=True)[1]
    return level, np.bincount(level, w * y), np.bincount(level, w * ~y)


def comparable(y: np.ndarray, fold: np.ndarray | None) -> list[Any]:
    """The rows of each fold. With no pair in any, as in leave-one-out, they can only be pooled."""
    if fold is None or not has_pairs(y, fold):
        return [slice(None)]
    return places_by(fold)
