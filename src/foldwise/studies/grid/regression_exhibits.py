"""The tables and figures of a study's regressions. Bars are 95% intervals of Monte Carlo error."""

from dataclasses import replace
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from foldwise.experiments.risk import FRESH_POINTS
from foldwise.experiments.summary import fixed_classifier_slope
from foldwise.output.exhibit import Exhibit
from foldwise.output.style import (
    GREY,
    INK,
    most_lines,
    new_figure,
    series,
    shade_alternate_rows,
    styled,
    wrapped,
)
from foldwise.studies.grid.estimates import sample_points
from foldwise.studies.grid.table_layout import KEYS, Keys, located
from foldwise.studies.grid.tables import (
    Z95,
    captioned,
    load_estimates,
    longest,
    near_zero,
    notes_by_learner,
    setting_names,
    varying,
)
from foldwise.wording import plus_minus

SLOPE = "Slope of $D_1$ on $D_2$"
_PANELS = {"slope": SLOPE, "r2": "$R^2$", "bias": "CV error − risk", "excess_risk": "Excess risk"}
_FORMULA = "Fixed-classifier formula"
_MOST_DRAWN = 150
# A column's heading and its decimals.
_HEADINGS = {
    "slope": ("Slope", 3),
    "intercept": ("Intercept", 4),
    "curvature": ("Curvature", 2),
    "r2": ("R²", 3),
    "bias": ("CV bias", 4),
    "excess_risk": ("Excess risk", 4),
    "formula": ("Formula", 3),
    "formula_gap": ("Slope − formula", 3),
    "slope_difference": ("Slope", 3),
    "risk_difference": ("Risk", 4),
    "bias_difference": ("CV bias", 4),
}


def regressions(estimates: Path) -> Exhibit:
    rows = load_estimates(estimates)
    slopes = rows["slope"].dropna()
    notes, warned = [], notes_by_learner(longest(rows).query("warnings > 0"))
    if len(slopes) > 1:
        notes.append(f"The slope runs from {slopes.min():z.2f} to {slopes.max():z.2f}.")
    notes.append(
        "The oracle's test minus training error, D1, is regressed on the learner's test minus CV "
        "error, D2. CV bias is the least CV error minus the risk; excess risk is over the oracle's."
        " The figure's bars are 95% Monte Carlo intervals."
    )
    if len(rows) > _MOST_DRAWN:
        notes.append(f"It shows the first {_MOST_DRAWN} of {len(rows)} settings.")
    if (guessed := rows["risk_method"] == "estimated").any():
        which = "Each risk is" if guessed.all() else "Where the table says so, the risk is"
        notes.append(f"{which} estimated from {FRESH_POINTS:,} fresh points per experiment.")
    names, title = ("slope", "r2", "bias", "excess_risk"), "The slope, R², CV bias and excess risk"
    table = _table(rows, rows, names, " ".join(notes + warned), title)
    readable = table.table.assign(Risk=rows["risk_method"])
    return Exhibit(rows, readable, table.caption, _plot_regressions(rows), title, warned)


def formula(estimates: Path) -> Exhibit:
    rows = load_estimates(estimates)
    agrees = near_zero(rows, "formula_gap")
    caption = (
        "Each point is a setting, with its 95% Monte Carlo intervals. The formula is the exact "
        "slope of a fixed classifier with the learner's mean risk, when labels are flipped with "
        "probability p. "
    ) + (
        f"It is within the slope's 95% interval in {agrees.sum()} of {len(agrees)} settings."
        if len(agrees)
        else "It is given only for the built-in shapes, where p is not 0.5."
    )
    names = "excess_risk", "slope", "formula", "formula_gap"
    table = _table(rows, rows, names, caption, "The slope against the excess risk")
    return replace(table, figure=_plot_formula(rows))


def scatter(estimates: Path, experiments: Path, cases: list[Keys]) -> Exhibit:
    rows, points = load_estimates(estimates), sample_points(located(cases, experiments))
    counts = points["case"].value_counts()
    shown = f"{counts.max()} experiments" if counts.nunique() == 1 else "the experiments"
    if len(counts) < len(rows):
        shown += f" of the first {len(counts)} settings"
    origin, straight = near_zero(rows, "intercept"), near_zero(rows, "curvature")
    caption = (
        f"Is D1 a multiple of D2? The 95% interval holds 0 for {origin.sum()} of {len(origin)} "
        f"intercepts, and for {straight.sum()} of {len(straight)} curvatures (the coefficient of "
        f"D2², if it joins the regression). The plots show {shown}, with the line through all."
    )
    names = "slope", "intercept", "curvature", "r2"
    table = _table(rows, rows, names, caption, "The oracle's errors against the learner's")
    return replace(table, figure=_plot_scatter(rows, points))


