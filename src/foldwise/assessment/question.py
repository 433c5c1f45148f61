"""One data set, method and choice of metrics: from held-out predictions to estimates."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from foldwise.assessment.choice import Chosen
from foldwise.assessment.findings import Estimate, Gap, MethodResult, Pair
from foldwise.data.dataset import Dataset
from foldwise.errors import InputError
from foldwise.intervals.baseline import best_baseline, gap_to_baseline
from foldwise.intervals.method import LEARNER, Method
from foldwise.intervals.scales import Interval
from foldwise.intervals.sites import SITES, at_a_new_site
from foldwise.intervals.values import RowValues, first_runs, values_of
from foldwise.metrics.concordance import has_timed_pairs
from foldwise.metrics.influence import has_pairs
from foldwise.metrics.metric import Metric
from foldwise.options import Options
from foldwise.splits.schemes import Plan, Runs

# Half the range of an error rate.
_TOO_WIDE = 0.5
_FEWEST_FOR_R2 = 10


@dataclass(frozen=True)
class Question:
    data: Dataset
    method: Method
    chosen: Chosen
    options: Options
    # The last values of each metric. Those of all candidates would fill the memory.
    _last: dict[str, RowValues] = field(default_factory=dict, init=False)

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.data.dependence, self.data.classes, self.options.seed, self.options.quick)

    def values(self, metric: Metric, runs: Runs) -> RowValues:
        last = self._last.get(metric.name)
        if last is None or last.metric is not metric or last.sides[0] is not runs:
            self._last[metric.name] = last = values_of(metric, self.data, runs)
        return last

    def interval(self, values: RowValues, level: float | None = None) -> Interval:
        return self.method.interval(self.plan, values, level or self.options.level)

    def usable_metrics(self, all_runs: Mapping[str, Runs]) -> list[Metric]:
        """The metrics that every candidate's predictions allow. One that was asked for must be."""
        metrics, obstacle = list(self.chosen.metrics.values()), ""
        cure = "Choose a metric of the predicted labels, such as f1"
        has_holdouts = self.method.target is LEARNER
        for learner, runs in all_runs.items():
            if any(np.isnan(run.predicted).any() for scheme in runs for run in runs[scheme]):
                metrics = [metric for metric in metrics if not metric.needs_scores]
                obstacle = f"{learner} gave no usable score for each class"
        needs_pairs = self.data.X is not None or self.method is SITES
        rows, _, fold, *_ = first_runs(runs)[0]
        if self.data.labels and needs_pairs and not _has_pairs(self.data.target[rows], fold):
            metrics = [metric for metric in metrics if metric.needs != "scores"]
            obstacle = "No fold holds two classes, and only one model's scores can be ranked"
            cure += ", or another method" if has_holdouts else ""
        is_ranked_in_folds = self.data.is_survival and needs_pairs
        if is_ranked_in_folds and fold is not None and not has_timed_pairs(self.data.y[rows], fold):
            raise InputError(
                "In no fold does a row outlast another's event, and only one model's risks can be "
                "ranked. Use larger folds."
            )
        if has_holdouts and not self.data.labels and len(rows) < _FEWEST_FOR_R2:
            metrics = [metric for metric in metrics if metric.name != "r2"]
            obstacle, cure = "This method's test sets are too small for R²", "Name no method"
        if set(self.chosen.asked) - {metric.name for metric in metrics}:
            raise InputError(f"{obstacle}. {cure}.")
        return metrics

    def alone(self, values: RowValues, found: Interval | None = None) -> Estimate:
        """The metric's estimate, with no baseline. ``found`` replaces the method's interval."""
        metric, found = values.metric, found or self.interval(values)
        level = self.options.level
        return Estimate(
            found.estimate,
            found[1:],
            title=metric.title,
            cv=values.plain,
            larger_is_better=metric.larger_is_better,
            percent=metric.percent,
            is_of_one_class=metric.is_of_one_class,
            ideal=metric.ideal,
            new_site=at_a_new_site(values, found, level) if self.method is SITES else None,
        )

    def estimate(self, values: RowValues, runs: Runs, found: Interval | None = None) -> Estimate:
        """The estimate of `alone`, with its verdict against the baseline."""
        metric, found, level = values.metric, found or self.interval(values), self.options.level
        alone = self.alone(values, found)
        if metric.ideal is not None:
            return alone
        try:
            baseline = best_baseline(metric, self.data, runs)
            gap, sign = gap_to_baseline(self.method, self.plan, values, baseline, found, level)
        except InputError:
            if metric.by_jackknife:  # A correlation, for one, has no value for a constant.
                return alone
            raise
        verdict: Any = "better" if (sign > 0) == metric.larger_is_better else "worse"
        if not sign:
            verdict = "unclear"
        against = Gap(gap[0], gap[1:], baseline.guess, None if metric.one_sided else verdict)
        return replace(alone, baseline=baseline.values.plain, against_baseline=against)

    def method_result(self, method: Method, runs: Runs | None) -> MethodResult:
        """A method's interval for the error, from its own runs."""
        loss, covers = self.chosen.loss, method.covers(self.plan)
        if runs is None:
            note = "Not available: the learner cannot be fitted to so few rows."
            if not method.suits(loss):
                note = "No guarantee: it needs a bounded loss, and squared error has no bound."
                if self.data.is_survival:
                    note = "No guarantee: it holds only for the error rate."
            return MethodResult(covers, note=note, measured_coverage=method.measured)
        values = self.values(loss, runs)
        estimate, low, high = method.interval(self.plan, values, self.options.level)
        note = ""
        if limit := method.limit(self.plan, values):
            note = limit.text
        elif high - low <= 1e-12 * high:
            note = "Uninformative: the losses did not vary, so it has no width."
        elif loss.scale == "share" and high - low > _TOO_WIDE:
            note = "Uninformative: it spans over half of all error rates."
        elif low <= best_baseline(loss, self.data, runs).values.plain <= high:
            note = "It includes the baseline."
        return MethodResult(covers, estimate, (low, high), note, method.measured)

    def pair(
        self, names: tuple[str, str], all_runs: Mapping[str, Runs], metrics: list[Metric]
    ) -> Pair:
        gaps = {}
        for metric in metrics:
            first, second = (self.values(metric, all_runs[name]) for name in names)
            gap = self.method.difference(self.plan, first, second, self.options.level)
            gaps[metric.name] = Gap(gap.estimate, gap[1:])
        return Pair(names, gaps)


def _has_pairs(truth: np.ndarray, fold: np.ndarray | None) -> bool:
    return fold is None or any(has_pairs(truth == code, fold) for code in np.unique(truth))
