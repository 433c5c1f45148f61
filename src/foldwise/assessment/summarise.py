"""From every candidate's held-out predictions to a result. It serves fits and given ones alike."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from foldwise.assessment.diagnostics import class_errors, diagnostics
from foldwise.assessment.findings import Candidate, DataFacts, Place, Procedure
from foldwise.assessment.question import Question
from foldwise.assessment.ranking import ranking
from foldwise.assessment.result import Assessment, Comparison
from foldwise.doubts.intervals import missed_class
from foldwise.entries import from_keys
from foldwise.intervals.limits import limit_notes
from foldwise.intervals.values import RowValues, first_runs
from foldwise.notes import Note
from foldwise.splits.schemes import Folds, Runs
from foldwise.splits.training import WithTraining
from foldwise.wording import listing, quote


def summarise(
    question: Question,
    all_runs: Mapping[str, Runs],
    *,
    ranked: bool,
    describe_all: bool = False,
    completed: Callable[[Candidate], Candidate] = lambda candidate: candidate,
    **procedure: Any,
) -> Assessment:
    """Of ``ranked`` candidates only the winner is described, unless all are asked for.

    ``completed`` adds to a description what takes more fits.
    """
    data, chosen, options = question.data, question.chosen, question.options
    metrics = question.usable_metrics(all_runs)
    places, corrected = ranking(question, all_runs, metrics) if ranked else ([], {})
    names = [place.candidate for place in places] or list(all_runs)
    names = names if describe_all else names[:1]
    candidates: list[Candidate] = []
    for name in names:
        runs = all_runs[name]
        values = [question.values(metric, runs) for metric in metrics]
        is_answer = name == names[0]
        if is_answer:
            limits = _limits(question, values)
        if is_answer and corrected:
            estimates = corrected
        else:
            estimates = {own.metric.name: question.estimate(own, runs) for own in values}
        for said, ours in chosen.other_names.items():
            estimates[said] = estimates[ours].renamed(said, ours)
        methods = {question.method.key: question.method_result(question.method, runs)}
        errors = class_errors(data, first_runs(runs)) if chosen.loss.name == "error" else {}
        details = diagnostics(data, first_runs(runs), chosen)
        candidates.append(completed(Candidate(name, estimates, methods, errors, details)))
    facts = _data_facts(question)
    notes = [
        *data.notes,
        *chosen.notes,
        *limits,
        *_cautions(question, candidates[0], facts),
        *_withheld_differences(question, all_runs, places),
    ]
    return (Comparison if ranked else Assessment)(
        candidates,
        facts,
        _procedure(question, procedure),
        sorted(dict.fromkeys(notes), key=lambda note: not note.is_alert),
        places,
        [question.pair(pair, all_runs, metrics) for pair in combinations(names, 2)],
        options.details,
    )


def _limits(question: Question, values: list[RowValues]) -> list[Note]:
    """The MSE is not shown beside its root, unless it leads."""
    lead, *others = values
    if "rmse" in question.chosen.metrics:
        others = [own for own in others if own.metric.name != "mse"]
    limit = question.method.limit
    return limit_notes({own.metric.title: limit(question.plan, own) for own in (lead, *others)})


def _cautions(question: Question, answer: Candidate, facts: DataFacts) -> list[Note]:
    chosen, found = question.chosen, []
    if chosen.lead.name in ("error", "accuracy"):
        found += missed_class(answer.class_errors, facts.classes, question.options)
    if question.method.key in ("wald", "corrected_t"):
        text = f"The {question.method.title} interval is often too narrow. Name no method."
        found.append(Note("narrow_method", text, is_alert=True))
    return found


def _withheld_differences(
    question: Question, all_runs: Mapping[str, Runs], places: list[Place]
) -> list[Note]:
    """Why a rival is not told from the winner, where the winner's own interval does not say."""
    rivals = [place.candidate for place in places if place.difference_high == math.inf]
    if not rivals or places[0].high == math.inf:
        return []
    rival, best = (
        question.values(question.chosen.lead, all_runs[name])
        for name in (rivals[0], places[0].candidate)
    )
    title = f"difference from {listing(map(quote, rivals), 3)}"
    return limit_notes({title: question.method.limit(question.plan, rival - best)})


def _data_facts(question: Question) -> DataFacts:
    data, positive = question.data, question.chosen.positive
    labels = list(map(str, data.labels or []))
    facts = {
        "task": "classification" if labels else "regression",
        "rows": data.dependence.rows,
        "classes": dict(zip(labels, np.bincount(data.target).tolist(), strict=True))
        if labels
        else {},
        "positive": None if positive is None else labels[positive],
        "features": data.features,
        "dropped": data.dropped,
    }
    return from_keys(DataFacts, data.source | data.dependence.counts() | facts)


def _procedure(question: Question, more: Mapping[str, Any]) -> Procedure:
    options, plan, method = question.options, question.plan, question.method
    procedure = Procedure(
        method=method.key,
        level=float(options.level),
        loss="zero-one" if question.data.labels else "squared",
        gap=plan.dependence.counts().get("gap") if method.in_time else None,
        quick=bool(options.quick),
        all_intervals=bool(options.all_intervals),
        seed=int(options.seed),
        **more,
    )
    scheme = next(iter(method.schemes(plan).values()), None)
    if isinstance(scheme, WithTraining):
        scheme = scheme.scheme
    if isinstance(scheme, Folds):
        return replace(procedure, repeats=scheme.repeats, stratified=plan.strata is not None)
    return procedure
