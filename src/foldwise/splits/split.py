"""A split, and sets of splits that take little memory."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np


class Split(NamedTuple):
    """Row numbers. A row counts as often as it is listed."""

    train: np.ndarray
    test: np.ndarray


def split_key(split: Split) -> str:
    """The same on any machine."""
    rows = np.concatenate([[len(split.train)], *split]).astype("<i8")
    return hashlib.sha256(rows.tobytes()).hexdigest()[:16]


def hold_out(test: Any, n: int) -> Split:
    """Test on some of ``n`` rows, given as numbers, a mask or a slice, and train on the others."""
    tested = np.zeros(n, bool)
    tested[test] = True
    return Split((~tested).nonzero()[0], tested.nonzero()[0])


@dataclass(frozen=True, eq=False)
class HeldOut(Sequence[Split]):
    """The splits that hold out each of ``tests``. A split's rows are listed only when asked for."""

    tests: Sequence[Any]
    n: int

    def __len__(self) -> int:
        return len(self.tests)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return HeldOut(self.tests[at], self.n)
        return hold_out(self.tests[at], self.n)


@dataclass(frozen=True, eq=False)
class Lazy(Sequence[Split]):
    """A split for each of ``seeds``, which is made only when asked for."""

    seeds: Sequence[Any]
    make: Callable[[Any], Split]

    def __len__(self) -> int:
        return len(self.seeds)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return Lazy(self.seeds[at], self.make)
        return self.make(self.seeds[at])


def places_by(code: np.ndarray) -> list[np.ndarray]:
    """For each code that occurs, where it does."""
    places = np.split(np.argsort(code, kind="stable"), np.bincount(code).cumsum()[:-1])
    return [rows for rows in places if len(rows)]


def fold_of_each_row(splits: Sequence[Split], n: int) -> np.ndarray | None:
    """Each row's fold, or None unless the splits test each of ``n`` rows just once."""
    tests = [test for _, test in splits]
    if not tests or not np.array_equal(np.sort(tested := np.concatenate(tests)), np.arange(n)):
        return None
    return np.repeat(np.arange(len(tests)), list(map(len, tests)))[tested.argsort()]


def striped(n: int, folds: int) -> HeldOut:
    """Row i is in fold ``i % folds``. For simulated rows, whose order is random already."""
    return HeldOut([slice(fold, n, folds) for fold in range(min(folds, n))], n)
