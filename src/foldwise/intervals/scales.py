"""From a standard error to an interval, on the scale that suits the metric."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from foldwise.intervals.values import RowValues
from foldwise.splits.schemes import Plan

_ROUNDING = 1e-12


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float

    @property
    def is_withheld(self) -> bool:
        return self.low == -math.inf and self.high == math.inf


def withheld(estimate: float) -> Interval:
    """No interval. Its ends rule nothing out, so every comparison with it stays undecided."""
    return Interval(estimate, -math.inf, math.inf)


def is_positive_loss(values: RowValues) -> bool:
    metric = values.metric
    if metric.scale != "log" or np.nanmean(values.first) <= 0:
        return False
    return metric.range[0] == 0 or np.nanmin(values.first) >= 0


def around(
    centre: float, se: float, freedom: float, plan: Plan, values: RowValues, level: float
) -> Interval:
    """Wilson's interval for a share, and else Student's, on the log scale for a positive loss."""
    metric, plain = values.metric, float(np.nanmean(values.first))
    quantile, (least, most) = stdtrit(freedom, (1 + level) / 2), metric.range
    centre = min(max(centre, least), most)
    # Where nothing varies, nothing shows that the rows of a unit count apart.
    fewest = values.trials * plan.dependence.units / plan.dependence.rows
    if metric.scale == "share":
        spread = plain * (1 - plain)
        trials = min(spread / se**2, values.trials) if min(spread, se) > _ROUNDING else fewest
        return Interval(centre, *wilson(centre, quantile**2 / trials))
    if is_positive_loss(values):
        centre, factor = max(centre, plain / 2), math.exp(min(quantile * se / plain, 50))
        return Interval(centre, centre / factor, centre * factor)
    # The exact binomial limit for an event never seen. It matters only where values barely vary.
    if se > _ROUNDING and (values.is_of_sites or not values.is_difference):
        fewest = values.trials
    unseen = most * (1 - ((1 - level) / 2) ** (1 / fewest)) if most < math.inf else 0
    half = max(quantile * se, unseen if metric.scale == "plain" or se == 0 else 0)
    return Interval(centre, centre - half, centre + half)


def wilson(share: float, weight: float) -> tuple[float, float]:
    middle, half = share + weight / 2, math.sqrt(weight * share * (1 - share) + weight**2 / 4)
    return min((middle - half) / (1 + weight), share), max((middle + half) / (1 + weight), share)
