"""For this much data and this kind of learner: which estimator to use, and how far to trust it.

Every figure is from this study's own experiments, the coverage of its interval too.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from foldwise.output.exhibit import Exhibit
from foldwise.output.style import (
    GREY,
    INK,
    literal,
    new_figure,
    series,
    shade_alternate_rows,
    styled,
)
from foldwise.studies.grid.tables import Z95, load_estimates
from foldwise.wording import count, listing, plus_minus

_CELL = ["learner", "n_train"]
# A gain in RMSE below this share is not worth a departure from the usual estimator.
_WORTH = 0.05
# No advice is safe that on some problem loses this much against the first estimator.
_MOST_LOSS = 0.2


def guide(estimators: Path, level: float) -> Exhibit:
    """RMSEs are compared with that of the study's first estimator, on the same data."""
    rows = load_estimates(estimators)
    ratios = mean_ratios(rows)
    usual = _best_overall(ratios)
    advice = pd.DataFrame(
        _advice(_choice(cell, usual), rows.merge(cell[_CELL].head(1)))
        for _, cell in ratios.groupby(_CELL, sort=False)
    )
    found, trust = _findings(ratios, advice, usual), _trust(rows, advice, level)
    lines = found[:1] + trust[:1], [*found[1:], *trust[1:], *_method(rows, usual)]
    caption = "\n".join(map(" ".join, lines))
    title = "Which estimator to use, and how far to trust it"
    return Exhibit(advice, _readable(advice), caption, _plot(ratios, advice), title)


def mean_ratios(rows: pd.DataFrame) -> pd.DataFrame:
    """For each learner, size and estimator: the geometric mean and the range over the problems."""
    ratio = rows["rmse_ratio"].where(rows["baseline"].notna(), 1)
    logs = rows.assign(
        log=np.log(ratio),
        variance=(rows["rmse_ratio_mcse"] / ratio) ** 2,
        order=pd.factorize(rows["learner"])[0],
    ).sort_values(["order", "n_train"], kind="stable")
    groups = logs.groupby([*_CELL, "estimator"], sort=False)
    found = np.exp(groups["log"].agg(ratio="mean", least="min", most="max"))
    # The problems' experiments are independent.
    found["ratio_mcse"] = found["ratio"] * np.sqrt(groups["variance"].sum()) / groups.size()
    return found.assign(fits=groups["fits"].mean()).reset_index()


def _best_overall(ratios: pd.DataFrame) -> str:
    each = ratios.assign(log=np.log(ratios["ratio"])).groupby("estimator", sort=False)
    return str(each["log"].mean()[each["most"].max() <= 1 + _MOST_LOSS].idxmin())


def _choice(ratios: pd.DataFrame, usual: str) -> pd.Series:
    """The usual estimator, unless a safe one beats it by a margin and beyond chance."""
    default = ratios[ratios["estimator"] == usual].iloc[0]
    best = ratios[ratios["most"] <= 1 + _MOST_LOSS].nsmallest(1, "ratio").iloc[0]
    margin = max(
        _WORTH * default["ratio"], Z95 * np.hypot(default["ratio_mcse"], best["ratio_mcse"])
    )
    return best if best["ratio"] < default["ratio"] - margin else default


def _advice(chosen: pd.Series, rows: pd.DataFrame) -> dict[str, Any]:
    advised = rows[rows["estimator"] == chosen["estimator"]]
    errors, others = advised[advised["metric"] == "error"], advised[advised["metric"] != "error"]
    shares = others["rmse"] / others["truth"]
    intervals = rows.dropna(subset="coverage")
    first = intervals[intervals["estimator"].isin(intervals["estimator"].head(1))]
    least = first.nsmallest(1, "coverage")
    return chosen.drop(["least", "most"]).to_dict() | {
        "baseline": rows["estimator"].iloc[0],
        "worst_ratio": chosen["most"],
        "problems": len(advised),
        "error_rmse_least": errors["rmse"].min(),
        "error_rmse_most": errors["rmse"].max(),
        "mse_relative_rmse_least": shares.min(),
        "mse_relative_rmse_most": shares.max(),
        "interval": "".join(first["estimator"].head(1)),
        "coverage": first["coverage"].mean(),
        "least_coverage": least["coverage"].min(),
        "least_coverage_mcse": least["coverage_mcse"].min(),
    }


def _readable(advice: pd.DataFrame) -> pd.DataFrame:
    def cells(row: Any) -> dict[str, Any]:
        ratio = plus_minus(row.ratio, row.ratio_mcse, 2)
        return {
            "Learner": row.learner,
            "Rows": row.n_train,
            "Use": row.estimator,
            "Fits": round(row.fits),
            f"RMSE ÷ {row.baseline}": "1" if row.estimator == row.baseline else ratio,
            "Misses error by, points": _span(row.error_rmse_least, row.error_rmse_most, 1),
            "Misses MSE by, %": _span(row.mse_relative_rmse_least, row.mse_relative_rmse_most, 0),
            "Coverage, %": f"{100 * row.coverage:.0f} ({100 * row.least_coverage:.0f})",
        }

    table = pd.DataFrame(map(cells, advice.itertuples()))
    return table if advice["coverage"].notna().any() else table.drop(columns="Coverage, %")


