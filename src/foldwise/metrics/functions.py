"""A user's own function of a row's truth and prediction, as a metric."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from foldwise.errors import InputError
from foldwise.metrics.metric import Metric

Function = Callable[..., Any]


def losses(function: Function, truth: np.ndarray, guess: np.ndarray) -> np.ndarray:
    """The function gets whole columns if it gives a loss for each row, and else row by row."""
    with suppress(Exception):
        values = np.asarray(function(truth.copy(), guess.copy()), float)
        if values.shape == truth.shape:
            return values
    return np.array([float(function(*row)) for row in zip(truth, guess, strict=True)])


def function_metric(
    function: Function, name: str, truths: np.ndarray | None, scored: int | None = None
) -> Metric:
    """It gets ``truths`` for the classes, and the probability of the class ``scored``."""

    def loss(truth: np.ndarray, guess: np.ndarray) -> np.ndarray:
        if truths is not None:
            truth = truths[truth]
            guess = truths[guess.astype(int)] if scored is None else guess[scored].astype(float)
        try:
            values = losses(function, truth, guess)
        except Exception as error:
            raise InputError(
                f"The metric {name} failed ({type(error).__name__}: {error}). It must take one "
                "row's truth and prediction, and return that row's loss."
            ) from error
        if not np.isfinite(values).all():
            raise InputError(f"The metric {name} gave NaN or infinity. Make it finite in each row.")
        return values

    needs: Any = "numbers"
    if truths is not None:
        needs = "labels" if scored is None else "probabilities"
    return Metric(name, needs, loss, (-math.inf, math.inf), title=f"mean {name}")
