"""A sheet as it shows: xlsx, xlsb, xls or ods."""

import re
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from typing import IO, Any
from xml.etree import ElementTree
from zipfile import ZipFile

import pandas as pd
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from foldwise.data.reading import grid
from foldwise.data.reading.header import TOP_ROWS
from foldwise.data.reading.layout import Layout
from foldwise.data.reading.values import as_text
from foldwise.wording import count, quote

_NO_VALUE = re.compile(
    rb'<c r="(\w+)"[^>]*?(?:t="e"|(?<!t="str")><f[^<]*(?:</f>)?(?:<v ?/>|<v></|</c>))'
)
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read_workbook(
    file: IO[bytes], archive: ZipFile | None, wanted: str | int | None, request: grid.Request
) -> grid.Grid:
    """The one sheet with data, or the sheet of that name or number."""
    sizes = {part.filename: part.file_size for part in archive.infolist()} if archive else {}
    # A sheet's XML is about five times as long as the same table as CSV.
    grid.check_small(sum(sizes.values()) / 5, "bytes")
    file.seek(0)
    book, notes = CalamineWorkbook.from_filelike(BytesIO(grid.read_whole(file))), []
    load = cache(book.get_sheet_by_name)

    names = book.sheet_names
    if wanted is None:
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        filled = [name for name in visible if load(name).height]
        large = [name for name in filled if _is_table(load(name))]
        names = large if len(large) == 1 else filled or names[:1]
        if len(names) < len(filled):
            notes.append(f"Only the sheet {quote(names[0])} is large enough. Override: --sheet.")
    sheet = load(name := grid.choose(names, wanted, "sheet"))
    grid.check_small((sheet.end[0] + 1) * (sheet.end[1] + 1) if sheet.end else 0)
    frame = pd.DataFrame(sheet.to_python(skip_empty_area=False), dtype=object)
    merged: Any = sheet.merged_cell_ranges or []
    if archive and "content.xml" in sizes:
        merged = list(_ods_merged(archive.read("content.xml"), book.sheet_names.index(name)))
        frame = frame.replace(r"^PT(\d+)H(\d\d)M(\d\d)[.\d]*S$", r"\1:\2:\3", regex=True)
    part = f"xl/worksheets/sheet{book.sheet_names.index(name) + 1}.xml"
    xml = archive.read(part) if archive and part in sizes else b""
    if hidden := set(re.findall(rb'<(row|col) [^>]*hidden="(?:1|true)"', xml)):
        nouns = {b"row": "rows", b"col": "columns"}
        what = " and ".join(noun for tag, noun in nouns.items() if tag in hidden)
        notes.append(f"Its hidden {what} are read too. To leave them out, delete them.")
    if cells := _NO_VALUE.findall(xml):
        notes.append(
            f"Taken as missing: {count(len(cells), 'formula')} with an error or no saved value, as "
            f"in {cells[0].decode()}. Calculate and save the workbook in a spreadsheet program."
        )
    values, decimal = frame.to_numpy(copy=True), request.options.decimal
    merged = [(top, left, *end) for (top, left), end in merged if values[top:, left:].size]
    for top, left, bottom, _ in merged:
        values[top : bottom + 1, left] = values[top, left]
    rows = {line: [as_text(x, decimal) for x in row] for line, row in enumerate(values, 1)}
    for top, left, bottom, right in merged:  # Only now, or a wide title would look like a header.
        values[top : bottom + 1, left : right + 1] = values[top, left]
    values[values == ""] = None
    left = sheet.start[1] if sheet.start else 0  # The table may start in any column.
    values, rows = values[:, left:], {line: row[left:] for line, row in rows.items()}
    layout = Layout({line: rows[line] for line in list(rows)[:5000]}, "", request, notes)
    below = {line: row for line, row in rows.items() if line >= layout.start}
    found = layout.grid(*layout.squared(below), is_last=True)
    found.columns = [pd.Series(column, dtype=object) for column in values[found.lines - 1].T]
    found.is_sheet = True
    return found


def _is_table(sheet: Any) -> bool:
    rows = sheet.to_python(nrows=TOP_ROWS)
    return sum(len(row) - row.count("") > 1 for row in rows) >= grid.MIN_ROWS


def _ods_merged(xml: bytes, sheet: int) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """The corners of merged cells, which calamine gives for the other formats only."""

    def number(node: ElementTree.Element, what: str) -> int:
        return int(node.get(f"{_ODS}number-{what}", 1))

    tables = list(ElementTree.fromstring(xml).iter(f"{_ODS}table")) if b"-spanned" in xml else []
    top = 0
    for row in tables[sheet].iter(f"{_ODS}table-row") if tables else []:
        left = 0
        for cell in row:
            height, width = number(cell, "rows-spanned"), number(cell, "columns-spanned")
            if height * width > 1:
                yield (top, left), (top + height - 1, left + width - 1)
            left += number(cell, "columns-repeated")
        top += number(row, "rows-repeated")
