"""The normal interval for the mean loss of one run of CV (Bayle and others, 2020)."""

import math

from scipy.special import ndtri

from foldwise.intervals.method import FOLD_MODELS, Method
from foldwise.intervals.scales import Interval
from foldwise.intervals.values import RowValues, variances_of_means
from foldwise.splits.schemes import Folds, Plan


def _wald(plan: Plan, values: RowValues, level: float) -> Interval:
    run = values.first[:1]
    half = ndtri((1 + level) / 2) * math.sqrt(variances_of_means(run, plan.dependence.unit)[0])
    return Interval(run.mean(), run.mean() - half, run.mean() + half)


WALD = Method(
    key="wald",
    title="Wald",
    schemes=lambda plan: {"outer": Folds()},
    target=FOLD_MODELS,
    formula=_wald,
    design="{stratified}5-fold cross-validation",
    source="the normal approximation (Bayle and others, 2020)",
    measured=(0.874, 0.952),
)
