"""Where the data cannot support an end of an interval, or either."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from foldwise.intervals.scales import is_positive_loss
from foldwise.intervals.values import RowValues, first_runs, row_means, row_values
from foldwise.metrics.metric import SQUARED
from foldwise.notes import Note
from foldwise.splits.schemes import Plan
from foldwise.wording import listing

OPEN_END = "An open end"


class Limit(NamedTuple):
    """Why an end is open, and what would help. The ends are those of the mean row value."""

    code: str
    text: str
    opens_low: bool = True
    opens_high: bool = True


def limit_notes(limits: Mapping[str, Limit | None]) -> list[Note]:
    """From each metric's limit, by its title. Those of the first, the headline, are alerts."""
    notes, lead = [], next(iter(limits.values()))
    for limit in filter(None, dict.fromkeys(limits.values())):
        titles = listing(title for title in limits if limits[title] == limit)
        lack = "No interval" if limit.opens_low and limit.opens_high else OPEN_END
        notes.append(Note(limit.code, f"{lack} for the {titles}. {limit.text}", limit == lead))
    return notes


def one_row_decides(plan: Plan, values: RowValues) -> Limit | None:
    """Nothing then shows how large the next such loss may be."""
    if values.metric.range[1] < math.inf or not is_positive_loss(values):
        return None
    losses = row_means(values.first)
    if values.metric.name == "r2":  # In its own values, a wild target cancels itself.
        first = {"first": first_runs(values.sides[0])}
        losses = row_means(row_values(SQUARED, values.truth, first).first)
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
