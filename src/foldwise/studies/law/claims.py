"""Does the linear law hold for other learners? Every statement is computed from the estimates."""

from pathlib import Path

import numpy as np
import pandas as pd

from foldwise.output.exhibit import Exhibit
from foldwise.output.tables import extremes
from foldwise.studies.grid.tables import (
    Z95,
    findings_table,
    load_estimates,
    longest,
    near_zero,
    setting_names,
)
from foldwise.wording import plus_minus


def findings(estimates: Path) -> Exhibit:
    named = load_estimates(estimates).assign(name=setting_names)
    answers = {
        "Does D1 follow D2?": _follows(named),
        "Along a line through the origin?": _straight(named),
        "How tightly?": _extremes(named, "r2", "R²"),
        "Is the slope one constant?": _extremes(named, "slope", "The slope"),
        "Does the excess risk explain the slope?": _explained(named),
        "Which learners fall short of the formula?": _by_learner(named, "formula_gap", 3),
        "Is the least CV error biased?": _by_learner(named, "bias", 4),
    }
    return findings_table(answers, "Does the linear law hold for other learners?", named)


def _follows(rows: pd.DataFrame) -> str:
    rising = (rows["slope"] > Z95 * rows["slope_mcse"]).sum()
    return f"The slope's 95% interval lies above 0 in {rising} of {len(rows)} settings."


def _straight(rows: pd.DataFrame) -> str:
    origin, straight = near_zero(rows, "intercept"), near_zero(rows, "curvature")
    return (
        f"The 95% interval holds 0 for {origin.sum()} of {len(origin)} intercepts and "
        f"{straight.sum()} of {len(straight)} curvatures. If the law were exact, chance alone "
        f"would make {0.05 * len(origin):.1f} of each miss."
    )


def _extremes(rows: pd.DataFrame, name: str, subject: str) -> str:
    ends = " to ".join(
        f"{plus_minus(row[name], row[f'{name}_mcse'], 2)} ({row['name']})"
        for row in extremes(rows, name)
    )
    return f"{subject} runs from {ends}." if ends else ""


def _explained(rows: pd.DataFrame) -> str:
    known = rows.dropna(subset="formula_gap")
    if known.empty:
        return ""
    z = known["formula_gap"] / known["formula_gap_mcse"]
    verdict = (
        f"The fixed-classifier formula agrees with {(z.abs() <= Z95).sum()} of {len(z)} slopes, is "
        f"too high for {(z < -Z95).sum()} and too low for {(z > Z95).sum()}."
    )
    if len(known) < 3 or min(known["slope"].nunique(), known["formula"].nunique()) < 2:
        return verdict
    correlation = np.corrcoef(known["slope"], known["formula"])[0, 1]
    return f"{verdict} Over the settings, its correlation with the slope is {correlation:.2f}."


def _by_learner(rows: pd.DataFrame, name: str, decimals: int) -> str:
    """Each learner's mean. Settings draw their data independently, so errors add in squares."""
    independent, means = longest(rows[rows["folds"] == rows["folds"].iloc[0]]), []
    for learner, known in independent.dropna(subset=name).groupby("learner", sort=False):
        error = np.linalg.norm(known[f"{name}_mcse"]) / len(known)
        means.append(f"{learner} {plus_minus(known[name].mean(), error, decimals)}")
    subject = {"formula_gap": "Slope minus formula", "bias": "Least CV error minus risk"}[name]
    return f"{subject}, averaged over the problems: {'; '.join(means)}." if means else ""
