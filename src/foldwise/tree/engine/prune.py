"""Weakest-link pruning, for every α in one pass from the leaves up.

A subtree's least cost, mean loss + α·leaves, is concave in α and bends at its *links*. A node
merges its children's links, then absorbs those that would outlast it, since cutting the node cuts
them too. Each α is one division of exact whole numbers, so links that tie get the same float, in
one tree or across folds, and are cut together. Losses that are no whole numbers leave that to
`crossval`.
"""

import numpy as np

from foldwise.tree.engine.jit import inline, kernel, step
from foldwise.tree.engine.layout import LEAF


@inline
def _alpha(loss: float, leaves: float, total: float) -> float:
    # With finely graded weights the product would round, and part links that tie.
    return loss / (leaves * total) if total < 2.0**32 else loss / leaves / total


@step
def merge_links(links: np.ndarray, start: int, middle: int, end: int, spare: np.ndarray) -> int:
    """Merge two neighbouring runs in order of α, adding up ties. Return the new end."""
    if start == middle or middle == end:
        return end
    waiting = middle - start
    for at in range(waiting):
        spare[at] = links[start + at]
    first, second, out = 0, middle, start
    while first < waiting or second < end:
        if second == end or (first < waiting and spare[first].alpha < links[second].alpha):
            links[out] = spare[first]
            first += 1
        else:
            links[out] = links[second]
            second += 1
            if first < waiting and spare[first].alpha == links[out].alpha:
                links[out].loss += spare[first].loss
                links[out].leaves += spare[first].leaves
                links[out].held_out_loss += spare[first].held_out_loss
                links[out].held_out_square += spare[first].held_out_square
                first += 1
        out += 1
    return out


@kernel
def weakest_links(
    nodes: np.ndarray, total: float, slack: float, links: np.ndarray, spare: np.ndarray
) -> int:
    """Set each node's α, fill ``links`` in increasing order of α, and count them.

    A split that changes its node's loss by at most the share ``slack`` saves nothing. One that
    raises it may get an α below 0.
    """
    end = 0
    for at in range(len(nodes) - 1, -1, -1):
        node = nodes[at]
        if node.feature == LEAF:
            node.alpha, node.links, node.end = 0.0, 0, at + 1
            continue
        # In reverse preorder the children's links are the last two runs.
        left, right = nodes[at + 1], nodes[node.right]
        middle = end - left.links
        start = middle - right.links
        end = merge_links(links, start, middle, end, spare)
        loss = node.loss - left.loss - right.loss
        loss *= abs(loss) > slack * node.loss
        square = node.held_out_square - left.held_out_square - right.held_out_square
        held_out_loss = node.held_out_loss - left.held_out_loss - right.held_out_loss
        leaves = 1.0
        alpha = _alpha(loss, leaves, total)
        while end > start and links[end - 1].alpha >= alpha:
            end -= 1
            loss += links[end].loss
            leaves += links[end].leaves
            held_out_loss += links[end].held_out_loss
            square += links[end].held_out_square
            alpha = _alpha(loss, leaves, total)
        link = links[end]
        link.alpha, link.loss, link.leaves, link.held_out_loss = alpha, loss, leaves, held_out_loss
        link.held_out_square = square
        end += 1
        node.alpha, node.links, node.end = alpha, end - start, right.end
    return end
