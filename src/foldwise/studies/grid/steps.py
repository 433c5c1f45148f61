"""The tables and figures of a study, each from the files before it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from foldwise.output.exhibit import Exhibit
from foldwise.studies.grid import accuracy_exhibits, figures, tables
from foldwise.studies.grid.accuracy import compare
from foldwise.studies.grid.estimates import estimate_study, sample_points
from foldwise.studies.grid.table_layout import Keys, located


def regress(experiments: Path, cases: list[Keys]) -> pd.DataFrame:
    return pd.DataFrame(estimate_study(located(cases, experiments)))


def regressions(estimates: Path) -> Exhibit:
    rows = tables.load_estimates(estimates)
    figure, notes = figures.plot_regressions(rows), tables.warning_notes(rows)
    return replace(tables.regressions(rows), figure=figure, notes=notes)


def formula(estimates: Path) -> Exhibit:
    rows = tables.load_estimates(estimates)
    return replace(tables.formula(rows), figure=figures.plot_formula(rows))


def scatter(estimates: Path, experiments: Path, cases: list[Keys]) -> Exhibit:
    rows = tables.load_estimates(estimates)
    points = pd.DataFrame(sample_points(located(cases, experiments))).astype({"case": int})
    return replace(tables.scatter(rows, points), figure=figures.plot_scatter(rows, points))


def differences(estimates: Path) -> Exhibit:
    return tables.differences(tables.load_estimates(estimates))


def accuracy(level: float, **study: Any) -> Exhibit:
    rows, _ = _compared(**study)
    return accuracy_exhibits.accuracy_exhibit(rows, level)


def pairs(**study: Any) -> Exhibit:
    return accuracy_exhibits.pairs_exhibit(*_compared(**study))


def _compared(
    estimates: Path, cases: list[Keys], estimators: list[str], metrics: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    return compare(located(cases, estimates, metrics * len(estimators)), estimators)
