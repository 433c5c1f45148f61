"""Put a data set through the doubts that come before any fit."""

from pathlib import Path

from foldwise.data.dataset import Dataset
from foldwise.data.from_file import as_written, from_table, named_columns, reading_notes, with_names
from foldwise.data.reading.grid import Request
from foldwise.data.reading.options import ReadOptions
from foldwise.data.reading.table import Table, read_table
from foldwise.doubts import columns, leaks, rows
from foldwise.doubts.folds import leaking_folds, shown_by_folds
from foldwise.doubts.follow_up import late_entry
from foldwise.doubts.identifiers import NAMES_OF_UNITS, identifier
from foldwise.doubts.order import CLOCK, order
from foldwise.doubts.resamples import NAMES_OF_RESAMPLES
from foldwise.options import ROLES, Options
from foldwise.wording import words


def read_cases(path: Path, reading: ReadOptions, options: Options) -> Table:
    """Read a file. Of a large one, a dropped column is kept only if it may show dependence."""

    def needed(names: list[str]) -> set[str]:
        dropped = named_columns(names, vars(options), "drop")
        kept = {name for name in names if name not in dropped or may_show_dependence(name)}
        return kept.union(*(named_columns(names, vars(options), role) for role in ROLES))

    return read_table(path, Request(reading, needed=needed))


def may_show_dependence(name: str) -> bool:
    """Whether a column is named like a subject, a time or a fold."""
    patterns = [*NAMES_OF_UNITS, CLOCK, *NAMES_OF_RESAMPLES]
    return any(pattern.fullmatch(words(name)) for pattern in patterns)


def settled(data: Dataset, options: Options, order_counts: bool = True) -> Dataset:
    """The data after each doubt in turn. An ID hides copies, and a leak needs the final units."""
    data = shown_by_folds(columns.no_feature(late_entry(data, options), options), options)
    if data.dependence.is_independent and not (options.independent or options.names_dependence):
        data = identifier(data, options)
        if order_counts and data.dependence.is_independent and options.duplicates != "together":
            data = order(data, options)
    for doubt in (columns.left_out, rows.copies, leaks.telling_id, leaks.giveaway):
        data = doubt(data, options)
    return leaking_folds(rows.too_few(data))


def settled_file(
    table: Table,
    asked: Options,
    classes: bool | None = None,
    order_counts: bool = True,
    for_commands: bool = False,
) -> Dataset:
    options = with_names(table, asked)
    columns.file_of_predictions(table.names, options)
    if asked.target is None:
        columns.remarks_as_target(table.column(options.target, is_target=True)[0])
    data = from_table(table, asked, classes)
    data.cells = as_written(table, data) if for_commands else None
    data = settled(data, options, order_counts)
    if data.cells is not None:
        given = {*data.features, *columns.only_for_commands(data)}
        data.cells = data.cells[[name for name in data.cells if name in given]]
    data.notes += reading_notes([note for name in data.features for note in table.column(name)[1]])
    data.source["missing_cells"] = int(data.X.isna().sum().sum())
    return data
