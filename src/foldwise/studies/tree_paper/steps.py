"""The tree paper's regressions and tables, each from the files before it."""

from pathlib import Path

import pandas as pd

from foldwise.output.claims import claims_exhibit
from foldwise.output.exhibit import Exhibit
from foldwise.output.tables import load_table
from foldwise.studies.study import Config
from foldwise.studies.tree_paper import design, slopes
from foldwise.studies.tree_paper.audit import agreement as agreeing
from foldwise.studies.tree_paper.audit import audit_cells
from foldwise.studies.tree_paper.claims import judge_claims
from foldwise.studies.tree_paper.conclusions import judge_conclusions
from foldwise.studies.tree_paper.deviation import deviation_finding, published_deviations
from foldwise.studies.tree_paper.errata import list_errata
from foldwise.studies.tree_paper.misses import misses_exhibit
from foldwise.studies.tree_paper.regressions import regress_cells
from foldwise.studies.tree_paper.tables import caption, load_cells, make_table


def regress(
    experiments: list[Path], paper: Config, reading: str, folds: int, seed: int
) -> list[pd.DataFrame]:
    """The cells and the settings of the one design in ``paper``."""
    (name,) = paper
    files = dict(zip(design.settings(paper, name, reading), experiments, strict=True))
    tables = regress_cells(
        design.cells(paper, name, reading), files, design.READINGS[reading], seed
    )
    return [table.assign(reading=reading, design=name, folds=folds) for table in tables]


def table(cells: Path, number: int) -> Exhibit:
    loaded = load_cells(cells)
    return Exhibit(make_table(number, loaded), caption=caption(number, loaded))


def audit(cells: list[Path]) -> pd.DataFrame:
    return audit_cells(load_cells(*cells))


def agreement(cells: list[Path]) -> Exhibit:
    return Exhibit(agreeing(audit(cells)), caption="Published values inside their 95% bands.")


def claims(cells: list[Path], summaries: list[Path]) -> Exhibit:
    conclusions = judge_conclusions(load_cells(*cells), _load_all(summaries))
    judged = pd.concat([judge_claims(_load_all(summaries)), conclusions])
    return claims_exhibit(judged, "The claims of the tree paper's sections 4 and 5.")


def misses(audit: Path, reading: str) -> Exhibit:
    return misses_exhibit(load_cells(audit), reading)


def errata(cells: list[Path], summaries: list[Path]) -> Exhibit:
    slips = list_errata(audit(cells), _load_printed(summaries))
    return Exhibit(slips, caption="Slips in the tree paper.")


def deviation() -> Exhibit:
    return Exhibit(published_deviations(), caption=deviation_finding())


def geometry(summaries: list[Path]) -> Exhibit:
    return slopes.geometry(_load_all(summaries))


def decomposition(cells: list[Path], summaries: list[Path]) -> Exhibit:
    return slopes.decomposition(load_cells(*cells), _load_all(summaries))


def _load_all(summaries: list[Path]) -> pd.DataFrame:
    return pd.concat(map(load_table, summaries), ignore_index=True)


def _load_printed(summaries: list[Path]) -> pd.DataFrame:
    """The settings that the paper itself reports."""
    return _load_all(summaries).loc[lambda rows: rows["design"].isin(design.DESIGNS)]
