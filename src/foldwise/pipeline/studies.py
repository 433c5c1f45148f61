"""The files and settings of the jobs of users' studies, and of the two shipped answers."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from foldwise.errors import InputError
from foldwise.pipeline.batches import Run
from foldwise.pipeline.rules import FIGURE, TABLE
from foldwise.study.grid import Case, read_study
from foldwise.study.preflight import preflight
from foldwise.study.setting import training_size

ESTIMATES = "results/estimates/{study}/settings.csv"
POINTS = "results/estimates/{study}/points.csv"
STUDY_FIGURES = ("regressions", "formula", "scatter")
ALLOCATION_FIGURES = ("slopes", "risks", "precision", "least_totals")


class StudyPlan:
    """Studies by their folder under ``results``: ``studies/NAME``, ``learners``, ``allocation``."""

    def __init__(self, config: Mapping[str, Any], check: bool) -> None:
        """``check`` asks for the slow checks too, which a cluster job need not repeat."""
        self._config = config
        inherited = {"folds": config["folds"], "experiments": max(3, config["experiments"])}
        self.own = [f"studies/{name}" for name in config["studies"]]
        self._cases = {
            f"studies/{name}": read_study(f"studies.{name}", inherited | entry)
            for name, entry in config["studies"].items()
        }
        self._cases["learners"] = read_study("learners", config["learners"])
        self._cases["allocation"] = _allocation_cases(config["allocation"])
        if check:
            for study, cases in self._cases.items():
                preflight(study.replace("/", "."), cases, config["seed"])

    def runs(self) -> dict[str, Run]:
        """Each study has runs of its own, so that it never alters or waits for another's."""
        seed, batch_size = self._config["seed"], self._config["batch_size"]
        return {
            f"{study}/{case.name}": Run(
                case.setting, seed, case.folds, case.experiments, batch_size, case.learner
            )
            for study, cases in self._cases.items()
            for case in sorted(cases, key=lambda case: case.experiments)
        }

    def pattern(self, *answers: str) -> str:
        """A wildcard constraint for the user's studies and these answers."""
        return "|".join(map(re.escape, [*self.own, *answers]))

    def experiments(self, wildcards: Any) -> list[str]:
        return list(dict.fromkeys(row["file"] for row in self.settings(wildcards)["cases"]))

    def settings(self, wildcards: Any) -> dict[str, Any]:
        return {
            "cases": [_described(wildcards.study, case) for case in self._cases[wildcards.study]]
        }

    def targets(self, study: str) -> list[str]:
        """A study with one learner has an empty table of differences, which is left out."""
        compared = len({case.learner_label for case in self._cases[study]}) > 1
        return [
            *study_files(study, STUDY_FIGURES, TABLE + FIGURE),
            *study_files(study, ("differences",) if compared else (), TABLE),
            f"results/{study}/experiments.parquet",
        ]


def study_files(study: str, stems: tuple[str, ...], kinds: tuple[str, ...]) -> list[str]:
    return [f"results/{study}/{stem}{kind}" for stem in stems for kind in kinds]


def _described(study: str, case: Case) -> dict[str, Any]:
    setting = case.setting
    columns = {
        "problem": case.problem_label,
        "p": setting.p,
        "n_train": setting.n_train,
        "n_test": setting.n_test,
        "learner": case.learner_label,
        "folds": case.folds,
        "experiments": case.experiments,
    }
    flips_labels = not setting.spec.is_file and setting.spec.name != "gaussians"
    file = f"results/experiments/{study}/{case.name}.parquet"
    return columns | {"flips_labels": flips_labels, "file": file}


def _allocation_cases(design: Mapping[str, Any]) -> list[Case]:
    """A case for each ratio and total, in the order that `foldwise.study.allocation` expects."""
    shared = {key: design[key] for key in ("problem", "p", "learner", "folds", "experiments")}
    first, *others = read_study("allocation", shared | {"n_train": design["folds"]})
    if others:
        raise InputError("allocation takes one problem and one learner: give no lists for them.")
    cases = []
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
            cases.append(replace(first, setting=setting))
    return cases
