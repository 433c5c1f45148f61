"""The audit as a forest plot: every published value against its band under each reading."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes

from foldwise.output.exhibit import Exhibit
from foldwise.output.style import BLUE, GREEN, INK, ORANGE, new_figure, styled
from foldwise.studies.tree_paper.design import READINGS, TABLE_DESIGNS
from foldwise.studies.tree_paper.tables import STATISTIC_NAMES, load_cells
from foldwise.wording import listing

_NAMES = STATISTIC_NAMES | {"r2": "$R^2$"}
_ROWS = {"shapes": "Shape, experiments", "noise": "Noise", "sizes": "Training:test, stated total"}
_ROW_HEIGHT, _PANEL_MARGIN = 0.15, 0.75
_SHIFTS = (-0.26, 0, 0.26)


@styled()
def forest(audit: Path, reading: str) -> Exhibit:
    """Published values are marked by whether they agree under ``reading``."""
    values = load_cells(audit)
    design = values["table"].map(TABLE_DESIGNS)
    # The repeats of Tables 4 and 5 share a band, so they share a line.
    cells = values["row"] + ", " + values["column"]
    labels = cells.mask(design == "noise", "p = " + values["column"])
    blocks = [rows for _, rows in values.assign(label=labels).groupby(design, sort=False)]
    heights = [_PANEL_MARGIN + _ROW_HEIGHT * rows["label"].nunique() for rows in blocks]
    figure = new_figure(0.5 + sum(heights))
    if blocks:
        strips = figure.subfigures(len(blocks), height_ratios=heights, squeeze=False)[:, 0]
        for strip, rows in zip(strips, blocks, strict=True):
            panels = rows.groupby(["table", "statistic"], sort=False)
            axes = strip.subplots(1, len(panels), sharey=True, squeeze=False)[0]
            for ax, ((number, statistic), panel) in zip(axes, panels, strict=True):
                _panel(ax, panel, reading)
                ax.set_xlabel(f"Table {number}: {_NAMES[statistic]}")
            axes[0].set_ylabel(_ROWS[TABLE_DESIGNS[number]])
        key = figure.axes[0].get_legend_handles_labels()
        strips[0].legend(*key, loc="outside upper center", ncols=2)
    else:
        figure.text(0.5, 0.5, "This config has no cell of the paper's design.", ha="center")
    agrees = values.loc[values["reading"] == reading, "agrees"]
    caption = (
        f"Under the {reading} reading, {agrees.sum()} of {len(agrees)} published values lie in "
        "the 95% band for a regression on as many experiments. "
        f"From the top, the bars of a line are the readings {listing(READINGS)}; a white "
        "tick marks the estimate from all experiments."
    )
    return Exhibit(values, caption=caption, figure=figure, title="All published values at once")


def _panel(ax: Axes, values: pd.DataFrame, reading: str) -> None:
    line, labels = pd.factorize(values["label"])
    values = values.assign(line=line)
    for name, colour, shift in zip(READINGS, (BLUE, GREEN, ORANGE), _SHIFTS, strict=True):
        bands = values[values["reading"] == name].drop_duplicates("line")
        y, label = bands["line"] + shift, f"95% band, {name}"
        ax.hlines(y, bands["low"], bands["high"], color=(colour, 0.7), linewidth=2.4, label=label)
        ax.plot(bands["estimate"], y, "|", color="white", markersize=2.4)
    marked = values[values["reading"] == reading]
    marked = marked.assign(line=marked["line"] + _SHIFTS[list(READINGS).index(reading)])
    for agrees, marker, size, where in ((True, "o", 2.6, "inside"), (False, "x", 4, "outside")):
        points = marked[marked["agrees"] == agrees]
        label = f"Published, {where} the {reading} band"
        ax.plot(points["published"], points["line"], marker, color=INK, ms=size, label=label)
    ax.set_yticks(range(len(labels)), labels, fontsize=6.5)
    ax.set_ylim(len(labels) - 0.3, -0.7)
    ax.tick_params(axis="y", length=0)
    ax.locator_params(axis="x", nbins=4)
