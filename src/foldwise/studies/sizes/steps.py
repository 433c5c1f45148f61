"""The implied sizes and their check, from the table of experiments."""

from dataclasses import fields, replace
from pathlib import Path

from foldwise.experiments.parquet import load_experiments
from foldwise.experiments.procedure import Columns
from foldwise.experiments.setting import Setting
from foldwise.output.exhibit import Exhibit
from foldwise.studies.sizes.candidates import candidates_table
from foldwise.studies.sizes.figure import plot_sizes
from foldwise.studies.sizes.tables import check_table, size_table
from foldwise.studies.tree_paper.design import READINGS


def sizes(experiments: Path, reading: str) -> Exhibit:
    exhibit = size_table(_pools(experiments, reading), reading)
    return replace(exhibit, figure=plot_sizes(exhibit.numbers))


def check(experiments: Path, checks: int, reading: str) -> Exhibit:
    return check_table(_pools(experiments, reading), checks)


def candidates(experiments: Path, seed: int) -> Exhibit:
    return candidates_table(_pools(experiments, "as-stated"), seed)


def _pools(experiments: Path, reading: str) -> dict[Setting, Columns]:
    keys = [field.name for field in fields(Setting)]
    return {
        Setting(*setting): READINGS[reading].applied(
            {name: rows[name].to_numpy() for name in rows.drop(columns=keys)}
        )
        for setting, rows in load_experiments(experiments).groupby(keys)
    }
