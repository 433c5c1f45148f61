"""The risk levels, and the terms of decompositions (6) and (7), against N."""

from pathlib import Path

import pandas as pd

from foldwise.bound.histogram import HistogramRule
from foldwise.bound.risks import Risks
from foldwise.experiments.parquet import load_experiments
from foldwise.output.exhibit import Exhibit
from foldwise.output.tables import headed
from foldwise.studies.bound_paper.figures import plot_risks
from foldwise.studies.bound_paper.scenarios import Scenario, Settings, make_problem, scenarios
from foldwise.studies.bound_paper.tabulating import (
    histogram_in_words,
    mean_risk,
    rows_of,
    trees_in_words,
)

_HEADINGS = {
    "learner": "Learner",
    "n": "N",
    "best": "R(α*)",
    "best_in_class": "R(α0)",
    "learner_risk": "R(N)",
    "learner_risk_mcse": "MCSE of R(N)",
    "point_risk": "R(x, N)",
    "empirical_risk": "Empirical",
    "estimation_6": "(6) estimation",
    "approximation_6": "(6) approximation",
    "estimation_7": "(7) estimation",
    "approximation_7": "(7) approximation",
}


def exhibit(experiments: Path, settings: Settings) -> Exhibit:
    fits = load_experiments(experiments)
    table = pd.DataFrame(_row(fits, scenario, settings) for scenario in scenarios(settings))
    optimism = (table["learner_risk"] - table["empirical_risk"]).groupby(table["n"]).max()
    caption = (
        f"The training error lies up to {optimism.iloc[0]:z.2f} below the learner's mean risk R(N) "
        f"at N = {optimism.index[0]}, and up to {optimism.iloc[-1]:z.2f} at N = "
        f"{optimism.index[-1]}. Shown are the risks (top), and the two ways in which the paper "
        "splits an estimate's excess risk, its equations (6) and (7), for majority vote "
        f"(P(y = 1) = {settings['majority']['p']:g}), {histogram_in_words(settings)} "
        f"and {trees_in_words(settings)}. Lines are means over training sets: exact for "
        "the first two learners, and simulated for the tree, where the Monte Carlo error of R(N) "
        f"is at most {table['learner_risk_mcse'].max():.2g}. Bands hold 90% of the simulated data "
        f"sets. R(x, N) is taken at x = {tuple(settings['point'])}, or at its first coordinate. "
        f"The estimate is the {settings['folds']}-fold CV error in (6), and the empirical risk "
        "in (7)."
    )
    title = "Five risks of three learners"
    return Exhibit(table, headed(table, _HEADINGS), caption, plot_risks(table), title)


def _row(fits: pd.DataFrame, scenario: Scenario, settings: Settings) -> dict[str, object]:
    learner, n, designs = scenario
    problem = make_problem(learner, settings)
    folded, whole, point = (rows_of(fits, learner=learner, n=n, design=name) for name, _ in designs)
    risk, risk_mcse = mean_risk(problem, whole, None)
    cv_expected, _ = mean_risk(problem, folded, designs[0][1])
    if isinstance(problem, HistogramRule):
        empirical, empirical_mcse = problem.mean_empirical_risk(n), 0.0
        at_point, at_point_mcse = problem.risks(n, at=settings["point"][0]).at_point, 0.0
        cv_bias = folded["error"] - cv_expected
    else:
        empirical, empirical_mcse = whole["error"].agg(["mean", "sem"])
        at_point, at_point_mcse = point["error"].agg(["mean", "sem"])
        cv_bias = folded["error"] - folded["risk"]
    best, best_in_class = problem.least_risks()
    # Both decompositions are linear, so they hold for the means over training sets too.
    means = Risks(best, best_in_class, risk, empirical, risk, at_point)
    row: dict[str, object] = {
        "learner": learner,
        "n": n,
        "data_sets": len(whole),
        "best": best,
        "best_in_class": best_in_class,
        "learner_risk": risk,
        "learner_risk_mcse": risk_mcse,
        "point_risk": at_point,
        "point_risk_mcse": at_point_mcse,
        "empirical_risk": empirical,
        "empirical_risk_mcse": empirical_mcse,
        "cv_expected": cv_expected,
        "cv_bias": cv_bias.mean(),
        "cv_bias_mcse": cv_bias.sem(),
    }
    for number, terms in (
        (6, means.learner_decomposition(cv_expected)),
        (7, means.hypothesis_decomposition()),
    ):
        row |= {f"{name}_{number}": term for name, term in terms._asdict().items()}
    for name, values in (
        ("hypothesis_risk", whole["risk"]),
        ("estimation_6", folded["error"] - risk),
        ("estimation_7", whole["error"] - best_in_class),
    ):
        row[f"{name}_low"], row[f"{name}_high"] = values.quantile([0.05, 0.95])
    return row
