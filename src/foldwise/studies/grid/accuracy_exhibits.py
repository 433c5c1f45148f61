"""The tables and the figure of a study of estimators."""

from collections import Counter
from math import ceil, floor, log10
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from foldwise.output.exhibit import Exhibit
from foldwise.output.style import (
    BLUE,
    GREY,
    INK,
    SKY,
    legend,
    most_lines,
    new_figure,
    styled,
    wrapped,
)
from foldwise.studies.grid.accuracy import compare
from foldwise.studies.grid.table_layout import KEYS
from foldwise.studies.grid.tables import TEXTS, Z95, captioned, notes_by_learner, varying
from foldwise.wording import plus_minus

_SETTING = [*KEYS, "metric"]
# The test set plays no part here.
_DESCRIBED = [key for key in _SETTING if key != "n_test"]
_MOST_PANELS = 60


def accuracy_exhibit(level: float, **study: Any) -> Exhibit:
    rows, _ = compare(**study)
    warned = notes_by_learner(rows[rows["warnings"] > 0].drop_duplicates(_SETTING))
    headings = {"bias": "Bias", "sd": "SD", "rmse": "RMSE", "correlation": "Correlation"}
    if rows["coverage"].notna().any():
        headings |= {"coverage": "Coverage", "width": "Width"}
    table = _readable(rows, rows, headings).assign(Fits=rows["fits"].round(1))
    title = "How far each estimator falls from the truth"
    return Exhibit(rows, table, _caption(rows, level, warned), _plot(rows), title, warned)


def _caption(rows: pd.DataFrame, level: float, warned: list[str]) -> str:
    settings = rows.groupby(_SETTING, sort=False, dropna=False)
    notes = []
    if rows["estimator"].nunique() > 1:
        ((best, wins),) = Counter(rows["estimator"][settings["rmse"].idxmin()]).most_common(1)
        where = f" in {wins} of {len(settings)} settings" if len(settings) > 1 else ""
        notes.append(f"The least RMSE is that of {best}{where}.")
    notes.append(
        "Bias, SD and RMSE are those of the estimate minus the truth, which is the metric of the "
        "model fitted to the whole sample. The correlation is with that truth."
    )
    if rows["coverage"].notna().any():
        notes.append(f"Coverage is of the same truth, at a nominal {100 * level:g}%.")
    noise = rows["truth_se"] / settings["rmse"].transform("min").where(lambda least: least > 0)
    if noise.max() > 1 / 3:
        notes.append(
            "The truth is measured on a limited number of new rows. Its own standard error reaches "
            f"{noise.max():.0%} of a setting's least RMSE, which raises RMSE and lowers coverage."
        )
    notes.append("The figure's bars are 95% Monte Carlo intervals.")
    if len(settings) > _MOST_PANELS:
        notes.append(f"It shows the first {_MOST_PANELS} settings.")
    return captioned(" ".join(notes + warned), rows, _DESCRIBED)


def pairs_exhibit(**study: Any) -> Exhibit:
    rows, pairs = compare(**study)
    first, title = rows["estimator"].iloc[0], "Differences between the estimators"
    shown = pairs[pairs["baseline"] == first]
    gap, margin = shown["rmse_difference"], Z95 * shown["rmse_difference_mcse"]
    caption = (
        f"Of {len(shown)} comparisons with {first}, {(gap < -margin).sum()} have a lower RMSE and "
        f"{(gap > margin).sum()} a higher one, beyond their 95% Monte Carlo intervals. Each "
        "difference is paired: both estimators saw the same data. The CSV file has every pair."
    )
    if pairs.empty:
        caption = "The study has one estimator, so there is nothing to compare."
    headings = {
        "bias_difference": "Bias difference",
        "rmse_difference": "RMSE difference",
        "rmse_ratio": "RMSE ratio",
    }
    caption = captioned(caption, rows, _DESCRIBED)
    return Exhibit(pairs, _readable(rows, shown, headings), caption, title=title)


def _readable(study: pd.DataFrame, rows: pd.DataFrame, headings: dict[str, str]) -> pd.DataFrame:
    table = rows[[*varying(study, _SETTING), "estimator"]].copy()
    for name, heading in headings.items():
        table[heading] = list(map(_with_error, rows[name], rows[f"{name}_mcse"]))
    return table


def _with_error(value: float, error: float) -> str:
    """Metrics come in any unit, so the error's first two digits set the decimals."""
    size = error if error > 1e-6 * abs(value) else abs(value) / 10
    return plus_minus(value, error, max(1 - floor(log10(size)), 0) if size > 0 else 0)


@styled()
def _plot(rows: pd.DataFrame) -> Figure:
    """A panel for each setting and metric, with a line in it for each estimator."""
    settings = rows.groupby(_SETTING, sort=False, dropna=False)
    panels = [panel for _, panel in settings][:_MOST_PANELS]
    columns = min(len(panels), 2 if len(panels) == 4 or rows["learner"].nunique() == 2 else 3)
    keys = [key for key in varying(rows, _SETTING) if key != "experiments"] or [
        "problem",
        "learner",
    ]
    titles = [wrapped(_name(panel.iloc[0], keys), 96 // columns) for panel in panels]
    labels = [wrapped(label, 30) for label in panels[0]["estimator"]]
    tiers, places = ceil(len(panels) / columns), range(len(labels))
    tier = 0.35 + 0.13 * most_lines(titles) + len(labels) * (0.02 + 0.12 * most_lines(labels))
    figure = new_figure(0.7 + tiers * tier)
    axes = figure.subplots(tiers, columns, sharey=True, squeeze=False).ravel()
    for ax, panel, title in zip(axes, panels, titles, strict=False):
        bias, rmse = (Z95 * panel[f"{name}_mcse"].fillna(0) for name in ("bias", "rmse"))
        thin = {"elinewidth": 0.8, "ecolor": BLUE}
        ax.barh(places, panel["rmse"], 0.7, xerr=rmse, color=SKY, error_kw=thin, label="RMSE")
        look = {"color": INK, "markersize": 3, "elinewidth": 0.8, "zorder": 3}
        ax.errorbar(panel["bias"], places, xerr=bias, fmt="o", label="Bias", **look)
        ax.axvline(0, color=GREY, linewidth=0.7)
        ax.set_title(title, fontsize=8)
        ax.use_sticky_edges = False
        ax.locator_params("x", nbins=4)
        ax.tick_params("y", length=0)
    for ax in axes[len(panels) :]:
        ax.remove()
    axes[0].set_yticks(places, labels)
    axes[0].set_ylim(len(labels) - 0.4, -0.6)
    figure.supxlabel("Estimate − truth", fontsize=9)
    legend(figure, "upper", 2)
    return figure


def _name(row: pd.Series, keys: list[str]) -> str:
    known = (key for key in keys if pd.notna(row[key]))
    return ", ".join(row[key] if key in TEXTS else f"{key} {row[key]:g}" for key in known)
