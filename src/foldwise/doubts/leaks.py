"""Doubts about columns that may not be known when a prediction is needed."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.doubts.columns import CODE, RUNNING, copies_target, why_not_a_feature
from foldwise.doubts.evidence import differs_by, is_fine, numbers, outcomes
from foldwise.doubts.identifiers import may_identify
from foldwise.entries import listed
from foldwise.errors import Doubt
from foldwise.notes import Note
from foldwise.options import Options
from foldwise.seeds import generator
from foldwise.wording import listing, quote, words

# A column gives away the target if alone it leaves at most this share of the baseline's error.
_GIVEAWAY = 0.05
# With fewer mistakes to save, a good predictor saves them all by chance.
_FEWEST_MISTAKES = 10
_OFTEN_EQUAL = 0.25
_ALONE, _A_TIME = "alone gives away the target", "looks like the time to the event"
_FOLLOW_UP = re.compile(
    r".*\b(follow ?up|(fu|rfs|dfs|pfs|os|s|surv|survival|event) ?(time|days|months|years)"
    r"|(time|days|months|years) (to|until) (event|death|relapse|recurrence|failure|last))\b.*"
)
_DURATION = re.compile(r"time|days|weeks?|months|years|duration|stop")
_EVENT = re.compile(
    r".*\b(f?status|fustat|event|death|dead|died|cens|censor|censored|delta|relapse)\b.*"
)


def giveaway(data: Dataset, options: Options) -> Dataset:
    """A column that predicts the target almost alone, or that is the time to its event."""
    if len(data.columns) < 2:  # A lone column is what the user wants to learn from.
        return data
    found: dict[Any, str] = {}
    for outcome in data.plain_outcomes():
        found |= _telling_columns(outcome, options, data.is_survival)
    if not found:
        return data
    causes, names = (f"{quote(name)} {cause}" for name, cause in found.items()), list(found)
    is_named = isinstance(data.X, pd.DataFrame) and not isinstance(data.X.columns, pd.RangeIndex)
    if not (data.is_survival or is_named):
        # Bare arrays are often simulated, or made for teaching, with classes that lie apart.
        telling = (column for column in data.columns if column.name in found)
        if all(_is_measurement(column, data) for column in telling):
            text = (
                f"{listing(causes)}. Unless that is known when a prediction is needed, the answer "
                f"is far too good. If it is, add {options.flags('keep', names)}."
            )
            return replace(data, notes=[*data.notes, Note("giveaway", text, is_alert=True)])
    instead = ""
    if times := [name for name in names if found[name] == _A_TIME and not data.is_survival]:
        instead = f" To predict the time to the event, add {options.flag('follow_up', times[0])}."
    raise Doubt(
        "giveaway",
        f"{listing(causes)}. What is not known when a prediction is needed makes the answer far "
        f"too good: leave it out with {options.flags('drop', names)}. If it is known by then, add "
        f"{options.flags('keep', names)}.{instead}",
    )


def _telling_columns(data: Dataset, options: Options, is_followed: bool) -> dict[Any, str]:
    """By name, why a column may leak. ``is_followed`` if the target is an event or its time."""
    allowed, halves = _allowed_error(data), _halves(data)
    found = {}
    for column in data.columns:
        if column.name in listed(options.keep):
            continue
        if is_followed and not data.labels and _ends_with_the_follow_up(column, data):
            found[column.name] = "equals the follow-up in many rows, as a second event's time does"
        elif _is_giveaway(column, data, halves, allowed):
            if options.independent and may_identify(column):
                continue  # The user has said that its values will recur.
            found[column.name] = _ALONE
        elif _is_filled_for_one_class(column, data):
            found[column.name] = "is filled in for only one class"
        elif _is_follow_up(column, data):
            found[column.name] = _A_TIME
    return found


def _ends_with_the_follow_up(column: pd.Series, data: Dataset) -> bool:
    if (values := numbers(column)) is None:
        return False
    is_equal = values == data.target
    return bool(is_equal.mean() > _OFTEN_EQUAL and len(np.unique(values[is_equal])) >= 10)


def telling_id(data: Dataset, options: Options) -> Dataset:
    """An ID that a caller's own estimator could learn the target from, as in a sorted table."""
    if data.is_ours or len(data.columns) < 2 or not isinstance(data.X, pd.DataFrame):
        return data
    if not data.dependence.is_independent:
        return data
    for column in data.columns:
        if column.name in listed(options.keep) or why_not_a_feature(column) not in (RUNNING, CODE):
            continue
        tenth = 10 * column.rank(method="first", na_option="top").to_numpy(int) // (len(column) + 1)
        if numbers(column) is not None and differs_by(tenth, outcomes(data), 0.001):
            raise Doubt(
                "telling_id",
                f"{quote(column.name)} looks like an ID, and the target changes with it. If it is "
                f"one, pass {options.flag('drop', column.name)}. If it is a feature, or the "
                f"estimator leaves it out, add {options.flag('keep', column.name)}.",
            )
    return data


