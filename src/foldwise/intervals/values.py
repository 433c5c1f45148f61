"""A metric's row values in each run, from which every method makes its interval.

With groups, a variance is that of the groups' sums, so that like rows do not count twice.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from foldwise.metrics.metric import Metric
from foldwise.splits.schemes import Run, Runs


@dataclass(frozen=True, eq=False)
class RowValues:
    metric: Metric
    # (runs, rows), with NaN where a run does not test. If the first scheme's models predicted their
    # training rows, "trained" has each one's mean there.
    by_scheme: dict[str, np.ndarray]
    trials: float  # the most Bernoulli trials that the first scheme's rows are worth
    truth: np.ndarray
    sides: tuple[Runs, ...]  # the predictions behind the values: of one learner, or of two

    def __getitem__(self, scheme: str) -> np.ndarray:
        return self.by_scheme[scheme]

    def __sub__(self, other: "RowValues") -> "RowValues":
        gaps = {scheme: self[scheme] - other[scheme] for scheme in self.by_scheme}
        trials, sides = min(self.trials, other.trials), self.sides + other.sides
        return RowValues(self.metric.difference(), gaps, trials, self.truth, sides)

    def mapped(self, change: Callable[[np.ndarray], np.ndarray]) -> "RowValues":
        return replace(self, by_scheme={key: change(self[key]) for key in self.by_scheme})

    @property
    def first(self) -> np.ndarray:
        return next(iter(self.by_scheme.values()))

    @property
    def plain(self) -> float:
        """The plain CV estimate, on the scale that users know."""
        return self.metric.shown(np.nanmean(self.first))

    @property
    def is_difference(self) -> bool:
        return len(self.sides) > 1

    @property
    def final_is_constant(self) -> bool:
        """Whether the model of all rows says the same for each, as far as the metric sees."""
        parts = (self.metric.part(runs["final"][0].predicted) for runs in self.sides)
        return all((part == part[..., :1]).all() for part in parts)

    def tiny_unit(self) -> float | None:
        """The size of the values, if they are unbounded and far below 1."""
        if np.isfinite(self.metric.range[1]):
            return None
        size = float(np.nanmax(np.abs(self.first)))
        return size if 0 < size < 1e-30 else None


def row_values(metric: Metric, truth: np.ndarray, runs: Runs) -> RowValues:
    by_scheme = {scheme: np.full((len(runs[scheme]), len(truth)), np.nan) for scheme in runs}
    for scheme, matrix in by_scheme.items():
        for values, run in zip(matrix, runs[scheme], strict=True):
            values[run.rows] = metric.values(truth[run.rows], run.predicted, run.fold)
    first, mean = first_runs(runs), np.nanmean(next(iter(by_scheme.values())))
    if trained := [own for run in first for own in run.trained]:
        fits = [metric.values(truth[own.rows], own.predicted).mean() for own in trained]
        by_scheme["trained"] = np.array(fits, float)
    trials = [metric.trials(truth[run.rows], metric.part(run.predicted), mean) for run in first]
    return RowValues(metric, by_scheme, float(np.mean(trials)), truth, (runs,))


def first_runs(runs: Runs) -> list[Run]:
    """Those of a method's first scheme, which give the plain CV estimate."""
    return next(iter(runs.values()))


def row_means(runs: np.ndarray) -> np.ndarray:
    """Each row's mean over the runs that test it, and NaN if none does."""
    with np.errstate(invalid="ignore"):
        return np.nansum(runs, axis=0) / np.isfinite(runs).sum(axis=0)


def unit_sums(values: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """For each run, the sum of each unit's values; 0 where it is not tested."""
    slots = unit + (unit.max() + 1) * np.arange(len(values))[:, None]
    sums = np.bincount(slots.ravel(), np.where(np.isnan(values), 0, values).ravel())
    return sums.reshape(len(values), -1)


def variances_of_means(values: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """For each run, s²/n for single rows; for groups, the same from their sums of residuals."""
    tested = ~np.isnan(values)
    rows = tested.sum(axis=1)
    units = np.count_nonzero(unit_sums(tested, unit), axis=1)
    sums = unit_sums(values - (np.nansum(values, axis=1) / rows)[:, None], unit)
    return np.square(sums).sum(axis=1) / rows**2 * units / np.maximum(units - 1, 1)
