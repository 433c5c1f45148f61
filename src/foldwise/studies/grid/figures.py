"""A study's figures. Bars are 95% intervals of Monte Carlo error."""

from math import ceil
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from foldwise.experiments.summary import fixed_classifier_slope
from foldwise.output.style import GREY, INK, PALE, literal, new_figure, series, styled
from foldwise.studies.grid.table_layout import KEYS
from foldwise.studies.grid.tables import MOST_DRAWN, Z95, setting_names

SLOPE = "Slope of $D_1$ on $D_2$"
_PANELS = {"slope": SLOPE, "r2": "$R^2$", "bias": "CV error − risk", "excess_risk": "Excess risk"}
_FORMULA = "Fixed-classifier formula"


@styled()
def plot_regressions(estimates: pd.DataFrame) -> Figure:
    """A band for each setting of the data, with a line in it for each learner."""
    data = setting_names(estimates, [key for key in KEYS if key != "learner"])
    rows = estimates.assign(data=data).head(MOST_DRAWN)
    bands, names = pd.factorize(rows["data"])
    learners = rows.groupby("learner", sort=False)
    labels = [wrapped(name, 28) for name in names]
    lines = max(label.count("\n") + 1 for label in labels)
    figure = new_figure(1.3 + len(names) * max(0.13 * len(learners) + 0.12, 0.15 * lines + 0.08))
    axes = figure.subplots(1, len(_PANELS), sharey=True, width_ratios=[1.4, 1, 1, 1])
    for index, (learner, own) in enumerate(learners):
        y = bands[own.index] - 0.5 + (index + 1) / (len(learners) + 1)
        for ax, name in zip(axes, _PANELS, strict=True):
            label = wrapped(learner, 45) if name == "slope" else None
            ax.errorbar(own[name], y, xerr=Z95 * own[f"{name}_mcse"], label=label, **_dots(index))
        if own["formula"].notna().any():
            axes[0].plot(own["formula"], y, "|", color=INK, ms=7, mew=1.2, label=_FORMULA, zorder=3)
    for ax, title in zip(axes, _PANELS.values(), strict=True):
        for band in range(0, len(names), 2):
            ax.axhspan(band - 0.5, band + 0.5, color=PALE, alpha=0.5, linewidth=0)
        ax.set_xlabel(title)
        ax.locator_params("x", nbins=3)
        ax.tick_params("y", length=0)
    for ax in axes[2:]:
        ax.axvline(0, color=GREY, linewidth=0.7)
    axes[0].set_yticks(range(len(names)), labels)
    axes[0].set_ylim(len(names) - 0.5, -0.5)
    _legend(figure)
    return figure


@styled()
def plot_formula(estimates: pd.DataFrame) -> Figure:
    figure = new_figure(3.9)
    ax = figure.add_subplot(xlabel="Mean excess risk over the oracle", ylabel=SLOPE)
    for index, (learner, own) in enumerate(estimates.groupby("learner", sort=False)):
        bars = Z95 * own["slope_mcse"], Z95 * own["excess_risk_mcse"]
        ax.errorbar(
            own["excess_risk"], own["slope"], *bars, label=wrapped(learner, 45), **_dots(index)
        )
    reach = 1.1 * max(estimates["excess_risk"].max(), 0.01)
    for p in estimates.dropna(subset="formula")["oracle_risk"].unique():
        excess = np.linspace(0, min(reach, 1 - 2 * p), 200)
        slope = fixed_classifier_slope(p, p + excess)
        ax.plot(excess, slope, color=INK, linewidth=0.9, label=_FORMULA, zorder=1)
        ax.annotate(f" p = {p:g}", (excess[-1], slope[-1]), va="center")
    ax.set_xlim(min(0, estimates["excess_risk"].min()), 1.12 * reach)
    _legend(figure)
    return figure


@styled()
def plot_scatter(estimates: pd.DataFrame, points: pd.DataFrame) -> Figure:
    panels, learners = points["case"].nunique(), list(estimates["learner"].unique())
    columns = min(len(learners) if 3 <= len(learners) <= 5 else 4, panels)
    titles = [wrapped(name, 110 // max(columns, 3)) for name in setting_names(estimates)[:panels]]
    lines, rows = max(title.count("\n") + 1 for title in titles), ceil(panels / columns)
    figure = new_figure(max(3, 0.5 + rows * (1.2 + 0.12 * lines)))
    axes = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    for ax, title, (_, own), (_, line) in zip(
        axes, titles, points.groupby("case"), estimates.iterrows(), strict=False
    ):
        colour = series(learners.index(line["learner"]))["color"]
        ax.scatter(own["d2"], own["d1"], s=5, color=colour, alpha=0.45, linewidths=0)
        ends = np.array([own["d2"].min(), own["d2"].max()])
        ax.plot(ends, line["intercept"] + line["slope"] * ends, color=INK, linewidth=0.9)
        ax.set_title(title, fontsize=7.5)
        if pd.notna(line["slope"]):
            ax.text(0.04, 0.9, f"slope {line['slope']:z.2f}", transform=ax.transAxes, fontsize=7)
    for at in range(panels, len(axes)):
        axes[at].remove()
        axes[at - columns].tick_params(labelbottom=True)
    figure.supxlabel("$D_2$: the learner's test − CV error", fontsize=9)
    figure.supylabel("$D_1$: the oracle's test − training error", fontsize=9)
    return figure


def _dots(index: int) -> dict[str, Any]:
    return series(index) | {"linestyle": "none", "elinewidth": 0.8}


def wrapped(text: object, width: int) -> str:
    # A legend hides a label that starts with an underscore.
    wrapped = literal(fill(str(text), width, max_lines=4, placeholder=" …"))
    return f" {wrapped}" if wrapped.startswith("_") else wrapped


def _legend(figure: Figure) -> None:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    by_label = dict(sorted(zip(labels, handles, strict=True), key=lambda pair: pair[0] == _FORMULA))
    widths = [max(map(len, label.split("\n"))) + 8 for label in by_label]
    columns = len(widths) if sum(widths) <= 110 else 110 // max(widths)
    figure.legend(
        by_label.values(), by_label, loc="outside lower center", ncols=columns, columnspacing=1.2
    )
