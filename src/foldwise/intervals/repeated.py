"""Repeated CV: the rows' variance, widened for an unstable learner and one that is still learning.

The formula is foldwise's own, and its constants are empirical.
"""

import math

import numpy as np

from foldwise.intervals.allowances import few_groups, stretched, with_luck, with_tail
from foldwise.intervals.limits import one_row_decides
from foldwise.intervals.method import Method
from foldwise.intervals.scales import Interval, around
from foldwise.intervals.values import RowValues, unit_sums
from foldwise.splits.dependence import FOLDS
from foldwise.splits.schemes import AllRows, Folds, Plan, Scheme, WithTraining

_WIDENING = 1.2
# If the error fell as 1/N, training on 4/5 of the rows would cost a third of the step down to half
# of them. It often falls more slowly.
_SHARE_OF_STEP = 0.5
_BEYOND_NOISE = 2
_LEAST_FREEDOM = 4


def _schemes(plan: Plan) -> dict[str, Scheme]:
    repeats = 2 if plan.quick else 4
    return {
        "outer": WithTraining(Folds(repeats)),
        "halves": Folds(repeats, folds=2),
        "final": AllRows(),
    }


def _repeated(plan: Plan, values: RowValues, level: float) -> Interval:
    outer, unit, units = values["outer"], plan.dependence.unit, plan.dependence.units
    sums = unit_sums(outer - outer.mean(axis=1, keepdims=True), unit)
    wald = np.square(sums).sum(axis=1).mean() / len(unit) ** 2 * units / (units - 1)
    instability = unit_sums(outer, unit).var(axis=0, ddof=1).sum() / len(unit) ** 2
    leans, repeats = _leans(plan, outer), len(outer)
    # Only what is well beyond the noise of single rows counts, or the seed would set the width.
    between_models = np.square(leans).mean() * repeats / (repeats - 1)
    between_models = max(between_models - _BEYOND_NOISE * FOLDS * instability, 0)
    variance = _WIDENING * (wald + instability) * few_groups(plan, values) + between_models
    freedom = float(np.mean([degrees_of_freedom(run) for run in sums]))
    se = math.sqrt(variance * values.metric.widening)
    found = with_tail(around(outer.mean(), se, freedom, plan, values, level), plan, values)
    found = stretched(found, _SHARE_OF_STEP * (outer.mean() - values["halves"].mean()))
    # Fewer repeats see less of the luck, and so give what they see more weight.
    return with_luck(found, values, leans, weight=2 / (repeats - 1))


def _leans(plan: Plan, outer: np.ndarray) -> np.ndarray:
    """How far each fold model's metric lies from that of all repeats, on the same rows."""
    folds = (fold[plan.dependence.unit] for fold in Folds(len(outer)).numbers(plan))
    pairs = zip(folds, outer - outer.mean(axis=0), strict=True)
    return np.concatenate([np.bincount(fold, excess) / np.bincount(fold) for fold, excess in pairs])


def degrees_of_freedom(deviations: np.ndarray) -> float:
    """Satterthwaite's degrees of freedom of a variance: few, if a few units make most of it."""
    squares, most = np.square(deviations), len(deviations) - 1
    unevenness = np.square(squares / (squares.sum() or 1)).sum() - 1 / len(squares)
    return min(max(2 / unevenness, _LEAST_FREEDOM), most) if unevenness > 0 else most


REPEATED = Method(
    key="repeated",
    title="Repeated CV",
    schemes=_schemes,
    formula=_repeated,
    own_limit=one_row_decides,
    winners_width=0.8,
    design="{repeats} of {stratified}5-fold cross-validation",
    source="the variance of the rows' contributions, widened for the learner's instability across "
    "repeats, for the slope of its learning curve and for the final model's fit (an empirical "
    "method of foldwise)",
    measured=(0.952, 0.986),
)
