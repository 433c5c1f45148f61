"""Row values of the calibration slope and intercept, from a logistic refit on the log odds (Cox).

Where the refit has no solution, all rows get the same value, and so no interval is given.
A probability of 0 or 1 has no log odds. As in R's rms, such a row does not count.
"""

import numpy as np

from foldwise.metrics.metric import Sample

_MOST_STEPS = 60


def with_odds(probability: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The log odds and the weights, both 0 for a row that does not count."""
    has_odds = (probability > 0) & (probability < 1)
    kept = np.where(has_odds, probability.astype(float), 0.5)
    return np.log(kept / (1 - kept)), weights * has_odds


def expit(odds: np.ndarray) -> np.ndarray:
    """The logistic function. Every start of the workflow would have to load SciPy's."""
    return 1 / (1 + np.exp(-np.maximum(odds, -700)))


def slope(y: np.ndarray, probability: np.ndarray, sample: Sample) -> np.ndarray:
    odds, w = with_odds(probability, sample.weights)
    ones, zeros = odds[y & (w > 0)], odds[~y & (w > 0)]
    if not (len(ones) and len(zeros)) or np.ptp(odds[w > 0]) < 1e-9:
        return np.zeros(len(y))
    centre, spread = odds[w > 0].mean(), odds[w > 0].std()
    terms = np.array([np.ones(len(y)), (odds - centre) / spread])
    if ones.min() >= zeros.max() or zeros.min() >= ones.max():
        # The likelihood rises with the slope for ever. Platt's softened classes give it a top.
        softened = np.where(y, 1 - 1 / (len(ones) + 2), 1 / (len(zeros) + 2))
        return np.full(len(y), logistic_fit(terms, softened, w)[0][1] / spread)
    coefficients, inverse = logistic_fit(terms, y, w)
    influence = inverse[1] @ terms * (y - expit(coefficients @ terms)) * len(y)
    return (coefficients[1] + np.where(w > 0, influence, 0)) / spread


def intercept(y: np.ndarray, probability: np.ndarray, sample: Sample) -> np.ndarray:
    """The intercept with the slope held at 1. It is positive where probabilities are too low."""
    odds, w = with_odds(probability, sample.weights)
    if not (w[y].any() and w[~y].any()):
        return np.zeros(len(y))
    (shift,), inverse = logistic_fit(np.ones((1, len(y))), y, w, odds)
    return shift + np.where(w > 0, inverse[0, 0] * (y - expit(shift + odds)) * len(y), 0)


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
        information = terms * (weights * chance * (1 - chance)) @ terms.T
        # For one term the pseudo-inverse is a division, and would take most of the time.
        is_a_number = len(terms) == 1 and information.all()
        inverse = 1 / information if is_a_number else np.linalg.pinv(information)
        step = inverse @ (terms @ (weights * (y - chance)))
        if (size := np.abs(step).max()) < 1e-10:
            return coefficients + step, inverse
        # Far from the solution, Newton's step may overshoot.
        while size > 0.5 and deviance(coefficients + step) > deviance(coefficients):
            step, size = step / 2, size / 2
        coefficients = coefficients + step
    return coefficients, inverse
