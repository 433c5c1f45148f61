"""Are the rows a series, in which neighbours are alike?

Neighbours are also alike in a table that is merely sorted, so sorting is ruled out first.
"""

import re
from statistics import median

import numpy as np
import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.data.roles import by_times, found_dependent
from foldwise.doubts import evidence, sorting
from foldwise.doubts.evidence import lag_one, means_by, residuals
from foldwise.entries import listed
from foldwise.errors import Doubt
from foldwise.options import Options
from foldwise.splits.dependence import STRETCHES
from foldwise.wording import count, quote, words

CLOCK = re.compile(
    r"(.* )?(date|datetime|time|timestamp|year|quarter|month|week|day|hour|period|step)|t"
)
# A weaker correlation of neighbours moves an error by less than its interval allows for. With no
# clock it must be stronger, since tables often list like cases together.
_ALIKE_IN_TIME, _ALIKE, _WANDERING = 0.3, 0.5, 0.7
# The normal quantile of 0.001.
_BEYOND_CHANCE = 3.09
_ECHO, _FEWEST_MOVES = 0.5, 20
_MOST_ROWS, _MOST_KNOTS, _MOST_LAGS, _LONGEST_CYCLE = 20_000, 20, 30, 60


def order(data: Dataset, options: Options) -> Dataset:
    """Give folds in time to rows whose order matters: a clock's, or else the table's."""
    clocks = [column for column in data.columns + data.others if _is_clock(column, data)]
    clock = next((column for column in clocks if _matters_by(column, data)), None)
    if clock is not None and clock.hasnans:
        raise Doubt(
            "order",
            f"rows that are near in {quote(clock.name)} are alike, as in a series, but it has "
            f"{count(clock.isna().sum(), 'gap')}. To predict ahead, fill in or remove those rows. "
            f"To shuffle the rows, add {options.flag('independent')}.",
        )
    if clock is not None:
        if data.is_ours and len(data.columns) > 1 and clock.name not in listed(options.keep):
            data = data.without([clock.name])
        times, cause = clock, f"Rows that are near in {quote(clock.name)} are alike"
    elif direction := _direction_of_rows(data):
        times = pd.Series(direction * np.arange(len(data.y)), name="rows")
        cause = "Neighbouring rows are alike" + (", with the newest first" if direction < 0 else "")
    else:
        return data
    data.source["time"] = str(times.name)
    done = "the folds follow that order"
    if data.X is None:
        done = "the interval allows for that, which holds if your folds did too"
    text = f"{cause}, as in a series, so {done}."
    return found_dependent(data, by_times(times), "order", text, options)


def _is_clock(column: pd.Series, data: Dataset) -> bool:
    """Whether it holds dates, or numbers named like a time that are sorted or beyond a cycle."""
    is_date = column.name in data.dates
    if evidence.numbers(column) is None or not (is_date or CLOCK.fullmatch(words(column.name))):
        return False
    least = STRETCHES if is_date or sorting.is_sorted(column.dropna()) else _LONGEST_CYCLE + 1
    return column.nunique() >= least and column.isna().mean() < 0.5


def _matters_by(clock: pd.Series, data: Dataset) -> bool:
    rows = np.argsort(clock.to_numpy(float, na_value=np.inf), kind="stable")
    rows = rows[: min(clock.count(), _MOST_ROWS)]
    time = pd.factorize(clock.iloc[rows])[0]
    outcome = evidence.outcomes(data)[rows]
    terms = evidence.as_terms((column for column in data.columns if column is not clock), rows)
    if sorting.is_sorted(clock.dropna()) and 2 * time.max() > len(rows):
        if data.labels and sorting.sorts(data.target[rows], np.zeros_like(rows)):
            return False
    else:  # A date of birth or a model year is a predictor, whose effect is smooth.
        outcome, terms = _less_a_curve(means_by(time, outcome)), means_by(time, terms)
    # A learner could copy from its neighbours. Predictions that are given cannot.
    if data.X is not None and _are_alike(outcome, _ALIKE_IN_TIME):
        return True
    return _are_alike(residuals(outcome, terms), _ALIKE_IN_TIME)


