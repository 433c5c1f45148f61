"""The figures of the bound paper's five studies, each drawn from its table."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from foldwise.output import style
from foldwise.output.style import BLUE, GREEN, GREY, INK, PURPLE, VERMILION, new_figure, styled

_LEARNERS = {
    "leader": "Leader",
    "majority": "Majority vote",
    "plurality": "Plurality vote",
    "histogram": "Histogram rule",
}
_DESIGNS = {
    "single": "One split",
    "kfold": "{splits}-fold",
    "loo": "Leave-one-out",
    "blocks": "{splits} blocks",
    "random": "{splits} random splits",
    "complete": "All splits",
}
_RIVALS = {
    "blocks": r"$\sqrt{N}$ blocks of $\sqrt{N}$",
    "single": r"One split, training on $\sqrt{N}$",
    "kfold": "k-fold",
    "loo": "Leave-one-out",
    "resubstitution": "Resubstitution",
}
_BAND: dict[str, Any] = {"alpha": 0.18, "linewidth": 0}
_DIGITS_PER_AXIS = 24


@styled()
def plot_risks(table: pd.DataFrame) -> Figure:
    figure, grid = _grid(3, 3, 1.6, sharex=True, sharey="row")
    levels, sixth, seventh = grid
    for at, (learner, rows) in enumerate(table.groupby("learner", sort=False)):
        axes, n = levels[at], rows["n"]
        axes.set_title(_learner(learner), y=1)
        _band(axes, n, rows, "hypothesis_risk", BLUE, r"$R(\alpha_N)$")
        axes.plot(n, rows["learner_risk"], label="$R(N)$", **style.series(0))
        axes.plot(n, rows["point_risk"], label="$R(x, N)$", **style.series(1), fillstyle="none")
        axes.plot(n, rows["empirical_risk"], label="Empirical risk", **style.series(2))
        axes.plot(n, rows["best_in_class"], "--", color=INK, label=r"$R(\alpha_0)$", zorder=1)
        axes.plot(n, rows["best"], color=GREY, linewidth=0.8, label=r"$R(\alpha^*)$", zorder=1)
        _terms(sixth[at], rows, 6)
        _terms(seventh[at], rows, 7)
        _sizes(seventh[at], n, "$N$")
    levels[0].set(ylabel="Risk", ylim=(0, None))
    sixth[0].set_ylabel(r"Terms of (6): $R_\mathrm{cv} - R(\alpha^*)$")
    seventh[0].set_ylabel(r"Terms of (7): $R_\mathrm{emp} - R(\alpha^*)$")
    _legend(figure, grid, 5)
    return figure


@styled()
def plot_tails(table: pd.DataFrame) -> Figure:
    panels = table.groupby(["design", "n", "n_train", "splits"], sort=False)
    columns = 4 if len(panels) == 8 else 3
    figure, grid = _grid(-(-len(panels) // columns), columns, 1.45, 0.5, 0.47, sharex=True)
    for axes, ((design, n, n_train, splits), rows) in zip(grid.flat, panels, strict=False):
        exact = rows[rows["method"] == "exact"]
        _tail(axes, exact, rows[rows["method"] == "measured"])
        name = _DESIGNS[design].format(splits=splits)
        learner = _learner(exact["learner"].iloc[0]).lower().removesuffix(" vote")
        axes.set_title(f"{name}, {learner}\n$N$ = {n}, $n$ = {n_train}", fontsize=8, y=1)
    for axes in grid[:, 0]:
        axes.set_ylabel(r"$P(|R_\mathrm{cv} - R(n)| > \varepsilon)$")
    for axes in grid[-1]:
        axes.set_xlabel(r"$\varepsilon$")
    _legend(figure, grid, 3)
    return figure


@styled()
def plot_consistency(table: pd.DataFrame) -> Figure:
    by_epsilon = table.groupby("epsilon", sort=False)
    figure, grid = _grid(len(by_epsilon), 2, 1.6, 0.35, sharex="col", sharey=True)
    folds = table.loc[table["design"] == "kfold", "splits"].max()
    for row, (epsilon, both) in zip(grid, by_epsilon, strict=True):
        for axes, (learner, rows) in zip(row, both.groupby("learner", sort=False), strict=True):
            for at, (design, name) in enumerate(_RIVALS.items()):
                line = rows[rows["design"] == design]
                # Nested open markers keep lines apart where they coincide.
                look = style.series(at) | {"fillstyle": "none", "markersize": 3.5 + 1.2 * at}
                look["label"] = name.replace("k-fold", f"{folds}-fold")
                axes.errorbar(line["n"], line["probability"], line["mcse"], **look)
            blocks = rows[rows["design"] == "blocks"]
            label = "Valid bound for the blocks"
            axes.plot(blocks["n"], blocks["hoeffding"], color=GREY, label=label, zorder=1)
            axes.set_title(rf"{_learner(learner)}, $\varepsilon$ = {epsilon:g}", y=1)
            _sizes(axes, rows["n"], "$N$" if axes in grid[-1] else "")
        row[0].set(ylabel=r"$P(|\mathrm{estimate} - R| \geq \varepsilon)$", ylim=(-0.05, 1.07))
    _legend(figure, grid, 3)
    return figure


@styled()
def plot_tradeoff(table: pd.DataFrame) -> Figure:
    figure, grid = _grid(2, 2, 1.7, sharex=True, sharey="row")
    levels, prices = grid
    for at, (learner, rows) in enumerate(table.groupby("learner", sort=False)):
        axes, n = levels[at], rows["n_train"]
        axes.set_title(f"{_learner(learner)}, $N$ = {rows['n'].iloc[0]:,}", y=1)
        label = "95% guaranteed interval"
        axes.fill_between(n, rows["low"], rows["high"], color=BLUE, label=label, **_BAND)
        _band(axes, n, rows, "cv", INK, "95% of CV errors")
        axes.plot(n, rows["risk"], label="$R(n)$", **style.series(1))
        axes.plot(n, rows["full_risk"], color=INK, linewidth=0.8, label="$R(N)$")
        axes = prices[at]
        axes.plot(n, rows["width"], label="Width of the interval", **style.series(0))
        axes.plot(n, rows["bias"], label="Bias $R(n) - R(N)$", **style.series(3))
        axes.plot(n, rows["spread"], label="Actual spread", **style.series(2))
        _sizes(axes, n, "Training size $n$")
    levels[0].set_ylabel("Risk")
    prices[0].set_ylabel("Difference in risk")
    _legend(figure, grid, 4)
    return figure


@styled()
def plot_estimands(table: pd.DataFrame) -> Figure:
    shapes = table.groupby("shape", sort=False)
    figure, grid = _grid(3, len(shapes), 1.55, sharex=True, sharey="row")
    estimates = {"minimum": ("CV minimum", BLUE, "o"), "outer": ("Outer CV", VERMILION, "s")}
    for (distance, bias, correlation), (shape, both) in zip(grid.T, shapes, strict=True):
        distance.set_title(_learner(shape), y=1)
        for estimate, (name, colour, marker) in estimates.items():
            rows = both[both["estimate"] == estimate]
            to_learner = {"label": f"{name} against $R(N)$", "ls": "--", "fillstyle": "none"}
            for axes, column, look in (
                (distance, "rmse_hypothesis", {"label": rf"{name} against $R(\alpha_N)$"}),
                (distance, "rmse_learner", to_learner),
                (bias, "bias", {}),
                (correlation, "correlation", {}),
            ):
                errors = rows[f"{column}_mcse"]
                axes.errorbar(rows["n"], rows[column], errors, c=colour, marker=marker, **look)
        _zero(bias)
        _zero(correlation)
        _sizes(correlation, table["n"], "$N$")
    grid[0, 0].set_ylim(bottom=0)
    labels = ("Root mean squared error", "Bias", r"Correlation with $R(\alpha_N)$")
    for axes, label in zip(grid[:, 0], labels, strict=True):
        axes.set_ylabel(label)
    _legend(figure, grid, 2)
    return figure


def _grid(
    rows: int, columns: int, height: float, above: float = 0.2, beside: float = 0.2, **shared: Any
) -> tuple[Figure, np.ndarray]:
    """Panels of a height, with gaps above and beside them, in inches, and room for a legend.

    The automatic layout would cost more than all the rest of the drawing.
    """
    left, right, bottom, top = 0.68, 0.17, 0.92, max(above - 0.08, 0.27)
    total = bottom + rows * (height + above) - above + top
    width = (style.WIDTH - left - right + beside) / columns - beside
    margins = {
        "left": left / style.WIDTH,
        "right": 1 - right / style.WIDTH,
        "bottom": bottom / total,
        "top": 1 - top / total,
        "wspace": beside / width,
        "hspace": above / height,
    }
    figure = new_figure(total)
    figure.set_layout_engine(None)
    grid = figure.subplots(rows, columns, squeeze=False, gridspec_kw=margins, **shared)
    for axes in grid.flat:
        axes.xaxis.set_label_coords(0.5, -0.26 / height)
        axes.yaxis.set_label_coords(-0.47 / width, 0.5)
    return figure, grid


def _terms(axes: Axes, rows: pd.DataFrame, number: int) -> None:
    n, estimation = rows["n"], rows[f"estimation_{number}"]
    approximation = rows[f"approximation_{number}"]
    _zero(axes)
    _band(axes, n, rows, f"estimation_{number}", PURPLE)
    axes.plot(n, estimation, "D-", color=PURPLE, label="Estimation error")
    axes.plot(n, approximation, "v--", color=style.ORANGE, label="Approximation error")
    axes.plot(n, estimation + approximation, ":", color=INK, label="Their sum")


def _tail(axes: Axes, exact: pd.DataFrame, measured: pd.DataFrame) -> None:
    epsilon, chance, printed = exact["epsilon"], exact["probability"], exact["printed_not_valid"]
    marked = exact[exact["shown"] & exact["exceeds_printed"]]
    floor = min([1e-3, *marked["printed_not_valid"] / 100])
    axes.set(yscale="log", ylim=(floor, floor**-0.13), xlim=(0, epsilon.max()))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.plot(epsilon, chance, color=INK, label="Exact", zorder=3)
    if len(measured):
        label = f"Measured: {_learner(measured['learner'].iloc[0]).lower()}"
        found = measured[measured["probability"] > 0]
        axes.plot(found["epsilon"], found["probability"], ".", ms=3, color=GREEN, label=label)
    axes.plot(epsilon, printed, "--", color=VERMILION, label="Printed bound (not valid)")
    axes.plot(epsilon, exact["hoeffding"], "-.", color=BLUE, label="Valid bound, Hoeffding form")
    axes.plot(epsilon, exact["kl"], ":", color=BLUE, label="Valid bound, kl form")
    step = epsilon.diff().min()
    spans = [(at - step / 2, step) for at in epsilon[exact["exceeds_printed"]]]
    label, height = "Printed bound exceeded", (floor, 10 / floor)
    axes.broken_barh(spans, height, zorder=0, facecolor="#F7DFCC", antialiased=False, label=label)
    axes.plot(marked["epsilon"], marked["probability"], "o", color=INK, mfc="white", zorder=4)


def _band(
    axes: Axes, n: pd.Series, rows: pd.DataFrame, name: str, colour: str, label: str = ""
) -> None:
    low, high = rows[f"{name}_low"], rows[f"{name}_high"]
    axes.fill_between(n, low, high, color=colour, label=label, **_BAND)


def _zero(axes: Axes) -> None:
    axes.axhline(0, color=GREY, linewidth=0.6, zorder=0)


def _sizes(axes: Axes, sizes: pd.Series, label: str) -> None:
    """A logarithmic axis, marked at the sizes that were studied."""
    ticks = sorted(sizes.unique())
    digits = len(ticks) * len(str(ticks[-1]))
    ticks = ticks[:: -(-digits // _DIGITS_PER_AXIS)]
    axes.set(xscale="log", xlabel=label)
    axes.set_xticks(ticks, map(str, ticks))
    axes.xaxis.set_minor_locator(NullLocator())


def _legend(figure: Figure, grid: np.ndarray, columns: int) -> None:
    entries: dict[str, Any] = {}
    for axes in grid.flat:
        handles, labels = axes.get_legend_handles_labels()
        entries |= zip(labels, handles, strict=True)
    figure.legend(entries.values(), entries, loc="lower center", ncols=columns)


def _learner(name: str) -> str:
    return _LEARNERS.get(name, f"Tree on the {name}")
