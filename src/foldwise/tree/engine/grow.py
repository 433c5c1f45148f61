"""Grow a tree, depth first, until its leaves are pure or a limit stops it.

Among equally good splits the first feature wins, and within it the lowest cut. A split that gains
nothing is still made, since its children may gain; pruning removes it if they do not.
"""

from typing import Any

import numpy as np

# These give the criteria their code.
from foldwise.tree.engine import binary, classes, counts, few, squares  # noqa: F401
from foldwise.tree.engine.criteria import UNKNOWN, best_cut, summarise, units
from foldwise.tree.engine.jit import inline, kernel, step
from foldwise.tree.engine.layout import (
    CATEGORICAL,
    DISTINCT,
    LEAF,
    MISSING_RANK,
    MOST_RULES,
    PENALISED,
    Growth,
    Levels,
    Sample,
    Workspace,
)
from foldwise.tree.engine.partition import partition
from foldwise.tree.engine.presort import count_known, midpoint, rank_of, row_of
from foldwise.tree.engine.subsets import best_subset
from foldwise.tree.engine.surrogates import Surrogates, place_missing


@kernel
def grow(
    criterion: Any,
    levels: Levels | None,
    surrogates: Surrogates | None,
    sample: Sample,
    weights: np.ndarray,
    growth: Growth,
    work: Workspace,
) -> tuple[int, float]:
    """Fill ``work.nodes`` from the rows of positive weight. Return the nodes and the weight.

    Code for categories or for surrogates is compiled only if their argument is not None.
    There are no nodes if surrogates need more room in ``work.subsets``.
    """
    end, grand_total = _select_rows(sample.entries, weights, work.lists, work.goes_left)
    unweighted, labels, tally = grand_total == end, sample.labels, work.tally
    start, ones, depth, waiting, count, listed, ruled = 0, UNKNOWN, 0, 0, 0, 0, 0
    while True:
        node = work.nodes[count]
        rows = work.lists[0, start:end]
        present, total = summarise(criterion, rows, labels, weights, ones, tally, node)
        feature, cut, missing_left, left_ones = LEAF, 0, False, UNKNOWN
        bar, split_total = -np.inf, total
        if node.loss > 0 and depth < growth.max_depth and len(rows) >= growth.min_samples_split:
            for candidate in range(len(sample.kinds)):
                entries, own_bar = work.lists[candidate, start:end], bar
                if surrogates is not None:
                    entries = entries[: max(1, count_known(entries))]
                if rank_of(entries[0]) == rank_of(entries[-1]):
                    continue
                if surrogates is not None:
                    # Each feature is scored on the rows that have it, so the bar is kept as a
                    # fall in impurity.
                    spare = work.nodes[count + 1]
                    present, total = summarise(
                        criterion, entries, labels, weights, UNKNOWN, tally, spare
                    )
                    if spare.loss == 0:
                        continue
                    scale, offset = units(criterion, tally, present, total, growth.entropy)
                    own_bar = bar * scale + offset
                kind = sample.kinds[candidate]
                new_cut, new_side, new_ones = 0, False, UNKNOWN
                if levels is not None and kind >= CATEGORICAL:
                    new_bar = best_subset(
                        criterion, entries, labels, weights, tally, levels,
                        present, total, kind == PENALISED, growth, own_bar,
                    )  # fmt: skip
                else:
                    new_bar, new_cut, new_side, new_ones = best_cut(
                        criterion, entries, labels, weights, tally,
                        present, total, kind == DISTINCT, growth, own_bar,
                    )  # fmt: skip
                if new_bar > own_bar:
                    bar, feature, split_total = new_bar, candidate, total
                    cut, missing_left, left_ones = new_cut, new_side, new_ones
                    if surrogates is not None:
                        bar, left_ones = (new_bar - offset) / scale, UNKNOWN
                    if len(rows) == 2:
                        break
        node.feature = feature
        node.held_out_loss = node.held_out_square = 0.0
        count += 1
        if feature == LEAF:
            if waiting == 0:
                return count, grand_total
            waiting -= 1
            start, end = work.pending[waiting, 0], work.pending[waiting, 1]
            ones, depth = work.pending[waiting, 2], work.pending[waiting, 3]
            work.nodes[work.pending[waiting, 4]].right = count
            continue

        entries = work.lists[feature, start:end]
        node.subset_start = node.subset_end = listed
        node.rule_start = node.rule_end = ruled
        if surrogates is not None:
            if levels is not None and listed + (MOST_RULES + 1) * len(levels.rows) > len(
                work.subsets
            ):
                return 0, grand_total
            entries = entries[: count_known(entries)]
        if levels is not None and sample.kinds[feature] >= CATEGORICAL:
            left_rows = _split_levels(
                entries, sample.x, weights, split_total, levels.chosen,
                work.subsets, work.goes_left, node,
            )  # fmt: skip
            listed = node.subset_end
        else:
            node.missing_left = missing_left
            left_rows = _split_values(
                entries, sample.x, weights, unweighted, split_total, cut, work.goes_left, node
            )
        if surrogates is not None:
            left_rows, listed = place_missing(surrogates, sample, work, start, end, bar, node)
            ruled = node.rule_end
        right_ones = UNKNOWN if left_ones == UNKNOWN else tally.ones[0] - left_ones
        right_rows = len(rows) - left_rows
        # A child that is known to be pure reads no list, and one that is not split reads the first.
        lists = len(sample.kinds)
        if (left_ones == 0 or left_ones == left_rows) and (
            right_ones == 0 or right_ones == right_rows
        ):
            lists = 0
        elif max(left_rows, right_rows) < growth.min_samples_split or depth + 1 == growth.max_depth:
            lists = 1
        swap = partition(work, lists, feature if left_rows == cut else LEAF, start, end, left_rows)
        depth += 1
        later, right_start = work.pending[waiting], start if swap else start + left_rows
        later[0], later[1], later[2] = right_start, right_start + right_rows, right_ones
        later[3], later[4] = depth, count - 1
        waiting += 1
        start += swap * right_rows
        end, ones = start + left_rows, left_ones


