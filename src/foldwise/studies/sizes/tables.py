"""The size that each published series implies, and the check of the estimator at known sizes."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from foldwise.experiments.regression import differences, regress
from foldwise.output.exhibit import Exhibit
from foldwise.output.style import BLUE, GREY, INK, VERMILION, legend, new_figure, styled
from foldwise.studies.sizes.design import CHECKS, SCALES, Series, published_series
from foldwise.studies.sizes.estimator import Pools, ScaleEstimator, load_pools
from foldwise.studies.tree_paper.design import READINGS
from foldwise.studies.tree_paper.published import published_cells
from foldwise.wording import listing

# Below this, no one size explains a series.
MISFIT = 0.01
_GROUPS = {
    "1 and 3": "Tables 1 and 3: by shape",
    "4 and 5": "Tables 4 and 5: the rectangle, by noise",
    "6": "Table 6: the rectangle, by training:test",
}


def sizes(experiments: Path, reading: str) -> Exhibit:
    pools = load_pools(experiments, reading)
    rows = pd.DataFrame(_row(series, pools, reading) for series in published_series())
    table = pd.DataFrame(
        {
            "Series": rows["series"],
            "Tables": rows["tables"],
            "Stated": rows["stated_n"],
            "Reading": rows["reading_n"],
            "Implied": rows["implied_n"].where(rows["open_end"] != "both"),
            "95% interval": rows.apply(interval_text, axis=1),
            "Fit (p-value)": rows["fit_p"].map("{:.3f}".format),
            "As stated": rows["stated_p"].map("{:.3f}".format),
            "Doubled": rows["doubled_p"].map("{:.3f}".format),
        }
    )
    box, circle, triangle = (row for _, row in rows.head(3).iterrows())
    held, misfits = holds_its_reading(rows), rows.loc[rows["fit_p"] < MISFIT, "series"]
    caption = (
        f"With the test error of the {reading} reading, the published values imply about "
        f"{box['implied_n']} training points for the rectangle, {circle['implied_n']} for the "
        f"circle and {triangle['implied_n']} for the triangle. The interval has that reading's "
        f"size for {held.sum()} of {len(held)} series.\n"
    )
    if len(misfits):
        caption += f"Even their best size misfits these: {listing(misfits, 100)}. "
    caption += "A row of Table 6 is given by its cell at a stated total of 200."
    title = "The sample sizes that the published values imply"
    return Exhibit(rows, table, caption, _plot(rows), title)


def check(experiments: Path, checks: int, reading: str) -> Exhibit:
    pools = load_pools(experiments, reading)
    checked = (series for series in published_series() if series.name in CHECKS)
    rows = pd.DataFrame(_check(series, pools, checks) for series in checked)
    headings = ["Series", "True size", "Median estimate", "Covered", "Said to misfit", "Of"]
    caption = (
        f"The estimator on series that were simulated at known sizes: its 95% interval holds the "
        f"truth for {rows['covered'].sum()} of {rows['checks'].sum()}, and it wrongly says of "
        f"{rows['misfits'].sum()} that no size fits (p < {MISFIT})."
    )
    return Exhibit(rows, rows.set_axis(headings, axis=1), caption, title="A check at known sizes")


def _published(series: Series) -> tuple[np.ndarray, np.ndarray]:
    table = published_cells(series.design, "as-stated").set_index(["row", "column"])
    cells = table.loc[[(cell.row, cell.column) for cell in series.cells]]
    return cells["slope"].to_numpy(), np.asarray(cells.get("r2", np.zeros(len(cells))))


def _simulated(series: Series, pools: Pools, count: int) -> np.ndarray:
    """The slopes and R² of whole series, no two of which share an experiment."""
    cells, lines = series.scaled(CHECKS[series.name]), []
    for cell in cells:
        needed = count * max(c.first + c.experiments for c in cells if c.setting == cell.setting)
        d2, d1 = (d[:needed].reshape(count, -1) for d in differences(pools[cell.setting]))
        span = np.s_[:, cell.first : cell.first + cell.experiments]
        lines.append([(line["slope"], line["r2"]) for line in map(regress, d2[span], d1[span])])
    return np.transpose(lines, (1, 2, 0))


def _row(series: Series, pools: Pools, reading: str) -> dict[str, object]:
    implied = ScaleEstimator(series, pools)(*_published(series))
    n, low, high = (round(scale * series.stated_n) for scale in implied[:3])
    scale = READINGS[reading].scale(series.design, series.cells[0].setting.problem)
    row = {"series": series.name, "implied_n": n, "low": low, "high": high}
    row |= {"tables": series.tables, "stated_n": series.stated_n}
    row |= {key: value for key, value in implied._asdict().items() if key not in ("low", "high")}
    return row | {"reading_n": scale * series.stated_n}


def _check(series: Series, pools: Pools, checks: int) -> dict[str, object]:
    truth, estimate = CHECKS[series.name], ScaleEstimator(series, pools)
    runs = pd.DataFrame(estimate(*values) for values in _simulated(series, pools, checks))
    return {
        "series": series.name,
        "true_n": round(truth * series.stated_n),
        "median_n": round(runs["scale"].median() * series.stated_n),
        "covered": int(((runs["low"] <= truth) & (truth <= runs["high"])).sum()),
        "misfits": int((runs["fit_p"] < MISFIT).sum()),
        "checks": len(runs),
    }


def interval_text(row: pd.Series) -> str:
    texts = {"both": "any", "low": f"up to {row['high']}", "high": f"{row['low']} or more"}
    return texts.get(row["open_end"], f"{row['low']} to {row['high']}")


def holds_its_reading(rows: pd.DataFrame) -> pd.Series:
    """Whether the interval of each series that tells anything has the size of the reading."""
    known = rows[rows["open_end"] != "both"]
    return known["reading_n"].between(known["low"], known["high"])


@styled()
def _plot(implied: pd.DataFrame) -> Figure:
    groups = implied.groupby("tables", sort=False)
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
    legend(figure, "lower", 5)
    return figure
