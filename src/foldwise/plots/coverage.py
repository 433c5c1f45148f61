"""The coverage and the width of each interval method."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from foldwise.assessment.names import METHODS
from foldwise.plots.style import GREY, new_figure, series, styled


@styled()
def plot_coverage(summary: pd.DataFrame, level: float) -> Figure:
    """A column for each learner; bars are two Monte Carlo errors."""
    learners = summary.groupby("learner", sort=False)
    figure = new_figure(4.8)
    axes = figure.subplots(2, len(learners), sharex=True, sharey="row", squeeze=False)
    for (learner, rows), (top, bottom) in zip(learners, axes.T, strict=True):
        top.axhline(level, color=GREY, linewidth=0.8, linestyle="--")
        for index, (method, name) in enumerate(METHODS.items()):
            chosen = rows[rows["method"] == method].sort_values("n", kind="stable")
            at = np.arange(len(chosen)) + 0.14 * (index - 2)
            look = series(index) | {"linestyle": "none", "markersize": 3, "elinewidth": 0.8}
            for panel, measure in ((top, "own_coverage"), (bottom, "width")):
                panel.errorbar(
                    at, chosen[measure], 2 * chosen[f"{measure}_mcse"], label=name, **look
                )
        settings = rows.drop_duplicates(["problem", "n"]).sort_values("n", kind="stable")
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
        ncols=5,
        columnspacing=1,
        handletextpad=0.2,
    )
    return figure
