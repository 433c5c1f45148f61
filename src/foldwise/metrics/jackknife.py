"""Row values for any function of a whole sample, from leaving out one block of rows at a time.

A block's influence stands on its first row, so the rows' variance is the jackknife's.
"""

import math
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from foldwise.errors import InputError
from foldwise.metrics.metric import Metric, Sample
from foldwise.seeds import generator
from foldwise.splits.dependence import Dependence

# From the truth, what the metric needs, and the weights if they differ.
Statistic = Callable[[np.ndarray, np.ndarray, np.ndarray | None], float]
# A quantile needs blocks of several units, since it moves in steps when single ones are left out.
_FEWEST_BLOCKS, _MOST_BLOCKS, _UNITS_IN_A_BLOCK = 10, 50, 8


def jackknife_blocks(dependence: Dependence) -> np.ndarray:
    """Each row's block: whole units, and in time consecutive ones."""
    units = dependence.units
    if dependence.in_time:  # Its variance is that of a few batches, however many blocks they hold.
        return dependence.unit * _MOST_BLOCKS // units
    count = np.clip(units // _UNITS_IN_A_BLOCK, _FEWEST_BLOCKS, _MOST_BLOCKS)
    return generator(0, "jackknife").permutation(units)[dependence.unit] % count


def jackknife_metric(statistic: Statistic, name: str, needs: Any, is_gain: bool) -> Metric:
    def values(truth: np.ndarray, said: np.ndarray, sample: Sample) -> np.ndarray:
        w, _, block = sample

        def of(rows: Any) -> float:
            return statistic(truth[rows], said[..., rows], w[rows] if np.ptp(w) else None)

        found = np.full(len(truth), of(np.arange(len(truth))))
        if block is not None:
            # If one block decides whether there is a value, none varies.
            with suppress(InputError):
                names, first = np.unique(block, return_index=True)
                without = np.array([of(block != left_out) for left_out in names])
                share = (len(names) - 1) / len(names) * len(truth) / w[first]
                found[first] += share * (without.mean() - without)
        return found

    return Metric(
        name,
        needs,
        values,
        (-math.inf, math.inf),
        title=name,
        scale="plain",
        is_mean=False,
        is_gain=is_gain,
        by_jackknife=True,
    )


def finite(name: str, compute: Callable[[], Any]) -> float:
    """The number that a user's function gives."""
    try:
        with warnings.catch_warnings(action="ignore"):
            value = float(compute())
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"The metric {name} failed ({type(error).__name__}: {cause}). Mend it, or choose "
            "another."
        ) from error
    if not math.isfinite(value):
        raise InputError(
            f"The metric {name} gave NaN or infinity. Make it finite for any predictions, also "
            "constant ones."
        )
    return value
