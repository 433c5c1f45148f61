"""Repeated CV: the rows' variance, widened for an unstable learner and one that is still learning.

The formula is foldwise's own, and its constants are empirical.
"""

import math

import numpy as np

from foldwise.intervals.method import Method
from foldwise.intervals.scales import Interval, around
from foldwise.intervals.values import RowValues, unit_sums
from foldwise.splits.dependence import FOLDS
from foldwise.splits.schemes import Folds, Plan, Scheme

_LEAST_WIDENING, _INSTABILITY_WEIGHT = 1.44, 1.5
# If the error falls as 1/N, training on 4/5 of the rows costs a third of the step down to 1/2.
_STEPS_TO_HALF = 3
_BEYOND_NOISE = 2
_LEAST_FREEDOM = 4


def _schemes(plan: Plan) -> dict[str, Scheme]:
    repeats = 2 if plan.quick else 4
    return {"outer": Folds(repeats), "halves": Folds(repeats, folds=2)}


def _repeated(plan: Plan, values: RowValues, level: float) -> Interval:
    outer, unit, units = values["outer"], plan.dependence.unit, plan.dependence.units
    sums = unit_sums(outer - outer.mean(axis=1, keepdims=True), unit)
    wald = np.square(sums).sum(axis=1).mean() / len(unit) ** 2 * units / (units - 1)
    instability = unit_sums(outer, unit).var(axis=0, ddof=1).sum() / len(unit) ** 2
    bias = (values["halves"].mean() - outer.mean()) / _STEPS_TO_HALF
    variance = max(_LEAST_WIDENING * wald, wald + _INSTABILITY_WEIGHT * instability) + bias**2
    variance += _between_models(plan, outer, instability)
    freedom = float(np.mean([degrees_of_freedom(run) for run in sums]))
    return around(outer.mean(), math.sqrt(variance), freedom, plan, values, level)


def _between_models(plan: Plan, outer: np.ndarray, instability: float) -> float:
    """The variance of the fold models' own metrics, as when some lean to one class.

    Each model is held against the other repeats on its rows. Only what is well beyond the noise
    of single rows counts, or the width would change with the seed.
    """
    folds = (fold[plan.dependence.unit] for fold in Folds(len(outer)).numbers(plan))
    pairs = zip(folds, outer - outer.mean(axis=0), strict=True)
    leans = [np.bincount(fold, excess) / np.bincount(fold) for fold, excess in pairs]
    spread = np.square(leans).mean() * len(outer) / (len(outer) - 1)
    return max(spread - _BEYOND_NOISE * FOLDS * instability, 0)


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
    design="{repeats} of {stratified}5-fold cross-validation",
    source="the variance of the rows' contributions, widened for the learner's instability across "
    "repeats and for the slope of its learning curve (an empirical method of foldwise)",
    measured=(0.962, 0.985),
)
