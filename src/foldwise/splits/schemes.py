"""Ways to split a data set, each with the way that its held-out predictions are pooled."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations, islice, pairwise
from typing import NamedTuple

import numpy as np

from foldwise.seeds import generator
from foldwise.splits.dealt import fold_numbers
from foldwise.splits.dependence import FOLDS, STRETCHES, Dependence, Times
from foldwise.splits.designs import Blocks, Design, KFold
from foldwise.splits.split import HeldOut, Lazy, Split, places_by

_PAIRS = tuple(combinations(range(FOLDS), 2))
_MOST_BLOCKS = 25
# Of its own training rows, a model predicts so many. More would cost time, and tell little more.
_MOST_RETESTED = 10_000


class Run(NamedTuple):
    """Held-out predictions that are scored together, at most one for each row."""

    rows: np.ndarray
    predicted: np.ndarray
    fold: np.ndarray | None = None  # which model made each, where that is known
    trained: tuple["Run", ...] = ()  # what each model predicts for its own training rows, if asked
    is_of_sites: bool = False  # whether each fold is scored alone, and counts once

    @property
    def folds(self) -> int:
        return 1 if self.fold is None else int(self.fold.max()) + 1

    def of_rows(self, places: np.ndarray) -> "Run":
        """The predictions at these places in the run."""
        fold = None if self.fold is None else self.fold[places]
        return Run(self.rows[places], self.predicted[:, places], fold)

    def each_fold(self) -> list["Run"]:
        assert self.fold is not None
        return [self.of_rows(places)._replace(fold=None) for places in places_by(self.fold)]

    def saying(self, predicted: np.ndarray) -> "Run":
        """The same run with other predictions, taken from a matrix for all rows."""
        trained = tuple(run.saying(predicted) for run in self.trained)
        return self._replace(predicted=predicted[:, self.rows], trained=trained)


# For each of a method's schemes, by its name there.
Runs = Mapping[str, list[Run]]


@dataclass(frozen=True, eq=False)
class Plan:
    """All that the splits of one data set depend on. ``classes`` are the rows' class codes."""

    dependence: Dependence
    classes: np.ndarray | None = None
    seed: int = 0
    quick: bool = False
    # The folds that were dealt so far, since each metric's interval asks for them again.
    dealt: dict["Folds", list[np.ndarray]] = field(default_factory=dict, init=False, repr=False)

    @property
    def strata(self) -> np.ndarray | None:
        return None if self.classes is None else self.dependence.strata(self.classes)

    def held_out(self, tested_units: Iterable[np.ndarray]) -> HeldOut:
        """A split for each mask of the units. Masks take an eighth of row numbers' memory."""
        return HeldOut([mask[self.dependence.unit] for mask in tested_units], self.dependence.rows)


class Scheme(ABC):
    @abstractmethod
    def splits(self, plan: Plan) -> Sequence[Split]: ...

    @property
    def splits_in_a_run(self) -> int:
        return 1

    def pool(self, plan: Plan, tests: list[np.ndarray], predicted: list[np.ndarray]) -> list[Run]:
        """Join the predictions for the splits' test rows into runs."""
        size = self.splits_in_a_run
        starts = range(0, len(tests), size)
        return [pooled(tests[at : at + size], predicted[at : at + size]) for at in starts]


@dataclass(frozen=True)
class Folds(Scheme):
    """Shuffled folds, stratified where they can be. Each repeat is one run."""

    repeats: int = 1
    folds: int = FOLDS

    @property
    def splits_in_a_run(self) -> int:
        return self.folds

    def numbers(self, plan: Plan) -> list[np.ndarray]:
        """For each repeat, each unit's fold."""
        if self not in plan.dealt:
            rng, strata = generator(plan.seed, "dealt", self.folds), plan.strata
            if strata is None:
                strata = np.zeros(plan.dependence.units)
            plan.dealt[self] = [fold_numbers(strata, self.folds, rng) for _ in range(self.repeats)]
        return plan.dealt[self]

    def splits(self, plan: Plan) -> HeldOut:
        return plan.held_out(fold == at for fold in self.numbers(plan) for at in range(self.folds))


@dataclass(frozen=True)
class PairsOfFolds(Scheme):
    """Leave out each pair of folds. For each repeat and fold, the other folds' CV is one run."""

    repeats: int

    def splits(self, plan: Plan) -> HeldOut:
        repeats = Folds(self.repeats).numbers(plan)
        return plan.held_out((fold == i) | (fold == j) for fold in repeats for i, j in _PAIRS)

    def pool(self, plan: Plan, tests: list[np.ndarray], predicted: list[np.ndarray]) -> list[Run]:
        runs, fits = [], zip(tests, predicted, strict=True)
        for numbers in Folds(self.repeats).numbers(plan):
            fold = numbers[plan.dependence.unit]
            without = np.empty((FOLDS, len(predicted[0]), len(fold)), predicted[0].dtype)
            for (i, j), (rows, said) in zip(_PAIRS, fits, strict=False):
                without[i][:, rows] = without[j][:, rows] = said
            for left_out in range(FOLDS):
                rows = np.flatnonzero(fold != left_out)
                runs.append(Run(rows, without[left_out][:, rows], fold[rows]))
        return runs


@dataclass(frozen=True)
class Holdouts(Scheme):
    """Each split tests on a random share of the units."""

    count: int
    share: float

    def splits(self, plan: Plan) -> HeldOut:
        rng, units = generator(plan.seed, "holdouts"), plan.dependence.units
        tested = max(round(units * self.share), 1)
        return plan.held_out(rng.permutation(units) < tested for _ in range(self.count))


