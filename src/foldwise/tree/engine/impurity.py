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
def score(tally: Tally, classes: int, left: float, total: float, entropy: bool) -> float:
    """The fall in impurity when ``tally.left`` goes left, up to constants of the node."""
    right = total - left
    result = 0.0
    if not entropy:
        for at in range(classes):
            label = tally.present[at]
            part = tally.left[label]
            excess = part * right - (tally.total[label] - part) * left
            result += excess * excess
        return result / (left * right)
    if total < len(tally.xlogx):
        for at in range(classes):
            label = tally.present[at]
            part, rest = tally.left[label], tally.total[label] - tally.left[label]
            result += tally.xlogx[np.int64(part)] + tally.xlogx[np.int64(rest)]
        return result - (tally.xlogx[np.int64(left)] + tally.xlogx[np.int64(right)])
    for at in range(classes):
        label = tally.present[at]
        part, rest = tally.left[label], tally.total[label] - tally.left[label]
        result += part * np.log(max(part, 1) / left) + rest * np.log(max(rest, 1) / right)
    return result


@inline
def unsplit_score(tally: Tally, classes: int, total: float, entropy: bool) -> float:
    """The score of a split that gains nothing."""
    result = 0.0
    for at in range(classes if entropy else 0):
        weight = tally.total[tally.present[at]]
        result += weight * np.log(weight / total)
    return result


@inline
def most_gain(
    tally: Tally, classes: int, left: float, block: float, total: float, entropy: bool
) -> float:
    """A bound on score − `unsplit_score` while ``tally.block`` moves left, in whatever order.

    A class's excess on the left is most extreme if its rows all come first, or last. The fall in
    entropy is at most Pearson's chi-squared.
    """
    result = 0.0
    for at in range(classes):
        label = tally.present[at]
        weight, moving = tally.total[label], tally.block[label]
        excess = tally.left[label] * total - weight * left
        extreme = max(excess + moving * (total - weight), (block - moving) * weight - excess)
        result += extreme * extreme / (weight if entropy else 1.0)
    return result / min(left * (total - left), (left + block) * (total - left - block))


@inline
def bar_above(best: float, total: float, entropy: bool) -> float:
    """What a later split must exceed to replace one that scored ``best``."""
    # Entropy's terms are as large as total·log(total), and the logarithm stays below 40.
    return best + ROUNDING * (40 * total if entropy else best)


@inline
def clear(weights: np.ndarray, tally: Tally, classes: int) -> None:
    for at in range(classes):
        weights[tally.present[at]] = 0.0
