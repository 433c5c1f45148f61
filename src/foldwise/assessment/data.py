"""Data that are ready to be assessed, whether from a file or from a caller's arrays."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from foldwise.assessment.wording import listing, quote
from foldwise.errors import InputError


@dataclass
class Data:
    """``target`` holds numbers: for classes, positions in ``labels``. Learners are given ``y``."""

    X: Any
    y: np.ndarray
    target: np.ndarray
    labels: list[Any] | None
    unit: np.ndarray
    features: list[str]
    warnings: list[str]
    unit_name: str = "group"
    dropped: dict[str, str] = field(default_factory=dict)
    source: dict[str, Any] = field(default_factory=dict)


def encode_target(y: np.ndarray, classes: bool) -> tuple[np.ndarray, list[Any] | None]:
    """The target as numbers, and the sorted labels if it holds classes."""
    try:
        if classes:
            labels, codes = np.unique(y, return_inverse=True)
            return codes, [getattr(label, "item", lambda x=label: x)() for label in labels]
        numbers = y.astype(float)
    except (TypeError, ValueError):
        raise InputError(
            "the target mixes labels of several types. Make them all text."
            if classes
            else "a regressor needs a target of numbers. For classes, use a classifier."
        ) from None
    if not (np.abs(numbers) < 1e70).all():
        raise InputError("the target holds infinite or huge values. Remove or rescale them.")
    return numbers, None


def giveaway_warning(names: list[str], cure: str) -> list[str]:
    if not names:
        return []
    subject = listing(map(quote, names)) + (" alone gives" if len(names) == 1 else " each give")
    return [
        f"{subject} away the target, and {'is' if len(names) == 1 else 'are'} kept. A column that "
        f"is not known at prediction time is a leak, and makes the error far too low: {cure}."
    ]
