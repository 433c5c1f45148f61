"""Bounds on the distance from a CV error to a risk, and their inversions.

They hold for independent, identically distributed rows, any learner, any loss in [A, B], and
splits chosen without looking at the data. The manuscript has the proofs.
"""

import math
from dataclasses import dataclass
from typing import Any, Literal

from foldwise.bound import rates
from foldwise.bound.splits import resolve
from foldwise.checks import LARGEST_COUNT, between, loss_limits, within
from foldwise.errors import InputError
from foldwise.splits.designs import Design, Layout, SingleSplit, layout_of

Target = Literal["learner", "models"]
Range = tuple[float, float]

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Guarantee:
    """How close the CV error, the plain mean of the splits' errors, is to the risk ``of``."""

    _layout: Layout
    of: Target = "learner"
    loss_range: Range = (0.0, 1.0)

    def __post_init__(self) -> None:
        if self.of not in ("learner", "models"):
            raise InputError(f"of must be 'learner' or 'models', not {self.of!r}.")

    @property
    def effective_size(self) -> float:
        """The number of independent losses that would give the same Hoeffding bound."""
        return self._layout.effective_size if self.of == "learner" else float(self._layout.n_test)

    def hoeffding(self, epsilon: float) -> float:
        """A bound on P(|CV error − risk| ≥ epsilon) that holds whatever the risk is. At most 1."""
        gap = _scaled_gap(epsilon, self.loss_range)
        return min(2 * math.exp(-2 * self.effective_size * gap * gap), 1.0)

    def kl(self, epsilon: float, risk: float) -> float:
        """The same for a learner whose risk is ``risk``. Never above `hoeffding`."""
        if self.of == "models":
            raise InputError(
                "The risk of the fitted models varies with the data, so no bound can assume its "
                "value. Leave the risk out, for the Hoeffding form, or use the interval."
            )
        gap, r = _scaled_gap(epsilon, self.loss_range), self._scaled(risk, "The risk")
        ends = [min(max(x, 0), 1) for x in (r - gap, r + gap) if -_ROUNDING <= x <= 1 + _ROUNDING]
        return min(math.fsum(math.exp(-self._rate(x, r)) for x in ends), 1.0)

    def interval(self, error: float, level: float = 0.95) -> Range:
        """The kl interval around a CV error. It holds the risk with probability ≥ ``level``."""
        x = self._scaled(error, "The CV error")
        # The splits' tails are joined by convexity, at a cost of e, or by a union bound.
        cost = min(math.e, self._layout.splits) if self.of == "models" else 1
        limit = math.log(2 * cost / (1 - between(level, "The level", 0, 1)))
        lower, upper = (rates.boundary(lambda r: self._rate(x, r) <= limit, x, e) for e in (0, 1))
        low, high = self.loss_range
        return low + lower * (high - low), high if upper == 1 else low + upper * (high - low)

    def _rate(self, x: float, r: float) -> float:
        layout = self._layout
        if layout.random and self.of == "learner":
            return rates.random_rate(x, r, layout.n / (layout.n_train + 1), layout.splits)
        return self.effective_size * rates.kl(x, r)

    def _scaled(self, value: float, name: str) -> float:
        low, high = self.loss_range
        return (within(value, name, low, high) - low) / (high - low)


def guarantee(
    design: Any, n: int, *, of: Target = "learner", loss_range: Range = (0, 1)
) -> Guarantee:
    """What cross-validation of ``n`` points can promise.

    Parameters
    ----------
    design : splitter, int or iterable of (training rows, test rows)
        A design of this package, whose splits are never listed; a number of folds; a
        scikit-learn splitter; or any splits that were chosen without looking at the data.
    n : int
        The number of points.
    of : {"learner", "models"}
        The risk to bound: the learner's mean risk over training sets of the design's size,
        or the mean risk of the very models that cross-validation fits.
    loss_range : (float, float)
        The least and the greatest loss that can occur.

    Returns
    -------
    Guarantee
        With ``effective_size``, ``hoeffding(epsilon)``, ``kl(epsilon, risk)`` and
        ``interval(error, level)``.
    """
    return Guarantee(resolve(design, n)[1], of, loss_limits(loss_range))


def required_n(
    design: Design,
    epsilon: float,
    delta: float = 0.05,
    *,
    risk: float | None = None,
    of: Target = "learner",
    loss_range: Range = (0, 1),
) -> int:
    """The least N from which on P(|CV error − risk| ≥ epsilon) ≤ delta is guaranteed.

    It inverts the Hoeffding form, or the kl form if ``risk`` is given. Where no N is enough,
    as for the learner's risk under k-fold, an `InputError` says so.
    """
    if not isinstance(design, Design):
        raise InputError("required_n needs a design of foldwise.bound, such as Blocks(n_train=50).")
    delta, limits = between(delta, "delta", 0, 1), loss_limits(loss_range)

    def bound(layout: Layout) -> float:
        promise = Guarantee(layout, of, limits)
        return promise.hoeffding(epsilon) if risk is None else promise.kl(epsilon, risk)

    def enough(n: int) -> bool:
        try:
            # The number of √N blocks drops at each square. All else only improves with N.
            layouts = [layout_of(design, size) for size in (n, (math.isqrt(n) + 1) ** 2)]
        except InputError:
            return False
        return max(map(bound, layouts)) <= delta

    too_few, plenty = 1, math.isqrt(LARGEST_COUNT)
    if (best := bound(layout_of(design, plenty))) > delta:
        raise InputError(
            f"No number of points is enough for {design}: its bound stays at {best:.3g}, above "
            f"{delta:g}. Use Blocks(n_train), whose number of splits grows with the data."
        )
    while plenty - too_few > 1:
        middle = (too_few + plenty) // 2
        too_few, plenty = (too_few, middle) if enough(middle) else (middle, plenty)
    return plenty


def invalid_printed_bound(
    n: int, n_train: int, epsilon: float, *, loss_range: Range = (0, 1)
) -> float:
    """Formula (15) of Bontempi and Birattari. NOT VALID: true probabilities can exceed it."""
    layout = layout_of(SingleSplit(n_train), n)
    gap = _scaled_gap(epsilon, loss_limits(loss_range))
    sizes = (layout.n // layout.n_train, layout.n_test)
    return sum(math.exp(-2 * gap * gap * size) for size in sizes)


def _scaled_gap(epsilon: float, loss_range: Range) -> float:
    return between(epsilon, "epsilon", 0, math.inf) / (loss_range[1] - loss_range[0])
