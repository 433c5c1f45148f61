"""A cost for each kind of mistake: a row for each true class, a column for each predicted one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from foldwise.errors import InputError
from foldwise.metrics.metric import Metric
from foldwise.wording import listing, quote


def is_by_kind(cost: Any) -> bool:
    """Whether it is given as fn and fp, which mean nothing without a positive class."""
    return isinstance(cost, Mapping) or (isinstance(cost, str) and "=" in cost)


def cost_matrix(cost: Any, labels: list[Any], positive: int | None) -> np.ndarray:
    size = len(labels)
    try:
        if is_by_kind(cost) and positive is not None:
            if isinstance(cost, str):
                cost = [part.replace(" ", "").lower().split("=") for part in cost.split(",")]
            kinds = {"tn": 0, "fp": 1, "fn": 1, "tp": 0} | dict(cost)
            sides = (np.arange(size) == positive).astype(int)
            cost = np.reshape(list(kinds.values()), (2, 2))[np.ix_(sides, sides)]
        elif isinstance(cost, str):
            cost = [row.split(",") for row in cost.split(";")]
        elif isinstance(cost, pd.DataFrame) and set(cost) == set(labels):
            cost = cost.loc[labels, labels]
        matrix = np.array(cost, float)
    except (TypeError, ValueError, KeyError):
        matrix = np.empty(0)
    if matrix.shape != (size, size) or not np.isfinite(matrix).all():
        raise InputError(
            "Give the cost as fn=5,fp=1, with a positive class if there are more than two. Or give "
            f"a {size} × {size} matrix, with ';' between rows: a row for each true class "
            f"and a column for each predicted one, in the order {listing(map(quote, labels))}."
        )
    return matrix


def cost_metric(matrix: np.ndarray) -> Metric:
    return Metric(
        "cost",
        "labels",
        lambda truth, guess: matrix[truth, guess.astype(int)],
        (min(matrix.min(), 0), matrix.max()),
        title="mean cost",
    )


def cheapest_cost_metric(matrix: np.ndarray) -> Metric:
    """The cost of the cheapest decisions, where the learner's own labels serve other metrics."""
    return replace(
        cost_metric(matrix),
        needs="probabilities",
        loss=lambda truth, shares: matrix[truth, cheapest(matrix, shares)],
    )


def regret_of(matrix: np.ndarray) -> np.ndarray:
    """What each mistake costs beyond the right answer."""
    return matrix - matrix.diagonal()[:, None]


def suits_a_tree(regret: np.ndarray) -> bool:
    """A tree is grown for costs only if every class has a mistake to avoid, and none to seek."""
    return bool(regret.min() >= 0 and regret.any(axis=1).all())


def cheapest_cut(matrix: np.ndarray, positive: int) -> float | None:
    """Of two classes, the probability above which the positive one is the cheaper guess."""
    regret = regret_of(matrix)
    if len(matrix) != 2 or regret.min() < 0 or not regret.any():
        return None
    return float(regret[1 - positive, positive] / regret.sum())


def cheapest(matrix: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The class of least expected cost, from a row of probabilities for each class."""
    # Rounded, so that a tie goes to the first class on every processor.
    return np.round(matrix.T @ shares[: len(matrix)] / (np.abs(matrix).max() or 1), 12).argmin(0)
