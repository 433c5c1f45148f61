"""Row values of the metrics that are no mean of losses: the metric, plus each row's influence.

Those of one class against the rest take ``y``, which marks that class's rows, and either ``h``,
which marks the rows predicted to be of it, or its score.
"""

from typing import Any

import numpy as np

from foldwise.seeds import generator

_ROWS_DEALT, _MOST_DEALS = 4000, 20


def auc(y: np.ndarray, score: np.ndarray, fold: np.ndarray | None = None) -> np.ndarray:
    """The share of rightly ordered pairs, among those of two classes within one fold."""
    of_fold, excess, pairs = np.zeros((3, len(y)))
    for rows in comparable(y, fold):
        level, ones, zeros = _by_score(y[rows], score[rows])
        lower_zeros, higher_ones = zeros.cumsum() - zeros / 2, ones.sum() - ones.cumsum() + ones / 2
        right = np.where(y[rows], lower_zeros[level], higher_ones[level])
        pairs[rows] = np.where(y[rows], zeros.sum(), ones.sum())
        of_fold[rows] = right.sum() / max(pairs[rows].sum(), 1)
        excess[rows] = right - of_fold[rows] * pairs[rows]
    if not pairs.any():
        return np.full(len(y), 0.5)
    value = of_fold @ pairs / pairs.sum()
    # Within its fold, a row moves both its own count of pairs and those of its partners.
    return value + (2 * excess + (of_fold - value) * pairs) / pairs.mean()


def average_precision(
    y: np.ndarray, score: np.ndarray, fold: np.ndarray | None = None
) -> np.ndarray:
    """The mean, over the rows of the class, of the precision at that row's score in its fold."""
    if not y.any():
        return np.zeros(len(y))
    own, on_others = np.zeros((2, len(y)))
    folds = comparable(y, fold)
    for rows in folds:
        level, ones, zeros = _by_score(y[rows], score[rows])
        as_high = (ones + zeros)[::-1].cumsum()[::-1]
        precision = ones[::-1].cumsum()[::-1] / as_high
        gained, lost = (ones / as_high).cumsum(), (ones * precision / as_high).cumsum()
        own[rows], on_others[rows] = precision[level], y[rows] * gained[level] - lost[level]
    value = own[y].mean()
    influence = (y * (own - value) + on_others) / y.mean()
    if fold is not None and len(folds) > 1:
        value = 1 - (1 - value) * _flattery_of_folds(y, score, fold)
    return value + influence


def _flattery_of_folds(y: np.ndarray, score: np.ndarray, fold: np.ndarray) -> float:
    """The factor by which 1 − AP is too small in samples of the folds' sizes.

    With two positives in each of five folds, a useless model would get .22 for .10. The factor is
    measured by dealing the rows of each class to the folds at random.
    """
    rng, level = generator(0, "folds"), np.unique(-score, return_inverse=True)[1]
    deals = np.clip(_ROWS_DEALT // len(y), 1, _MOST_DEALS)
    dealt = np.tile(fold, (deals, 1)) + (fold.max() + 1) * np.c_[:deals]
    for rows in (y, ~y):
        dealt[:, rows] = rng.permuted(dealt[:, rows], axis=1)
    in_folds = 1 - _mean_precision(np.tile(y, deals), np.tile(level, deals), dealt.ravel())
    return (1 - _mean_precision(y, level, 0 * fold)) / in_folds if in_folds > 1e-9 else 1


def _mean_precision(y: np.ndarray, level: np.ndarray, fold: np.ndarray) -> float:
    """Of many folds at once. ``level`` counts from the highest score."""
    start = fold * len(level)
    own, own_start = (start + level)[y], start[y]
    ones, rows = (
        np.searchsorted(keys, own, "right") - np.searchsorted(keys, own_start)
        for keys in (np.sort(own), np.sort(start + level))
    )
    return float(np.mean(ones / rows))


def has_pairs(y: np.ndarray, fold: np.ndarray) -> bool:
    """Whether some fold holds rows both of the class and of others."""
    ones = np.bincount(fold, y)
    return bool(((ones > 0) & (ones < np.bincount(fold))).any())


def sensitivity(y: np.ndarray, h: np.ndarray) -> np.ndarray:
    return _ratio(y & h, y)


def specificity(y: np.ndarray, h: np.ndarray) -> np.ndarray:
    return _ratio(~y & ~h, ~y)


def precision(y: np.ndarray, h: np.ndarray) -> np.ndarray:
    return _ratio(y & h, h)


def f1(y: np.ndarray, h: np.ndarray) -> np.ndarray:
    return _ratio(2.0 * (y & h), 1.0 * y + h)


def unexplained(truth: np.ndarray, guess: np.ndarray) -> np.ndarray:
    """1 − R²."""
    return _ratio(np.square(truth - guess), np.square(truth - truth.mean()))


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """Of two means. As in scikit-learn, it is 0 where there is nothing to divide by."""
    if not (total := below.sum()):
        return np.zeros(len(below))
    value = above.sum() / total
    return value + (above - value * below) * (len(below) / total)


def _by_score(y: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's place among the distinct scores, and how many ones and zeros each of those has."""
    level = np.unique(score, return_inverse=True)[1]
    ones = np.bincount(level, y)
    return level, ones, np.bincount(level) - ones


def comparable(y: np.ndarray, fold: np.ndarray | None) -> list[Any]:
    """The rows of each fold. With no pair in any, as in leave-one-out, they can only be pooled."""
    if fold is None or not has_pairs(y, fold):
        return [slice(None)]
    folds = np.split(np.argsort(fold, kind="stable"), np.bincount(fold).cumsum()[:-1])
    return [rows for rows in folds if len(rows)]
