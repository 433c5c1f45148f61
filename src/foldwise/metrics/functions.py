"""A user's own function of the truth and the prediction, as a metric."""

import math
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np

from foldwise.errors import InputError
from foldwise.metrics.jackknife import finite, jackknife_metric
from foldwise.metrics.metric import Metric

Function = Callable[..., Any]


def losses(function: Function, truth: np.ndarray, guess: np.ndarray) -> np.ndarray:
    """The function gets whole columns if it gives a loss for each row, and else row by row."""
    with suppress(Exception):
        values = np.asarray(function(truth.copy(), guess.copy()), float)
        if values.shape == truth.shape:
            return values
    return np.array([float(function(*row)) for row in zip(truth, guess, strict=True)])


def parameters(function: Any) -> list[str]:
    with suppress(TypeError, ValueError):
        return list(signature(function).parameters)
    return []


@dataclass(frozen=True)
class Arguments:
    """What a function is given: ``truths`` for the classes, and labels unless it is ``scored``."""

    truths: np.ndarray | None = None
    scored: int | slice | None = None  # the class whose probability it gets, or all of them

    @property
    def needs(self) -> Any:
        if self.truths is None:
            return "numbers"
        return "labels" if self.scored is None else "probabilities"

    def of(self, truth: np.ndarray, said: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self.truths is None:
            return truth.copy(), said.copy()
        if self.scored is None:
            return self.truths[truth], self.truths[said.astype(int)]
        return self.truths[truth], said[self.scored].T.astype(float)

    def trial(self, target: np.ndarray, is_right: bool) -> tuple[np.ndarray, np.ndarray]:
        """Made-up arguments for up to 200 rows, whose predictions are right or mostly wrong."""
        truth = np.sort(target)[np.linspace(0, len(target) - 1, min(len(target), 200)).astype(int)]
        said = truth.copy()
        if not is_right:
            said[::2] = np.roll(truth, len(truth) // 3 + 1)[::2]
            said[-1] = truth[0]
        if self.scored is not None and self.truths is not None:
            doubt = np.linspace(0.1, 0.4, 7).take(range(len(said)), mode="wrap")
            said = (said == np.c_[: len(self.truths)]) * (1 - doubt) + doubt / len(self.truths)
        return self.of(truth, said)


def function_metric(
    function: Function, name: str, arguments: Arguments, target: np.ndarray
) -> Metric:
    """Trials on made-up predictions show whether it scores rows or a sample, and which way."""
    is_whole = is_of_a_sample(function, *arguments.trial(target, is_right=False))
    is_gain = False
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        right, wrong = (
            np.mean(function(*trial) if is_whole else losses(function, *trial))
            for trial in (arguments.trial(target, is_right) for is_right in (True, False))
        )
        is_gain = bool(right > wrong)

    def statistic(truth: np.ndarray, said: np.ndarray, weights: np.ndarray | None) -> float:
        more = {} if weights is None else {"sample_weight": weights}
        return finite(name, lambda: function(*arguments.of(truth, said), **more))

    def loss(truth: np.ndarray, said: np.ndarray) -> np.ndarray:
        try:
            values = losses(function, *arguments.of(truth, said))
        except Exception as error:
            raise InputError(
                f"The metric {name} failed ({type(error).__name__}: {error}). It must take the "
                "truth and the prediction, and return a row's loss or a whole sample's value."
            ) from error
        if not np.isfinite(values).all():
            raise InputError(f"The metric {name} gave NaN or infinity. Make it finite in each row.")
        return values

    if is_whole:
        return jackknife_metric(statistic, name, arguments.needs, is_gain)
    ends = (-math.inf, math.inf)
    return Metric(name, arguments.needs, loss, ends, title=f"mean {name}", is_gain=is_gain)


def is_of_a_sample(function: Function, truth: np.ndarray, guess: np.ndarray) -> bool:
    """Whether it scores a sample. One for the RMSE runs on single rows too, giving the MAE."""
    try:
        with warnings.catch_warnings(action="ignore"):
            whole = np.asarray(function(truth.copy(), guess.copy()), float)
    except Exception:
        return False
    if whole.ndim:
        return False
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        rows = losses(function, truth, guess)
        return not np.isclose(whole, [rows.mean(), rows.sum()], atol=0, equal_nan=True).any()
    return True
