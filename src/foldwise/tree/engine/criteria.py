"""What a tree is grown for. A criterion's type picks its code, which is compiled on first use."""

from typing import Any, NamedTuple

import numpy as np

from foldwise.tree.engine.jit import by_type
from foldwise.tree.engine.layout import Growth, Tally

UNKNOWN = -1

# In place of a matrix of costs: every error costs 1.
NO_COSTS = np.empty((0, 0))


class PlainPair(NamedTuple):
    """Two classes, unit weights and Gini impurity."""

    costs: np.ndarray = NO_COSTS


class Pair(NamedTuple):
    """Two classes, with one weight for all the rows of each."""

    costs: np.ndarray
    zero: float
    one: float


class Few(NamedTuple):
    """Up to `MOST_LABELS` classes, with one weight for all the rows of each."""

    costs: np.ndarray
    class_weights: np.ndarray


class Classes(NamedTuple):
    """Any classes and weights."""

    costs: np.ndarray  # for a unit of weight, by true and predicted class


class Squares(NamedTuple):
    """Squared error."""

    y: np.ndarray


class Counts(NamedTuple):
    """Poisson deviance. Exposure has the unit in which the rate of all training rows is 1."""

    rows: np.ndarray  # each one's events c, exposure t, and c·log(c/t)
    weighted: np.ndarray  # its events and exposure, times its training weight
    prior: float  # the weight of one event


@by_type
def summarise(
    criterion: Any,
    entries: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    ones: int,
    tally: Tally,
    node: Any,
) -> tuple[int, float]:
    """Fill the tally, and set the node's prediction and loss. Return its classes and weight.

    ``ones`` is what `best_cut` said of this node. Where it is known, no entry may be read.
    """
    raise NotImplementedError


@by_type
def best_cut(
    criterion: Any,
    entries: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    tally: Tally,
    classes: int,
    total: float,
    distinct: bool,
    growth: Growth,
    bar: float,
) -> tuple[float, int, bool, int]:
    """The new bar, the cut, whether missing values go left, and the rows of class 1 that do.

    A cut is the number of sorted entries that go left. Missing values are tried on the right,
    then alone on the right, then on the left. The last number may be `UNKNOWN`.
    """
    raise NotImplementedError


@by_type
def share_of(criterion: Any, row: int, labels: np.ndarray, weights: Any, tally: Tally) -> Any:
    """The place in a tally that a row adds to, how much it adds, and the row's mass."""
    raise NotImplementedError


@by_type
def try_split(
    criterion: Any, tally: Tally, classes: int, left: float, total: float, entropy: bool, bar: float
) -> float:
    """The bar after the split that sends ``tally.left``, of mass ``left``, left.

    It rises if that split wins.
    """
    raise NotImplementedError


@by_type
def units(criterion: Any, tally: Tally, classes: int, total: float, entropy: bool) -> Any:
    """The scale and offset that turn a fall in impurity into a score in this node."""
    raise NotImplementedError


@by_type
def chance_fall(
    criterion: Any,
    entries: Any,
    labels: Any,
    weights: Any,
    tally: Tally,
    total: float,
    entropy: bool,
) -> float:
    """The fall in impurity to expect if the node's rows are parted at random."""
    raise NotImplementedError


@by_type
def row_loss(criterion: Any, node: Any, labels: np.ndarray, row: int) -> float:
    """What the node's prediction costs for a unit of this row's weight."""
    raise NotImplementedError


@by_type
def class_weight(criterion: Any, label: int) -> float:
    """What each row of a class weighs."""
    raise NotImplementedError


@by_type
def score_counts(criterion: Any, tally: Tally, classes: int, rows: int, total: float) -> float:
    """Gini's score, as `best_cut` has it, if ``tally.left`` counts the rows that go left."""
    raise NotImplementedError
