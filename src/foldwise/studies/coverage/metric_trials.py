"""Each metric's headline interval, beside that metric of the final model on new rows.

Each data set is a `Trial`, as in any study of estimators. The warnings are an assessment's.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from foldwise.assessment.choice import Chosen, choose
from foldwise.assessment.question import plain_runs
from foldwise.data.dataset import Dataset
from foldwise.doubts.intervals import cautions
from foldwise.doubts.rows import too_few
from foldwise.experiments.procedure import Columns
from foldwise.experiments.samples import as_columns, as_frame
from foldwise.experiments.trial import Trial, as_data
from foldwise.intervals.baseline import constant_baseline, gap_to_baseline
from foldwise.intervals.nested_cv import NESTED_CV
from foldwise.intervals.table import METHODS
from foldwise.intervals.values import row_values
from foldwise.intervals.wald import WALD
from foldwise.learners.assessed import make_fitter
from foldwise.learners.evaluate import Fitter
from foldwise.metrics.costs import cheapest_cost_metric
from foldwise.options import Options
from foldwise.problems.population import Rows
from foldwise.seeds import generator
from foldwise.splits.dependence import Dependence
from foldwise.splits.schemes import Plan
from foldwise.studies.coverage.batched import Batched, booster, linear
from foldwise.studies.coverage.populations import draw_rows, has_classes

_OF_CLASSES = (
    "error auc average_precision balanced_accuracy sensitivity precision f1 brier log_loss"
)
_OF_NUMBERS = "mse mae r2"
# Where nested CV is not the headline, only its width is wanted, so a few data sets do.
_NESTED_EVERY = 10


def draw(settings: Mapping[str, Any], experiments: range) -> Iterator[Columns]:
    """Only seeds: the new rows are many, and quicker to draw than to store."""
    for index in experiments:
        rng = generator(
            settings["seed"], "metric coverage", settings["problem"], settings["n"], index
        )
        yield {"experiment": np.array([index]), "seed": rng.integers(2**62, size=1)}


def sample(settings: Mapping[str, Any], index: int) -> pd.DataFrame:
    (drawn,) = draw(settings, range(index, index + 1))
    x, y, unit = draw_rows(
        settings["problem"], n := settings["n"], generator(int(drawn["seed"][0]))
    )
    return as_frame(x[:n], y[:n], group=unit)


def fit(settings: Mapping[str, Any], chunks: Iterable[Columns]) -> Iterator[Columns]:
    """A row for each data set and metric, and one for the error's difference from the baseline."""
    for chunk in chunks:
        (index,), (seed,) = chunk.values()
        rows = _rows(settings, int(seed), int(index) % _NESTED_EVERY == 0)
        yield as_columns({"experiment": index} | row for row in rows)


def _rows(settings: Mapping[str, Any], seed: int, with_nested: bool) -> Iterator[dict[str, Any]]:
    problem, n, level = settings["problem"], settings["n"], settings["level"]
    x, y, unit = draw_rows(problem, n, generator(seed))
    everything = as_data(Rows(x, y, unit), n, has_classes(problem), problem.startswith("AR"))
    chosen = _chosen(everything)
    learner = _learner(settings["learner"], everything.labels or [])
    trial = Trial(everything, n, learner, seed)
    data, plan = trial.data, trial.plan
    method = METHODS[settings["method"] or data.dependence.usual_method]
    runs, nested_runs = trial.runs(plan, method), None
    if method is NESTED_CV or (with_nested and not method.in_time):
        nested_runs = trial.runs(plan, NESTED_CV)
    first, is_thin = plain_runs(runs)[0], bool(too_few(data).notes)
    for metric in chosen.metrics.values():
        values, truth = row_values(metric, data.target, runs), trial.truth(metric)[0]
        found = method.interval(plan, values, level)
        nested = found if method is NESTED_CV else None
        if nested_runs and not nested:
            nested = NESTED_CV.interval(plan, row_values(metric, data.target, nested_runs), level)
        # The naive interval takes one run's rows as independent.
        alone = replace(values, by_scheme={"outer": values.first[:1, first.rows]})
        naive = WALD.interval(Plan(Dependence(np.arange(len(first.rows)))), alone, level)
        warned = is_thin or bool(cautions(data, plain_runs(runs), metric))
        row = {"method": method.key, "warned": warned}
        yield row | {
            "metric": metric.name,
            **found._asdict(),
            "truth": truth,
            "naive_covers": float(naive.low <= truth <= naive.high),
            "naive_width": naive.high - naive.low,
            "nested_width": nested.high - nested.low if nested else np.nan,
        }
        if metric is chosen.loss:
            guess = metric.constant(data.target)[:, :1].repeat(len(y) - n, axis=1)
            constant = constant_baseline(metric, data, runs)
            gap = gap_to_baseline(method, plan, values, constant, found, level)
            yield row | {
                "metric": f"{metric.name} − baseline",
                **gap._asdict(),
                "truth": truth - metric.shown(metric.values(y[n:], guess).mean()),
                **dict.fromkeys(("naive_covers", "naive_width", "nested_width"), np.nan),
            }


def _learner(name: str, labels: list[Any]) -> Fitter:
    if name == "tree":
        tree = make_fitter("tree", 0, classes=bool(labels))
        return replace(tree, scores=tree.score_method(probabilities=True))
    return Batched({"linear": linear, "booster": booster}[name], len(labels))


def _chosen(data: Dataset) -> Chosen:
    """One fit serves all the metrics, so the cost takes the cheapest class from its scores."""
    if not data.labels:
        return choose(data, Options(metric=_OF_NUMBERS.split()))
    # To predict too low a class costs five times as much as too high a one.
    steps = np.c_[: len(data.labels)] - np.arange(len(data.labels))
    costs = np.maximum(5 * steps, -steps)
    chosen = choose(data, Options(metric=_OF_CLASSES.split()))
    chosen.metrics["cost"] = cheapest_cost_metric(costs)
    return chosen
