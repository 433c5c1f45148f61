"""The tables and the figure of a study of estimators."""

from collections import Counter
from math import ceil, floor, log10
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from foldwise.output.exhibit import Exhibit
from foldwise.output.style import BLUE, GREY, INK, SKY, new_figure, styled
from foldwise.output.tables import load_table
from foldwise.studies.grid.figures import wrapped
from foldwise.studies.grid.table_layout import KEYS
from foldwise.studies.grid.tables import ERRORS_NOTE, Z95, notes_by_learner
from foldwise.wording import plus_minus

SETTING = [*KEYS, "metric"]
_TEXTS = ("problem", "learner", "metric", "estimator", "baseline", "first_warning")
_MOST_PANELS = 60


def load_accuracy(path: Path) -> pd.DataFrame:
    return load_table(path, _TEXTS)


def accuracy_exhibit(rows: pd.DataFrame, level: float) -> Exhibit:
    headings = {"bias": "Bias", "sd": "SD", "rmse": "RMSE", "correlation": "Correlation"}
    if rows["coverage"].notna().any():
        headings |= {"coverage": "Coverage", "width": "Width"}
    table = _readable(rows, rows, headings).assign(Fits=rows["fits"].round(1))
    title = "How far each estimator falls from the truth"
    return Exhibit(rows, table, _caption(rows, level), _plot(rows), title, warning_notes(rows))


def warning_notes(rows: pd.DataFrame) -> list[str]:
    return notes_by_learner(rows[rows["warnings"] > 0].drop_duplicates(SETTING))


def _caption(rows: pd.DataFrame, level: float) -> str:
    settings = rows.groupby(SETTING, sort=False, dropna=False)
    ((best, wins),) = Counter(rows["estimator"][settings["rmse"].idxmin()]).most_common(1)
    where = f" in {wins} of {len(settings)} settings" * (len(settings) > 1)
    notes = [f"The least RMSE is that of {best}{where}."] * (rows["estimator"].nunique() > 1)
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
    return " ".join(filter(None, [*notes, *warning_notes(rows), _in_common(rows), ERRORS_NOTE]))


def pairs_exhibit(rows: pd.DataFrame, pairs: pd.DataFrame) -> Exhibit:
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
    caption = " ".join(filter(None, (caption, _in_common(rows), ERRORS_NOTE)))
    return Exhibit(pairs, _readable(rows, shown, headings), caption, title=title)


def _readable(study: pd.DataFrame, rows: pd.DataFrame, headings: dict[str, str]) -> pd.DataFrame:
    table = rows[[*_varying(study), "estimator"]].copy()
    for name, heading in headings.items():
        table[heading] = list(map(_with_error, rows[name], rows[f"{name}_mcse"]))
    return table


def _with_error(value: float, error: float) -> str:
    """Metrics come in any unit, so the error's first two digits set the decimals."""
    size = error if error > 1e-6 * abs(value) else abs(value) / 10
    return plus_minus(value, error, max(1 - floor(log10(size)), 0) if size > 0 else 0)


def _varying(rows: pd.DataFrame) -> list[str]:
    return [key for key in SETTING if rows[key].nunique() > 1]


def _in_common(rows: pd.DataFrame) -> str:
    """The test set plays no part here."""
    same = {key: rows[key].dropna().unique() for key in SETTING if key != "n_test"}
    said = [f"{key} = {values[0]}" for key, values in same.items() if len(values) == 1]
    return f"Throughout, {', '.join(said)}." if said else ""


@styled()
def _plot(rows: pd.DataFrame) -> Figure:
    """A panel for each setting and metric, with a line in it for each estimator."""
    panels = [own for _, own in rows.groupby(SETTING, sort=False, dropna=False)][:_MOST_PANELS]
    columns = min(len(panels), 2 if len(panels) == 4 or rows["learner"].nunique() == 2 else 3)
    keys = [key for key in _varying(rows) if key != "experiments"] or ["problem", "learner"]
    titles = [wrapped(_name(own.iloc[0], keys), 96 // columns) for own in panels]
    labels = [wrapped(label, 30) for label in panels[0]["estimator"]]
    title_lines, label_lines = (max(t.count("\n") + 1 for t in texts) for texts in (titles, labels))
    tiers, places = ceil(len(panels) / columns), range(len(labels))
    tier = 0.35 + 0.13 * title_lines + len(labels) * (0.02 + 0.12 * label_lines)
    figure = new_figure(0.7 + tiers * tier)
    axes = figure.subplots(tiers, columns, sharey=True, squeeze=False).ravel()
    for ax, own, title in zip(axes, panels, titles, strict=False):
        bias, rmse = (Z95 * own[f"{name}_mcse"].fillna(0) for name in ("bias", "rmse"))
        thin = {"elinewidth": 0.8, "ecolor": BLUE}
        ax.barh(places, own["rmse"], 0.7, xerr=rmse, color=SKY, error_kw=thin, label="RMSE")
        look = {"color": INK, "markersize": 3, "elinewidth": 0.8, "zorder": 3}
        ax.errorbar(own["bias"], places, xerr=bias, fmt="o", label="Bias", **look)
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
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


def _name(row: pd.Series, keys: list[str]) -> str:
    known = (key for key in keys if pd.notna(row[key]))
    return ", ".join(row[key] if key in _TEXTS else f"{key} {row[key]:g}" for key in known)
