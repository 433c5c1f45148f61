"""Figures 7 to 12: the tables' cells, regenerated beside published."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from foldwise.output.exhibit import Exhibit
from foldwise.output.style import BLUE, COLOUR_MAP, SKY, VERMILION, legend, new_figure, styled
from foldwise.output.tables import extremes
from foldwise.studies.tree_paper.published import with_published
from foldwise.studies.tree_paper.tables import STATISTIC_NAMES, describe, load_cells

_NAMES = {"slope": "Slope of $D_1$ on $D_2$", "r2": "$R^2$"}
_PUBLISHED: dict[str, Any] = {"markerfacecolor": "white", "label": "Published"}
_CELL_LABEL: dict[str, Any] = {
    "ha": "center",
    "va": "center",
    "fontsize": 6.5,
    "bbox": {"boxstyle": "round,pad=0.15", "facecolor": "white", "linewidth": 0},
}


def of_cells(cells: Path, which: int) -> Exhibit:
    rows, noise = with_published(load_cells(cells)), "Label noise $p$"
    draw = {
        7: lambda: _against_experiments(rows, "slope"),
        8: lambda: _by_group(rows, "slope", "row", "Shape", "The slope by shape"),
        9: lambda: _against_experiments(rows, "r2"),
        10: lambda: _by_group(rows, "slope", "column", noise, "The slope by label noise"),
        11: lambda: _by_group(rows, "r2", "column", noise, "R² by label noise"),
        12: lambda: _contours(rows),
    }[which]
    with styled():
        return draw()


def _against_experiments(cells: pd.DataFrame, statistic: str) -> Exhibit:
    shapes, name = cells.groupby("row", sort=False), STATISTIC_NAMES[statistic]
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
    legend(figure, "lower", 5)

    def inside(column: str) -> str:
        hits = cells[column].between(cells[f"{statistic}_low"], cells[f"{statistic}_high"])
        return f"{hits.sum()} of {len(hits)}"

    held = f"{inside(statistic)} regenerated values"
    if _has_published(cells, statistic):
        held += f" and {inside(f'{statistic}_published')} published ones"
    caption = f"More experiments narrow the band in which 95% of regressions fall. It holds {held}."
    return _drawn(figure, cells, statistic, f"The {name} by the number of experiments", caption)


def _by_group(cells: pd.DataFrame, statistic: str, group: str, label: str, title: str) -> Exhibit:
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
    legend(figure, "lower", 5)
    caption = "Each point is a cell; a box spans their quartiles and its whiskers their range."
    estimates = groups[f"{statistic}_estimate"].first().dropna()
    if len(estimates):
        place = "at p =" if group == "column" else "for the"
        highest, lowest = (
            f"{place} {name.lower()} ({estimates[name]:z.2f})"
            for name in (estimates.idxmax(), estimates.idxmin())
        )
        finding = f"the {STATISTIC_NAMES[statistic]} is highest {highest} and lowest {lowest}"
        caption = f"From all experiments, {finding}. {caption}"
    return _drawn(figure, cells, statistic, title, caption)


def _contours(cells: pd.DataFrame) -> Exhibit:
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
    ends = (
        f"{cell['slope_origin_estimate']:z.2f} ({cell['n_train']} + {cell['n_test']} points)"
        for cell in extremes(cells, "slope_origin_estimate")
    )
    caption = (
        "From all experiments, the slope through the origin runs from "
        f"{' to '.join(ends) or 'nothing defined'}. "
        "The labels are the cells of Table 6."
    )
    if is_scaled:
        caption += " The top axis is the paper's, and the bottom one has the simulated sizes."
    return _drawn(figure, cells, "slope_origin", "The slope by sample size and split", caption)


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
    measures = [name + part for part in ("", "_published", "_estimate", "_low", "_high")]
    return Exhibit(cells[setting + measures], None, f"{caption} {describe(cells)}", figure, title)
