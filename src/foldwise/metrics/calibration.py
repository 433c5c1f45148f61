"""Row values of the calibration slope and intercept, from a logistic refit on the log odds (Cox).

Where the refit has no solution, all rows get the same value, and so no interval is given.
"""

import numpy as np
from scipy.special import expit, logit

from foldwise.metrics.metric import Sample

# A certain prediction has infinite log odds.
_NEAREST_TO_CERTAIN = 1e-8
_MOST_STEPS = 60


def log_odds(probability: np.ndarray) -> np.ndarray:
    return logit(probability.astype(float).clip(_NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN))


def slope(y: np.ndarray, probability: np.ndarray, sample: Sample) -> np.ndarray:
    odds = log_odds(probability)
    if y.all() or not y.any() or np.ptp(odds) < 1e-9:
        return np.zeros(len(y))
    terms = np.array([np.ones(len(y)), (odds - odds.mean()) / odds.std()])
    overlap = odds[y].min() < odds[~y].max() and odds[~y].min() < odds[y].max()
    coefficients, inverse = logistic_fit(terms, y, sample.weights)
    influence = inverse[1] @ terms * (y - expit(coefficients @ terms)) * len(y)
    return (coefficients[1] + (influence if overlap else 0 * influence)) / odds.std()


def intercept(y: np.ndarray, probability: np.ndarray, sample: Sample) -> np.ndarray:
    """With the slope held at 1. It is positive where the probabilities are too low."""
    if y.all() or not y.any():
        return np.zeros(len(y))
    odds = log_odds(probability)
    (shift,), inverse = logistic_fit(np.ones((1, len(y))), y, sample.weights, odds)
    return shift + inverse[0, 0] * (y - expit(shift + odds)) * len(y)


def logistic_fit(
    terms: np.ndarray, y: np.ndarray, weights: np.ndarray, offset: np.ndarray | float = 0
) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients of ``terms`` (terms, rows), and the inverse of their information."""

    def deviance(coefficients: np.ndarray) -> float:
        odds = coefficients @ terms + offset
        return float(weights @ (np.logaddexp(0, odds) - y * odds))

    coefficients = np.zeros(len(terms))
    for _ in range(_MOST_STEPS):
        chance = expit(coefficients @ terms + offset)
        inverse = np.linalg.pinv(terms * (weights * chance * (1 - chance)) @ terms.T)
        step = inverse @ (terms @ (weights * (y - chance)))
        if (size := np.abs(step).max()) < 1e-10:
            break
        # Far from the solution, Newton's step may overshoot.
        while size > 0.5 and deviance(coefficients + step) > deviance(coefficients):
            step, size = step / 2, size / 2
        coefficients = coefficients + step
    return coefficients, inverse
