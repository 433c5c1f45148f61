"""P(|estimate − R| ≥ ε) against N: exact for the leader, and measured for the tree."""

import math
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from foldwise.bound.guarantees import guarantee
from foldwise.bound.laws import Law, leader_law, sampled_law
from foldwise.experiments.parquet import load_experiments
from foldwise.output.exhibit import Exhibit
from foldwise.splits.designs import Design, layout_of
from foldwise.studies.bound_paper.figures import plot_consistency
from foldwise.studies.bound_paper.scenarios import Settings, rival_designs, scenarios
from foldwise.studies.bound_paper.tabulating import (
    LEADER_IN_WORDS,
    rows_of,
    trees_in_words,
)

# Exact values cost nothing, so the leader goes far enough to show its limit at any allowed ε.
_LEADER_SIZES = [25 * 4**power for power in range(8)]


def exhibit(experiments: Path, settings: Settings) -> Exhibit:
    fits = load_experiments(experiments)
    table = pd.DataFrame(
        _row(learner, n, name, design, law, epsilon)
        for learner, n, name, design, law in _laws(fits, settings)
        for epsilon in sorted(settings["epsilons"], reverse=True)
    )
    keys = {"learner": "Learner", "epsilon": "ε", "n": "N"}
    wide = table.pivot(index=list(keys), columns="design", values="probability")
    digest = wide[table["design"].unique()].reset_index().rename(columns=keys)
    epsilon, n = table["epsilon"].max(), _LEADER_SIZES[4]
    leader = wide.loc["leader", epsilon, n]
    caption = (
        f"More data need not help. For {LEADER_IN_WORDS}, the probability of missing its "
        f"mean risk by {epsilon:g} or more at N = {n:,} is {leader['blocks']:.2g} with disjoint "
        f"training blocks, {leader['single']:.2g} with a single split, {leader['kfold']:.2g} with "
        f"{settings['folds']} folds, {leader['loo']:.2g} with leave-one-out and "
        f"{leader['resubstitution']:.2g} with resubstitution. Blocks and the single split train on "
        "√N points, so both meet the paper's conditions for convergence. Those values are exact. "
        f"The others are measured, for {trees_in_words(settings)}, with bars of one Monte "
        f"Carlo error and leave-one-out up to N = {settings['leave_one_out_up_to']:,}."
    )
    title = "Which estimates converge"
    return Exhibit(table, digest, caption, plot_consistency(table), title)


def _laws(
    fits: pd.DataFrame, settings: Settings
) -> Iterator[tuple[str, int, str, Design | None, Law]]:
    for n in _LEADER_SIZES:
        for name, design in rival_designs(n, settings["folds"]):
            yield "leader", n, name, design, leader_law(design, n)
    for shape, n, designs in scenarios(settings):
        for name, design in designs:
            rows = rows_of(fits, n=n, design=name)
            yield shape, n, name, design, sampled_law(rows["error"].to_numpy(), rows["risk"].mean())


def _row(
    learner: str, n: int, name: str, design: Design | None, law: Law, epsilon: float
) -> dict[str, object]:
    chance, exact = law.at_least(epsilon), learner == "leader"
    return {
        "learner": learner,
        "method": "exact" if exact else "measured",
        "design": name,
        "n": n,
        "n_train": layout_of(design, n).n_train if design else n,
        "splits": layout_of(design, n).splits if design else 0,
        "risk": law.risk,
        "epsilon": epsilon,
        "probability": chance,
        "mcse": 0.0 if exact else math.sqrt(chance * (1 - chance) / len(law.values)),
        "probability_strict": law.above(epsilon),
        "hoeffding": guarantee(design, n).hoeffding(epsilon) if design else math.nan,
    }
