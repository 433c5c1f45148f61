"""The bound paper's five studies, and the verdicts on its claims."""

from collections.abc import Iterator
from typing import Any

from foldwise.experiments.procedure import Procedure
from foldwise.studies.study import Case, Config, Step, Study, tabulated

_HOME = "foldwise.studies.bound_paper"
# Each study has a block of its own under `bound`, and uses these shared keys too.
BOUND_STUDIES = {
    "risks": ("shape", "majority", "histogram"),
    "tails": ("shape",),
    "consistency": ("shape",),
    "tradeoff": ("shape", "histogram"),
    "estimands": (),
}


def studies(config: Config) -> list[Study]:
    tables = {"tables": [f"bound/{study}.csv" for study in BOUND_STUDIES]}
    trust = {
        "estimands": "bound/estimands.csv",
        "experiments": "bound/experiments/estimands.parquet",
    }
    folds = {"folds": config["folds"]}
    steps = [
        *(step for study in BOUND_STUDIES for step in _steps(config, study)),
        Step("summarise", "bound/claims", f"{_HOME}.claims:claims", tables),
        Step("summarise", "bound/errata", f"{_HOME}.claims:errata"),
        Step("draw_figure", "bound/trust", f"{_HOME}.trust:exhibit", trust, folds),
    ]
    return [Study("bound", steps, "bound", "The bound paper's studies.", is_default=True)]


def study_settings(config: Config, study: str) -> dict[str, Any]:
    block = config["bound"]
    shared = {key: block[key] for key in ("p", *BOUND_STUDIES[study])}
    everywhere = {"study": study, "seed": config["seed"], "folds": config["folds"]}
    return everywhere | shared | block[study]


def _steps(config: Config, study: str) -> Iterator[Step]:
    """An experiment is one data set for each scenario of the study. A new ε needs no new fits."""
    settings = study_settings(config, study)
    drawn = {key: value for key, value in settings.items() if key not in ("epsilons", "data_sets")}
    points = sum(settings.get("sizes") or [settings["n"]])
    procedure = Procedure(
        f"{_HOME}.scenarios:draw",
        f"{_HOME}.scenarios:fit",
        f"{_HOME}.scenarios:sample",
        drawn,
        values=6 * points,
        seconds=5e-5 * points,
        fits_trees=True,
    )
    case = Case(study, procedure, settings["data_sets"], {"study": study})
    yield tabulated(f"bound/experiments/{study}", [case], is_listed=False)
    rows = {"experiments": f"bound/experiments/{study}.parquet"}
    yield Step("plot", f"bound/{study}", f"{_HOME}.{study}:exhibit", rows, {"settings": settings})
