"""Figures 2 and 3: the pruning of experiment 0's tree, drawn by the estimator's own plots."""

from foldwise.experiments.samples import sample
from foldwise.output.exhibit import Exhibit
from foldwise.output.style import new_figure, styled
from foldwise.splits.split import striped
from foldwise.studies.study import Config
from foldwise.tree.estimator import CVTreeClassifier
from foldwise.tree.plots import plot_cv_curve, plot_frontier
from foldwise.wording import count

_ONE_TREE = "One tree: {problem}; p = {p:g}; {n_train} training points."


@styled()
def figure2(shape: Config, folds: int, seed: int) -> Exhibit:
    figure, table = new_figure(3.8), _tree(shape, folds, seed).frontier_
    plot_frontier(table, ax=figure.add_subplot())
    caption = (
        f"Only {table['admissible'].sum()} of this tree's {count(len(table), 'size')} are ever "
        "the best. Each size m has a line, its least training error plus mα, where α is the "
        f"penalty per leaf; the lowest line gives the best size. {_ONE_TREE.format(**shape)}"
    )
    return Exhibit(table, None, caption, figure, "The best size of a tree at each penalty")


@styled()
def figure3(shape: Config, folds: int, seed: int) -> Exhibit:
    figure, tree = new_figure(3.8), _tree(shape, folds, seed)
    plot_cv_curve(tree, ax=figure.add_subplot())
    caption = (
        f"CV picks α = {tree.alpha_:.3g}, the middle of the lowest step of its exact error curve, "
        f"which leaves {count(tree.n_leaves_, 'leaf', 'leaves')}. {_ONE_TREE.format(**shape)}"
    )
    return Exhibit(tree.cv_curve_, None, caption, figure, "How cross-validation picks the penalty")


def _tree(shape: Config, folds: int, seed: int) -> CVTreeClassifier:
    """The tree of experiment 0, with the folds that the simulation gives it."""
    rows = sample({"setting": shape, "seed": seed}, 0).query("set == 'training'")
    return CVTreeClassifier(cv=striped(len(rows), folds)).fit(rows[["x1", "x2"]], rows["y"])
