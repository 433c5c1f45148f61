"""What one kind of experiment draws."""

from dataclasses import asdict, dataclass
from functools import cached_property
from numbers import Real
from typing import Any

from foldwise.entries import whole
from foldwise.errors import InputError
from foldwise.experiments.procedure import Procedure
from foldwise.learners.catalogue import Learner
from foldwise.problems.spec import ProblemSpec, read_problem

MOST_POINTS = 1_000_000
# The inputs of one experiment then take 800 MB.
_MOST_VALUES = 100_000_000
# Other learners are timed.
_TREE_SECONDS_PER_VALUE = 2e-7


@dataclass(frozen=True)
class Setting:
    # Anything that `read_problem` takes. It is kept as text.
    problem: Any
    p: float
    n_train: int
    n_test: int

    def __post_init__(self) -> None:
        if isinstance(self.p, bool) or not isinstance(self.p, Real) or not 0 <= self.p <= 1:
            raise InputError(f"p is {self.p!r}, but it is a probability: give a number in [0, 1].")
        # Equal settings must have equal names, since the name seeds the data.
        object.__setattr__(self, "p", abs(float(self.p)))
        for size in ("n_train", "n_test"):
            object.__setattr__(self, size, whole(size, getattr(self, size), 1, MOST_POINTS))
        object.__setattr__(self, "problem", self.spec.text)
        if self.spec.name == "gaussians" and not 0 < self.p <= 0.5:
            raise InputError(
                f"p is {self.p}, but for gaussians it is the Bayes risk: give a number in (0, 0.5]."
            )
        if self.values > _MOST_VALUES:
            raise InputError(
                f"One experiment would draw {self.values:,} numbers, and the limit is "
                f"{_MOST_VALUES:,}: lower n_train, n_test or the number of features."
            )

    @cached_property
    def spec(self) -> ProblemSpec:
        return read_problem(self.problem)

    @property
    def values(self) -> int:
        """How many input values an experiment draws."""
        return (self.n_train + self.n_test) * self.spec.features

    @property
    def name(self) -> str:
        return f"{self.spec.key}_p{self.p}_train{self.n_train}_test{self.n_test}"

    def check_folds(self, folds: int) -> None:
        if whole("folds", folds, 2, MOST_POINTS) > self.n_train:
            raise InputError(
                f"n_train is {self.n_train}, fewer points than the {folds} folds: "
                f"raise n_train to {folds} or more, or lower folds."
            )

    def procedure(
        self, learner: Learner, folds: int, seed: int, fold_trees: bool = False
    ) -> Procedure:
        """The tree paper's experiment, with this learner. ``fold_trees`` adds that test error."""
        fitter = "fit_own_trees" if self.spec.is_code else "fit_trees"
        if not learner.is_tree:
            fitter = "fit_estimators"
        settings = {"setting": asdict(self), "learner": learner.described(), "folds": folds}
        return Procedure(
            "foldwise.experiments.samples:draw",
            f"foldwise.experiments.{fitter}:fit",
            "foldwise.experiments.samples:sample",
            settings | {"seed": seed} | ({"fold_trees": True} if fold_trees else {}),
            own_code=() if learner.is_named or learner.is_command else (learner.recipe.path,),
            own_data=(self.spec.name,) if self.spec.is_file else (),
            values=self.values,
            seconds=self.values * _TREE_SECONDS_PER_VALUE * (2 if fold_trees else 1),
            fits_trees=learner.is_tree,
        )


def training_size(total: int, train: int, test: int) -> int:
    """How many of ``total`` points train at the ratio ``train``:``test``."""
    return round(total * train / (train + test))
