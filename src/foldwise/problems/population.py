"""Anything that gives a sample, and new rows on which to score the model of that sample."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

_FEWEST_NEW, _MOST_NEW = 5000, 100_000


class Rows(NamedTuple):
    x: Any
    y: np.ndarray
    groups: np.ndarray | None = None


class Population(Protocol):
    classes: bool  # or else the target is a quantity
    timed: bool  # whether a sample's rows are a series in time

    def draw(self, rng: np.random.Generator, n: int) -> Rows:
        """``n`` rows and then the new ones, which share no group with them.

        ``groups`` numbers those of the first ``n`` from 0.
        """


@dataclass
class Distribution:
    """New rows come from a second draw, which is another set of groups, or another series."""

    sample: Callable[[np.random.Generator, int], Rows]
    classes: bool
    timed: bool = False
    # Where independent rows can be had, they score a model more precisely.
    fresh: Callable[[np.random.Generator, int], Rows] | None = None

    def draw(self, rng: np.random.Generator, n: int) -> Rows:
        drawn, new = self.sample(rng, n), (self.fresh or self.sample)(rng, new_rows(n))
        return Rows(np.vstack([drawn.x, new.x]), np.concatenate([drawn.y, new.y]), drawn.groups)


def new_rows(n: int) -> int:
    """So many new rows that their noise is small beside that of any estimate from ``n`` rows."""
    return min(max(10 * n, _FEWEST_NEW), _MOST_NEW)
