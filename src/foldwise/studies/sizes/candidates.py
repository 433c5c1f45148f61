"""Which test error and which sizes made the circle's and the triangle's published cells?"""

from pathlib import Path

import numpy as np
import pandas as pd

from foldwise.experiments.regression import differences, statistics, terms
from foldwise.output.exhibit import Exhibit
from foldwise.seeds import generator
from foldwise.studies.sizes.design import candidate_settings
from foldwise.studies.sizes.estimator import load_pools
from foldwise.studies.tree_paper.deviation import implied_deviations
from foldwise.studies.tree_paper.published import published_cells
from foldwise.wording import listing

_ERRORS = {"fold trees": "e2_test_folds", "pruned tree": "e2_test"}
_HEADINGS = {
    "slope": "Slope",
    "r2": "R²",
    "variance_ratio": "R² ÷ slope²",
    "intercept": "−Intercept",
    "deviation": "Deviation",
}
_SERIES, _MOST_Z = 1000, 3


def exhibit(experiments: Path, seed: int) -> Exhibit:
    pools = load_pools(experiments, "as-stated")
    published, rows = published_cells("shapes", "as-stated"), []
    for setting in candidate_settings():
        cells = published[published["problem"] == setting.problem]
        for error, column in _ERRORS.items():
            pool = pools[setting] | {"e2_test": pools[setting][column]}
            z = z_scores(cells, *differences(pool), generator(seed, "candidates", setting.name))
            sizes = {"n_train": setting.n_train, "n_test": setting.n_test}
            named = {f"{name}_z": value for name, value in zip(_HEADINGS, z, strict=True)}
            keys = {"problem": setting.problem, "test_error": error, **sizes}
            rows.append(keys | named | {"fits": bool((abs(z) < _MOST_Z).all())})
    table = pd.DataFrame(rows).sort_values(["problem", "test_error"], kind="stable")
    sizes_text = table["n_train"].astype(str) + " + " + table["n_test"].astype(str)
    readable = pd.DataFrame(
        {"Shape": table["problem"], "Test error": table["test_error"], "Points": sizes_text}
        | {heading: table[f"{name}_z"].map("{:z.1f}".format) for name, heading in _HEADINGS.items()}
        | {"Fits": table["fits"].map({True: "yes", False: "no"})}
    )
    title = "Candidates for the circle and the triangle"
    return Exhibit(table, readable, _caption(table), title=title)


def z_scores(
    cells: pd.DataFrame, d2: np.ndarray, d1: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """How far each statistic of the published cells is from those of resampled series."""
    counts, pool, lines = cells["experiments"].to_numpy(), terms(d2, d1), []
    for count in counts:
        drawn = rng.integers(len(d2), size=(_SERIES, count))
        means = np.array([term[drawn].mean(axis=1) for term in pool])
        slope, _, intercept, r2 = statistics(means)
        x, y, xx, _, yy = means
        # What an intercept, its p-value and R² would imply: see `implied_deviations`.
        deviation = np.sqrt((yy - y * y) * count / (count - 1) * xx / (xx - x * x))
        lines.append([slope, r2, intercept, deviation])
    simulated = _statistics(*np.transpose(lines, (1, 2, 0)), counts=counts)
    columns = cells["slope"], cells["r2"], -cells["intercept"]
    implied = implied_deviations(cells)["implied_deviation"]
    observed = _statistics(*map(np.asarray, (*columns, implied)), counts=counts)
    # The pool's own error moves all its series together.
    spread = simulated.std(axis=1) * np.sqrt(1 + counts.sum() / len(d2))
    return (observed - simulated.mean(axis=1)) / spread


def _statistics(*cells: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The five in `_HEADINGS`, from each cell's slope, R², intercept and implied deviation."""
    slope, r2, intercept = (np.average(each, axis=-1, weights=counts) for each in cells[:3])
    return np.array([slope, r2, r2 / slope**2, intercept, np.nanmedian(cells[3], axis=-1)])


def _named(row: pd.Series) -> str:
    return f"the {row['test_error']} at {row['n_train']} + {row['n_test']}"


def nearest(table: pd.DataFrame, shape: str) -> tuple[str, float]:
    """The shape's candidate whose largest z score is the least, and that score."""
    largest = table[table["problem"] == shape].filter(like="_z").abs().max(axis=1)
    return _named(table.loc[largest.idxmin()]), largest.min()


def fitting(table: pd.DataFrame, shape: str) -> str:
    """The candidates that fit the shape, in words."""
    rows = table[table["fits"] & (table["problem"] == shape)]
    if rows.empty:
        name, z = nearest(table, shape)
        return f"no candidate (the nearest is {name}, with z scores up to {z:.1f})"
    return listing((_named(row) for _, row in rows.iterrows()), 100)


def _caption(table: pd.DataFrame) -> str:
    found = (
        f"The {shape} is fitted by {fitting(table, shape)}." for shape in table["problem"].unique()
    )
    return (
        f"{' '.join(found)}\nEach number is the z score of a statistic of the shape's seven "
        f"published cells, under a test error and sizes. A candidate fits if all are within ± "
        f"{_MOST_Z}. The statistics and the candidates were fixed before any was run."
    )
