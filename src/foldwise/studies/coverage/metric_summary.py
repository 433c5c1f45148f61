"""Coverage and width for each setting, kind of evidence and metric, and every miss."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from foldwise.experiments.parquet import load_experiments
from foldwise.output.exhibit import Exhibit
from foldwise.output.style import BLUE, GREY, new_figure, styled
from foldwise.output.tables import gathered

_SETTING = ["role", "problem", "n", "learner"]
_LABELS = ("Role", "Problem", "N", "Learner")
# How far below its level an interval may cover before that counts as a miss.
_SLACK = 0.02
_NEEDLESSLY_WIDE = 0.99


def summarise_metrics(trials: pd.DataFrame, level: float) -> pd.DataFrame:
    """A row for each setting, kind of evidence and metric.

    Coverage is among the intervals that were ``given``, and width among those with two ends.
    """
    is_withheld = np.isneginf(trials["low"]) & np.isposinf(trials["high"])
    covers = trials["truth"].between(trials["low"] - 1e-12, trials["high"] + 1e-12)
    width = (trials["high"] - trials["low"]).mask(is_withheld | trials["open"])
    measures = trials[[*_SETTING, "evidence", "metric"]].assign(
        coverage=covers.astype(float).mask(is_withheld),
        withheld=is_withheld,
        **trials[["open", "warned"]],
        naive_coverage=trials["naive_covers"],
        width=width,
        naive_width=trials["naive_width"].where(width.notna()),
        bias=trials["estimate"] - trials["truth"],
    )
    groups = measures.groupby([*_SETTING, "evidence", "metric"], sort=False)
    table = groups.mean()
    table[["width", "naive_width"]] = groups[["width", "naive_width"]].median()
    table.insert(0, "data_sets", groups.size())
    table.insert(1, "given", groups["coverage"].count())
    table.insert(3, "coverage_mcse", groups["coverage"].sem())
    table["width_to_naive"] = table["width"] / table["naive_width"].replace(0, np.nan)
    least = level - _SLACK
    noise = np.sqrt(least * (1 - least) / table["given"])
    table["beyond_chance"] = table["coverage"] < least - 2 * noise
    return table.reset_index()


def evidence_exhibit(trials: Path, level: float) -> Exhibit:
    summary = summarise_metrics(load_experiments(trials), level)
    rows = []
    for (evidence, role), pairs in summary.groupby(["evidence", "role"], sort=False):
        settings = pairs.groupby(_SETTING)["coverage"].mean()
        rows.append(
            {
                "evidence": evidence,
                "role": role,
                "settings": len(settings),
                "pairs": len(pairs),
                "coverage": pairs["coverage"].mean(),
                "misses": pairs["beyond_chance"].sum(),
                "settings_too_wide": (settings > _NEEDLESSLY_WIDE).mean(),
                "pairs_too_wide": (pairs["coverage"].dropna() > _NEEDLESSLY_WIDE).mean(),
                **pairs[["withheld", "open", "warned"]].mean(),
            }
        )
    numbers = gathered(pd.DataFrame(rows), "evidence")
    table = numbers.copy()
    for name in table.select_dtypes(float):
        table[name] = table[name].map(_per_cent)
    table.columns = [
        *("Evidence", "Problems", "Settings", "Pairs", "Covered", "Misses"),
        *("Settings over 99", "Pairs over 99", "Withheld", "Open", "Warned"),
    ]
    caption = (
        f"Coverage of the nominal {level:.0%} default intervals, among those that were given, for "
        "the metric of the model fitted to all rows. A pair is a setting and a metric. Misses: the "
        f"pairs under {level - _SLACK:.0%} by over two Monte Carlo errors. The columns after it "
        "are in per cent; the last three of all intervals."
    )
    return Exhibit(numbers, table, caption, title="Coverage for every kind of evidence")


def metrics_exhibit(trials: Path, level: float) -> Exhibit:
    summary = summarise_metrics(load_experiments(trials), level)
    of_assess, rows = summary[summary["evidence"] == "assess"], []
    for _, pairs in of_assess.dropna(subset="coverage").groupby(_SETTING, sort=False):
        worst = pairs.loc[pairs["coverage"].idxmin()]
        rows.append(
            _labels(worst)
            | {
                "Data sets": worst["data_sets"],
                "Mean": _per_cent(pairs["coverage"].mean()),
                "Least": f"{_covered(worst)} ({worst['metric']})",
                "Withheld": _per_cent(pairs["withheld"].mean()),
                "Open": _per_cent(pairs["open"].mean()),
                "Naive": _per_cent(pairs["naive_coverage"].mean()),
                "Width ÷ naive": round(pairs["width_to_naive"].median(), 2),
            }
        )
    caption = (
        f"Coverage of the nominal {level:.0%} interval of assess, in per cent, for the metric of "
        f"the model fitted to all rows. The mean over {len(of_assess):,} pairs of a setting and a "
        f"metric is {of_assess['coverage'].mean():.1%}, against "
        f"{of_assess['naive_coverage'].mean():.1%} for the naive interval, which takes one run's "
        "rows as independent. Widths are medians."
    )
    figure = _plot(of_assess, level)
    return Exhibit(summary, pd.DataFrame(rows), caption, figure, "Coverage for every metric")


def applied_exhibit(trials: Path, level: float) -> Exhibit:
    unmeasured = {"warned": False, "naive_covers": np.nan, "naive_width": np.nan}
    summary = summarise_metrics(load_experiments(trials).assign(**unmeasured), level)
    rows = []
    for (role, evidence), pairs in summary.groupby(["role", "evidence"], sort=False):
        given = pairs.dropna(subset="coverage")
        worst = given.loc[given["coverage"].idxmin()]
        rows.append(
            {
                "Design": role,
                "Interval": evidence,
                "Pairs": len(pairs),
                "Covered": _per_cent(pairs["coverage"].mean()),
                "Least": _covered(worst),
                "Where": "; ".join(worst[["metric", "problem", "learner"]]),
                "Misses": pairs["beyond_chance"].sum(),
                "Withheld": _per_cent(pairs["withheld"].mean()),
            }
        )
    caption = (
        f"Coverage of the nominal {level:.0%} intervals for the further metrics and for each "
        "design, in per cent of those that were given. A pair is a setting and a metric. Misses: "
        f"the pairs under {level - _SLACK:.0%} by over two Monte Carlo errors."
    )
    table = pd.DataFrame(rows)
    return Exhibit(summary, table, caption, title="Coverage in an applied study")


def misses_exhibit(trials: Path, level: float) -> Exhibit:
    summary = summarise_metrics(load_experiments(trials), level)
    misses = summary[summary["coverage"] < level - _SLACK - 1e-9]
    misses = misses.sort_values(
        ["beyond_chance", "coverage"], ascending=[False, True], kind="stable"
    )
    names = [*_LABELS, "Evidence", "Metric", "Given", "Covered", "Beyond chance"]
    rows = [
        (
            *_labels(pair).values(),
            *pair[["evidence", "metric", "given"]],
            _covered(pair),
            "yes" if pair["beyond_chance"] else "no",
        )
        for _, pair in misses.iterrows()
    ]
    caption = (
        f"Each of the {len(misses)} pairs that covered under {level - _SLACK:.0%}; "
        f"{misses['beyond_chance'].sum()} did so by over two Monte Carlo errors. Given: the data "
        "sets that got an interval."
    )
    title = "Where an interval covered too seldom"
    return Exhibit(misses, pd.DataFrame(rows, columns=names), caption, title=title)


def _labels(pair: pd.Series) -> dict[str, object]:
    return dict(zip(_LABELS, pair[_SETTING], strict=True))


def _per_cent(share: float) -> str:
    return f"{100 * share:.1f}"


def _covered(pair: pd.Series) -> str:
    error = "" if pair["given"] < 2 else f" ± {_per_cent(pair['coverage_mcse'])}"
    return _per_cent(pair["coverage"]) + error


@styled()
def _plot(summary: pd.DataFrame, level: float) -> Figure:
    """A point for each setting: the coverage of assess, and beneath it the naive interval's."""
    metrics = summary.groupby("metric", sort=False)
    figure = new_figure(0.9 + 0.3 * len(metrics))
    ax = figure.add_subplot()
    ax.axvline(level, color=GREY, linewidth=0.8, linestyle="--")
    for at, (_, rows) in enumerate(metrics):
        height, tuned = at + np.linspace(-0.3, 0, len(rows)), rows["role"] == "tuning"
        ax.plot(rows["coverage"][~tuned], height[~tuned], ".", color=BLUE)
        ax.plot(rows["coverage"][tuned], height[tuned], ".", color=BLUE, markerfacecolor="white")
        ax.plot(rows["naive_coverage"], height + 0.35, "x", color=GREY, markersize=2.5)
    ax.set_yticks(range(len(metrics)), [str(name) for name, _ in metrics])
    ax.set(ylim=(len(metrics) - 0.4, -0.6), xlabel="Coverage in each setting")
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    names = ["assess, confirming problems", "assess, tuning problems", "Naive"]
    figure.legend(ax.lines[1:4], names, loc="outside upper center", ncols=3)
    return figure
