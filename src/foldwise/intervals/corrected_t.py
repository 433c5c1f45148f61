"""Student's interval over random holdouts, widened for their overlap (Nadeau and Bengio, 2003)."""

import math

import numpy as np
from scipy.special import stdtrit

from foldwise.intervals.method import LEARNER, Method
from foldwise.intervals.scales import Interval
from foldwise.intervals.values import RowValues
from foldwise.splits.schemes import Holdouts, Plan


def _corrected_t(plan: Plan, values: RowValues, level: float) -> Interval:
    scores, trained = np.nanmean(values.first, axis=1), np.isnan(values.first).mean()
    se = scores.std(ddof=1) * math.sqrt(1 / len(scores) + (1 - trained) / trained)
    half, mean = stdtrit(len(scores) - 1, (1 + level) / 2) * se, scores.mean()
    return Interval(mean, mean - half, mean + half)


CORRECTED_T = Method(
    key="corrected_t",
    title="Corrected t",
    schemes=lambda plan: {"holdouts": Holdouts(10 if plan.quick else 25, share=0.1)},
    target=LEARNER,
    formula=_corrected_t,
    design="repeated random 9:1 splits",
    source="the corrected t statistic (Nadeau and Bengio, 2003)",
    measured=(0.848, 0.954),
)
