"""Schemes whose models predict their own training rows, which shows how closely each one fits."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from foldwise.seeds import generator
from foldwise.splits.schemes import Plan, Run, Scheme
from foldwise.splits.split import Lazy, Split

# More would cost time and memory, and tell little more.
_MOST_ROWS = 10_000


class AllRows(Scheme):
    """The final model."""

    def splits(self, plan: Plan) -> list[Split]:
        return [Split(np.arange(plan.dependence.rows), np.flatnonzero(_retested(plan)))]


@dataclass(frozen=True)
class WithTraining(Scheme):
    """The runs of ``scheme``, each with `Run.trained`."""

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
    return generator(plan.seed, "retested").permutation(plan.dependence.rows) < _MOST_ROWS
