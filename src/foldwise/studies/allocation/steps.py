"""The tables and figures of the allocation study, from the estimates of each setting."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from foldwise.output.exhibit import Exhibit
from foldwise.studies.allocation.figures import plot_least_totals, plot_surface
from foldwise.studies.allocation.tables import allocation_tables
from foldwise.studies.grid.tables import load_estimates


def regressions(estimates: Path, **design: Any) -> pd.DataFrame:
    return allocation_tables(load_estimates(estimates), design)["regressions"].numbers


def findings(estimates: Path, **design: Any) -> Exhibit:
    return allocation_tables(load_estimates(estimates), design)["findings"]


def plot(estimates: Path, name: str, **design: Any) -> Exhibit:
    exhibit = allocation_tables(load_estimates(estimates), design)[name]
    draw = plot_least_totals if name == "least_totals" else plot_surface
    return replace(exhibit, figure=draw(exhibit.numbers))
