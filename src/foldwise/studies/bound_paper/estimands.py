"""The two papers joined: is a CV error closer to this tree's risk, or to the learner's mean?"""

import math
from pathlib import Path

import pandas as pd

from foldwise.experiments.parquet import load_experiments
from foldwise.output.exhibit import Exhibit
from foldwise.output.tables import headed
from foldwise.studies.bound_paper.figures import plot_estimands
from foldwise.studies.bound_paper.scenarios import Settings, scenarios
from foldwise.studies.bound_paper.tabulating import (
    rows_of,
)

_HEADINGS = {
    "shape": "Shape",
    "n": "N",
    "estimate": "CV error",
    "learner_risk": "R(N)",
    "bias": "Bias",
    "bias_mcse": "MCSE of bias",
    "rmse_hypothesis": "RMSE to R(αN)",
    "rmse_learner": "RMSE to R(N)",
    "rmse_gap_mcse": "MCSE of their gap",
    "correlation": "Correlation with R(αN)",
}


def exhibit(experiments: Path, settings: Settings) -> Exhibit:
    fits = load_experiments(experiments)
    rows = []
    for shape, n, _ in scenarios(settings):
        whole = rows_of(fits, learner=shape, n=n, design="resubstitution")
        outer = rows_of(fits, learner=shape, n=n, design="kfold")
        for name, estimates in (("minimum", whole["least_cv"]), ("outer", outer["error"])):
            keys = {"shape": shape, "n": n, "estimate": name, "data_sets": len(whole)}
            rows.append(keys | _compare(estimates, whole["risk"]))
    table = pd.DataFrame(rows)
    caption = (
        f"A CV error misses the exact risk R(αN) of the tree fitted to the same N points by "
        f"{table['rmse_hypothesis'].mean():.3f} on average, and the learner's mean risk R(N) by "
        f"{table['rmse_learner'].mean():.3f}, over {settings['data_sets']:,} data sets a setting "
        f"(p = {settings['p']:g}). The minimum is the tree paper's error, the lowest step of the "
        f"CV curve. The outer error is the bound paper's: {settings['folds']}-fold CV of the whole "
        "learner, pruning included. The root mean squared error (RMSE) is smaller to R(N) in "
        f"{(table['rmse_learner'] < table['rmse_hypothesis']).sum()} of {len(table)} cases, and "
        f"the correlation with R(αN) runs from {table['correlation'].min():.2f} to "
        f"{table['correlation'].max():.2f}. The bias is the same for both risks. Bars are one "
        "Monte Carlo error."
    )
    title = "What a CV error estimates"
    return Exhibit(table, headed(table, _HEADINGS), caption, plot_estimands(table), title)


def _compare(estimates: pd.Series, risks: pd.Series) -> dict[str, float]:
    """Monte Carlo errors come from each data set's influence on a statistic."""
    misses, spread = estimates - risks, estimates - estimates.mean()
    to_hypothesis, to_learner = misses**2, (estimates - risks.mean()) ** 2
    # R(N) is estimated from the same data sets, which adds the second term.
    influence_learner = _on_root(to_learner - 2 * misses.mean() * risks, to_learner.mean())
    influence_hypothesis = _on_root(to_hypothesis, to_hypothesis.mean())
    a, b = spread / estimates.std(ddof=0), (risks - risks.mean()) / risks.std(ddof=0)
    correlation = (a * b).mean()
    return {
        "learner_risk": risks.mean(),
        "hypothesis_risk_sd": risks.std(),
        "bias": misses.mean(),
        "bias_mcse": misses.sem(),
        "rmse_hypothesis": math.sqrt(to_hypothesis.mean()),
        "rmse_hypothesis_mcse": influence_hypothesis.sem(),
        "rmse_learner": math.sqrt(to_learner.mean()),
        "rmse_learner_mcse": influence_learner.sem(),
        "rmse_gap_mcse": (influence_hypothesis - influence_learner).sem(),
        "correlation": correlation,
        "correlation_mcse": (a * b - correlation * (a**2 + b**2) / 2).sem(),
    }


def _on_root(influence: pd.Series, mean: float) -> pd.Series:
    return influence / (2 * math.sqrt(mean)) if mean else influence
