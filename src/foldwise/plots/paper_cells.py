"""Figures 7 to 12: the tables' cells, regenerated beside published."""

from collections.abc import Callable
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from foldwise.paper.tables import describe
from foldwise.plots.drawn import Drawn
from foldwise.plots.style import BLUE, COLOUR_MAP, INK, VERMILION, new_figure, series, styled

_NAMES = {"slope": "Slope of $D_1$ on $D_2$", "r2": "$R^2$"}
_PUBLISHED: dict[str, Any] = {"markerfacecolor": "white", "label": "Published"}
_CELL_LABEL: dict[str, Any] = {
    "ha": "center",
    "va": "center",
    "fontsize": 6.5,
    "bbox": {"boxstyle": "round,pad=0.15", "facecolor": "white", "linewidth": 0},
}
_TITLE_LENGTH = 100


@styled()
def against_experiments(cells: pd.DataFrame, statistic: str, name: str) -> Drawn:
    figure = new_figure(3.6)
    ax = figure.add_subplot(xlabel="Experiments per regression", ylabel=_NAMES[statistic])
    for index, (shape, rows) in enumerate(cells.groupby("row", sort=False)):
        rows, look = rows.sort_values("experiments"), series(index)
        del look["linestyle"]
        ax.plot(rows["experiments"], rows[statistic], label=shape, **look)
        published = rows[f"{statistic}_published"]
        ax.plot(rows["experiments"], published, ":", markerfacecolor="white", **look)
    ax.set_xticks(cells["experiments"].unique())
    key = [Line2D([], [], color=INK, marker="o", label="Regenerated")]
    if _has_published(cells, statistic):
        key.append(Line2D([], [], color=INK, marker="o", linestyle=":", **_PUBLISHED))
    figure.legend(handles=ax.get_legend_handles_labels()[0] + key, **_BELOW)
    return _drawn(figure, cells, statistic, f"{name} against the number of experiments, by shape.")


@styled()
def by_group(cells: pd.DataFrame, statistic: str, group: str, label: str, caption: str) -> Drawn:
    figure = new_figure(3.6)
    ax = figure.add_subplot(xlabel=label, ylabel=_NAMES[statistic])
    groups = cells.groupby(group, sort=False)
    sources = [(statistic, {"color": BLUE, "marker": "o", "label": "Regenerated"})]
    if _has_published(cells, statistic):
        sources.append((f"{statistic}_published", {"color": VERMILION, "marker": "s"} | _PUBLISHED))
    for side, (column, look) in enumerate(sources):
        positions = np.arange(len(groups)) + 0.36 * (side - (len(sources) - 1) / 2)
        _boxes(ax, [rows[column].dropna() for _, rows in groups], positions, look)
    ax.set_xticks(range(len(groups)), [name for name, _ in groups])
    figure.legend(**_BELOW)
    boxes = "Each point is a cell; a box spans their quartiles and its whiskers their range."
    return _drawn(figure, cells, statistic, f"{caption} {boxes}")


@styled()
def contours(cells: pd.DataFrame) -> Drawn:
    parts = cells["row"].str.split(":", expand=True).astype(float)
    cells = cells.assign(total=cells["n_train"] + cells["n_test"], ratio=parts[1] / parts[0])
    panels = {"slope_origin": "Regenerated"}
    if _has_published(cells, "slope_origin"):
        panels["slope_origin_published"] = "Published"
    figure = new_figure(3.5)
    axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    levels = np.linspace(0, 1, 11)
    for ax, (column, title) in zip(axes, panels.items(), strict=True):
        values = cells.groupby(["ratio", "total"])[column].mean().unstack()
        surface = values.columns, values.index, values.to_numpy()
        colours: dict[str, Any] = {"cmap": COLOUR_MAP, "vmin": 0, "vmax": 1}
        if min(values.shape) > 1:
            scale = ax.contourf(*surface, levels, extend="min", **colours)
            ax.contour(*surface, levels, colors="white", linewidths=0.6)
        else:
            scale = ax.scatter("total", "ratio", c=column, data=cells, s=600, **colours)
        for (ratio, total), value in values.stack().dropna().items():
            ax.text(total, ratio, f"{value:z.2f}", **_CELL_LABEL)
        ax.use_sticky_edges = False
        ax.margins(0.08, 0.05)
        ax.set(title=title, xlabel="Training + test points (true total)", yscale="log")
        ax.set_xticks(values.columns)
        ax.set_yticks(values.index, [f"{ratio:.2g}" for ratio in values.index])
        ax.minorticks_off()
    axes[0].set_ylabel("Test size ÷ training size")
    figure.colorbar(scale, ax=axes, label="Slope through the origin")
    caption = "Contours of the slope through the origin; the labels are the cells of Table 6."
    return _drawn(figure, cells, "slope_origin", caption)


_NOISE = "Label noise $p$"
_BELOW: dict[str, Any] = {"loc": "outside lower center", "ncols": 5}

FIGURES: dict[int, Callable[[pd.DataFrame], Drawn]] = {
    7: lambda cells: against_experiments(cells, "slope", "The slope"),
    8: lambda cells: by_group(cells, "slope", "row", "Shape", "Table 1's slopes, by shape."),
    9: lambda cells: against_experiments(cells, "r2", "R²"),
    10: lambda cells: by_group(cells, "slope", "column", _NOISE, "The slope by label noise."),
    11: lambda cells: by_group(cells, "r2", "column", _NOISE, "R² by label noise."),
    12: contours,
}


def _has_published(cells: pd.DataFrame, statistic: str) -> bool:
    return bool(cells[f"{statistic}_published"].notna().any())


def _boxes(ax: Axes, groups: list[pd.Series], positions: np.ndarray, look: dict[str, Any]) -> None:
    lines = {"color": look["color"], "linewidth": 0.8}
    parts: dict[str, Any] = {f"{part}props": lines for part in ("box", "whisker", "cap", "median")}
    ax.boxplot(groups, positions=positions, widths=0.28, whis=(0, 100), manage_ticks=False, **parts)
    x = np.repeat(positions, [len(group) for group in groups])
    ax.plot(x, np.concatenate(groups), linestyle="", markersize=3.5, zorder=3, **look)


def _drawn(figure: Figure, cells: pd.DataFrame, statistic: str, caption: str) -> Drawn:
    figure.suptitle(fill(describe(cells), _TITLE_LENGTH))
    shown = ["row", "column", "problem", "p", "n_train", "n_test", "experiments", statistic]
    return Drawn(figure, cells[[*shown, f"{statistic}_published"]], f"{caption} {describe(cells)}")
