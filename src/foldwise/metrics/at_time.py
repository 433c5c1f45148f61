"""Metrics of whether the event came by some time.

A row that was censored earlier is left out, and those that were followed longer stand for it
(inverse probability of censoring weights). The weights count as known, which errs towards width.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from foldwise.metrics.catalogue import named_metric
from foldwise.metrics.censoring import life_table, status_at
from foldwise.metrics.concordance import uno
from foldwise.metrics.metric import Metric, Sample

AT_A_TIME = ("auc", "brier", "calibration_slope", "calibration_intercept")


def as_two_classes(chance: np.ndarray) -> np.ndarray:
    """A matrix of predictions, whose second class is the event."""
    return np.array([chance > 0.5, 1 - chance, chance])


def at_time(name: str, time: float, has_chances: bool) -> Metric:
    """A metric of two classes, for the event by that time. From risks alone, only the AUC works."""
    inner = named_metric(name, 2, 1)

    def values(truth: np.ndarray, said: np.ndarray, sample: Sample) -> np.ndarray:
        has_event, stands_for = status_at(time, truth, sample.weights)
        weights = sample.weights * stands_for
        scaled = inner.values(1 * has_event, as_two_classes(said), sample.fold, weights)
        return scaled.mean() + (scaled - scaled.mean()) / sample.weights

    def trials(truth: np.ndarray, said: np.ndarray, value: float, weights: np.ndarray) -> float:
        if truth["time"].max() < time and life_table(truth).censored[-1]:
            return 0
        has_event, stands_for = status_at(time, truth, weights)
        return inner.trials(1 * has_event, as_two_classes(said)[1:], value, weights * stands_for)

    return replace(
        inner,
        title=f"{inner.title} at time {time:.10g}",
        needs="chances" if has_chances else "risks",
        loss=values,
        trials=trials,
        is_mean=False,
        is_of_one_class=False,
        positive=None,
        at=time,
    )


def uno_until(time: float) -> Metric:
    whole = named_metric("uno_c")
    return replace(whole, loss=partial(uno, time), title=f"{whole.title} up to time {time:.10g}")
