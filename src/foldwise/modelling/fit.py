"""Fit a tree to a file that is read and checked as `assess` does it."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from foldwise.data.from_file import with_names
from foldwise.data.reading.options import ReadOptions
from foldwise.data.reading.table import Table
from foldwise.doubts.settle import read_cases, settled_file
from foldwise.entries import listed
from foldwise.errors import InputError
from foldwise.modelling.columns import reading_to_keep
from foldwise.modelling.settings import TreeSettings
from foldwise.options import Options
from foldwise.wording import count, quote, significant

_MOST_SIZES = 12
_HEADINGS = {
    "leaves": "Leaves",
    "alpha": "From α",
    "train_error": "Training error",
    "cv_error": "CV error",
    "cv_se": "Standard error",
}


@dataclass(frozen=True)
class FileTree:
    """A fitted tree, and what to say about it."""

    model: Any
    file: str
    target: str
    rows: int
    warnings: list[str]
    table: Table
    is_sized_by_cv: bool

    @property
    def measure(self) -> str:
        return self.model._measure

    def sentences(self) -> list[str]:
        from foldwise.tree.rules import prediction_noun  # It loads the engine.

        model, table = self.model, self.model.pruning_table_
        size, what = count(model.n_leaves_, "leaf", "leaves"), quote(self.target)
        if model._tree.cases is not None:
            what = f"the {prediction_noun(model._tree)} of {what}"
        first = f"A tree with {size} predicts {what} from {count(self.rows, 'row')}."
        if np.isnan(model.cv_error_):
            return [first, "No penalty per leaf selects this size, so it has no CV error."]
        ours, root = (
            f"{error:.1%}" if self.measure == "error rate" else significant(error)
            for error in (model.cv_error_, table["cv_error"].iloc[-1])
        )
        if model.n_leaves_ == 1 and self.is_sized_by_cv and len(table) > 1:
            return [
                f"{first} Cross-validation picked the root, with no split: no larger tree did "
                f"{'clearly ' if model.rule == '1se' else ''}better than its CV "
                f"{self.measure} of {root}.",
                f"To see one all the same, add --leaves {table['leaves'].iloc[-2]} or more. "
                "--sizes lists the error of each size.",
            ]
        is_of_counts = model._tree.cases is not None and not model._tree.predicts_survival
        cure = "" if is_of_counts else ": foldwise assess gives a fair one, with an interval"
        return [
            f"{first} Its CV {self.measure} is {ours}, against {root} with no split.",
            f"An error that helped to choose the size is optimistic{cure}.",
        ]

    def sizes(self) -> pd.DataFrame:
        """The pruning table as text: the smallest trees, and those on either side of this one."""
        sizes = self.model.pruning_table_[::-1]
        place = (sizes["leaves"] < self.model.n_leaves_).sum()
        shown = [at for at in range(len(sizes)) if at < _MOST_SIZES or abs(at - place) <= 2]
        return sizes.iloc[shown][list(_HEADINGS)].map(significant).rename(columns=_HEADINGS)


def fit_file(
    path: Path, reading: ReadOptions, options: Options, settings: TreeSettings
) -> FileTree:
    """The tree that CV picks, or the best with at most so many leaves."""
    table, exposure = read_cases(path, reading, options), None
    if settings.exposure is not None:
        name, named = table.find(settings.exposure, "--exposure"), with_names(table, options)
        if name in (named.target, *named.drop):
            raise InputError(f"{quote(name)} is the exposure, and so not the target or dropped.")
        if table.read(name).how["type"] == "date":
            raise InputError(
                f"the exposure {quote(name)} holds dates. Give each row's time at risk."
            )
        exposure = table.column(name)[0]
        options = replace(options, drop=[*listed(options.drop), name])
    data = settled_file(table, options, settings.implies_classes(options))
    # The engine takes seconds to load, so a bad file is refused first.
    from foldwise.modelling.trees import exposure_of, tree_for

    model, dependence = tree_for(data, options, settings), data.dependence
    if dependence.in_time:
        model.set_params(cv=list(dependence.inner_folds(model.cv, options.seed)))
    groups = dependence.unit if dependence.noun == "group" else None
    with warnings.catch_warnings():
        # The doubts about the file have said all of this, in the command's own words.
        warnings.simplefilter("ignore", UserWarning)
        more = {} if exposure is None else {"exposure": exposure_of(exposure, data)}
        # As in an assessment, sampling weights count only by their ratios.
        weights = None if data.weights is None else data.weights / data.weights.mean()
        model.fit(data.X, data.y, weights, groups, **more)
    target = data.source["target"]
    readings = {name: reading_to_keep(table, name) for name in data.features}
    model._origin = {"file": {"target": target, "readings": readings}}
    model = model if settings.leaves is None else model.prune(leaves=settings.leaves)
    notes = [note.text for note in data.notes if note.code != "few_units"]
    return FileTree(model, path.name, target, len(data.y), notes, table, settings.leaves is None)
