"""Grow a tree, depth first, until its leaves are pure or a limit stops it.

Among equally good splits the first feature wins, and within it the lowest cut. A split that gains
nothing is still made, since its children may gain; pruning removes it if they do not.
"""

from typing import Any

import numpy as np

from foldwise.tree.engine.binary import best_binary_cut
from foldwise.tree.engine.cuts import add_weights, best_cut, count_known, midpoint
from foldwise.tree.engine.jit import inline, kernel, step
from foldwise.tree.engine.layout import (
    CATEGORICAL,
    DISTINCT,
    LEAF,
    MISSING_RANK,
    Sample,
    Settings,
    Tally,
    Workspace,
)
from foldwise.tree.engine.presort import rank_of, row_of
from foldwise.tree.engine.subsets import best_subset

_UNKNOWN = -1


@kernel
def grow(
    sample: Sample, weights: np.ndarray, settings: Settings, work: Workspace
) -> tuple[int, float]:
    """Fill ``work.nodes`` from the rows of positive weight. Return the nodes and the weight."""
    end, grand_total = _select_rows(sample.entries, weights, work.lists, work.goes_left)
    unweighted = grand_total == end
    binary = unweighted and len(work.tally.total) == 2 and not settings.entropy
    start, ones, depth, waiting, count, listed = 0, _UNKNOWN, 0, 0, 0, 0
    while True:
        node = work.nodes[count]
        rows = work.lists[0, start:end]
        classes, total = _tally(rows, sample.labels, weights, binary, ones, work.tally, node)
        feature, cut, missing_left, left_ones = LEAF, 0, False, _UNKNOWN
        if classes > 1 and depth < settings.max_depth and len(rows) >= settings.min_samples_split:
            bar = -np.inf
            for candidate in range(len(sample.kinds)):
                entries = work.lists[candidate, start:end]
                if rank_of(entries[0]) == rank_of(entries[-1]):
                    continue
                kind = sample.kinds[candidate]
                new_cut, new_side, new_ones = 0, False, _UNKNOWN
                if kind == CATEGORICAL:
                    new_bar = best_subset(
                        entries, sample.labels, weights, work.tally, work.levels,
                        classes, total, settings, bar,
                    )  # fmt: skip
                elif binary:
                    new_bar, new_cut, new_side, new_ones = best_binary_cut(
                        entries, int(work.tally.total[1]), kind == DISTINCT,
                        settings.min_samples_leaf, bar,
                    )  # fmt: skip
                else:
                    new_bar, new_cut, new_side = best_cut(
                        entries, sample.labels, weights, work.tally,
                        classes, total, kind == DISTINCT, settings, bar,
                    )  # fmt: skip
                if new_bar > bar:
                    bar, feature = new_bar, candidate
                    cut, missing_left, left_ones = new_cut, new_side, new_ones
        node.feature = feature
        node.held_out_loss = 0.0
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
        if sample.kinds[feature] == CATEGORICAL:
            left_rows = _split_levels(
                entries, sample.x, weights, total, work.levels.chosen,
                work.subsets, work.goes_left, node,
            )  # fmt: skip
            listed = node.subset_end
        else:
            node.missing_left = missing_left
            left_rows = _split_values(
                entries, sample.x, weights, unweighted, total, cut, work.goes_left, node
            )
        right_ones = _UNKNOWN if left_ones == _UNKNOWN else int(work.tally.total[1]) - left_ones
        # A child that is known to be pure never reads its lists.
        left_pure = left_ones == 0 or left_ones == left_rows
        right_pure = right_ones == 0 or right_ones == len(rows) - left_rows
        for other in range(0 if left_pure and right_pure else len(sample.kinds)):
            if other == feature and left_rows == cut:
                continue
            if left_pure or right_pure:
                _keep_side(work.lists[other, start:end], work.goes_left, right_pure)
            else:
                _partition(work.lists[other, start:end], work.goes_left, work.scratch)
        depth += 1
        later = work.pending[waiting]
        later[0], later[1], later[2] = start + left_rows, end, right_ones
        later[3], later[4] = depth, count - 1
        waiting += 1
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
def _tally(
    entries: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    binary: bool,
    ones: int,
    tally: Tally,
    node: Any,
) -> tuple[int, float]:
    """Label the node with its heaviest class, the first among ties. Return classes and weight."""
    if binary:
        if ones == _UNKNOWN:
            ones = 0
            for at in range(len(entries)):
                ones += entries[at] & 1
        zeros = len(entries) - ones
        tally.total[0], tally.total[1] = zeros, ones
        tally.present[0], tally.present[1] = 0, 1
        node.label, node.loss = ones > zeros, min(zeros, ones)
        return 1 + (min(zeros, ones) > 0), float(len(entries))
    for label in range(len(tally.total)):
        tally.total[label] = 0.0
    total = add_weights(entries, labels, weights, tally.total)
    classes, heaviest = 0, 0.0
    for label in range(len(tally.total)):
        weight = tally.total[label]
        tally.present[classes] = label
        classes += weight > 0
        if weight > heaviest:
            node.label, heaviest = label, weight
    node.loss = total - heaviest
    return classes, total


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


@inline
def _keep_side(entries: np.ndarray, goes_left: np.ndarray, left: bool) -> None:
    """Like `_partition`, but the other side's entries are lost."""
    if left:
        out = 0
        for at in range(len(entries)):
            entry = entries[at]
            entries[np.uint64(out)] = entry
            out += goes_left[row_of(entry)]
    else:
        out = len(entries) - 1
        for at in range(len(entries) - 1, -1, -1):
            entry = entries[np.uint64(at)]
            entries[np.uint64(out)] = entry
            out += goes_left[row_of(entry)] - 1


@inline
def _partition(entries: np.ndarray, goes_left: np.ndarray, scratch: np.ndarray) -> None:
    """Move the left rows to the front, in order. Each entry is written twice, to save a branch."""
    left = 0
    for at in range(len(entries)):
        entry = entries[at]
        entries[np.uint64(left)] = entry
        scratch[np.uint64(at - left)] = entry
        left += goes_left[row_of(entry)]
    right = entries[left:]
    for at in range(len(right)):
        right[at] = scratch[at]
