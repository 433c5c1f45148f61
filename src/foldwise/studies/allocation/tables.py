"""How the split of a sample decides the slope, the risk and the test error's precision."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from statistics import median_low

import numpy as np
import pandas as pd

from foldwise.output.exhibit import Exhibit
from foldwise.output.tables import extremes
from foldwise.studies.allocation.figures import plot_least_totals, plot_surface
from foldwise.studies.grid.tables import findings_table, in_common, load_estimates
from foldwise.studies.study import Config
from foldwise.wording import plus_minus

_SHARED = ("problem", "p", "learner", "folds", "experiments")
# Each table's measure, its decimals, and what it is.
_SURFACES = {
    "slopes": ("slope", 3, "The slope of D1 on D2"),
    "risks": ("risk", 4, "The fitted model's mean true risk"),
    "precision": ("test_rmse", 4, "The root-mean-square distance of the test error from the risk"),
}


def regressions(estimates: Path, design: Config) -> pd.DataFrame:
    """``estimates`` has a row for each of the design's ratios and totals, totals innermost."""
    cells = pd.DataFrame(
        (f"{train}:{test}", test / train, total)
        for (train, test), total in product(design["ratios"], design["totals"])
    ).set_axis(["ratio", "test_per_train", "total"], axis=1)
    cells = cells.join(load_estimates(estimates))
    return cells.sort_values(["test_per_train", "total"], kind="stable")


def least_total(rows: pd.DataFrame, wanted: float) -> tuple[float, float, str]:
    """The total from which on the slope reaches ``wanted``, its error, and how it was found.

    The slope is taken as linear in the logarithm of the total between two that were tried.
    """
    totals, slopes, errors = rows[["total", "slope", "slope_mcse"]].to_numpy().T
    short = np.flatnonzero(~(slopes >= wanted))
    if not len(short):
        return totals[0], np.nan, "at most"
    if (at := short[-1]) == len(totals) - 1:
        return totals[-1], np.nan, "more than"
    if np.isnan(slopes[at]):
        return totals[at + 1], np.nan, "at most"
    rise, span = slopes[at + 1] - slopes[at], np.log(totals[at + 1] / totals[at])
    share = (wanted - slopes[at]) / rise
    total = totals[at] * np.exp(share * span)
    error = np.hypot((1 - share) * errors[at], share * errors[at + 1]) / rise
    return total, total * span * error, "interpolated"


def surface(estimates: Path, design: Config, which: str) -> Exhibit:
    cells, (name, decimals, what) = regressions(estimates, design), _SURFACES[which]
    texts = ["" if pd.isna(value) else f"{value:z.{decimals}f}" for value in cells[name]]
    readable = _wide(cells.assign(text=texts), "total")
    ends = (
        f"{row[name]:z.{decimals}f} ({row['total']} points at {row['ratio']})"
        for row in extremes(cells, name)
    )
    caption = (
        f"{what} runs from {' to '.join(ends) or 'nothing defined'}, over each split (rows) "
        f"and total size (columns). {in_common(cells, _SHARED)} "
        f"The largest Monte Carlo standard error is {cells[f'{name}_mcse'].max():.{decimals}f}."
    )
    columns = ["ratio", "test_per_train", "total", "n_train", "n_test", name, f"{name}_mcse"]
    return Exhibit(cells[columns], readable, caption, plot_surface(cells, name), what)


def _least_totals(cells: pd.DataFrame, wanted: Sequence[float]) -> pd.DataFrame:
    return pd.DataFrame(
        (ratio, slope, *least_total(rows, slope))
        for ratio, rows in cells.groupby("ratio", sort=False)
        for slope in sorted(wanted)
    ).set_axis(["ratio", "wanted_slope", "total", "total_mcse", "found"], axis=1)


