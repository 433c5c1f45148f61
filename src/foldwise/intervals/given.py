"""Intervals for predictions that were made already: one for each row, and no fit to repeat."""

import math

import numpy as np
from scipy.special import betaincinv

from foldwise.intervals.method import FINAL_MODEL, Method
from foldwise.intervals.repeated import degrees_of_freedom
from foldwise.intervals.scales import Interval, around
from foldwise.intervals.values import RowValues
from foldwise.splits.schemes import Plan

# Each row tests one model and trains the others. With no signal, that doubles the variance.
_REUSE_OF_ROWS = 2


def _widened(factor: float, plan: Plan, values: RowValues, level: float) -> Interval:
    (run,), dependence = values.first, plan.dependence
    sums = np.bincount(dependence.independent_part, run - run.mean())
    variance = factor * (sums @ sums) / len(run) ** 2 * len(sums) / (len(sums) - 1)
    freedom = len(sums) - 1 if dependence.in_time else degrees_of_freedom(sums)
    return around(float(run.mean()), math.sqrt(variance), freedom, plan, values, level)


def _one_run(plan: Plan, values: RowValues, level: float) -> Interval:
    return _widened(_REUSE_OF_ROWS, plan, values, level)


def _test_set(plan: Plan, values: RowValues, level: float) -> Interval:
    if not (values.metric.binomial and plan.dependence.is_independent):
        return _widened(1, plan, values, level)
    share, tail = float(np.clip(values.first.mean(), 0, 1)), (1 - level) / 2
    hits, misses = (round(part * values.trials, 6) for part in (share, 1 - share))
    low = betaincinv(hits, misses + 1, tail) if hits else 0
    return Interval(share, low, betaincinv(hits + 1, misses, 1 - tail) if misses else 1)


ONE_RUN = Method(
    key="one_run",
    title="One run",
    formula=_one_run,
    design="the out-of-fold predictions of one cross-validation",
    source="twice the variance of the rows' contributions, which allows for the folds' shared "
    "training rows (an empirical method of foldwise)",
)
TEST_SET = Method(
    key="test_set",
    title="Test set",
    target=FINAL_MODEL._replace(words="the error of the one model that made the predictions"),
    formula=_test_set,
    design="predictions for a separate test set",
    source="Clopper and Pearson's exact limits for a proportion of independent rows, and otherwise "
    "from the variance of the rows' contributions",
)
