"""Binomial probabilities, without the slow import of scipy.stats."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, xlog1py, xlogy


def binomial(successes: ArrayLike, trials: ArrayLike, chance: float) -> np.ndarray:
    """P(Bin(trials, chance) = successes), for successes from 0 to trials."""
    k, n = np.asarray(successes), np.asarray(trials)
    ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    return np.exp(ways + xlogy(k, chance) + xlog1py(n - k, -chance))
