"""The half-width that the headline interval should have, before there are any data."""

import math

from scipy.special import ndtri, owens_t, stdtrit

from foldwise.intervals.scales import wilson

# The headline's variance over that of a test set: about 1.3 for a stable learner, 1.8 for a
# tree, and 2 from existing predictions.
_WIDENING = 1.8


def half_width(
    rows: int, metric: str, value: float, prevalence: float | None, level: float
) -> float:
    """For the error, the sensitivity, the specificity, or an AUC whose scores are binormal."""
    spread = value * (1 - value)
    if prevalence is None:
        trials = rows / _WIDENING
    elif metric != "auc":
        trials = rows * (prevalence if metric == "sensitivity" else 1 - prevalence) / _WIDENING
    else:
        # The variance of the share of the other class that a row is rightly ordered against.
        placement = max(spread - 2 * owens_t(ndtri(value), 1 / math.sqrt(3)), 1e-300)
        trials = rows * prevalence * (1 - prevalence) * min(spread / (_WIDENING * placement), 4)
    low, high = wilson(value, stdtrit(rows - 1, (1 + level) / 2) ** 2 / trials)
    return float(high - low) / 2
