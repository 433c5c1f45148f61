"""Regress each cell of a design, and place it among all experiments of its setting."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from foldwise.experiments.decomposition import decompose
from foldwise.experiments.parquet import first_experiments, stream_experiments
from foldwise.experiments.procedure import Columns
from foldwise.experiments.regression import STATISTICS, differences, regress, spread
from foldwise.experiments.setting import Setting
from foldwise.experiments.summary import summarise
from foldwise.seeds import generator
from foldwise.studies.study import Config
from foldwise.studies.tree_paper import design
from foldwise.studies.tree_paper.design import READINGS, Cell, Reading

# Enough rows to know a band's width to about 1%; more would only cost memory.
_POOL = 50_000


def regress_design(
    experiments: list[Path], paper: Config, reading: str, folds: int, seed: int
) -> list[pd.DataFrame]:
    """The cells and the settings of the one design in ``paper``."""
    (name,) = paper
    files = dict(zip(design.settings(paper, name, reading), experiments, strict=True))
    tables = regress_cells(design.cells(paper, name, reading), files, READINGS[reading], seed)
    return [table.assign(reading=reading, design=name, folds=folds) for table in tables]


def regress_cells(
    cells: list[Cell], files: Mapping[Setting, Path], reading: Reading, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each cell, and a row for each setting.

    Beside each statistic of a cell stand its ``_estimate`` and ``_mcse`` from all experiments of
    the setting, and the 95% band, ``_low`` to ``_high``, for a new regression of the cell's size.
    """
    summaries = {setting: _summarise(setting, path, reading) for setting, path in files.items()}
    rows = {}
    for setting, summary in summaries.items():
        of_setting = [cell for cell in cells if cell.setting == setting]
        needed = max(_POOL, *(cell.first + cell.experiments for cell in of_setting))
        d2, d1 = differences(reading.applied(first_experiments(files[setting], needed)))
        bands = {
            count: _band(d2, d1, summary, count, generator(seed, "band", setting.name, count))
            for count in {cell.experiments for cell in of_setting}
        }
        for cell in of_setting:
            span = slice(cell.first, cell.first + cell.experiments)
            rows[cell] = {
                "row": cell.row,
                "column": cell.column,
                **asdict(setting),
                "first": cell.first,
                "experiments": cell.experiments,
                **regress(d2[span], d1[span]),
                **bands[cell.experiments],
            }
    by_setting = [asdict(setting) | summary for setting, summary in summaries.items()]
    return pd.DataFrame([rows[cell] for cell in cells]), pd.DataFrame(by_setting)


def _summarise(setting: Setting, path: Path, reading: Reading) -> dict[str, float]:
    """A setting's estimates, with the line of equation (7), whose e2A is resubstitution."""

    def chunks() -> Iterator[Columns]:
        return map(reading.applied, stream_experiments(path))

    literal = summarise(rows | {"e2_train": rows["resubstitution"]} for rows in chunks())
    parts = decompose(chunks(), setting.p, setting.n_test)
    return summarise(chunks()) | {"resubstitution_slope_origin": literal["slope_origin"]} | parts


def _band(
    d2: np.ndarray,
    d1: np.ndarray,
    summary: Mapping[str, float],
    count: int,
    rng: np.random.Generator,
) -> dict[str, float]:
    # The centre is itself an estimate, whose variance adds to that of the new regression.
    widening = np.sqrt(1 + count / summary["experiments"])
    columns: dict[str, float] = {}
    for name, below, above in zip(STATISTICS, *spread(d2, d1, count, rng), strict=True):
        limits = summary[name] + widening * np.array([below, above])
        low, high = np.clip(limits, 0, 1) if name == "r2" else limits
        columns |= {
            f"{name}_estimate": summary[name],
            f"{name}_mcse": summary[f"{name}_mcse"],
            f"{name}_low": low,
            f"{name}_high": high,
        }
    return columns
