"""Doubts about what to measure: the positive class, and what a user's function expects."""

import re
from contextlib import suppress
from typing import Any

import numpy as np

from foldwise.doubts.evidence import words
from foldwise.errors import Doubt, InputError
from foldwise.metrics.functions import Function, losses
from foldwise.options import Options
from foldwise.wording import listing, quote

# In each pair, the words for the class to find, and those for the other.
_OPPOSITES = (
    ("1 t yes y positive pos + present", "0 -1 f no n negative neg - absent"),
    ("case abnormal malignant disease diseased sick ill", "control normal benign healthy well"),
    ("dead died death deceased event", "alive lived survived living censored"),
    ("spam fraud", "ham legit legitimate"),
)
_TRIAL_ROWS = 200


def positive_class(labels: list[Any], asked: Any) -> int | None:
    """The code of the class that was named or, of two, of the one that the labels mark."""
    if asked is not None:
        for form in (str, spelt):
            found = [code for code, label in enumerate(labels) if form(label) == form(asked)]
            if len(found) == 1:
                return found[0]
        raise InputError(
            f"The positive class {quote(asked)} is not in the target. Choose among "
            f"{listing(map(quote, labels))}."
        )
    if len(labels) != 2:
        return None
    for code, (label, other) in enumerate((labels, labels[::-1])):
        if re.fullmatch(rf"(no|not|non) ?{re.escape(words(label))}", words(other)):
            return code
        for finds, others in _OPPOSITES:
            if spelt(label) in finds.split() and spelt(other) in others.split():
                return code
    return None


def which_is_positive(what: str, labels: list[Any], options: Options) -> Doubt:
    flags = " or ".join(options.flag("positive", label) for label in labels)
    return Doubt(
        "positive_class",
        f"{what} depends on which class is the one to find, and the labels do not say. "
        f"Add {flags}.",
    )


def probability_truths(function: Function, labels: list[Any], scored: int) -> np.ndarray | None:
    """If the function is one of a probability, the truth that it takes for each of two classes.

    One of labels fails on a probability, ignores it, or is linear in it, as 5·y·(1 − p) is.
    """
    grid = np.array([0.001, 0.03, 0.2, 0.4, 0.6, 0.8, 0.97, 0.999])
    for truths in (np.array(labels), 1 * (np.arange(2) == scored)):
        with suppress(Exception), np.errstate(all="ignore"):
            curves = [losses(function, truths[[code] * len(grid)], grid) for code in (0, 1)]
            rises = [curve[-1] - curve[0] for curve in curves]
            lines = [np.interp(grid, grid[[0, -1]], curve[[0, -1]]) for curve in curves]
            if rises[scored] < 0 < rises[1 - scored] and not np.allclose(curves, lines):
                return truths
    return None


def whole_sample(function: Function, name: str, truth: np.ndarray, guess: np.ndarray) -> None:
    """A function for the RMSE runs on single rows too, and would silently give the MAE."""
    truth, guess = truth[:_TRIAL_ROWS], guess[:_TRIAL_ROWS]
    differs = False
    with suppress(Exception), np.errstate(all="ignore"):
        whole = np.asarray(function(truth.copy(), guess.copy()), float)
        rows = losses(function, truth, guess)
        agrees = np.isclose(whole, [rows.mean(), rows.sum()], atol=0, equal_nan=True)
        differs = whole.ndim == 0 and not agrees.any()
    if differs:
        raise Doubt(
            "whole_sample",
            f"The function {name} scores a whole sample: the mean of its values for single rows is "
            "another number. Give the metric's name, such as 'rmse', or return each row's loss.",
        )


def spelt(label: Any) -> str:
    """A label without what only its spelling adds, so that TRUE, 1 and 1.0 are one."""
    text = str(label).strip().casefold().removesuffix(".0")
    return {"true": "1", "false": "0"}.get(text, text)
