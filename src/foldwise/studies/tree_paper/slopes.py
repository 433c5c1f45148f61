"""Two tables that explain the slope: by shape and noise, and by its training and test parts."""

from pathlib import Path

from foldwise.output.exhibit import Exhibit
from foldwise.output.tables import headed
from foldwise.studies.tree_paper.conclusions import by_shape_and_noise
from foldwise.studies.tree_paper.evidence import span
from foldwise.studies.tree_paper.tables import load_cells, of_design
from foldwise.wording import plus_minus

_HEADINGS = {
    "training_slope": "Training slope",
    "test_slope": "Test slope",
    "test_weight": "Test weight",
    "exact_slope": "Formula",
    "slope": "Pruned tree",
    "fold_trees_slope": "Fold trees",
}


def geometry(summaries: list[Path]) -> Exhibit:
    rows = by_shape_and_noise(load_cells(*summaries))
    rows = rows[rows["p"].isin(rows.loc[rows["shape"] != "rectangle", "p"])]
    area = rows["is_printed"].map({True: "as printed", False: "the rectangle's"})
    texts = [plus_minus(row.slope, row.slope_mcse, 2) for row in rows.itertuples()]
    shown = rows.assign(Shape=rows["shape"].str.capitalize(), Area=area, text=texts)
    wide = shown.pivot(index=["Shape", "Area"], columns="p", values="text")
    wide = wide.loc[list(dict.fromkeys(zip(shown["Shape"], shown["Area"], strict=True)))]
    caption = (
        "The slope of D1 on D2 by shape, area and label noise p, with the pruned tree's test error "
        "at the reconciled sizes. Each ± is a Monte Carlo standard error. The printed circle and "
        "triangle are smaller than the rectangle, so only the rows of one area compare shapes."
    )
    table = wide.rename(columns="p = {:g}".format).rename_axis(columns=None).reset_index()
    return Exhibit(rows, table, caption, title="The slope by shape, area and noise")


def decomposition(cells: list[Path], summaries: list[Path]) -> Exhibit:
    """Every setting of Table 6, at its stated sizes. The table to read has its middle column."""
    settings, keys = load_cells(*summaries), ["n_train", "n_test"]
    closest = of_design(settings, "sizes")
    folds = closest.set_index(keys)[["slope", "slope_mcse"]].add_prefix("fold_trees_")
    stated = of_design(load_cells(*cells), "sizes", "as-stated")[["row", "column", *keys]]
    rows = stated.merge(of_design(settings, "sizes", "as-stated"), on=keys).join(folds, on=keys)
    rows = rows[["row", "column", *keys, *(a + b for a in _HEADINGS for b in ("", "_mcse"))]]
    totals = rows["column"].unique()
    shown = rows[rows["column"] == totals[(len(totals) - 1) // 2]]
    table = headed(shown, {"row": "Train:test", "n_train": "Training", "n_test": "Test"})
    for name, heading in _HEADINGS.items():
        table[heading] = shown[name].map("{:z.3f}".format, na_action="ignore")
    caption = (
        "With an honest test error, the slope is a weighted mean of a training slope and a test "
        "slope, and none of the three needs a test set. The rows are those of Table 6 at a total "
        f"of {shown['column'].iloc[0]}."
    )
    if (gap := (rows["exact_slope"] - rows["slope"]).abs()).notna().any():
        caption += (
            f" Over all {len(rows)} cells, the formula is within {gap.max():.3f} of the pruned "
            f"tree's simulated slope, whose Monte Carlo error is up to "
            f"{rows['slope_mcse'].max():.3f}. It does not give the fold trees' slope, which "
            f"exceeds it by {span(rows['fold_trees_slope'] - rows['exact_slope'])}."
        )
    return Exhibit(rows, table, caption, title="The slope's two parts")
