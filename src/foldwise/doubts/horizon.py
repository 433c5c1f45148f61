"""How many times later is a row's target known? Until then, no model or baseline may use it."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.signal import correlate

from foldwise.data.dataset import Dataset
from foldwise.data.roles import longest_horizon
from foldwise.doubts.evidence import MOST_COLUMNS, lag_one, numbers, residuals
from foldwise.doubts.folds import leaking_folds
from foldwise.errors import Doubt
from foldwise.options import Options
from foldwise.splits.dependence import Panel, Times
from foldwise.wording import quote

_MOST_TIMES, _PROBES, _FEWEST_VALUES = 50_000, 50, 10
# Correlations: of neighbouring targets that overlap, and of moves a window apart.
_ALIKE, _DEEP = 0.4, 0.3
# In standard errors, for the least of many correlations.
_BEYOND_CHANCE = 4.5


def with_horizon(data: Dataset, options: Options) -> Dataset:
    """Take the horizon on which two signs agree. One alone may be a season or a trailing mean."""
    dependence = data.dependence
    if options.horizon is not None or not isinstance(dependence, Times) or data.labels:
        return data
    add = "add" if options.time is not None else "name the time and add"
    if data.is_survival:
        if data.X is None:
            return data
        raise Doubt(
            "horizon",
            "in time, a training row's event may come after the test rows begin. To train only on "
            f"what was known by then, {add} {options.flag('horizon', 'N')}, where N counts the "
            "distinct times that the longest follow-up spans. To train on each row's whole "
            f"follow-up, {add} {options.flag('horizon', 1)}.",
        )
    target = _series(data.target, dependence)
    longest = min(longest_horizon(dependence), len(target) // 2)
    lag, name = _first_repeat(data, target, longest)
    if lag == 1:
        return data
    overlap, signs = _overlap(target, longest), []
    if lag:
        signs.append(f"the target equals {quote(name)} {lag:,} times later")
    if overlap:
        signs.append(f"targets under {overlap:,} times apart seem to overlap")
    if not signs:
        return data
    cause, horizon = " and ".join(signs), lag or overlap
    if lag != overlap:
        raise Doubt(
            "horizon",
            f"{cause}. If a target is known only so much later, {add} "
            f"{options.flag('horizon', horizon)}. If it is known by the next time, {add} "
            f"{options.flag('horizon', 1)}.",
        )
    text = f"The horizon is {horizon:,}, since {cause}. Override: {options.flag('horizon', 'N')}."
    data = replace(data, dependence=replace(dependence, horizon=horizon))
    return leaking_folds(data.noting("horizon", text))


def _series(values: np.ndarray, dependence: Times) -> np.ndarray:
    """Each time's mean, or NaN. A panel's groups follow each other, further apart than any lag."""
    place, size = dependence.unit, dependence.units
    if isinstance(dependence, Panel):
        place = place + 2 * size * dependence.groups.unit
    is_used = place < _MOST_TIMES
    rows = np.bincount(place[is_used])
    return np.bincount(place[is_used], values[is_used]) / np.where(rows, rows, np.nan)


def _first_repeat(data: Dataset, target: np.ndarray, longest: int) -> tuple[int, object]:
    """The fewest times after which a feature holds the target, and that feature. Or 0 and None."""
    assert isinstance(data.dependence, Times)
    # Rows of different targets, since a common value, such as 0, is repeated by chance.
    values, places = np.unique(target[: len(target) - longest], return_index=True)
    places = np.sort(places[~np.isnan(values)])[:_PROBES]
    later, found = places[:, None] + np.arange(1, longest + 1), []
    for column in data.columns[:MOST_COLUMNS] if data.X is not None else []:
        if (feature := numbers(column)) is None:
            continue
        feature = _series(np.where(np.isfinite(feature), feature, np.nan), data.dependence)
        misses = np.abs(feature[later] - target[places, None])
        equal = np.sum(misses <= 1e-4 * data.target.std(), axis=0)
        is_repeat = (equal >= _FEWEST_VALUES) & (equal >= 0.9 * np.isfinite(misses).sum(axis=0))
        if is_repeat.any():
            found.append((int(is_repeat.argmax()) + 1, column.name))
    return min(found, key=lambda repeat: repeat[0], default=(0, None))


def _overlap(target: np.ndarray, longest: int) -> int:
    """The length of the window that the target sums over, or 0.

    What enters such a window leaves it k times later. So the target's moves have a correlation of
    −1/2 at that lag. Unlike a cycle's, it does not come back.
    """
    known = target[~np.isnan(target)]
    if len(known) < 2 * _FEWEST_VALUES or lag_one(known) < _ALIKE:
        return 0
    if np.mean(np.diff(known) == 0) > 0.5:  # Runs of one value are copies, or a sorted table.
        return 0
    # By rank, so that one spike and its end are no window.
    ranks = pd.Series(np.diff(target)).rank()
    moves = (ranks - ranks.mean()).fillna(0).to_numpy()[:, None]
    # What the two moves before explain is momentum, or a swing that dies away.
    moves = residuals(moves[2:], np.hstack([moves[1:-1], moves[:-2]]))[:, 0]
    lags = correlate(moves, moves)[len(moves) - 1 :] / (moves @ moves or 1)
    at = int(lags[: longest + 1].argmin())
    is_deep = -lags[at] > max(_DEEP, _BEYOND_CHANCE / np.sqrt(len(known)))
    comes_back = np.abs(lags[at + at // 2 + 1 : 4 * at + 1]).max(initial=0) > -lags[at] / 2
    return at if at > 2 and is_deep and not comes_back else 0
