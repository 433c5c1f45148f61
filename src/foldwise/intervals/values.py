"""A metric's row values in each run, from which every method makes its interval.

With groups, a variance is that of the groups' sums, so that like rows do not count twice.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from foldwise.metrics.metric import Metric
from foldwise.splits.schemes import Runs


@dataclass(frozen=True, eq=False)
class RowValues:
    metric: Metric
    by_scheme: dict[str, np.ndarray]  # (runs, rows), with NaN where a run does not test
    trials: float  # the most Bernoulli trials that the first scheme's rows are worth

    def __getitem__(self, scheme: str) -> np.ndarray:
        return self.by_scheme[scheme]

    def __sub__(self, other: "RowValues") -> "RowValues":
        gaps = {scheme: self[scheme] - other[scheme] for scheme in self.by_scheme}
        return RowValues(self.metric.difference(), gaps, min(self.trials, other.trials))

    def mapped(self, change: Callable[[np.ndarray], np.ndarray]) -> "RowValues":
        return replace(self, by_scheme={key: change(self[key]) for key in self.by_scheme})

    @property
    def first(self) -> np.ndarray:
        return next(iter(self.by_scheme.values()))

    @property
    def plain(self) -> float:
        """The plain CV estimate, on the scale that users know."""
        return self.metric.shown(np.nanmean(self.first))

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
    first = next(iter(runs))
    mean = np.nanmean(by_scheme[first])
    trials = [metric.trials(truth[r.rows], metric.part(r.predicted), mean) for r in runs[first]]
    return RowValues(metric, by_scheme, float(np.mean(trials)))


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
