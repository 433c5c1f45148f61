"""Put a data set through the doubts that come before any fit."""

from foldwise.data.dataset import Dataset
from foldwise.data.from_file import from_table, reading_notes, with_names
from foldwise.data.reading.table import Table
from foldwise.doubts import columns, leaks, rows
from foldwise.doubts.identifiers import identifier
from foldwise.doubts.order import order
from foldwise.options import Options


def settled(data: Dataset, options: Options, order_counts: bool = True) -> Dataset:
    """In this order, since an ID hides copies, and a leak is judged across the final units."""
    data = columns.no_feature(data, options)
    if data.dependence.is_independent and not (options.independent or options.names_dependence):
        data = identifier(data, options)
        if order_counts and data.dependence.is_independent and options.duplicates != "together":
            data = order(data, options)
    for doubt in (columns.left_out, rows.copies, leaks.telling_id, leaks.giveaway, rows.too_few):
        data = doubt(data, options)
    return data


def settled_file(
    table: Table, asked: Options, classes: bool | None = None, order_counts: bool = True
) -> Dataset:
    options = with_names(table, asked)
    columns.file_of_predictions(table.names, options)
    if asked.target is None:
        columns.remarks_as_target(table.column(options.target, is_target=True)[0])
    data = settled(from_table(table, asked, classes), options, order_counts)
    data.notes += reading_notes([note for name in data.features for note in table.column(name)[1]])
    data.source["missing_cells"] = int(data.X.isna().sum().sum())
    return data
