"""The coverage and the width of each interval method."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from foldwise.intervals.table import METHODS
from foldwise.output.style import BLUE, GREY, new_figure, series, styled


@styled()
def plot_coverage(summary: pd.DataFrame, level: float) -> Figure:
    """A column for each learner; bars are two Monte Carlo errors."""
    learners = summary.groupby("learner", sort=False)
    figure = new_figure(4.8)
    axes = figure.subplots(2, len(learners), sharex=True, sharey="row", squeeze=False)
    for (learner, rows), (top, bottom) in zip(learners, axes.T, strict=True):
        top.axhline(level, color=GREY, linewidth=0.8, linestyle="--")
        settings = rows.drop_duplicates(["problem", "n"]).sort_values("n", kind="stable")
        places = settings[["problem", "n"]].assign(place=range(len(settings)))
        for index, method in enumerate(key for key in METHODS if key in set(summary["method"])):
            name = METHODS[method].title
            chosen = rows[rows["method"] == method].merge(places)
            at = chosen["place"] + 0.11 * (index - 3)
            look = series(index) | {"linestyle": "none", "markersize": 3, "elinewidth": 0.8}
            for panel, measure in ((top, "own_coverage"), (bottom, "width")):
                panel.errorbar(
                    at, chosen[measure], 2 * chosen[f"{measure}_mcse"], label=name, **look
                )
        labels = [f"{one.problem}, {one.n}" for one in settings.itertuples()]
        bottom.set_xticks(
            range(len(labels)), labels, rotation=45, ha="right", rotation_mode="anchor"
        )
        bottom.set_xlabel("Shape, N")
        top.set_title(str(learner))
    axes[0, 0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes[0, 0].set_ylabel("Coverage of own target")
    axes[1, 0].set(ylabel="Mean width", ylim=(0, None))
    figure.legend(
        *axes[0, 0].get_legend_handles_labels(),
        loc="outside upper center",
        ncols=4,
        columnspacing=1,
        handletextpad=0.2,
    )
    return figure


@styled()
def plot_metrics(summary: pd.DataFrame, level: float) -> Figure:
    """A point for each setting: the coverage of assess, and beneath it the naive interval's."""
    metrics = summary[summary["evidence"] == "assess"].groupby("metric", sort=False)
    figure = new_figure(0.9 + 0.3 * len(metrics))
    ax = figure.add_subplot()
    ax.axvline(level, color=GREY, linewidth=0.8, linestyle="--")
    for at, (_, rows) in enumerate(metrics):
        height, tuned = at + np.linspace(-0.3, 0, len(rows)), rows["role"] == "tuning"
        ax.plot(rows["coverage"][~tuned], height[~tuned], ".", color=BLUE)
        ax.plot(rows["coverage"][tuned], height[tuned], ".", color=BLUE, markerfacecolor="white")
        ax.plot(rows["naive_coverage"], height + 0.35, "x", color=GREY, markersize=2.5)
    ax.set_yticks(range(len(metrics)), [str(name) for name, _ in metrics])
    ax.set(ylim=(len(metrics) - 0.4, -0.6), xlabel="Coverage in each setting")
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    names = ["assess, confirming problems", "assess, tuning problems", "Naive"]
    figure.legend(ax.lines[1:4], names, loc="outside upper center", ncols=3)
    return figure
