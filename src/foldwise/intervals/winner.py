"""What picking the best of many adds to its score, and which candidates could be the best.

Each bootstrap sample of the units picks a winner, which is then scored on the units not drawn
(BBC-CV; Tsamardinos and others, 2018).
"""

import numpy as np
from scipy.special import stdtrit

from foldwise.intervals.method import Method
from foldwise.intervals.values import variances_of_means
from foldwise.seeds import generator
from foldwise.splits.schemes import Plan

_DRAWS = 1000
# More units are pooled at random into this many, which leaves the variance of a mean as it is.
_MOST_UNITS = 2000
# In standard errors, times the root of the number of steered trials. It is empirical.
_LUCK_OF_STEERING = 0.3
# In standard errors. A harder minimum would find more, but make the test too bold.
_HARDNESS = 4


class Picks:
    """``gains`` is (candidates, rows): the larger the better, and NaN where a row is not tested."""

    def __init__(self, plan: Plan, gains: np.ndarray) -> None:
        rng, self._tested = generator(plan.seed, "winner"), np.isfinite(gains).all(axis=0)
        self._unit = pooled_units(plan, self._tested, rng)
        sizes = np.bincount(self._unit)
        slots = rng.integers(len(sizes), size=(_DRAWS, len(sizes))) + len(sizes) * np.c_[:_DRAWS]
        drawn = np.bincount(slots.ravel(), minlength=slots.size).reshape(slots.shape)
        drawn = drawn[(drawn == 0).any(axis=1)]
        self._weights = (drawn == 0) / ((drawn == 0) @ sizes)[:, None]
        self._sums = np.array([np.bincount(self._unit, rows[self._tested]) for rows in gains])
        totals = drawn.astype(float) @ self._sums.T
        # The first of those that only rounding tells apart, so that processors agree.
        best = totals.max(axis=1, keepdims=True)
        self._picked = (totals >= best - 1e-9 * np.abs(best)).argmax(axis=1)

    def shift(self, winner: int) -> float:
        """The picks' mean gain less the winner's, on the units not drawn.

        It is paired, and so exactly 0 where the same candidate always wins.
        """
        total = 0.0
        for other in sorted(set(self._picked.tolist()) - {winner}):
            weights = self._weights[self._picked == other].sum(axis=0)
            total += weights @ (self._sums[other] - self._sums[winner])
        return float(total / len(self._picked))


def steered_shift(
    plan: Plan, gains: np.ndarray, winner: int, blind: list[int], steered: int
) -> float:
    """As `Picks.shift`, where scores on these rows led to all candidates but the ``blind`` ones.

    The units that a bootstrap leaves out have then had their say. So it corrects the best blind
    candidate, and the winner's lead over that one counts only beyond what steering finds by luck.
    """
    first = int(np.nanmean(gains[blind], axis=1).argmax())
    lead = gains[[winner]] - gains[blind[first]]
    se = np.sqrt(variances_of_means(lead, plan.dependence.independent_part)[0])
    luck = np.clip(np.nanmean(lead), 0, _LUCK_OF_STEERING * np.sqrt(steered) * se)
    return Picks(plan, gains[blind]).shift(first) - float(luck)


def pooled_units(plan: Plan, tested: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each tested row, its independent part, numbered from 0."""
    unit = np.unique(plan.dependence.independent_part[tested], return_inverse=True)[1]
    return rng.permutation(unit.max() + 1)[unit] % _MOST_UNITS


def level_of_each(method: Method, level: float, candidates: int) -> float:
    """The level at which the intervals of all pairs hold at once (Bonferroni).

    All pairs count, since the data choose the one that the others are held against. For nested CV
    they count twice: its width is noisy, and at 95% it told two coins apart 6% of the time.
    """
    pairs = max(candidates * (candidates - 1) // 2, 1)
    return 1 - (1 - level) / (pairs * (2 if method.has_noisy_width else 1))


def beaten(plan: Plan, losses: np.ndarray, widening: float, level: float) -> np.ndarray:
    """A mask of the candidates that cannot be the best.

    Each is tested against a soft minimum of the others, which needs no correction for their number
    (after Zhang, Lee and Lei, 2024). A unit has no say in the weights that it is scored by.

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
    """For each row, the sum of the others. The total less its largest part would be rounding."""
    padded = np.pad(values, ((1, 1), (0, 0)))
    return padded.cumsum(axis=0)[:-2] + padded[::-1].cumsum(axis=0)[::-1][2:]
