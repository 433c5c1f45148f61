"""Each published series' implied size, as a multiple of the size that the paper states."""

import pandas as pd
from matplotlib.figure import Figure

from foldwise.output.style import BLUE, GREY, INK, VERMILION, new_figure, styled
from foldwise.studies.sizes.design import SCALES
from foldwise.studies.sizes.tables import MISFIT

_GROUPS = {
    "1 and 3": "Tables 1 and 3: by shape",
    "4 and 5": "Tables 4 and 5: the rectangle, by noise",
    "6": "Table 6: the rectangle, by training:test",
}


@styled()
def plot_sizes(sizes: pd.DataFrame) -> Figure:
    groups = sizes.groupby("tables", sort=False)
    figure = new_figure(3.9)
    axes = figure.subplots(len(groups), sharex=True, height_ratios=groups.size() + 0.5)
    for ax, (tables, rows) in zip(axes, groups, strict=True):
        rows = rows.reset_index()
        ax.axvline(1, color=GREY, linestyle=":", linewidth=0.8, label="Stated")
        read = rows["reading_n"] / rows["stated_n"]
        ax.vlines(
            read, rows.index - 0.5, rows.index + 0.5, color=INK, linewidth=1, label="The reading"
        )
        ends = (rows[end] / rows["stated_n"] for end in ("low", "high"))
        ax.hlines(rows.index, *ends, color=BLUE, label="95% interval")
        known = rows[rows["open_end"] != "both"]
        for fits, marker, colour in ((True, "o", BLUE), (False, "X", VERMILION)):
            shown = known[(known["fit_p"] >= MISFIT) == fits]
            label = "Best size" if fits else "Best size, but it misfits"
            ax.plot(shown["scale"], shown.index, marker, color=colour, markersize=5, label=label)
        for at, row in rows.iterrows():
            text = "any" if row["open_end"] == "both" else str(row["implied_n"])
            ax.text(1.01, at, text, transform=ax.get_yaxis_transform(), va="center", color=INK)
        ax.set_yticks(rows.index, rows["series"])
        ax.set(ylim=(len(rows) - 0.4, -0.6), xscale="log", xlim=(SCALES[0], SCALES[-1]))
        ax.set_title(_GROUPS[str(tables)], loc="left")
    axes[0].text(1.01, 1.08, "Training\npoints", transform=axes[0].transAxes)
    axes[-1].set_xticks([0.5, 1, 2, 3, 4, 5], ["0.5", "1", "2", "3", "4", "5"])
    axes[-1].minorticks_off()
    axes[-1].set_xlabel("Implied size ÷ stated size")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return figure