def _findings(ratios: pd.DataFrame, advice: pd.DataFrame, usual: str) -> list[str]:
    of_usual = ratios[ratios["estimator"] == usual].set_index(_CELL)["ratio"]
    gain = 1 - (advice.set_index(_CELL)["ratio"] / of_usual).min()
    others = advice[advice["estimator"] != usual]
    said = [f"To estimate a model's error, use {usual}, unless the table names another way."]
    if len(others):
        said.append(
            f"Another beats {usual} in {len(others)} of {len(advice)} cases, with up to "
            f"{others['n_train'].max():,} rows, and by at most {gain:.0%}."
        )
    poor = ratios.groupby("estimator", sort=False)["ratio"].max().nlargest(3)
    if len(poor := poor[poor > 1 + _MOST_LOSS]):
        factors = (f"{factor:.1f} ({name})" for name, factor in poor.items())
        baseline = advice["baseline"].iloc[0]
        said.append(f"A poor choice has up to {listing(factors)} times the RMSE of {baseline}.")
    return said


def _trust(rows: pd.DataFrame, advice: pd.DataFrame, level: float) -> list[str]:
    said = []
    if len(sizes := advice.dropna(subset="error_rmse_most").groupby("n_train")):
        spans: list[str] = []
        for n, cells in sizes:
            span = _span(cells["error_rmse_least"].min(), cells["error_rmse_most"].max(), 0)
            spans.append(f"{span} with {n:,}" if spans else f"{span} points with {n:,} rows")
        said.append(f"The advised estimator typically misses an error rate by {listing(spans)}.")
    if advice["coverage"].notna().any():
        least = advice.loc[advice["least_coverage"].idxmin()]
        mean = rows.loc[rows["estimator"] == least["interval"], "coverage"].mean()
        lowest = plus_minus(100 * least["least_coverage"], 100 * least["least_coverage_mcse"], 0)
        said.append(
            f"The {100 * level:g}% interval of {least['interval']} covers {mean:.0%} on average, "
            f"and {lowest}% at least; the table gives its mean (and least) over the problems."
        )
    return said


def _method(rows: pd.DataFrame, usual: str) -> list[str]:
    return [
        "A typical miss is the RMSE: the root-mean-square distance from the fitted model's true "
        "error. Its ratio is a geometric mean over up to "
        f"{count(rows['problem'].nunique(), 'problem')}, ± its Monte Carlo error.",
        f"A safe choice loses at most {_MOST_LOSS:.0%} to {rows['estimator'].iloc[0]} on every "
        f"problem, and replaces {usual} only if it gains {_WORTH:.0%} and more than chance would.",
    ]


def _span(least: float, most: float, decimals: int) -> str:
    """The range in per cent, or nothing for NaN."""
    ends = dict.fromkeys(f"{100 * end:.{decimals}f}" for end in (least, most))
    return "" if np.isnan(least) else "–".join(ends)


@styled()
def _plot(ratios: pd.DataFrame, advice: pd.DataFrame) -> Figure:
    """A point is the mean over the problems, and its line their range."""
    order = list(ratios.groupby("estimator", sort=False)["ratio"].max().sort_values().index)
    sizes = sorted(ratios["n_train"].unique())
    shifts = dict(zip(sizes, np.linspace(-0.5, 0.5, len(sizes) + 2)[1:-1], strict=True))
    ratios = ratios.assign(
        place=ratios["estimator"].map(order.index) + ratios["n_train"].map(shifts)
    )
    learners = ratios.groupby("learner", sort=False)
    figure, handles = new_figure(1.2 + 0.085 * len(order) * max(len(sizes), 2)), {}
    axes = figure.subplots(1, len(learners), sharex=True, sharey=True, squeeze=False)[0]
    for ax, (learner, rows) in zip(axes, learners, strict=True):
        shade_alternate_rows(ax, len(order))
        ax.axvline(1, color=GREY, linewidth=0.7)
        for n, dots in rows.groupby("n_train"):
            look = series(sizes.index(n)) | {"linestyle": "none", "markersize": 3.2}
            ax.hlines(dots["place"], dots["least"], dots["most"], look["color"], linewidth=0.8)
            (handles[f"{n:,} rows"],) = ax.plot(dots["ratio"], dots["place"], **look)
        chosen = rows.merge(advice[["learner", "n_train", "estimator"]])
        ring = {"color": INK, "fillstyle": "none", "markersize": 7, "markeredgewidth": 0.8}
        (handles["Advised"],) = ax.plot(chosen["ratio"], chosen["place"], "o", **ring)
        ax.set(title=literal(learner), xscale="log")
    ends = np.log2([ratios["least"].min(), ratios["most"].max()])
    ticks = 2.0 ** np.arange(np.ceil(ends[0]), np.floor(ends[1]) + 1)
    axes[0].set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes[0].xaxis.set_minor_locator(NullLocator())
    axes[0].set_yticks(range(len(order)), map(literal, order))
    axes[0].set_ylim(len(order) - 0.5, -0.5)
    baseline = literal(advice["baseline"].iloc[0])
    figure.supxlabel(f"RMSE ÷ that of {baseline}: mean and range over the problems", fontsize=9)
    figure.legend(handles.values(), handles, loc="outside upper center", ncols=min(len(handles), 6))
    return figure
