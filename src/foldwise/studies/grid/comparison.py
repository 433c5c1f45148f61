"""The part of a study that compares error estimators. Light enough for the Snakefile."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from foldwise.entries import is_import_path, under
from foldwise.errors import InputError
from foldwise.experiments.estimator_spec import EstimatorSpec
from foldwise.experiments.procedure import Procedure
from foldwise.experiments.setting import Setting
from foldwise.options import Options
from foldwise.problems.spec import GROUPS
from foldwise.studies.grid.design import Case, read_estimators

_MOST_ESTIMATORS = 50
# An estimator's splits then take 400 MB.
_MOST_ROWS_FITTED = 50_000_000
_ENGINE = "foldwise.experiments.estimate"


@dataclass(frozen=True)
class Comparison:
    cases: list[Case]
    estimators: dict[str, EstimatorSpec]  # by label
    shared: dict[str, Any]  # the settings that all cases have
    # By problem: whether it has an oracle, and whether it uses p.
    traits: dict[str, tuple[bool, bool]]

    def procedure(self, case: Case) -> Procedure:
        setting, learner, spec = case.setting, case.learner, case.setting.spec
        estimators = self.estimators.values()
        settings = self.shared | {
            "setting": asdict(setting),
            "oracle": self.traits[setting.problem][0],
            "learner": learner.described(),
            "folds": case.folds,
            "estimators": [one.described(case.folds) for one in estimators],
        }
        own = [learner.recipe.path] * (not learner.is_tree) + [spec.name] * spec.is_code
        own += [one.name for one in estimators if one.is_own]
        own += filter(is_import_path, self.shared["metrics"])
        data = [str(Path(spec.name).expanduser())] * (spec.is_file and spec.is_table)
        if learner.is_batched:
            each = 3e-5 + setting.n_train * spec.features * (4e-7 if learner.is_tree else 3e-8)
        else:
            each = learner.seconds(setting.n_train, case.folds, 0)
        seconds = 0.005 + each * (1 + sum(one.fits(setting.n_train) for one in estimators))
        names = f"{_ENGINE}:draw", f"{_ENGINE}:fit"
        return Procedure(*names, settings, tuple(own), 1, seconds, tuple(data))

    def keys(self, case: Case) -> dict[str, Any]:
        """What names the case in results. None stands for a key that does not apply to it."""
        oracle, uses_p = self.traits[case.setting.problem]
        return {
            "problem": case.problem_label,
            "p": case.setting.p if uses_p else None,
            "n_train": case.setting.n_train,
            "n_test": case.setting.n_test if oracle else None,
            "learner": case.learner_label,
            "folds": case.folds,
            "experiments": case.experiments,
        }


def read_comparison(
    key: str, entry: Mapping[str, Any], cases: Sequence[Case], seed: int
) -> Comparison:
    """``key`` is for messages."""
    with under(f"{key}.estimator"):
        estimators = read_estimators(entry.get("estimator", "kfold"))
        if len(estimators) > _MOST_ESTIMATORS:
            raise InputError(f"there are {len(estimators)}: give at most {_MOST_ESTIMATORS}.")
    with under(f"{key}.metric"):
        metrics = Options(metric=entry.get("metric")).metrics
    if "cost" in entry:
        metrics.append("cost")
    shared = {"metrics": list(dict.fromkeys(metrics)), "level": entry.get("level", 0.95)}
    shared |= {"positive": entry.get("positive"), "cost": entry.get("cost"), "seed": seed}
    found = _traits(key, cases)
    distinct = {}
    for case in cases:
        (oracle, uses_p), setting = found[case.setting.problem], case.setting
        with under(key):
            _check_size(setting, estimators)
        if not oracle:  # What it does not use must not change its seeds, or repeat it.
            case = replace(case, setting=replace(setting, p=setting.p * uses_p, n_test=1))
        distinct[case.name, case.problem_label, case.learner_label, case.experiments] = case
    return Comparison(list(distinct.values()), estimators, shared, found)


def _check_size(setting: Setting, estimators: Mapping[str, EstimatorSpec]) -> None:
    n, spec = setting.n_train, setting.spec
    if spec.name == "grouped" and n < spec.options.get("groups", GROUPS):
        raise InputError("n_train is below the number of groups. Raise it, or lower groups.")
    for label, estimator in estimators.items():
        if (fits := estimator.fits(n)) * n > _MOST_ROWS_FITTED:
            raise InputError(
                f"{label} takes about {fits:,} fits to {n:,} rows, and their product may be at "
                f"most {_MOST_ROWS_FITTED:,}. Lower n_train, or choose an estimator of fewer fits."
            )


def with_oracle(key: str, cases: Sequence[Case]) -> list[Case]:
    """Those that the tree paper's experiment suits: independent rows, and an oracle."""
    traits = _traits(key, cases)
    return [case for case in cases if traits[case.setting.problem][0]]


def _traits(key: str, cases: Sequence[Case]) -> dict[str, tuple[bool, bool]]:
    with under(f"{key}.problem"):
        one_each = {case.setting.problem: case for case in cases}
        return {problem: _traits_of(case) for problem, case in one_each.items()}


def _traits_of(case: Case) -> tuple[bool, bool]:
    spec = case.setting.spec
    if not spec.is_code:
        return spec.may_have_oracle, spec.may_have_oracle
    from foldwise.problems.problem import make_problem

    own = make_problem(spec, case.setting.p)
    return own.has_oracle and "time" not in spec.options, own.uses_p
