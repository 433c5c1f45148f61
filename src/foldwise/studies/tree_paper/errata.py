"""Slips in the tree paper. Numbers in a correction are computed from its cells or from ours."""

from pathlib import Path

import numpy as np
import pandas as pd

from foldwise.output.exhibit import Exhibit
from foldwise.studies.tree_paper.design import CLOSEST, DESIGNS, printed
from foldwise.studies.tree_paper.deviation import (
    deviation_finding,
    published_deviations,
)
from foldwise.studies.tree_paper.published import published_cells
from foldwise.studies.tree_paper.tables import grid, load_cells, of_design


def errata(audit: Path, summaries: list[Path]) -> Exhibit:
    audited, settings = load_cells(audit), load_cells(*summaries)
    # Measurements speak of the paper only if they were made under its design.
    stated = settings.query(f"design in {DESIGNS} and p == 0.1 and folds == {printed()['folds']}")
    rows = [
        (
            "Section 5.1",
            "A sample of 200 is 100 training and 100 test points.",
            "The rectangle of Tables 1 to 5 seems to have had twice as many: its fourth run at "
            "p = 0.1 in Table 4 is the cell 400, 1:1 of Table 6. So, it seems, had the "
            "circle and the triangle, although the fold-trees reading keeps their size. "
            f"{deviation_finding()}",
        ),
        (
            "Equation (8)",
            "e2B is the pruned tree's error on the test set.",
            "Section 5.1 says that it came from 10-fold CV. The tables fit the least, over α, of "
            f"the fold trees' mean error on the test set.{_test_error(stated)}",
        ),
        (
            "Section 5.1",
            "Outside the shape the label is 1 with probability p − 1.",
            "The probability is 1 − p.",
        ),
        (
            "Equation (7)",
            "e2A is the fitted tree's error on its training set.",
            f"It is the least CV error, as in section 2.{_resubstitution(stated)}",
        ),
        (
            "Table 2",
            "Each intercept comes with its p-value.",
            f"These pairs imply a deviation of D1 over twice or under half the median: {_unfit()}.",
        ),
        (
            "Table 2",
            "Both differences are test minus training error.",
            "The intercepts' signs suggest training minus test error, which leaves slopes and R² "
            f"as they are.{_signs(audited)}",
        ),
        (
            "Table 4",
            "The Average and S.D. rows have six values for seven columns. The first average in "
            "parentheses is 0.301.",
            "The sixth value fits neither of the last two columns. The cells average "
            f"{_column_means('slope')}, and in parentheses {_column_means('slope_origin')}.",
        ),
        (
            "Table 5",
            "The first five Average and S.D. values repeat those of Table 4.",
            f"The cells average {_column_means('r2')}.",
        ),
        (
            "Table 6",
            "The text calls the row labels test : training.",
            f"They are training : test.{_orientation(audited)}",
        ),
        (
            "Figure 4",
            "With 400 + 400 points, both errors have mean 0.127 and deviation 0.03.",
            f"Those values belong to a smaller sample.{_figure4(stated)}",
        ),
        (
            "Figures 7 and 8",
            "They share one caption, and the text never cites Figure 7.",
            "Here 7 shows the slopes against the number of experiments, and 8 by shape.",
        ),
    ]
    slips = pd.DataFrame(rows, columns=["where", "printed", "correction"])
    return Exhibit(slips, caption="Slips in the tree paper.")


def _column_means(statistic: str) -> str:
    means = grid(published_cells("noise", "as-stated"), statistic).mean()
    return ", ".join(f"{mean:.3f}" for mean in means)


def _unfit() -> str:
    """The cells whose intercept and p-value imply over twice or under half the usual deviation."""
    cells = published_deviations()
    ratio = cells["implied_deviation"] / cells["implied_deviation"].median()
    unfit = cells[(ratio > 2) | (ratio < 0.5)]
    return ", ".join(f"the {cell.problem} at {cell.experiments}" for cell in unfit.itertuples())


def _test_error(summaries: pd.DataFrame) -> str:
    chosen = (summaries["design"] == "shapes") & (summaries["problem"] == "rectangle")
    slopes = summaries[chosen].set_index("reading")["slope"]
    if slopes.empty:
        return ""
    return (
        f" That chooses α on the test set, and lifts the rectangle's slope from "
        f"{slopes['reconciled']:.2f} to {slopes[CLOSEST]:.2f}."
    )


def _resubstitution(summaries: pd.DataFrame) -> str:
    slopes = ", ".join(
        f"{row.resubstitution_slope_origin:.2f} instead of {row.slope_origin:.2f} ({row.problem})"
        for row in of_design(summaries, "shapes").itertuples()
    )
    return f" Read literally, it gives slopes through the origin of {slopes}." if slopes else ""


def _signs(audit: pd.DataFrame) -> str:
    cells = audit.query(f"statistic == 'intercept' and reading == '{CLOSEST}'")
    if cells.empty:
        return ""
    negated = (-cells["published"]).between(cells["low"], cells["high"])
    return (
        f" Under the {CLOSEST} reading {negated.sum()} of {len(cells)} fit with the sign changed, "
        f"and {cells['agrees'].sum()} as printed. The audit counts them as printed."
    )


def _orientation(audit: pd.DataFrame) -> str:
    cells = audit.query(f"table == 6 and statistic == 'slope' and reading == '{CLOSEST}'")
    swapped = cells.assign(row=cells["row"].str.replace(r"(.*):(.*)", r"\2:\1", regex=True))
    both = cells.merge(swapped, on=["row", "column"], suffixes=("", "_swapped"))
    if both.empty:
        return ""
    reverse = both["published"].between(both["low_swapped"], both["high_swapped"])
    return (
        f" Under the {CLOSEST} reading {both['agrees'].sum()} of {len(both)} slopes fit that way, "
        f"and {reverse.sum()} the other way."
    )


def _figure4(summaries: pd.DataFrame) -> str:
    chosen = "problem == 'rectangle' and n_train == n_test and n_train in (200, 400)"
    summaries = summaries[summaries["reading"] == "reconciled"]
    measured = "; ".join(
        f"{row.n_train} + {row.n_test} points give a mean test error of {row.e2_test:.3f} and a "
        f"deviation of D2 of {np.sqrt(row.d2_variance):.3f}"
        for row in summaries.query(chosen).drop_duplicates("n_train").itertuples()
    )
    return f" For the pruned tree, {measured}." if measured else ""
