"""Intervals for rows in time order, from the means of long stretches, which are nearly independent.

The gaps follow Racine's hv-blocks (2000). The widening constants are foldwise's, and empirical.
"""

import math
from functools import partial

import numpy as np

from foldwise.intervals.method import FINAL_MODEL, Method
from foldwise.intervals.scales import Interval, around
from foldwise.intervals.values import RowValues, variances_of_means
from foldwise.splits.dependence import STRETCHES
from foldwise.splits.schemes import Plan, Stretches

_AHEAD, _BOTH_SIDES = Stretches(ahead=True), Stretches(ahead=False)
_LONG_RUN = FINAL_MODEL._replace(words=f"{FINAL_MODEL.words}, in the long run if nothing drifts")


def _batch_means(
    scheme: Stretches, batches: int, widening: float, plan: Plan, values: RowValues, level: float
) -> Interval:
    splits, batch = scheme.splits(plan), np.zeros(plan.dependence.rows, np.intp)
    for at, (_, test) in enumerate(splits):
        batch[test] = at * batches // len(splits)
    se = math.sqrt(widening * variances_of_means(values.first, batch)[0])
    return around(float(np.nanmean(values.first)), se, batches - 1, plan, values, level)


FORWARD = Method(
    key="forward",
    title="Forward CV",
    schemes=lambda plan: {"stretches": _AHEAD},
    target=_LONG_RUN,
    formula=partial(_batch_means, _AHEAD, 5, 1.44),
    design="predicting the later half of the series in steps, each from its past less a gap of "
    "{gap}",
    source="1.44 times the variance of five consecutive batches' means (an empirical method of "
    "foldwise)",
    measured=(0.924, 0.996),
    in_time=True,
)
BLOCKED = Method(
    key="blocked",
    title="Blocked CV",
    schemes=lambda plan: {"stretches": _BOTH_SIDES},
    target=_LONG_RUN,
    formula=partial(_batch_means, _BOTH_SIDES, STRETCHES, 2),
    design="cross-validation on 10 consecutive blocks of time, with a gap of {gap} on each side",
    source="twice the variance of the blocks' means (an empirical method of foldwise)",
    measured=(0.812, 0.996),
    in_time=True,
)
