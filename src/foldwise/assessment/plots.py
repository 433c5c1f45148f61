"""Figures of an assessment."""

import re
from textwrap import fill
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from foldwise.assessment import sentences
from foldwise.assessment.findings import Candidate, Findings, Subgroup
from foldwise.assessment.sentences import capital
from foldwise.intervals.table import METHODS
from foldwise.output.style import BLUE, GREY, INK, VERMILION, literal, new_figure, series, styled
from foldwise.tree.plots import plot_cv_curve, plot_tree

Details = dict[str, Any]
# Narrow enough to be read on a phone without scrolling.
_WIDTH = 4.3
_MOST_RANKED, _MOST_PANELS = 20, 6


@styled()
def plot_intervals(found: Findings, candidate: Candidate) -> Figure:
    methods = {key: method for key, method in candidate.methods.items() if method.interval}
    baseline: Any = candidate.metrics[found.loss_name].baseline
    figure = new_figure(0.75 + 0.25 * len(methods), _WIDTH)
    ax = figure.add_subplot()
    for at, method in enumerate(methods.values()):
        colour, width = (INK, 1.2) if at else (BLUE, 2.4)
        ends = np.array(method.interval)
        ax.plot(ends, [at, at], "|-", color=colour, linewidth=width, clip_on=False)
        ax.plot(np.array(method.estimate), at, "o", color=colour, clip_on=False)
    ax.axvline(baseline, color=GREY, linestyle="--", linewidth=0.8)
    top = ax.get_xaxis_transform()
    ax.annotate("baseline", (baseline, 1), xycoords=top, ha="center", va="bottom", color=GREY)
    ax.set_yticks(range(len(methods)), [METHODS[key].title for key in methods])
    ax.set(ylim=(len(methods) - 0.5, -0.5), xlim=(0, None))
    _label_error(ax.xaxis, found)
    return figure


@styled()
def plot_ranking(found: Findings) -> Figure:
    metric, shown = found.answer.lead, found.places[:_MOST_RANKED]
    names = [fill(_short(place.candidate), 26, max_lines=2, placeholder="…") for place in shown]
    height = 0.3 if any("\n" in name for name in names) else 0.22
    figure = new_figure(0.9 + height * (len(shown) + 1), 5.2)
    alone, paired = figure.subplots(1, 2, sharey=True)

    _draw_estimate(alone, 0, [metric.estimate, *metric.interval], VERMILION, VERMILION)
    alone.axvline(metric.estimate, color=VERMILION, linestyle=":", linewidth=0.8)
    paired.axvline(0, color=GREY, linestyle="--", linewidth=0.8)
    for at, place in enumerate(shown, 1):
        look = (BLUE, BLUE) if place.tied else (GREY, "white")
        _draw_estimate(alone, at, [place.estimate, place.low, place.high], *look)
        _draw_estimate(
            paired, at, [place.difference, place.difference_low, place.difference_high], *look
        )
    alone.set_yticks(range(len(shown) + 1), ["winner, corrected", *map(literal, names)])
    alone.get_yticklabels()[0].set_color(VERMILION)
    alone.set(ylim=(len(shown) + 0.6, -0.6), xlabel=literal(capital(metric.title)))
    paired.set(xlabel="Minus best, points" if metric.percent else "Minus best")
    paired.tick_params(left=False)
    for ax, unit in ((alone, "%"), (paired, "")):
        ax.locator_params("x", nbins=4)
        if metric.percent:
            ax.xaxis.set_major_formatter(lambda rate, _, unit=unit: f"{100 * rate:zg}{unit}")
    if len(shown) < len(found.places):
        figure.suptitle(f"The first {len(shown)} of {len(found.places):,}")
    return figure


@styled()
def plot_learning_curve(found: Findings) -> Figure:
    figure = new_figure(2.8, _WIDTH)
    ax = figure.add_subplot()
    for index, candidate in enumerate(found.candidates):
        _draw_curve(ax, found, candidate, index)
    baseline: Any = found.answer.metrics[found.loss_name].baseline
    if baseline < 2 * ax.get_ylim()[1]:  # Any higher, and it would flatten the curves.
        ax.axhline(baseline, color=GREY, linestyle="--", linewidth=0.8, label="baseline")
    ax.set(xlabel="Training rows", xlim=(0, None), ylim=(None if found.data.events else 0, None))
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    _label_error(ax.yaxis, found)
    figure.legend(loc="outside upper center", ncols=3)
    return figure


@styled()
def plot_risk_groups(curves: Details) -> Figure:
    figure = new_figure(3.2, 3.3)
    ax = figure.add_subplot(xlabel="Time", ylabel="Chance of no event")
    for index, (name, curve) in enumerate(curves.items()):
        look: dict[str, Any] = series(index) | {"marker": ""}
        ax.step(curve["x"], curve["y"], where="post", label=name, **look)
    ax.set(xlim=(0, None), ylim=(0, 1.01))
    ax.legend()
    return figure


@styled()
def plot_roc(curves: Details) -> Figure:
    return _by_class(curves, "1 − specificity", "Sensitivity", marker="")


@styled()
def plot_calibration(curves: Details) -> Figure:
    return _by_class(curves, "Predicted probability", "Observed share")


@styled()
def plot_smooth_calibration(curve: Details) -> Figure:
    figure, ax = _with_diagonal(_of_the_class("Predicted probability", curve), "Observed share", 0)
    _draw_band(ax, curve)
    # A rare outcome's curve would hide in a corner.
    reach = min(1.1 * max(*curve["x"], *curve["y"]), 1)
    ax.set(xlim=(0, reach), ylim=(0, reach))
    return figure


