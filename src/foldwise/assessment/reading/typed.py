"""Workbooks and Parquet files. Their cells become text, so that all formats are read alike."""

import io
import warnings
import zipfile
from dataclasses import replace
from itertools import islice
from typing import Any

import pandas as pd

from foldwise.assessment.reading.grid import (
    MAX_BYTES,
    MIN_ROWS,
    TOP_ROWS,
    Grid,
    check_size,
    clean,
    clean_all,
)
from foldwise.assessment.wording import listing, quote
from foldwise.errors import InputError

# A sheet's XML is about five times as long as the same table as CSV.
_MAX_UNPACKED = 5 * MAX_BYTES


def read_workbook(content: bytes, wanted: str | int | None) -> Grid:
    """The one sheet with data, or the sheet of that name or number."""
    import openpyxl  # Slow to load, and most files are text.

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > (
            _MAX_UNPACKED
        ):
            raise InputError(
                f"it unpacks to more than the limit of {_MAX_UNPACKED // 10**6} MB. "
                "Save a random sample of its rows."
            )
        with warnings.catch_warnings(action="ignore"):  # They concern styles, not values.
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs record a wrong size.
            sheet, notes = _choose_sheet(book.worksheets, wanted)
            return replace(_sheet_grid(sheet), notes=notes)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise InputError(
            "it is a zip archive or a damaged workbook, not an xlsx file that can be read. "
            "Unpack it, or save the table as CSV, xlsx or Parquet."
        ) from error


def _choose_sheet(sheets: list[Any], wanted: str | int | None) -> tuple[Any, list[str]]:
    if wanted is None:
        shown = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        filled = [sheet for sheet in shown if any(map(_has_values, sheet.values))]
        if len(filled) < 2:
            return (filled or sheets)[0], []
        names = listing(quote(sheet.title) for sheet in filled)
        tables = [sheet for sheet in filled if _may_be_data(sheet)]
        if len(tables) != 1:
            raise InputError(f"it has several sheets: {names}. Choose one with --sheet.")
        chosen = f"Of the sheets {names}, only {quote(tables[0].title)} is large enough to assess."
        return tables[0], [f"{chosen} Override: --sheet."]
    numbered = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    known = numbered | {clean(sheet.title).casefold(): sheet for sheet in sheets}
    if (key := clean(str(wanted)).casefold()) not in known:
        names = listing(quote(sheet.title) for sheet in sheets)
        raise InputError(f"it has no sheet {quote(wanted)}. Give --sheet one of {names}.")
    return known[key], []


def _has_values(row: tuple[object, ...]) -> bool:
    return any(value is not None for value in row)


def _may_be_data(sheet: Any) -> bool:
    rows = (row for row in sheet.values if sum(value is not None for value in row) > 1)
    return len(list(islice(rows, MIN_ROWS))) == MIN_ROWS


def _sheet_grid(sheet: Any) -> Grid:
    rows = {}
    for line, values in enumerate(sheet.values, 1):
        cells = ["" if value is None else clean(str(value)) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows[line] = cells
            check_size(len(rows), len(cells), TOP_ROWS)
    width = max(map(len, rows.values()), default=0)
    return Grid({line: cells + [""] * (width - len(cells)) for line, cells in rows.items()})


def read_parquet(content: bytes) -> Grid:
    """The columns of a Parquet file, with a stored index first, where CSV would have it."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        check_size(file.metadata.num_rows, file.metadata.num_columns)
        frame = file.read(use_threads=False).to_pandas(integer_object_nulls=True)
    except (pa.ArrowException, OSError) as error:
        raise InputError("it is a damaged Parquet file. Write or download it again.") from error
    if any(frame.index.names) or not isinstance(frame.index, pd.RangeIndex):
        names = [name or "" for name in frame.index.names]
        frame = frame.reset_index(names=names, allow_duplicates=True)
    columns = [_texts(values) for _, values in frame.items()]
    rows = {line: list(row) for line, row in enumerate(zip(*columns, strict=True), 1) if any(row)}
    return Grid(rows, names=[clean(str(name)) for name in frame.columns])


def _texts(values: pd.Series) -> list[str]:
    if values.dtype.kind == "m":
        values = values.dt.total_seconds()
    # numpy's own float32 prints as 0.1, as it would in a CSV file.
    cells = values.to_numpy() if values.dtype == "float32" else values
    pairs = zip(cells, values.isna(), strict=True)
    return clean_all(["" if absent else str(cell) for cell, absent in pairs])
