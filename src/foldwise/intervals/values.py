"""A metric's row values in each run, from which every method makes its interval.

With groups, a variance is that of the groups' sums, so that like rows do not count twice.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from foldwise.data.dataset import Dataset
from foldwise.metrics.jackknife import jackknife_blocks
from foldwise.metrics.metric import Metric
from foldwise.splits.schemes import Run, Runs

# Fewer trials than this are none: the rows lack the class that the metric is about.
NO_TRIALS = 1e-6


@dataclass(frozen=True, eq=False)
class RowValues:
    metric: Metric
    # (runs, rows), with NaN where a run does not test. If the first scheme's models predicted their
    # training rows, "trained" has each one's mean there.
    by_scheme: dict[str, np.ndarray]
    trials: float  # the most Bernoulli trials that the first scheme's rows are worth
    truth: np.ndarray
    sides: tuple[Runs, ...]  # the predictions behind the values: of one learner, or of two
    weights: np.ndarray | None = None  # a row outside a subgroup has 0

    def __getitem__(self, scheme: str) -> np.ndarray:
        return self.by_scheme[scheme]

    def __sub__(self, other: "RowValues") -> "RowValues":
        gaps = {scheme: self[scheme] - other[scheme] for scheme in self.by_scheme}
        trials, sides = min(self.trials, other.trials), self.sides + other.sides
        return RowValues(self.metric.difference(), gaps, trials, self.truth, sides, self.weights)

    def mapped(self, change: Callable[[np.ndarray], np.ndarray]) -> "RowValues":
        return replace(self, by_scheme={key: change(self[key]) for key in self.by_scheme})

    @property
    def first(self) -> np.ndarray:
        return next(iter(self.by_scheme.values()))

    @property
    def first_run(self) -> Run:
        """The first learner's predictions in the first run of the first scheme."""
        return first_runs(self.sides[0])[0]

    @property
    def plain(self) -> float:
        """The plain CV estimate, on the scale that users know."""
        return self.metric.shown(np.nanmean(self.first))

    @property
    def is_of_sites(self) -> bool:
        return self.first_run.is_of_sites

    @property
    def counted(self) -> np.ndarray:
        """A mask of the rows that were tested, and have weight."""
        tested = np.isfinite(self.first).any(axis=0)
        if self.weights is None or self.is_of_sites:
            return tested
        return tested & (self.weights > 0)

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


def values_of(metric: Metric, data: Dataset, runs: Runs) -> RowValues:
    block = jackknife_blocks(data.dependence) if metric.by_jackknife else None
    return row_values(metric, data.truth, runs, data.weights, block)


def row_values(
    metric: Metric, truth: np.ndarray, runs: Runs, weights: Any = None, block: Any = None
) -> RowValues:
    """Score every run. A site's value stands on its first row, so that each site counts once."""

    def of(run: Run, block: Any = None) -> Any:
        w = None if weights is None else weights[run.rows]
        if w is not None and not w.any():
            return np.nan
        block = None if block is None else block[run.rows]
        return metric.values(truth[run.rows], run.predicted, run.fold, w, block)

    def trials_of(run: Run, value: float) -> float:
        w = np.ones(len(run.rows)) if weights is None else weights[run.rows]
        kept = slice(None) if weights is None else w > 0
        said = metric.part(run.predicted[:, kept])
        return metric.trials(truth[run.rows[kept]], said, value, w[kept]) if w.any() else 0

    def usable(tests: list[Run]) -> list[bool]:
        """A small test set may lack the class. It is then left out, unless all do."""
        has_class = [trials_of(test, 0) > NO_TRIALS for test in tests]
        return has_class if any(has_class) else [True] * len(tests)

    by_scheme = {scheme: np.full((len(runs[scheme]), len(truth)), np.nan) for scheme in runs}
    for scheme, matrix in by_scheme.items():
        tests = list(zip(matrix, runs[scheme], strict=True))
        if scheme == "given" and len(tests) > 1 and len(runs[scheme][0].rows) < len(truth):
            tests = list(compress(tests, usable(runs[scheme])))
        for values, run in tests:
            if run.is_of_sites:
                for site in compress(sites := run.each_fold(), usable(sites)):
                    values[site.rows.min()] = np.mean(of(site))
            elif block is None:
                values[run.rows] = of(run)
            else:  # In the rows' own order, so that a block's first row is the same in each run.
                run = run.of_rows(np.argsort(run.rows))
                values[run.rows] = of(run, block)
    first, values = first_runs(runs), next(iter(by_scheme.values()))
    if trained := [model for run in first for model in run.trained]:
        by_scheme["trained"] = np.array([np.mean(of(model)) for model in trained], float)
    trials = 0.0
    if not np.isnan(values).all():
        mean = np.nanmean(values)
        trials = float(np.mean([trials_of(run, mean) for run in first]))
    return RowValues(metric, by_scheme, trials, truth, (runs,), weights)


def first_runs(runs: Runs) -> list[Run]:
    """The runs of a method's first scheme, which give the plain CV estimate."""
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
