"""Intervals for rows in time order, from the means of long stretches, which are nearly independent.

The gaps follow Racine's hv-blocks (2000). The widening constants are foldwise's, and empirical.
"""

import math
from dataclasses import replace

import numpy as np
from scipy.signal import correlate
from scipy.special import stdtrit

from foldwise.intervals.allowances import few_groups, stretched, with_luck, with_tail
from foldwise.intervals.limits import Limit, one_row_decides
from foldwise.intervals.method import FINAL_MODEL, Method
from foldwise.intervals.scales import Interval, around
from foldwise.intervals.values import RowValues, first_runs, variances_of_means
from foldwise.metrics.censoring import excess_events
from foldwise.splits.dependence import STRETCHES, Dependence
from foldwise.splits.schemes import AllRows, Plan, Stretches, WithTraining

_BATCHES, _BLOCKED_WIDENING, _LUCK = 5, 1.7, 0.5
# A series worth the first of these in independent times has its variance doubled.
_DOUBLING_TIMES, _FEWEST_TIMES = 25, 10


def ahead(plan: Plan, values: RowValues, level: float) -> Interval:
    """The interval for the time after the tested rows. It allows for their trend to go on."""
    found = _batch_means(plan, values, level, _BATCHES, widening=1)
    time, tested = _tested(plan, values)
    time = (time - time.mean()) / (np.ptp(time) + 1)
    return stretched(found, time @ tested / (time @ time))


def limit_in_time(plan: Plan, values: RowValues) -> Limit | None:
    return _short_series(plan, values) or _drift(plan, values) or one_row_decides(plan, values)


def _forward(plan: Plan, values: RowValues, level: float) -> Interval:
    return with_luck(ahead(plan, values, level), values, _leans(values), _LUCK)


def _blocked(plan: Plan, values: RowValues, level: float) -> Interval:
    found = _batch_means(plan, values, level, STRETCHES, _BLOCKED_WIDENING)
    return with_luck(found, values, _leans(values), _LUCK)


def _batch_means(
    plan: Plan, values: RowValues, level: float, batches: int, widening: float
) -> Interval:
    time, tested = _tested(plan, values)
    batch = _batches(time, batches)
    widening *= values.metric.widening * (1 + _DOUBLING_TIMES / independent_times(plan, values))
    variance = widening * variances_of_means(tested[None], batch)[0]
    if (group := plan.dependence.unseen_groups) is not None:
        of_groups = few_groups(Plan(Dependence(group)), values)
        variance += of_groups * variances_of_means(values.first, group)[0]
    freedom = len(np.unique(batch)) - 1
    found = around(float(tested.mean()), math.sqrt(variance), freedom, plan, values, level)
    return with_tail(found, plan, values)


def _tested(plan: Plan, values: RowValues) -> tuple[np.ndarray, np.ndarray]:
    """The times and the values of the rows that were tested."""
    (run,) = values.first
    return plan.dependence.unit[~np.isnan(run)], run[~np.isnan(run)]


def _batches(time: np.ndarray, count: int) -> np.ndarray:
    times = np.ptp(time) + 1
    return (time - time.min()) * min(count, times) // times


def _leans(values: RowValues) -> np.ndarray:
    run = values.first_run
    assert run.fold is not None
    means = _means(values.first[0, run.rows], run.fold)
    return means - means.mean()


def _means(values: np.ndarray, part: np.ndarray) -> np.ndarray:
    sizes = np.bincount(part)
    return np.bincount(part, values)[sizes > 0] / sizes[sizes > 0]


