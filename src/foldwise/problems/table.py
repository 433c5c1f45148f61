"""A real table as the population: draw some rows, and score their model on the others."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets

from foldwise.data.reading.options import read_options
from foldwise.doubts.settle import read_cases, settled_file
from foldwise.entries import from_keys, under, user_path
from foldwise.options import Options
from foldwise.problems.population import Rows
from foldwise.problems.spec import BUNDLED, ProblemSpec


@dataclass
class TablePopulation:
    """A unit is a group, or a row with its copies. None is both drawn and scored on."""

    x: Any
    y: np.ndarray
    unit: np.ndarray
    classes: bool
    notes: tuple[str, ...] = ()
    timed = False

    @property
    def usable_rows(self) -> int:
        """How many rows can be drawn or scored on: the rest of the last unit drawn is lost."""
        return int(len(self.y) - np.bincount(self.unit).max() + 1)

    def draw(self, rng: np.random.Generator, n: int) -> Rows:
        place = rng.permutation(self.unit.max() + 1)[self.unit]
        order = np.lexsort([rng.random(len(place)), place])
        place = place[order]
        rows = np.append(order[:n], order[place > place[n - 1]])
        x = self.x[rows] if isinstance(self.x, np.ndarray) else self.x.iloc[rows]
        return Rows(x, self.y[rows], place[:n])


def table_population(spec: ProblemSpec) -> TablePopulation:
    """A file is read and checked as `foldwise assess` would."""
    if spec.name in BUNDLED:
        x, y = getattr(datasets, f"load_{spec.name}")(return_X_y=True)
        return TablePopulation(x, y, np.arange(len(y)), bool(BUNDLED[spec.name][1]))
    options = from_keys(Options, {**spec.options, "interface": "config"})
    with under(spec.name):
        table = read_cases(user_path(spec.name), read_options(spec.options), options)
        # Rows are drawn at random, so the table's order cannot flatter an estimate of the others.
        data = settled_file(table, options, order_counts=False)
    numeric = all(map(pd.api.types.is_float_dtype, data.X.dtypes))
    x = data.X.to_numpy(float) if numeric else data.X
    notes = tuple(note.text for note in data.notes)
    return TablePopulation(x, data.y, data.dependence.unit, bool(data.labels), notes)
