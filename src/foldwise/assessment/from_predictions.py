"""Assess predictions that were made already. Nothing here fits."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from foldwise.assessment import predictions
from foldwise.assessment.choice import Chosen, Offer, choose
from foldwise.assessment.predictions import Given, Predicted
from foldwise.assessment.question import Question
from foldwise.assessment.result import Assessment
from foldwise.assessment.summarise import summarise
from foldwise.data.arrays import from_target
from foldwise.data.dataset import Dataset
from foldwise.data.outcome import are_fractional
from foldwise.doubts import resamples
from foldwise.doubts.identifiers import identifier
from foldwise.doubts.intervals import perfect
from foldwise.doubts.order import order
from foldwise.doubts.predictions import unknown_cut
from foldwise.doubts.rows import too_few
from foldwise.entries import under
from foldwise.errors import InputError
from foldwise.intervals.given import ONE_RUN, TEST_SET
from foldwise.options import Options, check_candidates
from foldwise.splits.schemes import Run
from foldwise.wording import listing, quote

ONLY = "the model"
_OFFERS: tuple[Offer, ...] = ("labels", "scores", "probabilities")


def about(name: Any) -> AbstractContextManager[None]:
    """Name the candidate in any complaint about its predictions."""
    return under("The predictions" if name == ONLY else f"The predictions {quote(name)}")


def truth_for(
    y: Any, candidates: Mapping[Any, Given], options: Options, lines: np.ndarray | None = None
) -> tuple[Dataset, dict[str, Given]]:
    """The rows that have a truth, and their predictions. A file's rows are known by their lines."""
    check_candidates(candidates)
    sizes = {len(given.values): name for name, given in candidates.items()}
    if len(sizes) > 1:
        each = " and ".join(f"{quote(name)} has {size:,}" for size, name in list(sizes.items())[:2])
        raise InputError(f"The predictions differ in length: {each}. Give all for the same rows.")
    arrays, (size,) = [given.values for given in candidates.values()], sizes

    def read_as(classes: bool | None) -> tuple[Dataset, np.ndarray]:
        return from_target(
            y, size, "the predictions", options, classes, options.group, options.time
        )

    if options.task:
        data, known = read_as(None)
    elif options.implies_classes or any(array.ndim > 1 for array in arrays):
        data, known = read_as(options.implies_classes is not False)
    else:
        data, known = read_as(None)
        if data.source["task_in_doubt"] and any(map(are_fractional, arrays)):
            data, known = read_as(False)
            data.source["task_in_doubt"] = True
    places, noun = (np.flatnonzero(known), "row") if lines is None else (lines[known], "line")
    kept = {str(name): Given(values[known], names) for name, (values, names) in candidates.items()}
    for name, given in kept.items():
        with about(name):
            predictions.check_finite(given.values, places, noun)
    return data, kept


def assess_predictions(
    data: Dataset, candidates: Mapping[str, Given], options: Options, test_set: bool, ranked: bool
) -> Assessment:
    wanted, read = choose(data, options, "probabilities"), {}
    if not options.names_a_metric:
        wanted.metrics = {}
    for name, given in candidates.items():
        with about(name):
            read[name] = predicted = predictions.read(given, data, wanted, options, len(candidates))
            _check_offer(predicted, wanted, len(data.labels or []), options)
        if predicted.note:
            data = data.noting("other_labels", predicted.note)
    chosen = _chosen(data, options, candidates, read)
    marks = resamples.resample_columns(data.others)
    data = too_few(_with_dependence(data, marks, list(read.values()), options))
    rows, fold = np.arange(len(data.y)), None
    if marks and any(metric.needs == "scores" for metric in chosen.metrics.values()):
        fold = pd.MultiIndex.from_arrays(marks).factorize()[0]
        names = listing(quote(column.name) for column in marks)
        data = data.noting("known_folds", f"Scores are ranked only within a fold, by {names}.")
    all_runs = {name: {"given": [Run(rows, one.matrix, fold)]} for name, one in read.items()}
    data.notes += [note for runs in all_runs.values() for note in perfect(data, runs["given"][0])]
    question = Question(data, TEST_SET if test_set else ONE_RUN, chosen, options)
    result = summarise(question, all_runs, ranked=ranked, evidence="predictions")
    return replace(result, procedure=replace(result.procedure, cut=read[result.answer.learner].cut))


def _check_offer(predicted: Predicted, wanted: Chosen, classes: int, options: Options) -> None:
    """Whether these predictions allow each metric that was asked for."""
    asked = list(wanted.metrics.values())
    if len(asked) > len(options.metrics) + (options.cost is not None):
        asked.pop()  # The error, which is added to any choice.
    for metric in asked:
        is_own = metric.range[0] == -np.inf
        if metric.needs == "labels" and not predicted.has_labels:
            raise unknown_cut(metric.name, options)
        if (is_own or metric.name == "cost") and predicted.matrix[0].max() >= classes > 0:
            raise InputError(
                f"the metric {metric.name} has no value for a class that no row's truth is. Leave "
                "out those predictions, or choose another metric."
            )
        is_short = predicted.kind in _OFFERS and _OFFERS.index(predicted.kind) < _OFFERS.index(
            metric.needs
        )
        if is_short and not is_own:
            raise InputError(
                f"the metric {metric.name} needs {metric.needs}, and these are {predicted.kind}. "
                "Give those of predict_proba, or choose another metric."
            )


def _chosen(
    data: Dataset, options: Options, candidates: Mapping[str, Given], read: Mapping[str, Predicted]
) -> Chosen:
    kinds = {predicted.kind for predicted in read.values()}
    offer: Offer = next((kind for kind in _OFFERS if kind in kinds), "labels")
    # The cut of a lone column of scores is only a habit, so the metric that needs none leads.
    is_lone = any(
        read[name].kind == "scores" and given.values.ndim == 1 for name, given in candidates.items()
    )
    if is_lone and offer == "scores" and not options.names_a_metric:
        options = replace(options, metric="auc")
    chosen = choose(data, options, offer)
    if not all(predicted.has_labels for predicted in read.values()):
        if chosen.lead.needs == "labels":
            raise unknown_cut(chosen.lead.name, options)
        del chosen.metrics["error"]
    return chosen


def _with_dependence(
    data: Dataset, marks: list[pd.Series], read: list[Predicted], options: Options
) -> Dataset:
    """The first candidate's predictions take the place of features."""
    if options.independent or options.names_dependence:
        return data
    said = [predicted.matrix[-1] for predicted in read]
    shown = read[0].matrix[1:] if len(read[0].matrix) > 1 else read[0].matrix
    columns = [
        pd.Series(row, dtype="category" if read[0].kind == "labels" else float)
        for row in shown[-10:]
    ]
    others = [column for column in data.others if not any(column is mark for mark in marks)]
    data = identifier(replace(data, columns=columns, others=others), options)
    if data.dependence.is_independent:
        data = resamples.stacked_repeats(data, marks, said, options)
    return order(data, options) if data.dependence.is_independent else data
