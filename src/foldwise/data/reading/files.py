"""Unpack a file, tell its format from its content, whatever its name says, and read it."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import chardet

from foldwise.data.reading import statistical, typed
from foldwise.data.reading.delimited import read_delimited
from foldwise.data.reading.grid import Grid, Request, check_small, choose, read_whole
from foldwise.data.reading.workbook import read_workbook
from foldwise.errors import InputError

_CURE = "Save the table as CSV, xlsx or Parquet."
_PACKED: dict[str, Any] = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}
_STARTS = {
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh\d1AY&SY",
    "xz": rb"\xfd7zXZ",
    "workbook or zip": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "Parquet": rb"PAR1.*\0",
    "Arrow": rb"(ARROW1|FEA1|\xff{4}).*\0",
    "Stata": rb"<stata_dta>|[f-s][\x00-\x02]\x01\x00",
    "SPSS": rb"\$FL[23]",
    "SAS": rb"\0{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
    "R": rb"(RD[XAB][23]\n)?(X\n\0\0|B\n.\0\0|A\n[23]\n\d+\n)",
}
_NO_TABLE = {
    "HTML or XML": r"(?i)\s*<(\?xml|!doctype|html|table)",
    "a PDF document": r"%PDF-",
    "a Git LFS pointer": r"version \S+git-lfs",
}
_NO_DATA = re.compile(r"(?i)/$|(^|/)(\.|__MACOSX|readme|licen[sc]e)|\.(md|pdf|names|docx?)$")
_ENCODINGS = ["ascii", "utf-8", "cp1252"]
_ENCODINGS += [f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")]
_SAMPLE = 8_000_000  # bytes that show the encoding


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """The file, or for a pipe a copy that can be read twice."""
    try:
        file = path.open("rb")
    except FileNotFoundError:
        raise InputError("there is no such file. Check the path.") from None
    except IsADirectoryError:
        raise InputError("it is a folder. Name a file in it.") from None
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror}). Check the path.") from None
    with file, tempfile.SpooledTemporaryFile(_SAMPLE) as copy:
        if not file.seekable():
            shutil.copyfileobj(file, copy)
        yield file if file.seekable() else copy


def read_grids(file: Any, request: Request) -> Iterator[Grid]:
    """The table, part by part where its format allows."""
    kind, sheet = "text", request.options.sheet
    try:
        for _ in range(4):  # An archive may hold a packed file.
            start = _start(file, 9999)
            kind = next((key for key in _STARTS if re.match(_STARTS[key], start, re.S)), "text")
            if kind in _PACKED:
                file = _PACKED[kind](file)
            elif kind == "workbook or zip":
                archive = zipfile.ZipFile(file) if start[:2] == b"PK" else None
                names = archive.namelist() if archive else []
                if not archive or {"[Content_Types].xml", "mimetype"} & set(names):
                    yield read_workbook(file, archive, sheet, request)
                    return
                tables = [name for name in names if not _NO_DATA.search(name)] or names
                file, sheet = archive.open(choose(tables, sheet, "file")), None
        if kind == "R":
            yield statistical.read_r(read_whole(file), sheet)
        elif sheet is not None:
            raise InputError("--sheet is for workbooks, and this is not one. Leave it out.")
        elif kind in ("Parquet", "Arrow"):
            yield from typed.read_arrow(file, start, request)
        elif kind != "text":
            yield statistical.read_statistical(file, kind, request)
        else:
            text, kind, notes = _as_text(file, request.options.encoding)
            try:
                if kind == "text":
                    yield from read_delimited(text, request, notes)
                else:
                    read = typed.read_json if kind == "JSON" else typed.read_arff
                    yield read(read_whole(text), notes)
            finally:
                text.detach()  # It would close the file.
    except (InputError, ImportError):
        raise
    except UnicodeError as error:
        encoding = getattr(error, "encoding", "Unicode")
        raise InputError(f"it is not valid {encoding} text. Set --encoding.") from None
    except Exception as error:  # Each library passes on whatever its parsers raise.
        cause = str(getattr(error, "strerror", None) or error).partition("\n")[0][:120]
        if "Cell limit" in cause:  # calamine's own, which is above ours.
            check_small(float("inf"))
        is_damaged = kind != "text" and not isinstance(error, NotImplementedError | MemoryError)
        what = f"is a damaged {kind} file, or an odd one" if is_damaged else "cannot be read"
        raise InputError(f"it {what} ({cause}). {_CURE}") from error


def _start(file: IO[bytes], size: int) -> bytes:
    file.seek(0)
    start = file.read(size)
    file.seek(0)
    return start


def _as_text(file: IO[bytes], named: str | None) -> tuple[io.TextIOWrapper, str, list[str]]:
    """The text, its format and notes on its encoding."""
    sample = _start(file, _SAMPLE)
    # chardet takes "BMI" for a bitmap, and colours for binary. Dropping pairs keeps UTF-16 in step.
    rest = re.sub(rb"\A(\xef\xbb\xbf)?([ -~]{2})*+", b"", sample, count=1).replace(b"\x1b[", b"")
    # Given more candidates, it misreads a lone ß.
    limits: Any = {"include_encodings": _ENCODINGS, "max_bytes": _SAMPLE, "compat_names": False}
    found = named or chardet.detect(rest, **limits)["encoding"] or "utf-8"
    try:
        encoding = codecs.lookup(found.replace("ascii", "utf-8")).name
        start = sample[:200_000].removeprefix(codecs.BOM_UTF8).decode(encoding, "replace")
    except LookupError:
        raise InputError(f"--encoding {named!r} is unknown. Try utf-8 or cp1252.") from None
    kinds = [kind for kind, pattern in _NO_TABLE.items() if re.match(pattern, start)]
    if len(re.findall(r"[\x01-\x08\x0e-\x19]", start)) + start.count("\0") / 20 > len(start) / 100:
        kinds.append("a binary file")
    if kinds:
        raise InputError(f"it is {kinds[0]}, not a table. {_CURE}")
    kind = "text"
    if re.match(r'(\s|```.*|//.*)*+(\[\s*[\[{]|\{\s*")', start):
        kind = "JSON"
    elif re.match(r"(?i)(\s|%.*)*+@relation\s", start):
        kind = "ARFF"
    notes = []
    if encoding == "cp1252" and not (named or sample.isascii()):
        notes.append("Not UTF-8, so read as Windows-1252. If it looks garbled, set --encoding.")
    file.seek(3 if sample.startswith(codecs.BOM_UTF8) else 0)
    # The five bytes that Windows-1252 leaves out must stay distinct, or labels would merge.
    errors = "backslashreplace" if encoding == "cp1252" else "strict"
    return io.TextIOWrapper(file, encoding, errors), kind, notes
