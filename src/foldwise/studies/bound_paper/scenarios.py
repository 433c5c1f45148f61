"""What each study simulates: a learner, a number of points, and ways to estimate its risk.

Many data sets are drawn and cross-validated at once, with a row for each data set and design.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from foldwise.bound.histogram import HistogramRule, MajorityVote
from foldwise.bound.pruned_tree import PrunedTree
from foldwise.bound.risks import Fits, Pairing
from foldwise.data.dataset import Data
from foldwise.experiments.procedure import Columns
from foldwise.experiments.samples import as_frame
from foldwise.learners.stacks import pick
from foldwise.metrics.metric import ZERO_ONE
from foldwise.splits.designs import (
    Blocks,
    Design,
    KFold,
    LeaveOneOut,
    RandomSplits,
    SingleSplit,
    layout_of,
)
from foldwise.splits.split import Split

if TYPE_CHECKING:
    import pandas as pd

Settings = dict[str, Any]
# A design, with its name as the command's --design has it. Two more names have no splits and
# train on all the points: "resubstitution" tests on them too, and "point" tests at one input.
Named = tuple[str, Design | None]

_SMALLEST_BLOCK = 10


class Scenario(NamedTuple):
    learner: str  # "majority", "histogram", or the shape that a tree learns
    n: int
    designs: list[Named]


def scenarios(settings: Settings) -> list[Scenario]:
    """The scenarios of the study ``settings["study"]``."""
    return list(_PLANS[settings["study"]](settings))


def make_problem(learner: str, settings: Settings) -> Pairing:
    if learner == "majority":
        return MajorityVote(**settings["majority"])
    if learner == "histogram":
        return HistogramRule(**settings["histogram"])
    return PrunedTree(learner, settings["p"], folds=settings["folds"])


def draw(settings: Settings, experiments: range) -> Iterator[dict[str, np.ndarray]]:
    """The data sets of every scenario, in chunks of bounded size."""
    for index, (learner, n, _) in enumerate(scenarios(settings)):
        names = (settings["study"], learner)
        chunks = make_problem(learner, settings).draw(n, experiments, settings["seed"], *names)
        for experiment, x, y in chunks:
            yield {"scenario": np.array(index), "experiment": experiment, "x": x, "y": y}


def fit(settings: Settings, chunks: Iterable[Columns]) -> Iterator[Columns]:
    """``error`` is the estimate, and ``risk`` the mean exact risk of the models behind it."""
    planned = scenarios(settings)
    for chunk in chunks:
        learner, n, designs = planned[chunk["scenario"]]
        problem, x, y = make_problem(learner, settings), chunk["x"], chunk["y"]
        seeds = [(settings["seed"] << 32) + int(index) for index in chunk["experiment"]]
        for name, design in designs:
            if design:
                fits = cross_validate(problem, design, x, y, seeds)
            elif name == "point":
                fits = problem.fit_at(x, y, problem.point(settings["point"][: problem.features]))
            else:
                fits = problem.fit(x, y, x, y)
            n_train = layout_of(design, n).n_train if design else n
            keys = {"learner": learner, "n": n, "design": name, "n_train": n_train}
            labels = {key: np.full(len(x), value) for key, value in keys.items()}
            yield labels | {"experiment": chunk["experiment"]} | fits._asdict()


def cross_validate(
    problem: Pairing, design: Design, x: np.ndarray, y: np.ndarray, seeds: list[int]
) -> Fits:
    """The means over the design's splits. Random splits are drawn anew from each seed."""
    rows = range(y.shape[1])
    splits = design.split(rows)
    if isinstance(design, RandomSplits):
        draws = zip(*(replace(design, seed=seed).split(rows) for seed in seeds), strict=True)
        splits = (Split(*map(np.stack, zip(*draw, strict=True))) for draw in draws)
    total = np.zeros((len(Fits._fields), len(x)))
    for fitted in problem.learner.stream(Data(x, y), splits):
        errors = ZERO_ONE.loss(pick(y, fitted.split.test), fitted.predicted).mean(axis=1)
        total += errors, fitted.risk, fitted.least_cv
    return Fits(*total / design.get_n_splits(rows))


def sample(settings: Settings, index: int) -> "pd.DataFrame":
    """One data set of each scenario."""
    import pandas as pd  # Here, since a job that draws needs none.

    drawn = zip(scenarios(settings), draw(settings, range(index, index + 1)), strict=True)
    frames = [
        as_frame(data["x"][0], data["y"][0], learner=scenario.learner, n=scenario.n)
        for scenario, data in drawn
    ]
    table = pd.concat(frames)
    return table.assign(y=table.pop("y"))


def rival_designs(n: int, folds: int) -> list[Named]:
    """The estimates whose consistency is in question."""
    return [
        ("blocks", Blocks()),
        ("single", SingleSplit(math.isqrt(n))),
        _k_fold(n, folds),
        ("loo", LeaveOneOut()),
        ("resubstitution", None),
    ]


def _k_fold(n: int, folds: int) -> Named:
    return "kfold", KFold(min(folds, n))


def _risks(settings: Settings) -> Iterator[Scenario]:
    for learner in ("majority", "histogram", settings["shape"]):
        for n in sorted(settings["sizes"]):
            designs = [_k_fold(n, settings["folds"]), ("resubstitution", None), ("point", None)]
            yield Scenario(learner, n, designs)


def _tails(settings: Settings) -> Iterator[Scenario]:
    n, root = settings["n"], math.isqrt(settings["n"])
    designs = [(name, design) for name, design in rival_designs(n, settings["folds"]) if design]
    yield Scenario(settings["shape"], n, [("random", RandomSplits(root, n // root)), *designs])


def _consistency(settings: Settings) -> Iterator[Scenario]:
    for n in sorted(settings["sizes"]):
        designs = rival_designs(n, settings["folds"])
        if n > settings["leave_one_out_up_to"]:
            designs = [(name, design) for name, design in designs if name != "loo"]
        yield Scenario(settings["shape"], n, designs)


def _tradeoff(settings: Settings) -> Iterator[Scenario]:
    n = settings["n"]
    doubled = (_SMALLEST_BLOCK << times for times in range(n.bit_length()))
    sizes = [size for size in doubled if size < n // 3] + [n // 2]
    designs: list[Named] = [("blocks", Blocks(size)) for size in sizes]
    for learner in ("histogram", settings["shape"]):
        yield Scenario(learner, n, [*designs, ("resubstitution", None)])


def _estimands(settings: Settings) -> Iterator[Scenario]:
    for shape in settings["shapes"]:
        for n in sorted(settings["sizes"]):
            yield Scenario(shape, n, [_k_fold(n, settings["folds"]), ("resubstitution", None)])


_PLANS = {
    "risks": _risks,
    "tails": _tails,
    "consistency": _consistency,
    "tradeoff": _tradeoff,
    "estimands": _estimands,
}
