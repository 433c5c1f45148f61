"""What the tables of studies over a grid share: how settings are told apart, and captions."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from foldwise.output.exhibit import Exhibit
from foldwise.output.tables import load_table
from foldwise.studies.grid.table_layout import KEYS

Z95 = 1.96
TEXTS = ("problem", "learner", "metric", "estimator", "baseline", "risk_method", "first_warning")


def load_estimates(path: Path) -> pd.DataFrame:
    return load_table(path, TEXTS)


def near_zero(estimates: pd.DataFrame, name: str) -> pd.Series:
    """Whether the 95% interval holds 0, where there is an estimate."""
    known = estimates.dropna(subset=name)
    return known[name].abs() <= Z95 * known[f"{name}_mcse"]


def varying(estimates: pd.DataFrame, keys: Iterable[str] = KEYS) -> list[str]:
    """The keys in which the settings differ."""
    return [key for key in keys if estimates[key].nunique() > 1]


def in_common(estimates: pd.DataFrame, keys: Iterable[str] = KEYS) -> str:
    """A sentence that gives the keys in which the settings agree, wherever those apply."""
    values = {key: estimates[key].dropna().unique() for key in keys}
    same = [f"{key} = {found[0]}" for key, found in values.items() if len(found) == 1]
    return f"Throughout, {', '.join(same)}." if same else ""


def captioned(text: str, estimates: pd.DataFrame, keys: Iterable[str] = KEYS) -> str:
    """The text, followed by what the settings have in common and what ± means."""
    parts = text, in_common(estimates, keys), "Each ± is a Monte Carlo standard error."
    return " ".join(filter(None, parts))


def setting_names(estimates: pd.DataFrame, keys: Iterable[str] = KEYS) -> list[str]:
    """What tells each setting from the others, among ``keys``; or else its problem."""
    shown = varying(estimates, keys) or ["problem"]
    return [
        ", ".join(str(row[key]) if key in TEXTS else f"{key} {row[key]}" for key in shown)
        for row in estimates.to_dict("records")
    ]


def findings_table(answers: Mapping[str, str], title: str, estimates: pd.DataFrame) -> Exhibit:
    """Each question with its answer. Those that these results cannot answer are left out."""
    rows = [(question, answer) for question, answer in answers.items() if answer]
    table = pd.DataFrame(rows, columns=["question", "finding"])
    return Exhibit(table, table.rename(columns=str.title), captioned(title, estimates))


def longest(estimates: pd.DataFrame) -> pd.DataFrame:
    """The estimates, without those that only repeat the first experiments of another."""
    return estimates[estimates["experiments"] == estimates["experiments"].max()]


def notes_by_learner(warned: pd.DataFrame) -> list[str]:
    """A sentence for each learner that warned. No two rows may count the same fits."""
    return [
        f"The fits of {learner} gave {rows['warnings'].sum():,} warnings, such as "
        f'"{rows["first_warning"].iloc[0].rstrip(":.")}".'
        for learner, rows in warned.groupby("learner", sort=False)
    ]
