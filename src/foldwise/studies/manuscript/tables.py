"""The manuscript's own tables: published beside regenerated values, and the verdicts."""

import pandas as pd

from foldwise.output.claims import claims_exhibit
from foldwise.output.exhibit import Exhibit
from foldwise.studies.bound_paper.claims import OWN_CLAIM
from foldwise.studies.manuscript.results import Results
from foldwise.studies.tree_paper.design import TABLE_DESIGNS
from foldwise.studies.tree_paper.tables import LAYOUTS, describe, grid

_NAMES = {"slope": "Slopes", "intercept": "Intercepts × 1000", "r2": "R²"}


def tables(results: Results) -> dict[str, Exhibit]:
    bound = results.bound["claims"].loc[lambda claims: claims["claim"] != OWN_CLAIM]
    return {f"table{number}": _comparison(number, results.cells) for number in TABLE_DESIGNS} | {
        "tree_claims": claims_exhibit(results.audit["claims"], "The tree paper's claims."),
        "bound_claims": claims_exhibit(bound, "The bound paper's claims."),
    }


def _comparison(number: int, cells: pd.DataFrame) -> Exhibit:
    layout, design = LAYOUTS[number], TABLE_DESIGNS[number]
    name, cells = layout.statistics[0], cells[cells["design"] == design]
    scale, decimals = (1000, 2) if name == "intercept" else (1, 3)

    def text(column: str) -> pd.DataFrame:
        return grid(cells, column).map(lambda value: f"{scale * value:z.{decimals}f}")

    agrees = cells[f"{name}_published"].between(cells[f"{name}_low"], cells[f"{name}_high"])
    marks = grid(cells.assign(mark=agrees.map({True: "", False: "*"})), "mark")
    table = text(f"{name}_published") + marks + " / " + text(name)
    estimates, key = text(f"{name}_estimate"), "published / regenerated"
    if design == "shapes":
        table["Estimate"] = estimates.iloc[:, 0]
    elif design == "noise":
        table.loc["Estimate"] = estimates.iloc[0]
    else:
        table, key = table + " (" + estimates + ")", f"{key} (estimate)"
    caption = (
        f"{_NAMES[name]} of the tree paper's Table {number}, {layout.title.partition(', ')[2]}: "
        f"{key}. A star marks a published value outside the band around the estimate; the "
        f"regenerated value plays no part in that. {describe(cells)}"
    )
    table = table.rename_axis(index=layout.corner, columns=None).reset_index()
    return Exhibit(table, caption=caption)
