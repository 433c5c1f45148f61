"""From every candidate's held-out predictions to a result. It serves fits and given ones alike."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from foldwise.assessment.diagnostics import class_errors, diagnostics
from foldwise.assessment.findings import Candidate, DataFacts, Estimate, Place, Procedure, Required
from foldwise.assessment.question import Question
from foldwise.assessment.ranking import Answer, Ranking, ranking
from foldwise.assessment.result import Assessment, Comparison
from foldwise.assessment.subgroups import reference, sites, subgroups
from foldwise.doubts.predictions import missed_class, root_alone
from foldwise.entries import from_keys
from foldwise.intervals.baseline import best_baseline
from foldwise.intervals.limits import limit_notes
from foldwise.intervals.values import first_runs
from foldwise.metrics.catalogue import named_metric
from foldwise.metrics.metric import Metric, effective_rows
from foldwise.notes import Note
from foldwise.splits.schemes import Folds, Runs, WithTraining
from foldwise.wording import listing, quote

# With more, a page's extra metrics are computed only if a page was asked for.
_MOST_ROWS_UNASKED = 20_000


def assemble(
    question: Question,
    all_runs: Mapping[str, Runs],
    *,
    ranked: bool,
    describe_all: bool = False,
    completed: Callable[[Candidate], Candidate] = lambda candidate: candidate,
) -> Assessment:
    """The result. Of ``ranked`` candidates it describes the winner, unless all are asked for.

    ``completed`` adds to a description what takes more fits.
    """
    data, chosen, options = question.data, question.chosen, question.options
    metrics = question.usable_metrics(all_runs)

    def uncorrected(name: str) -> Answer:
        runs = all_runs[name]
        return lambda asked, metric: asked.estimate(asked.values(metric, runs), runs)

    def described(name: str, estimate: Answer) -> Candidate:
        runs = all_runs[name]
        estimates = {metric.name: estimate(question, metric) for metric in metrics}
        for said, ours in chosen.other_names.items():
            estimates[said] = estimates[ours].renamed(said, ours)
        methods = {question.method.key: question.method_result(question.method, runs)}
        errors = class_errors(data, first_runs(runs)) if chosen.loss.name == "error" else {}
        details = diagnostics(question, first_runs(runs))
        return completed(Candidate(name, estimates, methods, errors, details))

    places, differences, answer = Ranking([], {}, uncorrected(next(iter(all_runs))))
    if ranked:
        places, differences, answer = ranking(question, all_runs, metrics)
    names = [place.candidate for place in places] or list(all_runs)
    names, runs = names if describe_all else names[:1], all_runs[names[0]]
    first = described(names[0], answer)
    first.details["validation"] = _validation(question, first, answer)
    by = subgroups(question, runs, metrics, answer)
    facts = replace(_data_facts(question), reference=reference(by) if by else None)
    notes = [
        *data.notes,
        *chosen.notes,
        *_limits(question, runs, metrics),
        *_cautions(question, first, facts),
        *_withheld_verdict(question, runs, first.lead),
        *_withheld_differences(question, all_runs, places),
    ]
    return (Comparison if ranked else Assessment)(
        [first, *(described(name, uncorrected(name)) for name in names[1:])],
        facts,
        _procedure(question),
        sorted(dict.fromkeys(notes), key=lambda note: not note.is_alert),
        places,
        [question.pair(pair, all_runs, metrics) for pair in combinations(names, 2)],
        options.details,
        differences,
        by,
        sites(question, runs, metrics),
        [
            Required(
                limit.text, limit.metric, limit.is_met_by(first.metrics[limit.metric].interval)
            )
            for limit in options.requirements
        ],
    )


def _validation(question: Question, first: Candidate, answer: Answer) -> dict[str, Any]:
    """What a paper must report of a risk model, beside the metrics that were asked for."""
    labels, curve = question.data.labels or [], first.details.get("decision_curve")
    is_cheap = question.options.details or len(question.data.y) <= _MOST_ROWS_UNASKED
    if not (labels and curve and is_cheap) or question.method.guaranteed:
        return {}
    code, found = list(map(str, labels)).index(curve["class"]), {}
    for name in ("auc", "calibration_slope", "calibration_intercept"):
        if name not in question.chosen.metrics:
            metric = answer(question, named_metric(name, len(labels), code))
            found[metric.title] = [metric.estimate, *metric.interval]
    return found


def _limits(question: Question, runs: Runs, metrics: list[Metric]) -> list[Note]:
    """Notes on open ends. The MSE is not shown beside its root, unless it leads."""
    lead, *others = metrics
    if "rmse" in question.chosen.metrics:
        others = [metric for metric in others if metric.name != "mse"]
    limit = partial(question.method.limit, question.plan)
    return limit_notes({m.title: limit(question.values(m, runs)) for m in (lead, *others)})


def _cautions(question: Question, answer: Candidate, facts: DataFacts) -> list[Note]:
    chosen, found = question.chosen, []
    if chosen.lead.name in ("error", "accuracy"):
        found += missed_class(answer.class_errors, facts.classes, question.options)
    if "auc" in answer.metrics and (answer.details.get("tree") or {}).get("leaves") == 1:
        found += root_alone(facts.classes, question.options)
    if question.method.key in ("wald", "corrected_t"):
        text = f"The {question.method.title} interval is often too narrow. Name no method."
        found.append(Note("narrow_method", text, is_alert=True))
    return found


def _withheld_verdict(question: Question, runs: Runs, found: Estimate) -> list[Note]:
    """Why the headline is not told from the baseline, where its own interval does not say."""
    gap, lead, unknown = found.against_baseline, question.chosen.lead, (-math.inf, math.inf)
    if gap is None or gap.interval != unknown or found.interval == unknown:
        return []
    baseline = best_baseline(lead, question.data, runs).in_all_schemes()
    limit = question.method.limit(question.plan, question.values(lead, runs) - baseline)
    return limit_notes({"difference from the baseline": limit})


def _withheld_differences(
    question: Question, all_runs: Mapping[str, Runs], places: list[Place]
) -> list[Note]:
    """Why a rival is not told from the winner, where the winner's own interval does not say."""
    rivals = [place.candidate for place in places if place.difference_high == math.inf]
    if not rivals or places[0].high == math.inf:
        return []
    rival = question.values(question.chosen.lead, all_runs[rivals[0]])
    best = question.values(question.chosen.lead, all_runs[places[0].candidate])
    title = f"difference from {listing(map(quote, rivals), 3)}"
    return limit_notes({title: question.method.limit(question.plan, rival - best)})


