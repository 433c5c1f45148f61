"""Assess predictions that were made already. Nothing here fits."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from foldwise.assessment import predictions
from foldwise.assessment.assemble import assemble
from foldwise.assessment.choice import Chosen, choose
from foldwise.assessment.design import leaves_out_sites
from foldwise.assessment.held_out import (
    COLUMNS,
    ROLE_COLUMNS,
    SCORES,
    SETTINGS,
    Origins,
    read_held_out,
)
from foldwise.assessment.predictions import Given, Predicted
from foldwise.assessment.question import Question
from foldwise.assessment.ranking import check_rankable
from foldwise.assessment.result import Assessment
from foldwise.data.arrays import from_target
from foldwise.data.dataset import Dataset
from foldwise.data.follow_up import with_follow_up
from foldwise.data.outcome import are_fractional
from foldwise.doubts import resamples
from foldwise.doubts.folds import leaking_folds, shown_by_folds
from foldwise.doubts.follow_up import is_of_survival, late_entry
from foldwise.doubts.horizon import with_horizon
from foldwise.doubts.identifiers import identifier
from foldwise.doubts.order import order
from foldwise.doubts.predictions import perfect, unknown_cut
from foldwise.doubts.rows import too_few
from foldwise.entries import under
from foldwise.errors import InputError
from foldwise.intervals.given import ONE_RUN, TEST_SET
from foldwise.intervals.sites import SITES
from foldwise.metrics.metric import OFFERS, Offer
from foldwise.options import Options, check_candidates
from foldwise.splits.split import fold_of_each_row
from foldwise.wording import listing, quote

ONLY = "the model"


def about(name: Any) -> AbstractContextManager[None]:
    """Name the candidate in any complaint about its predictions."""
    return under("The predictions" if name == ONLY else f"The predictions {quote(name)}")


def truth_for(
    y: Any, candidates: Mapping[Any, Given], options: Options, lines: np.ndarray | None = None
) -> tuple[Dataset, dict[str, Given]]:
    """The rows that have a truth, and their predictions. A file's rows are known by their lines."""
    check_candidates(candidates)
    y, options = with_follow_up(y, options)
    sizes = {len(given.values): name for name, given in candidates.items()}
    if len(sizes) > 1:
        each = " and ".join(f"{quote(name)} has {size:,}" for size, name in list(sizes.items())[:2])
        raise InputError(f"The predictions differ in length: {each}. Give all for the same rows.")
    arrays, (size,) = [given.values for given in candidates.values()], sizes

    def read_as(classes: bool | None) -> Dataset:
        return from_target(y, size, None, options, classes)

    if options.task or options.follow_up is not None:
        data = read_as(None)
    elif options.implies_classes or any(array.ndim > 1 for array in arrays):
        data = read_as(options.implies_classes is not False)
    else:
        data = read_as(None)
        if data.source["task_in_doubt"] and any(map(are_fractional, arrays)):
            data = read_as(False)
            data.source["task_in_doubt"] = True
    known: Any = data.places
    places, noun = (known, "row") if lines is None else (lines[known], "line")
    kept = {str(name): given.of_rows(known) for name, given in candidates.items()}
    for name, given in kept.items():
        with about(name):
            predictions.check_finite(given.values, places, noun)
    return data, kept


def assess_table(
    table: pd.DataFrame, options: Options, test_set: bool, **source: Any
) -> Assessment:
    """Assess the table of held-out predictions that `assess` writes."""
    cases, options, candidates, origins = read_held_out(table, options, ONLY)
    once = np.unique(origins.case, return_index=True)[1]
    for name, given in candidates.items():
        with about(name):
            predictions.check_finite(given.values, cases["row"].to_numpy()[origins.case], "row")
    each_once = {name: given.of_rows(once) for name, given in candidates.items()}
    data = truth_for(cases["truth"], each_once, options)[0]
    data.source |= source
    known = (*COLUMNS, *ROLE_COLUMNS, *SETTINGS, "learner")
    data.others = [cases[x] for x in cases if x not in known and not str(x).startswith(SCORES)]
    test_set = test_set or not (origins.repeat.any() or np.any(origins.fold))
    return assess_predictions(data, candidates, options, test_set, len(candidates) > 1, origins)


def assess_predictions(
    data: Dataset,
    candidates: Mapping[str, Given],
    options: Options,
    test_set: bool,
    ranked: bool,
    origins: Origins | None = None,
) -> Assessment:
    """Assess each candidate's predictions. With no ``origins``, there is one for each row."""
    data = late_entry(data, options)
    may_be_shares = any(given.values.dtype.kind == "f" for given in candidates.values())
    wanted, read = choose(data, options, "probabilities" if may_be_shares else "labels"), {}
    wanted.metrics = {name: wanted.metrics[name] for name in wanted.asked}
    of_lines, reading = data, options
    if origins is not None:
        of_lines = replace(data, y=data.y[origins.case], target=data.target[origins.case])
        # Our table's risks are no chances, whatever their range.
        reading = replace(options, at=None)
    for name, given in candidates.items():
        if data.is_survival and given.names == [None]:
            given = given._replace(names=[name])
        if data.is_survival and is_of_survival(given.names[0]):
            text = f"{quote(given.names[0])} is read as survival: more means a later event."
            data = data.noting("reversed_risks", text)
        with about(name):
            read[name] = predictions.read(given, of_lines, wanted, reading, len(candidates))
        if note := read[name].note:
            data = data.noting("other_labels", note)
    chosen = _chosen(data, options, candidates, read)
    if ranked:
        check_rankable(chosen.lead)
    data, origins = _with_origins(data, origins, list(read.values()), chosen, options)
    data = with_horizon(data, options)
    all_runs = {name: {"given": origins.runs(said.matrix)} for name, said in read.items()}
    data.notes += [note for runs in all_runs.values() for note in perfect(data, runs["given"][0])]
    method = TEST_SET if test_set else ONE_RUN
    if not test_set and _are_of_sites(data, origins):
        method, site = SITES, data.dependence.unit[origins.case]
        for runs in all_runs.values():
            runs["given"] = [runs["given"][0]._replace(fold=site, is_of_sites=True)]
    question = Question(replace(data, folds=None), method, chosen, options)
    result = assemble(question, all_runs, ranked=ranked)
    words, threshold = read[result.answer.learner].cut
    procedure = replace(result.procedure, evidence="predictions", cut=words, threshold=threshold)
    if origins.repeat.any():
        design = f"the held-out predictions of {origins.repeat.max() + 1} repeats"
        procedure = replace(procedure, design=design, repeats=int(origins.repeat.max() + 1))
    return replace(result, procedure=procedure)


