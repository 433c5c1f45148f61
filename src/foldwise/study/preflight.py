"""The checks of a study that need imports or a trial fit. Plain names need none of them."""

import warnings
from collections.abc import Sequence

from foldwise.errors import InputError
from foldwise.study.catalogue import CATALOGUE, Learner
from foldwise.study.entries import under
from foldwise.study.grid import Case

# Every start of the workflow repeats the trial fits, so they must be quick.
_MOST_TRIAL_VALUES = 20_000
_MOST_TRIAL_ROWS = 2000


def preflight(key: str, cases: Sequence[Case], seed: int) -> None:
    """Refuse what would fail in every job. ``key`` is for messages."""
    with under(f"{key}.problem"):
        for case in {case.setting.problem: case for case in cases}.values():
            if case.setting.spec.is_file:
                _check_file(case, several_p=len({other.setting.p for other in cases}) > 1)
    # Small training sets suit the fewest parameters, so each learner is tried on its smallest.
    by_size = sorted(cases, key=lambda case: (case.setting.n_train, case.folds), reverse=True)
    with under(f"{key}.learner"):
        for case in {(case.setting.problem, case.learner.key): case for case in by_size}.values():
            if case.learner not in map(Learner, CATALOGUE):
                _check_learner(case, seed)


def _check_file(case: Case, several_p: bool) -> None:
    from foldwise.study.problems import make_problem

    if not make_problem(case.setting).uses_p and several_p:
        raise InputError(
            f"p has several values, but {case.setting.spec.name} does not use it: "
            "give sample an argument p, or give p one value."
        )


def check_tree(learner: Learner) -> None:
    from foldwise.tree.options import growth_settings, uses_one_se

    options = {"rule": "min", "criterion": "gini", "max_depth": None} | {
        "min_samples_split": 2,
        "min_samples_leaf": 1,
        **learner.params,
    }
    uses_one_se(options.pop("rule"))
    growth_settings(**options)


def _check_learner(case: Case, seed: int) -> None:
    if case.learner.is_tree:
        check_tree(case.learner)
        return
    from foldwise.study.fit_estimators import Grid
    from foldwise.study.samples import draw_samples

    grid = Grid(case.learner, case.setting.n_train, case.folds)
    if grid.rows > _MOST_TRIAL_ROWS or grid.rows * case.setting.spec.features > _MOST_TRIAL_VALUES:
        return
    (samples,) = draw_samples(case.setting, seed, range(1))
    # The training set of experiment 0's first fold, so a failure here is one that a job would meet.
    kept = [row % case.folds != 0 for row in range(case.setting.n_train)]
    x, y = samples.x_train[0, kept], samples.y_train[0, kept]
    for at in {0, len(grid.points) - 1}:
        try:
            with warnings.catch_warnings(action="ignore"):
                grid.fit(at, x, y)(x[:1])
        except Exception as error:
            raise InputError(
                f"{case.learner_label} failed a trial fit to experiment 0 of {case.setting.name}: "
                f"{type(error).__name__}: {error}"
            ) from error
