"""Each metric's default intervals, beside that metric of the final model on new rows.

Each data set is a `Trial`, as in any study of estimators. Its fits serve every kind of evidence
that a user may bring.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn import ensemble

from foldwise.assessment.choice import choose
from foldwise.data.dataset import Dataset
from foldwise.experiments.samples import as_frame
from foldwise.experiments.trial import Trial, as_data
from foldwise.learners.batched import BatchedNearest
from foldwise.learners.evaluate import Fitter
from foldwise.learners.making import make_fitter
from foldwise.metrics.costs import cheapest_cost_metric
from foldwise.metrics.metric import Metric
from foldwise.options import Options
from foldwise.problems.population import Rows
from foldwise.seeds import generator
from foldwise.studies.coverage.batched import Batched, booster, linear
from foldwise.studies.coverage.confirming import CONFIRMING
from foldwise.studies.coverage.design import MetricCase
from foldwise.studies.coverage.evidence import measured
from foldwise.studies.coverage.populations import tuning_rows

_OF_CLASSES = (
    "error auc average_precision balanced_accuracy sensitivity precision f1 brier log_loss"
)
_OF_NUMBERS = "mse mae r2"
_TREES = 50


def draw_rows(problem: str, n: int, seed: int) -> Rows:
    """A sample that lacks a class is drawn again, since its user would not know of that class."""
    rng = generator(seed)
    while True:
        rows = (
            CONFIRMING[problem](n, rng) if problem in CONFIRMING else tuning_rows(problem, n, rng)
        )
        if rows.y.dtype.kind == "f" or set(rows.y[:n]) == set(rows.y):
            return rows


def sample(case: MetricCase, level: float, seed: int) -> pd.DataFrame:
    x, y, unit = draw_rows(case.problem, n := case.n, seed)
    return as_frame(x[:n], y[:n], group=np.arange(n) if unit is None else unit)


def measure(case: MetricCase, level: float, seed: int) -> Iterator[dict[str, Any]]:
    """A row for each kind of evidence and metric."""
    drawn = draw_rows(case.problem, case.n, seed)
    everything = as_data(drawn, case.n, case.has_classes, case.in_time)
    classes = len(everything.labels or [])
    trial = Trial(everything, case.n, named_learner(case.learner, classes), seed)
    rival = None if case.learner == "linear" else replace(trial, learner=Batched(linear, classes))
    return measured(trial, rival, _metrics(everything), case.drifts, level)


def named_learner(name: str, classes: int) -> Fitter:
    if name in ("linear", "stumps"):
        return Batched(linear if name == "linear" else booster, classes)
    if name == "1-NN":
        return BatchedNearest(classes, scores=bool(classes))
    kind, entry = "Classifier" if classes else "Regressor", name
    if name == "forest":
        entry = getattr(ensemble, f"RandomForest{kind}")(_TREES)
    if name == "boosting":
        entry = getattr(ensemble, f"HistGradientBoosting{kind}")(max_iter=_TREES)
    learner = make_fitter(entry, 0, classes=bool(classes))
    return replace(learner, scores=learner.score_method(probabilities=True))


def _metrics(data: Dataset) -> list[Metric]:
    """One fit serves all the metrics, so the cost takes the cheapest class from its scores."""
    if not data.labels:
        return list(choose(data, Options(metric=_OF_NUMBERS.split())).metrics.values())
    # To predict too low a class costs five times as much as too high a one.
    steps = np.c_[: len(data.labels)] - np.arange(len(data.labels))
    cost = cheapest_cost_metric(np.maximum(5 * steps, -steps))
    return [*choose(data, Options(metric=_OF_CLASSES.split())).metrics.values(), cost]