@step
def _select_rows(
    entries: np.ndarray, weights: np.ndarray, lists: np.ndarray, keep: np.ndarray
) -> tuple[int, float]:
    total = 0
    for row in range(len(weights)):
        keep[row] = weights[row] > 0
        total += int(weights[row])
    rows = 0
    for feature in range(len(entries)):
        source, target = entries[feature], lists[feature]
        rows = 0
        for at in range(len(source)):
            entry = source[at]
            target[np.uint64(rows)] = entry
            rows += keep[row_of(entry)]
    return rows, float(total)


@inline
def _split_values(
    entries: np.ndarray,
    x: np.ndarray,
    weights: np.ndarray,
    unweighted: bool,
    total: float,
    cut: int,
    goes_left: np.ndarray,
    node: Any,
) -> int:
    """Set the node's threshold, mark the rows that go left and count them."""
    known = count_known(entries)
    if cut == known:
        node.threshold = np.inf
    else:
        low, high = row_of(entries[cut - 1]), row_of(entries[cut])
        node.threshold = midpoint(x[low, node.feature], x[high, node.feature])
    for at in range(known):
        goes_left[row_of(entries[at])] = at < cut
    if known < len(entries):
        for at in range(known, len(entries)):
            goes_left[row_of(entries[at])] = node.missing_left
        return cut + node.missing_left * (len(entries) - known)
    # With none to learn from, missing values follow the heavier child.
    left = float(cut)
    if not unweighted:
        left = 0.0
        for at in range(cut):
            left += weights[row_of(entries[at])]
    node.missing_left = 2 * left > total
    return cut


@step
def _split_levels(
    entries: np.ndarray,
    x: np.ndarray,
    weights: np.ndarray,
    total: float,
    chosen: np.ndarray,
    subsets: np.ndarray,
    goes_left: np.ndarray,
    node: Any,
) -> int:
    """Send the lighter side left and list its levels, so that unseen ones join the heavier."""
    level, rank, weight = -1, -1, 0.0
    for entry in entries:
        level, rank = level + (rank_of(entry) != rank), rank_of(entry)
        weight += chosen[level] * weights[row_of(entry)]
    left_side = chosen[0] if 2 * weight == total else 2 * weight < total
    node.threshold, node.missing_left = np.nan, False
    level, rank, rows = -1, -1, 0
    for entry in entries:
        is_new = rank_of(entry) != rank
        level, rank = level + is_new, rank_of(entry)
        left = chosen[level] == left_side
        goes_left[row_of(entry)] = left
        rows += left
        if left and rank == MISSING_RANK:
            node.missing_left = True
        elif left and is_new:
            subsets[node.subset_end] = x[row_of(entry), node.feature]
            node.subset_end += 1
    return rows
