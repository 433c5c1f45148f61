"""The best subset of a categorical feature's levels. A missing value counts as one more level.

With two classes the best subset is a prefix of the levels in order of one class's share (Breiman
and others, 1984), and for squared error in order of their mean. Otherwise every subset is tried, or
with many levels each class's order. For counts it is the order of their rates.

Of k levels that mean nothing, the best subset gains about 2k/π times as much as a random split,
and loses as much again on new rows. A *penalised* feature's gain is lowered by both, as in
Mallows's Cp. Its rare levels may be pooled, so that they do not hide a few large ones that matter.
"""

from typing import Any

import numpy as np

from foldwise.tree.engine.criteria import chance_fall, share_of, try_split, units
from foldwise.tree.engine.impurity import clear
from foldwise.tree.engine.jit import inline, step
from foldwise.tree.engine.layout import Growth, Levels, Tally
from foldwise.tree.engine.presort import rank_of, row_of

MOST_LEVELS_SEARCHED_IN_FULL = 12
_PRICE_OF_A_LEVEL = 4 / np.pi
# Levels with fewer rows are pooled. Each of these is tried.
_LEAST_ROWS = (1, 4, 16)


@step
def best_subset(
    criterion: Any,
    entries: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    tally: Tally,
    levels: Levels,
    classes: int,
    total: float,
    is_penalised: bool,
    growth: Growth,
    bar: float,
) -> float:
    """The new bar. If it is higher, ``levels.chosen`` marks one side of the split."""
    if not is_penalised:
        count = _tally_levels(criterion, entries, labels, weights, tally, levels, classes)
        return _search(criterion, len(entries), count, tally, levels, classes, total, growth, bar)
    scale, no_gain = units(criterion, tally, classes, total, growth.entropy)
    by_chance = chance_fall(criterion, entries, labels, weights, tally, total, growth.entropy)
    for least in _LEAST_ROWS:
        count = _tally_levels(criterion, entries, labels, weights, tally, levels, classes)
        pooled = _pool_levels(levels, count, least, tally, classes)
        if pooled < 2 or (pooled == count and least > 1):
            continue
        penalty = _PRICE_OF_A_LEVEL * (pooled - 1) * scale * by_chance
        to_beat = max(bar, no_gain) + penalty
        found = _search(
            criterion, len(entries), pooled, tally, levels, classes, total, growth, to_beat
        )
        if found > to_beat:
            bar = max(found - penalty, np.nextafter(bar, np.inf))
            for level in range(count - 1, -1, -1):
                levels.chosen[level] = levels.chosen[levels.place[level]]
    return bar


@step
def _search(
    criterion: Any,
    all_rows: int,
    count: int,
    tally: Tally,
    levels: Levels,
    classes: int,
    total: float,
    growth: Growth,
    bar: float,
) -> float:
    """Among the first ``count`` of ``levels``."""
    least = growth.min_samples_leaf
    in_full = count <= MOST_LEVELS_SEARCHED_IN_FULL and (classes > 2 or least > 1)
    for search in range(1 if in_full or classes <= 2 else classes):
        if not in_full:
            _order_levels(levels, count, tally.present[search])
        clear(tally.left, tally, classes)
        left, rows, best = 0.0, 0, 0
        for move in range(1, 1 << count - 1 if in_full else count):
            if in_full:
                # A Gray code visits every subset by moving one level at a time.
                level = 0
                while not move >> level & 1:
                    level += 1
                sign = -1 if move >> level + 1 & 1 else 1
            else:
                level, sign = levels.order[move - 1], 1
            rows += sign * levels.rows[level]
            left += sign * levels.mass[level]
            for at in range(classes):
                label = tally.present[at]
                tally.left[label] += sign * levels.weights[level, label]
            if least <= rows <= all_rows - least:
                new_bar = try_split(criterion, tally, classes, left, total, growth.entropy, bar)
                if new_bar > bar:
                    bar, best = new_bar, move
        for at in range(count if best else 0):
            if in_full:
                levels.chosen[at] = (best ^ best >> 1) >> at & 1
            else:
                levels.chosen[levels.order[at]] = at < best
    return bar


@step
def _tally_levels(
    criterion: Any,
    entries: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    tally: Tally,
    levels: Levels,
    classes: int,
) -> int:
    level, rank = -1, -1
    for entry in entries:
        if rank_of(entry) != rank:
            level, rank = level + 1, rank_of(entry)
            levels.rows[level], levels.mass[level] = 0, 0.0
            for at in range(classes):
                levels.weights[level, tally.present[at]] = 0.0
        row = row_of(entry)
        levels.rows[level] += 1
        place, amount, mass = share_of(criterion, row, labels, weights, tally)
        levels.mass[level] += mass
        levels.weights[level, place] += amount
    return level + 1


@inline
def _pool_levels(levels: Levels, count: int, least: int, tally: Tally, classes: int) -> int:
    """Merge the levels of fewer rows than ``least`` into the first of them. Count what is left."""
    kept, pool = 0, -1
    for level in range(count):
        is_rare = levels.rows[level] < least
        joins = is_rare and pool >= 0
        place = pool if joins else kept
        levels.place[level], kept = place, kept + (not joins)
        if is_rare:
            pool = place
        levels.rows[place] = joins * levels.rows[place] + levels.rows[level]
        levels.mass[place] = joins * levels.mass[place] + levels.mass[level]
        for at in range(classes):
            sums = levels.weights[:, tally.present[at]]
            sums[place] = joins * sums[place] + sums[level]
    return kept


@inline
def _order_levels(levels: Levels, count: int, label: int) -> None:
    """Shell-sort the levels by their share of one class, then by code."""
    share, order = levels.share, levels.order
    for level in range(count):
        share[level] = levels.weights[level, label] / levels.mass[level]
        order[level] = level
    gap = count
    while gap > 1:
        gap = gap * 4 // 9 | 1
        for start in range(gap, count):
            level, at = order[start], start
            while at >= gap:
                other = order[at - gap]
                if share[other] < share[level] or (share[other] == share[level] and other < level):
                    break
                order[at] = other
                at -= gap
            order[at] = level
