"""How often the intervals cover, and whether `plan` keeps its margin."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from foldwise.experiments.procedure import Procedure
from foldwise.studies.coverage.design import CASES
from foldwise.studies.coverage.study_designs import APPLIED, Applied
from foldwise.studies.coverage.winner_design import (
    CONTESTS,
    PLANS,
    SEARCHES,
    Contest,
    Planned,
    Search,
)
from foldwise.studies.study import Case, Config, Step, Study, tabulated

_HOME = "foldwise.studies.coverage"


def studies(config: Config) -> list[Study]:
    design = config["coverage"]
    level, count = {"level": design["level"]}, design["data_sets"]
    shared = level | {"seed": config["seed"]}
    cases = {
        "shapes": _shapes(design, shared),
        "metrics": _metrics(count, shared),
        "winners": _seeded("winners", CONTESTS, count, shared),
        "searches": _seeded("searches", SEARCHES, count, shared),
        "applied": _seeded("applied", APPLIED, count, shared),
        "planned": _seeded("planned", PLANS, count, shared),
    }
    steps = [
        tabulated(f"coverage/experiments/{kind}", list(each), is_listed=False)
        for kind, each in cases.items()
    ]
    for rule, name, kind, settings in (
        ("plot", "coverage", "shapes", level | {"p": design["p"]}),
        ("plot", "metrics", "metrics", level),
        ("summarise", "evidence", "metrics", level),
        ("summarise", "misses", "metrics", level),
        ("summarise", "winners", "winners", level),
        ("summarise", "searches", "searches", level),
        ("summarise", "applied", "applied", level),
        ("summarise", "planned", "planned", {}),
    ):
        trials = {"trials": f"coverage/experiments/{kind}.parquet"}
        steps.append(Step(rule, f"coverage/{name}", f"{_HOME}.steps:{name}", trials, settings))
    heading = "Do the intervals of foldwise assess cover?"
    return [Study("coverage", steps, "coverage", "How often the intervals cover.", heading=heading)]


def _shapes(design: Config, shared: Config) -> Iterator[Case]:
    for shape, n in product(design["problems"], design["sizes"]):
        procedure = Procedure(
            f"{_HOME}.trials:draw",
            f"{_HOME}.trials:fit",
            f"{_HOME}.trials:sample",
            {"shape": shape, "n": n, "p": design["p"], **shared},
            values=2 * n,
            seconds=0.15 * max(1, n / 400) ** 2,
            fits_trees=True,
        )
        yield Case(f"{shape}_n{n}", procedure, design["data_sets"], {"problem": shape, "n": n})


def _metrics(count: int, shared: Config) -> Iterator[Case]:
    for case in CASES:
        procedure = Procedure(
            f"{_HOME}.metric_trials:draw",
            f"{_HOME}.metric_trials:fit",
            f"{_HOME}.metric_trials:sample",
            {**case._asdict(), **shared},
            seconds=case.seconds,
            fits_trees=case.learner == "tree",
        )
        name = _name([case.problem, f"n{case.n}"])
        yield Case(name, procedure, case.data_sets(count), case._asdict())


def _seeded(
    module: str, cases: Sequence[Contest | Search | Planned | Applied], count: int, shared: Config
) -> Iterator[Case]:
    for case in cases:
        procedure = Procedure(
            f"{_HOME}.winners:draw",
            f"{_HOME}.{module}:fit",
            f"{_HOME}.{module}:sample",
            {"case": case._asdict(), **shared},
            seconds=case.seconds,
            fits_trees="tree" in case,
        )
        yield Case(_name(case), procedure, case.data_sets(count), case._asdict())


def _name(parts: Sequence[object]) -> str:
    return re.sub(r"[^\w.]+", "_", " ".join(map(str, parts)))
