"""Figures 4 and 6: the errors of single experiments."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from foldwise.experiments.parquet import first_experiments
from foldwise.experiments.regression import differences
from foldwise.output.exhibit import Exhibit
from foldwise.output.style import BLUE, GREY, INK, VERMILION, legend, new_figure, styled
from foldwise.studies.study import Config
from foldwise.studies.tree_paper.design import READINGS, printed
from foldwise.studies.tree_paper.published import with_published
from foldwise.studies.tree_paper.tables import describe, load_cells
from foldwise.wording import listing

_D1 = r"$D_1 = e_{1,B} - e_{1,A}$ (oracle)"
_D2 = r"$D_2 = e_{2,B} - e_{2,A}$ (tree)"
_POINTS: dict[str, Any] = {"s": 7, "color": BLUE, "alpha": 0.45, "linewidths": 0}


@styled()
def figure4(experiments: Path, others: Path, design: Config, folds: int, reading: str) -> Exhibit:
    """``others`` summarises settings of other sizes, to compare the published line with."""
    paper, count = printed(), design["experiments"]
    rows = READINGS[reading].applied(first_experiments(experiments, count))
    stated = paper["paper"]["normality"] | {"experiments": count}
    # A mean and a deviation for each error, which speak only of the paper's own design.
    published = paper["figure4"] if design == stated and folds == paper["folds"] else {}
    quantiles = ndtri((np.arange(count) + 0.5) / count)
    errors = {"e2_train": rows["e2_train"], "e2_test": rows["e2_test"], "d2": differences(rows)[0]}
    numbers = pd.DataFrame({"normal_quantile": quantiles})
    labels = ("(a) CV error $e_{2,A}$", "(b) Test error $e_{2,B}$", "(c) Difference $D_2$")
    figure = new_figure(2.9)
    axes, ends = figure.subplots(1, 3), quantiles[[0, -1]]
    for ax, (name, values), label in zip(axes, errors.items(), labels, strict=True):
        numbers[name] = np.sort(values)
        mean, deviation = values.mean(), values.std(ddof=1)
        ax.scatter(numbers[name], quantiles, label="One experiment", **_POINTS)
        ax.plot(mean + deviation * ends, ends, color=INK, label="Fitted normal")
        if published:
            line = published[name][0] + published[name][1] * ends
            ax.plot(line, ends, color=VERMILION, linestyle="--", label="Published normal")
        ax.set(title=f"{label}\nmean {mean:z.3f}, deviation {deviation:.3f}", xlabel="Error rate")
    axes[0].set_ylabel("Standard normal quantile")
    axes[2].set_xlabel("Difference of error rates")
    setting = (
        f"{reading.capitalize()} reading: {rows['problem'][0]}; p = {rows['p'][0]:g}; "
        f"{rows['n_train'][0]} training + {rows['n_test'][0]} test points; {count} experiments."
    )
    legend(figure, "lower", 3)
    straight = min(np.corrcoef(quantiles, numbers[name])[0, 1] for name in errors)
    caption = (
        f"Normal errors would lie on a straight line; here the correlation with one is at least "
        f"{straight:.3f}. {_why_it_misses(rows, published, load_cells(others))}{setting}"
    )
    return Exhibit(numbers, caption=caption, figure=figure, title="Are the tree's errors normal?")


def _why_it_misses(
    rows: Mapping[str, np.ndarray], published: Mapping[str, Sequence[float]], others: pd.DataFrame
) -> str:
    smaller = others[(others["problem"] == rows["problem"][0]) & (others["p"] == rows["p"][0])]
    if not published or smaller.empty:
        return ""
    (mean, _), (_, deviation), other = published["e2_test"], published["d2"], smaller.iloc[0]
    if abs(other["e2_test"] - mean) >= abs(rows["e2_test"].mean() - mean):
        return ""
    return (
        f"The published line misses because its mean error, {mean}, and deviation, {deviation}, "
        f"belong to a smaller sample than the paper states: {other['n_train']} + {other['n_test']} "
        f"points give {other['e2_test']:.3f} and {np.sqrt(other['d2_variance']):.3f}. "
    )


@styled()
def figure6(cells: Path, experiments: list[Path]) -> Exhibit:
    """The largest cell of each shape, with the experiments that it regresses."""
    shown = with_published(load_cells(cells)).query("experiments == experiments.max()")
    figure = new_figure(3.1)
    axes = figure.subplots(1, len(shown), sharex=True, sharey=True, squeeze=False)[0]
    parts = []
    for ax, letter, cell, path in zip(axes, "abc", shown.itertuples(), experiments, strict=False):
        rows = first_experiments(path, cell.first + cell.experiments)
        rows = READINGS[cell.reading].applied({name: rows[name][cell.first :] for name in rows})
        d2, d1 = differences(rows)
        points = {"problem": cell.problem, "experiment": rows["experiment"], "d2": d2, "d1": d1}
        parts.append(pd.DataFrame(points))
        ends = np.array([d2.min(), d2.max()])
        ax.axhline(0, color=GREY, linewidth=0.4)
        ax.axvline(0, color=GREY, linewidth=0.4)
        ax.scatter(d2, d1, label="One experiment", **_POINTS)
        ax.plot(ends, cell.intercept + cell.slope * ends, color=INK, label="Regenerated line")
        title = f"({letter}) {cell.row}\nslope {cell.slope:.3f}"
        if not np.isnan(cell.slope_published):
            line = cell.intercept_published + cell.slope_published * ends
            ax.plot(ends, line, color=VERMILION, linestyle="--", label="Published line")
            title += f", published {cell.slope_published:.3f}"
        ax.set(title=title, xlabel=_D2)
    axes[0].set_ylabel(_D1)
    legend(figure, "lower", 3)
    slopes = listing(f"{cell.slope:z.2f} for the {cell.problem}" for cell in shown.itertuples())
    caption = (
        "The oracle's test minus training error, D1, against the tree's test minus CV error, D2: "
        f"the slope is {slopes}. {describe(shown)}"
    )
    title = "The oracle's errors against the tree's"
    return Exhibit(pd.concat(parts), caption=caption, figure=figure, title=title)
