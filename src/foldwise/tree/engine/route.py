"""Send rows down a tree. Cross-validation and prediction share this one rule."""

import numpy as np

from foldwise.tree.engine.jit import inline, kernel
from foldwise.tree.engine.layout import LEAF


@inline
def child(nodes: np.ndarray, subsets: np.ndarray, at: int, x: np.ndarray, row: int) -> int:
    """The child of node ``at`` that a row goes to."""
    node = nodes[np.uint64(at)]
    value = x[row, np.uint32(node.feature)]
    if np.isnan(value):
        left = node.missing_left != 0
    elif np.isnan(node.threshold):
        low, high = node.subset_start, node.subset_end
        while low < high:
            middle = (low + high) >> 1
            if subsets[middle] < value:
                low = middle + 1
            else:
                high = middle
        left = low < node.subset_end and subsets[low] == value
    else:
        left = value <= node.threshold
    return at + 1 if left else node.right


@kernel
def score_held_out(
    nodes: np.ndarray, subsets: np.ndarray, x: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> None:
    """Charge each node for the rows of positive weight that it would misclassify as a leaf."""
    for row in range(len(weights)):
        if weights[row] > 0:
            at = 0
            while True:
                node = nodes[np.uint64(at)]
                node.held_out_loss += weights[row] * (node.label != labels[row])
                if node.feature == LEAF:
                    break
                at = child(nodes, subsets, at, x, row)


@kernel
def find_leaves(
    nodes: np.ndarray, subsets: np.ndarray, alpha: float, x: np.ndarray, leaves: np.ndarray
) -> None:
    """Fill ``leaves`` with the node where each row ends in the tree pruned at ``alpha``."""
    for row in range(len(x)):
        at = 0
        while nodes[np.uint64(at)].alpha > alpha:
            at = child(nodes, subsets, at, x, row)
        leaves[row] = at
