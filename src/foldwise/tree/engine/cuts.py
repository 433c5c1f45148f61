"""The best cut of a numeric feature.

A cut is the number of sorted entries that go left. Impurity is concave along a run of one class,
so where values never repeat only the ends of runs are scored (Fayyad and Irani, 1992).
"""

import numpy as np

from foldwise.tree.engine.impurity import ROUNDING, bar_above, clear_left, score
from foldwise.tree.engine.jit import inline, step
from foldwise.tree.engine.layout import MISSING_RANK, RANK_BITS, Settings, Tally
from foldwise.tree.engine.presort import rank_of, row_of


@inline
def best_binary_cut(
    entries: np.ndarray, ones: int, distinct: bool, min_leaf: int, bar: float, found: np.ndarray
) -> tuple[float, int]:
    """`best_cut` for two classes, unit weights, Gini and no missing value. Same scores, sooner."""
    rows = len(entries)
    changes = 1 if distinct and min_leaf == 1 else RANK_BITS
    # Labels are unpredictable, so candidates are collected without a branch.
    count = 0
    state = 0  # rows on the left in the high half, ones among them in the low half
    for at in range(rows - min_leaf):
        entry = entries[at]
        state += (1 << 32) + (entry & 1)
        found[np.uint64(count)] = state
        count += (entry ^ entries[at + 1]) & changes != 0
    cut = 0
    for at in range(count):
        left = found[at] >> 32
        excess = float((found[at] & 0xFFFFFFFF) * rows - ones * left)
        gain = 2 * excess * excess / float(left * (rows - left))
        if gain > bar and left >= min_leaf:
            bar = gain + ROUNDING * gain
            cut = left
    return bar, cut


@inline
def count_known(entries: np.ndarray) -> int:
    """How many entries have a value."""
    known = len(entries)
    while known > 0 and rank_of(entries[known - 1]) == MISSING_RANK:
        known -= 1
    return known


@step
def best_cut(
    entries: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    tally: Tally,
    classes: int,
    total: float,
    distinct: bool,
    settings: Settings,
    bar: float,
) -> tuple[float, int, bool]:
    """The new bar, the cut (0 if none beats ``bar``) and whether missing values go left.

    Missing values are tried on the right, then alone on the right, then on the left.
    """
    rows = len(entries)
    known = count_known(entries)
    least = settings.min_samples_leaf
    cut, missing_left = 0, False
    for side in range(2 if 0 < known < rows else 1):
        clear_left(tally, classes)
        left = 0.0
        moved = side * (rows - known)
        for at in range(known, known + moved):
            row = row_of(entries[at])
            tally.left[labels[row]] += weights[row]
            left += weights[row]
        first = max(1, least - moved)
        last = min(known, rows - least - moved)
        for at in range(last):
            row = row_of(entries[at])
            label = labels[row]
            tally.left[label] += weights[row]
            left += weights[row]
            following = entries[at + 1]
            if at + 1 < first or rank_of(entries[at]) == rank_of(following):
                continue
            if distinct and first < at + 1 < last and label == labels[row_of(following)]:
                continue
            gain = score(tally, classes, left, total, settings.entropy)
            if gain > bar:
                bar = bar_above(gain, tally, total, settings.entropy)
                cut, missing_left = at + 1, side == 1
    return bar, cut, missing_left


@inline
def midpoint(low: float, high: float) -> float:
    """A threshold midway between two values, with ``low <= threshold < high``."""
    middle = low / 2 + high / 2
    # Between 0.2 and 0.4 lies 0.3, not 0.30000000000000004.
    decimal = np.rint(middle * 1e9) / 1e9
    size = max(abs(low), abs(high))
    if abs(decimal - middle) <= size * 2.0**-52 and size < 2e6 and low <= decimal < high:
        return decimal + 0.0
    return middle if low <= middle < high else low
