"""Binomial probabilities.

scipy loads on first use, and without scipy.stats: jobs that only draw or fit need none of it.
"""

import numpy as np
from numpy.typing import ArrayLike


def binomial(successes: ArrayLike, trials: ArrayLike, chance: float) -> np.ndarray:
    """P(Bin(trials, chance) = successes), for successes from 0 to trials."""
    from scipy.special import gammaln, xlog1py, xlogy

    k, n = np.asarray(successes), np.asarray(trials)
    ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    return np.exp(ways + xlogy(k, chance) + xlog1py(n - k, -chance))


def more_than(successes: ArrayLike, trials: ArrayLike, chance: ArrayLike) -> np.ndarray:
    """P(Bin(trials, chance) > successes), for successes from −1 to trials."""
    from scipy.special import bdtrc

    return bdtrc(successes, trials, chance)
