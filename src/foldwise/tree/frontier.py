"""Frontier-based pruning (Huo, Kim, Tsui and Wang): the least loss c_m at every size m.

A node's frontier is the min-plus convolution of its children's. The lower envelope of the lines
c_m + mα then gives each size its range of α; a size that has none is inadmissible. The work is
quadratic in the leaves, so fitting uses weakest links and the frontier is computed on request.
"""

from itertools import pairwise

import numpy as np

from foldwise.tree.grown import Tree


def least_losses(tree: Tree) -> np.ndarray:
    """The least training loss of a subtree with 1, 2, … leaves."""
    return _frontiers(tree, tree.leaves, keep=False)[0]


def alpha_ranges(losses: np.ndarray, total: float) -> tuple[np.ndarray, np.ndarray]:
    """Where each size is the smallest on the lower envelope; NaN for inadmissible sizes."""
    cost = [int(loss) for loss in losses]
    hull: list[int] = []
    for size in range(int(losses.argmin()) + 1):
        while len(hull) > 1:
            before, last = hull[-2:]
            gain, next_gain = cost[before] - cost[last], cost[last] - cost[size]
            if gain * (size - last) > next_gain * (last - before):
                break
            hull.pop()
        hull.append(size)
    bends = [
        (cost[small] - cost[big]) / ((big - small) * int(total)) for small, big in pairwise(hull)
    ]
    starts, ends = np.full((2, len(losses)), np.nan)
    starts[hull], ends[hull] = [*bends, 0.0], [np.inf, *bends]
    return starts, ends


def best_subtree(tree: Tree, most_leaves: int) -> Tree:
    """The smallest subtree of least loss among those with at most ``most_leaves`` leaves."""
    frontiers = _frontiers(tree, most_leaves, keep=True)
    splits = np.zeros(len(tree.nodes), bool)
    pending = [(0, int(frontiers[0].argmin()) + 1)]
    while pending:
        at, leaves = pending.pop()
        if leaves > 1:
            splits[at] = True
            other = int(tree.nodes["right"][at])
            left, right = frontiers[at + 1], frontiers[other]
            sizes = np.arange(max(1, leaves - len(right)), min(len(left), leaves - 1) + 1)
            size = int(sizes[(left[sizes - 1] + right[leaves - sizes - 1]).argmin()])
            pending += [(at + 1, size), (other, leaves - size)]
    return tree.keeping(splits)


def _frontiers(tree: Tree, most_leaves: int, keep: bool) -> dict[int, np.ndarray]:
    """The root's frontier, and with ``keep`` every node's."""
    loss, right, is_split = tree.nodes["loss"], tree.nodes["right"].tolist(), tree.is_split
    frontiers: dict[int, np.ndarray] = {}
    take = frontiers.__getitem__ if keep else frontiers.pop
    for at in reversed(range(len(loss))):
        if not is_split[at]:
            frontiers[at] = loss[at : at + 1]
            continue
        short, long = sorted((take(at + 1), take(right[at])), key=len)
        least = np.full(len(short) + len(long), np.inf)
        least[0] = loss[at]
        for leaves, part in enumerate(short, start=1):
            window = least[leaves : leaves + len(long)]
            np.minimum(window, long + part, out=window)
        frontiers[at] = least[:most_leaves]
    return frontiers
