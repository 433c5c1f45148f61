"""Which rows each model is trained and tested on. Nothing here looks at the data.

A unit is a row or, with groups, a group; a split never parts a unit. Splits are shuffled and
not stratified, since the intervals assume independent draws.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from foldwise.bound.designs import Blocks, KFold
from foldwise.seeds import generator

FOLDS = 5
PAIRS = tuple(combinations(range(FOLDS), 2))
_HOLDOUTS, _QUICK_HOLDOUTS = 25, 10
_MOST_BLOCKS = 25
_CURVE_SHARES = (1 / 8, 1 / 4, 1 / 2)
_CURVE_REPEATS = 3


@dataclass(frozen=True, eq=False)
class Plan:
    """``unit`` numbers each row's unit from 0. A set of splits is a mask, (splits, rows)."""

    unit: np.ndarray
    seed: int = 0
    quick: bool = False

    @cached_property
    def units(self) -> int:
        return int(self.unit.max()) + 1

    @property
    def repeats(self) -> int:
        """25 up to 100 units and 3 from 500, on a power law between; a fifth of that if quick."""
        usual = 25 * (3 / 25) ** math.log(min(max(self.units, 100), 500) / 100, 5)
        return round(usual / 5 if self.quick else usual)

    @cached_property
    def fold(self) -> np.ndarray:
        """Each row's fold in each repeat, (repeats, rows)."""
        fold = np.empty((self.repeats, self.units), np.int8)
        splits = KFold(FOLDS, self.repeats, seed=self.seed).split(range(self.units))
        for at, (_, test) in enumerate(splits):
            fold[at // FOLDS, test] = at % FOLDS
        return fold[:, self.unit]

    @property
    def block_design(self) -> Blocks:
        """√N blocks, but not so many that testing each on all other rows outweighs the fits."""
        return Blocks(splits=min(math.isqrt(self.units), _MOST_BLOCKS), seed=self.seed)

    @cached_property
    def training(self) -> dict[str, np.ndarray]:
        """The training rows of each kind of split. It is tested on all the other rows."""
        outer = self.fold[:, None] != np.arange(FOLDS)[:, None]
        first, second = np.transpose(PAIRS)
        rng = generator(self.seed, "holdouts")
        holdouts = [
            rng.permutation(self.units) >= max(round(self.units / 10), 1)
            for _ in range(_QUICK_HOLDOUTS if self.quick else _HOLDOUTS)
        ]
        blocks = [
            np.bincount(train, minlength=self.units) > 0
            for train, _ in self.block_design.split(range(self.units))
        ]
        rows = len(self.unit)
        return {
            "outer": outer.reshape(-1, rows),
            "inner": (outer[:, first] & outer[:, second]).reshape(-1, rows),
            "holdout": np.array(holdouts)[:, self.unit],
            "block": np.array(blocks)[:, self.unit],
        }

    def curve_training(self) -> list[np.ndarray]:
        """Smaller training sets for the learning curve: a set of splits for each size."""
        rng = generator(self.seed, "learning curve")
        splits = FOLDS * min(self.repeats, _CURVE_REPEATS)
        ranks = np.array([rng.permutation(self.units) for _ in range(splits)])[:, self.unit]
        sizes = [round(share * self.units) for share in _CURVE_SHARES]
        return [ranks < size for size in sizes if size >= FOLDS]
