"""Coverage and width for each setting, kind of evidence and metric, and every miss."""

import numpy as np
import pandas as pd

from foldwise.output.exhibit import Exhibit

_SETTING = ["role", "problem", "n", "learner"]
_LABELS = ("Role", "Problem", "N", "Learner")
# How far below its level an interval may cover before that counts as a miss.
SLACK = 0.02
_NEEDLESSLY_WIDE = 0.99


def summarise_metrics(trials: pd.DataFrame, level: float) -> pd.DataFrame:
    """Coverage is among the intervals that were ``given``, and width among those with two ends."""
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
    least = level - SLACK
    table["beyond_chance"] = table["coverage"] < least - 2 * np.sqrt(
        least * (1 - least) / table["given"]
    )
    return table.reset_index()


def evidence_exhibit(summary: pd.DataFrame, level: float) -> Exhibit:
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
    order = {kind: at for at, kind in enumerate(summary["evidence"].unique())}
    numbers = pd.DataFrame(rows).sort_values(
        "evidence", key=lambda kinds: kinds.map(order), kind="stable"
    )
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
        f"pairs under {level - SLACK:.0%} by over two Monte Carlo errors. The columns after it are "
        "in per cent; the last three of all intervals."
    )
    return Exhibit(numbers, table, caption, title="Coverage for every kind of evidence")


def metrics_exhibit(summary: pd.DataFrame, level: float) -> Exhibit:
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
    return Exhibit(summary, pd.DataFrame(rows), caption, title="Coverage for every metric")


def applied_exhibit(summary: pd.DataFrame, level: float) -> Exhibit:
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
        f"the pairs under {level - SLACK:.0%} by over two Monte Carlo errors."
    )
    table = pd.DataFrame(rows)
    return Exhibit(summary, table, caption, title="Coverage in an applied study")


def misses_exhibit(summary: pd.DataFrame, level: float) -> Exhibit:
    misses = summary[summary["coverage"] < level - SLACK - 1e-9]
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
        f"Each of the {len(misses)} pairs that covered under {level - SLACK:.0%}; "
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
