"""Tell a file's format from its content, whatever its name says, and read its cells."""

import codecs
import gzip
import io
import re
import zlib
from pathlib import Path

from foldwise.assessment.reading.delimited import read_delimited
from foldwise.assessment.reading.grid import MAX_BYTES, Grid, ReadOptions
from foldwise.assessment.reading.typed import read_parquet, read_workbook
from foldwise.errors import InputError

_CURE = "Save the table as CSV, xlsx or Parquet."
# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_OTHER_TEXT = {
    "JSON": r'\s*(\[\s*[\[{]|\{\s*")',
    "HTML or XML": r"(?i)\s*<(\?xml|!doctype|html|table)",
    "a PDF document": r"%PDF-",
    "a Git LFS pointer": r"version \S+git-lfs",
}


def read_grid(path: Path, options: ReadOptions) -> Grid:
    """The cells of a text table, workbook or Parquet file, gzipped or not."""
    content = _content(path)
    if content.startswith(b"PK\x03\x04"):
        return read_workbook(content, options.sheet)
    if options.sheet is not None:
        raise InputError("--sheet is for xlsx workbooks, and this is not one. Leave it out.")
    if content.startswith(b"PAR1") and b"\0" in content:
        return read_parquet(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"it is an old (.xls) or password-protected workbook. {_CURE}")
    text, notes = _decode(content, options.encoding)
    for kind, start in _OTHER_TEXT.items():
        if re.match(start, text[:1000]):
            raise InputError(f"it is {kind}, not a table. {_CURE}")
    start = text[:20_000]
    if len(re.findall(r"[\x01-\x08\x0e-\x19]", start)) + start.count("\0") / 20 > len(start) / 100:
        raise InputError(f"it is a binary file, not a table. {_CURE}")
    grid = read_delimited(text, options.separator)
    grid.notes += notes
    return grid


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if content.startswith(b"\x1f\x8b") and len(content) <= MAX_BYTES:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError("there is no such file. Check the path.") from None
    except IsADirectoryError:
        raise InputError("it is a folder. Name a file in it.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("it is a damaged gzip file. Compress or download it again.") from None
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}.") from None
    if len(content) > MAX_BYTES:
        raise InputError(
            f"it is past the limit of {MAX_BYTES // 10**6} MB. Assess a random sample of its rows."
        )
    return content


def _decode(content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    known = encoding or _unicode_form(content)
    try:
        return content.decode(known or "utf-8").removeprefix("\ufeff"), []
    except LookupError:
        raise InputError(f"--encoding {encoding!r} is unknown. Try utf-8 or cp1252.") from None
    except UnicodeError:
        if known:
            raise InputError(
                f"it is not valid {known} text. Name its encoding with --encoding. "
                f"If it is a binary file: {_CURE}"
            ) from None
    note = "Not UTF-8, so read as Windows-1252. If names look garbled, set --encoding."
    # The five bytes that Windows-1252 leaves out must stay distinct, or labels would merge.
    return content.removeprefix(codecs.BOM_UTF8).decode("cp1252", "backslashreplace"), [note]


def _unicode_form(content: bytes) -> str | None:
    """UTF-16 or UTF-32, by its mark or by the zero in every other byte."""
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    even, odd = content[:2000:2].count(0), content[1:2000:2].count(0)
    if max(even, odd) > len(content[:2000]) / 4 and min(even, odd) < max(even, odd) / 10:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None
