"""Assess many simulated data sets as `foldwise.assess` would, beside their exact risks.

The splits and the intervals are those of a real assessment. Only the fitting is batched.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from foldwise.assessment.coverage.nearest import nearest_neighbour_risk
from foldwise.assessment.intervals import Losses, nested_cv
from foldwise.assessment.methods import all_intervals
from foldwise.assessment.plan import FOLDS, Plan
from foldwise.seeds import generator
from foldwise.study.problems import NoisyShape
from foldwise.study.shapes import SHAPES
from foldwise.tree.batch import fit_batch
from foldwise.tree.engine.experiments import BatchFit

DIFFERENCE = "tree − 1-NN"


@dataclass
class Trees:
    """The CV-pruned tree, fitted to the rows of each mask."""

    x: np.ndarray
    y: np.ndarray

    def predict(self, masks: np.ndarray) -> np.ndarray:
        labels = np.empty(masks.shape, np.uint8)
        for chosen, fit in self._fits(masks):
            inside = fit.label[:, None] == 1
            for lower, upper, x in zip(fit.lower.T, fit.upper.T, self.x.T, strict=True):
                inside = inside & (lower[:, None] < x) & (x <= upper[:, None])
            labels[chosen] = np.logical_or.reduceat(inside, np.cumsum(fit.leaves) - fit.leaves)
        return labels

    def risks(self, masks: np.ndarray, problem: NoisyShape) -> np.ndarray:
        risks = np.empty(len(masks))
        for chosen, fit in self._fits(masks):
            risks[chosen] = problem.risk_of_boxes(fit.lower, fit.upper, fit.label, fit.leaves)
        return risks

    def _fits(self, masks: np.ndarray) -> Iterator[tuple[np.ndarray, BatchFit]]:
        """A batch for each size of training set."""
        sizes = masks.sum(axis=1)
        # Rows go to the tree's folds in turn, so this stratifies them, as the estimator does.
        order = np.argsort(self.y, kind="stable")
        for size in np.unique(sizes):
            rows = order[np.nonzero(masks[sizes == size][:, order])[1].reshape(-1, size)]
            x, y = self.x[rows], self.y[rows]
            yield sizes == size, fit_batch(x, y, x[:, :0], y[:, :0])


@dataclass
class NearestNeighbour:
    """The 1-NN rule: as unlike the tree as a learner with an exact risk can be."""

    x: np.ndarray
    y: np.ndarray

    def predict(self, masks: np.ndarray) -> np.ndarray:
        labels = np.empty(masks.shape, np.uint8)
        distances = cdist(self.x, self.x)
        for row, mask in zip(labels, masks, strict=True):
            row[mask] = self.y[mask]
            row[~mask] = self.y[mask][distances[~mask][:, mask].argmin(axis=1)]
        return labels

    def risks(self, masks: np.ndarray, problem: NoisyShape) -> np.ndarray:
        return np.array([nearest_neighbour_risk(problem, self.x[m], self.y[m]) for m in masks])


def run_trials(
    shape: str, p: float, n: int, level: float, seed: int, trials: range
) -> pd.DataFrame:
    """A row for each data set, learner and method.

    ``risk`` is that of the model fitted to all rows. ``own_risk`` is what the method itself
    covers or, where that is a mean over training sets, one draw from that mean.
    """
    problem, records = NoisyShape(SHAPES[shape], p), []
    for trial in trials:
        rng = generator(seed, "coverage", shape, float(p), n, trial)
        (x,), (y,), _ = problem.draw([rng], 1, n)
        plan = Plan(np.arange(n), seed=int(rng.integers(2**62)))
        kept = []
        for learner, kind in (("tree", Trees), ("1-NN", NearestNeighbour)):
            losses, risks = _assess(kind(x, y), problem, plan)
            kept.append((losses, risks["nested_cv"]))
            for method, found in all_intervals(plan, losses, level, "zero-one").items():
                records.append((trial, learner, method, *found, risks["nested_cv"], risks[method]))
        (first, first_risk), (second, second_risk) = kept
        paired = {kind: first[kind] - second[kind] for kind in first}
        found, gap = nested_cv(plan, paired, level, "zero-one difference"), first_risk - second_risk
        records.append((trial, DIFFERENCE, "nested_cv", *found, gap, gap))
    names = ["trial", "learner", "method", "estimate", "low", "high", "risk", "own_risk"]
    return pd.DataFrame(records, columns=names).assign(problem=shape, n=n)


def _assess(
    learner: Trees | NearestNeighbour, problem: NoisyShape, plan: Plan
) -> tuple[Losses, dict[str, float]]:
    training = plan.training
    losses = {
        kind: np.where(masks, np.nan, learner.predict(masks) != learner.y)
        for kind, masks in training.items()
    }
    whole = np.ones(plan.units, bool)
    masks = np.vstack(
        [whole, training["holdout"][0], training["block"][0], training["outer"][:FOLDS]]
    )
    final, holdout, block, *folds = learner.risks(masks, problem)
    return losses, {
        "nested_cv": final,
        "corrected_t": holdout,
        "wald": float(np.mean(folds)),
        "guaranteed_folds": float(np.mean(folds)),
        "guaranteed_blocks": block,
    }
