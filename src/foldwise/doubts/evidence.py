"""The statistics that the doubts about dependence and leaks share."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from foldwise.data.dataset import Dataset

MOST_COLUMNS = 200
# Rows that repeat lower an error by at most their share.
HARMLESS_SHARE = 0.02
_MOST_CLASSES, _MOST_LEVELS, _MOST_TERMS = 10, 12, 50


def numbers(column: pd.Series) -> np.ndarray | None:
    if column.dtype.kind not in "biuf":
        return None
    return column.to_numpy(float, na_value=np.nan)


def is_fine(column: pd.Series) -> bool:
    """Whether it holds numbers of many different values, as a measurement does."""
    return column.dtype.kind in "iuf" and column.iloc[:1000].nunique() > 20


def outcomes(data: Dataset) -> np.ndarray:
    """The target as standardised columns: itself, or an indicator of each common class."""
    if not data.labels:
        return standardised(data.target[:, None])
    common = np.argsort(-np.bincount(data.target), kind="stable")[:_MOST_CLASSES]
    return standardised(1.0 * (data.target[:, None] == common[: len(data.labels) - 1]))


def standardised(matrix: np.ndarray) -> np.ndarray:
    """Gaps get the mean, and a constant column becomes 0."""
    known = np.abs(matrix) < 1e100
    filled = np.where(known, matrix, 0)
    centred = np.where(known, filled - filled.sum(axis=0) / np.maximum(known.sum(axis=0), 1), 0)
    centred[:, np.ptp(centred, axis=0) == 0] = 0
    spread = centred.std(axis=0)
    return centred / np.where(spread > 0, spread, 1)


def as_terms(columns: Iterable[pd.Series], rows: np.ndarray) -> np.ndarray:
    """These rows as a standardised matrix, with an indicator for each common label."""
    terms = [np.empty((len(rows), 0))]
    for column in list(columns)[:MOST_COLUMNS]:
        if (values := numbers(column)) is not None:
            terms.append(values[rows, None])
        else:
            codes = pd.factorize(column.iloc[rows], use_na_sentinel=False)[0]
            terms.append(codes[:, None] == np.argsort(-np.bincount(codes))[:_MOST_LEVELS])
    return standardised(np.hstack(terms))


def residuals(outcome: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """What a linear model of the most telling terms leaves. It stands in for any learner."""
    outcome, terms = outcome - outcome.mean(axis=0), terms - terms.mean(axis=0)
    strength = np.abs(terms.T @ outcome).max(axis=1, initial=0)
    terms = terms[:, np.argsort(-strength, kind="stable")[: min(_MOST_TERMS, len(terms) // 5)]]
    left = outcome - terms @ np.linalg.lstsq(terms, outcome, rcond=1e-9)[0]
    return np.where(left.std(axis=0) > 1e-6, left, 0)  # Rounding errors show nothing.


def means_by(code: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """For each code, the mean of each column."""
    sums = np.zeros((code.max() + 1, matrix.shape[1]))
    for at, column in enumerate(matrix.T):
        sums[:, at] = np.bincount(code, column)
    return sums / np.maximum(np.bincount(code), 1)[:, None]


def differs_by(code: np.ndarray, matrix: np.ndarray, chance: float, least: float = 1) -> bool:
    """A one-way F test of each column, allowing for their number. F must reach ``least``."""
    means, sizes = means_by(code, matrix), np.bincount(code)
    levels = np.count_nonzero(sizes)
    if not 1 < levels < len(code):
        return False
    between = sizes @ np.square(means - matrix.mean(axis=0)) / (levels - 1)
    within = np.square(matrix - means[code]).sum(axis=0) / (len(code) - levels)
    ratio = (between / np.maximum(within, 1e-12)).max(initial=0)
    return bool(
        ratio >= least and fdtrc(levels - 1, len(code) - levels, ratio) * len(between) < chance
    )


def lag_one(values: np.ndarray) -> float:
    """The correlation of each row with the next. The columns of a matrix are pooled."""
    centred = values - values.mean(axis=0)
    return float((centred[1:] * centred[:-1]).sum() / (np.square(centred).sum() or 1))
