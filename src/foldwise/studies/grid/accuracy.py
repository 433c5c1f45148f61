"""How far each estimator falls from the truth, with Monte Carlo errors, in bounded memory."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from foldwise.experiments.parquet import regroup, stream_experiments
from foldwise.experiments.procedure import Columns
from foldwise.experiments.summary import Moments, named
from foldwise.studies.grid.table_layout import KEYS, Keys, located

_MEASURES = (
    *("bias", "sd", "rmse", "correlation", "fits", "coverage", "width"),
    *("estimate", "truth", "truth_se"),
)
_DIFFERENCES = ("bias_difference", "rmse_difference", "rmse_ratio")
# An end of an interval may miss a truth of 0 or 1 by rounding alone.
_ROUNDING = 1e-12
_EXPERIMENTS_AT_ONCE = 1000


def compare(
    estimates: Path, cases: Sequence[Keys], estimators: Sequence[str], metrics: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each case, metric and estimator, and one for each pair of estimators."""
    records, pairs, rows_each = [], [], metrics * len(estimators)
    for case in located(cases, estimates, rows_each):
        tallies = [_Tally(estimators) for _ in range(metrics)]
        stream = stream_experiments(case["file"], case["rows"])
        for rows in regroup(stream, rows_each * _EXPERIMENTS_AT_ONCE):
            cubes = {name: rows[name].reshape(-1, metrics, len(estimators)) for name in rows}
            for at, tally in enumerate(tallies):
                tally.add({name: cube[:, at].T for name, cube in cubes.items()})
        for tally in tallies:
            keys = {key: np.nan if case[key] is None else case[key] for key in KEYS}
            keys["metric"] = tally.metric
            records += [keys | record for record in tally.records()]
            pairs += [keys | pair for pair in tally.pairs()]
    paired = [
        "estimator",
        "baseline",
        *(f"{d}{end}" for d in _DIFFERENCES for end in ("", "_mcse")),
    ]
    return pd.DataFrame(records), pd.DataFrame(pairs, columns=[*KEYS, "metric", *paired])


class _Tally:
    """The sums of one setting and metric. Arrays have a row for each estimator."""

    def __init__(self, estimators: Sequence[str]) -> None:
        self.metric, self._labels = "", estimators
        self._each, self._joint = [Moments() for _ in estimators], Moments()
        self._warnings, self._first_warning = 0, ""
        self._origin: np.ndarray | None = None

    def add(self, rows: Columns) -> None:
        self.metric = str(rows["metric"][0, 0])
        if self._origin is None:  # Sums of powers lose their digits far from 0.
            self._origin = np.array([rows["estimate"][:, :1], rows["truth"][:, :1]])
        truth, error = rows["truth"], rows["estimate"] - rows["truth"]
        x, y = np.array([rows["estimate"], truth]) - self._origin
        covers = (rows["low"] - _ROUNDING <= truth) & (truth <= rows["high"] + _ROUNDING)
        width = rows["high"] - rows["low"]
        # A withheld interval has no end, and an open one has no width.
        is_given = np.isfinite(rows["low"]) | np.isfinite(rows["high"])
        is_closed = np.isfinite(width)
        terms = [x, y, x * x, x * y, y * y, error, error**2, rows["fits"], covers & is_given]
        terms += [is_given, np.where(is_closed, width, 0), is_closed, rows["truth_se"]]
        for moments, of_estimator in zip(self._each, np.stack(terms, axis=1), strict=True):
            moments.add(of_estimator)
        self._joint.add(np.vstack([error, error**2]))
        self._warnings += int(rows["warnings"].sum())
        heard = filter(None, rows["first_warning"].T.flat)
        self._first_warning = self._first_warning or str(next(heard, ""))

    def records(self) -> Iterator[dict[str, Any]]:
        """Differences are from the first estimator. Fits are shared, and so are their warnings."""
        assert self._origin is not None
        for at, (label, moments) in enumerate(zip(self._labels, self._each, strict=True)):
            measures = partial(_measures, *self._origin[:, at, 0])
            paired = self._pair(at, 0)
            yield (
                {"estimator": label}
                | named(_MEASURES, *moments.estimate(measures))
                | (paired if at else dict.fromkeys(paired, np.nan))
                | {"warnings": self._warnings, "first_warning": self._first_warning}
            )

    def pairs(self) -> Iterator[dict[str, Any]]:
        for baseline, at in combinations(range(len(self._labels)), 2):
            yield {"estimator": self._labels[at]} | self._pair(at, baseline)

    def _pair(self, at: int, baseline: int) -> dict[str, Any]:
        """An estimator minus a baseline. The errors allow for their seeing the same data."""

        def differences(means: np.ndarray) -> np.ndarray:
            bias, square = np.split(means, 2)
            rmse, of_baseline = np.sqrt(square[[at, baseline]])
            ratio = np.where(np.real(square[baseline]) > 0, rmse / of_baseline, np.nan)
            return np.array([bias[at] - bias[baseline], rmse - of_baseline, ratio])

        found = named(_DIFFERENCES, *self._joint.estimate(differences))
        return {"baseline": self._labels[baseline]} | found


def _measures(first_estimate: float, first_truth: float, means: np.ndarray) -> np.ndarray:
    x, y, xx, xy, yy, bias, square, fits, covers, given, width, closed, truth_se = means
    variance = square - bias**2
    sd = np.sqrt(np.where(np.real(variance) <= _ROUNDING * np.real(square), 0, variance))
    correlation = (xy - x * y) / np.sqrt((xx - x * x) * (yy - y * y))
    # What varies by rounding alone has no correlation.
    least = (_ROUNDING * first_estimate) ** 2, (_ROUNDING * first_truth) ** 2
    varies = (np.real(xx) > least[0]) & (np.real(yy) > least[1])
    return np.array(
        [
            *(bias, sd, np.sqrt(square), np.where(varies, correlation, np.nan), fits),
            *(covers / given, width / closed),
            *(first_estimate + x, first_truth + y, truth_se),
        ]
    )
