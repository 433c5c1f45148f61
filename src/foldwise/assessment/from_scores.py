"""An interval from the folds' scores alone, as `cross_validate` and `cross_val_score` give them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from foldwise import checks
from foldwise.assessment.findings import (
    Candidate,
    DataFacts,
    Estimate,
    MethodResult,
    Procedure,
    Required,
)
from foldwise.assessment.result import Assessment
from foldwise.doubts.resamples import repeated_scores, summary_rows
from foldwise.errors import InputError
from foldwise.intervals.fold_scores import FOLD_SCORES, from_fold_scores
from foldwise.intervals.limits import Limit, limit_notes
from foldwise.metrics.catalogue import known_name, named_metric
from foldwise.notes import Note
from foldwise.options import Options, listed_metrics
from foldwise.wording import count, quote


def assess_scores(
    given: Any,
    folds: int | None,
    metric: Any,
    options: Options,
    file: str | None = None,
    labels: Sequence[pd.Series] = (),
) -> Assessment:
    """Assess fold scores. ``labels`` are a file's other columns, which may say what a row is."""
    named, notes = _columns(given, metric), list[Note]()
    if isinstance(given, pd.DataFrame | pd.Series):
        labels = [*labels, given.index.to_series()]
    for name, column in named.items():
        named[name], notes = summary_rows(_checked(name, column), labels)
    first = next(iter(named.values()))
    folds_in_a_pass = _folds(given, folds, len(first), options)
    metrics: dict[str, Estimate] = {}
    limits: dict[str, Limit | None] = {}
    for name, scores in named.items():
        estimates, limit = _estimates(name, scores, folds_in_a_pass, options.level)
        metrics |= estimates
        limits[next(iter(estimates.values())).title] = limit
    notes = limit_notes(limits) + notes
    lead = next(iter(metrics.values()))
    method = MethodResult(FOLD_SCORES.target.words, lead.estimate, lead.interval)
    procedure = Procedure(
        evidence="fold scores",
        method=FOLD_SCORES.key,
        level=float(options.level),
        splits=len(first),
        folds=folds_in_a_pass,
        seed=int(options.seed),
    )
    candidate = Candidate("the learner", metrics, {FOLD_SCORES.key: method})
    required = []
    for asked in options.requirements:
        name = asked.metric if asked.metric in metrics else known_name(asked.metric) or ""
        if name not in metrics:
            raise InputError(f"The scores lack {asked.metric}. They have: {', '.join(metrics)}.")
        required.append(Required(asked.text, name, asked.is_met_by(metrics[name].interval)))
    return Assessment([candidate], DataFacts(file=file), procedure, notes, requirements=required)


def _columns(given: Any, metric: Any) -> dict[str, Any]:
    """Each score by its name. ``metric`` names a lone one, or picks among several."""
    named = {"score": given}
    if isinstance(given, Mapping | pd.DataFrame):
        named = {key[5:]: given[key] for key in map(str, given) if key.startswith("test_")}
    if not named or hasattr(given, "fit"):
        raise InputError(
            "Give the truth and its predictions, or the result of cross_validate or "
            "cross_val_score. For a search's candidates, use foldwise.compare."
        )
    asked = [str(getattr(entry, "__name__", entry)) for entry in listed_metrics(metric)]
    if list(named) == ["score"] and len(asked) == 1:
        return {asked[0]: named["score"]}
    ours = {known_name(name): name for name in named if known_name(name)}
    found = [name if name in named else ours.get(known_name(name), name) for name in asked]
    if absent := [name for name in found if name not in named]:
        raise InputError(f"The scores lack {absent[0]}. They have: {', '.join(named)}.")
    return {name: named[name] for name in found or named}


def _checked(name: str, column: Any) -> np.ndarray:
    try:
        scores = np.asarray(column, float)
    except (TypeError, ValueError):
        scores = np.empty(0)
    if scores.ndim != 1 or len(scores) < 2:
        raise InputError("Give the truth and its predictions, or at least two folds' scores.")
    if failed := int(np.sum(~(np.abs(scores) < 1e70))):
        raise InputError(
            f"{quote(name)} is missing or not finite in {count(failed, 'fold')}. Mend the fit "
            "or the scorer that failed there."
        )
    return scores


def _folds(given: Any, folds: int | None, splits: int, options: Options) -> float:
    """How many test sets make up the data."""
    if folds is not None:
        return checks.count(folds, "folds", 2)
    if isinstance(given, Mapping) and "indices" in given:
        train, test = (sum(map(len, given["indices"][part])) for part in ("train", "test"))
        return round((train + test) / test, 2)
    repeated_scores(splits, options)
    return splits


def _estimates(
    said: str, scores: np.ndarray, folds: float, level: float
) -> tuple[dict[str, Estimate], Limit | None]:
    """The scores' estimate, under their name and under ours; and why its interval is open."""
    name, (least, most) = known_name(said), (-math.inf, math.inf)
    metric = named_metric(name, 2, 1) if name and name not in ("cost", "net_benefit") else None
    if metric:
        least, most = (0, 2) if name == "brier" else sorted(map(metric.shown, metric.range))
        if metric.range[0] == 0 and not metric.larger_is_better and scores.max() <= 0:
            scores = np.abs(scores)
        if scores.min() < least - 1e-9 or scores.max() > most + 1e-9:
            raise InputError(
                f"The {metric.title} lies from {least:g} to {most:g}, and these scores do not. "
                "Name the metric that they are of, and give shares as fractions."
            )
        scores = scores.clip(least, most)
    interval, limit = from_fold_scores(scores, folds, metric, level)
    mean, low, high = map(float, interval)
    found = Estimate(mean, (low, high), title=said, cv=mean)
    if metric:
        better = metric.larger_is_better
        found = replace(found, title=metric.title, larger_is_better=better, percent=metric.percent)
    if name is None or name == said:
        return {said: found}, limit
    return {name: found, said: found.renamed(said, name)}, limit
