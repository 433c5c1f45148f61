"""P(|R_cv − R| > ε) against the printed and the valid bounds, by design."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from foldwise.bound import laws
from foldwise.bound.guarantees import guarantee, invalid_printed_bound
from foldwise.experiments.parquet import load_experiments
from foldwise.output.exhibit import Exhibit
from foldwise.output.tables import headed
from foldwise.splits.designs import AllSplits, Design, KFold, SingleSplit, layout_of
from foldwise.studies.bound_paper.figures import plot_tails
from foldwise.studies.bound_paper.scenarios import Settings, scenarios
from foldwise.studies.bound_paper.tabulating import (
    LEADER_IN_WORDS,
    rows_of,
    trees_in_words,
)

_EPSILONS = np.arange(1, 61) / 100
_DIGEST_EPSILON = 0.3
_LAYOUT = ["design", "n", "n_train", "splits"]
_HEADINGS = {
    "design": "Design",
    "learner": "Learner",
    "method": "Method",
    "n": "N",
    "n_train": "n",
    "splits": "l",
    "epsilon": "ε",
    "probability": "Probability",
    "printed_not_valid": "Printed (not valid)",
    "hoeffding": "Hoeffding",
    "kl": "kl",
    "exceeds_printed": "Exceeds printed",
}


class _Curve(NamedTuple):
    name: str
    design: Design
    n: int
    learner: str
    law: laws.Law
    shown_at: float = _DIGEST_EPSILON
    data_sets: int = 0


def exhibit(experiments: Path, settings: Settings) -> Exhibit:
    fits = load_experiments(experiments)
    table = pd.concat(map(_points, [*_counterexamples(), *_by_design(fits, settings)]))
    # The default design repeats a counterexample.
    table = table.drop_duplicates([*_LAYOUT, "learner", "epsilon"], ignore_index=True)
    exact, shown = table[table["method"] == "exact"], table[table["shown"]]
    broken = exact[exact["exceeds_printed"]].drop_duplicates(_LAYOUT)
    marked = exact[exact["shown"] & exact["exceeds_printed"]]
    worst = (marked["probability"] / marked["printed_not_valid"]).max()
    caption = (
        f"The printed bound is not valid: exact probabilities exceed it under {len(broken)} of "
        f"the designs (shaded), and at the marked points by a factor of up to {worst:,.0f}. "
        "Each panel has the probability that the CV error misses R(n), the learner's mean risk on "
        "n points, by more than ε, for l splits of N points. It is exact for the votes and for "
        f"{LEADER_IN_WORDS}, and measured, wherever it is above 0, for "
        f"{trees_in_words(settings)}. Of the two valid bounds, Hoeffding's form holds "
        "whatever R(n) is, and a sharper one, the kl form, uses the exact learner's R(n). They "
        f"are exceeded at {(exact['probability'] > exact['kl'] * (1 + 1e-9)).sum()} of "
        f"{len(exact)} exact points."
    )
    digest = headed(shown, _HEADINGS).replace({"Exceeds printed": {True: "yes", False: "no"}})
    title = "The printed bound against true probabilities"
    return Exhibit(table, digest, caption, plot_tails(table), title)


def _counterexamples() -> Iterator[_Curve]:
    for folds, n, epsilon in ((10, 100, 0.39), (2, 10, 0.49)):
        yield _Curve("kfold", KFold(folds), n, "leader", laws.leader_law(KFold(folds), n), epsilon)
    n = 100
    single = laws.vote_of_one_on_a_single_split(0.25, n)
    yield _Curve("single", SingleSplit(1), n, "majority", single, 0.25)
    complete = laws.vote_of_one_on_all_splits((0.8, 0.1, 0.1), n)
    yield _Curve("complete", AllSplits(1), n, "plurality", complete, 0.3)


def _by_design(fits: pd.DataFrame, settings: Settings) -> Iterator[_Curve]:
    ((shape, n, designs),) = scenarios(settings)
    for name, design in designs:
        assert design
        yield _Curve(name, design, n, "leader", laws.leader_law(design, n))
        rows = rows_of(fits, design=name)
        law = laws.sampled_law(rows["error"].to_numpy(), rows["risk"].mean())
        yield _Curve(name, design, n, shape, law, data_sets=len(rows))


def _points(curve: _Curve) -> pd.DataFrame:
    layout, promise = layout_of(curve.design, curve.n), guarantee(curve.design, curve.n)
    chance = np.array([curve.law.above(epsilon) for epsilon in _EPSILONS])
    printed = np.array([invalid_printed_bound(curve.n, layout.n_train, e) for e in _EPSILONS])
    risk = float(np.clip(curve.law.risk, 0, 1))
    return pd.DataFrame(
        {
            "design": curve.name,
            "n": curve.n,
            "n_train": layout.n_train,
            "splits": layout.splits,
            "effective_size": promise.effective_size,
            "learner": curve.learner,
            "method": "measured" if curve.data_sets else "exact",
            "data_sets": curve.data_sets,
            "risk": risk,
            "epsilon": _EPSILONS,
            "probability": chance,
            "mcse": np.sqrt(chance * (1 - chance) / curve.data_sets) if curve.data_sets else 0.0,
            "printed_not_valid": printed,
            "hoeffding": [promise.hoeffding(epsilon) for epsilon in _EPSILONS],
            "kl": [promise.kl(epsilon, risk) for epsilon in _EPSILONS],
            "exceeds_printed": chance > printed,
            "shown": np.isclose(_EPSILONS, curve.shown_at),
        }
    )
