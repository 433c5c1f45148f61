"""A fitted tree, and what can be read from it. Nothing here recurses, so depth has no limit."""

from typing import NamedTuple

import numpy as np

from foldwise.tree.engine.layout import LEAF
from foldwise.tree.engine.route import find_leaves


class Tree(NamedTuple):
    """Nodes in preorder, with the training data that reached each."""

    nodes: np.ndarray
    subsets: np.ndarray
    class_weights: np.ndarray  # (nodes, classes)
    rows: np.ndarray

    @property
    def is_split(self) -> np.ndarray:
        return self.nodes["feature"] != LEAF

    @property
    def leaves(self) -> int:
        return (len(self.nodes) + 1) // 2

    @property
    def total(self) -> float:
        return float(self.class_weights[0].sum())

    def keeping(self, splits: np.ndarray) -> "Tree":
        """The subtree that stops at each node where ``splits`` is false."""
        nodes, kept = _cut(self.nodes, splits)
        return Tree(nodes, self.subsets, self.class_weights[kept], self.rows[kept])

    def pruned(self, alpha: float) -> "Tree":
        """The smallest subtree of least error rate + α·leaves."""
        return self.keeping(self.nodes["alpha"] > alpha)

    def apply(self, x: np.ndarray) -> np.ndarray:
        """The leaf of each row."""
        return _apply(self.nodes, self.subsets, x)

    def sequence(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The first α, the leaves and the loss of each subtree that some α selects."""
        alpha, loss, right = self.nodes["alpha"].tolist(), self.nodes["loss"], self.nodes["right"]
        splits = np.flatnonzero(self.is_split)
        for at, other in zip(splits.tolist(), right[splits].tolist(), strict=True):
            alpha[at + 1] = min(alpha[at + 1], alpha[at])
            alpha[other] = min(alpha[other], alpha[at])
        starts, link = np.unique(alpha, return_inverse=True)
        gains = loss[splits] - loss[splits + 1] - loss[right[splits]]
        cut = np.bincount(link[splits], minlength=len(starts)).cumsum()
        lost = np.bincount(link[splits], gains, minlength=len(starts)).cumsum()
        return starts, self.leaves - cut, loss[0] - lost[-1] + lost

    def importances(self, features: int, entropy: bool) -> np.ndarray:
        """Each feature's share of the fall in impurity; zeros if the root is a leaf."""
        weight = self.class_weights.sum(axis=1, keepdims=True)
        share = self.class_weights / weight
        surprise = -np.log(np.where(share > 0, share, 1)) if entropy else 1 - share
        impurity = (self.class_weights * surprise).sum(axis=1)
        at = np.flatnonzero(self.is_split)
        fall = np.maximum(impurity[at] - impurity[at + 1] - impurity[self.nodes["right"][at]], 0)
        falls = np.bincount(self.nodes["feature"][at], fall, minlength=features)
        return falls / (falls.sum() or 1.0)


def build_tree(
    grown: np.ndarray, subsets: np.ndarray, x: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> Tree:
    """Copy a tree out of a workspace, less the branches that correct no training error."""
    nodes, _ = _cut(grown, grown["alpha"] > 0)
    subsets = subsets[: nodes["subset_end"].max()].copy()
    slot, classes = _apply(nodes, subsets, x) + 1, int(labels.max()) + 1
    slots = len(nodes) + 1
    # A subtree is a slice, so its sum is a difference of running sums.
    running = np.bincount(slot * classes + labels, weights, slots * classes)
    running = running.reshape(slots, classes).cumsum(axis=0)
    rows = np.bincount(slot[weights > 0], minlength=slots).cumsum()
    end = nodes["end"]
    return Tree(nodes, subsets, running[end] - running[:-1], rows[end] - rows[:-1])


def _cut(nodes: np.ndarray, splits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nodes with no stop above them, renumbered, and which of the old ones they are."""
    hidden_until = np.maximum.accumulate(np.where(splits, 0, nodes["end"]))
    kept = np.append(0, hidden_until[:-1]) <= np.arange(len(nodes))
    position = np.append(0, kept.cumsum())
    nodes, leaf = np.array(nodes[kept]), ~splits[kept]
    for field in ("threshold", "alpha", "subset_start", "subset_end", "right", "missing_left"):
        nodes[field][leaf] = 0
    nodes["feature"][leaf] = LEAF
    nodes["right"], nodes["end"] = position[nodes["right"]], position[nodes["end"]]
    return nodes, kept


def _apply(nodes: np.ndarray, subsets: np.ndarray, x: np.ndarray) -> np.ndarray:
    leaves = np.empty(len(x), np.int64)
    # A model that joblib mapped from disk is read-only, which would compile the kernel again.
    nodes, subsets = (np.require(part, requirements=["W", "A", "E"]) for part in (nodes, subsets))
    find_leaves(nodes, subsets, 0.0, x, leaves)
    return leaves
