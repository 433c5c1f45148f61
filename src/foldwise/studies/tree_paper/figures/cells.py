"""Figures 7 to 12: the tables' cells, regenerated beside published."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from foldwise.output.exhibit import Exhibit
from foldwise.output.style import BLUE, COLOUR_MAP, SKY, VERMILION, new_figure, styled
from foldwise.studies.tree_paper.tables import describe

_NAMES = {"slope": "Slope of $D_1$ on $D_2$", "r2": "$R^2$"}
_PUBLISHED: dict[str, Any] = {"markerfacecolor": "white", "label": "Published"}
_CELL_LABEL: dict[str, Any] = {
    "ha": "center",
    "va": "center",
    "fontsize": 6.5,
    "bbox": {"boxstyle": "round,pad=0.15", "facecolor": "white", "linewidth": 0},
}
_WORDS = {"slope": "slope", "r2": "R²"}


@styled()
def against_experiments(cells: pd.DataFrame, statistic: str) -> Exhibit:
    shapes, name = cells.groupby("row", sort=False), _WORDS[statistic]
    figure = new_figure(2.9)
    axes = figure.subplots(1, len(shapes), sharey=True, squeeze=False)[0]
    for ax, (shape, rows) in zip(axes, shapes, strict=True):
        rows = rows.sort_values("experiments")
        counts, band = rows["experiments"], (rows[f"{statistic}_{end}"] for end in ("low", "high"))
        ax.fill_between(counts, *band, color=SKY, alpha=0.3, linewidth=0, label="95% band")
        ax.plot(counts, rows[f"{statistic}_estimate"], color=BLUE, label="From all experiments")
        ax.plot(counts, rows[statistic], "o", color=BLUE, label="Regenerated")
        if _has_published(cells, statistic):
            ax.plot(counts, rows[f"{statistic}_published"], "s", color=VERMILION, **_PUBLISHED)
        ax.set(title=shape, xlabel="Experiments per regression")
    axes[0].set_ylabel(_NAMES[statistic])
    figure.legend(*axes[0].get_legend_handles_labels(), **_BELOW)

    def inside(column: str) -> str:
        hits = cells[column].between(cells[f"{statistic}_low"], cells[f"{statistic}_high"])
        return f"{hits.sum()} of {len(hits)}"

    caption = (
        f"More experiments narrow the band in which 95% of regressions fall. It holds "
        f"{inside(statistic)} regenerated values"
        + (
            f" and {inside(f'{statistic}_published')} published ones."
            if _has_published(cells, statistic)
            else "."
        )
    )
    return _drawn(figure, cells, statistic, f"The {name} by the number of experiments", caption)


@styled()
def by_group(cells: pd.DataFrame, statistic: str, group: str, label: str, title: str) -> Exhibit:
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
    estimates = groups[f"{statistic}_estimate"].first().dropna()
    places = {
        name: f"at p = {name}" if group == "column" else f"for the {str(name).lower()}"
        for name in estimates.index
    }
    finding = (
        f"From all experiments, the {_WORDS[statistic]} is highest {places[estimates.idxmax()]} "
        f"({estimates.max():z.2f}) and lowest {places[estimates.idxmin()]} "
        f"({estimates.min():z.2f}). "
        if len(estimates)
        else ""
    )
    return _drawn(figure, cells, statistic, title, finding + boxes)


@styled()
def contours(cells: pd.DataFrame) -> Exhibit:
    parts = cells["row"].str.split(":", expand=True).astype(float)
    cells = cells.assign(total=cells["n_train"] + cells["n_test"], ratio=parts[1] / parts[0])
    is_scaled = (cells["total"].astype(str) != cells["column"]).any()
    panels = {"slope_origin": "Regenerated"}
    if _has_published(cells, "slope_origin"):
        panels["slope_origin_published"] = "Published"
    figure = new_figure(3.8)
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
        ax.set(title=title, xlabel="Training + test points", yscale="log")
        ax.set_xticks(values.columns)
        ax.set_yticks(values.index, [f"{ratio:.2g}" for ratio in values.index])
        ax.minorticks_off()
        if is_scaled:
            stated = cells.drop_duplicates("total")
            top = ax.secondary_xaxis("top", xlabel="The total as the paper states it")
            top.set_xticks(stated["total"], stated["column"])
    axes[0].set_ylabel("Test size ÷ training size")
    figure.colorbar(scale, ax=axes, label="Slope through the origin")
    known = cells.dropna(subset="slope_origin_estimate").sort_values("slope_origin_estimate")
    ends = (
        f"{one.slope_origin_estimate:z.2f} ({one.n_train} + {one.n_test} points)"
        for one in known.iloc[[0, -1] * bool(len(known))].itertuples()
    )
    caption = (
        "From all experiments, the slope through the origin runs from "
        f"{' to '.join(ends) or 'nothing defined'}. "
        "The labels are the cells of Table 6."
    )
    if is_scaled:
        caption += " The top axis is the paper's, and the bottom one has the simulated sizes."
    return _drawn(figure, cells, "slope_origin", "The slope by sample size and split", caption)


_NOISE = "Label noise $p$"
_BELOW: dict[str, Any] = {"loc": "outside lower center", "ncols": 5}

FIGURES: dict[int, Callable[[pd.DataFrame], Exhibit]] = {
    7: lambda cells: against_experiments(cells, "slope"),
    8: lambda cells: by_group(cells, "slope", "row", "Shape", "The slope by shape"),
    9: lambda cells: against_experiments(cells, "r2"),
    10: lambda cells: by_group(cells, "slope", "column", _NOISE, "The slope by label noise"),
    11: lambda cells: by_group(cells, "r2", "column", _NOISE, "R² by label noise"),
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


def _drawn(figure: Figure, cells: pd.DataFrame, name: str, title: str, caption: str) -> Exhibit:
    setting = ["row", "column", "problem", "p", "n_train", "n_test", "experiments"]
    measures = [
        name,
        f"{name}_published",
        *(f"{name}_{part}" for part in ("estimate", "low", "high")),
    ]
    return Exhibit(cells[setting + measures], None, f"{caption} {describe(cells)}", figure, title)