@dataclass(frozen=True)
class PairedHalves(Scheme):
    """Halve the units ``pairs`` times, and make ``count`` holdouts within each half.

    A holdout tests this ``share`` of all the units, and trains on the rest of its half.
    """

    pairs: int
    count: int
    share: float

    def splits(self, plan: Plan) -> Sequence[Split]:
        rng = generator(plan.seed, "halves")
        unit, units = plan.dependence.unit, plan.dependence.units
        tested, roles = max(round(units * self.share), 1), []
        for _ in range(self.pairs):
            for half in rng.permutation(units)[: units // 2 * 2].reshape(2, -1):
                for _ in range(self.count):
                    role = np.zeros(units, np.int8)
                    role[rng.permutation(half)] = 1 + (np.arange(len(half)) < tested)
                    roles.append(role)
        return Lazy(roles, lambda role: Split(*(np.flatnonzero(role[unit] == k) for k in (1, 2))))


@dataclass(frozen=True)
class Guaranteed(Scheme):
    """Splits that ignore the classes, as a guarantee needs: folds, or disjoint training blocks."""

    blocks: bool

    def design(self, plan: Plan) -> Design:
        if not self.blocks:
            return KFold(FOLDS, seed=plan.seed)
        # √N blocks, but not so many that testing each on all other rows outweighs the fits.
        return Blocks(splits=min(math.isqrt(plan.dependence.units), _MOST_BLOCKS), seed=plan.seed)

    def splits(self, plan: Plan) -> HeldOut:
        units = plan.dependence.units
        splits = self.design(plan).split(range(units))
        return plan.held_out(np.bincount(test, minlength=units) > 0 for _, test in splits)


@dataclass(frozen=True)
class Stretches(Scheme):
    """Stretches of time, which together make one run."""

    ahead: bool
    count: int = STRETCHES

    def splits(self, plan: Plan) -> list[Split]:
        assert isinstance(plan.dependence, Times)
        return plan.dependence.outer_folds(self.count, self.ahead, plan.seed)

    def pool(self, plan: Plan, tests: list[np.ndarray], predicted: list[np.ndarray]) -> list[Run]:
        return [pooled(tests, predicted)]


class Sites(Scheme):
    """Leave out one group at a time."""

    def splits(self, plan: Plan) -> HeldOut:
        return HeldOut(places_by(plan.dependence.unit), plan.dependence.rows)

    def pool(self, plan: Plan, tests: list[np.ndarray], predicted: list[np.ndarray]) -> list[Run]:
        return [pooled(tests, predicted)._replace(is_of_sites=True)]


@dataclass(frozen=True, eq=False)
class Listed(Scheme):
    """A user's own splits. A run ends where a row would be tested again."""

    listed: Sequence[Split]

    def splits(self, plan: Plan) -> Sequence[Split]:
        return self.listed

    def pool(self, plan: Plan, tests: list[np.ndarray], predicted: list[np.ndarray]) -> list[Run]:
        starts, tested = [0], np.zeros(plan.dependence.rows, bool)
        for at, test in enumerate(tests):
            if tested[test].any():
                starts.append(at)
                tested[:] = False
            tested[test] = True
        return [pooled(tests[a:b], predicted[a:b]) for a, b in pairwise([*starts, len(tests)])]


def pooled(tests: Sequence[np.ndarray], predicted: Sequence[np.ndarray]) -> Run:
    fold = np.repeat(np.arange(len(tests)), list(map(len, tests)))
    return Run(np.concatenate(tests), np.concatenate(predicted, axis=1), fold)


def run_schemes(
    schemes: Mapping[str, Scheme],
    plan: Plan,
    predict: Callable[[Iterable[Split]], Iterable[np.ndarray]],
) -> Runs:
    """``predict`` gets all the splits in one call, so that it can share them among cores."""
    splits = {name: scheme.splits(plan) for name, scheme in schemes.items()}
    predicted, runs = iter(list(predict(chain(*splits.values())))), {}
    for name, scheme in schemes.items():
        tests = [split.test for split in splits[name]]
        runs[name] = scheme.pool(plan, tests, list(islice(predicted, len(tests))))
    return runs


class AllRows(Scheme):
    """The final model, which predicts its own training rows."""

    def splits(self, plan: Plan) -> list[Split]:
        return [Split(np.arange(plan.dependence.rows), np.flatnonzero(_retested(plan)))]


@dataclass(frozen=True)
class WithTraining(Scheme):
    """The runs of ``scheme``, each with `Run.trained`, which shows how closely its models fit."""

    scheme: Scheme

    def splits(self, plan: Plan) -> Sequence[Split]:
        retested = _retested(plan)

        def with_training(split: Split) -> Split:
            return Split(split.train, np.append(split.test, split.train[retested[split.train]]))

        return Lazy(self.scheme.splits(plan), with_training)

    def pool(self, plan: Plan, tests: list[np.ndarray], predicted: list[np.ndarray]) -> list[Run]:
        held_out = [split.test for split in self.scheme.splits(plan)]
        parts = list(zip(map(len, held_out), tests, predicted, strict=True))
        runs = self.scheme.pool(plan, held_out, [said[:, :end] for end, _, said in parts])
        trained = (Run(rows[end:], said[:, end:]) for end, rows, said in parts)
        return [run._replace(trained=tuple(islice(trained, run.folds))) for run in runs]


def _retested(plan: Plan) -> np.ndarray:
    """A mask of the rows that a model predicts if it trained on them. All models share it."""
    return generator(plan.seed, "retested").permutation(plan.dependence.rows) < _MOST_RETESTED
