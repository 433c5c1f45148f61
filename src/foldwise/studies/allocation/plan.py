"""How should a sample be split into a training and a test set?"""

from dataclasses import replace

from foldwise.errors import InputError
from foldwise.experiments.setting import training_size
from foldwise.studies.grid.design import GridPoint, read_study
from foldwise.studies.grid.plan import estimates_file, regression_steps
from foldwise.studies.study import Config, Step, Study

_QUESTION = "How should the points be split?"


def studies(config: Config) -> list[Study]:
    design = config["allocation"]
    steps = regression_steps("allocation", _points(design), config["seed"])
    inputs = {"estimates": estimates_file("allocation")}
    settings = {"design": {key: design[key] for key in ("ratios", "totals", "slopes")}}
    for rule, name, function, more in (
        ("regress", "regressions", "regressions", {}),
        ("summarise", "findings", "findings", {}),
        *(("plot", name, "surface", {"which": name}) for name in ("slopes", "risks", "precision")),
        ("plot", "least_totals", "least_totals", {}),
    ):
        function = f"foldwise.studies.allocation.tables:{function}"
        steps.append(Step(rule, f"allocation/{name}", function, inputs, settings | more))
    return [Study("allocation", steps, "allocation", _QUESTION, heading=_QUESTION)]


def _points(design: Config) -> list[GridPoint]:
    """A point for each ratio and total, totals innermost."""
    shared = {key: design[key] for key in ("problem", "p", "learner", "folds", "experiments")}
    first, *others = read_study("allocation", shared | {"n_train": design["folds"]})
    if others:
        raise InputError("allocation takes one problem and one learner: give no lists for them.")
    points = []
    for train, test in design["ratios"]:
        for total in design["totals"]:
            n_train = training_size(total, train, test)
            if not design["folds"] <= n_train < total:
                raise InputError(
                    f"allocation.totals holds {total}, which at the ratio {train}:{test} trains on "
                    f"{n_train} and tests on {total - n_train}. The {design['folds']} folds need a "
                    "training point each, and the test set one: raise the total."
                )
            setting = replace(first.setting, n_train=n_train, n_test=total - n_train)
            points.append(replace(first, setting=setting))
    return points
