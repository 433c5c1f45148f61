"""The part of a study that compares error estimators."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from foldwise.entries import is_import_path, under
from foldwise.errors import InputError
from foldwise.experiments.estimator_spec import EstimatorSpec
from foldwise.experiments.procedure import Procedure
from foldwise.experiments.setting import Setting
from foldwise.options import Options
from foldwise.problems.spec import GROUPS
from foldwise.studies.grid.design import GridPoint, read_estimators

_MOST_ESTIMATORS = 50
# An estimator's splits then take 400 MB.
_MOST_ROWS_FITTED = 50_000_000
_ENGINE = "foldwise.experiments.estimate"


@dataclass(frozen=True)
class Comparison:
    points: list[GridPoint]
    estimators: dict[str, EstimatorSpec]  # by label
    shared: dict[str, Any]  # the settings that all points have
    # By problem: whether it has an oracle, and whether it uses p.
    traits: dict[str, tuple[bool, bool]]

    def procedure(self, point: GridPoint) -> Procedure:
        setting, learner, spec = point.setting, point.learner, point.setting.spec
        estimators, has_oracle = self.estimators.values(), self.traits[setting.problem][0]
        settings = self.shared | {
            "setting": asdict(setting),
            "oracle": has_oracle,
            "learner": learner.described(),
            "folds": point.folds,
            "estimators": [estimator.described(point.folds) for estimator in estimators],
        }
        named = [learner.name, *(way.name for way in estimators), *self.shared["metrics"]]
        # Of the learners that fit many splits at once. Others are timed.
        fit_seconds = 3e-5 + setting.n_train * spec.features * (4e-7 if learner.is_tree else 3e-8)
        return Procedure(
            f"{_ENGINE}:draw",
            f"{_ENGINE}:fit",
            "foldwise.experiments.samples:sample" if has_oracle else f"{_ENGINE}:sample",
            settings,
            own_code=tuple(filter(is_import_path, named)),
            own_data=(spec.name,) if spec.is_file else (),
            seconds=0.005 + fit_seconds * self.fits(point),
            fits_trees=learner.is_tree,
        )

    @property
    def has_own_estimators(self) -> bool:
        return any(estimator.is_own for estimator in self.estimators.values())

    def fits(self, point: GridPoint) -> int:
        """Roughly how many fits one experiment takes."""
        return 1 + sum(each.fits(point.setting.n_train) for each in self.estimators.values())

    def keys(self, point: GridPoint) -> dict[str, Any]:
        """What names the point in results. None stands for a key that does not apply to it."""
        oracle, uses_p = self.traits[point.setting.problem]
        return {
            "problem": point.problem_label,
            "p": point.setting.p if uses_p else None,
            "n_train": point.setting.n_train,
            "n_test": float(point.setting.n_test) if oracle else None,
            "learner": point.learner_label,
            "folds": point.folds,
            "experiments": point.experiments,
        }


def read_comparison(
    key: str, entry: Mapping[str, Any], points: Sequence[GridPoint], seed: int
) -> Comparison:
    """The comparison that a study's entry asks for. ``key`` is for messages."""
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
    found = _traits(key, points)
    distinct = {}
    for point in points:
        (oracle, uses_p), setting = found[point.setting.problem], point.setting
        with under(key):
            _check_size(setting, estimators)
        if not oracle:  # What it does not use must not change its seeds, or repeat it.
            p = setting.p if uses_p else 0.0
            point = replace(point, setting=replace(setting, p=p, n_test=1))
        distinct[point.name, point.problem_label, point.learner_label, point.experiments] = point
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


def with_oracle(key: str, points: Sequence[GridPoint]) -> list[GridPoint]:
    """The points that the tree paper's experiment suits: independent rows, and an oracle."""
    traits = _traits(key, points)
    return [point for point in points if traits[point.setting.problem][0]]


def _traits(key: str, points: Sequence[GridPoint]) -> dict[str, tuple[bool, bool]]:
    with under(f"{key}.problem"):
        by_problem = {point.setting.problem: point for point in points}
        return {problem: _traits_of(point) for problem, point in by_problem.items()}


def _traits_of(point: GridPoint) -> tuple[bool, bool]:
    spec = point.setting.spec
    if not spec.is_code:
        return spec.may_have_oracle, spec.may_have_oracle
    from foldwise.problems.problem import make_problem

    problem = make_problem(spec, point.setting.p)
    return problem.has_oracle and "time" not in spec.options, problem.uses_p
