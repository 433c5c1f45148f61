"""The metrics of times to an event that a user asks for, and what a page shows of them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.errors import InputError
from foldwise.metrics.at_time import AT_A_TIME, at_time, uno_until
from foldwise.metrics.catalogue import OF_EVENTS, known_name, named_metric
from foldwise.metrics.censoring import life_table, status_at
from foldwise.metrics.metric import Metric
from foldwise.options import Options
from foldwise.splits.schemes import Run

_THIRDS, _MOST_STEPS = ("lowest", "middle", "highest"), 200


def usual_names(options: Options, has_chances: bool) -> list[str]:
    if options.at is None:
        return ["c_index"]
    return ["c_index", *AT_A_TIME] if has_chances else ["c_index", "auc"]


def event_metric(entry: Any, options: Options, has_chances: bool) -> Metric:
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


def check_time(data: Dataset, options: Options) -> None:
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


def by_the_time(data: Dataset, time: float) -> Dataset:
    """As two classes, whose weights allow for the censoring."""
    weights = np.ones(len(data.y)) if data.weights is None else data.weights
    has_event, stands_for = np.zeros((2, len(weights)))
    rows = weights > 0
    has_event[rows], stands_for[rows] = status_at(time, data.y[rows], weights[rows])
    labels, target = ["no event", f"event by {time:.10g}"], has_event.astype(int)
    return replace(data, y=target, target=target, labels=labels, weights=weights * stands_for)


def risk_groups(data: Dataset, run: Run) -> dict[str, Any]:
    """The Kaplan–Meier curve of each third of the rows, by their risk within their fold."""
    fold = np.zeros(len(run.rows)) if run.fold is None else run.fold
    risks = pd.Series(run.predicted[0]).groupby(fold)
    third = (3 * (risks.rank() - 0.5) // risks.transform("size")).to_numpy()
    weights = np.ones(len(run.rows)) if data.weights is None else data.weights[run.rows]
    curves = {}
    for at, name in enumerate(_THIRDS):
        if (rows := (third == at) & (weights > 0)).any():
            table = life_table(data.y[run.rows[rows]], weights[rows])
            times, chances = table.steps(_MOST_STEPS)
            curves[f"{name} risks ({rows.sum():,} rows)"] = {"x": times, "y": chances}
    return curves
