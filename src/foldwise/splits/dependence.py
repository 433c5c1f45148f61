"""How rows depend on each other. A unit is a row, a group or a time; no split parts a unit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from foldwise.seeds import generator
from foldwise.splits.dealt import dealt, fold_numbers
from foldwise.splits.split import Split

# An assessment's folds, and its stretches of time, which the data must be able to fill.
FOLDS, STRETCHES = 5, 10
FEWEST_SITES = 3


@dataclass(frozen=True, eq=False)
class Dependence:
    """Rows or groups that may be shuffled. ``unit`` numbers each row's unit from 0."""

    unit: np.ndarray
    names: Any = field(default=None, kw_only=True)  # of the groups, in the order of their numbers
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
        return "sites" if self.units < FOLDS else "repeated"

    @property
    def unseen_groups(self) -> np.ndarray | None:
        """In time, each row's group, if the answer is for other groups than these."""
        return None

    def columns(self) -> dict[str, np.ndarray]:
        """What a table of the rows needs, to show how they depend on each other."""
        if self.is_independent:
            return {}
        return {"group": self.unit if self.names is None else np.asarray(self.names)[self.unit]}

    def counts(self) -> dict[str, Any]:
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

    def inside(self, train: np.ndarray) -> "Dependence":
        """What the CV inside a learner keeps to, in these training rows."""
        return self.renumbered(self.unit[train])

    def inner_folds(self, folds: int, seed: int) -> Sequence[Split]:
        """The splits of the CV inside a learner."""
        rows = np.arange(self.rows)
        return dealt(folds, rows, rows, self.unit, generator(seed, "inner folds"))

    def is_kept_by(self, splitter: Any) -> bool:
        """Whether one of scikit-learn's splitters allows for it already."""
        return "Group" in type(splitter).__name__


@dataclass(frozen=True, eq=False)
class Times(Dependence):
    """Times, numbered in order. Several rows may share one."""

    horizon: int = 1  # how many times later a row's target is known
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

    @property
    def gap(self) -> int:
        """The times left out between training and test rows: at least their number's cube root."""
        return max(min(math.ceil(self.units ** (1 / 3) - 1e-9), self.units // 4), self.horizon)

    def columns(self) -> dict[str, np.ndarray]:
        return {"time": self.unit}

    def counts(self) -> dict[str, Any]:
        return {"times": self.units, "gap": self.gap, "horizon": self.horizon}

    def strata(self, classes: np.ndarray) -> None:
        return None

    def last_known(self, values: np.ndarray) -> np.ndarray:
        """Each row's mean value one horizon before. The first times get the overall mean."""
        means = np.bincount(self.unit, values) / np.bincount(self.unit)
        return np.append(np.full(self.horizon, values.mean()), means)[self.unit]

    def in_order(self, rows: np.ndarray) -> np.ndarray:
        return rows[np.argsort(self.unit[rows], kind="stable")]

    def inner_folds(self, folds: int, seed: int) -> Sequence[Split]:
        # A short training set cannot spare a long horizon. That can only harm the tuning.
        return stretches(self.unit, min(self.gap, self.units // 4), folds)

    def outer_folds(self, count: int, ahead: bool, seed: int) -> list[Split]:
        return stretches(self.unit, self.gap, count, ahead)

    def is_kept_by(self, splitter: Any) -> bool:
        return type(splitter).__name__ == "TimeSeriesSplit"


@dataclass(frozen=True, eq=False, kw_only=True)
class Panel(Times):
    """Groups that are followed through time."""

    groups: Dependence
    answer_for: ClassVar[str]  # the option ``units``

    def columns(self) -> dict[str, np.ndarray]:
        return self.groups.columns() | super().columns()

    def counts(self) -> dict[str, Any]:
        return super().counts() | {"groups": self.groups.units, "units": self.answer_for}


class SameUnits(Panel):
    """A panel whose model is for the same groups, later on."""

    answer_for = "same"

    def last_known(self, values: np.ndarray) -> np.ndarray:
        """The last value of each row's own group, where it has one."""
        key = self.groups.unit * self.units + self.unit
        seen, cell = np.unique(key, return_inverse=True)
        last = np.searchsorted(seen, key - self.horizon, "right") - 1
        is_own = (last >= 0) & (seen[last] // self.units == self.groups.unit)
        means = np.bincount(cell, values) / np.bincount(cell)
        return np.where(is_own, means[last], super().last_known(values))


class NewUnits(Panel):
    """A panel whose model is for other groups, later on. No model sees a group that tests it."""

    answer_for = "new"

    @property
    def unseen_groups(self) -> np.ndarray:
        return self.groups.unit

    def inside(self, train: np.ndarray) -> Dependence:
        return self.groups.inside(train)

    def outer_folds(self, count: int, ahead: bool, seed: int) -> list[Split]:
        """Half as many stretches, each for every fold of the groups."""
        fold = fold_numbers(np.zeros(self.groups.units), FOLDS, generator(seed, "panel"))
        fold = fold[self.groups.unit]
        splits = (
            Split(train[fold[train] != at], test[fold[test] == at])
            for train, test in super().outer_folds((count + 1) // 2, ahead, seed)
            for at in range(FOLDS)
        )
        return [split for split in splits if len(split.train) and len(split.test)]


def stretches(time: np.ndarray, apart: int, count: int, ahead: bool = False) -> list[Split]:
    """Test on each stretch of time, and train on both sides of it.

    To predict ``ahead``, test only the later half, and train only on the past.
    """
    times = int(time.max()) + 1
    tested, splits = np.arange(times // 2 if ahead else 0, times), []
    for stretch in np.array_split(tested, min(count, len(tested))):
        train = time < stretch[0] - apart
        if not ahead:
            train |= time > stretch[-1] + apart
        test = (time >= stretch[0]) & (time <= stretch[-1])
        splits.append(Split(np.flatnonzero(train), np.flatnonzero(test)))
    return splits
