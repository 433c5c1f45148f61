"""Intervals for predictions that were made already: one for each row, and no fit to repeat."""

import math

import numpy as np
from scipy.special import betaincinv

from foldwise.intervals.allowances import few_groups, with_tail
from foldwise.intervals.coarse import coarse_limit, is_coarse
from foldwise.intervals.limits import Limit, one_row_decides
from foldwise.intervals.method import FINAL_MODEL, Method
from foldwise.intervals.repeated import degrees_of_freedom
from foldwise.intervals.scales import Interval, around
from foldwise.intervals.timed import ahead, limit_in_time
from foldwise.intervals.values import RowValues, unit_sums
from foldwise.splits.schemes import Plan

# Each row tests one model and trains the others. With no signal, that doubles the variance.
_REUSE_OF_ROWS = 2
_IF_COARSE = 2


def _widened(factor: float, plan: Plan, values: RowValues, level: float) -> Interval:
    if plan.dependence.in_time:
        return ahead(plan, values, level)
    # Repeats test the same rows again, so the variance is that of one pass over them.
    runs, unit, tested = values.first, plan.dependence.unit, np.isfinite(values.first)
    mean, passes = float(runs[tested].mean()), np.count_nonzero(unit_sums(tested, unit), axis=0)
    squares = np.square(unit_sums(runs - mean, unit)).sum(axis=0)[passes > 0] / passes[passes > 0]
    variance = squares.sum() / tested.any(axis=0).sum() ** 2 * len(squares) / (len(squares) - 1)
    se = math.sqrt(factor * variance * few_groups(plan, values))
    freedom = degrees_of_freedom(np.sqrt(squares))
    found = around(mean, se, freedom, plan, values, level)
    return with_tail(found, plan, values)


def _one_run(plan: Plan, values: RowValues, level: float) -> Interval:
    factor = _REUSE_OF_ROWS * values.metric.widening
    return _widened(factor * _IF_COARSE if is_coarse(values) else factor, plan, values, level)


def _limit_of_rows(plan: Plan, values: RowValues) -> Limit | None:
    return limit_in_time(plan, values) if plan.dependence.in_time else one_row_decides(plan, values)


def _test_set(plan: Plan, values: RowValues, level: float) -> Interval:
    are_equal = values.weights is None or not np.ptp(values.weights[values.counted])
    if not (values.metric.binomial and plan.dependence.is_independent and are_equal):
        return _widened(1, plan, values, level)
    share, tail = float(np.clip(np.nanmean(values.first), 0, 1)), (1 - level) / 2
    hits, misses = (round(part * values.trials, 6) for part in (share, 1 - share))
    low = betaincinv(hits, misses + 1, tail) if hits else 0
    return Interval(share, low, betaincinv(hits + 1, misses, 1 - tail) if misses else 1)


ONE_RUN = Method(
    key="one_run",
    title="One run",
    formula=_one_run,
    own_limit=lambda plan, values: coarse_limit(plan, values) or _limit_of_rows(plan, values),
    winners_width=0.7,
    design="the out-of-fold predictions of one cross-validation",
    source="twice the variance of the rows' contributions, which allows for the folds' shared "
    "training rows, or four times for coarse predictions (an empirical method of foldwise)",
)
TEST_SET = Method(
    key="test_set",
    title="Test set",
    target=FINAL_MODEL._replace(words="the error of the one model that made the predictions"),
    formula=_test_set,
    own_limit=_limit_of_rows,
    design="predictions for a separate test set",
    source="Clopper and Pearson's exact limits for a proportion of independent rows, and otherwise "
    "from the variance of the rows' contributions",
)
