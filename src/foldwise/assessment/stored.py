"""An assessment's stored form: the record in its JSON, and in its pickle."""

import math
from dataclasses import asdict, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from foldwise.assessment.findings import Candidate, Estimate, Findings, Gap, Pair, Span, Subgroup
from foldwise.entries import from_keys
from foldwise.errors import InputError
from foldwise.notes import Note

Record = dict[str, Any]
FORMAT = 1
_DETAILS = (
    *("learning_curve", "tree", "confusion", "roc", "calibration", "scatter"),
    *("smooth_calibration", "decision_curve", "validation", "risk_groups"),
)
_OPTIONAL = ("against_baseline", "naive", "optimism", "same_as", "ideal", "new_site")
_field_types: Any = cache(get_type_hints)


def to_record(found: Findings, details: bool) -> Record:
    """The stored record. The keys of the candidate that answers stand at the top."""
    first, *others = (_of_candidate(found, candidate, details) for candidate in found.candidates)
    loss = found.answer.metrics.get(found.loss_name)
    record = first | asdict(found.procedure) | asdict(found.data)
    record |= {
        "metric": next(iter(found.answer.metrics)),
        "baseline": loss and loss.baseline,
        "other_learners": others,
        "comparisons": [_of_pair(pair, found.loss_name) for pair in found.pairs],
        "alerts": [note.text for note in found.notes if note.is_alert],
        "warnings": [note.text for note in found.notes],
        "notes": [note._asdict() for note in found.notes],
        "by": {level: _of_subgroup(part) for level, part in found.by.items()},
        "sites": {site: _of_subgroup(part) for site, part in found.sites.items()},
        "requirements": list(map(asdict, found.requirements)),
    }
    if found.places:
        record["differences"] = {name: _of_gaps(gaps) for name, gaps in found.differences.items()}
        record["winner"] = found.answer.learner
        record["tied"] = [place.candidate for place in found.places if place.tied]
        record["table"] = list(map(asdict, found.places))
    if found.places and others:
        record["corrected"] = {key: first[key] for key in ("error", "interval", "metrics")}
    return record


def from_record(record: Record, details: bool) -> Record:
    """The fields of `Findings`, from a record of any release."""
    if record.get("format", FORMAT) != FORMAT:
        raise InputError(
            f"This assessment has format {record['format']}, and this foldwise reads {FORMAT}. "
            "Upgrade foldwise, or assess again."
        )
    if "metrics" not in record:
        record = _with_metrics(record)
    learners = [record, *record["other_learners"]]
    if "corrected" in record:  # Release 0.2.0 led with the first learner.
        learners.sort(key=lambda learner: learner["learner"] != record["winner"])
        learners[0] = learners[0] | record["corrected"]
    notes = [Note("", text, text in record.get("alerts", ())) for text in record["warnings"]]
    record = record | {
        "candidates": [
            learner | {"details": {key: learner[key] for key in _DETAILS if key in learner}}
            for learner in learners
        ],
        "data": record,
        "procedure": record,
        "notes": [Note(**note) for note in record["notes"]] if "notes" in record else notes,
        "places": list(map(_with_open_ends, record.get("table", []))),
        "pairs": record["comparisons"],
        "with_details": details,
    }
    return vars(_typed(Findings, record))


def _of_candidate(found: Findings, candidate: Candidate, details: bool) -> Record:
    loss = candidate.metrics.get(found.loss_name)
    return {
        "learner": candidate.learner,
        "error": loss and loss.estimate,
        "interval": loss and loss.interval,
        "cv_error": loss and loss.cv,
        "metrics": {name: _of_estimate(metric) for name, metric in candidate.metrics.items()},
        "methods": {key: asdict(method) for key, method in candidate.methods.items()},
        "class_errors": candidate.class_errors,
        **(candidate.details if details else {}),
    }


def _of_estimate(metric: Estimate) -> Record:
    record = {k: v for k, v in asdict(metric).items() if v is not None or k not in _OPTIONAL}
    if metric.naive:
        record["naive"] = {"estimate": metric.naive.estimate, "interval": metric.naive.interval}
    return record


def _of_pair(pair: Pair, loss: str) -> Record:
    gaps = _of_gaps(pair.metrics)
    return {"learners": pair.learners, **gaps[loss], "metrics": gaps}


def _of_gaps(gaps: dict[str, Gap]) -> Record:
    return {k: {"difference": gap.difference, "interval": gap.interval} for k, gap in gaps.items()}


def _of_subgroup(part: Subgroup) -> Record:
    metrics = {name: _of_estimate(metric) for name, metric in part.metrics.items()}
    return {"rows": part.rows, "metrics": metrics, "differences": _of_gaps(part.differences)}


def _typed(kind: Any, value: Any) -> Any:
    """A JSON value as this type. JSON has lists for tuples, and null for an interval's open end."""
    origin, inner = get_origin(kind), get_args(kind)
    if value is None:
        return None
    if origin in (Union, UnionType):  # Each is a type or None.
        return _typed(inner[0], value)
    if kind == Span:
        return as_span(*value)
    if is_dataclass(kind):
        known = _field_types(kind).items()
        return from_keys(kind, {name: _typed(part, value.get(name)) for name, part in known})
    if origin is dict:
        return {key: _typed(inner[1], item) for key, item in value.items()}
    if origin in (list, tuple):
        return origin(_typed(inner[0], item) for item in value)
    return value


def as_span(low: float | None, high: float | None) -> Span:
    return -math.inf if low is None else low, math.inf if high is None else high


def _with_open_ends(place: Record) -> Record:
    ends = {}
    for low, high in (("low", "high"), ("difference_low", "difference_high")):
        ends[low], ends[high] = as_span(place[low], place[high])
    return place | ends


def _with_metrics(record: Record) -> Record:
    """A record of release 0.1.0, whose one metric was the error."""
    is_rate = record["loss"] == "zero-one"
    name, title = ("error", "error") if is_rate else ("mse", "mean squared error")
    shared = {"title": title, "baseline": record["baseline"], "percent": is_rate}

    def completed(learner: Record) -> Record:
        metric = {"estimate": learner["error"], "interval": learner["interval"]}
        metric |= shared | {"cv": learner["cv_error"], "larger_is_better": False}
        return learner | {"metrics": {name: metric}}

    return completed(record) | {
        "other_learners": list(map(completed, record["other_learners"])),
        "comparisons": [pair | {"metrics": {name: pair}} for pair in record["comparisons"]],
    }
