"""The scale of the sample sizes that best explains a series of slopes and R².

A regression's slope and Fisher's z of its correlation are taken as jointly normal. Their means and
covariance are measured on a grid of sizes, and smoothed over the logarithm of the size. The
estimate maximises that likelihood, and the interval holds the scales that it does not reject.
"""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, chdtri

from foldwise.experiments.parquet import load_experiments
from foldwise.experiments.procedure import Columns
from foldwise.experiments.regression import differences
from foldwise.experiments.setting import Setting
from foldwise.studies.sizes.design import SCALES, Series
from foldwise.studies.tree_paper.design import READINGS

_TRIED = np.geomspace(SCALES[0], SCALES[-1], 701)
_MOST_DEGREE = 5

Pools = Mapping[Setting, Columns]


class Implied(NamedTuple):
    """Scales. An end of the interval that is an end of the search is open."""

    scale: float
    low: float
    high: float
    open_end: str
    # The chance of values at least as far off, at the best scale, and at the scales 1 and 2.
    fit_p: float
    stated_p: float
    doubled_p: float


class ScaleEstimator:
    def __init__(self, series: Series, pools: Pools) -> None:
        # Table 6 has no R².
        grid, self._count = series.grid(), 1 if series.design == "sizes" else 2
        measured = [_law(*differences(pools[setting])) for setting in grid]
        degree = min(len(grid) // 2, _MOST_DEGREE)
        curves = np.polynomial.polynomial.polyfit(
            np.log([s.n_train for s in grid]), measured, degree
        )
        sizes = np.log(np.outer(_TRIED, [cell.setting.n_train for cell in series.cells]))
        *means, slope_sd, z_sd, self._correlation = np.polynomial.polynomial.polyval(sizes, curves)
        counts = np.array([cell.experiments for cell in series.cells])
        self._means, self._spreads = np.array(means), np.exp([slope_sd, z_sd]) / np.sqrt(counts)
        # The curves' own error moves all cells together, as for the audit's bands.
        pooled = len(pools[grid[0]]["experiment"]) * len(grid) / (degree + 1)
        self._limit = chdtri(1, 0.05) * (1 + counts.sum() / pooled)

    def __call__(self, slopes: np.ndarray, r2: np.ndarray) -> Implied:
        observed = np.array([slopes, np.sign(slopes) * np.arctanh(np.sqrt(r2))])[:, None]
        first, second = (observed - self._means) / self._spreads
        distance, volume = first**2, 2 * np.log(self._spreads[0])
        if self._count == 2:
            rho = np.tanh(self._correlation)
            distance = distance + (second - rho * first) ** 2 / (1 - rho**2)
            volume = volume + 2 * np.log(self._spreads[1]) + np.log(1 - rho**2)
        deviance, distance = (distance + volume).sum(axis=1), distance.sum(axis=1)
        best, kept = deviance.argmin(), deviance <= deviance.min() + self._limit
        ends = {(True, True): "both", (True, False): "low", (False, True): "high"}
        values = self._count * len(slopes)
        return Implied(
            _TRIED[best],
            _TRIED[kept][0],
            _TRIED[kept][-1],
            ends.get((kept[0], kept[-1]), ""),
            chdtrc(values - 1, distance[best]),
            *(chdtrc(values, distance[np.abs(_TRIED - scale).argmin()]) for scale in (1, 2)),
        )


def _law(x: np.ndarray, y: np.ndarray) -> list[float]:
    """The slope and z, and for one experiment their log spreads and the z of their correlation."""
    a, b = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
    r, scale = np.mean(a * b), y.std() / x.std()
    influences = np.array(
        [scale * (b - r * a) * a, (a * b - r * (a * a + b * b) / 2) / (1 - r * r)]
    )
    correlation = np.corrcoef(influences)[0, 1]
    return [r * scale, np.arctanh(r), *np.log(influences.std(axis=1)), np.arctanh(correlation)]


def load_pools(experiments: Path, reading: str) -> Pools:
    """The experiments of each setting, with the reading's test error."""
    keys = [field.name for field in fields(Setting)]
    return {
        Setting(*setting): READINGS[reading].applied(
            {name: rows[name].to_numpy() for name in rows.drop(columns=keys)}
        )
        for setting, rows in load_experiments(experiments).groupby(keys)
    }