def differences(estimates: Path) -> Exhibit:
    rows = load_estimates(estimates)
    compared = rows.dropna(subset="baseline")
    caption = "The study has one learner, so there is nothing to compare."
    if len(compared):
        first = compared["baseline"].iloc[0]
        caption = f"Each learner minus {first}, paired: both saw the same data."
    names = ("slope_difference", "risk_difference", "bias_difference")
    return _table(rows, compared, names, caption, "Differences between the learners")


def _table(
    study: pd.DataFrame, rows: pd.DataFrame, names: tuple[str, ...], caption: str, title: str
) -> Exhibit:
    readable = rows[varying(study) or ["learner"]].copy()
    for name in names:
        heading, decimals = _HEADINGS[name]
        pairs = zip(rows[name], rows[f"{name}_mcse"], strict=True)
        readable[heading] = [plus_minus(value, error, decimals) for value, error in pairs]
    numbers = rows[[*KEYS, *(name + end for name in names for end in ("", "_mcse"))]]
    return Exhibit(numbers, readable, captioned(caption, study), title=title)


@styled()
def _plot_regressions(estimates: pd.DataFrame) -> Figure:
    """A band for each setting of the data, with a line in it for each learner."""
    data = setting_names(estimates, [key for key in KEYS if key != "learner"])
    rows = estimates.assign(data=data).head(_MOST_DRAWN)
    bands, names = pd.factorize(rows["data"])
    learners = rows.groupby("learner", sort=False)
    labels = [wrapped(name, 28) for name in names]
    lines = most_lines(labels)
    figure = new_figure(1.3 + len(names) * max(0.13 * len(learners) + 0.12, 0.15 * lines + 0.08))
    axes = figure.subplots(1, len(_PANELS), sharey=True, width_ratios=[1.4, 1, 1, 1])
    for index, (learner, dots) in enumerate(learners):
        y = bands[dots.index] - 0.5 + (index + 1) / (len(learners) + 1)
        for ax, name in zip(axes, _PANELS, strict=True):
            label = wrapped(learner, 45) if name == "slope" else None
            ax.errorbar(dots[name], y, xerr=Z95 * dots[f"{name}_mcse"], label=label, **_look(index))
        if dots["formula"].notna().any():
            axes[0].plot(
                dots["formula"], y, "|", color=INK, ms=7, mew=1.2, label=_FORMULA, zorder=3
            )
    for ax, title in zip(axes, _PANELS.values(), strict=True):
        shade_alternate_rows(ax, len(names))
        ax.set_xlabel(title)
        ax.locator_params("x", nbins=3)
    for ax in axes[2:]:
        ax.axvline(0, color=GREY, linewidth=0.7)
    axes[0].set_yticks(range(len(names)), labels)
    axes[0].set_ylim(len(names) - 0.5, -0.5)
    _legend(figure)
    return figure


@styled()
def _plot_formula(estimates: pd.DataFrame) -> Figure:
    figure = new_figure(3.9)
    ax = figure.add_subplot(xlabel="Mean excess risk over the oracle", ylabel=SLOPE)
    for index, (learner, dots) in enumerate(estimates.groupby("learner", sort=False)):
        bars = Z95 * dots["slope_mcse"], Z95 * dots["excess_risk_mcse"]
        label = wrapped(learner, 45)
        ax.errorbar(dots["excess_risk"], dots["slope"], *bars, label=label, **_look(index))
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
def _plot_scatter(estimates: pd.DataFrame, points: pd.DataFrame) -> Figure:
    panels, learners = points["case"].nunique(), list(estimates["learner"].unique())
    columns = min(len(learners) if 3 <= len(learners) <= 5 else 4, panels)
    titles = [wrapped(name, 110 // max(columns, 3)) for name in setting_names(estimates)[:panels]]
    lines, rows = most_lines(titles), ceil(panels / columns)
    figure = new_figure(max(3, 0.5 + rows * (1.2 + 0.12 * lines)))
    axes = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    for ax, title, (case, dots) in zip(axes, titles, points.groupby("case"), strict=False):
        line = estimates.iloc[int(case)]
        colour = series(learners.index(line["learner"]))["color"]
        ax.scatter(dots["d2"], dots["d1"], s=5, color=colour, alpha=0.45, linewidths=0)
        ends = np.array([dots["d2"].min(), dots["d2"].max()])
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


def _look(index: int) -> dict[str, Any]:
    return series(index) | {"linestyle": "none", "elinewidth": 0.8}


def _legend(figure: Figure) -> None:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    by_label = dict(sorted(zip(labels, handles, strict=True), key=lambda pair: pair[0] == _FORMULA))
    widths = [max(map(len, label.split("\n"))) + 8 for label in by_label]
    columns = len(widths) if sum(widths) <= 110 else 110 // max(widths)
    figure.legend(
        by_label.values(), by_label, loc="outside lower center", ncols=columns, columnspacing=1.2
    )
