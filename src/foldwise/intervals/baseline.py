"""What can be predicted with no model, and whether a learner beats it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from foldwise.data.dataset import Dataset
from foldwise.intervals.method import Method
from foldwise.intervals.scales import Interval
from foldwise.intervals.values import RowValues, values_of
from foldwise.metrics.metric import Metric
from foldwise.splits.dependence import SameUnits
from foldwise.splits.schemes import Plan, Runs


class Baseline(NamedTuple):
    """Most baselines do not vary, and then the values of the first scheme are all that is used."""

    guess: str  # in words
    values: RowValues  # in the held-out rows of the first scheme
    in_all_schemes: Callable[[], RowValues]


def best_baseline(metric: Metric, data: Dataset, runs: Runs) -> Baseline:
    """The better of the best constant and, in time, the last known value, on the runs' rows."""
    constant, last = constant_baseline(metric, data, runs), _last_known(data)
    if last is None or metric.one_sided:
        return constant
    is_shared = data.dependence.units < data.dependence.rows
    guess = "the mean of the time before" if is_shared else "the last known value"
    if isinstance(data.dependence, SameUnits):
        guess = "each group's last known value"
    rival = _baseline(guess, last, metric, data, runs)
    best = max if metric.larger_is_better else min
    return best(constant, rival, key=lambda baseline: baseline.values.plain)


def constant_baseline(metric: Metric, data: Dataset, runs: Runs) -> Baseline:
    predicted = metric.constant(data.truth, data.weights)
    if metric.is_of_events:
        guess = "the same risk" if metric.needs == "risks" else "the Kaplan–Meier estimate"
    elif metric.needs_scores:
        guess = "the classes' shares"
    elif data.labels:
        guess = repr(str(data.labels[int(predicted[0, 0])]))
    else:
        is_mean = predicted[0, 0] == np.average(data.target, weights=data.weights)
        guess = "the mean" if is_mean else "the median"
    return _baseline(guess, predicted, metric, data, runs)


def gap_to_baseline(
    method: Method, plan: Plan, values: RowValues, baseline: Baseline, found: Interval, level: float
) -> tuple[Interval, int]:
    """The metric less the baseline's, and its sign, or 0 if that is unclear.

    The sign is clear, too, where the metric's interval ``found`` leaves out the baseline.
    """
    gap = moved = Interval(*(end - baseline.values.plain for end in found))
    # Otherwise the baseline is known exactly, as an AUC of a half is.
    if np.nanstd(baseline.values.first) > 1e-12 * abs(np.nanmean(baseline.values.first)):
        gap = method.difference(plan, values, baseline.in_all_schemes(), level)
    if gap.is_withheld:
        return gap, 0
    if max(gap.low, moved.low) > 0:
        return Interval(*(max(value, 0.0) for value in gap)), 1
    if min(gap.high, moved.high) < 0:
        return Interval(*(min(value, 0.0) for value in gap)), -1
    return gap, 0


def _last_known(data: Dataset) -> np.ndarray | None:
    """The last known value as a matrix of predictions. Of classes it is their last shares."""
    if data.is_survival or not data.dependence.in_time:
        return None
    if not data.labels:
        return np.array([data.dependence.last_known(data.target)])
    codes = range(len(data.labels))
    shares: Any = np.array([data.dependence.last_known(data.target == code) for code in codes])
    return np.vstack([shares.argmax(axis=0), shares])


def _baseline(
    guess: str, predicted: np.ndarray, metric: Metric, data: Dataset, runs: Runs
) -> Baseline:
    def score(runs: Runs) -> RowValues:
        same_rows = {scheme: [run.saying(predicted) for run in runs[scheme]] for scheme in runs}
        return values_of(metric, data, same_rows)

    first, *others = runs
    values = score({first: [run._replace(trained=()) for run in runs[first]]})
    return Baseline(guess, values, lambda: score(runs) if others else values)
