"""Poisson deviance. A split's score is the fall in it, where each side has its own rate.

As in rpart, the rate that a node predicts is shrunk towards that of all rows, so that none is 0,
and its loss is the deviance at that rate. So a split can raise the loss; pruning then removes it.
"""

from typing import Any

import numpy as np

from foldwise.tree.engine import criteria
from foldwise.tree.engine.criteria import UNKNOWN, Counts
from foldwise.tree.engine.jit import inline
from foldwise.tree.engine.layout import SLACK, Growth, Tally
from foldwise.tree.engine.presort import count_known, rank_of, row_of

# The columns of the criterion's arrays, and the places in ``tally.total``.
EVENTS, EXPOSURE, SATURATED = 0, 1, 2
# ``tally.total`` also has the least fall in deviance that is no rounding error, or infinity if the
# rows all have one rate.
_SLACK = 2
# In a node of many rows, a bound is first tried on a block of cuts.
_BLOCK, _MANY_ROWS = 8, 96


@criteria.summarise.register(Counts)
def _summarise(
    counts: Counts,
    entries: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    ones: int,
    tally: Tally,
    node: Any,
) -> tuple[int, float]:
    total, events, exposure, saturated = 0.0, 0.0, 0.0, 0.0
    for at in range(len(entries)):
        row = row_of(entries[at])
        total += weights[row]
        events += counts.weighted[row, EVENTS]
        exposure += counts.weighted[row, EXPOSURE]
        saturated += weights[row] * counts.rows[row, SATURATED]
    rate = (counts.prior + events) / (counts.prior + exposure)
    node.label, node.value = 0, rate
    node.loss = _deviance(events, exposure, saturated, rate)
    room = 2 * (saturated - _log_ratio(events, exposure))
    slack = SLACK * (events + abs(saturated) + room)
    tally.present[0], tally.total[EVENTS], tally.total[EXPOSURE] = EVENTS, events, exposure
    tally.total[_SLACK] = slack if room > slack else np.inf
    return 1, total


@inline
def _deviance(events: float, exposure: float, saturated: float, rate: float) -> float:
    return max(2 * (saturated - events * np.log(rate) - events + rate * exposure), 0.0)


@inline
def _log_ratio(events: float, expected: float) -> float:
    return events * np.log(events / expected) if events > 0 else 0.0


@inline
def _fall(events: float, expected: float, all_events: float) -> float:
    """From the events on the left, and those that the node's rate expects there."""
    right = _log_ratio(all_events - events, all_events - expected)
    return 2 * (_log_ratio(events, expected) + right)


@inline
def _may_beat(bar: float, events: float, expected: float, all_events: float) -> bool:
    """Whether `_fall` may. Logarithms are slow, and this bound rules out most cuts.

    For c events where e are expected, c·log(c/e) − (c − e) ≤ (c − e)²(c + 2e)/(2e(2c + e)).
    """
    above, below = events + 2 * expected, 2 * events + expected
    right_above, right_below = 3 * all_events - above, 3 * all_events - below
    below, right_below = below * expected, right_below * (all_events - expected)
    sides = above * right_below + right_above * below
    return (events - expected) ** 2 * sides > bar * below * right_below


@criteria.best_cut.register(Counts)
def _best_cut(
    counts: Counts,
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
    cut, missing_left, slack = 0, False, tally.total[_SLACK]
    if slack == np.inf:
        return bar, cut, missing_left, UNKNOWN
    rows, known, least = len(entries), count_known(entries), growth.min_samples_leaf
    all_events, sums = tally.total[EVENTS], counts.weighted
    rate = all_events / tally.total[EXPOSURE]
    for side in range(2 if 0 < known < rows else 1):
        moved, events, exposure = side * (rows - known), 0.0, 0.0
        for at in range(known, known + moved):
            events += sums[row_of(entries[at]), EVENTS]
            exposure += sums[row_of(entries[at]), EXPOSURE]
        at, last = 0, min(known, rows - least - moved)
        stop = 0 if rows >= _MANY_ROWS else last
        while at < last:
            if at >= stop:
                while 0 < at <= last - _BLOCK:
                    more_events, more_exposure = 0.0, 0.0
                    for step in range(_BLOCK):
                        row = row_of(entries[np.uint64(at + step)])
                        more_events += sums[row, EVENTS]
                        more_exposure += sums[row, EXPOSURE]
                    more_events, more_exposure = events + more_events, exposure + more_exposure
                    # The fall is convex, so it is greatest if the events all come first, or last.
                    if_first = _may_beat(bar, more_events, rate * exposure, all_events)
                    if if_first | _may_beat(bar, events, rate * more_exposure, all_events):
                        break
                    events, exposure, at = more_events, more_exposure, at + _BLOCK
                stop = min(at + _BLOCK, last)
            may_win = False
            while at < stop and not may_win:
                row, at = row_of(entries[np.uint64(at)]), at + 1
                events, exposure = events + sums[row, EVENTS], exposure + sums[row, EXPOSURE]
                may_win = _may_beat(bar, events, rate * exposure, all_events)
            if may_win and at + moved >= least and rank_of(entries[at - 1] ^ entries[at]):
                fall = _fall(events, rate * exposure, all_events)
                if fall > bar:
                    bar, cut, missing_left = fall + slack, at, side == 1
    return bar, cut, missing_left, UNKNOWN


@criteria.share_of.register(Counts)
def _share_of(counts: Counts, row: int, labels: np.ndarray, weights: Any, tally: Tally) -> Any:
    return EVENTS, counts.weighted[row, EVENTS], counts.weighted[row, EXPOSURE]


@criteria.try_split.register(Counts)
def _try_split(
    counts: Counts, tally: Tally, classes: int, left: float, total: float, _: bool, bar: float
) -> float:
    all_events, slack = tally.total[EVENTS], tally.total[_SLACK]
    fall = _fall(tally.left[EVENTS], left * all_events / tally.total[EXPOSURE], all_events)
    return fall + slack if fall > bar and slack < np.inf else bar


@criteria.units.register(Counts)
def _units(counts: Counts, tally: Tally, classes: int, total: float, entropy: bool) -> Any:
    return 1.0, 0.0


@criteria.chance_fall.register(Counts)
def _chance_fall(
    counts: Counts, entries: Any, labels: Any, weights: Any, tally: Tally, total: float, _: bool
) -> float:
    rate, squares = tally.total[EVENTS] / tally.total[EXPOSURE], 0.0
    for at in range(len(entries)):
        row = row_of(entries[at])
        squares += (counts.weighted[row, EVENTS] - rate * counts.weighted[row, EXPOSURE]) ** 2
    return squares / tally.total[EVENTS] if squares > 0 else 0.0


@criteria.row_loss.register(Counts)
def _row_loss(counts: Counts, node: Any, labels: np.ndarray, row: int) -> float:
    rows = counts.rows
    return _deviance(rows[row, EVENTS], rows[row, EXPOSURE], rows[row, SATURATED], node.value)
