"""Predict every row of a file of any length, part by part."""

from collections.abc import Iterator
from typing import IO, Any

import numpy as np
import pyarrow as pa

from foldwise.data.reading.files import read_grids
from foldwise.data.reading.grid import Request
from foldwise.data.reading.options import ReadOptions
from foldwise.data.reading.table import Table
from foldwise.errors import InputError
from foldwise.modelling.columns import NewLabels, NewNumbers
from foldwise.output.cells import csv_lines
from foldwise.tree.matching import find_columns
from foldwise.tree.rules import prediction_noun

_MOST_CELLS = 1_000_000  # in the engine's matrix, or in the output, at one time


class Predictions:
    """A tree's predictions for a file.

    It first reads the whole file, so that all its evidence counts and any fault comes first.
    """

    def __init__(
        self, model: Any, file: IO[bytes], options: ReadOptions, at: float | None = None
    ) -> None:
        if at is not None and not model._tree.predicts_survival:
            raise InputError("--at is for a tree of the time to an event. Leave it out.")
        self._at = at
        self._model, self._file, self._meanings = model, file, model._meanings()
        self._request = Request(options, None, known=[feature.name for feature in model._features])
        self._columns: dict[int, NewLabels | NewNumbers] = {}
        table = self._study()
        numbers = [column for column in self._columns.values() if isinstance(column, NewNumbers)]
        # Those whose spelling was open can be read only now.
        if unread := [column for column in numbers if column.settle_spelling()]:
            for part in self._tables_with_rows():
                for late in unread:
                    late.study(part)
        self.warnings = list(table.notes)
        for column in self._columns.values():
            column.settle(column.name in table.named_types)
            self.warnings += column.notes

    def _tables(self) -> Iterator[Table]:
        for grid in read_grids(self._file, self._request):
            yield Table(grid, self._request.options)

    def _tables_with_rows(self) -> Iterator[Table]:
        return (table for table in self._tables() if len(table.lines))

    def _study(self) -> Table:
        """Show every part to each column, and return the last part, which has all the notes."""
        self.rows, filled = 0, set()
        for table in self._tables():
            if not self._columns:
                for at, name in find_columns(self._meanings, list(table.columns)).items():
                    kind = NewLabels if self._meanings[at].kind == "label" else NewNumbers
                    self._columns[at] = kind(name, self._meanings[at])
            if len(table.lines):
                for column in self._columns.values():
                    column.study(table)
            self.rows += len(table.lines)
            filled |= set(table.names)
        if not self.rows:
            raise InputError("it has no data rows. Export the table again.")
        self._copied = [name for name in table.columns if name in filled]
        return table

    def csv(self) -> Iterator[bytes]:
        """The file's cells as written, then the prediction and any probabilities."""
        added, width = _answers(self._model, self._at), len(self._model._features)
        while set(self._copied) & set(added):
            added = {f"new {name}": texts for name, texts in added.items()}
        yield csv_lines([pa.array([name]) for name in [*self._copied, *added]])
        step = _MOST_CELLS // max(width, len(self._copied) + len(added)) + 1
        for table in self._tables_with_rows():
            values = {at: column.values(table) for at, column in self._columns.items()}
            copied = [table.raw(name) for name in self._copied]
            for start in range(0, len(table.lines), step):
                rows = slice(start, start + step)
                x = np.full((len(table.lines[rows]), width), np.nan)
                for at, numbers in values.items():
                    x[:, at] = numbers[rows]
                leaves = self._model._tree.apply(x)
                answers = [texts.take(leaves) for texts in added.values()]
                yield csv_lines([cells[rows] for cells in copied] + answers)


def _answers(model: Any, at: float | None) -> dict[str, pa.Array]:
    """Each added column, as text for each node. Numbers keep every digit."""
    tree, target = model._tree, model._origin.get("file", {}).get("target")
    name = "predicted" if target is None else f"predicted {target}"
    if tree.cases is not None:
        name = f"predicted {prediction_noun(tree)}" + ("" if target is None else f" of {target}")
    answers = {name: tree.nodes["value"]}
    if at is not None:
        tables = tree.life_tables(np.arange(len(tree.nodes)))
        chances = np.array([1 - table.event_free_at(at) for table in tables])
        answers[f"probability of the event by {at:.10g}"] = chances
    if hasattr(model, "classes_"):
        shares = tree.class_weights / tree.class_weights.sum(axis=1, keepdims=True)
        answers = {name: model.classes_[tree.nodes["label"]]}
        for label, share in zip(model.classes_, shares.T, strict=True):
            answers[f"probability of {label}"] = share
    return {name: pa.array(map(str, values.tolist())) for name, values in answers.items()}
