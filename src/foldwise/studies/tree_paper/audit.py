"""Hold each published value against the band that regenerated experiments give it."""

from pathlib import Path

import pandas as pd

from foldwise.output.exhibit import Exhibit
from foldwise.studies.tree_paper.design import READINGS, TABLE_DESIGNS
from foldwise.studies.tree_paper.published import with_published
from foldwise.studies.tree_paper.tables import LAYOUTS, load_cells, of_design

_MEASURES = ("estimate", "mcse", "low", "high")


def audit_cells(cells: list[Path]) -> pd.DataFrame:
    """A row for each reading and published value; it agrees if it lies in the 95% band."""
    every, parts = with_published(load_cells(*cells)), []
    for reading in READINGS:
        for number, design in TABLE_DESIGNS.items():
            rows = of_design(every, design, reading)
            for statistic in LAYOUTS[number].audited:
                columns = {
                    "reading": reading,
                    "table": number,
                    "row": rows["row"],
                    "column": rows["column"],
                    "statistic": statistic,
                    "published": rows[f"{statistic}_published"],
                    "regenerated": rows[statistic],
                    **{measure: rows[f"{statistic}_{measure}"] for measure in _MEASURES},
                }
                parts.append(pd.DataFrame(columns))
    audit = pd.concat(parts, ignore_index=True).dropna(subset="published")
    return audit.assign(agrees=audit["published"].between(audit["low"], audit["high"]))


def agreement(audit: Path) -> Exhibit:
    """How many values of each table agree, with a row for each reading."""

    def share(rows: pd.DataFrame) -> str:
        return f"{rows['agrees'].sum()} of {len(rows)}"

    audited, lines = load_cells(audit), []
    for reading in READINGS:
        rows = audited[audited["reading"] == reading]
        tables = {f"Table {at}": share(rows[rows["table"] == at]) for at in TABLE_DESIGNS}
        lines.append({"Reading": reading, **tables, "All": share(rows)})
    return Exhibit(pd.DataFrame(lines), caption="Published values inside their 95% bands.")