@styled()
def plot_decision_curve(curve: Details, threshold: float | None) -> Figure:
    figure = new_figure(3.2, 3.3)
    across = _of_the_class("Threshold probability", curve)
    ax = figure.add_subplot(xlabel=across, ylabel="Net benefit")
    _draw_band(ax, curve, "model")
    ax.plot(curve["x"], curve["all"], color=VERMILION, linestyle="--", label="act on all")
    ax.axhline(0, color=INK, linewidth=0.8, label="act on none")
    if threshold is not None:
        ax.axvline(threshold, color=GREY, linestyle=":", linewidth=0.8, label="the cut")
    top = 1.05 * max(*curve["high"], *curve["all"], 1e-3)
    acts = [x for x, y in zip(curve["x"], curve["y"], strict=True) if y]
    ax.set(xlim=(0, min(1.1 * max(*acts, threshold or 0, 0.05), 1)), ylim=(-top / 5, top))
    ax.legend(loc="upper right")
    return figure


@styled()
def plot_forest(found: Findings, parts: dict[str, Subgroup]) -> Figure:
    metrics = list(sentences.shown(found.answer.metrics).items())[:_MOST_PANELS]
    across, down = min(len(metrics), 2), (len(metrics) + 1) // 2
    figure = new_figure(down * (0.7 + 0.2 * len(parts)), 5.2 if across > 1 else _WIDTH)
    axes = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
    for ax, (name, whole) in zip(axes, metrics, strict=False):
        ax.axvline(whole.estimate, color=GREY, linestyle=":", linewidth=0.8)
        for at, part in enumerate(parts.values()):
            if metric := part.metrics.get(name):
                _draw_estimate(ax, at, [metric.estimate, *metric.interval], BLUE, BLUE)
        ax.set(xlabel=literal(capital(whole.title)), ylim=(len(parts) - 0.4, -0.6))
        ax.set_yticks(range(len(parts)), [literal(label[:24]) for label in parts])
        ax.locator_params("x", nbins=4)
        if whole.percent:
            ax.xaxis.set_major_formatter(lambda rate, _: f"{100 * rate:zg}%")
    for ax in axes[len(metrics) :]:
        ax.remove()
    return figure


@styled()
def plot_scatter(points: Details) -> Figure:
    figure, ax = _with_diagonal("Actual", "Predicted", float(np.mean(points["actual"])))
    ax.plot(points["actual"], points["predicted"], ".", color=BLUE, alpha=0.5)
    limits = min(ax.get_xlim() + ax.get_ylim()), max(ax.get_xlim() + ax.get_ylim())
    ax.set(xlim=limits, ylim=limits)
    ax.locator_params(nbins=5)
    return figure


def plot_branches(tree: Details) -> Figure:
    branches = [SimpleNamespace(**branch) for branch in tree["branches"]]
    return plot_tree(SimpleNamespace(_branches=lambda digits: branches))


def plot_pruning(tree: Details) -> Figure:
    curve = pd.DataFrame(tree["cv_curve"])
    curve["alpha_to"] = curve["alpha_from"].shift(-1, fill_value=np.inf)
    curve.attrs["measure"] = tree.get("measure", "error")
    fitted = SimpleNamespace(cv_curve_=curve, alpha_=tree["alpha"], n_leaves_=tree["leaves"])
    return plot_cv_curve(fitted)


def _by_class(curves: Details, across: str, up: str, **look: Any) -> Figure:
    figure, ax = _with_diagonal(across, up, 0)
    lines = [
        ax.plot(curve["x"], curve["y"], clip_on=False, **series(index) | look)[0]
        for index, curve in enumerate(curves.values())
    ]
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.legend(lines, [literal(label[:24]) for label in curves], loc="lower right")
    return figure


def _with_diagonal(across: str, up: str, through: float) -> tuple[Figure, Axes]:
    figure = new_figure(3.2, 3.3)
    ax = figure.add_subplot(xlabel=across, ylabel=up, aspect="equal")
    ax.axline((through, through), slope=1, color=GREY, linestyle="--", linewidth=0.8)
    return figure, ax


def _draw_estimate(ax: Axes, at: int, values: list[float], colour: str, face: str) -> None:
    """A point with its bar. ``values`` are the estimate and the ends of its interval."""
    ax.plot(values[1:], [at, at], color=colour)
    ax.plot(values[0], at, "o", color=colour, markerfacecolor=face)


def _draw_band(ax: Axes, curve: Details, label: str | None = None) -> None:
    ax.fill_between(curve["x"], curve["low"], curve["high"], color=BLUE, alpha=0.2, linewidth=0)
    ax.plot(curve["x"], curve["y"], color=BLUE, label=label)


def _of_the_class(words: str, curve: Details) -> str:
    return literal(f"{words} of {curve['class'][:24]!r}")


def _draw_curve(ax: Axes, found: Findings, candidate: Candidate, index: int) -> None:
    points, look = candidate.details["learning_curve"], series(index)
    name, loss = literal(_short(candidate.learner)), candidate.metrics[found.loss_name]
    ax.plot([p["rows"] for p in points], [p["error"] for p in points], label=name, **look)
    # Side by side, so that the learners' bars do not hide each other.
    rows = (found.data.rows or 0) * (1 + 0.015 * index)
    ax.plot([rows, rows], loss.interval, "_-", color=look["color"])
    ax.plot(rows, loss.estimate, markerfacecolor="white", **look)


def _short(name: str) -> str:
    """A learner's name without the modules of an import path."""
    return re.sub(r"^(\w+\.)+(?=[A-Za-z_])", "", name)


def _label_error(axis: Axis, found: Findings) -> None:
    if found.procedure.loss == "zero-one":
        axis.set_major_formatter(lambda rate, _: f"{100 * rate:g}%")
    axis.set_label_text(literal(capital(found.answer.metrics[found.loss_name].title)))
