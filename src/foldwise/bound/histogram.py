"""Two learners whose risks all have closed forms. Ties and empty bins predict 0."""

import numpy as np

from foldwise.bound.binomial import binomial, more_than
from foldwise.bound.risks import Fits, Problem
from foldwise.checks import count, within


class HistogramRule(Problem):
    """A majority vote in each of ``bins`` equal parts of [0, 1].

    The input is uniform. The label is 1 from ``threshold`` on, flipped with probability ``noise``.
    """

    features = 1

    def __init__(self, bins: int = 4, threshold: float = 0.3, noise: float = 0.1) -> None:
        self._bins = int(within(count(bins, "bins"), "bins", 1, 100_000))
        self._threshold = within(threshold, "threshold", 0, 1)
        self._noise = within(noise, "noise", 0, 1)
        above = np.clip(np.arange(1, self._bins + 1) - self._threshold * self._bins, 0, 1)
        self._chances = self._noise + (1 - 2 * self._noise) * above

    def least_risks(self) -> tuple[float, float]:
        return min(self._noise, 1 - self._noise), float(self._risk(self._chances > 0.5))

    def chance(self, x: np.ndarray) -> np.ndarray:
        return np.where(x[..., 0] >= self._threshold, 1 - self._noise, self._noise)

    def fit(self, x: np.ndarray, y: np.ndarray, x_test: np.ndarray, y_test: np.ndarray) -> Fits:
        offsets = self._bins * np.arange(len(x))[:, None]
        cells = (self._bin(x) + offsets).ravel()
        votes = np.bincount(cells, 2.0 * y.ravel() - 1, len(x) * self._bins) > 0
        errors = (votes[self._bin(x_test) + offsets] != y_test).mean(axis=1)
        return Fits(errors, self._risk(votes.reshape(len(x), -1)), np.full(len(x), np.nan))

    def mean_risks(self, n: int, point: np.ndarray, seed: int) -> dict[str, float]:
        vote, chance = self._chance_of_voting_one(n)[self._bin(point)], self.chance(point)
        return {"learner": self.mean_risk(n), "at_point": float(chance + (1 - 2 * chance) * vote)}

    def mean_risk(self, n: int) -> float:
        """R(n)."""
        return float(self._risk(self._chance_of_voting_one(n)))

    def mean_empirical_risk(self, n: int) -> float:
        """The chance that a training point is outvoted by the others in its bin."""
        others = np.arange(n)
        half = (others + 1) // 2
        q, shares = np.unique(self._chances, return_counts=True)
        q = q[:, None]
        outvoted = q * (1 - more_than(half - 1, others, q)) + (1 - q) * more_than(half, others, q)
        return float(shares @ outvoted @ binomial(others, n - 1, 1 / self._bins) / self._bins)

    def _chance_of_voting_one(self, n: int) -> np.ndarray:
        points = np.arange(n + 1)
        q, kind = np.unique(self._chances, return_inverse=True)
        return (more_than(points // 2, points, q[:, None]) @ binomial(points, n, 1 / self._bins))[
            kind
        ]

    def _risk(self, votes: np.ndarray) -> np.ndarray:
        return (self._chances + (1 - 2 * self._chances) * votes).mean(axis=-1)

    def _bin(self, x: np.ndarray) -> np.ndarray:
        return np.minimum((x[..., 0] * self._bins).astype(np.intp), self._bins - 1)


class MajorityVote(HistogramRule):
    """Predict the commoner training label, where each label is 1 with probability ``p``."""

    def __init__(self, p: float = 0.3) -> None:
        super().__init__(bins=1, threshold=0, noise=1 - within(p, "p", 0, 1))
