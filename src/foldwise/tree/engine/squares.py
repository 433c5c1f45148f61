"""Squared error. A split's score is the fall in it, S²·W/(W_left·W_right).

S sums weight × (y − the node's mean) on the left. Such sums round, so scores that differ by less
than a small part of the node's loss count as equal.
"""

from typing import Any

import numpy as np

from foldwise.tree.engine import criteria
from foldwise.tree.engine.criteria import UNKNOWN, Squares
from foldwise.tree.engine.layout import SLACK, Growth, Tally
from foldwise.tree.engine.presort import count_known, rank_of, row_of


@criteria.summarise.register(Squares)
def _summarise(
    squares: Squares,
    entries: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    ones: int,
    tally: Tally,
    node: Any,
) -> tuple[int, float]:
    # Measured from one of them, equal values have exactly their own mean, and no loss.
    first, total, excess, loss = squares.y[row_of(entries[0])], 0.0, 0.0, 0.0
    for at in range(len(entries)):
        row = row_of(entries[at])
        total += weights[row]
        excess += weights[row] * (squares.y[row] - first)
    excess /= total
    for at in range(len(entries)):
        row = row_of(entries[at])
        residual = squares.y[row] - first - excess
        tally.residuals[row] = weights[row] * residual
        loss += weights[row] * residual * residual
    node.label, node.value, node.loss = 0, first + excess, loss
    tally.present[0], tally.total[0] = 0, loss
    return 1, total


@criteria.best_cut.register(Squares)
def _best_cut(
    squares: Squares,
    entries: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    tally: Tally,
    classes: int,
    total: float,
    distinct: bool,
    growth: Growth,
    bar: float,
) -> tuple[float, int, bool, int]:
    rows, known, least = len(entries), count_known(entries), growth.min_samples_leaf
    cut, missing_left, slack = 0, False, SLACK * tally.total[0]
    for side in range(2 if 0 < known < rows else 1):
        moved, excess, left = side * (rows - known), 0.0, 0.0
        for at in range(known, known + moved):
            excess += tally.residuals[row_of(entries[at])]
            left += weights[row_of(entries[at])]
        at, last = 0, min(known, rows - least - moved)
        while at < last:
            # A loop of its own up to the next better score, or all the tests below are run for
            # every row.
            above, below = 0.0, 1.0
            while at < last:
                row = row_of(entries[np.uint64(at)])
                excess, left, at = excess + tally.residuals[row], left + weights[row], at + 1
                above, below = excess * excess * total, left * (total - left)
                if above > bar * below:
                    break
            if (
                above > bar * below
                and at + moved >= least
                and rank_of(entries[at - 1] ^ entries[at])
            ):
                bar, cut, missing_left = above / below + slack, at, side == 1
    return bar, cut, missing_left, UNKNOWN


@criteria.share_of.register(Squares)
def _share_of(squares: Squares, row: int, labels: np.ndarray, weights: Any, tally: Tally) -> Any:
    return 0, tally.residuals[row], weights[row]


@criteria.try_split.register(Squares)
def _try_split(
    squares: Squares, tally: Tally, classes: int, left: float, total: float, _: bool, bar: float
) -> float:
    gain = tally.left[0] * tally.left[0] * total / (left * (total - left))
    return gain + SLACK * tally.total[0] if gain > bar else bar


@criteria.units.register(Squares)
def _units(squares: Squares, tally: Tally, classes: int, total: float, entropy: bool) -> Any:
    return 1.0, 0.0


@criteria.chance_fall.register(Squares)
def _chance_fall(
    squares: Squares, entries: Any, labels: Any, weights: Any, tally: Tally, total: float, _: bool
) -> float:
    result = 0.0
    for at in range(len(entries)):
        result += tally.residuals[row_of(entries[at])] ** 2
    return result / total


@criteria.row_loss.register(Squares)
def _row_loss(squares: Squares, node: Any, labels: np.ndarray, row: int) -> float:
    error = squares.y[row] - node.value
    return error * error
