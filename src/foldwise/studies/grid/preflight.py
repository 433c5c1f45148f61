"""The checks of a study that need imports or a trial fit. Plain names need none of them."""

import sys
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from foldwise.entries import under
from foldwise.errors import InputError
from foldwise.problems.spec import check_rows_left
from foldwise.studies.grid.comparison import Comparison
from foldwise.studies.grid.design import GridPoint

if TYPE_CHECKING:
    from foldwise.learners.tuning import Grid

# The trial fits hold up the start of the workflow, so they must be quick.
_MOST_TRIAL_VALUES = 20_000
_MOST_TRIAL_ROWS = 2000


def preflight(key: str, points: Sequence[GridPoint], seed: int) -> None:
    """Refuse what would fail in every job. ``key`` is for messages."""
    with under(f"{key}.problem"):
        for point in {point.setting.problem: point for point in points}.values():
            if point.setting.spec.is_code:
                _check_file(point, several_p=len({other.setting.p for other in points}) > 1)
    # Small training sets suit the fewest parameters, so each learner is tried on its smallest.
    by_size = sorted(points, key=lambda point: (point.setting.n_train, point.folds), reverse=True)
    with under(f"{key}.learner"):
        for point in _last_of_each(by_size):
            # Reading the tree's options has checked them.
            if not (point.learner.is_plain or point.learner.is_tree):
                _check_learner(point, seed)


def preflight_comparison(key: str, comparison: Comparison) -> None:
    """Each problem and learner is tried on its smallest sample, with no more than one fit."""
    from foldwise.experiments.estimate import Experiments
    from foldwise.problems.table import table_population

    by_size = sorted(comparison.points, key=lambda point: (point.setting.n_train, -point.folds))
    for point in {point.setting.problem: point for point in by_size}.values():
        if point.setting.spec.is_table:
            with under(f"{key}.problem"):
                table = table_population(point.setting.spec)
            with under(key):
                check_rows_left(point.setting.spec.name, table.usable_rows, point.setting.n_train)
            for note in table.notes:
                print(f"{point.setting.spec.name}: {note}", file=sys.stderr)
    for point in _last_of_each(by_size[::-1]):
        with under(f"{key}, {point.learner_label} on {point.problem_label}"):
            experiments = Experiments(comparison.procedure(point).settings)
            small = point.setting.n_train <= _MOST_TRIAL_ROWS
            experiments.rehearse(split=small, fit=small and not point.learner.is_batched)


def _last_of_each(points: Sequence[GridPoint]) -> list[GridPoint]:
    """The last point of each pair of a problem and a learner."""
    return list({(point.setting.problem, point.learner.key): point for point in points}.values())


def _check_file(point: GridPoint, several_p: bool) -> None:
    from foldwise.problems.problem import make_problem

    if not make_problem(point.setting.spec, point.setting.p).uses_p and several_p:
        raise InputError(
            f"p has several values, but {point.setting.spec.name} does not use it: "
            "give sample an argument p, or give p one value."
        )


def trial_fits(point: GridPoint, seed: int) -> tuple["Grid", list[Callable[[], object]]]:
    """The learner's grid, and fits of its first and last candidate that every job would make."""
    from foldwise.experiments.samples import draw_samples

    grid = _grid(point)
    (samples,) = draw_samples(point.setting, seed, range(1))
    kept = grid.splits[0].train
    x, y = samples.x_train[0, kept], samples.y_train[0, kept]

    def fit(at: int) -> None:
        try:
            with warnings.catch_warnings(action="ignore"):
                grid.fit(at, x, y)(x[:1])
        except Exception as error:
            raise InputError(
                f"{point.learner_label} failed a trial fit to experiment 0 of "
                f"{point.setting.name}: {type(error).__name__}: {error}"
            ) from error

    return grid, [partial(fit, at) for at in {0, len(grid.points) - 1}]


def _grid(point: GridPoint) -> "Grid":
    from foldwise.experiments.fit_estimators import suited
    from foldwise.learners.tuning import Grid
    from foldwise.problems.problem import make_problem

    learner = suited(point.learner, make_problem(point.setting.spec, point.setting.p))
    return Grid(learner, point.setting.n_train, point.folds)


def _check_learner(point: GridPoint, seed: int) -> None:
    rows = _grid(point).rows
    if rows <= _MOST_TRIAL_ROWS and rows * point.setting.spec.features <= _MOST_TRIAL_VALUES:
        for fit in trial_fits(point, seed)[1]:
            fit()
