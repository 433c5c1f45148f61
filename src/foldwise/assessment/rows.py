"""Checks of the rows: duplicates, rare classes, and too few to assess."""

import numpy as np
import pandas as pd

from foldwise.assessment.plan import FOLDS
from foldwise.assessment.reading.grid import MIN_ROWS
from foldwise.assessment.wording import count, listing, quote
from foldwise.errors import InputError

_FEW_UNITS = 30


def same_rows(features: pd.DataFrame, target: np.ndarray) -> np.ndarray:
    """A number for each row, in order of first appearance, shared by rows that are all alike."""
    hashes = pd.util.hash_pandas_object(features, index=False).to_numpy()
    return pd.MultiIndex.from_arrays([hashes, target]).factorize()[0]


def look_like_copies(features: pd.DataFrame, same: np.ndarray) -> bool:
    """Whether rows repeat far more often than chance allows.

    Rows of a few coarse values coincide, and will again in new data, so they belong in any fold.
    """
    originals = features.iloc[np.unique(same, return_index=True)[1]]
    shares = [values.value_counts(normalize=True, dropna=False) for _, values in originals.items()]
    chance_pairs = len(originals) ** 2 / 2 * np.prod([np.square(share).sum() for share in shares])
    return max(map(len, shares)) > 20 and chance_pairs < (len(same) - len(originals)) / 10


def duplicates_across(same: np.ndarray, unit: np.ndarray) -> int:
    """The number of rows that repeat an earlier row of another unit."""
    first = np.unique(same, return_index=True)[1]
    return int(np.count_nonzero(unit != unit[first][same]))


def check_enough(target: np.ndarray, labels: list[object] | None, unit: np.ndarray) -> list[str]:
    """Refuse data that cannot be assessed, and warn of rare classes and of few units."""
    if len(target) < MIN_ROWS:
        raise InputError(
            f"there {'is' if len(target) == 1 else 'are'} {count(len(target), 'row')} with a "
            f"target. Nested cross-validation needs at least {MIN_ROWS}."
        )
    if np.ptp(target) == 0:
        only = f"a single class, {quote(labels[0])}" if labels else f"one value, {target[0]:g}"
        raise InputError(
            f"the target has {only}, so there is nothing to predict. Choose another target."
        )
    units, notes = int(unit.max()) + 1, []
    if units < FOLDS:
        raise InputError(
            f"{count(units, 'group')} cannot fill {FOLDS} folds. Use finer groups, or none."
        )
    if units < _FEW_UNITS:
        notes.append(
            f"With only {count(units, 'row' if units == len(unit) else 'group')}, all but the "
            "guaranteed intervals are rough, and may be too narrow."
        )
    if labels:
        sizes = np.bincount(target)
        least = np.clip(len(target) / len(labels) / 4, 2 * FOLDS, 5 * FOLDS)
        rare = [
            f"{quote(label)} ({count(size, 'row')})"
            for label, size in zip(labels, sizes, strict=True)
            if size < least and size < sizes.max() / 2
        ]
        if rare:
            notes.append(
                f"Rare class{'es' * (len(rare) > 1)}: {listing(rare)}. All rows are kept, but some "
                "training sets may lack a rare class, and the overall error says little about it. "
                "Merge classes or collect more rows to change that."
            )
    return notes
