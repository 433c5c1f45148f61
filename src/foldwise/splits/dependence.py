"""How rows depend on each other. A unit is a row, a group or a time; no split parts a unit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from foldwise.seeds import generator
from foldwise.splits.dealt import dealt
from foldwise.splits.split import Split

# An assessment's folds, and its stretches of time, which the data must be able to fill.
FOLDS, STRETCHES = 5, 10


@dataclass(frozen=True, eq=False)
class Dependence:
    """Rows or groups that may be shuffled. ``unit`` numbers each row's unit from 0."""

    unit: np.ndarray
    in_time: ClassVar[bool] = False

    @property
    def rows(self) -> int:
        return len(self.unit)

    @cached_property
    def units(self) -> int:
        return int(self.unit.max()) + 1

    @property
    def noun(self) -> str:
        return "row" if self.units == self.rows else "group"

    @property
    def is_independent(self) -> bool:
        return self.noun == "row"

    @property
    def independent_part(self) -> np.ndarray:
        """For each row, the part of the data that it lies in. Parts are independent."""
        return self.unit

    @property
    def usual_method(self) -> str:
        return "repeated"

    def counts(self) -> dict[str, int]:
        """What a result says of it."""
        return {} if self.is_independent else {"groups": self.units}

    def strata(self, classes: np.ndarray) -> np.ndarray | None:
        """Each unit's class, if folds can be stratified: where no unit mixes classes."""
        strata = np.empty(self.units, np.intp)
        strata[self.unit] = classes
        return strata if (strata[self.unit] == classes).all() else None

    def last_known(self, values: np.ndarray) -> np.ndarray | None:
        """For each row, the latest of these values that is known when it is predicted."""
        return None

    def in_order(self, rows: np.ndarray) -> np.ndarray:
        """Training rows as a learner should see them."""
        return rows

    def renumbered(self, unit: np.ndarray) -> Self:
        """The same kind of dependence, for some of the rows."""
        return replace(self, unit=np.unique(unit, return_inverse=True)[1])

    def inner_folds(self, folds: int, seed: int) -> Sequence[Split]:
        """For the CV inside a learner."""
        rows = np.arange(self.rows)
        return dealt(folds, rows, rows, self.unit, generator(seed, "inner folds"))

    def is_kept_by(self, splitter: Any) -> bool:
        """Whether one of scikit-learn's splitters allows for it already."""
        return "Group" in type(splitter).__name__


class Times(Dependence):
    """Times, numbered in order. Several rows may share one."""

    in_time = True

    @property
    def noun(self) -> str:
        return "time"

    @property
    def independent_part(self) -> np.ndarray:
        """A stretch is long enough to count as independent of the next."""
        return self.unit * STRETCHES // self.units

    @property
    def usual_method(self) -> str:
        return "forward"

    def counts(self) -> dict[str, int]:
        return {"times": self.units, "gap": gap(self.units)}

    def strata(self, classes: np.ndarray) -> None:
        return None

    def last_known(self, values: np.ndarray) -> np.ndarray:
        """The mean at the time before. The first time has none, and gets the overall mean."""
        means = np.bincount(self.unit, values) / np.bincount(self.unit)
        return np.append(values.mean(), means)[self.unit]

    def in_order(self, rows: np.ndarray) -> np.ndarray:
        return rows[np.argsort(self.unit[rows], kind="stable")]

    def inner_folds(self, folds: int, seed: int) -> Sequence[Split]:
        return stretches(self.unit, folds)

    def is_kept_by(self, splitter: Any) -> bool:
        return type(splitter).__name__ == "TimeSeriesSplit"


def gap(times: int) -> int:
    """How many times are left out between training and test rows: the cube root, rounded up."""
    return min(math.ceil(times ** (1 / 3) - 1e-9), times // 4)


def stretches(time: np.ndarray, count: int = STRETCHES, ahead: bool = False) -> list[Split]:
    """Test on each stretch of time, and train on both sides of it.

    To predict ``ahead``, test only the later half, and train only on the past.
    """
    times = int(time.max()) + 1
    tested, apart, splits = np.arange(times // 2 if ahead else 0, times), gap(times), []
    for stretch in np.array_split(tested, min(count, len(tested))):
        train = time < stretch[0] - apart
        if not ahead:
            train |= time > stretch[-1] + apart
        test = (time >= stretch[0]) & (time <= stretch[-1])
        splits.append(Split(np.flatnonzero(train), np.flatnonzero(test)))
    return splits
