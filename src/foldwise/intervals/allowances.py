"""What foldwise's own intervals add to the variance of the rows, and to their ends.

The constants are empirical. The manual's page on the method says what each is for.
"""

import math

import numpy as np

from foldwise.intervals.scales import Interval, is_positive_loss
from foldwise.intervals.values import RowValues, row_means
from foldwise.splits.schemes import Plan

# The mean square of a normal error's square is 3 times its squared mean, which gives a weight of 1.
_LIGHT_TAIL, _MOST_TAIL_WEIGHT = 2, 5
_GROUPS_LOST, _GROUPS_LOST_IF_UNBOUNDED = 5, 10


def few_groups(plan: Plan, values: RowValues) -> float:
    """A factor of the variance. A few groups often hide how much groups differ."""
    if plan.dependence.is_independent:
        return 1
    is_unbounded = values.metric.range[1] == math.inf
    groups = np.count_nonzero(np.bincount(plan.dependence.unit[values.counted]))
    return 1 + (_GROUPS_LOST_IF_UNBOUNDED if is_unbounded else _GROUPS_LOST) / groups


def stretched(found: Interval, step: float) -> Interval:
    """The interval, with the end that lies in the step's direction moved by it."""
    return Interval(found.estimate, found.low + min(step, 0), found.high + max(step, 0))


def with_tail(found: Interval, plan: Plan, values: RowValues) -> Interval:
    """An unbounded loss has larger values than a sample shows, the more so if its tail is heavy."""
    if values.metric.range[1] < math.inf:
        return found
    losses = row_means(values.first)
    tested = ~np.isnan(losses)
    losses = losses[tested]
    excess = np.bincount(plan.dependence.unit[tested], losses - losses.mean()) / len(losses)
    if not is_positive_loss(values):
        return stretched(stretched(found, excess.min()), excess.max())
    ratios, weights = losses / losses.mean(), None
    if values.weights is not None:  # The tail is that of the losses, not of the weights.
        weights = values.weights[tested] / values.weights[tested].mean()
        ratios = 1 + (ratios - 1) / np.where(weights > 0, weights, 1)
    heaviness = np.average(np.square(ratios), weights=weights) - _LIGHT_TAIL
    return stretched(found, np.clip(heaviness, 1, _MOST_TAIL_WEIGHT) * excess.max())


def with_luck(found: Interval, values: RowValues, leans: np.ndarray, weight: float) -> Interval:
    """The final model may be unlike the others, and its fit to its own rows shows in which way.

    ``leans`` says by how much each of those others stood out on its test rows.
    """
    if np.isnan(values["trained"]).any() or np.isnan(values["final"]).all():
        return found  # Some model was trained on no row of the subgroup.
    fits, final = values["trained"], float(np.nanmean(values["final"]))
    deviations = fits - fits.mean()
    # Fits that are all 0, as a tree's calibration intercept is, differ only by rounding.
    if np.ptp(fits) > 1e-9 * max(np.abs(fits).max(), np.abs(leans).max()):
        slope = deviations @ leans / (deviations @ deviations)
        found = stretched(found, weight * slope * (final - fits.mean()))
    if values.final_is_constant:  # It has nothing to overfit, and a recall of 0 is then certain.
        return Interval(found.estimate, min(found.low, final), max(found.high, final))
    return found
