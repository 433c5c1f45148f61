"""A fitted tree, and what can be read from it. Nothing here recurses, so depth has no limit."""

from typing import Any, NamedTuple

import numpy as np

from foldwise.metrics.censoring import LifeTable, followed, life_table
from foldwise.tree.engine.layout import LEAF, RULE
from foldwise.tree.engine.route import find_leaves


class Cases(NamedTuple):
    """The training rows of a tree of rates, in the order of its leaves."""

    events: np.ndarray
    exposure: np.ndarray
    weights: np.ndarray
    times: np.ndarray | None = None  # of a survival tree, whose exposure is made from them


class Tree(NamedTuple):
    """Nodes in preorder, with the training data that reached each."""

    nodes: np.ndarray
    subsets: np.ndarray
    class_weights: np.ndarray  # (nodes, classes); a regression tree has one class
    rows: np.ndarray
    rules: np.ndarray = np.empty(0, RULE)
    class_rows: np.ndarray | None = None  # pickles of format 1 lack them
    cases: Cases | None = None

    @property
    def is_split(self) -> np.ndarray:
        return self.nodes["feature"] != LEAF

    @property
    def leaves(self) -> int:
        return (len(self.nodes) + 1) // 2

    @property
    def predicts_survival(self) -> bool:
        return self.cases is not None and self.cases.times is not None

    @property
    def total(self) -> float:
        return float(self.class_weights[0].sum())

    def keeping(self, splits: np.ndarray) -> "Tree":
        """The subtree that stops at each node where ``splits`` is false."""
        nodes, kept = _cut(self.nodes, splits)
        class_rows = None if self.class_rows is None else self.class_rows[kept]
        weights, rows = self.class_weights[kept], self.rows[kept]
        return Tree(nodes, self.subsets, weights, rows, self.rules, class_rows, self.cases)

    def pruned(self, alpha: float) -> "Tree":
        """The smallest subtree of least mean loss + α·leaves."""
        return self.keeping(self.nodes["alpha"] > alpha)

    def apply(self, x: np.ndarray) -> np.ndarray:
        """The leaf of each row."""
        return _apply(self.nodes, self.subsets, self.rules, x)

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
        return starts, self.leaves - cut, loss[~self.is_split].sum() + lost

    def first_cases(self) -> np.ndarray:
        """Where each node's rows start among `cases`, in this tree or any subtree."""
        in_leaf = np.where(self.is_split, 0, self.rows)
        return in_leaf.cumsum() - in_leaf

    def sums(self, values: np.ndarray) -> np.ndarray:
        """For each node, of a value for each of `cases`."""
        first = self.first_cases()
        return np.add.reduceat(np.append(values, 0), np.c_[first, first + self.rows].ravel())[::2]

    def life_tables(self, nodes: np.ndarray) -> list[LifeTable]:
        """Of these nodes of a survival tree."""
        assert self.cases is not None and self.cases.times is not None
        truth, first = followed(self.cases.events, self.cases.times), self.first_cases()
        slices = (slice(first[at], first[at] + self.rows[at]) for at in nodes)
        return [life_table(truth[rows], self.cases.weights[rows]) for rows in slices]

    def listed(self, split: Any) -> np.ndarray:
        """The slice of `subsets` that belongs to a node or a rule."""
        return self.subsets[split["subset_start"] : split["subset_end"]]

    def rules_of(self, at: int) -> np.ndarray:
        """A node's split and its surrogates, if the tree has surrogates."""
        return self.rules[self.nodes["rule_start"][at] : self.nodes["rule_end"][at]]

    def features_used(self) -> list[int]:
        """By a split or a surrogate."""
        splits = np.flatnonzero(self.is_split).tolist()
        rules = (self.rules_of(at)["feature"] for at in splits)
        return np.unique(np.concatenate([self.nodes["feature"][splits], *rules])).tolist()

    def importances(self, features: int, impurity: np.ndarray) -> np.ndarray:
        """Each feature's share of the fall in the nodes' impurity; zeros if the root is a leaf."""
        at = np.flatnonzero(self.is_split)
        fall = np.maximum(impurity[at] - impurity[at + 1] - impurity[self.nodes["right"][at]], 0)
        falls = np.bincount(self.nodes["feature"][at], fall, minlength=features)
        if len(self.rules) and len(at):
            rules = np.concatenate([self.rules_of(split) for split in at.tolist()])
            falls = np.bincount(rules["feature"], rules["credit"], minlength=features)
        return falls / (falls.sum() or 1.0)


def build_tree(
    grown: np.ndarray,
    subsets: np.ndarray,
    rules: np.ndarray,
    x: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
) -> Tree:
    """Copy a tree out of a workspace, less the branches that lower no training loss."""
    nodes, _ = _cut(grown, grown["alpha"] > 0)
    rules = rules[: nodes["rule_end"].max()].copy()
    subsets = subsets[: rules["subset_end"].max(initial=nodes["subset_end"].max())].copy()
    classes, slots = int(labels.max()) + 1, len(nodes) + 1
    cell = (_apply(nodes, subsets, rules, x) + 1) * classes + labels

    def by_node(sums: np.ndarray) -> np.ndarray:
        # A subtree is a slice, so its sum is a difference of running sums.
        # In place, since with many classes these are the largest arrays of a fit.
        running = sums.reshape(slots, classes)
        below = running.cumsum(axis=0, out=running)[nodes["end"]]
        below -= running[:-1]
        return below

    class_weights = by_node(np.bincount(cell, weights, slots * classes))
    class_rows = by_node(np.bincount(cell[weights > 0], minlength=slots * classes))
    return Tree(nodes, subsets, class_weights, class_rows.sum(axis=1), rules, class_rows)


def _cut(nodes: np.ndarray, splits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nodes with no stop above them, renumbered, and which of the old ones they are."""
    hidden_until = np.maximum.accumulate(np.where(splits, 0, nodes["end"]))
    kept = np.append(0, hidden_until[:-1]) <= np.arange(len(nodes))
    position = np.append(0, kept.cumsum())
    nodes, leaf = np.asarray(nodes)[kept], ~splits[kept]
    slices = "subset_start", "subset_end", "rule_start", "rule_end"
    for field in ("threshold", "alpha", "right", "missing_left", *slices):
        nodes[field][leaf] = 0
    nodes["feature"][leaf] = LEAF
    nodes["right"], nodes["end"] = position[nodes["right"]], position[nodes["end"]]
    return nodes, kept


def _apply(nodes: np.ndarray, subsets: np.ndarray, rules: np.ndarray, x: np.ndarray) -> np.ndarray:
    leaves = np.empty(len(x), np.int64)
    # A model that joblib mapped from disk is read-only, which would compile the kernel again.
    parts = (np.require(part, requirements=["W", "A", "E"]) for part in (nodes, subsets, rules))
    nodes, subsets, rules = parts
    find_leaves(nodes, subsets, rules, 0.0, x, leaves)
    return leaves
