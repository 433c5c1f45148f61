"""Send rows down a tree. Cross-validation and prediction share this one rule."""

from typing import Any

import numpy as np

from foldwise.tree.engine.criteria import row_loss
from foldwise.tree.engine.jit import inline, kernel, step
from foldwise.tree.engine.layout import LEAF, Sample, Workspace
from foldwise.tree.engine.presort import row_of

# So many rows take one step in turn, so that no step waits for the one before. More would not
# stay in the processor's cache.
_TOGETHER = 128


@inline
def child(
    nodes: np.ndarray, subsets: np.ndarray, rules: np.ndarray, at: int, x: np.ndarray, row: int
) -> int:
    """The child of node ``at`` that a row goes to."""
    node = nodes[np.uint64(at)]
    value = x[row, np.uint32(node.feature)]
    left = value <= node.threshold
    if np.isnan(value) or np.isnan(node.threshold):
        if np.isnan(value) or node.rule_start < node.rule_end:
            left = follow_rules(node, rules, subsets, x, row)
        else:
            left = _find(subsets, node.subset_start, node.subset_end, value, 0) >= 0
    return node.right + left * (at + 1 - node.right)


@step
def follow_rules(node: Any, rules: np.ndarray, subsets: Any, x: np.ndarray, row: int) -> bool:
    """Whether a row goes left, by the first rule that knows its value, or else by default."""
    for at in range(node.rule_start, node.rule_end):
        rule = rules[at]
        value = x[row, rule.feature]
        if np.isnan(value):
            continue
        if not np.isnan(rule.threshold):
            return (value <= rule.threshold) == (rule.low_left != 0)
        found = _find(subsets, rule.subset_start, rule.subset_end, value, 1)
        if found >= 0:
            return found & 1 != 0
    return node.missing_left != 0


@step
def _find(subsets: np.ndarray, start: int, end: int, code: float, flags: int) -> int:
    """The item of a sorted slice that holds ``code`` above its lowest ``flags`` bits, or −1."""
    low, high = start, end
    while low < high:
        middle = (low + high) >> 1
        if subsets[middle] >> flags < code:
            low = middle + 1
        else:
            high = middle
    return subsets[low] if low < end and subsets[low] >> flags == code else -1


@kernel
def score_held_out(criterion: Any, work: Workspace, sample: Sample, weights: np.ndarray) -> None:
    """Charge each node with what the rows of positive weight would lose if it were a leaf."""
    places, moving = work.scratch, 0
    for row in range(len(weights)):
        places[np.uint64(moving)] = row
        moving += weights[row] > 0
        if moving == _TOGETHER or row == len(weights) - 1:
            _score_rows(criterion, work, sample, weights, moving)
            moving = 0


@inline
def _score_rows(
    criterion: Any, work: Workspace, sample: Sample, weights: np.ndarray, moving: int
) -> None:
    places = work.scratch
    while moving:
        count, moving = moving, 0
        for place in range(count):
            at, row = places[place] >> 32, row_of(places[place])
            node = work.nodes[np.uint64(at)]
            loss = row_loss(criterion, node, sample.labels, row)
            node.held_out_loss += weights[row] * loss
            node.held_out_square += weights[row] * loss * loss
            if node.feature != LEAF:
                at = child(work.nodes, work.subsets, work.rules, at, sample.x, row)
                places[np.uint64(moving)] = at << 32 | row
                moving += 1


@kernel
def find_leaves(
    nodes: np.ndarray, subsets: Any, rules: Any, alpha: float, x: np.ndarray, leaves: np.ndarray
) -> None:
    """Fill ``leaves`` with the node where each row ends in the tree pruned at ``alpha``."""
    # Eight rows take a step in turn, for the same reason.
    for first in range(0, len(x), 8):
        last, moving = min(first + 8, len(x)), True
        for row in range(first, last):
            leaves[row] = 0
        while moving:
            moving = False
            for row in range(first, last):
                at = leaves[np.uint64(row)]
                if nodes[np.uint64(at)].alpha > alpha:
                    leaves[np.uint64(row)], moving = child(nodes, subsets, rules, at, x, row), True