def _with_origins(
    data: Dataset, origins: Origins | None, read: list[Predicted], chosen: Chosen, options: Options
) -> tuple[Dataset, Origins]:
    """Settle how the rows depend on each other, and which model predicted each."""
    if origins is not None:
        if origins.repeat.any() and data.dependence.in_time:
            raise InputError("in time, each row may be predicted only once. Keep one repeat.")
        once = np.unique(origins.case, return_index=True)[1]
        read = [said._replace(matrix=said.matrix[:, once]) for said in read]
        return too_few(_with_dependence(data, [], read, options)), origins
    marks, fold = resamples.resample_columns(data.others), None
    data = _with_dependence(shown_by_folds(data, options), marks, read, options)
    data, rows = too_few(leaking_folds(data)), np.arange(len(data.y))
    if data.folds is not None:
        fold = _given_fold(data)
    elif marks:
        fold = pd.MultiIndex.from_arrays(marks).factorize()[0]
        metrics = chosen.metrics.values()
        if any(metric.needs == "scores" or metric.is_of_events for metric in metrics):
            names = listing(quote(column.name) for column in marks)
            data = data.noting("known_folds", f"Scores are ranked only within a fold, by {names}.")
    return data, Origins(rows, np.zeros_like(rows), fold)


def _given_fold(data: Dataset) -> np.ndarray:
    assert data.folds is not None
    splits = data.folds.splits
    if isinstance(splits, int) or (fold := fold_of_each_row(splits, len(data.y))) is None:
        raise InputError(
            "the folds must say which model predicted each row. Give each row's fold, or the "
            "splitter that cross_val_predict was given."
        )
    return fold


def _are_of_sites(data: Dataset, origins: Origins) -> bool:
    if origins.repeat.any():
        return False
    if data.dependence.usual_method == SITES.key:
        return True
    if origins.fold is None or not leaves_out_sites(data, len(np.unique(origins.fold))):
        return False
    site = data.dependence.unit[origins.case]
    return len(np.unique(site * len(site) + origins.fold)) == data.dependence.units


def _check_offer(predicted: Predicted, chosen: Chosen, classes: int, options: Options) -> None:
    """Refuse a metric that was asked for, if these predictions do not allow it."""
    for metric in (chosen.metrics[name] for name in chosen.asked):
        is_a_function = metric.needs == "labels" and metric.range[0] == -np.inf
        if metric.needs == "labels" and not predicted.has_labels:
            raise unknown_cut(metric.name, options)
        if (is_a_function or metric.name == "cost") and predicted.matrix[0].max() >= classes > 0:
            raise InputError(
                f"the metric {metric.name} has no value for a class that no row's truth is. Leave "
                "out those predictions, or choose another metric."
            )
        if classes and OFFERS.index(predicted.kind) < OFFERS.index(metric.needs):
            raise InputError(
                f"the metric {metric.name} needs {metric.needs}, and these are {predicted.kind}. "
                "Give those of predict_proba, or choose another metric."
            )


def _chosen(
    data: Dataset, options: Options, candidates: Mapping[str, Given], read: Mapping[str, Predicted]
) -> Chosen:
    kinds = {predicted.kind for predicted in read.values()}
    offer: Offer = next((kind for kind in OFFERS if kind in kinds), "labels")
    # The cut of a lone column of scores is only a habit, so the metric that needs none leads.
    columns = [name for name, given in candidates.items() if given.values.ndim == 1]
    is_lone = any(read[name].kind == "scores" for name in columns)
    if is_lone and offer == "scores" and not options.names_a_metric and options.threshold is None:
        options = replace(options, metric="auc")
    chosen = choose(data, options, offer)
    for name, predicted in read.items():
        with about(name):
            _check_offer(predicted, chosen, len(data.labels or []), options)
    if not all(predicted.has_labels for predicted in read.values()):
        if chosen.lead.needs == "labels":
            raise unknown_cut(chosen.lead.name, options)
        del chosen.metrics["error"]
    return chosen


def _with_dependence(
    data: Dataset, marks: list[pd.Series], read: list[Predicted], options: Options
) -> Dataset:
    """The data with any dependence found. The first candidate's predictions stand for features."""
    if options.independent or options.names_dependence or not data.dependence.is_independent:
        return data
    said = [predicted.matrix[-1] for predicted in read]
    shown = read[0].matrix[1:] if len(read[0].matrix) > 1 else read[0].matrix
    dtype = "category" if read[0].kind == "labels" else "float64"
    columns = [pd.Series(row, dtype=dtype) for row in shown[-10:]]
    others = [column for column in data.others if not any(column is mark for mark in marks)]
    data = identifier(replace(data, columns=columns, others=others), options)
    if data.dependence.is_independent:
        data = resamples.stacked_repeats(data, marks, said, options)
    return order(data, options) if data.dependence.is_independent else data
