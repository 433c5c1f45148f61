"""What a page shows of the held-out predictions, small enough to store."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from foldwise.assessment import curves
from foldwise.assessment.choice import MOST_CLASSES_SHOWN
from foldwise.assessment.question import Question
from foldwise.data.dataset import Dataset
from foldwise.metrics.at_time import as_two_classes
from foldwise.metrics.censoring import life_table, status_at
from foldwise.metrics.influence import by_score, comparable
from foldwise.splits.schemes import Run

_MOST_POINTS, _MOST_CURVES, _BINS = 500, 7, 10
_THIRDS, _MOST_STEPS = ("lowest", "middle", "highest"), 200
_ROC_GRID = np.linspace(0, 1, 201)


def class_errors(data: Dataset, runs: list[Run]) -> dict[str, float]:
    """For each class that was tested, the share of wrong predictions."""
    run, w = _stacked(data, runs)
    truth = data.target[run.rows]
    sizes, wrong = np.bincount(truth, w), np.bincount(truth, w * (truth != run.predicted[0]))
    return {str((data.labels or [])[c]): wrong[c] / sizes[c] for c in np.flatnonzero(sizes)}


def diagnostics(question: Question, runs: list[Run]) -> dict[str, Any]:
    data, chosen = question.data, question.chosen
    if data.is_survival:
        return {"risk_groups": _risk_groups(data, runs[0])} | _by_the_time(question, runs)
    if not data.labels:
        rows, (guess,) = runs[0][:2]
        shown = np.linspace(0, len(rows) - 1, min(len(rows), _MOST_POINTS)).round().astype(int)
        actual = data.target[rows[shown]]
        return {"scatter": {"actual": actual.tolist(), "predicted": guess[shown].tolist()}}
    run, w = _stacked(data, runs)
    truth, guess, scores = data.target[run.rows], run.predicted[0].astype(int), run.predicted[1:]
    classes = len(data.labels)
    found: dict[str, Any] = {"confusion": [], "roc": {}, "calibration": {}}
    if classes <= MOST_CLASSES_SHOWN and chosen.loss.name == "error":
        known = (guess >= 0) & (guess < classes)
        counts = np.bincount(classes * truth[known] + guess[known], w[known], classes**2)
        if len(runs) == 1 and data.weights is None:
            counts = counts.astype(int)
        found["confusion"] = counts.reshape(classes, classes).tolist()
    if not len(scores) or not np.isfinite(scores).all():
        return found
    are_probabilities = scores.min() >= 0 and np.allclose(scores.sum(axis=0), 1, atol=0.02)
    commonest = np.sort(np.argsort(-np.bincount(data.target), kind="stable")[:_MOST_CURVES])
    for code in commonest if chosen.positive is None else [chosen.positive]:
        y, label = truth == code, str(data.labels[code])
        if y.any() and not y.all():
            found["roc"][label] = _roc(y, scores[code], run.fold, w)
            if are_probabilities:
                found["calibration"][label] = _calibration(y, scores[code], len(runs[0].rows), w)
    risk = chosen.positive
    if risk is None and classes == 2:
        risk = int(np.bincount(data.target).argmin())
    if risk is not None and str(data.labels[risk]) in found["calibration"]:
        found |= curves.of_a_risk(question, run, w, risk)
    return found


def _risk_groups(data: Dataset, run: Run) -> dict[str, Any]:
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


def _by_the_time(question: Question, runs: list[Run]) -> dict[str, Any]:
    """The curves of two classes, for whether the event came by the time that was asked for.

    The rows' weights allow for the censoring.
    """
    data, chosen, time = question.data, question.chosen, question.options.at
    if time is None:
        return {}
    weights = np.ones(len(data.y)) if data.weights is None else data.weights
    has_event, stands_for = np.zeros((2, len(weights)))
    rows = weights > 0
    has_event[rows], stands_for[rows] = status_at(time, data.y[rows], weights[rows])
    labels, target = ["no event", f"event by {time:.10g}"], has_event.astype(int)
    data = replace(data, y=target, target=target, labels=labels, weights=weights * stands_for)
    runs = [run._replace(predicted=as_two_classes(run.predicted[-1])) for run in runs]
    found = diagnostics(replace(question, data=data, chosen=replace(chosen, positive=1)), runs)
    has_chances = any(metric.needs == "chances" for metric in chosen.metrics.values())
    return found if has_chances else {"roc": found["roc"]}


def _stacked(data: Dataset, runs: list[Run]) -> tuple[Run, np.ndarray]:
    """All runs as one, with a fold for each model; and weights by which they count as one."""
    rows = np.concatenate([run.rows for run in runs])
    predicted = np.concatenate([run.predicted for run in runs], axis=1)
    folds = [run.fold for run in runs if run.fold is not None]
    size = max(run.folds for run in runs)
    fold = np.concatenate([fold + at * size for at, fold in enumerate(folds)]) if folds else None
    if data.weights is None:
        return Run(rows, predicted, fold), np.full(len(rows), 1 / len(runs))
    kept = np.flatnonzero(weights := data.weights[rows])
    return Run(rows, predicted, fold).of_rows(kept), weights[kept] / len(runs)


def _roc(y: np.ndarray, score: np.ndarray, fold: Any, w: np.ndarray) -> dict[str, list[float]]:
    """The mean of the folds' curves, each weighted by its pairs, so that its area is the AUC."""
    each, pairs = [], []
    for rows in comparable(y, fold):
        _, ones, zeros = by_score(y[rows], -score[rows], w[rows])
        if ones.any() and zeros.any():
            false, true = (np.append(0, side.cumsum()) / side.sum() for side in (zeros, ones))
            # A step may fall on the grid, so take the mean of its two sides.
            sides = [np.interp(_ROC_GRID + nudge, false, true) for nudge in (-1e-9, 1e-9)]
            each.append(np.append(sides[1][0], np.mean(sides, axis=0)[1:]))
            pairs.append(ones.sum() * zeros.sum())
    return {"x": [0, *_ROC_GRID.tolist()], "y": [0, *np.average(each, 0, pairs).tolist()]}


def _calibration(
    y: np.ndarray, probability: np.ndarray, rows: int, w: np.ndarray
) -> dict[str, list[float]]:
    """The calibration curve, in about equal bins that average at least 20 of the ``rows``."""
    bins = np.clip(rows // 20, 2, _BINS)
    at = np.searchsorted(np.quantile(probability, np.arange(1, bins) / bins), probability)
    sizes, said, seen = (np.bincount(at, w * part) for part in (1, probability, y))
    used = sizes > 0
    return {"x": (said[used] / sizes[used]).tolist(), "y": (seen[used] / sizes[used]).tolist()}
