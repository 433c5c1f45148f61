"""What a tree predicts, as the engine needs it: a criterion and weights for any set of rows.

Folds are dealt by a task's ``strata``. Rows are copies only if their ``outcomes`` are equal.
"""

from typing import Any

import numpy as np

from foldwise.tree.engine.criteria import NO_COSTS, Classes, Few, Pair, PlainPair, Squares
from foldwise.tree.engine.layout import MOST_LABELS
from foldwise.tree.grown import Tree
from foldwise.tree.rates import Rates
from foldwise.tree.targets import whole_weights


class Classification:
    """Classes, perhaps with priors and a matrix of losses."""

    def __init__(
        self, labels: np.ndarray, classes: int, priors: np.ndarray | None, loss: np.ndarray | None
    ) -> None:
        self.y = self.labels = labels
        self.classes, self.priors, self.loss = classes, priors, loss
        self.is_exact = loss is None
        self.strata = self.outcomes = labels
        # How much more a class counts in the search for splits.
        self.stakes: Any = 1.0 if loss is None else loss.sum(axis=1)

    def mass(self, weights: np.ndarray) -> np.ndarray:
        """Whole weights that give each class its prior."""
        if self.priors is None:
            return weights
        frequencies = np.bincount(self.labels, weights, self.classes)
        return whole_weights(weights * (self.priors / np.maximum(frequencies, 1))[self.labels])

    def weigh(self, weights: np.ndarray, entropy: bool) -> tuple[Any, np.ndarray, float]:
        """The criterion, the weights to grow with, and what turns their loss into a mean."""
        weights, costs = self.mass(weights), NO_COSTS
        total = weights.sum()
        if self.loss is not None:
            staked = weights * self.stakes[self.labels]
            weights = whole_weights(staked)
            costs = self.loss / self.stakes[:, None] * (staked.sum() / weights.sum())
        if self.classes > MOST_LABELS:
            return Classes(costs), weights, total
        each = np.ones(self.classes)
        used = weights > 0
        if weights.max() > 1:
            each[self.labels[used]] = weights[used]
            if not np.array_equal(each[self.labels] * used, weights):
                return Classes(costs), weights, total
        if self.classes != 2:
            return Few(costs, each), weights, total
        plain = self.loss is None and not entropy and each.max() == 1
        return PlainPair() if plain else Pair(costs, *each), weights, total

    def scored(self, criterion: Any) -> Any:
        """The criterion that charges a held-out row by its `mass`."""
        return criterion if self.loss is None else criterion._replace(costs=self.loss)

    def finish(self, tree: Tree, curve: Any, x: np.ndarray, weights: np.ndarray) -> Any:
        # A classification tree's workspace leaves the means unwritten.
        tree.nodes["value"] = 0.0
        return tree, curve


class Regression:
    """Numbers, which the engine sees centred and in a unit of their own."""

    classes, is_exact = 1, False

    def __init__(self, y: np.ndarray) -> None:
        self.y, self.labels = y, np.zeros(len(y), np.uint32)
        self.strata, self.outcomes = self.labels, y
        middle = np.argpartition(y, len(y) // 2)[len(y) // 2]
        self.centre = y[middle]
        # Decimals become whole numbers. Their ties then survive any shift or change of unit.
        tens = 10.0 ** min(13 - np.floor(np.log10(abs(y).max() or 1)), 200)
        whole = np.rint(y * tens)
        if np.allclose(y * tens, whole, 2.0**-50, 0) and np.ptp(whole):
            steps = (whole - whole[middle]).astype(np.int64)
            step = np.gcd.reduce(steps)
            self.scaled, self.unit = steps / step, step / tens
        else:
            self.unit = 2.0 ** np.frexp(np.ptp(y))[1]
            self.scaled = (y - self.centre) / self.unit

    def mass(self, weights: np.ndarray) -> np.ndarray:
        return weights

    def weigh(self, weights: np.ndarray, entropy: bool) -> tuple[Any, np.ndarray, float]:
        return Squares(self.scaled), weights, weights.sum()

    def scored(self, criterion: Any) -> Any:
        return criterion

    def finish(self, tree: Tree, curve: Any, x: np.ndarray, weights: np.ndarray) -> Any:
        """The tree and the curve in the units of y."""
        nodes, square = tree.nodes, self.unit**2
        nodes["value"] = self.centre + self.unit * nodes["value"]
        # A leaf of equal values predicts that very value.
        leaves = tree.apply(x)
        pure = (nodes["loss"][leaves] == 0) & (weights > 0)
        nodes["value"][leaves[pure]] = self.y[pure]
        for values in (nodes["loss"], nodes["alpha"], tree.rules["credit"]):
            values *= square
        for values in (curve.starts, curve.losses, curve.deviations):
            values *= square
        return tree, curve


Task = Classification | Regression | Rates
