"""The tables and figures of the coverage study, each from a table of trials."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from foldwise.experiments.parquet import load_experiments
from foldwise.output.exhibit import Exhibit
from foldwise.studies.coverage.figures import plot_coverage, plot_metrics
from foldwise.studies.coverage.metric_summary import (
    applied_exhibit,
    evidence_exhibit,
    metrics_exhibit,
    misses_exhibit,
    summarise_metrics,
)
from foldwise.studies.coverage.summary import caption, readable, summarise
from foldwise.studies.coverage.winner_summary import (
    planned_exhibit,
    searches_exhibit,
    winners_exhibit,
)


def coverage(trials: Path, p: float, level: float) -> Exhibit:
    table, title = (
        summarise(load_experiments(trials)),
        "How often each interval covers the exact risk",
    )
    figure = plot_coverage(table, level)
    return Exhibit(table, readable(table), caption(table, p, level), figure, title)


def evidence(trials: Path, level: float) -> Exhibit:
    return evidence_exhibit(summarise_metrics(load_experiments(trials), level), level)


def metrics(trials: Path, level: float) -> Exhibit:
    exhibit = metrics_exhibit(summarise_metrics(load_experiments(trials), level), level)
    return replace(exhibit, figure=plot_metrics(exhibit.numbers, level))


def misses(trials: Path, level: float) -> Exhibit:
    return misses_exhibit(summarise_metrics(load_experiments(trials), level), level)


def applied(trials: Path, level: float) -> Exhibit:
    rows = load_experiments(trials).assign(warned=False, naive_covers=np.nan, naive_width=np.nan)
    return applied_exhibit(summarise_metrics(rows, level), level)


def winners(trials: Path, level: float) -> Exhibit:
    return winners_exhibit(load_experiments(trials), level)


def searches(trials: Path, level: float) -> Exhibit:
    return searches_exhibit(load_experiments(trials), level)


def planned(trials: Path) -> Exhibit:
    return planned_exhibit(load_experiments(trials))
