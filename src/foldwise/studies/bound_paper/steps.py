"""The bound paper's tables and figures, each from the files before it."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from foldwise.experiments.parquet import load_experiments
from foldwise.output.claims import claims_exhibit
from foldwise.output.exhibit import Exhibit
from foldwise.output.tables import load_table
from foldwise.studies.bound_paper.claims import judge
from foldwise.studies.bound_paper.errata import errata
from foldwise.studies.bound_paper.figures import PLOTS
from foldwise.studies.bound_paper.trust import trust


def study(fits: Path, **settings: Any) -> Exhibit:
    name = settings["study"]
    module = import_module(f"foldwise.studies.bound_paper.{name}")
    exhibit = module.tabulate(load_experiments(fits), settings)
    return replace(exhibit, figure=PLOTS[name](exhibit.numbers))


def claims(tables: list[Path]) -> Exhibit:
    judged = judge({path.stem: load_table(path) for path in tables})
    return claims_exhibit(judged, "The claims of the bound paper, and the valid bounds.")


def slips() -> Exhibit:
    return Exhibit(errata(), caption="Slips in the bound paper.")


def trust_figure(table: Path, fits: Path, folds: int) -> Exhibit:
    return trust(load_table(table), load_experiments(fits), folds)
