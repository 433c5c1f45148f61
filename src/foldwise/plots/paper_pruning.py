"""Figures 2 and 3: the pruning of one fitted tree, drawn by the estimator's own plots."""

import pandas as pd

from foldwise.plots.drawn import Drawn
from foldwise.plots.style import new_figure, styled
from foldwise.plots.tree import plot_cv_curve, plot_frontier
from foldwise.study.setting import Setting

_FIGURES = {
    2: (
        plot_frontier,
        "Frontier-based pruning. Each size m has a line, its least training error plus mα; the "
        "lower envelope gives the best size at every α, and some sizes never reach it.",
    ),
    3: (
        plot_cv_curve,
        "The exact CV error as a step function of α. The tree is pruned at the middle of the "
        "lowest step.",
    ),
}


@styled()
def pruning_figure(number: int, table: pd.DataFrame, setting: Setting) -> Drawn:
    plot, caption = _FIGURES[number]
    figure = new_figure(3.8)
    plot(table, ax=figure.add_subplot())
    tree = f"One tree: {setting.problem}; p = {setting.p:g}; {setting.n_train} training points."
    figure.suptitle(tree)
    return Drawn(figure, table, f"{caption} {tree}")
