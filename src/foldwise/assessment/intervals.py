"""Intervals from the losses of a `Plan`'s models.

Losses come as one array for each kind of split, (splits, rows), with NaN at the training rows.
With groups, every variance is that of the groups' sums, so that like rows do not count twice.
"""

import math
from typing import Literal, NamedTuple

import numpy as np
from scipy.spatial.distance import squareform
from scipy.special import ndtri, stdtrit

from foldwise.assessment.plan import FOLDS, PAIRS, Plan
from foldwise.bound.guarantees import guarantee

Losses = dict[str, np.ndarray]
Loss = Literal["zero-one", "squared", "zero-one difference", "squared difference"]

_RANGES: dict[Loss, tuple[float, float]] = {
    "zero-one": (0, 1),
    "squared": (0, math.inf),
    "zero-one difference": (-1, 1),
    "squared difference": (-math.inf, math.inf),
}
# The position in PAIRS of the model that was trained without folds i and j.
_PAIR_OF = squareform(np.arange(len(PAIRS)))


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float


def nested_cv(plan: Plan, losses: Losses, level: float, loss: Loss) -> Interval:
    """For the error of the model fitted to all rows (Bates, Hastie and Tibshirani, 2024).

    How far the CV error of four folds falls from the error on the fifth, beyond that fold's own
    noise, estimates the mean squared error of CV itself.
    """
    outer = losses["outer"].reshape(plan.repeats, FOLDS, -1)
    pairs = losses["inner"].reshape(plan.repeats, len(PAIRS), -1)
    inner_error, cv_error = np.nanmean(pairs), np.nanmean(outer)
    excess, inner_variances = [], []
    for fold, outer_losses, pair_losses in zip(plan.fold, outer, pairs, strict=True):
        # A row for each left-out fold, with NaN at that fold's own rows.
        inner = np.take_along_axis(pair_losses, _PAIR_OF[:, fold], axis=0)
        inner[np.arange(FOLDS)[:, None] == fold] = np.nan
        gaps = np.nanmean(inner, axis=1) - np.nanmean(outer_losses, axis=1)
        excess.append(gaps**2 - _variances_of_means(outer_losses, plan.unit))
        sums = _unit_sums(inner - inner_error, plan.unit)
        inner_variances.append(np.square(sums).sum(axis=1) / (len(fold) - np.bincount(fold)))

    naive = np.mean(inner_variances) / len(plan.unit)
    se = math.sqrt(np.clip((FOLDS - 1) / FOLDS * np.mean(excess), naive, FOLDS * naive))
    centre = inner_error - (1 + (FOLDS - 2) / FOLDS) * (inner_error - cv_error)
    centre, z = float(np.clip(centre, *_RANGES[loss])), ndtri((1 + level) / 2)
    low, high = centre - z * se, centre + z * se
    if loss == "zero-one" and se > 0:
        # On the arcsine scale a rate's variance does not depend on the rate.
        angle, half = math.asin(math.sqrt(centre)), z * se / (2 * np.nanstd(pairs))
        low, high = np.sin(np.clip([angle - half, angle + half], 0, math.pi / 2)) ** 2
    # The exact binomial limit for an event never seen. It matters only where losses barely vary.
    unseen = 1 - ((1 - level) / 2) ** (1 / plan.units)
    if loss == "zero-one":
        low, high = min(low, 1 - unseen), max(high, unseen)
    elif loss == "zero-one difference":
        low, high = min(low, centre - unseen), max(high, centre + unseen)
    return _clipped(centre, low, high, loss)


def corrected_t(plan: Plan, losses: Losses, level: float, loss: Loss) -> Interval:
    """For the mean error over training sets of 9/10 of the size (Nadeau and Bengio, 2003)."""
    errors = np.nanmean(losses["holdout"], axis=1)
    trained = plan.training["holdout"].mean()
    se = errors.std(ddof=1) * math.sqrt(1 / len(errors) + (1 - trained) / trained)
    half, mean = stdtrit(len(errors) - 1, (1 + level) / 2) * se, errors.mean()
    return _clipped(mean, mean - half, mean + half, loss)


def wald(plan: Plan, losses: Losses, level: float, loss: Loss) -> Interval:
    """For the mean error of the first repeat's fold models (Bayle and others, 2020)."""
    values = np.nansum(losses["outer"][:FOLDS], axis=0)
    half = ndtri((1 + level) / 2) * math.sqrt(_variances_of_means(values[None], plan.unit)[0])
    return _clipped(values.mean(), values.mean() - half, values.mean() + half, loss)


def guaranteed_for_folds(plan: Plan, losses: Losses, level: float) -> Interval:
    """For the same error as `wald`, with no approximation. 0-1 loss only."""
    error = _mean_over_units(losses["outer"][:FOLDS], plan.unit)
    return Interval(error, *guarantee(FOLDS, plan.units, of="models").interval(error, level))


def guaranteed_for_blocks(plan: Plan, losses: Losses, level: float) -> Interval:
    """For the mean error over training sets of one block's size. 0-1 loss only."""
    error = _mean_over_units(losses["block"], plan.unit)
    return Interval(error, *guarantee(plan.block_design, plan.units).interval(error, level))


def _unit_sums(values: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """For each split, the sum of each unit's values; 0 where it is not tested."""
    return np.array([np.bincount(unit, split) for split in np.where(np.isnan(values), 0, values)])


def _variances_of_means(values: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """For each split, s²/n for single rows; for groups, the same from their sums of residuals."""
    tested = ~np.isnan(values)
    units = np.count_nonzero(_unit_sums(tested, unit), axis=1)
    sums = _unit_sums(values - np.nanmean(values, axis=1, keepdims=True), unit)
    return np.square(sums).sum(axis=1) / tested.sum(axis=1) ** 2 * units / np.maximum(units - 1, 1)


def _mean_over_units(losses: np.ndarray, unit: np.ndarray) -> float:
    """The mean over splits in which each unit counts once, as the guarantees need."""
    sizes = np.bincount(unit)
    return float(np.mean([np.nanmean(np.bincount(unit, split) / sizes) for split in losses]))


def _clipped(estimate: float, low: float, high: float, loss: Loss) -> Interval:
    return Interval(*np.clip([estimate, low, high], *_RANGES[loss]).tolist())
