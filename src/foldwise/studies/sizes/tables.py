"""The size that each published series implies, and the check of the estimator at known sizes."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from foldwise.experiments.procedure import Columns
from foldwise.experiments.regression import differences, regress
from foldwise.experiments.setting import Setting
from foldwise.output.exhibit import Exhibit
from foldwise.studies.sizes.design import CHECKS, Series, published_series
from foldwise.studies.sizes.estimator import Implied, ScaleEstimator
from foldwise.studies.tree_paper.design import READINGS
from foldwise.studies.tree_paper.published import printed, published_cells
from foldwise.wording import listing

# Below this, no one size explains a series.
MISFIT = 0.01


def size_table(pools: Mapping[Setting, Columns], reading: str) -> Exhibit:
    found = [
        _row(series, ScaleEstimator(series, pools)(*_published(series)), reading)
        for series in published_series(printed()["paper"])
    ]
    return _sizes(pd.DataFrame(found), reading)


def check_table(pools: Mapping[Setting, Columns], checks: int) -> Exhibit:
    checked = []
    for series in published_series(printed()["paper"]):
        if series.name in CHECKS:
            estimate = ScaleEstimator(series, pools)
            runs = pd.DataFrame(estimate(*values) for values in _simulated(series, pools, checks))
            checked.append(_check(series, runs))
    return _checks(pd.DataFrame(checked))


def _published(series: Series) -> tuple[np.ndarray, np.ndarray]:
    table = published_cells(series.design, "as-stated").set_index(["row", "column"])
    own = table.loc[[(cell.row, cell.column) for cell in series.cells]]
    return own["slope"].to_numpy(), np.asarray(own.get("r2", np.zeros(len(own))))


def _simulated(
    series: Series, pools: Mapping[Setting, Columns], count: int
) -> Iterator[np.ndarray]:
    """The slopes and R² of whole series, no two of which share an experiment."""
    cells, lines = series.scaled(CHECKS[series.name]), []
    for cell in cells:
        needed = count * max(c.first + c.experiments for c in cells if c.setting == cell.setting)
        d2, d1 = (d[:needed].reshape(count, -1) for d in differences(pools[cell.setting]))
        own = np.s_[:, cell.first : cell.first + cell.experiments]
        lines.append([(one["slope"], one["r2"]) for one in map(regress, d2[own], d1[own])])
    return iter(np.transpose(lines, (1, 2, 0)))


def _row(series: Series, implied: Implied, reading: str) -> dict[str, object]:
    n, low, high = (round(scale * series.stated_n) for scale in implied[:3])
    sizes = {"series": series.name, "implied_n": n, "low": low, "high": high}
    rest = {
        key: getattr(implied, key)
        for key in ("scale", "open_end", "fit_p", "stated_p", "doubled_p")
    }
    scale = READINGS[reading].scale(series.design, series.cells[0].setting.problem)
    rest["reading_n"] = scale * series.stated_n
    return sizes | {"tables": series.tables, "stated_n": series.stated_n} | rest


def _check(series: Series, runs: pd.DataFrame) -> dict[str, object]:
    truth = CHECKS[series.name]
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


def _sizes(rows: pd.DataFrame, reading: str) -> Exhibit:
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
    return Exhibit(rows, table, caption, title="The sample sizes that the published values imply")


def _checks(rows: pd.DataFrame) -> Exhibit:
    headings = ["Series", "True size", "Median estimate", "Covered", "Said to misfit", "Of"]
    caption = (
        f"The estimator on series that were simulated at known sizes: its 95% interval holds the "
        f"truth for {rows['covered'].sum()} of {rows['checks'].sum()}, and it wrongly says of "
        f"{rows['misfits'].sum()} that no size fits (p < {MISFIT})."
    )
    return Exhibit(rows, rows.set_axis(headings, axis=1), caption, title="A check at known sizes")
