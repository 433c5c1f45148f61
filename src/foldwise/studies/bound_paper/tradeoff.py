"""The price of the guarantee: small blocks give a narrow interval, but for a worse learner."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from foldwise.bound.guarantees import guarantee
from foldwise.experiments.parquet import load_experiments
from foldwise.output.exhibit import Exhibit
from foldwise.output.tables import headed
from foldwise.splits.designs import layout_of
from foldwise.studies.bound_paper.figures import plot_tradeoff
from foldwise.studies.bound_paper.scenarios import Scenario, Settings, make_problem, scenarios
from foldwise.studies.bound_paper.tabulating import (
    histogram_in_words,
    mean_risk,
    rows_of,
    trees_in_words,
)

_HEADINGS = {
    "learner": "Learner",
    "n_train": "n",
    "splits": "Blocks",
    "effective_size": "Effective size",
    "risk": "R(n)",
    "bias": "R(n) − R(N)",
    "bias_mcse": "MCSE",
    "width": "Interval width",
    "spread": "Actual spread",
    "coverage": "Covers R(n)",
    "coverage_full": "Covers R(N)",
}


def exhibit(experiments: Path, settings: Settings) -> Exhibit:
    fits = load_experiments(experiments)
    table = pd.DataFrame(
        row for scenario in scenarios(settings) for row in _rows(fits, scenario, settings)
    )
    tree = table[table["learner"] == settings["shape"]]
    small, large = tree.iloc[0], tree.iloc[-1]
    caption = (
        "Small training blocks give a narrow guarantee, but for a worse learner. Shown are "
        "disjoint blocks of n among N = "
        f"{settings['n']:,} points, with {histogram_in_words(settings)}, whose risks are "
        f"exact, and {trees_in_words(settings)}. The interval is the guaranteed 95% one, "
        "with its ends averaged over the data sets; the actual spread is the range that holds 95% "
        f"of their CV errors. For the tree, blocks of {small['n_train']} give a width of "
        f"{small['width']:.2f} and a bias of {small['bias']:.3f}; blocks of {large['n_train']:,} "
        f"give {large['width']:.2f} and {large['bias']:.3f}. The interval held R(n) in "
        f"{table['coverage'].mean():.1%} of all cases."
    )
    title = "The price of a guarantee"
    return Exhibit(table, headed(table, _HEADINGS), caption, plot_tradeoff(table), title)


def _rows(
    fits: pd.DataFrame, scenario: Scenario, settings: Settings
) -> Iterator[dict[str, object]]:
    learner, n, designs = scenario
    problem = make_problem(learner, settings)
    whole = rows_of(fits, learner=learner, design="resubstitution")
    full_risk, full_mcse = mean_risk(problem, whole, None)
    for design in (design for _, design in designs if design):
        layout, promise = layout_of(design, n), guarantee(design, n)
        rows = rows_of(fits, learner=learner, n_train=layout.n_train)
        risk, mcse = mean_risk(problem, rows, design)
        low, high = np.array([promise.interval(error) for error in rows["error"]]).T
        cv_low, cv_high = rows["error"].quantile([0.025, 0.975])
        yield {
            "learner": learner,
            "n": n,
            "n_train": layout.n_train,
            "splits": layout.splits,
            "effective_size": promise.effective_size,
            "data_sets": len(rows),
            "risk": risk,
            "full_risk": full_risk,
            "bias": risk - full_risk,
            "bias_mcse": (rows["risk"] - whole["risk"]).sem() if mcse or full_mcse else 0.0,
            "low": low.mean(),
            "high": high.mean(),
            "width": (high - low).mean(),
            "cv_low": cv_low,
            "cv_high": cv_high,
            "spread": cv_high - cv_low,
            "coverage": np.mean((low <= risk) & (risk <= high)),
            "coverage_full": np.mean((low <= full_risk) & (full_risk <= high)),
        }
