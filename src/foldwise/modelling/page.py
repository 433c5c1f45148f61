"""The page of a tree that was fitted to a file."""

from foldwise.data.summary import summarise_table, summary_frame
from foldwise.modelling.fit import FileTree
from foldwise.output.page import render_page
from foldwise.tree import plots


def tree_page(fitted: FileTree) -> str:
    return render_page(
        "modelling/page.html",
        fitted=fitted,
        plots=plots,
        sizes=fitted.sizes(),
        columns=summary_frame(summarise_table(fitted.table, fitted.target)),
        all_sizes=len(fitted.model.pruning_table_),
    )
