"""Where the data cannot support an end of an interval, or either."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from foldwise.intervals.scales import is_positive_loss
from foldwise.intervals.values import RowValues, first_runs, row_means, row_values
from foldwise.metrics.metric import SQUARED
from foldwise.notes import Note
from foldwise.splits.dependence import FEWEST_SITES, FOLDS
from foldwise.splits.schemes import Plan
from foldwise.wording import listing

OPEN_END = "An open end"
# A jackknife has failed where one block makes more than this share of its variance.
_MOST_OF_A_BLOCK = 0.8


class Limit(NamedTuple):
    """Why an end is open, and what would help. The ends are those of the mean row value."""

    code: str
    text: str
    opens_low: bool = True
    opens_high: bool = True


def limit_notes(limits: Mapping[str, Limit | None]) -> list[Note]:
    """A note for each limit, from the metrics' limits by title. The first metric's is an alert."""
    notes, lead = [], next(iter(limits.values()))
    for limit in filter(None, dict.fromkeys(limits.values())):
        titles = listing(title for title in limits if limits[title] == limit)
        lack = "No interval" if limit.opens_low and limit.opens_high else OPEN_END
        notes.append(Note(limit.code, f"{lack} for the {titles}. {limit.text}", limit == lead))
    return notes


def no_variance(plan: Plan, values: RowValues) -> Limit | None:
    """The limit where the rows cannot show how much the metric varies, by any method."""
    dependence, counted, least = plan.dependence, values.counted, FEWEST_SITES
    unit, noun = dependence.unit[counted], f"{dependence.noun}s"
    if dependence.in_time and len(unit):
        tested = dependence.unit[np.isfinite(values.first[0])]
        unit, noun = (unit - tested.min()) * FOLDS // (np.ptp(tested) + 1), "fifths of the time"
    elif values.weights is not None and not values.is_of_sites:
        least = least if values.weights.all() else FOLDS
    if np.count_nonzero(np.bincount(unit)) < least:
        return Limit("few_tested", f"It rests on under {least} tested {noun}. Test more.")
    if values.is_difference or not (values.metric.by_jackknife or values.metric.ideal is not None):
        return None
    runs = values.first[np.isfinite(values.first).any(axis=1)]
    squares = np.square(runs - np.nanmean(runs, axis=1, keepdims=True))
    totals = np.nansum(squares, axis=1)
    is_flat = totals <= 1e-20 * np.nansum(np.square(runs), axis=1)
    if values.metric.by_jackknife:
        if not values.is_of_sites:
            is_flat |= np.nanmax(squares, axis=1) > _MOST_OF_A_BLOCK * totals
        if not is_flat.any():
            return None
        text = "It changes with no part of the rows, or with just one. Choose a smoother metric."
        return Limit("unsteady_metric", text)
    text = "The probabilities are constant, or part the classes exactly, so no refit is defined."
    return Limit("unsteady_metric", text) if is_flat.any() else None


def one_row_decides(plan: Plan, values: RowValues) -> Limit | None:
    """An open end if one row makes most of the loss: nothing shows how large the next may be."""
    if values.metric.range[1] < math.inf or not is_positive_loss(values):
        return None
    losses = row_means(values.first)
    if values.metric.name == "r2":  # In its own values, a wild target cancels itself.
        first = {"first": first_runs(values.sides[0])}
        losses = row_means(row_values(SQUARED, values.truth, first, values.weights).first)
    if 2 * np.nanmax(losses) <= np.nansum(losses):
        return None
    steadier = "brier" if values.metric.needs_scores else "mae"
    advice = "" if values.metric.name == steadier else f", or use the metric {steadier}"
    return Limit(
        "heavy_tails",
        "One row makes over half of the loss, so the data set no limit on how bad it may be. "
        f"Check that row{advice}.",
        opens_low=False,
    )
