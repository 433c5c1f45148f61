"""From what a user asks for to the metrics of one data set."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.doubts import metrics as doubts
from foldwise.entries import is_import_path
from foldwise.errors import InputError
from foldwise.learners.estimators import import_object
from foldwise.metrics.catalogue import OF_NUMBERS, depends_on_the_class, named_metric, own_name
from foldwise.metrics.costs import cost_matrix, cost_metric, is_by_kind
from foldwise.metrics.functions import Function, function_metric
from foldwise.metrics.metric import Metric
from foldwise.notes import Note
from foldwise.options import Options
from foldwise.wording import quote

MOST_CLASSES_SHOWN = 20
# Fewer often miss the rare large errors that decide a squared error, so the MAE leads there.
UNITS_TO_SHOW_A_TAIL = 400
# The most that every candidate gives. Each kind can stand for those before it.
Offer = Literal["labels", "scores", "probabilities"]


@dataclass
class Chosen:
    """The first of ``metrics`` gives the headline. The error is among them, if there are labels."""

    metrics: dict[str, Metric] = field(default_factory=dict)
    positive: int | None = None
    costs: np.ndarray | None = None
    other_names: dict[str, str] = field(default_factory=dict)  # from one that was asked for to ours
    notes: list[Note] = field(default_factory=list)

    @property
    def lead(self) -> Metric:
        return next(iter(self.metrics.values()))

    @property
    def loss(self) -> Metric:
        return self.metrics.get("error") or self.metrics.get("mse") or self.lead


def choose(data: Dataset, options: Options, offer: Offer = "labels") -> Chosen:
    """With nothing asked, what suits the data."""
    labels, chosen = data.labels or [], Chosen()
    if labels:
        chosen.positive = doubts.positive_class(labels, options.positive)
    elif options.positive is not None or options.cost is not None:
        raise InputError(
            "positive and cost are for classes, but this is a regression. Leave them out, or set "
            "the task to classification."
        )
    asked = [import_object(name) if is_import_path(name) else name for name in options.metrics]
    for entry in asked if options.cost is None else [*asked, "cost"]:
        if callable(entry) and not getattr(entry, "__module__", "").startswith("sklearn."):
            _add_function(chosen, entry, data, options, offer)
        else:
            _add_named(chosen, str(getattr(entry, "__name__", entry)), labels, options)
    if not chosen.metrics:
        _add_usual(chosen, data, offer)
    loss = named_metric("error" if labels else "mse")
    chosen.metrics.setdefault(loss.name, loss)
    return chosen


def _add_named(chosen: Chosen, said: str, labels: list[Any], options: Options) -> None:
    name = own_name(said)
    if (name in OF_NUMBERS) == bool(labels):
        kind, task = ("numbers", "regression") if labels else ("classes", "classification")
        raise InputError(
            f"The metric {said} is for {kind}, and this is no {task}. Choose another metric, "
            "or another task or learner."
        )
    needs_class = is_by_kind(options.cost) if name == "cost" else depends_on_the_class(name)
    if needs_class and len(labels) == 2 and chosen.positive is None:
        raise doubts.which_is_positive(f"The metric {said}", labels, options)
    if name == "cost":
        chosen.costs = cost_matrix(options.cost, labels, chosen.positive)
        chosen.metrics[name] = replace(cost_metric(chosen.costs), is_of_one_class=needs_class)
    else:
        chosen.metrics[name] = named_metric(name, len(labels), chosen.positive)
    if said != name:
        chosen.other_names[said] = name


def _add_function(
    chosen: Chosen, function: Function, data: Dataset, options: Options, offer: Offer
) -> None:
    name = getattr(function, "__name__", "<lambda>").replace("<lambda>", "loss")
    while name in (*chosen.metrics, "error", "mse"):
        name += "_own"
    labels, truths, scored = data.labels or [], None, None
    if len(labels) == 2 and offer == "probabilities":
        truths = doubts.probability_truths(function, labels, int(chosen.positive != 0))
    if truths is not None:
        if (scored := chosen.positive) is None:
            raise doubts.which_is_positive(f"The function {name}", labels, options)
        text = f"The function {name} is given the probability of {quote(labels[scored])}."
        chosen.notes.append(Note("function_takes", text))
        truth, guess = (
            truths[data.target],
            np.linspace(0.9, 0.1, 7).take(range(len(data.y)), mode="wrap"),
        )
    else:
        truths = pd.Series(labels).to_numpy() if labels else None
        truth = data.target if truths is None else truths[data.target]
        guess = np.roll(truth, 1)
    doubts.whole_sample(function, name, truth, guess)
    chosen.metrics[name] = function_metric(function, name, truths, scored)


def _add_usual(chosen: Chosen, data: Dataset, offer: Offer) -> None:
    labels = data.labels or []
    are_few = 0 < len(labels) <= MOST_CLASSES_SHOWN
    if labels:
        names = ["error"]
    elif data.dependence.units < UNITS_TO_SHOW_A_TAIL:
        names = ["mae", "rmse", "r2"]
    else:
        names = ["rmse", "mae", "r2"]
    if are_few and offer != "labels":
        names.append("auc")
    chosen.metrics = {name: named_metric(name, len(labels), chosen.positive) for name in names}
    for code, label in enumerate(labels if are_few else []):
        name, title = f"recall:{label}", f"recall of {quote(label)}"
        recall = named_metric("sensitivity", len(labels), code)
        chosen.metrics[name] = replace(recall, name=name, title=title)
