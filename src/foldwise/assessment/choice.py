"""From what a user asks for to the metrics of one data set."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import get_scorer

from foldwise.data.dataset import Dataset
from foldwise.data.positive import asked_costs, positive_class, which_is_positive
from foldwise.doubts import metrics as doubts
from foldwise.entries import is_import_path
from foldwise.errors import InputError
from foldwise.learners.estimators import import_object
from foldwise.metrics.at_time import AT_A_TIME, at_time, uno_until
from foldwise.metrics.catalogue import (
    OF_EVENTS,
    OF_NUMBERS,
    check_name,
    depends_on_the_class,
    known_name,
    named_metric,
)
from foldwise.metrics.censoring import life_table
from foldwise.metrics.costs import cheapest_cut, cost_matrix, cost_metric, is_by_kind
from foldwise.metrics.cuts import checked_threshold
from foldwise.metrics.functions import function_metric
from foldwise.metrics.metric import Metric, Offer
from foldwise.metrics.scorers import finds_class_one, scorer_metric, scorer_name
from foldwise.notes import Note
from foldwise.options import Options
from foldwise.wording import count, quote

MOST_CLASSES_SHOWN = 20
# Fewer often miss the rare large errors that decide a squared error, so the MAE leads there.
UNITS_TO_SHOW_A_TAIL = 400


@dataclass
class Chosen:
    """The first of ``metrics`` gives the headline. The error is among them, if there are labels."""

    metrics: dict[str, Metric] = field(default_factory=dict)
    positive: int | None = None
    costs: np.ndarray | None = None
    threshold: float | None = None
    asked: list[str] = field(default_factory=list)  # the metrics that were named or are required
    other_names: dict[str, str] = field(default_factory=dict)  # from one that was asked for to ours
    notes: list[Note] = field(default_factory=list)

    @property
    def lead(self) -> Metric:
        return next(iter(self.metrics.values()))

    @property
    def loss(self) -> Metric:
        return self.metrics.get("error") or self.metrics.get("mse") or self.lead


def choose(data: Dataset, options: Options, offer: Offer = "labels") -> Chosen:
    """The metrics and the decision rule that were asked for, or else those that suit the data."""
    labels, chosen = data.labels or [], Chosen()
    if options.at is not None and not data.is_survival:
        raise InputError(
            f"{options.flag('at', 'TIME')} is for the time to an event. Add "
            f"{options.flag('follow_up', 'COLUMN')}, or leave it out."
        )
    if data.is_survival:
        _check_time(data, options)
        if options.cost is not None or options.threshold is not None:
            raise InputError("cost and threshold are for classes, not for times. Leave them out.")
    elif labels:
        _add_decision(chosen, labels, options)
    elif any(asked is not None for asked in (options.positive, options.cost, options.threshold)):
        raise InputError(
            "positive, cost and threshold are for classes, but this is a regression. Leave them "
            "out, or set the task to classification."
        )
    asked = [import_object(name) if is_import_path(name) else name for name in options.metrics]
    for entry in asked if options.cost is None else [*asked, "cost"]:
        chosen.asked.append(_add(chosen, entry, data, options, offer))
    if not chosen.metrics:
        _add_usual(chosen, data, options, offer)
    for text, said, _, limit in options.requirements:
        name = said if said in chosen.metrics else _add(chosen, said, data, options, offer)
        chosen.asked.append(name)
        metric, sign = chosen.metrics[name], -1 if said != name and said.startswith("neg_") else 1
        low, high = sorted(sign * metric.shown(end) for end in metric.range)
        if not low <= limit <= high:
            raise InputError(
                f"The {metric.title} lies from {low:g} to {high:g}, so {text!r} tests nothing. "
                "Give a share as a fraction, or with a per cent sign."
            )
    if not data.is_survival:
        loss = named_metric("error" if labels else "mse")
        chosen.metrics.setdefault(loss.name, loss)
    if "mape" in chosen.metrics and (zeros := int(np.sum(data.target == 0))):
        raise InputError(
            f"The MAPE divides by the truth, which is 0 in {count(zeros, 'row')}. Use mae."
        )
    return chosen


def _add_decision(chosen: Chosen, labels: list[Any], options: Options) -> None:
    chosen.positive = positive_class(labels, options.positive)
    if options.threshold is not None:
        if chosen.positive is None:
            raise which_is_positive("A threshold", labels, options)
        chosen.threshold = float(options.threshold)
    if options.cost is not None:
        chosen.costs = asked_costs(labels, chosen.positive, options)


def _add(chosen: Chosen, entry: Any, data: Dataset, options: Options, offer: Offer) -> str:
    """Add a name, a scorer or a function. Return its key among the metrics."""
    if data.is_survival:
        metric = _of_events(entry, options, offer == "probabilities")
        chosen.metrics[metric.name] = metric
        if entry != metric.name:
            chosen.other_names[entry] = metric.name
        return metric.name
    is_sklearns = getattr(entry, "__module__", "").startswith("sklearn.")
    function_name = getattr(getattr(entry, "func", entry), "__name__", "<lambda>")
    said = entry if isinstance(entry, str) else function_name
    if (isinstance(entry, str) or is_sklearns) and (name := known_name(said)):
        chosen.metrics[name] = _named(chosen, said, name, data.labels or [], options)
        if said != name:
            chosen.other_names[said] = name
        return name
    name = (scorer_name(entry) or said).replace("<lambda>", "loss")
    while name in (*chosen.metrics, "error", "mse"):
        name += "_own"
    if isinstance(entry, str):
        check_name(entry)
        entry = get_scorer(entry)
    labels = pd.Series(data.labels).to_numpy() if data.labels else None
    is_recoded = len(data.labels or []) == 2 and finds_class_one(entry)
    if is_recoded and chosen.positive is None:
        raise which_is_positive(f"The metric {name}", data.labels or [], options)
    if scorer_name(entry):
        labels = np.arange(2) if is_recoded else labels
        is_reversed = is_recoded and chosen.positive == 0
        chosen.metrics[name] = scorer_metric(entry, name, labels, offer, is_reversed)
        return name
    takes = doubts.arguments_of(entry, name, data, chosen.positive, offer == "probabilities")
    if is_recoded:
        takes = replace(takes, truths=1 * (np.arange(2) == chosen.positive))
    if isinstance(takes.scored, int) and data.labels:
        if chosen.positive is None:
            raise which_is_positive(f"The function {name}", data.labels, options)
        label = quote(data.labels[takes.scored])
        text = f"The function {name} is given the probability of {label}."
        chosen.notes.append(Note("function_takes", text))
    chosen.metrics[name] = function_metric(entry, name, takes, data.target)
    return name


def _named(chosen: Chosen, said: str, name: str, labels: list[Any], options: Options) -> Metric:
    if name in OF_EVENTS:
        raise InputError(
            f"The metric {said} is for the time to an event. Add "
            f"{options.flag('follow_up', 'COLUMN')}, or choose another metric."
        )
    if (name in OF_NUMBERS) == bool(labels):
        kind, task = ("numbers", "regression") if labels else ("classes", "classification")
        raise InputError(
            f"The metric {said} is for {kind}, and this is no {task}. Choose another metric, "
            "or another task or learner."
        )
    if name == "cost":
        costs = cost_matrix(options.cost, labels, chosen.positive)
        return replace(cost_metric(costs), is_of_one_class=is_by_kind(options.cost))
    needs_class = name == "net_benefit" or (len(labels) == 2 and depends_on_the_class(name))
    if needs_class and chosen.positive is None:
        raise which_is_positive(f"The metric {said}", labels, options)
    if name != "net_benefit":
        return named_metric(name, len(labels), chosen.positive)
    cut = chosen.threshold
    if cut is None and chosen.costs is not None:
        cut = cheapest_cut(chosen.costs, chosen.positive or 0)
    return named_metric(
        name, len(labels), chosen.positive, 0.5 if cut is None else checked_threshold(cut)
    )


def _add_usual(chosen: Chosen, data: Dataset, options: Options, offer: Offer) -> None:
    if data.is_survival:
        at_a_time = AT_A_TIME if offer == "probabilities" else ("auc",)
        for name in ["c_index"] if options.at is None else ["c_index", *at_a_time]:
            _add(chosen, name, data, options, offer)
        return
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


def _of_events(entry: Any, options: Options, has_chances: bool) -> Metric:
    name = known_name(entry) if isinstance(entry, str) else None
    if name == "uno_c" and options.at is not None:
        return uno_until(options.at)
    if name in OF_EVENTS:
        return named_metric(name)
    if name not in AT_A_TIME:
        raise InputError(
            f"The metric {getattr(entry, '__name__', entry)} is not for the time to an event. "
            f"Choose among {', '.join([*OF_EVENTS, *AT_A_TIME])}."
        )
    if options.at is None:
        raise InputError(
            f"The metric {name} is about the events up to some time. Add "
            f"{options.flag('at', 'TIME')}, in the unit of the follow-up."
        )
    if name != "auc" and not has_chances:
        raise InputError(
            f"The metric {name} needs each row's chance of the event by time {options.at:.10g}, "
            "and there are only risks. Choose c_index or auc, or a model with survival curves."
        )
    return at_time(name, options.at, has_chances)


def _check_time(data: Dataset, options: Options) -> None:
    """Some rows must have had the event by then, and some be known not to."""
    if options.at is None:
        return
    truth = data.y if data.weights is None else data.y[data.weights > 0]
    first, last = truth["time"][truth["event"]].min(), truth["time"].max()
    is_open_at_the_end = options.at == last and life_table(truth).censored[-1]
    if not (first <= options.at < last or is_open_at_the_end):
        raise InputError(
            f"{options.flag('at', f'{options.at:.10g}')} is outside the data: the first event is "
            f"at {first:.10g}, and the follow-up ends at {last:.10g}. Give a time between them."
        )
