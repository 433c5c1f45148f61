"""Contours over the total size and the split, as in the tree paper's Figure 12, but dense."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, ScalarFormatter

from foldwise.output.style import COLOUR_MAP, MARKERS, new_figure, styled
from foldwise.studies.grid.regression_exhibits import SLOPE
from foldwise.studies.grid.tables import Z95

_TOTAL = "Training + test points"
_MEASURES = {"slope": SLOPE, "risk": "Mean true risk", "test_rmse": "RMS of test error − risk"}


@styled()
def plot_surface(cells: pd.DataFrame, name: str) -> Figure:
    """Contours of the measure with this name. Dots are the settings that were run."""
    values = cells.groupby(["test_per_train", "total"])[name].mean().unstack()
    figure = new_figure(3.8)
    ax = figure.add_subplot(xlabel=_TOTAL, ylabel="Training : test", xscale="log", yscale="log")
    scale: ScalarMappable
    if min(values.shape) > 1 and cells[name].nunique() > 1:
        surface = values.columns, values.index, values.to_numpy()
        levels = MaxNLocator(10).tick_values(cells[name].min(), cells[name].max())
        scale = ax.contourf(*surface, levels, cmap=COLOUR_MAP)
        lines = ax.contour(*surface, levels, colors="white", linewidths=0.6)
        for text in ax.clabel(lines, fmt="%g", fontsize=7, colors="black", inline=False):
            text.set_bbox({"boxstyle": "round,pad=0.15", "facecolor": "white", "linewidth": 0})
        ax.plot("total", "test_per_train", "o", data=cells, ms=2, mfc="white", mec="black", mew=0.3)
        ax.use_sticky_edges = False
        ax.margins(0.015, 0.025)
    else:
        scale = ax.scatter("total", "test_per_train", c=name, data=cells, s=200, cmap=COLOUR_MAP)
    ratios = cells.drop_duplicates("test_per_train")
    ax.set_xticks(values.columns, [str(total) for total in values.columns])
    ax.set_yticks(ratios["test_per_train"], ratios["ratio"])
    ax.minorticks_off()
    figure.colorbar(scale, label=_MEASURES[name])
    return figure


@styled()
def plot_least_totals(totals: pd.DataFrame) -> Figure:
    """A line for each wanted slope, over the splits at which it was reached."""
    figure = new_figure(3.8)
    ax = figure.add_subplot(xlabel="Training : test", ylabel=f"Least total ({_TOTAL.lower()})")
    slopes = totals.groupby("wanted_slope")
    colours = colormaps[COLOUR_MAP](np.linspace(0, 0.85, len(slopes)))
    for index, (slope, rows) in enumerate(slopes):
        found = rows["total"].where(rows["found"] == "interpolated")
        if found.notna().any():
            look = {"color": colours[index], "marker": MARKERS[index % len(MARKERS)]}
            bars = Z95 * rows["total_mcse"]
            ax.errorbar(range(len(rows)), found, bars, label=f"{slope:g}", **look)
    ratios = totals["ratio"].unique()
    ax.set_xticks(range(len(ratios)), ratios)
    if ax.has_data():
        ax.set_yscale("log")
        ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
        ax.yaxis.set_major_formatter(ScalarFormatter())
        ax.minorticks_off()
        figure.legend(title="Wanted slope", loc="outside right center", reverse=True)
    else:
        ax.set_title("No wanted slope lies between those of the totals that were tried.")
    return figure
