"""The tree paper's figures, each from the files before it or from experiment 0."""

from pathlib import Path

import pandas as pd

from foldwise.experiments.parquet import first_experiments
from foldwise.experiments.samples import sample
from foldwise.experiments.setting import Setting
from foldwise.output.exhibit import Exhibit
from foldwise.output.tables import load_table
from foldwise.splits.split import striped
from foldwise.studies.study import Config
from foldwise.studies.tree_paper.design import READINGS
from foldwise.studies.tree_paper.figures.cells import FIGURES
from foldwise.studies.tree_paper.figures.diagram import figure1
from foldwise.studies.tree_paper.figures.errors import figure4, figure6
from foldwise.studies.tree_paper.figures.forest import forest
from foldwise.studies.tree_paper.figures.samples import figure5
from foldwise.studies.tree_paper.printed import printed
from foldwise.studies.tree_paper.published import with_published
from foldwise.studies.tree_paper.tables import load_cells


def diagram(folds: int, reading: str) -> Exhibit:
    return figure1(folds, reading)


def pruning(which: int, shape: Config, folds: int, seed: int) -> Exhibit:
    """Figure 2 or 3. The tree has the folds that the simulation gives it."""
    # Here, so that the other figures neither wait for the engine nor depend on it.
    from foldwise.studies.tree_paper.figures.pruning import pruning_figure
    from foldwise.tree.estimator import CVTreeClassifier

    rows = sample({"setting": shape, "seed": seed}, 0).query("set == 'training'")
    tree = CVTreeClassifier(cv=striped(len(rows), folds)).fit(rows[["x1", "x2"]], rows["y"])
    chosen = pd.Series({"alpha": tree.alpha_, "leaves": tree.n_leaves_})
    table = tree.frontier_ if which == 2 else tree.cv_curve_
    return pruning_figure(which, table, chosen, Setting(**shape))


def normality(experiments: Path, others: Path, design: Config, folds: int, reading: str) -> Exhibit:
    paper = printed()
    rows = READINGS[reading].applied(first_experiments(experiments, design["experiments"]))
    stated = paper["paper"]["normality"] | {"experiments": design["experiments"]}
    is_comparable = design == stated and folds == paper["folds"]
    return figure4(rows, paper["figure4"] if is_comparable else {}, load_table(others), reading)


def samples(shapes: list[Config], seed: int) -> Exhibit:
    drawn = {shape["problem"]: sample({"setting": shape, "seed": seed}, 0) for shape in shapes}
    points = pd.concat(drawn, names=["problem"]).reset_index("problem")
    return figure5(points.rename(columns={"y": "label"}), shapes[0]["p"])


def regressions(cells: Path, experiments: list[Path]) -> Exhibit:
    every = with_published(load_cells(cells))
    largest = every[every["experiments"] == every["experiments"].max()]
    regressed = []
    for path, cell in zip(experiments, largest.itertuples(), strict=True):
        rows = READINGS[cell.reading].applied(
            first_experiments(path, cell.first + cell.experiments)
        )
        regressed.append({name: column[cell.first :] for name, column in rows.items()})
    return figure6(largest, regressed)


def of_cells(cells: Path, which: int) -> Exhibit:
    return FIGURES[which](with_published(load_cells(cells)))


def forest_plot(audit: Path, reading: str) -> Exhibit:
    return forest(load_cells(audit), reading)
