"""Write one table in every format, and in the spellings that people use."""

import bz2
import gzip
import io
import lzma
import subprocess
import zipfile
from datetime import date, timedelta

import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import xlwt


def cells_of(table):
    return pd.DataFrame({name: table.written(name) for name in table.names})


def zipped(**files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def xlsx(rows, merged=()):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(buffer)
    return buffer.getvalue()


def xls(rows):
    book, buffer = xlwt.Workbook(encoding="utf-8"), io.BytesIO()
    sheet, day = book.add_sheet("data"), xlwt.easyxf(num_format_str="YYYY-MM-DD")
    for line, row in enumerate(rows):
        for at, value in enumerate(row):
            sheet.write(line, at, value, *[day] * isinstance(value, date))
    book.save(buffer)
    return buffer.getvalue()


def ods(rows):
    """A tuple is a value and the number of rows that it spans."""

    def cell(value):
        value, span = value if isinstance(value, tuple) else (value, 1)
        start = "<table:table-cell " + f'table:number-rows-spanned="{span}" ' * (span > 1)
        if value is None:
            return start + "/>"
        if isinstance(value, timedelta):
            hours = value // timedelta(hours=1)
            return start + f'office:value-type="time" office:time-value="PT{hours}H00M00S"/>'
        if isinstance(value, date):
            return start + f'office:value-type="date" office:date-value="{value:%Y-%m-%d}"/>'
        if isinstance(value, str):
            return start + f'office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return start + f'office:value-type="float" office:value="{value}"/>'

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="data">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    parts = {"content.xml": content, "META-INF/manifest.xml": "<manifest:manifest/>"}
    return zipped(mimetype="application/vnd.oasis.opendocument.spreadsheet", **parts)


def from_r(code, path):
    """``code`` writes to the file ``path``."""
    subprocess.run(["Rscript", "-e", f"path <- commandArgs(TRUE); {code}", path], check=True)
    return path.read_bytes()


def _rows(frame):
    return [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]


def _stream(frame):
    table, sink = pa.Table.from_pandas(frame), io.BytesIO()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table, max_chunksize=7)
    return sink.getvalue()


def _arff(frame):
    kinds = {"f": "numeric", "M": "date yyyy-MM-dd"}
    head = [f"@ATTRIBUTE '{x}' {kinds.get(frame[x].dtype.kind, 'string')}\n" for x in frame]
    body = frame.to_csv(index=False, header=False, na_rep="?", quotechar="'", quoting=2)
    body = body.replace("'?'", "?")
    return "% One, two\n@RELATION r\n" + "".join(head) + "@DATA\n" + body


def _saved(write):
    def content(frame, path):
        write(frame, path)
        return path.read_bytes()

    return content


def _csv(frame, **options):
    return frame.to_csv(index=False, **options)


def _json(frame, **options):
    return frame.to_json(date_format="iso", double_precision=10, **options)


WRITERS = {
    "CSV": lambda f, _: _csv(f),
    "German": lambda f, _: _csv(f, sep=";", decimal=",", date_format="%d.%m.%Y").encode("cp1252"),
    "American": lambda f, _: _csv(f, date_format="%m/%d/%Y", na_rep="N/A", quoting=1),
    "short years": lambda f, _: _csv(f, sep="|", date_format="%d-%b-%y", na_rep="?"),
    "UTF-16": lambda f, _: _csv(f, sep="\t", lineterminator="\r\n").encode("utf-16"),
    "spaces": lambda f, _: _csv(f, sep=" ", na_rep="NA"),
    "gzip": lambda f, _: gzip.compress(_csv(f).encode()),
    "bzip2": lambda f, _: bz2.compress(_csv(f).encode()),
    "xz": lambda f, _: lzma.compress(_csv(f).encode()),
    "zip": lambda f, _: zipped(**{"a/t.csv": _csv(f), "README": "", "__MACOSX/a/._t.csv": ""}),
    "zipped workbook": lambda f, _: zipped(**{"t.xlsx": xlsx(_rows(f))}),
    "xlsx": lambda f, _: xlsx(_rows(f)),
    "xls": lambda f, _: xls(_rows(f)),
    "ods": lambda f, _: ods(_rows(f)),
    "Parquet": lambda f, _: f.to_parquet(),
    "Feather": _saved(pd.DataFrame.to_feather),
    "Arrow stream": lambda f, _: _stream(f),
    "Stata 114": _saved(lambda f, path: f.to_stata(path, write_index=False, version=114)),
    "Stata 118": _saved(lambda f, path: f.to_stata(path, write_index=False, version=118)),
    "SPSS": _saved(pyreadstat.write_sav),
    "SAS transport": _saved(pyreadstat.write_xport),
    "ARFF": lambda f, _: _arff(f),
    "JSON lines": lambda f, _: _json(f, orient="records", lines=True),
    "JSON in an envelope": lambda f, _: f'{{"n": 1, "rows": {_json(f, orient="records")}}}',
    "JSON table": lambda f, _: _json(f, orient="table", index=False),
    **{
        f"JSON {orient}": lambda f, _, orient=orient: _json(f, orient=orient)
        for orient in ("records", "columns", "split")
    },
}
