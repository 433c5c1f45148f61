"""What one kind of experiment draws. The Snakefile imports this, so it needs no numpy."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import cast

from foldwise.errors import InputError

MOST_POINTS = 1_000_000


@dataclass(frozen=True)
class Setting:
    problem: str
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

    @property
    def name(self) -> str:
        return f"{self.problem}_p{self.p}_train{self.n_train}_test{self.n_test}"

    def check_folds(self, folds: int) -> None:
        if whole("folds", folds, 2, MOST_POINTS) > self.n_train:
            raise InputError(
                f"n_train is {self.n_train}, fewer points than the {folds} folds: "
                f"raise n_train to {folds} or more, or lower folds."
            )


def whole(name: str, value: object, least: int, most: int) -> int:
    """``value`` as an int, if it is a whole number in the range."""
    number = int(value) if isinstance(value, float) and value.is_integer() else value
    is_whole = isinstance(number, Integral) and not isinstance(number, bool)
    if is_whole and least <= (result := int(cast(int, number))) <= most:
        return result
    raise InputError(f"{name} is {value!r}: give a whole number from {least} to {most:,}.")
