"""The project's answer in one picture: how far the tree's CV error falls from its true error."""

from pathlib import Path

import numpy as np
from matplotlib.ticker import MultipleLocator, NullLocator, PercentFormatter

from foldwise.experiments.parquet import load_experiments
from foldwise.output.exhibit import Exhibit
from foldwise.output.style import GREY, INK, new_figure, series, styled
from foldwise.output.tables import load_table
from foldwise.studies.bound_paper.tabulating import rows_of


@styled()
def exhibit(estimands: Path, experiments: Path, folds: int) -> Exhibit:
    """CV of the whole learner, beside the miss of a fresh test set of as many rows."""
    rows, fits = load_table(estimands).query("estimate == 'outer'"), load_experiments(experiments)
    variance = rows["learner_risk"] * (1 - rows["learner_risk"]) / rows["n"]
    rows = rows.assign(rmse_test_set=np.sqrt(variance))
    figure = new_figure(2.9)
    left, right = figure.subplots(1, 2)
    for index, (shape, line) in enumerate(rows.groupby("shape", sort=False)):
        left.plot("n", "rmse_hypothesis", data=line, label=str(shape).capitalize(), **series(index))
    fresh = rows.groupby("n")["rmse_test_set"].mean()
    left.plot(fresh, color=GREY, linewidth=2.5, alpha=0.6, label="A new test set as large")
    left.set(xscale="log", xlabel="Rows", ylabel="Typical miss of the CV error", ylim=(0, None))
    left.set_xticks(fresh.index, fresh.index)
    left.xaxis.set_minor_locator(NullLocator())
    left.legend()

    shape, n = rows["shape"].iloc[0], fresh.index[len(fresh) // 2]
    truth = rows_of(fits, learner=shape, n=n, design="resubstitution")["risk"]
    estimate = rows_of(fits, learner=shape, n=n, design="kfold")["error"]
    ends = min(truth.min(), estimate.min()), max(truth.max(), estimate.max())
    right.scatter(truth, estimate, s=8, alpha=0.5, linewidths=0)
    right.plot(ends, ends, color=INK, linewidth=0.8, label="CV error = true error")
    right.set(xlabel="True error of the fitted tree", ylabel="Its CV error")
    right.legend(loc="lower right")
    for axis in (right.xaxis, right.yaxis):
        axis.set_major_locator(MultipleLocator(0.05))
    for axis in (left.yaxis, right.xaxis, right.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))

    misses = 100 * rows.groupby("n")["rmse_hypothesis"].mean()
    caption = (
        f"For a pruned decision tree, a {folds}-fold CV error misses the true error by about "
        f"{misses.iloc[0]:.1f} percentage points with {misses.index[0]} rows, and "
        f"{misses.iloc[-1]:.1f} with {misses.index[-1]} (left: the root mean square, for classes "
        f"that meet along each shape). On the right, each dot is one data set of {n} rows for the "
        f"{shape}: the correlation of the two errors is {truth.corr(estimate):z.2f}."
    )
    columns = ["shape", "n", "rmse_hypothesis", "rmse_test_set", "correlation"]
    title = "How far a CV error falls from the true error"
    return Exhibit(rows[columns], caption=caption, figure=figure, title=title)
