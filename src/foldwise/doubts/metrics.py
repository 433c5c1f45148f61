"""Doubts about what to measure: the positive class, and what a user's function expects."""

import re
import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.doubts.evidence import words
from foldwise.errors import Doubt, InputError
from foldwise.metrics.functions import Arguments, Function, is_of_a_sample, losses, parameters
from foldwise.options import Options
from foldwise.wording import listing, quote

# In each pair, the words for the class to find, and those for the other.
_OPPOSITES = (
    ("1 t yes y positive pos + present", "0 -1 f no n negative neg - absent"),
    ("case abnormal malignant disease diseased sick ill", "control normal benign healthy well"),
    ("dead died death deceased event", "alive lived survived living censored"),
    ("spam fraud", "ham legit legitimate"),
)
# Names of a function's second parameter. Neither y_pred nor p says which it is.
_OF_PROBABILITIES = re.compile(r"(.* )?(probs?|probas?|probabilit(y|ies)|risks?|scores?)( .*)?")
_OF_LABELS = re.compile(r"(.* )?(labels?|class(es)?)( .*)?")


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
    flags = " or ".join(options.flag("positive", label) for label in labels[:4])
    return Doubt(
        "positive_class",
        f"{what} depends on which class is the one to find, and the labels do not say. "
        f"Add {flags}.",
    )


def arguments_of(
    function: Function, name: str, data: Dataset, positive: int | None, has_probabilities: bool
) -> Arguments:
    """Labels or probabilities: as the name of its second parameter says, or as it behaves."""
    if not data.labels:
        return Arguments()
    labels, scored = pd.Series(data.labels).to_numpy(), int(positive != 0)
    said = words("".join(parameters(function)[1:2]))
    says_probabilities = bool(_OF_PROBABILITIES.fullmatch(said))
    if len(labels) > 2:
        return Arguments(labels, slice(None) if says_probabilities else None)
    of_probabilities = Arguments(1 * (np.arange(2) == scored), scored)
    if _OF_LABELS.fullmatch(said) or not (has_probabilities or says_probabilities):
        return Arguments(labels)
    if (truths := _probability_truths(function, data.labels, scored)) is not None:
        return Arguments(truths, scored)
    if says_probabilities:
        return of_probabilities
    if is_of_a_sample(function, *of_probabilities.trial(data.target, is_right=False)):
        raise Doubt(
            "function_takes",
            f"The function {name} scores a whole sample, and runs on labels and on probabilities "
            "alike. Say which it takes: name its second parameter 'labels' or 'probabilities', or "
            "wrap it in make_scorer with a response_method.",
        )
    return Arguments(labels)


def _probability_truths(function: Function, labels: list[Any], scored: int) -> np.ndarray | None:
    """If the function is one of a probability, the truth that it takes for each of two classes.

    One of labels fails on a probability, ignores it, or is linear in it, as 5·y·(1 − p) is.
    """
    grid = np.array([0.001, 0.03, 0.2, 0.4, 0.6, 0.8, 0.97, 0.999])
    for truths in (np.array(labels), 1 * (np.arange(2) == scored)):
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            curves = [losses(function, truths[[code] * len(grid)], grid) for code in (0, 1)]
            rises = [curve[-1] - curve[0] for curve in curves]
            lines = [np.interp(grid, grid[[0, -1]], curve[[0, -1]]) for curve in curves]
            if rises[scored] < 0 < rises[1 - scored] and not np.allclose(curves, lines):
                return truths
    return None


def spelt(label: Any) -> str:
    """A label without what only its spelling adds, so that TRUE, 1 and 1.0 are one."""
    text = str(label).strip().casefold().removesuffix(".0")
    return {"true": "1", "false": "0"}.get(text, text)
