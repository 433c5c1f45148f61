"""How often the intervals cover, and whether `plan` keeps its margin."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from foldwise.experiments.procedure import Procedure
from foldwise.studies.coverage.design import APPLIED, CONTESTS, METRIC_CASES, PLANS, SEARCHES
from foldwise.studies.study import Case, Config, Step, Study, tabulated

_HOME = "foldwise.studies.coverage"


def studies(config: Config) -> list[Study]:
    design = config["coverage"] | {"seed": config["seed"]}
    level = {"level": design["level"]}
    cases = {
        "shapes": list(_shapes(design)),
        "metrics": [seeded_case("metrics", case, design) for case in METRIC_CASES],
        "winners": [seeded_case("winners", case, design) for case in CONTESTS],
        "searches": [seeded_case("searches", case, design) for case in SEARCHES],
        "applied": [seeded_case("applied", case, design) for case in APPLIED],
        "planned": [seeded_case("planned", case, design) for case in PLANS],
    }
    steps = [
        tabulated(f"coverage/experiments/{kind}", cases[kind], is_listed=False) for kind in cases
    ]
    for rule, name, module, kind, settings in (
        ("plot", "coverage", "shape_summary", "shapes", level | {"p": design["p"]}),
        ("plot", "metrics", "metric_summary", "metrics", level),
        ("summarise", "evidence", "metric_summary", "metrics", level),
        ("summarise", "misses", "metric_summary", "metrics", level),
        ("summarise", "winners", "winner_summary", "winners", level),
        ("summarise", "searches", "winner_summary", "searches", level),
        ("summarise", "applied", "metric_summary", "applied", level),
        ("summarise", "planned", "winner_summary", "planned", {}),
    ):
        function = f"{_HOME}.{module}:{name}_exhibit"
        trials = {"trials": f"coverage/experiments/{kind}.parquet"}
        steps.append(Step(rule, f"coverage/{name}", function, trials, settings))
    heading = "Do the intervals of foldwise assess cover?"
    return [Study("coverage", steps, "coverage", "How often the intervals cover.", heading=heading)]


def _shapes(design: Config) -> Iterator[Case]:
    for shape, n in product(design["problems"], design["sizes"]):
        procedure = Procedure(
            f"{_HOME}.shapes:draw",
            f"{_HOME}.shapes:fit",
            f"{_HOME}.shapes:sample",
            {"shape": shape, "n": n} | {key: design[key] for key in ("p", "level", "seed")},
            values=2 * n,
            seconds=0.15 * max(1, n / 400) ** 2,
            fits_trees=True,
        )
        yield Case(f"{shape}_n{n}", procedure, design["data_sets"], {"problem": shape, "n": n})


def seeded_case(kind: str, case: Any, design: Config) -> Case:
    """The experiments of a setting of one of the `KINDS`."""
    name, stream = " ".join(map(str, case)), ["contests", *case]
    if kind == "metrics":  # Its learners share their samples.
        name, stream = f"{case.problem} n{case.n}", ["metric coverage", case.problem, case.n]
    settings = {"kind": kind, "case": case._asdict(), "stream": stream}
    procedure = Procedure(
        f"{_HOME}.seeded:draw",
        f"{_HOME}.seeded:fit",
        f"{_HOME}.seeded:sample",
        settings | {"level": design["level"], "seed": design["seed"]},
        seconds=case.seconds,
        fits_trees="tree" in case,
    )
    count = max(case.data_sets(design["data_sets"]), 2)
    return Case(re.sub(r"[^\w.]+", "_", name), procedure, count, case._asdict())
