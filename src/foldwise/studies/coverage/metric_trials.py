"""Each metric's default intervals, beside that metric of the final model on new rows.

Each data set is a `Trial`, as in any study of estimators. Its fits serve every kind of evidence
that a user may bring.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn import ensemble
from threadpoolctl import threadpool_limits

from foldwise.assessment.choice import choose
from foldwise.data.dataset import Dataset
from foldwise.experiments.procedure import Columns
from foldwise.experiments.samples import as_columns, as_frame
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
from foldwise.studies.coverage.design import Case
from foldwise.studies.coverage.evidence import measured
from foldwise.studies.coverage.populations import tuning_rows

_OF_CLASSES = (
    "error auc average_precision balanced_accuracy sensitivity precision f1 brier log_loss"
)
_OF_NUMBERS = "mse mae r2"
_TREES = 50


def draw(settings: Mapping[str, Any], experiments: range) -> Iterator[Columns]:
    """Only seeds: the new rows are many, and quicker to draw than to store."""
    for index in experiments:
        rng = generator(
            settings["seed"], "metric coverage", settings["problem"], settings["n"], index
        )
        yield {"experiment": np.array([index]), "seed": rng.integers(2**62, size=1)}


def draw_rows(problem: str, n: int, seed: int) -> Rows:
    """A sample that lacks a class is drawn again, since its user would not know of that class."""
    rng = generator(seed)
    while True:
        rows = (
            CONFIRMING[problem](n, rng) if problem in CONFIRMING else tuning_rows(problem, n, rng)
        )
        if rows.y.dtype.kind == "f" or set(rows.y[:n]) == set(rows.y):
            return rows


def sample(settings: Mapping[str, Any], index: int) -> pd.DataFrame:
    (drawn,) = draw(settings, range(index, index + 1))
    x, y, unit = draw_rows(settings["problem"], n := settings["n"], int(drawn["seed"][0]))
    return as_frame(x[:n], y[:n], group=np.arange(n) if unit is None else unit)


def fit(settings: Mapping[str, Any], chunks: Iterable[Columns]) -> Iterator[Columns]:
    """A row for each data set, kind of evidence and metric."""
    case = Case(*(settings[key] for key in Case._fields))
    for chunk in chunks:
        (index,), (seed,) = chunk.values()
        with threadpool_limits(1):
            rows = list(_rows(case, int(seed), settings["level"]))
        yield as_columns({"experiment": index} | row for row in rows)


def _rows(case: Case, seed: int, level: float) -> Iterator[dict[str, Any]]:
    drawn = draw_rows(case.problem, case.n, seed)
    everything = as_data(drawn, case.n, case.has_classes, case.in_time)
    trial, rival = (
        Trial(everything, case.n, named_learner(name, len(everything.labels or [])), seed)
        for name in (case.learner, "linear")
    )
    other = None if case.learner == "linear" else rival
    return measured(trial, other, _metrics(everything), case.drifts, level)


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
