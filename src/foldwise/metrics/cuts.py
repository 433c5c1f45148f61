"""How a label follows from the classes' scores, and how to say so."""

from typing import Any, NamedTuple

import numpy as np

from foldwise.errors import InputError
from foldwise.metrics.costs import cheapest, cheapest_cut
from foldwise.wording import quote

# Probabilities that were rounded in a file no longer add up to exactly 1.
_ROUNDING = 0.02


class Cut(NamedTuple):
    words: str | None = None
    threshold: float | None = None


def are_shares(matrix: np.ndarray, whole: float = 1) -> bool:
    """Whether each row's numbers are shares that add up to the whole."""
    if matrix.dtype.kind not in "iuf" or not (matrix >= -1e-9).all():
        return False
    return bool((np.abs(matrix.sum(axis=1) / whole - 1) <= _ROUNDING).all())


def positive_of_two(positive: int | None) -> int:
    """The code of the positive class or, where none is known, of the later one, as is the habit."""
    return 0 if positive == 0 else 1


def checked_threshold(threshold: float) -> float:
    if not 0 < threshold < 1:
        raise InputError(
            f"The threshold {threshold:g} is for a probability. Give a fraction between 0 and 1, "
            "such as 0.2 for 20%."
        )
    return threshold


def at_threshold(predicted: np.ndarray, code: int, threshold: float) -> np.ndarray:
    """The predictions with new labels: this class from the threshold on, else the best other."""
    scores = predicted[1:]
    other = np.where(np.c_[: len(scores)] == code, -np.inf, scores).argmax(axis=0)
    return np.vstack([np.where(scores[code] >= threshold, code, other), scores], dtype=scores.dtype)


def asked_cut(threshold: float, label: Any, noun: str = "probability") -> Cut:
    return Cut(f"A {noun} of at least {threshold:.10g} predicts {quote(label)}.", threshold)


def shortfall(predicted: np.ndarray) -> np.ndarray:
    """How far the score of each row's label lies below its highest."""
    guess, scores = predicted[0].astype(int), predicted[1:]
    return scores.max(axis=0) - scores[guess.clip(0, len(scores) - 1), np.arange(len(guess))]


def shown_cut(predicted: np.ndarray, labels: list[Any], positive: int | None, costs: Any) -> Cut:
    """The rule that these predictions are seen to follow."""
    guess, scores = predicted[0], predicted[1:]
    if not len(scores) or np.isnan(scores).any():
        return Cut("The labels are the learner's own.")
    are_chances, code = scores.min() >= 0 and scores.max() <= 1, positive_of_two(positive)
    if costs is not None and are_chances and (guess == cheapest(costs, scores)).all():
        words = "Each row is given the class of least expected cost"
        if (cut := cheapest_cut(costs, code)) is None:
            return Cut(f"{words}.")
        return Cut(f"{words}: {quote(labels[code])} above a probability of {cut:.3g}.", cut)
    if (shortfall(predicted) > 1e-6).any():
        return Cut("The labels are the learner's own, and not always those of the highest score.")
    noun, cut = ("probability", 0.5) if are_chances else ("score", 0.0)
    if len(scores) == 2 and np.allclose(scores.sum(axis=0), 2 * cut, atol=0.02):
        return Cut(f"A {noun} above {cut:g} predicts {quote(labels[code])}.", cut)
    return Cut(f"Each row is given the class of the highest {noun}.")
