"""Rates at which tail probabilities fall, for a loss in [0, 1]: a tail is at most exp(−rate)."""

import math
from collections.abc import Callable


def kl(x: float, r: float) -> float:
    """The relative entropy of a coin with bias ``x`` to one with bias ``r``."""
    return max(_term(x, r, x - r) + _term(1 - x, 1 - r, r - x), 0.0)


def random_rate(x: float, r: float, size: float, splits: float) -> float:
    """The least of ``size·kl(u, r) + splits·kl(x, u)`` over u.

    The data move the all-splits estimate from r to u, and the draw of splits moves it on to x.
    """
    if r in (0, 1) or x == r:
        return splits * kl(x, r)

    def falling(u: float) -> bool:
        log_odds_ratio = math.log(u) - math.log(r) + math.log1p(-r) - math.log1p(-u)
        return size * abs(log_odds_ratio) * u * (1 - u) < splits * abs(x - u)

    # The sum is convex in u, so it falls on the way from r to x until its least value.
    u = boundary(falling, r, x)
    return size * kl(u, r) + splits * kl(x, u)


def boundary(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """The first float, on the way from ``inside`` to ``outside``, at which ``holds`` fails.

    Neither end is tried. Plain bisection spares the command the import of scipy.
    """
    while (middle := (inside + outside) / 2) not in (inside, outside):
        if holds(middle):
            inside = middle
        else:
            outside = middle
    return outside


def _term(x: float, r: float, gap: float) -> float:
    """x·ln(x/r), accurate also where the two are close, as they are for a huge N."""
    if x == 0:
        return 0.0
    if r == 0:
        return math.inf
    return x * (math.log1p(gap / r) if abs(gap) < r / 2 else math.log(x) - math.log(r))
