"""What a study estimates for each setting, with Monte Carlo errors, in bounded memory."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from foldwise.experiments.parquet import stream_experiments
from foldwise.experiments.procedure import Columns
from foldwise.experiments.regression import differences, statistics, terms
from foldwise.experiments.summary import Moments, fixed_classifier_slope, named, summarise
from foldwise.studies.grid.table_layout import KEYS, Keys, identity, located

_SUMMARY = ("slope", "intercept", "r2", "bias", "risk", "e2_train", "e2_test", "slope_origin")
_FURTHER = (
    *("excess_risk", "oracle_risk", "formula", "formula_gap"),
    *("curvature", "test_rmse", "cv_rmse"),
)
_PAIRED = ("slope_difference", "risk_difference", "bias_difference")
_MOST_PANELS, _MOST_POINTS = 30, 500
# The Monte Carlo error of a constant comes out below this.
_ROUNDING = 1e-7


def measures(case: Keys) -> Iterator[Columns]:
    return stream_experiments(case["file"], case["rows"])


def sample_points(cases: Sequence[Keys]) -> pd.DataFrame:
    """D2 and D1 of as many cases and experiments as one figure can show."""
    parts = []
    for at, case in enumerate(cases[:_MOST_PANELS]):
        x, y = differences(next(measures(case)))
        parts.append(np.array([np.full(len(x), at), x, y])[:, :_MOST_POINTS])
    return pd.DataFrame(np.hstack(parts).T, columns=["case", "d2", "d1"])


def regress(experiments: Path, cases: list[Keys]) -> pd.DataFrame:
    return pd.DataFrame(estimate_study(located(cases, experiments)))


def estimate_study(cases: Sequence[Keys]) -> list[dict[str, Any]]:
    """A record for each case. Differences are from the first learner that saw the same data."""
    baselines: dict[tuple[Any, ...], Keys] = {}
    records = []
    for case in cases:
        record = {key: case[key] for key in KEYS} | _estimate(case)
        baseline = baselines.setdefault(identity(case, "learner"), case)
        if baseline is case:
            paired = named(_PAIRED, *np.full((2, len(_PAIRED)), np.nan)) | {"baseline": ""}
        else:
            paired = _compare(case, baseline) | {"baseline": baseline["learner"]}
        records.append(record | paired)
    return records


def _estimate(case: Keys) -> dict[str, Any]:
    moments, count, first_warning, method = Moments(), 0, "", ""
    for rows in measures(case):
        x, y = differences(rows)
        # An estimated risk adds its own variance to each squared distance from it.
        squares = [
            (rows[e] - rows["risk"]) ** 2 - rows["risk_se"] ** 2 for e in ("e2_test", "e2_train")
        ]
        higher = x**3, x**4, x * x * y
        moments.add(np.array([*terms(x, y), *higher, rows["risk"], rows["oracle_risk"], *squares]))
        count += int(rows["warnings"].sum())
        first_warning = first_warning or next(filter(None, rows["first_warning"]), "")
        method = rows["risk_method"][0]
    further = named(_FURTHER, *moments.estimate(_further))
    if further["oracle_risk_mcse"] < _ROUNDING:
        further["oracle_risk_mcse"] = 0.0
    if not case["flips_labels"]:
        further |= {name: np.nan for name in further if name.startswith("formula")}
    # A missing number of leaves would spread to every Monte Carlo error.
    summary = summarise(rows | {"leaves": np.nan_to_num(rows["leaves"])} for rows in measures(case))
    main = {key: summary[key] for name in _SUMMARY for key in (name, f"{name}_mcse")}
    notes = {"risk_method": str(method), "warnings": count, "first_warning": str(first_warning)}
    return main | further | notes


def _further(means: np.ndarray) -> np.ndarray:
    """The `_FURTHER`. Curvature is the coefficient of D2² when that joins the regression."""
    x, y, xx, xy, _, xxx, xxxx, xxy, risk, oracle_risk, test_square, cv_square = means
    slope, formula = statistics(means[:5])[0], fixed_classifier_slope(oracle_risk, risk)
    var_x, var_xx, cov = xx - x * x, xxxx - xx * xx, xxx - x * xx
    determinant = var_x * var_xx - cov * cov
    # With two distinct values of D2 or fewer, only rounding error is left.
    determinant = np.where(np.real(determinant) > 1e-9 * np.real(xx * xxxx), determinant, np.nan)
    curvature = (var_x * (xxy - xx * y) - cov * (xy - x * y)) / determinant
    errors = np.sqrt(test_square), np.sqrt(cv_square)
    return np.array([risk - oracle_risk, oracle_risk, formula, slope - formula, curvature, *errors])


def _compare(case: Keys, baseline: Keys) -> dict[str, float]:
    """A learner minus its baseline. The errors allow for their seeing the same data."""
    moments = Moments()
    for pair in zip(measures(case), measures(baseline), strict=True):
        moments.add(np.vstack([_paired_terms(rows) for rows in pair]))

    def difference(means: np.ndarray) -> np.ndarray:
        ours, theirs = np.split(means, 2)
        return np.array([statistics(ours[:5])[0] - statistics(theirs[:5])[0], *(ours - theirs)[5:]])

    return named(_PAIRED, *moments.estimate(difference))


def _paired_terms(rows: Columns) -> np.ndarray:
    return np.array([*terms(*differences(rows)), rows["risk"], rows["e2_train"] - rows["risk"]])
