"""Each method's coverage and width on the shapes, with their Monte Carlo errors."""

from collections import defaultdict
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from foldwise.experiments.parquet import load_experiments
from foldwise.intervals.table import METHODS
from foldwise.output.exhibit import Exhibit
from foldwise.output.style import GREY, legend, new_figure, series, styled
from foldwise.output.tables import gathered
from foldwise.wording import plus_minus

_KEYS = ["learner", "problem", "n", "method"]
# These cover a mean over training sets, which the data sets of a setting estimate together.
_COVER_A_MEAN = ("corrected_t", "conservative_z", "guaranteed_blocks")


def coverage_exhibit(trials: Path, p: float, level: float) -> Exhibit:
    table = summarise(load_experiments(trials))
    title = "How often each interval covers the exact risk"
    return Exhibit(table, readable(table), caption(table, p, level), _plot(table, level), title)


def summarise(trials: pd.DataFrame) -> pd.DataFrame:
    """``coverage`` is of the fitted model's risk, and ``own_coverage`` of the method's target."""
    mean_risk = trials.groupby(_KEYS)["own_risk"].transform("mean")
    target = trials["own_risk"].mask(trials["method"].isin(_COVER_A_MEAN), mean_risk)
    measures = trials[_KEYS].assign(
        coverage=trials["risk"].between(trials["low"], trials["high"]),
        own_coverage=target.between(trials["low"], trials["high"]),
        width=trials["high"] - trials["low"],
        bias=trials["estimate"] - trials["risk"],
    )
    groups = measures.groupby(_KEYS, sort=False)
    means, errors = groups.mean(), groups.sem()
    table = groups.size().to_frame("data_sets")
    for name in means:
        table[name], table[f"{name}_mcse"] = means[name], errors[name]
    return gathered(table.reset_index(), "learner")


def readable(summary: pd.DataFrame) -> pd.DataFrame:
    """A row for each learner and setting, and a column for each method."""
    cells: dict[tuple[str, str, int], dict[str, str]] = defaultdict(dict)
    for row in summary.itertuples():
        covered = plus_minus(100 * row.own_coverage, 100 * row.own_coverage_mcse, 1)
        title = METHODS[row.method].title
        cells[row.learner, row.problem, row.n][title] = f"{covered} ({row.width:.3f})"
    table = pd.DataFrame.from_dict(cells, orient="index")
    table = table[[method.title for method in METHODS.values() if method.title in table]]
    return table.rename_axis(["Learner", "Shape", "N"]).reset_index()


def caption(summary: pd.DataFrame, p: float, level: float) -> str:
    headline = summary.drop_duplicates(["learner", "problem", "n"])  # It comes first.
    least = headline.loc[headline["coverage"].idxmin()]
    return (
        f"How often each nominal {100 * level:g}% interval covers the exact risk that it is meant "
        f"to cover: per cent ± Monte Carlo error (mean width), over {least.data_sets:,} data sets "
        f"a setting, with label noise {p:g}. The headline interval covers least for "
        f"{least.learner} on the {least.problem} at N = {least.n}: {100 * least.coverage:.1f} ± "
        f"{100 * least.coverage_mcse:.1f}%."
    )


@styled()
def _plot(summary: pd.DataFrame, level: float) -> Figure:
    """A column for each learner; bars are two Monte Carlo errors."""
    learners = summary.groupby("learner", sort=False)
    figure = new_figure(4.8)
    axes = figure.subplots(2, len(learners), sharex=True, sharey="row", squeeze=False)
    for (learner, rows), (top, bottom) in zip(learners, axes.T, strict=True):
        top.axhline(level, color=GREY, linewidth=0.8, linestyle="--")
        settings = rows.drop_duplicates(["problem", "n"]).sort_values("n", kind="stable")
        places = settings[["problem", "n"]].assign(place=range(len(settings)))
        for index, method in enumerate(key for key in METHODS if key in set(summary["method"])):
            chosen = rows[rows["method"] == method].merge(places)
            at = chosen["place"] + 0.11 * (index - 3)
            look = series(index) | {"linestyle": "none", "markersize": 3, "elinewidth": 0.8}
            for panel, measure in ((top, "own_coverage"), (bottom, "width")):
                bars = 2 * chosen[f"{measure}_mcse"]
                panel.errorbar(at, chosen[measure], bars, label=METHODS[method].title, **look)
        labels = [f"{row.problem}, {row.n}" for row in settings.itertuples()]
        bottom.set_xticks(
            range(len(labels)), labels, rotation=45, ha="right", rotation_mode="anchor"
        )
        bottom.set_xlabel("Shape, N")
        top.set_title(str(learner))
    axes[0, 0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes[0, 0].set_ylabel("Coverage of own target")
    axes[1, 0].set(ylabel="Mean width", ylim=(0, None))
    legend(figure, "upper", 4, columnspacing=1, handletextpad=0.2)
    return figure
