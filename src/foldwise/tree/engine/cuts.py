"""The best cut of a numeric feature.

A cut is the number of sorted entries that go left. Impurity is concave along a run of one class,
so where values never repeat only the ends of runs are scored (Fayyad and Irani, 1992). A block of
entries is passed over when a bound shows that no cut in it can win.
"""

import numpy as np

from foldwise.tree.engine.impurity import bar_above, clear, most_gain, score, unsplit_score
from foldwise.tree.engine.jit import inline, step
from foldwise.tree.engine.layout import MISSING_RANK, Settings, Tally
from foldwise.tree.engine.presort import rank_of, row_of

_BLOCK = 32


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
    bounded = rows > 4 * _BLOCK
    unsplit = unsplit_score(tally, classes, total, settings.entropy) if bounded else 0.0
    for side in range(2 if 0 < known < rows else 1):
        clear(tally.left, tally, classes)
        moved = side * (rows - known)
        left = add_weights(entries[known : known + moved], labels, weights, tally.left)
        first = max(1, least - moved)
        last = min(known, rows - least - moved)
        for base in range(0, last, _BLOCK):
            stop = min(base + _BLOCK, last)
            if bounded:
                clear(tally.block, tally, classes)
                block = add_weights(entries[base:stop], labels, weights, tally.block)
                if unsplit + most_gain(tally, classes, left, block, total, settings.entropy) < bar:
                    for at in range(classes):
                        tally.left[tally.present[at]] += tally.block[tally.present[at]]
                    left += block
                    continue
            for at in range(base, stop):
                entry, following = entries[np.uint64(at)], entries[np.uint64(at + 1)]
                label, weight = labels[row_of(entry)], weights[row_of(entry)]
                tally.left[label] += weight
                left += weight
                if at + 1 < first or rank_of(entry) == rank_of(following):
                    continue
                if distinct and first < at + 1 < last and label == labels[row_of(following)]:
                    continue
                gain = score(tally, classes, left, total, settings.entropy)
                if gain > bar:
                    bar = bar_above(gain, total, settings.entropy)
                    cut, missing_left = at + 1, side == 1
    return bar, cut, missing_left


@inline
def add_weights(
    entries: np.ndarray, labels: np.ndarray, weights: np.ndarray, by_class: np.ndarray
) -> float:
    """Add the entries' weights to their classes, and return their sum."""
    total = 0.0
    for at in range(len(entries)):
        row = row_of(entries[at])
        by_class[labels[row]] += weights[row]
        total += weights[row]
    return total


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
