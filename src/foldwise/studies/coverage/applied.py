"""The intervals of each applied setting, beside the final model's metric on new rows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn import model_selection

from foldwise.assessment.choice import choose
from foldwise.assessment.design import method_for
from foldwise.assessment.question import Question
from foldwise.assessment.subgroups import reference, subgroups
from foldwise.data.dataset import Dataset, OwnFolds
from foldwise.experiments.samples import as_frame
from foldwise.experiments.trial import Trial
from foldwise.intervals.given import ONE_RUN
from foldwise.intervals.values import first_runs
from foldwise.metrics.at_time import AT_A_TIME
from foldwise.metrics.catalogue import OF_EVENTS, named_metric
from foldwise.metrics.cuts import at_threshold
from foldwise.metrics.metric import Metric
from foldwise.options import Options
from foldwise.splits.schemes import Runs, run_schemes
from foldwise.splits.split import Split
from foldwise.studies.coverage.applied_populations import draw_data, subgroups_of
from foldwise.studies.coverage.censored import AT, learner_of_times
from foldwise.studies.coverage.design import Applied
from foldwise.studies.coverage.metrics import named_learner

Record = dict[str, Any]
_THRESHOLD = 0.2
_OF_TWO_CLASSES = [
    *("sensitivity", "specificity", "ppv", "npv", "net_benefit"),
    *("calibration_slope", "calibration_intercept", "sensitivity_at_specificity:0.9"),
]


def median_error(truth: np.ndarray, guess: np.ndarray) -> float:
    return float(np.median(np.abs(truth - guess)))


def largest_error(truth: np.ndarray, guess: np.ndarray) -> float:
    return float(np.abs(truth - guess).max())


def jaccard(truth: np.ndarray, labels: np.ndarray) -> float:
    return np.sum((truth == 1) & (labels == 1)) / max(np.sum((truth == 1) | (labels == 1)), 1)


def sample(case: Applied, level: float, seed: int) -> pd.DataFrame:
    data = draw_data(case, seed)
    y, more = data.y[: case.n], data.dependence.columns()
    if data.is_survival:
        y, more = 1 * y["event"], more | {"follow_up": y["time"]}
    return as_frame(data.X[: case.n], y, **more)


def measure(case: Applied, level: float, seed: int) -> Iterator[Record]:
    return _Measured(case, seed, level).records()


class _Measured:
    """One data set. It takes the steps of `assess`, with learners that fit all splits at once."""

    def __init__(self, case: Applied, seed: int, level: float) -> None:
        everything = draw_data(case, seed)
        classes = len(everything.labels or [])
        self.case = case
        self.options = Options(metric=self._metrics(classes), level=level, seed=seed)
        if everything.is_survival:
            learner, self.options = learner_of_times(case.learner), replace(self.options, at=AT)
        else:
            learner = named_learner(case.learner, classes)
        self.trial = Trial(everything, case.n, learner, seed)
        if case.role == "further metrics" and classes == 2:
            self.options = replace(self.options, threshold=_THRESHOLD)
        self.chosen = choose(self.trial.data, self.options, "probabilities")
        self.metrics = [self.chosen.metrics[name] for name in self.chosen.asked]
        if everything.is_survival:
            self.metrics.append(replace(named_metric("uno_c"), name="uno_c with no time"))
        self.new = everything.truth[case.n :], self._decided(self.trial.on_new_rows())

    def records(self) -> Iterator[Record]:
        data, role = self.trial.data, self.case.role
        if role == "own folds":
            for name, splitter in self._splitters().items():
                splits = [Split(*split) for split in splitter.split(data.X)]
                question, runs = self._run(replace(data, folds=OwnFolds(name, splits)))
                yield from self._of_all(name, question, runs)
        elif role == "subgroups":
            yield from self._of_subgroups(*self._run(replace(data, subgroups=subgroups_of(data.X))))
        else:
            question, runs = self._run(data, "sites" if role == "sites" else None)
            yield from self._of_all("assess", question, runs)
            if question.method.key == "repeated":
                one_run = {"given": [first_runs(runs)[0]._replace(fold=None, trained=())]}
                yield from self._of_all("predictions", replace(question, method=ONE_RUN), one_run)

    def _metrics(self, classes: int) -> list[Any]:
        if self.case.role == "censoring":
            return [*OF_EVENTS, *AT_A_TIME]
        if self.case.role == "further metrics":
            if not classes:
                return ["mape", median_error, largest_error]
            return ["mcc", "kappa", *([*_OF_TWO_CLASSES, jaccard] if classes == 2 else [])]
        if not classes:
            return ["mse", "mae"]
        if self.case.role == "sites":  # New rows stand for new sites only in a mean of losses.
            return ["error", "brier"]
        return ["error", "auc", "brier", "sensitivity", "precision"]

    def _splitters(self) -> dict[str, Any]:
        if self.trial.data.dependence.in_time:
            return {"TimeSeriesSplit": model_selection.TimeSeriesSplit()}
        state = self.trial.seed % 2**32
        return {
            "10 folds": model_selection.KFold(10, shuffle=True, random_state=state),
            "3 × 5 folds": model_selection.RepeatedKFold(n_repeats=3, random_state=state),
            "10 holdouts": model_selection.ShuffleSplit(10, test_size=0.2, random_state=state),
        }

    def _decided(self, predicted: np.ndarray) -> np.ndarray:
        threshold = self.chosen.threshold
        return predicted if threshold is None else at_threshold(predicted, 1, threshold)

    def _run(self, data: Dataset, method: str | None = None) -> tuple[Question, Runs]:
        options = replace(self.options, method=method)
        question = Question(data, method_for(data, options), self.chosen, options)
        schemes, plan = question.method.schemes(question.plan), question.plan
        return question, run_schemes(
            schemes, plan, lambda splits: map(self._decided, self.trial.predict(splits))
        )

    def _truth(self, metric: Metric, rows: Any = slice(None)) -> float:
        truth, said = self.new
        return metric.shown(metric.values(truth[rows], said[:, rows]).mean())

    def _of_all(self, evidence: str, question: Question, runs: Runs) -> Iterator[Record]:
        for metric in self.metrics:
            found = question.alone(values := question.values(metric, runs))
            is_open = question.method.limit(question.plan, values) is not None
            truth = self._truth(metric)
            yield _record(evidence, metric.name, found.estimate, found.interval, truth, is_open)
            if found.new_site:
                truth = self._truth(metric, slice(self.case.n // question.data.dependence.units))
                yield _record("a new site", metric.name, found.estimate, found.new_site, truth)

    def _of_subgroups(self, question: Question, runs: Runs) -> Iterator[Record]:
        """The differences of a metric count as covered only if all of them are."""
        found = subgroups(question, runs, self.metrics, lambda q, m: q.alone(q.values(m, runs)))
        levels = subgroups_of(self.trial.everything.X[self.case.n :])
        for metric in self.metrics:
            name, gaps = metric.name, []
            truths = {level: self._truth(metric, levels == level) for level in found}
            for level, part in found.items():
                truth = truths[level]
                if alone := part.metrics.get(name):
                    yield _record(f"{level} of rows", name, alone.estimate, alone.interval, truth)
                if gap := part.differences.get(name):
                    truth -= truths[reference(found)]
                    gaps.append(_record("differences", name, gap.difference, gap.interval, truth))
            yield from sorted(gaps, key=lambda gap: gap["low"] <= gap["truth"] <= gap["high"])[:1]


def _record(
    evidence: str, metric: str, estimate: float, ends: Any, truth: float, is_open: bool = False
) -> Record:
    low, high = map(float, ends)
    found = {"estimate": float(estimate), "low": low, "high": high, "truth": truth}
    is_open = is_open and high - low < np.inf  # A withheld interval is not an open one.
    return {"evidence": evidence, "metric": metric, **found, "open": is_open}