def least_totals(estimates: Path, design: Config) -> Exhibit:
    cells = regressions(estimates, design)
    numbers = _least_totals(cells, design["slopes"])
    texts = numbers.assign(text=[_total_text(row) for _, row in numbers.iterrows()])
    caption = (
        "The least total size that reaches a wanted slope (columns) at each split (rows), "
        f"interpolated between the totals tried. {in_common(cells, _SHARED)} "
        f"Each ± is a Monte Carlo standard error. The cheapest for each slope: {_cheapest(numbers)}"
    )
    table, figure = _wide(texts, "wanted_slope"), plot_least_totals(numbers)
    return Exhibit(numbers, table, caption, figure, "The points that a slope needs")


def _total_text(row: pd.Series) -> str:
    if row["found"] == "interpolated":
        return plus_minus(row["total"], row["total_mcse"], 0)
    return f"{row['found']} {row['total']:.0f}"


def _wide(cells: pd.DataFrame, columns: str) -> pd.DataFrame:
    table = cells.pivot(index="ratio", columns=columns, values="text").loc[cells["ratio"].unique()]
    return table.rename(columns=str).rename_axis(index="Training:test", columns=None).reset_index()


def findings(estimates: Path, design: Config) -> Exhibit:
    cells = regressions(estimates, design)
    totals = _least_totals(cells, design["slopes"])
    answers = {
        "Which split gives the steepest slope?": _best(cells, "slope", 3),
        "Which gives the least risk?": _best(cells, "risk", 4),
        "Which gives the most precise test error?": _best(cells, "test_rmse", 4),
        "Which of the two sizes sets the slope?": _driver(cells),
        "How precise is a test error?": _precision(cells),
        "What is the least total for a wanted slope?": _cheapest(totals),
    }
    return findings_table(answers, "How should a sample be split?", cells)


def _best(cells: pd.DataFrame, name: str, decimals: int) -> str:
    """The split with the steepest slope or least error, and its worth at the middle total."""
    known = cells.dropna(subset=name).sort_values(name, ascending=name != "slope", kind="stable")
    middle = median_low(cells["total"].unique())
    here = known[known["total"] == middle]
    if here.empty:
        return ""
    wins = known.drop_duplicates("total")["ratio"].value_counts()
    counts = ", ".join(f"{ratio} at {count}" for ratio, count in wins.items())
    best, worst = (
        f"{plus_minus(row[name], row[f'{name}_mcse'], decimals)} at {row['ratio']}"
        for row in (here.iloc[0], here.iloc[-1])
    )
    return (
        f"{counts} of the {wins.sum()} totals. With {middle} points in all it "
        f"runs from {best} to {worst}."
    )


def _driver(cells: pd.DataFrame) -> str:
    known = cells.dropna(subset="slope")
    if min(known[name].nunique() for name in ("slope", "n_train", "n_test")) < 3:
        return ""
    ranks = known[["slope", "n_train", "n_test"]].corr("spearman")["slope"]
    return (
        f"Over the {len(known)} settings, the slope's rank correlation is {ranks['n_train']:.3f} "
        f"with the training size and {ranks['n_test']:z.3f} with the test size."
    )


def _precision(cells: pd.DataFrame) -> str:
    binomial = np.sqrt(cells["risk"] * (1 - cells["risk"]) / cells["n_test"])
    ratio = (cells["test_rmse"] / binomial).dropna()
    if ratio.empty:
        return ""
    cv_wins = cells[cells["cv_rmse"] < cells["test_rmse"]]
    return (
        f"Its distance from the risk r is {ratio.min():.2f} to {ratio.max():.2f} times "
        f"√(r(1 − r)/test size). The least CV error is closer to r than the test error is in "
        f"{len(cv_wins)} of {len(cells)} settings."
    )


def _cheapest(totals: pd.DataFrame) -> str:
    reached = totals[totals["found"] != "more than"].sort_values("total", kind="stable")
    answers = dict.fromkeys(totals["wanted_slope"], "not reached")
    for _, row in reached.drop_duplicates("wanted_slope").iterrows():
        answers[row["wanted_slope"]] = f"{_total_text(row)} points, at {row['ratio']}"
    return "; ".join(f"{slope:g}: {answer}" for slope, answer in answers.items()) + "."
