"""The page of a tree that was fitted to a file."""

from foldwise.data.summary import summarise_table, summary_frame
from foldwise.modelling.fit import FileTree
from foldwise.output.page import render_page
from foldwise.tree import plots
from foldwise.wording import significant

_MOST_SIZES = 12


def tree_page(fitted: FileTree) -> str:
    sizes = fitted.model.pruning_table_[::-1]
    # The smallest trees, and the sizes on either side of this one.
    place = (sizes["leaves"] < fitted.model.n_leaves_).sum()
    shown = [at for at in range(len(sizes)) if at < _MOST_SIZES or abs(at - place) <= 2]
    names = {
        "leaves": "Leaves",
        "alpha": "From α",
        "train_error": "Training error",
        "cv_error": "CV error",
        "cv_se": "Standard error",
    }
    return render_page(
        "modelling/page.html",
        fitted=fitted,
        plots=plots,
        sizes=sizes.iloc[shown][list(names)].map(significant).rename(columns=names),
        columns=summary_frame(summarise_table(fitted.table, fitted.target)),
        all_sizes=len(sizes),
    )
