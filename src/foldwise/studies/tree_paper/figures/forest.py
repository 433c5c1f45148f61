"""The audit as a forest plot: every published value against its band under each reading."""

import pandas as pd
from matplotlib.axes import Axes

from foldwise.output.exhibit import Exhibit
from foldwise.output.style import BLUE, GREEN, INK, ORANGE, new_figure, styled
from foldwise.studies.tree_paper.design import READINGS, TABLE_DESIGNS
from foldwise.wording import listing

_NAMES = {
    "slope": "slope",
    "slope_origin": "through origin",
    "intercept": "intercept",
    "r2": "$R^2$",
}
_ROW_HEIGHT, _PANEL_MARGIN = 0.15, 0.75
_SHIFTS = (-0.26, 0, 0.26)


@styled()
def forest(audit: pd.DataFrame, reading: str) -> Exhibit:
    """Published values are marked by whether they agree under ``reading``."""
    design = audit["table"].map(TABLE_DESIGNS)
    # The repeats of Tables 4 and 5 share a band, so they share a line.
    labels = [
        f"p = {column}" if name == "noise" else f"{row}, {column}"
        for name, row, column in zip(design, audit["row"], audit["column"], strict=True)
    ]
    blocks = [rows for _, rows in audit.assign(label=labels).groupby(design, sort=False)]
    heights = [_PANEL_MARGIN + _ROW_HEIGHT * rows["label"].nunique() for rows in blocks]
    figure = new_figure(0.5 + sum(heights))
    if blocks:
        strips = figure.subfigures(len(blocks), height_ratios=heights, squeeze=False)[:, 0]
        for strip, rows in zip(strips, blocks, strict=True):
            panels = rows.groupby(["table", "statistic"], sort=False)
            axes = strip.subplots(1, len(panels), sharey=True, squeeze=False)[0]
            for ax, ((number, statistic), values) in zip(axes, panels, strict=True):
                _panel(ax, values, reading)
                ax.set_xlabel(f"Table {number}: {_NAMES[statistic]}")
            axes[0].set_ylabel(_ROWS[TABLE_DESIGNS[number]])
        key = figure.axes[0].get_legend_handles_labels()
        strips[0].legend(*key, loc="outside upper center", ncols=2)
    else:
        figure.text(0.5, 0.5, "This config has no cell of the paper's design.", ha="center")
    own = audit.loc[audit["reading"] == reading, "agrees"]
    caption = (
        f"Under the {reading} reading, {own.sum()} of {len(own)} published values lie in the 95% "
        "band for a regression on as many experiments. "
        f"From the top, the bars of a line are the readings {listing(READINGS)}; a white "
        "tick marks the estimate from all experiments."
    )
    return Exhibit(audit, caption=caption, figure=figure, title="All published values at once")


_ROWS = {"shapes": "Shape, experiments", "noise": "Noise", "sizes": "Training:test, stated total"}


def _panel(ax: Axes, values: pd.DataFrame, reading: str) -> None:
    line, labels = pd.factorize(values["label"])
    values = values.assign(line=line)
    for name, colour, shift in zip(READINGS, (BLUE, GREEN, ORANGE), _SHIFTS, strict=True):
        bands = values[values["reading"] == name].drop_duplicates("line")
        y, label = bands["line"] + shift, f"95% band, {name}"
        ax.hlines(y, bands["low"], bands["high"], color=(colour, 0.7), linewidth=2.4, label=label)
        ax.plot(bands["estimate"], y, "|", color="white", markersize=2.4)
    own = values[values["reading"] == reading]
    own = own.assign(line=own["line"] + _SHIFTS[list(READINGS).index(reading)])
    for agrees, marker, where in ((True, "o", "inside"), (False, "x", "outside")):
        points = own[own["agrees"] == agrees]
        label = f"Published, {where} the {reading} band"
        size = 2.6 if agrees else 4
        ax.plot(
            points["published"], points["line"], marker, color=INK, markersize=size, label=label
        )
    ax.set_yticks(range(len(labels)), labels, fontsize=6.5)
    ax.set_ylim(len(labels) - 0.3, -0.7)
    ax.tick_params(axis="y", length=0)
    ax.locator_params(axis="x", nbins=4)