def _data_facts(question: Question) -> DataFacts:
    data, positive = question.data, question.chosen.positive
    labels = list(map(str, data.labels or []))
    sizes = np.bincount(data.target).tolist() if labels else []
    facts = {
        "task": "classification" if labels else "regression",
        "rows": data.dependence.rows,
        "classes": dict(zip(labels, sizes, strict=True)),
        "positive": None if positive is None else labels[positive],
        "features": data.features,
        "dropped": data.dropped,
        "effective_rows": None if data.weights is None else effective_rows(data.weights),
    }
    if data.cells is not None:  # A command is also given text that is no feature of others.
        dropped = {name: why for name, why in data.dropped.items() if name not in data.cells}
        facts |= {"features": list(data.cells), "dropped": dropped}
    if data.is_survival:
        facts |= {"task": "survival", "events": int(data.y["event"].sum())}
    return from_keys(DataFacts, data.source | data.dependence.counts() | facts)


def _procedure(question: Question) -> Procedure:
    options, plan, method = question.options, question.plan, question.method
    loss: Any = "zero-one" if question.data.labels else "squared"
    procedure = Procedure(
        method=method.key,
        level=float(options.level),
        loss=None if question.data.is_survival else loss,
        at=None if options.at is None else float(options.at),
        gap=plan.dependence.counts().get("gap") if method.in_time else None,
        costs=None if question.chosen.costs is None else question.chosen.costs.tolist(),
        design=method.design if question.data.folds and method.key != "sites" else None,
        quick=bool(options.quick),
        all_intervals=bool(options.all_intervals),
        seed=int(options.seed),
    )
    scheme = next(iter(method.schemes(plan).values()), None)
    if isinstance(scheme, WithTraining):
        scheme = scheme.scheme
    if isinstance(scheme, Folds):
        return replace(procedure, repeats=scheme.repeats, stratified=plan.strata is not None)
    return procedure
