"""What a page shows of the held-out predictions, small enough to store."""

from typing import Any

import numpy as np
import pandas as pd

from foldwise.assessment.choice import MOST_CLASSES_SHOWN, Chosen
from foldwise.data.dataset import Dataset
from foldwise.metrics.influence import comparable
from foldwise.splits.schemes import Run

_MOST_POINTS, _MOST_CURVES, _BINS = 500, 7, 10
_ROC_GRID = np.linspace(0, 1, 201)


def class_errors(data: Dataset, runs: list[Run]) -> dict[str, float]:
    """For each class that was tested, the share of wrong predictions."""
    truth, guess = _stacked(data, runs)[:2]
    sizes, wrong = np.bincount(truth), np.bincount(truth, truth != guess)
    return {str((data.labels or [])[c]): wrong[c] / sizes[c] for c in np.flatnonzero(sizes)}


def diagnostics(data: Dataset, runs: list[Run], chosen: Chosen) -> dict[str, Any]:
    if not data.labels:
        rows, (guess,) = runs[0][:2]
        shown = np.linspace(0, len(rows) - 1, min(len(rows), _MOST_POINTS)).round().astype(int)
        actual = data.target[rows[shown]]
        return {"scatter": {"actual": actual.tolist(), "predicted": guess[shown].tolist()}}
    truth, guess, scores, fold = _stacked(data, runs)
    classes = len(data.labels)
    found: dict[str, Any] = {"confusion": [], "roc": {}, "calibration": {}}
    if classes <= MOST_CLASSES_SHOWN and chosen.loss.name == "error":
        known = (guess >= 0) & (guess < classes)
        counts = np.bincount(classes * truth[known] + guess[known], minlength=classes**2)
        means = counts if len(runs) == 1 else counts / len(runs)
        found["confusion"] = means.reshape(classes, classes).tolist()
    if not len(scores) or not np.isfinite(scores).all():
        return found
    are_shares = scores.min() >= 0 and np.allclose(scores.sum(axis=0), 1, atol=0.02)
    commonest = np.sort(np.argsort(-np.bincount(data.target), kind="stable")[:_MOST_CURVES])
    for code in commonest if chosen.positive is None else [chosen.positive]:
        y, label = truth == code, str(data.labels[code])
        if 0 < y.mean() < 1:
            found["roc"][label] = _roc(y, scores[code], fold)
            if are_shares:
                found["calibration"][label] = _calibration(y, scores[code], len(runs[0].rows))
    return found


def _stacked(data: Dataset, runs: list[Run]) -> tuple[Any, ...]:
    """Of all runs: the truth, the predicted class, the scores, and the model that made each."""
    truth = np.concatenate([data.target[run.rows] for run in runs])
    predicted = np.concatenate([run.predicted for run in runs], axis=1)
    folds = [run.fold for run in runs if run.fold is not None]
    size = max((fold.max() + 1 for fold in folds), default=0)
    fold = np.concatenate([fold + at * size for at, fold in enumerate(folds)]) if folds else None
    return truth, predicted[0].astype(int), predicted[1:], fold


def _roc(y: np.ndarray, score: np.ndarray, fold: np.ndarray | None) -> dict[str, list[float]]:
    """The mean of the folds' curves, each weighted by its pairs, so that its area is the AUC."""
    curves, pairs = [], []
    for rows in comparable(y, fold):
        ones, zeros = np.sort(score[rows][y[rows]]), np.sort(score[rows][~y[rows]])
        if len(ones) and len(zeros):
            cuts = np.append(np.inf, np.unique(score[rows])[::-1])
            false, true = (1 - np.searchsorted(side, cuts) / len(side) for side in (zeros, ones))
            # A step may fall on the grid, so take the mean of its two sides.
            sides = [np.interp(_ROC_GRID + nudge, false, true) for nudge in (-1e-9, 1e-9)]
            curves.append(np.append(sides[1][0], np.mean(sides, axis=0)[1:]))
            pairs.append(len(ones) * len(zeros))
    return {"x": [0, *_ROC_GRID.tolist()], "y": [0, *np.average(curves, 0, pairs).tolist()]}


def _calibration(y: np.ndarray, probability: np.ndarray, rows: int) -> dict[str, list[float]]:
    """In bins of about equal size, with at least 20 of the data's ``rows`` each on average."""
    bins = np.clip(rows // 20, 2, _BINS)
    edges = np.quantile(probability, np.arange(1, bins) / bins)
    points = pd.DataFrame({"x": probability.astype(float), "y": 1.0 * y})
    return points.groupby(np.searchsorted(edges, probability)).mean().to_dict("list")
