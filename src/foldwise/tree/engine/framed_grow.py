"""The tree of `grow`, sooner, where a large table has complete numbers and a few classes.

Nodes are held as in `frames`. The smaller side of a split is grown first, so that few ever wait.
"""

from typing import Any

import numpy as np

from foldwise.tree.engine.classes import label_node
from foldwise.tree.engine.criteria import Few, Pair, PlainPair, class_weight
from foldwise.tree.engine.framed_search import MOST_IMBALANCE, best_framed_cut
from foldwise.tree.engine.frames import (
    Frames,
    fill,
    flip,
    list_rows,
    needs_a_frame,
    reframe,
    sample_row,
    words_for,
)
from foldwise.tree.engine.jit import inline, kernel
from foldwise.tree.engine.lanes import LANES
from foldwise.tree.engine.layout import (
    CATEGORICAL,
    LEAF,
    MISSING_RANK,
    RANK_SHIFT,
    Growth,
    Sample,
    Tally,
    Workspace,
)
from foldwise.tree.engine.presort import midpoint, row_of
from foldwise.tree.engine.words import count_bits, highest_place

# With fewer of these, partitions are as quick. The values are those of a typical feature.
FEWEST_ROWS, _FEWEST_FEATURES, _FEWEST_VALUES = 2_000, 8, 50


def suits_frames(criterion: Any, growth: Growth, sample: Sample) -> bool:
    """Whether `grow_framed` can grow this tree."""
    if growth.entropy or not isinstance(criterion, PlainPair | Pair | Few):
        return False
    if isinstance(criterion, Pair | Few):
        each = np.hstack(criterion[1:])
        if each.max() > MOST_IMBALANCE * each.min():
            return False
    is_complete = sample.entries[:, -1] >> RANK_SHIFT < MISSING_RANK
    return bool((is_complete & (sample.kinds < CATEGORICAL)).all())


def repays_frames(sample: Sample) -> bool:
    """Whether `grow_framed` would be quicker than `grow`."""
    features, rows = sample.entries.shape
    if rows < FEWEST_ROWS or features < _FEWEST_FEATURES:
        return False
    return bool(np.median(sample.entries[:, -1] >> RANK_SHIFT) >= _FEWEST_VALUES)


@kernel
def grow_framed(
    frames: Frames,
    criterion: Any,
    sample: Sample,
    weights: np.ndarray,
    growth: Growth,
    work: Workspace,
) -> int:
    """Fill ``work.nodes`` from the rows of positive weight, and count the nodes.

    Throughout, ``work.tally.block`` holds what a row of each class weighs.
    """
    tally = work.tally
    for label in range(len(tally.total)):
        tally.block[label] = class_weight(criterion, label)
    _open_root(frames, sample, weights)
    top, made = 0, 1
    while top >= 0:
        node, members, counts = frames.stack[top], frames.members[top], frames.counts[top]
        draft = frames.drafts[np.uint64(node.draft)]
        classes, total = _make_leaf(criterion, counts, tally, draft)
        cut = 0
        if _may_split(draft, node, growth):
            if needs_a_frame(node):
                reframe(frames, sample.kinds, top)
            draft.feature, cut = best_framed_cut(
                criterion, frames, top, sample.kinds, tally, classes, total, growth.min_samples_leaf
            )
        if draft.feature == LEAF:
            top -= 1
            continue

        # Until `_write_in_preorder`, a draft's idle fields hold its left child and the rows
        # on either side of its cut.
        words = words_for(node.size)
        left_rows, last_left = _rows_before(members[draft.feature * words :], cut)
        draft.rule_start = sample_row(frames, node, draft.feature, last_left)
        draft.rule_end = sample_row(frames, node, draft.feature, cut)
        draft.end, draft.right = made, made + 1

        # The larger side takes the node's place, and the smaller one goes on top of it.
        small, small_counts = frames.stack[top + 1], frames.counts[top + 1]
        is_left = 2 * left_rows <= node.rows
        begin, end = (0, cut) if is_left else (cut, node.size)
        small.rows, weight, most = list_rows(frames, top, draft.feature, begin, end), 0.0, 0
        for label in range(len(counts)):
            counts[label] -= small_counts[label]
            weight += small_counts[label] * tally.block[label]
            most = max(most, counts[label])
        draft.missing_left = 2 * (weight if is_left else total - weight) > total
        node.rows, node.depth = node.rows - small.rows, node.depth + 1
        small.start, small.size, small.depth = node.start, node.size, node.depth
        small.draft, node.draft = (made, made + 1) if is_left else (made + 1, made)
        made += 2

        moved, small_draft = frames.listed[: small.rows], frames.drafts[np.uint64(small.draft)]
        _make_leaf(criterion, small_counts, tally, small_draft)
        if _may_split(small_draft, small, growth):
            top += 1
            small_members = frames.members[top, : len(sample.kinds) * words]
            for at in range(len(small_members)):
                small_members[at] = 0
            flip(small_members, frames.places, small, moved)
            for at in range(len(small_members)):
                members[at] ^= small_members[at]
        elif most < node.rows:  # A pure node reads no bits.
            flip(members, frames.places, node, moved)
    _write_in_preorder(frames.drafts[:made], sample.x, work.nodes, work.scratch)
    return made


