"""Row values of the C-index: the share of pairs in which the row with the earlier event has the
higher risk. Equal risks count half, and two events at one time make no pair.
"""

import numpy as np

from foldwise.metrics.censoring import life_table
from foldwise.metrics.influence import share_of_pairs
from foldwise.metrics.metric import Sample
from foldwise.splits.split import places_by


def harrell(truth: np.ndarray, risk: np.ndarray, sample: Sample) -> np.ndarray:
    return _concordance(truth, risk, 1.0 * truth["event"], sample)


def uno(until: float, truth: np.ndarray, risk: np.ndarray, sample: Sample) -> np.ndarray:
    """A pair counts for those like it that censoring hid, if its event came by ``until``."""
    table = life_table(truth, sample.weights)
    counts = (truth["event"] & (truth["time"] <= until)) / table.uncensored()[table.place] ** 2
    return _concordance(truth, risk, counts, sample)


def has_timed_pairs(truth: np.ndarray, fold: np.ndarray) -> bool:
    """Whether, in some fold, a row outlasts another's event."""
    turn, last = _turns(truth), np.zeros(fold.max() + 1, int)
    np.maximum.at(last, fold, turn)
    return bool((truth["event"] & (turn < last[fold])).any())


def _turns(truth: np.ndarray) -> np.ndarray:
    """The order in which the rows end."""
    return 2 * np.unique(truth["time"], return_inverse=True)[1] + ~truth["event"]


def _concordance(
    truth: np.ndarray, risk: np.ndarray, counts: np.ndarray, sample: Sample
) -> np.ndarray:
    """``counts`` says how much a pair counts in which this row is the earlier one."""

    def pairs_of(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        turn, level = _turns(truth[rows]), np.unique(risk[rows], return_inverse=True)[1]
        sides = sample.weights[rows] * counts[rows], sample.weights[rows]
        pairs, tied, right = (
            counts[rows] * later + earlier
            for later, earlier in (
                _pairs_within(np.zeros_like(level), turn, *sides),
                _pairs_within(level, turn, *sides),
                _rightly_ordered(level, turn, *sides),
            )
        )
        return right + tied / 2, pairs

    # With no pair in any fold, as in leave-one-out, the risks can only be pooled.
    folds = [np.arange(len(truth))]
    if sample.fold is not None and has_timed_pairs(truth, sample.fold):
        folds = places_by(sample.fold)
    return share_of_pairs(pairs_of, folds, sample.weights)


def _pairs_within(
    group: np.ndarray, turn: np.ndarray, early: np.ndarray, late: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the ``late`` weight of its group's later rows, and the ``early`` weight of its
    earlier ones.
    """
    turns = turn.max() + 1
    cells, cell = np.unique(group * turns + turn, return_inverse=True)
    first = np.searchsorted(cells, turns * np.arange(group.max() + 2))
    early, late = (np.append(0, np.bincount(cell, side).cumsum()) for side in (early, late))
    return late[first[group + 1]] - late[cell + 1], early[cell] - early[first[group]]


def _rightly_ordered(
    risk: np.ndarray, turn: np.ndarray, early: np.ndarray, late: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """As `_pairs_within`, for the later rows with lower risks and the earlier ones with higher.

    It is a merge sort run backwards, in O(n log n): the rows stay in order of time, while their
    ranks of risk are halved again and again, and each pair is counted when it is parted.
    """
    if not risk.any():
        return np.zeros(len(turn)), np.zeros(len(turn))
    # Ties in time go by rising risk and ties in risk by time, so neither is ever counted.
    by_risk = np.argsort(risk * (turn.max() + 1) + turn)
    size = 1 << (len(turn) - 1).bit_length()
    groups = np.append(np.argsort(turn[by_risk], kind="stable"), np.arange(len(turn), size))[None]
    early, late = (np.append(side[by_risk], np.zeros(size - len(turn))) for side in (early, late))
    later, earlier = np.zeros((2, size))
    while half := groups.shape[1] // 2:
        is_high = groups & half > 0
        high, low = groups[is_high], groups[~is_high]
        later[high] += (late[groups] * ~is_high)[:, ::-1].cumsum(axis=1)[:, ::-1][is_high]
        earlier[low] += (early[groups] * is_high).cumsum(axis=1)[~is_high]
        groups = np.concatenate([low, high]).reshape(-1, half)
    rank = np.argsort(by_risk)
    return later[rank], earlier[rank]