def _direction_of_rows(data: Dataset) -> int:
    """1 for a series, −1 for one with the newest row first, and 0 for any other table."""
    rows = np.arange(min(len(data.y), _MOST_ROWS))
    outcome, terms = evidence.outcomes(data)[rows], evidence.as_terms(data.columns, rows)
    is_alike = data.X is not None and _are_alike(outcome, _ALIKE_IN_TIME)
    if is_alike and (direction := _direction_of_lags(outcome, terms)):
        return direction
    if is_alike and data.labels and _features_wander(data, rows):
        return 1
    if not _are_alike(residuals(outcome, terms), _ALIKE):
        return 0
    named = (c for c in data.columns + data.others if not CLOCK.fullmatch(words(c.name)))
    block = sorting.blocks([c.iloc[rows] for c in named][: evidence.MOST_COLUMNS], data, rows)
    if block is None or sorting.is_a_design(data.columns):
        return 0
    outcome, terms = (part - means_by(block, part)[block] for part in (outcome, terms))
    if any(map(sorting.follows_the_rows, data.columns[: evidence.MOST_COLUMNS])):
        outcome = _less_a_curve(outcome)  # A curve with independent noise is no series.
    if data.labels and not _features_follow(data, rows, block):
        return 0
    return int(_are_alike(residuals(outcome, terms), _ALIKE))


def _direction_of_lags(outcome: np.ndarray, terms: np.ndarray) -> int:
    """Whether a feature repeats the target's moves some rows later, or earlier. Sorting cannot."""
    moves, echoes = (np.diff(part, axis=0) for part in (outcome, terms))
    # A few jumps, between blocks, agree too easily by chance.
    moves, echoes = (
        evidence.standardised(np.sign(part[:, np.count_nonzero(part, axis=0) >= _FEWEST_MOVES]))
        for part in (moves, echoes)
    )
    least = max(_ECHO, 2 * _BEYOND_CHANCE / np.sqrt(len(moves)))
    for lag in range(1, min(_MOST_LAGS, len(moves) // 10) + 1):
        later, earlier = echoes[lag:].T @ moves[:-lag], echoes[:-lag].T @ moves[lag:]
        lead = (np.abs(later) - np.abs(earlier)) / len(moves)
        if np.abs(lead).max(initial=0) > least:
            return 1 if lead.max() > least else -1
    return 0


def _features_wander(data: Dataset, rows: np.ndarray) -> bool:
    """Whether measurements drift within the classes, in more ways than a sort could make them."""
    fine = [column for column in data.columns[: evidence.MOST_COLUMNS] if evidence.is_fine(column)]
    if len(fine) < 2:
        return False
    terms, codes = evidence.as_terms(fine, rows), data.target[rows]
    terms = evidence.standardised(terms - means_by(codes, terms)[codes])
    directions = np.linalg.eigh(terms.T @ terms).eigenvectors
    # The main direction may be a size that the rows are sorted by.
    return median(lag_one(terms @ other) for other in directions.T[-6:-1]) > _WANDERING


def _features_follow(data: Dataset, rows: np.ndarray, block: np.ndarray) -> bool:
    """Runs of a class do no harm unless the features, too, follow their neighbours."""
    codes = np.unique(data.target[rows], return_inverse=True)[1]
    free = evidence.as_terms((c for c in data.columns if not sorting.follows_the_rows(c)), rows)
    free = free - means_by(block, free)[block]
    return max(map(lag_one, (free - means_by(codes, free)[codes]).T), default=0) > _ALIKE


def _are_alike(values: np.ndarray, least: float) -> bool:
    return lag_one(values) > max(least, _BEYOND_CHANCE / np.sqrt(len(values)))


def _less_a_curve(outcome: np.ndarray) -> np.ndarray:
    """What a smooth curve along the rows leaves; nothing, if that is next to nothing."""
    along = np.linspace(-1, 1, len(outcome))
    curve = np.polynomial.chebyshev.chebvander(along, min(_MOST_KNOTS, len(outcome) // 10))
    left = outcome - curve @ np.linalg.lstsq(curve, outcome)[0]
    return left if left.std() > 0.02 * outcome.std() else np.zeros_like(left)