def _is_measurement(column: pd.Series, data: Dataset) -> bool:
    return numbers(column) is not None and not column.hasnans and not copies_target(column, data)


def _is_giveaway(
    column: pd.Series, data: Dataset, halves: tuple[np.ndarray, np.ndarray], allowed: float
) -> bool:
    if not data.labels:
        is_found = _predicts(column, data, halves, allowed) or _ranks_alike(column, data)
        # A few levels are no copy of a quantity.
        return is_found and column.nunique() > 20 and not _is_a_lag(column, data)
    if not _predicts(column, data, halves, allowed):
        return False
    if column.hasnans or not is_fine(column):
        return True
    # A measurement that defines the classes parts them exactly. A strong predictor does not.
    changes = np.count_nonzero(np.diff(data.target[np.argsort(column.to_numpy())]))
    return int(changes) < len(data.labels) or _predicts(column, data, halves, allowed / 10)


def _ranks_alike(column: pd.Series, data: Dataset) -> bool:
    """Whether it orders the rows as the target does, as its logarithm would."""
    if (values := numbers(column)) is None or data.dependence.in_time or len(values) < 30:
        return False
    steps = np.diff(values[:2000][np.argsort(data.target[:2000])])
    return bool((steps >= 0).all() or (steps <= 0).all())


def _is_a_lag(column: pd.Series, data: Dataset) -> bool:
    """Whether it holds the targets of other rows, as each store's sales of the day before."""
    if (values := numbers(column)) is None or not data.dependence.in_time:
        return False
    return bool(np.isin(values, data.target).mean() > 0.8 > np.mean(values == data.target))


def _is_filled_for_one_class(column: pd.Series, data: Dataset) -> bool:
    """Whether it is filled for most rows of one class and no other, as a cause of death is."""
    if len(data.labels or []) != 2 or not column.array.isna().any():
        return False
    filled, sizes = np.bincount(data.target[column.notna()], minlength=2), np.bincount(data.target)
    at = filled.argmax()
    chance = (sizes[at] / sizes.sum()) ** filled[at]
    return bool(filled.min() == 0 and 2 * filled[at] > sizes[at] and chance < 1e-6)


def _is_follow_up(column: pd.Series, data: Dataset) -> bool:
    name, is_event = words(column.name), _EVENT.fullmatch(words(data.source.get("target", "")))
    if not (_FOLLOW_UP.fullmatch(name) or (is_event and _DURATION.fullmatch(name))):
        return False
    if not data.labels or len(data.labels) > 3 or numbers(column) is None or column.nunique() < 10:
        return False
    ranks = column.rank().fillna(0).to_numpy()[:, None]
    return column.min() >= 0 and differs_by(data.target, ranks, 0.05 if is_event else 1e-6)


def _allowed_error(data: Dataset) -> float:
    """The mistakes or squared errors that a giveaway may leave, from those of the baseline.

    In time, the baseline may be the last known value.
    """
    target = data.target
    if data.labels:
        mistakes = len(target) - np.bincount(target).max()
        if (last := data.dependence.last_known(target)) is not None:
            mistakes = min(mistakes, np.sum(last != target))
        return _GIVEAWAY * mistakes if mistakes >= _FEWEST_MISTAKES else -1
    guesses = [target.mean(), data.dependence.last_known(target)]
    return _GIVEAWAY**2 * min(np.square(target - x).sum() for x in guesses if x is not None)


def _halves(data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    dependence = data.dependence
    is_first = (generator(0, "giveaway").permutation(dependence.units) % 2 == 0)[dependence.unit]
    return np.flatnonzero(is_first), np.flatnonzero(~is_first)


def _predicts(
    column: pd.Series, data: Dataset, halves: tuple[np.ndarray, np.ndarray], allowed: float
) -> bool:
    """Whether looking up the nearest value in each half of the units predicts the other half."""
    if (keys := numbers(column)) is None:
        keys = pd.factorize(column)[0].astype(float)
        # A label that the other half lacks is likelier to be like other labels than like a gap.
        keys[keys < 0] = np.nan
    keys = np.fmin(np.fmax(keys, -1e300), 1e300)  # A gap becomes the least value.
    target, classes = data.target, len(data.labels or [])
    for known, other in (halves, halves[::-1]):
        known = known[keys[known].argsort()]
        is_new = np.concatenate(([True], keys[known[1:]] != keys[known[:-1]]))
        seen, at = keys[known[is_new]], is_new.cumsum() - 1
        if len(seen) == len(known):
            usual = target[known]
        elif classes:
            pairs, votes = np.unique(at * classes + target[known], return_counts=True)
            pairs = pairs[np.argsort(votes, kind="stable")]
            usual = np.empty(len(seen))
            usual[pairs // classes] = pairs % classes  # A value's commonest class is written last.
        else:
            usual = np.bincount(at, target[known]) / np.bincount(at)
        guess = usual[np.searchsorted((seen[1:] + seen[:-1]) / 2, keys[other])]
        allowed -= np.sum(guess != target[other] if classes else (guess - target[other]) ** 2)
        if not allowed >= 0:
            return False
    return True
