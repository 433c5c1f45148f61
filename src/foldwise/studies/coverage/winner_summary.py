"""The tables of winners, ties and planned sizes."""

from pathlib import Path
from typing import Any

import pandas as pd

from foldwise.experiments.parquet import load_experiments
from foldwise.intervals.table import METHODS
from foldwise.output.exhibit import Exhibit
from foldwise.studies.coverage.design import Contest, Planned, Search


def winners_exhibit(trials: Path, level: float) -> Exhibit:
    rows = load_experiments(trials)
    truth, flatters = rows["truth"], rows["metric"].map({"error": -1, "auc": 1})
    measures = rows[list(Contest._fields)].assign(
        coverage=truth.between(rows["low"], rows["high"]),
        naive_coverage=truth.between(rows["naive_low"], rows["naive_high"]),
        optimism=flatters * (rows["estimate"] - truth),
        naive_optimism=flatters * (rows["naive_estimate"] - truth),
        width=rows["high"] - rows["low"],
        naive_width=rows["naive_high"] - rows["naive_low"],
        **rows[["declared", "holds_best", "tied", "beats_baseline"]],
    )
    numbers = _with_roles(measures, Contest)
    table = pd.DataFrame(
        {
            **_as_they_are(row, "role", "field", "candidates", "n", "rows", "metric"),
            "Method": METHODS[row["method"]].title,
            **_beside(row, "naive"),
            "Declared": f"{100 * row['declared']:.1f}",
            "Shortlist": f"{row['tied']:.1f}",
            "Holds best": f"{100 * row['holds_best']:.1f}",
        }
        for _, row in numbers.iterrows()
    )
    caption = (
        f"How often, in per cent, the winner's {level:.0%} interval covers its true metric, beside "
        "the naive interval. Optimism: by how many points its estimate, and the naive one, flatter "
        "it. Declared: the interval of some difference left out 0. Shortlist: how many were tied. "
        "Holds best: the truly best was among them."
    )
    return Exhibit(numbers, table, caption, title="Winners and ties")


def searches_exhibit(trials: Path, level: float) -> Exhibit:
    numbers = _with_roles(load_experiments(trials).drop(columns="experiment"), Search)
    table = pd.DataFrame(
        {
            **_as_they_are(row, "role", *Search._fields),
            **_beside(row, "plain"),
            "Misled": f"{100 * row['misled']:.1f}",
            "Shortlist": f"{row['tied']:.1f} ({row['plain_tied']:.1f})",
            "Holds best": f"{100 * row['holds_best']:.1f} ({100 * row['plain_holds_best']:.1f})",
        }
        for _, row in numbers.iterrows()
    )
    caption = (
        f"How often, in per cent, the {level:.0%} interval of a search's winner covers its "
        "true metric. Plain, and in brackets: with the trials taken as fixed beforehand. Optimism: "
        "by how many points the estimate flatters. Misled: the winner was declared better than a "
        "trial that is truly no worse. Holds best: the truly best was on the shortlist."
    )
    return Exhibit(numbers, table, caption, title="Winners of adaptive searches")


def planned_exhibit(trials: Path) -> Exhibit:
    measures = load_experiments(trials).drop(columns="experiment")
    measures["ratio"] = measures["half_width"] / measures["margin"]
    numbers = _means(measures, (*Planned._fields, "rows"), "ratio")
    table = pd.DataFrame(
        {
            **_as_they_are(row, "metric", "expected", "prevalence", "margin", "rows", "learner"),
            "Reached": f"{row['estimate']:.3f}",
            "Half-width ÷ margin": f"{row['ratio']:.2f} ± {row['ratio_mcse']:.2f}",
        }
        for _, row in numbers.iterrows()
    )
    caption = (
        "The half-width of the headline interval of assess at the rows that plan asks for, over "
        f"{numbers['data_sets'].min()} data sets each. Reached: the learner's mean estimate."
    )
    return Exhibit(numbers, table, caption, title="Planned sizes")


def _means(measures: pd.DataFrame, setting: tuple[str, ...], main: str) -> pd.DataFrame:
    groups = measures.groupby(list(setting), sort=False)
    extra = {f"{main}_mcse": groups[main].sem(), "data_sets": groups.size()}
    return groups.mean().assign(**extra).reset_index()


def _with_roles(measures: pd.DataFrame, kind: type[Contest] | type[Search]) -> pd.DataFrame:
    """The means of each setting, and whether it tuned or confirmed the interval."""
    numbers = _means(measures, kind._fields, "coverage")
    settings = numbers[list(kind._fields)].itertuples(index=False)
    return numbers.assign(role=[kind(*setting).role for setting in settings])


def _as_they_are(row: pd.Series, *names: str) -> dict[str, Any]:
    return {name.capitalize(): row[name] for name in names}


def _beside(row: pd.Series, rival: str) -> dict[str, Any]:
    """The cells that set the winner's interval against a rival one."""
    return {
        "Data sets": row["data_sets"],
        "Covered": f"{100 * row['coverage']:.1f} ± {100 * row['coverage_mcse']:.1f}",
        rival.capitalize(): f"{100 * row[f'{rival}_coverage']:.1f}",
        "Optimism": f"{100 * row['optimism']:z.1f} ({100 * row[f'{rival}_optimism']:z.1f})",
        f"Width ÷ {rival}": f"{row['width'] / row[f'{rival}_width']:.2f}",
    }
