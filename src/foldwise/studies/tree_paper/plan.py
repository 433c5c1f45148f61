"""The tree paper: its experiments and regressions, its tables and figures, and their audit."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict

from foldwise.experiments.setting import Setting
from foldwise.learners.catalogue import TREE
from foldwise.studies.study import Case, Config, Step, Study
from foldwise.studies.tree_paper.design import (
    DESIGNS,
    FIGURE_DESIGNS,
    TABLE_DESIGNS,
    experiments_needed,
    regressions,
    settings,
    with_geometry,
)

_HOME = "foldwise.studies.tree_paper"


def studies(config: Config) -> list[Study]:
    config = {**config, "paper": with_geometry(config["paper"])}
    targets = {
        "tables": (_tables(config), "The tree paper's six tables."),
        "figures": (_figures(config), "The tree paper's twelve figures."),
        "audit": (_audit(config), "The tree paper's values and claims, checked."),
    }
    return [
        Study("paper", [*_tabulations(config), *_regressions(config)]),
        *(
            Study(name, list(steps), name, description, is_default=True)
            for name, (steps, description) in targets.items()
        ),
    ]


def cells_file(design: str, reading: str) -> str:
    return f"regressions/{reading}/{design}_cells.csv"


def regression_files(config: Config) -> dict[str, list[str]]:
    """The inputs ``cells`` and ``summaries``, of every regression that the audit has."""
    audited = regressions(with_geometry(config["paper"]))
    return {
        "cells": [cells_file(*regression) for regression in audited],
        "summaries": [_summaries_file(*regression) for regression in audited],
    }


def _summaries_file(design: str, reading: str) -> str:
    return f"regressions/{reading}/{design}_settings.csv"


def _experiments_files(config: Config, design: str, reading: str) -> list[str]:
    return [_experiments_file(setting) for setting in settings(config["paper"], design, reading)]


def _experiments_file(setting: Setting) -> str:
    return f"experiments/{setting.name}.parquet"


def _tabulations(config: Config) -> Iterator[Step]:
    """Settings that the same tables use share their jobs, so no table waits for another's."""
    paper, users = config["paper"], defaultdict[Setting, list[str]](list)
    for design, reading in (*regressions(paper), ("normality", config["reading"])):
        for setting in settings(paper, design, reading):
            shown_in = users[setting]
            if reading == config["reading"] and design in (*DESIGNS, "normality"):
                shown_in.append(design)
    groups = defaultdict(list)
    for setting, used_by in users.items():
        groups[tuple(used_by)].append(setting)
    needed = experiments_needed(paper)

    def case(setting: Setting) -> Case:
        procedure = setting.procedure(TREE, config["folds"], config["seed"], fold_trees=True)
        count, labels = max(needed[setting], config["experiments"]), asdict(setting)
        return Case(setting.name, procedure, count, dict(sorted(labels.items())))

    for group in groups.values():
        yield Step(
            "tabulate_errors",
            f"experiments/{group[0].name}",
            cases=[[case(setting)] for setting in group],
            files=[_experiments_file(setting) for setting in group],
        )


def _regressions(config: Config) -> Iterator[Step]:
    shared = {key: config[key] for key in ("seed", "folds")}
    for design, reading in regressions(config["paper"]):
        yield Step(
            "regress_cells",
            f"regressions/{reading}/{design}",
            f"{_HOME}.regressions:regress_design",
            {"experiments": _experiments_files(config, design, reading)},
            # One design alone, so that a change to another leaves the job be.
            shared | {"paper": {design: config["paper"][design]}, "reading": reading},
            files=[cells_file(design, reading), _summaries_file(design, reading)],
        )


def _tables(config: Config) -> Iterator[Step]:
    for number, design in TABLE_DESIGNS.items():
        inputs = {"cells": cells_file(design, config["reading"])}
        name = f"tables/table{number}"
        yield Step("summarise", name, f"{_HOME}.tables:table", inputs, {"number": number})


def _figures(config: Config) -> Iterator[Step]:
    def figure(number: int, function: str, inputs: Config, **given: object) -> Step:
        name, function = f"figures/figure{number}", f"{_HOME}.figures.{function}"
        return Step("draw_figure", name, function, inputs, given, fits_trees=number in (2, 3))

    paper, reading, folds, seed = (config[key] for key in ("paper", "reading", "folds", "seed"))
    shapes = [asdict(setting) for setting in settings(paper, "shapes", reading)]
    yield figure(1, "diagram:figure1", {}, folds=folds, reading=reading)
    for number in (2, 3):
        yield figure(number, f"pruning:figure{number}", {}, shape=shapes[0], folds=folds, seed=seed)
    (normal,) = _experiments_files(config, "normality", reading)
    inputs: Config = {"experiments": normal, "others": _summaries_file("shapes", reading)}
    design = paper["normality"]
    yield figure(4, "errors:figure4", inputs, design=design, folds=folds, reading=reading)
    stated = [asdict(setting) for setting in settings(paper, "shapes", "as-stated")]
    yield figure(5, "samples:figure5", {}, shapes=stated, seed=seed)
    experiments = _experiments_files(config, "shapes", reading)
    inputs = {"cells": cells_file("shapes", reading), "experiments": experiments}
    yield figure(6, "errors:figure6", inputs)
    for number, name in FIGURE_DESIGNS.items():
        yield figure(number, "cells:of_cells", {"cells": cells_file(name, reading)}, which=number)


def _audit(config: Config) -> Iterator[Step]:
    both, reading = regression_files(config), {"reading": config["reading"]}
    audit, summaries = {"audit": "audit/cells.csv"}, {"summaries": both["summaries"]}
    for rule, name, function, inputs, given in (
        ("regress", "cells", "audit:audit_cells", {"cells": both["cells"]}, {}),
        ("summarise", "agreement", "audit:agreement", audit, {}),
        ("summarise", "claims", "claims:claims", both, {}),
        ("summarise", "errata", "errata:errata", audit | summaries, {}),
        ("summarise", "deviation", "deviation:deviation", {}, {}),
        ("summarise", "geometry", "slopes:geometry", summaries, {}),
        ("summarise", "decomposition", "slopes:decomposition", both, {}),
        ("summarise", "misses", "misses:misses_exhibit", audit, reading),
        ("draw_figure", "forest", "figures.forest:forest", audit, reading),
    ):
        yield Step(rule, f"audit/{name}", f"{_HOME}.{function}", inputs, given)
