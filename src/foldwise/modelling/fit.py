"""Fit a tree to a file that is read and checked as `assess` does it."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from foldwise.data.reading.options import ReadOptions
from foldwise.data.reading.table import Table
from foldwise.doubts.settle import read_cases, settled_file
from foldwise.modelling.columns import reading_to_keep
from foldwise.options import Options
from foldwise.wording import count, quote, significant


@dataclass(frozen=True)
class FileTree:
    """A fitted tree, and what to say about it."""

    model: Any
    file: str
    target: str
    rows: int
    warnings: list[str]
    table: Table

    @property
    def measure(self) -> str:
        return "error rate" if hasattr(self.model, "classes_") else "mean squared error"

    def sentences(self) -> list[str]:
        model, table = self.model, self.model.pruning_table_
        size = count(model.n_leaves_, "leaf", "leaves")
        first = f"A tree with {size} predicts {quote(self.target)} from {count(self.rows, 'row')}."
        if np.isnan(model.cv_error_):
            return [first, "No penalty per leaf selects this size, so it has no CV error."]
        ours, root = (
            f"{error:.1%}" if hasattr(model, "classes_") else significant(error)
            for error in (model.cv_error_, table["cv_error"].iloc[-1])
        )
        return [
            f"{first} Its CV {self.measure} is {ours}, against {root} with no split.",
            "An error that helped to choose the size is optimistic: foldwise assess gives a fair "
            "one, with an interval.",
        ]


def fit_file(path: Path, reading: ReadOptions, options: Options, leaves: int | None) -> FileTree:
    """The tree that CV picks, or the best with at most so many leaves."""
    table = read_cases(path, reading, options)
    data = settled_file(table, options)
    # The engine takes seconds to load, so a bad file is refused first.
    from foldwise.tree.estimator import CVTreeClassifier, CVTreeRegressor

    kind = CVTreeClassifier if data.labels else CVTreeRegressor
    model, dependence = kind(random_state=options.seed, ordered=True), data.dependence
    if dependence.in_time:
        model.set_params(cv=list(dependence.inner_folds(model.cv, options.seed)))
    with warnings.catch_warnings():
        # The doubts about the file have said all of this, in the command's own words.
        warnings.simplefilter("ignore", UserWarning)
        model.fit(data.X, data.y, groups=dependence.unit if dependence.noun == "group" else None)
    target = data.source["target"]
    readings = {name: reading_to_keep(table, name) for name in data.features}
    model._origin = {"file": {"target": target, "readings": readings}}
    model = model if leaves is None else model.prune(leaves=leaves)
    notes = [note.text for note in data.notes if note.code != "few_units"]
    return FileTree(model, path.name, target, len(data.y), notes, table)
