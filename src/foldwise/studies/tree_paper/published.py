"""The paper's printed values, matched to regenerated cells."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from foldwise.studies.tree_paper.design import DESIGNS, READINGS, TABLE_DESIGNS, cells, printed

_MATCHED_ON = ["reading", "design", "row", "column", "problem", "p", "n_train", "n_test", "folds"]


def published_cells(design: str, reading: str) -> pd.DataFrame:
    """A row for each cell, with its setting under the reading and a column for each statistic."""
    table = pd.DataFrame(
        {"row": cell.row, "column": cell.column, **asdict(cell.setting)}
        | {"experiments": cell.experiments}
        for cell in cells(printed()["paper"], design, reading)
    )
    values = {
        statistic: np.ravel(rows)
        for number, statistics in printed()["tables"].items()
        if TABLE_DESIGNS[number] == design
        for statistic, rows in statistics.items()
    }
    return table.assign(reading=reading, design=design, folds=printed()["folds"], **values)


def with_published(regenerated: pd.DataFrame) -> pd.DataFrame:
    """Add ``<statistic>_published``, which is missing where a cell is not one of the paper's."""
    published = pd.concat(published_cells(d, r) for d in DESIGNS for r in READINGS)
    values = published.drop(columns="experiments").set_index(_MATCHED_ON).add_suffix("_published")
    return regenerated.astype({"p": float}).join(values, on=_MATCHED_ON)
