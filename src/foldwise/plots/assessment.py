"""Figures of an assessment's record: its intervals and its learning curve."""

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from foldwise.assessment.names import METHODS
from foldwise.assessment.text import Record, learners
from foldwise.plots.style import BLUE, GREY, INK, literal, new_figure, series, styled

# Narrow enough to be read on a phone without scrolling.
_WIDTH = 4.3


@styled()
def plot_intervals(record: Record) -> Figure:
    methods = {key: method for key, method in record["methods"].items() if method["interval"]}
    figure = new_figure(0.75 + 0.25 * len(methods), _WIDTH)
    ax = figure.add_subplot()
    for at, method in enumerate(methods.values()):
        colour = INK if at else BLUE
        ax.plot(
            method["interval"],
            [at, at],
            "|-",
            color=colour,
            linewidth=1.2 if at else 2.4,
            clip_on=False,
        )
        ax.plot(method["estimate"], at, "o", color=colour, clip_on=False)
    ax.axvline(record["baseline"], color=GREY, linestyle="--", linewidth=0.8)
    ax.annotate(
        "baseline",
        (record["baseline"], 1),
        xycoords=ax.get_xaxis_transform(),
        ha="center",
        va="bottom",
        color=GREY,
    )
    ax.set_yticks(range(len(methods)), [METHODS[key] for key in methods])
    ax.set(ylim=(len(methods) - 0.5, -0.5), xlim=(0, None))
    _label_error(ax.xaxis, record)
    return figure


@styled()
def plot_learning_curve(record: Record) -> Figure:
    figure = new_figure(2.8, _WIDTH)
    ax = figure.add_subplot()
    for index, one in enumerate(learners(record)):
        _draw_curve(ax, one, index)
    if record["baseline"] < 2 * ax.get_ylim()[1]:  # Any higher, and it would flatten the curves.
        ax.axhline(record["baseline"], color=GREY, linestyle="--", linewidth=0.8, label="baseline")
    ax.set(xlabel="Training rows", xlim=(0, None), ylim=(0, None))
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    _label_error(ax.yaxis, record)
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def _draw_curve(ax: Axes, record: Record, index: int) -> None:
    points, look = record["learning_curve"], series(index)
    name = literal(
        record["learner"].rpartition(".")[2] if "(" not in record["learner"] else record["learner"]
    )
    ax.plot([p["rows"] for p in points], [p["error"] for p in points], label=name, **look)
    # Side by side, so that the learners' bars do not hide each other.
    rows = record["rows"] * (1 + 0.015 * index)
    ax.plot([rows, rows], record["interval"], "_-", color=look["color"])
    ax.plot(rows, record["error"], markerfacecolor="white", **look)


def _label_error(axis: Axis, record: Record) -> None:
    if record["loss"] == "zero-one":
        axis.set_major_formatter(lambda rate, _: f"{100 * rate:g}%")
    axis.set_label_text("Error" if record["loss"] == "zero-one" else "Mean squared error")
