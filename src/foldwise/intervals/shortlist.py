"""Which candidates could be the best.

Each is tested against a soft minimum of the others, which needs no correction for their number
(after Zhang, Lee and Lei, 2024). A unit has no say in the weights that it is scored by.
"""

import numpy as np
from scipy.special import stdtrit

from foldwise.intervals.winner import pooled_units
from foldwise.seeds import generator
from foldwise.splits.schemes import Plan

# In standard errors. A harder minimum would find more, but make the test too bold.
_HARDNESS = 4


def beaten(plan: Plan, losses: np.ndarray, widening: float, level: float) -> np.ndarray:
    """A mask of the candidates.

    ``losses`` is (candidates, rows), with NaN where a row is not tested. ``widening`` is the
    standard error of a difference, over that of a test set.
    """
    tested = np.isfinite(losses).all(axis=0)
    unit = pooled_units(plan, tested, generator(plan.seed, "shortlist"))
    losses = losses[:, tested] / (np.ptp(losses[:, tested]) or 1)
    units, means = int(unit.max()) + 1, losses.mean(axis=1, keepdims=True)
    parts = np.array([np.bincount(unit, excess) for excess in losses - means])
    parts *= np.sqrt(units / (units - 1)) / len(unit)
    products = parts @ parts.T
    of_pairs = products.diagonal() + products.diagonal()[:, None] - 2 * products
    of_pairs = of_pairs[of_pairs > 1e-12 * products.max()]
    if not len(of_pairs) or widening == np.inf:
        return np.zeros(len(losses), bool)
    without_unit = (means - parts) / np.sqrt(np.median(of_pairs) / 2)
    weights = np.exp(-np.minimum(_HARDNESS * (without_unit - without_unit.min(axis=0)), 600))
    shares = parts + means / units
    gaps = shares - _sums_of_others(weights * shares) / _sums_of_others(weights)
    noise = widening * np.sqrt(units * gaps.var(axis=1, ddof=1))
    return gaps.sum(axis=1) > stdtrit(units - 1, (1 + level) / 2) * noise + 1e-9


def _sums_of_others(values: np.ndarray) -> np.ndarray:
    """Those before and those after, since the total less its largest part would be all rounding."""
    padded = np.pad(values, ((1, 1), (0, 0)))
    return padded.cumsum(axis=0)[:-2] + padded[::-1].cumsum(axis=0)[::-1][2:]
