"""Doubts about what a user's function expects: labels or probabilities."""

import re
import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.errors import Doubt
from foldwise.metrics.cuts import positive_of_two
from foldwise.metrics.functions import Arguments, Function, is_of_a_sample, losses, parameters
from foldwise.wording import words

# Names of a function's second parameter. Neither y_pred nor p says which it is.
_OF_PROBABILITIES = re.compile(r"(.* )?(probs?|probas?|probabilit(y|ies)|risks?|scores?)( .*)?")
_OF_LABELS = re.compile(r"(.* )?(labels?|class(es)?)( .*)?")


def arguments_of(
    function: Function, name: str, data: Dataset, positive: int | None, has_probabilities: bool
) -> Arguments:
    """Labels or probabilities: as the name of its second parameter says, or as it behaves."""
    if not data.labels:
        return Arguments()
    labels, scored = pd.Series(data.labels).to_numpy(), positive_of_two(positive)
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