@inline
def _open_root(frames: Frames, sample: Sample, weights: np.ndarray) -> None:
    root, counts, left_out = frames.stack[0], frames.counts[0], 0
    for label in range(len(counts)):
        counts[label] = 0
    for row in range(len(weights)):
        counts[sample.labels[row]] += weights[row] > 0
        frames.listed[np.uint64(left_out)] = row
        left_out += weights[row] == 0
    root.start, root.size, root.rows = 0, len(weights), len(weights) - left_out
    root.depth = root.draft = 0
    fill(frames.members[0], len(sample.kinds), root.size)
    flip(frames.members[0], frames.places, root, frames.listed[:left_out])


@inline
def _make_leaf(criterion: Any, counts: np.ndarray, tally: Tally, draft: Any) -> tuple[int, float]:
    """From its rows of each class. Return its classes and its weight."""
    draft.feature = LEAF
    for label in range(len(counts)):
        tally.total[label] = counts[label] * tally.block[label]
    return label_node(criterion.costs, tally, draft)


@inline
def _may_split(draft: Any, node: Any, growth: Growth) -> bool:
    is_allowed = node.depth < growth.max_depth and node.rows >= growth.min_samples_split
    return draft.loss > 0 and is_allowed


@inline
def _rows_before(bits: np.ndarray, cut: int) -> tuple[int, int]:
    """How many of a node's rows lie before a place, and where the last of them is."""
    word = cut >> 5
    last = bits[np.uint64(word)] & (1 << (cut & LANES - 1)) - 1
    rows = count_bits(last)
    for earlier in range(word):
        rows += count_bits(bits[earlier])
    while last == 0:
        word -= 1
        last = bits[np.uint64(word)]
    return rows, word * LANES + highest_place(last)


@inline
def _write_in_preorder(drafts: np.ndarray, x: np.ndarray, nodes: Any, waiting: Any) -> None:
    # In a loop of their own, the reads of far-apart rows overlap.
    for draft in drafts:
        if draft.feature != LEAF:
            low, high = x[draft.rule_start, draft.feature], x[draft.rule_end, draft.feature]
            draft.threshold = midpoint(low, high)
    at, top = 0, 0
    for count in range(len(drafts)):
        draft, node = drafts[np.uint64(at)], nodes[count]
        node.feature, node.threshold = draft.feature, draft.threshold
        node.label, node.loss, node.missing_left = draft.label, draft.loss, draft.missing_left
        node.held_out_loss = node.held_out_square = 0.0
        node.subset_start = node.subset_end = node.rule_start = node.rule_end = 0
        if draft.feature != LEAF:
            waiting[np.uint64(top)] = count << 32 | draft.right
            at, top = draft.end, top + 1
        elif top:
            top -= 1
            parent, at = waiting[np.uint64(top)] >> 32, row_of(waiting[np.uint64(top)])
            nodes[np.uint64(parent)].right = count + 1
