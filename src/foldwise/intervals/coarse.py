"""Predictions that may be a tree's.

A refit of a tree moves whole leaves, which one run of CV cannot show.
Fine scores rule that out. Labels alone do not.
"""

import math

import numpy as np

from foldwise.intervals.limits import Limit
from foldwise.intervals.values import RowValues, first_runs
from foldwise.metrics.cuts import shortfall
from foldwise.splits.schemes import Plan

_FEW_PREDICTED, _FEWEST_LONE_SCORES, _FEWEST_ON_A_GRID = 30, 8, 4
_OFTEN = 0.1
# So many show the pattern, and sorting all would double the time of a large file.
_MOST_SCORES = 50_000
# The normal quantile for 95%, at twice the variance.
_BEYOND_CHANCE = 2.77
_ADVICE = "Use foldwise assess with its own folds, which refits."


def is_coarse(values: RowValues) -> bool:
    """Whether they may be a tree's. Labels count only for a metric of one class, or of scores.

    Those metrics depend most on where the leaves fall.
    """
    metric, scores = values.metric, [first_runs(runs)[0].predicted[-1] for runs in values.sides]
    scores = [side[:: 1 + len(side) // _MOST_SCORES] for side in scores]
    if values.is_difference or metric.needs == "numbers":  # A constant is then a baseline.
        scores = [side for side in scores if np.ptp(side) > 0]
    has_no_scores = len(values.first_run.predicted) == 1
    if not (metric.needs == "numbers" or metric.is_of_events) and (
        has_no_scores or any(len(np.unique(side)) == 2 for side in scores)
    ):
        return metric.is_of_one_class or metric.needs_scores
    return any(map(_are_leaves, scores))


def coarse_limit(plan: Plan, values: RowValues) -> Limit | None:
    metric = values.metric
    is_often_certain = metric.name == "log_loss" and _is_often_certain(values)
    if not (is_coarse(values) or is_often_certain):
        return None
    if metric.needs == "probabilities" or (metric.needs == "chances" and metric.name != "auc"):
        return Limit(
            "coarse_scores",
            "The probabilities are coarse, as a tree's are, and those of a refit can differ by "
            f"more than one run shows. {_ADVICE}",
        )
    run = values.first_run
    if metric.needs == "labels" and _has_another_cut(run.predicted):
        return Limit(
            "coarse_scores",
            "The probabilities are coarse, as a tree's are, and a refit can move many rows across "
            f"the cut at once. {_ADVICE}",
        )
    if metric.needs_scores or metric.positive is None or values.is_difference:
        return None
    said, actual = run.predicted[0] == metric.positive, values.truth[run.rows] == metric.positive
    spread = said.std() * actual.std() / math.sqrt(len(run.rows))
    if abs(np.mean(said & actual) - said.mean() * actual.mean()) <= _BEYOND_CHANCE * spread + 1e-12:
        return Limit(
            "chance_level",
            "These predictions cannot be told from chance, so a refit may lean to any class. "
            + _ADVICE,
        )
    if said.sum() < min(_FEW_PREDICTED, actual.sum() * 3 / 4) and metric.title != "specificity":
        text = f"The class is predicted so seldom that a refit may never predict it. {_ADVICE}"
        return Limit("ignored_class", text, opens_high=False)
    return None


def _has_another_cut(predicted: np.ndarray) -> bool:
    """Whether labels follow a cut other than the likeliest class, which a tree's leaves avoid."""
    if len(predicted) == 1 or len(np.unique(predicted[-1])) <= 2:
        return False
    return bool((shortfall(predicted) > 1e-9).any())


def _is_often_certain(values: RowValues) -> bool:
    """Whether many rows get a probability of 0. Their mistakes then decide the log loss."""
    chances = values.first_run.predicted[1:]
    return bool((chances == 0).any(axis=0).mean() > _OFTEN)


def _are_leaves(scores: np.ndarray) -> bool:
    """Whether few rows have a score of their own, though scores are neither rounded nor votes."""
    levels, sizes = np.unique(scores, return_counts=True)
    # The least size is 1, unless every row has copies.
    if np.sum(sizes == sizes.min()) >= max(len(levels) / 3, _FEWEST_LONE_SCORES):
        return False
    if len(levels) < _FEWEST_ON_A_GRID:
        return True
    return 3 * len(levels) * np.diff(levels).min() < max(np.ptp(levels), np.abs(levels).max())
