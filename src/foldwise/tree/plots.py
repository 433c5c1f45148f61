"""Plots of a CV-pruned tree: its branches, importances, CV curve and pruning frontier."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, PercentFormatter

from foldwise.errors import InputError
from foldwise.output.style import (
    BLUE,
    GREY,
    INK,
    SKY,
    VERMILION,
    literal,
    new_figure,
    series,
    styled,
)
from foldwise.tree.drawing import draw_branches, figure_size, lay_out, shortened
from foldwise.wording import significant

_HEIGHT, _WIDTH = 3.4, 5.2
_MOST_LINES, _MOST_BARS, _MOST_CURVES = 150, 25, 7
_FITTED = "a fitted CVTreeClassifier, CVTreeRegressor or CVTreeSurvival"


@styled()
def plot_tree(model: Any, ax: Axes | None = None, *, max_depth: int | None = None) -> Figure:
    """Draw a fitted tree from left to right.

    Branches below ``max_depth`` are folded up. The default draws as many as stay legible.
    """
    if not hasattr(model, "_branches"):
        raise InputError(f"plot_tree needs {_FITTED}, not {type(model).__name__}.")
    if max_depth is not None and (not isinstance(max_depth, int | np.integer) or max_depth < 1):
        raise InputError(f"max_depth must be a whole number of at least 1, not {max_depth!r}.")
    layout = lay_out(model._branches(digits=4), max_depth)
    figure, ax = _axes(ax, *figure_size(layout))
    draw_branches(ax, layout)
    return figure


@styled()
def plot_importance(model: Any, ax: Axes | None = None) -> Figure:
    """A bar for each feature that a fitted tree uses, from its ``feature_importances_``."""
    if not hasattr(model, "_branches"):
        raise InputError(f"plot_importance needs {_FITTED}, not {type(model).__name__}.")
    shares = model.feature_importances_
    used = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
    names = [literal(shortened(model._features[at].name, 44)) for at in used[:_MOST_BARS]]
    widths = shares[used[:_MOST_BARS]].tolist()
    if len(used) > _MOST_BARS:
        names.append(f"{len(used) - _MOST_BARS:,} others")
        widths.append(shares[used[_MOST_BARS:]].sum())
    figure, ax = _axes(ax, 0.7 + 0.2 * max(len(names), 2), _WIDTH)
    bars = ax.barh(range(len(names)), widths, color=BLUE)
    ax.bar_label(bars, [f"{width:.1%}" for width in widths], padding=3)
    ax.set_yticks(range(len(names)), names)
    ax.set(xlim=(0, 1.15 * max(widths, default=1)), ylim=(max(len(names), 1) - 0.4, -0.6))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set_xlabel("Share of the fall in impurity" if names else "The tree has no split")
    return figure


@styled()
def plot_survival(model: Any, ax: Axes | None = None) -> Figure:
    """The Kaplan–Meier curve of each leaf of a fitted survival tree, or of the seven largest."""
    if not (hasattr(model, "_tree") and model._tree.predicts_survival):
        raise InputError(
            f"plot_survival needs a fitted CVTreeSurvival, not {type(model).__name__}."
        )
    tree, branches = model._tree, model._branches(digits=4)
    leaves = np.flatnonzero(~tree.is_split)
    shown = leaves[np.argsort(-tree.rows[leaves], kind="stable")[:_MOST_CURVES]]
    shown = shown[np.argsort(tree.nodes["value"][shown], kind="stable")]
    figure, ax = _axes(ax, _HEIGHT + 0.15 * len(shown), _WIDTH)
    for index, (at, table) in enumerate(zip(shown, tree.life_tables(shown), strict=True)):
        look = series(index)
        look["marker"] = ""
        label = f"Risk {branches[at].outcome} ({branches[at].support})"
        ax.step([0, *table.times], [1, *table.event_free()], where="post", label=label, **look)
    ax.set(xlabel="Time", ylabel="Chance of no event", xlim=(0, None), ylim=(0, 1.01))
    title = (
        f"The {len(shown)} largest of {len(leaves):,} leaves" if len(shown) < len(leaves) else ""
    )
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0.2, title=title)
    return figure


@styled()
def plot_cv_curve(model: Any, ax: Axes | None = None) -> Figure:
    """The exact CV error against α, from a fitted tree or its ``cv_curve_``."""
    curve = _table(model, "cv_curve_", ["alpha_from", "alpha_to", "cv_error", "cv_se"])
    figure, ax = _axes(ax, _HEIGHT, _WIDTH)
    starts, error, se = (curve[name].to_numpy() for name in ("alpha_from", "cv_error", "cv_se"))
    alpha = getattr(model, "alpha_", np.nan)
    edges = np.append(starts, 1.4 * np.nanmax([starts[-1], alpha]) or 1.0)
    ax.stairs(
        error + se, edges, baseline=error - se, fill=True, color=SKY, alpha=0.3, linewidth=0,
        label="± 1 standard error",
    )  # fmt: skip
    ax.stairs(error, edges, baseline=None, color=BLUE, linewidth=1.2, label="CV error")
    best = np.flatnonzero(error == error.min())[-1]
    low, high = edges[best : best + 2]
    digits = next(count for count in range(3, 18) if f"{low:.{count}g}" != f"{high:.{count}g}")
    until = f"to {significant(high, digits)}" if best < len(error) - 1 else "on"
    span = f"from {significant(low, digits)} {until}"
    ax.axvspan(low, high, color=VERMILION, alpha=0.1, linewidth=0)
    ax.plot(
        [low, high], error[[best, best]], "o-", color=VERMILION, linewidth=2, markersize=3,
        label=f"Least error, {significant(error[best], 3)}: α {span}",
    )  # fmt: skip
    if not np.isnan(alpha):
        size = "1 leaf" if model.n_leaves_ == 1 else f"{model.n_leaves_:,} leaves"
        label = f"This model: α = {significant(alpha, 3)}, {size}"
        ax.axvline(alpha, color=INK, linestyle="--", linewidth=0.8, label=label)
    _alpha_axis(ax, edges)
    ax.set_ylabel(f"Cross-validation {curve.attrs.get('measure', 'error rate')}")
    ax.use_sticky_edges = False
    ax.autoscale(axis="y")
    ax.set_ylim(bottom=max(ax.get_ylim()[0], -0.01 * error.max()))
    _legend(ax)
    return figure


@styled()
def plot_frontier(model: Any, ax: Axes | None = None) -> Figure:
    """The lines c_m + mα and their lower envelope, from a fitted model or its ``frontier_``."""
    columns = ["leaves", "train_error", "alpha_from", "alpha_to", "admissible"]
    frontier = _table(model, "frontier_", columns)
    figure, ax = _axes(ax, _HEIGHT, _WIDTH)
    admissible = frontier["admissible"].astype(bool)
    envelope, others = frontier[admissible].sort_values("alpha_from"), frontier[~admissible]
    bends = envelope["alpha_from"].to_numpy()
    end = 1.25 * bends[-1] or 1.0
    _draw_frontier(ax, envelope, others, end)
    ax.set_xlabel("α, the penalty per leaf")
    ax.set_ylabel(r"Cost $c_m + m\alpha$ with $m$ leaves")
    _legend(ax)
    # Most sizes hold only near α = 0, so magnify that corner in the room under the envelope.
    crowded = bends[1:][np.diff(bends) < end / 25]
    if len(crowded) > 1 and crowded[-1] < end / 4:
        inset = ax.inset_axes((0.6, 0.08, 0.39, 0.42))
        _draw_frontier(inset, envelope, others, 1.25 * crowded[-1])
        inset.tick_params(labelsize=6, length=2, pad=1.5)
        inset.locator_params(nbins=3)
        inset.spines[:].set_visible(True)
        inset.text(0.97, 0.04, "Detail", transform=inset.transAxes, ha="right", fontsize=7)
    return figure


def _draw_frontier(ax: Axes, envelope: pd.DataFrame, others: pd.DataFrame, end: float) -> None:
    for sizes, name, colour, dashes in (
        (others, "Inadmissible", GREY, "--"),
        (envelope, "Admissible", BLUE, "-"),
    ):
        if len(sizes):
            shown = _thinned(sizes)[["leaves", "train_error"]].to_numpy()
            lines = [[(0, error), (end, error + leaves * end)] for leaves, error in shown]
            drawn = f", {len(shown)} drawn" if len(shown) < len(sizes) else ""
            label = f"{name} sizes ({len(sizes):,}{drawn})"
            ax.add_collection(
                LineCollection(lines, colors=colour, linestyles=dashes, linewidths=0.5, label=label)
            )
    seen = envelope[envelope["alpha_from"] < end]
    leaves, error = seen["leaves"].to_numpy(), seen["train_error"].to_numpy()
    edges = np.append(seen["alpha_from"], end)
    costs = np.append(error + leaves * edges[:-1], error[-1] + leaves[-1] * end)
    ax.plot(edges, costs, color=VERMILION, linewidth=1.8, label="Lower envelope, with its m")
    ax.plot(edges[1:-1], costs[1:-1], "o", color=VERMILION, markersize=2.5, markerfacecolor="white")
    rise = costs[-1] - costs[0]
    ax.set(xlim=(0, end), ylim=(costs[0] - 0.05 * rise, costs[-1] + 0.15 * rise))
    # Name each size under the middle of its range, wherever the last name leaves room.
    last = np.array([np.inf, np.inf])
    for at in reversed(range(len(leaves))):
        middle = np.array([edges[at : at + 2].mean(), costs[at : at + 2].mean()])
        if np.hypot(*(last - middle) / (end, rise)) > 0.14:
            last = middle
            ax.annotate(
                f"{leaves[at]:,}", tuple(middle), (3, -2),
                textcoords="offset points", ha="left", va="top", fontsize=7, color=INK,
            )  # fmt: skip


def _thinned(sizes: pd.DataFrame) -> pd.DataFrame:
    """Thousands of lines would be a blot, so keep the small sizes and ever fewer large ones."""
    if len(sizes) <= _MOST_LINES:
        return sizes
    kept = np.unique(np.geomspace(1, len(sizes), _MOST_LINES).round().astype(int)) - 1
    return sizes.sort_values("leaves").iloc[kept]


def _table(source: Any, attribute: str, columns: list[str]) -> pd.DataFrame:
    table = source if isinstance(source, pd.DataFrame) else getattr(source, attribute, None)
    if table is None or table.empty or not set(columns) <= set(table.columns):
        raise InputError(
            f"This plot needs {_FITTED}, or its {attribute} table with the columns "
            f"{', '.join(columns)}."
        )
    return table


def _axes(ax: Axes | None, height: float, width: float) -> tuple[Figure, Axes]:
    ax = ax or new_figure(height, width).add_subplot()
    # A subfigure's own figure is the whole one.
    figure = ax.figure.figure
    assert isinstance(figure, Figure)
    return figure, ax


def _alpha_axis(ax: Axes, edges: np.ndarray) -> None:
    """Most steps crowd near α = 0, which a logarithmic scale could not show."""
    ax.set_xscale(
        "function",
        functions=(lambda a: np.sign(a) * np.sqrt(np.abs(a)), lambda r: np.sign(r) * np.square(r)),
    )
    end = edges[-1]
    rounded = 10.0 ** np.floor(np.log10(end)) * np.outer([1, 0.1, 0.01], [5, 2, 1]).ravel()
    ticks: list[float] = []
    for tick in rounded[rounded <= end]:
        if min(np.sqrt(tick), np.sqrt([*ticks, 4 * end]).min() - np.sqrt(tick)) > np.sqrt(end) / 11:
            ticks.append(tick)
    ax.set_xticks([0, *reversed(ticks)])
    ax.xaxis.set_major_formatter(FuncFormatter(lambda tick, _: f"{tick:g}"))
    ax.set_xlim(0, end)
    ax.set_xlabel("α, the penalty per leaf (square-root scale)")


def _legend(ax: Axes) -> None:
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0.2)
