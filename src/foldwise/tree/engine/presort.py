"""Each feature is sorted once. Folds filter these lists and splits partition them, in order."""

import numpy as np

from foldwise.tree.engine.jit import inline, kernel
from foldwise.tree.engine.layout import DISTINCT, MISSING_RANK, RANK_SHIFT, TIED


@inline
def row_of(entry: int) -> int:
    return (entry & 0xFFFFFFFF) >> 1


@inline
def rank_of(entry: int) -> int:
    return entry >> RANK_SHIFT


@kernel
def pack(values: np.ndarray, order: np.ndarray, labels: np.ndarray, entries: np.ndarray) -> int:
    """Fill one feature's ``entries``, given the ``order`` of its values, and return its kind."""
    kind = DISTINCT
    rank = 0
    previous = np.nan
    for at in range(len(order)):
        row = order[at]
        value = values[row]
        if np.isnan(value):
            rank = MISSING_RANK
        elif value == previous:
            kind = TIED
        else:
            rank += 1
        previous = value
        entries[at] = rank << RANK_SHIFT | row << 1 | labels[row] & 1
    return kind
