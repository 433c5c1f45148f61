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
    bound = results.bound["claims"]
    return {f"table{number}": _comparison(number, results.cells) for number in TABLE_DESIGNS} | {
        "tree_claims": _verdicts(results.audit["claims"], "tree"),
        "bound_claims": _verdicts(bound[bound["claim"] != OWN_CLAIM], "bound"),
    }


def _comparison(number: int, cells: pd.DataFrame) -> Exhibit:
    layout, design = LAYOUTS[number], TABLE_DESIGNS[number]
    name, cells = layout.statistics[0], cells[cells["design"] == design]
    scale, decimals = (1000, 2) if name == "intercept" else (1, 3)

    def text(column: str) -> pd.DataFrame:
        return grid(cells, column).map(lambda value: f"{scale * value:z.{decimals}f}")

    agrees = cells[f"{name}_published"].between(cells[f"{name}_low"], cells[f"{name}_high"])
    marks = grid(cells.assign(mark=agrees.map({True: "", False: "*"})), "mark")
    table, estimates = (
        text(f"{name}_published") + marks + " / " + text(name),
        text(f"{name}_estimate"),
    )
    if design == "shapes":
        table["Estimate"] = estimates.iloc[:, 0]
    elif design == "noise":
        table.loc["Estimate"] = estimates.iloc[0]
    else:
        table += " (" + estimates + ")"
    caption = (
        f"{_NAMES[name]} of the tree paper's Table {number}, {layout.title.partition(', ')[2]}: "
        f"published / regenerated{' (estimate)' * (design == 'sizes')}. A star marks a published "
        "value outside the band around the estimate; the regenerated value plays no part in that. "
        f"{describe(cells)}"
    )
    return Exhibit(
        table.rename_axis(index=layout.corner, columns=None).reset_index(), None, caption
    )


def _verdicts(claims: pd.DataFrame, paper: str) -> Exhibit:
    return claims_exhibit(claims, f"The {paper} paper's claims.")
