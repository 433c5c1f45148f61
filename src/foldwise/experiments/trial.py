"""One sample and one learner: the fits that all estimators share, and the truth they aim at."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from foldwise.data.dataset import Data, Dataset
from foldwise.data.outcome import encode_target
from foldwise.intervals.method import Method
from foldwise.intervals.scales import Interval
from foldwise.intervals.values import RowValues, row_values
from foldwise.learners.evaluate import Fitter, evaluate
from foldwise.learners.fitting import take
from foldwise.metrics.metric import ZERO_ONE, Metric
from foldwise.problems.population import Rows
from foldwise.splits.dependence import Dependence, Times
from foldwise.splits.schemes import Plan, Runs, run_schemes
from foldwise.splits.split import Split, hold_out, split_key


@dataclass(eq=False)
class Trial:
    """``everything`` is the sample of ``n`` rows, followed by new rows that no model trains on."""

    everything: Dataset
    n: int
    learner: Fitter
    seed: int
    # The same learner, in a form that knows the exact error of its fits.
    exact: Fitter | None = None
    # Each new row's probability of class 1, which gives the error without the labels' noise.
    chances: np.ndarray | None = None
    # The fits that were asked for, whether or not they were made already.
    _asked: set[str] = field(default_factory=set, init=False)
    _made: dict[str, np.ndarray] = field(default_factory=dict, init=False)
    _exact: dict[str, float] = field(default_factory=dict, init=False)
    _heard: list[str] = field(default_factory=list, init=False)
    _truths: dict[Metric, tuple[float, float]] = field(default_factory=dict, init=False)

    @cached_property
    def data(self) -> Dataset:
        """The sample."""
        whole, rows = self.everything, np.arange(self.n)
        return replace(whole, X=take(whole.X, rows), y=whole.y[rows], target=whole.target[rows])

    def predict(self, splits: Iterable[Split]) -> list[np.ndarray]:
        """For each split of the sample, the predictions for its test rows."""
        keys: list[str] = []
        new = {}
        for split in splits:
            keys.append(key := split_key(split))
            if key not in self._made:
                new[key] = split
        if new:
            self._made.update(zip(new, self._fit(self.data, list(new.values())), strict=True))
        self._asked.update(keys)
        return [self._made[key] for key in keys]

    def fitted(self) -> np.ndarray:
        """What the model of the whole sample predicts for that sample."""
        self._asked.add("all rows")
        return self._final[:, : self.n]

    def on_new_rows(self) -> np.ndarray:
        """What the model of the whole sample predicts for the new rows."""
        return self._final[:, self.n :]

    @property
    def fits_made(self) -> int:
        return len(self._made)

    @property
    def plan(self) -> Plan:
        """As `foldwise.assess` would make it."""
        return Plan(self.data.dependence, self.data.classes, self.seed)

    def runs(self, plan: Plan, method: Method) -> Runs:
        return run_schemes(method.schemes(plan), plan, self.predict)

    def values(self, plan: Plan, method: Method, metric: Metric) -> RowValues:
        return row_values(metric, self.data.target, self.runs(plan, method))

    def truth(self, metric: Metric) -> tuple[float, float]:
        """The metric of the model of the whole sample, and the standard error of that."""
        is_error = metric.loss is ZERO_ONE.loss
        if is_error and self.exact:
            return metric.shown(self.exact_error([hold_out([], self.n)])), 0.0
        said = self.on_new_rows()
        if is_error and self.chances is not None:
            values = np.where(said[0], 1 - self.chances, self.chances)
        else:
            values = metric.values(self.everything.target[self.n :], said)
        mean, error = values.mean(), values.std(ddof=1) / np.sqrt(len(values))
        return metric.shown(mean), abs(metric.shown(mean + error) - metric.shown(mean))

    def measure(self, estimator: "Estimator", metric: Metric) -> dict[str, Any]:
        """The estimate beside the truth, with the fits that it would take alone."""
        if metric not in self._truths:
            self._truths[metric] = self.truth(metric)
        truth, truth_se = self._truths[metric]
        self._asked.clear()
        found = estimator(self, metric)._asdict() | {"truth": truth, "truth_se": truth_se}
        heard, self._heard = self._heard, []
        notes = {"warnings": len(heard), "first_warning": heard[0] if heard else ""}
        return {k: float(v) for k, v in found.items()} | {"fits": len(self._asked)} | notes

    def exact_error(self, splits: Sequence[Split]) -> float:
        """The mean over the splits' models."""
        assert self.exact
        if (key := "".join(map(split_key, splits))) not in self._exact:
            self._exact[key] = evaluate(self.exact, self.data, splits).risks.mean()
        return self._exact[key]

    @cached_property
    def _final(self) -> np.ndarray:
        rows = np.arange(len(self.everything.y))
        return self._fit(self.everything, [Split(rows[: self.n], rows)])[0]

    def _fit(self, data: Data, splits: list[Split]) -> list[np.ndarray]:
        found = evaluate(self.learner, data, splits, lambda fit: self._heard.extend(fit.warnings))
        return [np.atleast_2d(predicted) for predicted in found.predicted]


Estimator = Callable[[Trial, Metric], Interval]


def as_data(rows: Rows, n: int, classes: bool, timed: bool = False) -> Dataset:
    """`Trial.everything`."""
    target, labels = encode_target(rows.y, classes)
    unit = np.arange(n) if rows.groups is None else rows.groups
    dependence = Times(unit) if timed else Dependence(unit)
    return Dataset(rows.x, rows.y, target=target, labels=labels, dependence=dependence)


def two_classes(rows: Rows, n: int) -> Dataset:
    """`as_data` for labels 0 and 1, which keep their codes even if only one is drawn."""
    y = rows.y.astype(np.intp)
    return replace(as_data(rows, n, classes=False), y=y, target=y, labels=[0, 1])