def independent_times(plan: Plan, values: RowValues) -> float:
    """What the whole series is worth, by the slowest of the things that the metric depends on."""
    metric, truth, time = values.metric, values.truth, plan.dependence.unit
    if metric.is_of_events:
        tested_times, tested = _tested(plan, values)
        series = [_means(tested, tested_times), _means(excess_events(truth), time)]
        return plan.dependence.units / max(map(_memory, series))
    series = []
    for runs in values.sides:
        (run,) = first_runs(runs)
        misses = truth[run.rows] - run.predicted[0]
        series.append(_means(misses if metric.needs == "numbers" else misses != 0, time[run.rows]))
    if metric.name == "r2":
        series.append(_means(truth, time))
    elif metric.needs != "numbers" and (metric.is_gain or metric.needs_scores):
        series.append(_means(truth == np.bincount(truth).argmax(), time))
    return plan.dependence.units / max(map(_memory, series))


def _memory(series: np.ndarray) -> float:
    """How many times count as one: 1 + 2Σr, over the autocorrelations while they are positive."""
    if np.ptp(series) == 0:
        return 1
    series = (series - series.mean()) / np.ptp(series)
    lags = correlate(series, series)[len(series) :][: len(series) // 4] / (series @ series)
    return 1 + 2 * lags[: np.argmax(np.append(lags, 0) <= 1e-12)].sum()


def _short_series(plan: Plan, values: RowValues) -> Limit | None:
    times = plan.dependence.units
    if independent_times(plan, values) >= min(_FEWEST_TIMES, times / 2):
        return None
    return Limit(
        "short_series",
        f"The series moves so slowly that its {times:,} times are worth under {_FEWEST_TIMES} "
        "independent ones. Use a longer series, or predict changes instead of levels.",
    )


def _drift(plan: Plan, values: RowValues) -> Limit | None:
    """An open end if the stretches get worse, at the 1% level, or the last is far the worst."""
    time, tested = _tested(plan, values)
    if values.is_difference or np.ptp(tested) == 0:
        return None
    is_gain, stretch = values.metric.is_gain, _batches(time, STRETCHES)
    losses = (-tested if is_gain else tested) / np.ptp(tested)
    *earlier, last = means = _means(losses, stretch)
    if np.ptp(means) < 1e-12:
        return None
    limit = stdtrit(len(means) - 2, 0.995)
    trend = np.corrcoef(np.arange(len(means)), means)[0, 1]
    noise = max(
        np.std(earlier, ddof=1), losses.std() / np.sqrt(np.sum(stretch == stretch.max())) / 2
    )
    has_trend = trend > limit / math.sqrt(limit**2 + len(means) - 2)
    if not (has_trend or last > np.mean(earlier) + 2 * limit * noise):
        return None
    return Limit(
        "drift",
        "The predictions get worse with time, so the data set no limit on how bad they will be. "
        "Assess recent rows alone, or give the learner what has changed.",
        opens_low=is_gain,
        opens_high=not is_gain,
    )


FORWARD = Method(
    key="forward",
    title="Forward CV",
    schemes=lambda plan: {"stretches": WithTraining(Stretches(ahead=True)), "final": AllRows()},
    target=FINAL_MODEL._replace(words=f"{FINAL_MODEL.words}, in the time just ahead"),
    formula=_forward,
    own_limit=limit_in_time,
    winners_width=0.8,
    design="predicting the later half of the series in steps, each from its past less a gap of "
    "{gap}",
    source="the variance of five consecutive batches' means, widened for autocorrelation, for a "
    "trend and for the final model's fit (an empirical method of foldwise)",
    measured=(0.92, 1),
    in_time=True,
)
BLOCKED = replace(
    FORWARD,
    key="blocked",
    title="Blocked CV",
    schemes=lambda plan: {"stretches": WithTraining(Stretches(ahead=False)), "final": AllRows()},
    target=FINAL_MODEL._replace(words=f"{FINAL_MODEL.words}, in the long run if nothing drifts"),
    formula=_blocked,
    design="cross-validation on 10 consecutive blocks of time, with a gap of {gap} on each side",
    source="the variance of the blocks' means, widened for autocorrelation and for the final "
    "model's fit (an empirical method of foldwise)",
    measured=(0.913, 1),
)
