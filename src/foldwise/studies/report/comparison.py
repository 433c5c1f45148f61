"""The tree paper's tables for the report: published beside regenerated, with band and mark."""

from typing import Any, NamedTuple

import pandas as pd

from foldwise.studies.tree_paper.design import TABLE_DESIGNS
from foldwise.studies.tree_paper.tables import (
    LAYOUTS,
    STATISTIC_NAMES,
    describe,
    number_text,
    of_design,
)


class Entry(NamedTuple):
    published: str
    estimate: str
    band: tuple[str, str]
    regenerated: str
    # Whether our own single regression lies in the band, as 95% do.
    is_typical: bool
    # None where the paper has no such cell.
    agrees: bool | None


class SideBySide(NamedTuple):
    reading: str
    setting: str
    corner: str
    columns: list[str]
    # The row's label, the statistic's name, and an entry for each column.
    rows: list[tuple[str, str, list[Entry]]]


def compare(number: int, reading: str, cells: pd.DataFrame) -> SideBySide:
    """``cells`` has the published values too."""
    layout, shown = LAYOUTS[number], of_design(cells, TABLE_DESIGNS[number], reading)
    rows = [
        (str(label), STATISTIC_NAMES[name], [_entry(c, name) for c in row.to_dict("records")])
        for label, row in shown.groupby("row", sort=False)
        for name in layout.audited
    ]
    return SideBySide(reading, describe(shown), layout.corner, list(shown["column"].unique()), rows)


def _entry(cell: dict[str, Any], statistic: str) -> Entry:
    def text(value: float) -> str:
        return number_text(value, statistic).replace("-", "−")

    parts = "", "_published", "_estimate", "_low", "_high"
    ours, published, estimate, low, high = (cell[statistic + part] for part in parts)
    is_printed = pd.notna(published)
    return Entry(
        text(published) if is_printed else "–",
        text(estimate),
        (text(low), text(high)),
        text(ours),
        is_typical=not (ours < low or ours > high),
        agrees=low <= published <= high if is_printed else None,
    )
