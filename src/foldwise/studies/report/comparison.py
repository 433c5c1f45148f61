"""The tree paper's tables for the report: published beside regenerated, with band and mark."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from foldwise.experiments.regression import STATISTICS
from foldwise.studies.tree_paper.design import TABLE_DESIGNS
from foldwise.studies.tree_paper.tables import LAYOUTS, STATISTIC_NAMES, describe, number_text

_CELL = ["reading", "row", "column"]


@dataclass(frozen=True)
class Entry:
    published: str
    estimate: str
    band: tuple[str, str]
    regenerated: str
    # Whether our own single regression lies in the band, as 95% do.
    is_typical: bool
    # None where the paper has no such cell.
    agrees: bool | None


@dataclass(frozen=True)
class Comparison:
    reading: str
    setting: str
    corner: str
    columns: list[str]
    # The row's label, the statistic's name, and an entry for each column.
    rows: list[tuple[str, str, list[Entry]]]


def compare(number: int, reading: str, cells: pd.DataFrame, audit: pd.DataFrame) -> Comparison:
    own = cells[(cells["reading"] == reading) & (cells["design"] == TABLE_DESIGNS[number])]
    judged = audit[audit["table"] == number].set_index([*_CELL, "statistic"]).to_dict("index")

    def entries(row: pd.DataFrame, statistic: str) -> Iterator[Entry]:
        for cell in row.to_dict("records"):
            verdict = judged.get((*(cell[key] for key in _CELL), statistic), {})
            low, high = (_text(cell[f"{statistic}_{end}"], statistic) for end in ("low", "high"))
            yield Entry(
                _text(verdict["published"], statistic) if verdict else "–",
                _text(cell[f"{statistic}_estimate"], statistic),
                (low, high),
                _text(cell[statistic], statistic),
                not (
                    cell[statistic] < cell[f"{statistic}_low"]
                    or cell[statistic] > cell[f"{statistic}_high"]
                ),
                verdict.get("agrees"),
            )

    statistics = [name for name in LAYOUTS[number].statistics if name in STATISTICS]
    rows = [
        (str(label), STATISTIC_NAMES[statistic], list(entries(row, statistic)))
        for label, row in own.groupby("row", sort=False)
        for statistic in statistics
    ]
    columns = list(own["column"].unique())
    return Comparison(reading, describe(own), LAYOUTS[number].corner, columns, rows)


def _text(value: float, statistic: str) -> str:
    return number_text(value, statistic).replace("-", "−")
