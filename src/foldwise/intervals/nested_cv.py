"""Nested cross-validation (Bates, Hastie and Tibshirani, 2024).

How far the CV error of four folds falls from the error on the fifth, beyond that fold's own
noise, estimates the mean squared error of CV itself.
"""

import math

import numpy as np

from foldwise.intervals.method import Method
from foldwise.intervals.scales import Interval, around
from foldwise.intervals.values import RowValues, row_means, unit_sums, variances_of_means
from foldwise.splits.dependence import FOLDS, Dependence
from foldwise.splits.schemes import Folds, PairsOfFolds, Plan, Scheme

_BIAS_FACTOR = 1 + (FOLDS - 2) / FOLDS
_MANY_ROWS = 400


def _schemes(plan: Plan) -> dict[str, Scheme]:
    repeats = 3 if plan.quick else 10 if plan.dependence.rows < _MANY_ROWS else 5
    return {"outer": Folds(repeats), "inner": PairsOfFolds(repeats)}


def _nested_cv(plan: Plan, values: RowValues, level: float) -> Interval:
    dependence, strata = plan.dependence, plan.strata
    inner, inner_error = values["inner"], np.nanmean(values["inner"])
    # A row for each repeat and fold, as in ``inner``, but with only that fold's own values.
    outer = np.where(np.isnan(inner), values["outer"].repeat(FOLDS, axis=0), np.nan)
    gaps = np.nanmean(inner, axis=1) - np.nanmean(outer, axis=1)
    if strata is None:
        noise, unseen = variances_of_means(outer, dependence.unit).mean(), 0.0
    else:
        noise, unseen = _within_and_between_classes(dependence, strata, values["outer"])
    squares = np.square(unit_sums(inner - inner_error, dependence.unit)).sum(axis=1)
    naive = np.mean(squares / np.isfinite(inner).sum(axis=1)) / dependence.rows
    variance = (FOLDS - 1) / FOLDS * (np.mean(gaps**2) - noise) + unseen
    se = math.sqrt(np.clip(variance, naive, FOLDS * naive))
    centre = inner_error - _BIAS_FACTOR * (inner_error - values["outer"].mean())
    return around(centre, se, dependence.units - 1, plan, values, level)


def _within_and_between_classes(
    dependence: Dependence, strata: np.ndarray, values: np.ndarray
) -> tuple[float, float]:
    """A stratified fold's noise, and the variance from the classes' shares, which no fold shows."""
    classes = strata[dependence.unit]
    means = (unit_sums(values, classes) / np.maximum(np.bincount(classes), 1))[:, classes]
    within, between = (
        np.square(unit_sums(part, dependence.unit)).sum(axis=1).mean() / dependence.rows**2
        for part in (values - means, means - values.mean(axis=1, keepdims=True))
    )
    return FOLDS * within * dependence.units / max(dependence.units - strata.max() - 1, 1), between


def _by_row(values: RowValues) -> np.ndarray:
    inner = row_means(values["inner"])
    return inner - _BIAS_FACTOR * (inner - row_means(values["outer"]))


NESTED_CV = Method(
    key="nested_cv",
    title="Nested CV",
    schemes=_schemes,
    formula=_nested_cv,
    design="{repeats} of {stratified}5-fold cross-validation",
    source="nested cross-validation (Bates, Hastie and Tibshirani, 2024), which also corrects the "
    "estimate for the smaller training sets",
    measured=(0.932, 0.974),
    has_noisy_width=True,
    by_row=_by_row,
)
