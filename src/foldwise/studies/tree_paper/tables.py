"""The paper's six tables, in its own shape, from the regressions of their cells."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from foldwise.output.exhibit import Exhibit
from foldwise.output.tables import load_table
from foldwise.studies.tree_paper.design import CLOSEST
from foldwise.wording import listing


@dataclass(frozen=True)
class TableLayout:
    title: str
    corner: str
    # A second statistic goes in parentheses.
    statistics: tuple[str, ...]
    # The labels of the mean and the standard deviation, as extra columns and as extra rows.
    summary_columns: tuple[str, ...] = ()
    summary_rows: tuple[str, ...] = ()

    @property
    def audited(self) -> list[str]:
        """The statistics that have a band. A p-value has none."""
        return [name for name in self.statistics if name in STATISTIC_NAMES]


STATISTIC_NAMES = {
    "slope": "slope",
    "slope_origin": "through origin",
    "intercept": "intercept",
    "r2": "R²",
}
_SLOPES = ("slope", "slope_origin")
_SLOPE = "Slope of D1 on D2 (through the origin)"
_BY_SHAPE, _BY_NOISE = "by shape and number of experiments", "by label noise p"
_MEAN, _AVERAGE = ("Mean", "Stdev"), ("Average", "S.D.")

LAYOUTS = {
    1: TableLayout(f"{_SLOPE}, {_BY_SHAPE}", "Experiments", _SLOPES, summary_columns=_MEAN),
    2: TableLayout(
        f"Intercept (its p-value), {_BY_SHAPE}", "Experiments", ("intercept", "intercept_p")
    ),
    3: TableLayout(f"R², {_BY_SHAPE}", "Experiments", ("r2",), summary_columns=_MEAN),
    4: TableLayout(f"{_SLOPE}, {_BY_NOISE}", "Repeat", _SLOPES, summary_rows=_AVERAGE),
    5: TableLayout(f"R², {_BY_NOISE}", "Repeat", ("r2",), summary_rows=_AVERAGE),
    6: TableLayout(
        f"{_SLOPE}, by stated total size and split", "Train:test", _SLOPES, _AVERAGE, _AVERAGE
    ),
}


def load_cells(*paths: Path) -> pd.DataFrame:
    """Saved tables about cells or settings, as one. Labels such as 0.1 and 100 stay text."""
    tables = [load_table(path, text=("row", "column")) for path in paths]
    return pd.concat(tables, ignore_index=True)


def of_design(rows: pd.DataFrame, design: str, reading: str = CLOSEST) -> pd.DataFrame:
    """The cells or settings of one design under one reading."""
    return rows[(rows["design"] == design) & (rows["reading"] == reading)]


def grid(cells: pd.DataFrame, value: str) -> pd.DataFrame:
    """One value of each cell, with the rows and columns in the paper's order."""
    wide = cells.pivot(index="row", columns="column", values=value)
    return wide.loc[cells["row"].unique(), cells["column"].unique()]


def table(cells: Path, number: int) -> Exhibit:
    layout, rows = LAYOUTS[number], load_cells(cells)
    first, *rest = (_texts(grid(rows, name), name, layout) for name in layout.statistics)
    for second in rest:
        first = first + " (" + second + ")"
    shown = first.rename_axis(index=layout.corner, columns=None).reset_index()
    return Exhibit(shown, caption=f"{layout.title}. {describe(rows)}")


def describe(cells: pd.DataFrame) -> str:
    """What the cells have in common, with their true sample sizes."""
    first = cells.iloc[0]
    constant = cells.nunique() == 1
    facts = []
    if constant["problem"]:
        facts.append(first["problem"])
    if constant["p"]:
        facts.append(f"p = {first['p']:g}")
    if constant["n_train"] and constant["n_test"]:
        facts.append(f"{first['n_train']} training + {first['n_test']} test points")
    elif first["design"] == "shapes":
        sizes = cells.groupby(["n_train", "n_test"], sort=False)["problem"].unique()
        each = (f"{a} + {b} for the {listing(shapes)}" for (a, b), shapes in sizes.items())
        facts.append(f"training + test points {', and '.join(each)}")
    else:
        totals = cells["n_train"] + cells["n_test"]
        ends = " to ".join(map(str, sorted({totals.min(), totals.max()})))
        facts.append(f"true totals of {ends} points")
    if constant["experiments"]:
        facts.append(f"{first['experiments']} experiments per cell")
    return f"{first['reading'].capitalize()} reading: {'; '.join(facts)}."


def number_text(value: float, statistic: str) -> str:
    """A value to as many places as the paper prints."""
    return "n/a" if pd.isna(value) else f"{value:z.{5 if statistic == 'intercept' else 3}f}"


def _texts(values: pd.DataFrame, statistic: str, layout: TableLayout) -> pd.DataFrame:
    """The values as text, with the layout's summaries to their right and below them."""
    right = dict(zip(layout.summary_columns, (values.T.mean(), values.T.std()), strict=False))
    below = dict(zip(layout.summary_rows, (values.mean(), values.std()), strict=False))
    wide = values.assign(**right).map(number_text, statistic=statistic)
    return pd.concat([wide, pd.DataFrame(below).T.map(number_text, statistic=statistic)])
