"""How good a split is, and when two splits tie.

A score is a function of exact class weights alone. A search keeps a *bar*, just above the best
score so far, so that rounding never parts equal scores and the first of them wins.
"""

import numpy as np

from foldwise.tree.engine.jit import inline
from foldwise.tree.engine.layout import Tally

# Sixteen units in the last place: more than a score's rounding error.
ROUNDING = 2.0**-48


@inline
def _xlogx(value: float, table: np.ndarray) -> float:
    return table[np.uint64(value)] if value < len(table) else value * np.log(value)


@inline
def score(tally: Tally, classes: int, left: float, total: float, entropy: bool) -> float:
    """The fall in impurity when ``tally.left`` goes left, up to constants of the node."""
    right = total - left
    result = 0.0
    if entropy:
        for at in range(classes):
            label = tally.present[at]
            part = tally.left[label]
            result += _xlogx(part, tally.xlogx) + _xlogx(tally.total[label] - part, tally.xlogx)
        return result - (_xlogx(left, tally.xlogx) + _xlogx(right, tally.xlogx))
    for at in range(classes):
        label = tally.present[at]
        part = tally.left[label]
        excess = part * right - (tally.total[label] - part) * left
        result += excess * excess
    return result / (left * right)


@inline
def bar_above(best: float, tally: Tally, total: float, entropy: bool) -> float:
    """What a later split must exceed to replace one that scored ``best``."""
    return best + ROUNDING * (_xlogx(total, tally.xlogx) if entropy else best)


@inline
def clear_left(tally: Tally, classes: int) -> None:
    for at in range(classes):
        tally.left[tally.present[at]] = 0.0
