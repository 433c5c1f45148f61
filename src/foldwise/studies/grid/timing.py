"""What an experiment of a scikit-learn learner costs here, from the time of one fit.

It sizes batches, and changes no number.
"""

import time
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from foldwise.studies.grid.comparison import Comparison
from foldwise.studies.grid.design import GridPoint

# A larger fit could hold up the start, so its time is scaled from one of this many rows.
_MOST_ROWS, _GROWTH = 2000, 1.5
# The first of several quick fits also pays for imports.
_TRIES, _ENOUGH_SECONDS = 3, 0.5


class Stopwatch:
    """Points of one problem and learner, whose sizes are within a factor of 2, share a timing."""

    def __init__(self) -> None:
        self._timings: dict[tuple[Any, ...], tuple[int, float]] = {}
        # What a user's estimators ask of the learner, and the seconds that they take themselves.
        self._asked: dict[int, tuple[int, float]] = {}

    def regression(self, point: GridPoint, seed: int) -> float:
        """The seconds of one of the tree paper's experiments."""
        from foldwise.studies.grid.preflight import trial_fits

        def time_experiment(small: GridPoint) -> float:
            grid, fits = trial_fits(small, seed)
            return sum(map(_timed, fits)) / len(fits) * (small.folds * len(grid.points) + 1)

        return self._scaled(point, time_experiment)

    def comparison(self, comparison: Comparison, point: GridPoint) -> float:
        """The seconds that all the estimators take on one sample."""
        from foldwise.experiments.estimate import Experiments
        from foldwise.learners.evaluate import evaluate
        from foldwise.splits.split import hold_out

        def time_fit(small: GridPoint) -> float:
            trial, _ = Experiments(comparison.procedure(small).settings).trial(0)
            # Several at once, as in a job, where they share what it costs to begin.
            splits = [hold_out([0], trial.n)]
            once = _timed(lambda: evaluate(trial.learner, trial.data, splits))
            if once > _ENOUGH_SECONDS / 10:
                return once
            return _timed(lambda: evaluate(trial.learner, trial.data, 5 * splits)) / 5

        fit = self._scaled(point, time_fit)
        if not comparison.has_own_estimators:
            return fit * comparison.fits(point)
        if (key := point.setting.n_train.bit_length()) not in self._asked:
            start = time.perf_counter()
            experiments = Experiments(comparison.procedure(point).settings)
            fits = experiments.fits_of_own_estimators()
            self._asked[key] = fits, time.perf_counter() - start
        fits, seconds = self._asked[key]
        return fit * (comparison.fits(point) + fits) + seconds

    def _scaled(self, point: GridPoint, measure: Callable[[GridPoint], float]) -> float:
        rows = min(point.setting.n_train, _MOST_ROWS)
        key = point.setting.problem, point.learner.key, point.folds, rows.bit_length()
        if key not in self._timings:
            small = replace(point, setting=replace(point.setting, n_train=rows, n_test=1))
            self._timings[key] = rows, measure(small)
        timed_rows, seconds = self._timings[key]
        return seconds * max(1, point.setting.n_train / timed_rows) ** _GROWTH


def _timed(work: Callable[[], object]) -> float:
    taken: list[float] = []
    while len(taken) < _TRIES and sum(taken) < _ENOUGH_SECONDS:
        start = time.perf_counter()
        with warnings.catch_warnings(action="ignore"):
            work()
        taken.append(time.perf_counter() - start)
    return min(taken)
