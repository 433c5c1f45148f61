"""The CV-pruned tree on the tree paper's shapes. Each tree's risk is exact; means are simulated."""

import numpy as np

from foldwise.bound.risks import Fits, Problem
from foldwise.checks import count, within
from foldwise.errors import InputError
from foldwise.study.problems import NoisyShape
from foldwise.study.shapes import SHAPES


class PrunedTree(Problem):
    """A tree pruned by CV with ``folds`` folds, on a shape whose labels flip with probability p.

    Means over training sets are estimated from ``data_sets`` of them.
    """

    features = 2

    def __init__(
        self, shape: str = "rectangle", p: float = 0.1, *, folds: int = 10, data_sets: int = 1000
    ) -> None:
        if not isinstance(shape, str) or shape not in SHAPES:
            raise InputError(f"Unknown shape {shape!r}: choose {', '.join(SHAPES)}.")
        self._source = NoisyShape(SHAPES[shape], within(p, "p", 0, 1))
        self._folds, self._data_sets = count(folds, "folds", 2), count(data_sets, "data_sets", 2)

    def least_risks(self) -> tuple[float, float]:
        """Trees of unlimited size come as close to any of the shapes as one likes."""
        return self._source.oracle_risk, self._source.oracle_risk

    def chance(self, x: np.ndarray) -> np.ndarray:
        inside = self._source.shape.contains(x[..., 0], x[..., 1])
        return np.where(inside, self._source.p, 1 - self._source.p)

    def fit(self, x: np.ndarray, y: np.ndarray, x_test: np.ndarray, y_test: np.ndarray) -> Fits:
        # Here, so that jobs that only draw data do not spend a second on importing numba.
        from foldwise.tree.batch import fit_batch

        fit = fit_batch(x, y, x_test, y_test, folds=self._folds)
        risk = self._source.risk_of_boxes(fit.lower, fit.upper, fit.label, fit.leaves)
        return Fits(fit.test_errors / y_test.shape[1], risk, fit.cv_errors / y.shape[1])

    def mean_risks(self, n: int, point: np.ndarray, seed: int) -> dict[str, float]:
        chunks = self.draw(n, self._data_sets, seed, "mean risks")
        at_point, learner, _ = np.hstack([self.fit_at(x, y, point) for _, x, y in chunks])
        found = {}
        for name, values in (("learner", learner), ("at_point", at_point)):
            found[name] = float(values.mean())
            found[f"{name}_mcse"] = float(values.std(ddof=1) / np.sqrt(len(values)))
        return found
