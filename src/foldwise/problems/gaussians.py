"""Two Gaussian classes, whose Bayes classifier is a plane."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtr, ndtri

from foldwise.problems.problem import Drawn, Streams


@dataclass(frozen=True)
class Gaussians:
    """Equally likely classes with unit covariance, just so far apart that the Bayes risk is p.

    Their means lie on the diagonal of the informative features, so no single cut is the oracle.
    """

    oracle_risk: float
    features: int
    noise_features: int

    @property
    def mean(self) -> np.ndarray:
        """The mean of class 1. That of class 0 is its opposite."""
        shift = -ndtri(self.oracle_risk) / np.sqrt(self.features)
        return np.repeat([shift, 0.0], [self.features, self.noise_features])

    def draw(self, streams: Streams, count: int, size: int) -> Drawn:
        x, labels = np.empty((count, size, len(self.mean))), np.empty((count, size), np.uint8)
        for index, rng in enumerate(streams):
            labels[index] = rng.random(size) < 0.5
            rng.standard_normal(out=x[index])
        x += np.where(labels[..., None], self.mean, -self.mean)
        return x, labels, (x[..., : self.features].sum(axis=-1) > 0).view(np.uint8)

    def chance_of_one(self, x: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return expit(2 * (x * self.mean).sum(axis=-1))

    def risk_of_boxes(
        self, lower: np.ndarray, upper: np.ndarray, label: np.ndarray, leaves: np.ndarray
    ) -> np.ndarray:
        """A box errs on the other class, whose mass in it is a product over the features."""
        other = np.where(label[:, None], -self.mean, self.mean)
        wrong = np.prod(ndtr(upper - other) - ndtr(lower - other), axis=1) / 2
        return np.bincount(np.repeat(np.arange(len(leaves)), leaves), wrong, len(leaves))
