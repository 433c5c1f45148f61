"""The implied sizes and their check, from the table of experiments."""

from dataclasses import fields, replace
from pathlib import Path

from foldwise.experiments.parquet import load_experiments
from foldwise.experiments.procedure import Columns
from foldwise.experiments.setting import Setting
from foldwise.output.exhibit import Exhibit
from foldwise.studies.sizes.figure import plot_sizes
from foldwise.studies.sizes.tables import check_table, size_table


def sizes(experiments: Path, seed: int) -> Exhibit:
    exhibit = size_table(_pools(experiments), seed)
    return replace(exhibit, figure=plot_sizes(exhibit.numbers))


def check(experiments: Path, checks: int, seed: int) -> Exhibit:
    return check_table(_pools(experiments), checks, seed)


def _pools(experiments: Path) -> dict[Setting, Columns]:
    keys = [field.name for field in fields(Setting)]
    return {
        Setting(*setting): {name: rows[name].to_numpy() for name in rows.drop(columns=keys)}
        for setting, rows in load_experiments(experiments).groupby(keys)
    }
