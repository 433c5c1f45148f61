"""A risk model's smooth calibration curve and decision curve, with pointwise bands.

Both come from a table of weights by bin of probability and by independent part of the data. The
parts' spread gives the bands, at twice its variance where the predictions come from CV.
"""

from typing import Any

import numpy as np
from scipy.special import expit, stdtrit

from foldwise.assessment.question import Question
from foldwise.intervals.given import TEST_SET
from foldwise.intervals.winner import pooled_units
from foldwise.metrics.calibration import logistic_fit, with_odds
from foldwise.seeds import generator
from foldwise.splits.schemes import Run

Curve = dict[str, Any]
_THRESHOLDS = np.arange(1, 100) / 100
_BINS, _POINTS, _FEWEST_BINS = 100, 60, 10
# Harrell's quantiles for the knots. The fourth needs enough rows of the rarer class.
_THREE_KNOTS, _FOUR_KNOTS, _ROWS_FOR_FOUR = (0.1, 0.5, 0.9), (0.05, 0.35, 0.65, 0.95), 100


def of_a_risk(question: Question, run: Run, w: np.ndarray, code: int) -> dict[str, Curve]:
    """The two curves of the class ``code``, by name. ``run`` may test a row several times."""
    data, probability = question.data, run.predicted[1 + code].astype(float)
    y, tested = data.target[run.rows] == code, np.bincount(run.rows, minlength=len(data.y)) > 0
    place = tested.cumsum()[run.rows] - 1
    part = pooled_units(question.plan, tested, generator(0, "curves"))[place]
    if (parts := part.max() + 1) < 3:
        return {}
    factor = (1 if question.method.key == TEST_SET.key else 2) * parts / (parts - 1)
    reach = stdtrit(parts - 1, (1 + question.options.level) / 2) * np.sqrt(factor)

    def table(at: np.ndarray, values: np.ndarray, bins: int) -> np.ndarray:
        sums = np.bincount(part * bins + at, w * values, parts * bins)
        return sums.reshape(parts, bins) / w.sum()

    at = np.searchsorted(_THRESHOLDS, probability, "right")
    found = {"decision_curve": _decisions(table(at, y, 100), table(at, ~y, 100), reach)}
    odds, counts = with_odds(probability, np.ones(len(y)))
    some = odds[counts > 0][:: 1 + len(odds) // 50_000] if counts.any() else odds[:1]
    at = np.searchsorted(np.quantile(some, np.arange(1, _BINS) / _BINS), odds)
    sizes, ones, sums = (table(at, counts * values, _BINS) for values in (1, y, odds))
    is_large = np.bincount(data.target[tested] == code).min() >= _ROWS_FOR_FOUR
    knots = np.quantile(some, _FOUR_KNOTS if is_large else _THREE_KNOTS)
    if (filled := sizes.any(axis=0)).sum() >= _FEWEST_BINS and np.diff(knots).all():
        sizes, ones, sums = sizes[:, filled], ones[:, filled], sums[:, filled]
        found["smooth_calibration"] = _spline(sizes, ones, sums.sum(0) / sizes.sum(0), knots, reach)
    label = str((data.labels or [])[code])
    return {name: curve | {"class": label} for name, curve in found.items()}


def _decisions(ones: np.ndarray, zeros: np.ndarray, reach: float) -> Curve:
    """The net benefit of acting from each threshold on, and that of acting on all rows."""
    odds = _THRESHOLDS / (1 - _THRESHOLDS)
    true, false = (side[:, ::-1].cumsum(axis=1)[:, ::-1][:, 1:] for side in (ones, zeros))
    each = true - odds * false
    benefit = each.sum(axis=0)
    half = reach * np.linalg.norm(each - np.outer((ones + zeros).sum(axis=1), benefit), axis=0)
    curve = _band(_THRESHOLDS, benefit, benefit - half, benefit + half)
    return curve | {"all": (ones.sum() - odds * zeros.sum()).tolist()}


def _spline(
    sizes: np.ndarray, ones: np.ndarray, odds: np.ndarray, knots: np.ndarray, reach: float
) -> Curve:
    """A logistic fit on a restricted cubic spline of the log odds, with a sandwich variance."""
    terms, grid = _basis(odds, knots), np.linspace(odds[0], odds[-1], _POINTS)
    coefficients, inverse = logistic_fit(terms, ones.sum(0) / sizes.sum(0), sizes.sum(0))
    moves = (ones - sizes * expit(coefficients @ terms)) @ terms.T @ inverse @ _basis(grid, knots)
    fitted, half = coefficients @ _basis(grid, knots), reach * np.linalg.norm(moves, axis=0)
    return _band(*expit([grid, fitted, fitted - half, fitted + half]))


def _basis(x: np.ndarray, knots: np.ndarray) -> np.ndarray:
    x, knots = ((values - knots[0]) / np.ptp(knots) for values in (x, knots))
    cubes = np.maximum(x - knots[:, None], 0) ** 3
    bends = (cubes[:-1] - cubes[-1]) / (1 - knots[:-1, None])
    return np.vstack([np.ones(len(x)), x, bends[:-1] - bends[-1]])


def _band(x: np.ndarray, y: np.ndarray, low: np.ndarray, high: np.ndarray) -> Curve:
    return {"x": x.tolist(), "y": y.tolist(), "low": low.tolist(), "high": high.tolist()}
