"""The intervals that one trial gets from each kind of evidence, beside the truth."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import ndtri

from foldwise.doubts.rows import too_few
from foldwise.experiments.trial import Trial
from foldwise.intervals.baseline import constant_baseline, gap_to_baseline
from foldwise.intervals.fold_scores import from_fold_scores
from foldwise.intervals.given import ONE_RUN, TEST_SET
from foldwise.intervals.method import Method
from foldwise.intervals.scales import Interval
from foldwise.intervals.table import METHODS
from foldwise.intervals.timed import BLOCKED
from foldwise.intervals.values import first_runs, row_values
from foldwise.metrics.metric import Metric
from foldwise.seeds import generator
from foldwise.splits.dependence import FOLDS, Dependence, Times
from foldwise.splits.schemes import Plan, Run, Runs

Record = dict[str, Any]
_COMPARED = ("error", "auc", "mse", "mae")


def measured(
    trial: Trial, rival: Trial | None, metrics: list[Metric], drifts: bool, level: float
) -> Iterator[Record]:
    """A record for each evidence and metric. ``rival`` is the linear model, for differences."""
    data, plan = trial.data, trial.plan
    method = METHODS[data.dependence.usual_method]
    truths = {metric.name: trial.truth(metric)[0] for metric in metrics}
    runs, is_thin = trial.runs(plan, method), bool(too_few(data).notes)
    one_run = first_runs(runs)[0]

    def record(evidence: str, name: str, found: Interval, truth: float, **more: Any) -> Record:
        usual = {"warned": is_thin, "open": False, "naive_covers": np.nan, "naive_width": np.nan}
        keys = {"evidence": evidence, "metric": name}
        return keys | found._asdict() | {"truth": truth} | usual | more

    kinds = _evidence(trial, method, runs, drifts)
    for evidence, (its_method, its_plan, target, its_runs) in kinds.items():
        for metric in metrics:
            if evidence == "labels" and (metric.needs_scores or not metric.is_of_one_class):
                continue
            values, truth = row_values(metric, target, its_runs), truths[metric.name]
            found = its_method.interval(its_plan, values, level)
            limit = its_method.limit(its_plan, values)
            more: Record = {"open": limit is not None and not found.is_withheld}
            if evidence == "assess":
                more |= _naive(values.first[0, one_run.rows], metric, truth, level)
            yield record(evidence, metric.name, found, truth, **more)
            if evidence != "assess" or metric.name not in _COMPARED:
                continue
            if metric.name != "auc":
                constant = constant_baseline(metric, data, runs)
                gap = gap_to_baseline(method, plan, values, constant, found, level)[0]
                true_gap = truth - _of_constant(trial, metric)
                yield record("differences", f"{metric.name} − baseline", gap, true_gap)
            if rival:
                gap = method.difference(plan, values, rival.values(plan, method, metric), level)
                true_gap = truth - rival.truth(metric)[0]
                yield record("differences", f"{metric.name} − linear", gap, true_gap)
    if method.in_time:
        return
    for metric in metrics:
        if metric.name != "cost":  # scikit-learn has no such scorer.
            scores = _fold_scores(metric, data.target, one_run)
            found, limit = from_fold_scores(scores, FOLDS, metric, level)
            more = {"warned": False, "open": limit is not None and not found.is_withheld}
            yield record("fold scores", metric.name, found, truths[metric.name], **more)


def _evidence(
    trial: Trial, method: Method, runs: Runs, drifts: bool
) -> dict[str, tuple[Method, Plan, np.ndarray, Runs]]:
    """For each kind: its method, its rows' plan and target, and their predictions."""
    plan, target, (rows, predicted, *_) = trial.plan, trial.data.target, first_runs(runs)[0]
    kinds = {"assess": (method, plan, target, runs)}
    if method.in_time:
        if not drifts:  # Blocked CV answers for a gap within the period, not for the time after.
            kinds["blocked"] = (BLOCKED, plan, target, trial.runs(plan, BLOCKED))
        of_rows = Plan(Times(np.arange(len(rows))))
    else:
        quick = replace(plan, quick=True)
        kinds["assess --quick"] = (method, quick, target, trial.runs(quick, method))
        of_rows = Plan(Dependence(plan.dependence.unit[rows]))
    # A user's file seldom says which fold a row was in.
    given = np.arange(len(rows))
    kinds["predictions"] = (ONE_RUN, of_rows, target[rows], {"given": [Run(given, predicted)]})
    if trial.data.labels:
        kinds["labels"] = (ONE_RUN, of_rows, target[rows], {"given": [Run(given, predicted[:1])]})
    if plan.dependence.is_independent:
        new = trial.everything.target[trial.n :]
        drawn = generator(trial.seed, "test set").integers(len(new), size=trial.n)
        if not trial.data.labels or len(set(new[drawn])) == len(trial.data.labels):
            tested = {"given": [Run(given, trial.on_new_rows()[:, drawn])]}
            kinds["test set"] = (TEST_SET, of_rows, new[drawn], tested)
    return kinds


def _naive(values: np.ndarray, metric: Metric, truth: float, level: float) -> Record:
    """Whether the interval that takes one run's rows as independent covers, and its width."""
    half = ndtri((1 + level) / 2) * values.std(ddof=1) / np.sqrt(len(values))
    ends = np.clip(values.mean() + np.array([-half, half]), *metric.range)
    low, high = sorted(map(metric.shown, ends))
    return {"naive_covers": float(low <= truth <= high), "naive_width": high - low}


def _of_constant(trial: Trial, metric: Metric) -> float:
    new = trial.everything.target[trial.n :]
    guess = metric.constant(trial.data.target)[:, :1].repeat(len(new), axis=1)
    return metric.shown(metric.values(new, guess).mean())


def _fold_scores(metric: Metric, target: np.ndarray, run: Run) -> np.ndarray:
    parts = (run.fold == at for at in range(FOLDS))
    means = (metric.values(target[run.rows[part]], run.predicted[:, part]).mean() for part in parts)
    return np.array([metric.shown(np.clip(mean, *metric.range)) for mean in means])
