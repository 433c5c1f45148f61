"""Text tables, block by block. Arrow splits a regular block, and the csv module any other."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from typing import IO, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from foldwise.data.reading import grid
from foldwise.data.reading.grid import Grid, Request, Rows
from foldwise.data.reading.layout import Layout
from foldwise.data.reading.values import is_measure
from foldwise.errors import InputError

BLOCK = 2_000_000  # characters
_NAMED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_UNSPLIT = re.compile(r'[\t;|,"]|\d +\d')


class Syntax(NamedTuple):
    separator: str
    single_quotes: bool  # whether they enclose cells, as double quotes do


def read_delimited(file: IO[str], request: Request, notes: list[str]) -> Iterator[Grid]:
    """The first lines decide the syntax and the layout."""
    text, separator = _block(file, BLOCK), request.options.separator
    size = min(max(20, text.count("\n", 0, 250_000)), 5000)
    top = _block(StringIO(text), sum(map(len, text.split("\n", size)[:size])) + size).split("\n")
    if declared := re.fullmatch(r'"?sep=(.)"?[,;\t ]*', top[0], re.IGNORECASE):
        separator, top[0] = separator or declared[1], ""
    separator, *rivals = [_NAMED.get(separator, separator)] if separator else _separators(top)
    if len(separator) != 1 or separator in "\"'\r\n":
        raise InputError("--separator takes one character other than a quote, or tab or space.")
    notes += [f"Split at {separator!r}, but {x!r} fits too. Override: --separator." for x in rivals]
    syntax = _syntax(top, separator)
    layout = Layout(_split(top, 1, syntax), separator, request, notes)
    first, size, width = layout.start, BLOCK * (1 + len(layout.names) // 5000), len(layout.names)
    text = "".join(text.split("\n", first - 1)[first - 1 :])
    while text:
        following = _block(file, size)
        if len(following) < size:  # So that the lines below the table are in one block.
            text, following = text + following, ""
        count = text.count("\n") + (text[-1] != "\n")
        if request.most_rows:  # Twice, since every other line may be blank.
            grid.check_limit((first + count) / 2 - 1000, request.most_rows, "rows")
        columns, lines = _regular(text, syntax, width), np.arange(count) + first
        if not columns or len(columns[0]) != count:
            # In one column of new cases, a blank line is a gap.
            blank = '""' if width == 1 and request.known else ""
            rows = [line or blank for line in text.removesuffix("\n").split("\n")]
            columns, lines = layout.squared(_split(rows, first, syntax))
        yield layout.grid(columns, lines, is_last=not following)
        text, first = following, first + count


def _block(file: IO[str], size: int) -> str:
    """Whole lines, and more of them while a quote is open, unless it never closes."""
    parts = [file.read(size) + file.readline(grid.SMALL_BYTES)]
    grid.check_limit(len(parts[0]) - size + 1, grid.SMALL_BYTES, "characters in a line", "Mend it.")
    quotes = parts[0].count('"')
    while quotes % 2 and len(parts) < 1000:
        parts.append(file.readline(size))
        quotes += parts[-1].count('"')
    return "".join(parts).replace("\0", "").rstrip("\x1a")


def _regular(text: str, syntax: Syntax, width: int) -> list[Any] | None:
    """The columns, if every line has that width and only standard quotes."""
    separator = syntax.separator
    if separator == " " or syntax.single_quotes:
        return None
    if '"' in text and ('\\"' in text or f'{separator} "' in text):
        return None
    if width > 1000 and '"' not in text:  # Arrow's reader reserves much memory for each column.
        rows = pc.split_pattern(pa.array(text.removesuffix("\n").split("\n")), separator)
        if (rows.value_lengths().to_numpy() != width).any():
            return None
        cells = rows.flatten().take(np.arange(len(rows) * width).reshape(-1, width).T.ravel())
        return [pa.chunked_array([cells.slice(at * len(rows), len(rows))]) for at in range(width)]
    names, content = list(map(str, range(width))), text.encode()
    with suppress(ValueError):
        return pa.csv.read_csv(
            pa.py_buffer(content),
            pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
            pa.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        ).columns
    return None


def _split(lines: list[str], first: int, syntax: Syntax) -> Rows:
    rows, done, separator = {}, 0, syntax.separator
    reader = _records(lines, syntax)
    try:
        for cells in reader:
            spanned = list(filter(None, lines[done : reader.line_num]))
            if len(spanned) > 1 and separator != " ":
                # A stray quote joins lines that are whole rows by themselves.
                whole = [line.count(separator) >= max(len(cells) - 1, 1) for line in spanned]
                is_ditto = all(whole) and any(cell.startswith((separator, "\n")) for cell in cells)
                is_suspect = all(whole) or (len(whole) > 3 and all(whole[1:-1]))
                if is_ditto or (is_suspect and (len(whole) > 8 or not _is_valid(spanned, syntax))):
                    raise csv.Error
            if cells and not lines[done].startswith("```") and lines[done].strip(" "):
                rows[first + done] = cells
            done = reader.line_num
    except csv.Error:
        raise InputError(
            f"line {first + done} opens a quote that runs on over the rows below, or holds a "
            "huge cell. Close or remove it, and write ditto marks out."
        ) from None
    return rows


def _records(lines: list[str], syntax: Syntax) -> Any:
    plain = (_standard(line, syntax) + "\n" for line in lines)
    return csv.reader(plain, delimiter=syntax.separator, skipinitialspace=syntax.separator == " ")


def _is_valid(lines: list[str], syntax: Syntax) -> bool:
    with suppress(csv.Error):
        return bool(list(csv.reader(lines, delimiter=syntax.separator, strict=True)))
    return False


def _standard(line: str, syntax: Syntax) -> str:
    """The line with standard quotes, and no padding around them."""
    line = line.replace("\t", " ").strip() if syntax.separator == " " else line
    if line[:1] in "#%" and line.count('"') % 2:  # A remark's lone quote opens no field.
        return line.replace('"', "")
    if '\\"' in line and not _is_valid([line], syntax):  # As R's write.table escapes a quote.
        line = line.replace('\\"', '""')
    if ' "' not in line and not (syntax.single_quotes and "'" in line):
        return line

    def double(field: re.Match[str]) -> str:
        if field[1] is None or not syntax.single_quotes:
            return field[0] if field[1] else field[0].strip(" ")
        return '"' + field[1].replace("''", "'").replace("\\'", "'").replace('"', '""') + '"'

    other = f"[^{re.escape(syntax.separator)}]"
    quoted = r"""(?:"(?:[^"]|"")*+"|'((?:\\'|[^']|'')*+)')"""
    padding = "" if syntax.separator == " " else " *"
    return re.sub(f"(?<!{other}){padding}{quoted}{padding}(?!{other})", double, line)


def _rows(lines: list[str], syntax: Syntax) -> Iterator[list[str]]:
    for line in lines:  # One by one, so that a stray quote spoils one line.
        with suppress(csv.Error):
            yield from _records([line], syntax)


def _syntax(lines: list[str], separator: str) -> Syntax:
    """Single quotes enclose cells if they do so on most lines, or give more lines one length."""
    plain, single = Syntax(separator, False), Syntax(separator, True)
    changed = sum("'" in x and _standard(x, single) != _standard(x, plain) for x in lines)
    if not changed or 2 * changed > len(list(filter(None, lines))):
        return single if changed else plain
    return max(plain, single, key=lambda way: max(Counter(map(len, _rows(lines, way))).values()))


def _separators(lines: list[str]) -> list[str]:
    """The separator that gives most lines one length, and then leaves the fewest cells unsplit.

    Any that are as regular follow it.
    """
    sample = [line for line in lines[:2000] if line.strip()]
    sample = [line for line in sample if line[0] not in "#%@"] or sample
    sample = sample[: max(20, min(500, 500_000 // max(map(len, sample), default=1)))]
    regularity, unsplit, last = {}, {}, "\n".join(sample[-50:])
    for mark in "\t;|, ":  # A comma or a space is the likeliest to be part of a value.
        rows = list(_rows(sample, _syntax(sample, mark)))
        lengths = Counter(len(row) for row in rows if len(row) > 1)
        if lengths.total() > len(sample) / 2 or (lengths and mark != " "):
            regularity[mark] = max(lengths.values()) / len(sample)
            cells = (cell.strip() for row in rows[-50:] for cell in row[:50])
            odd = (x for x in cells if _UNSPLIT.search(x) and not is_measure(x))
            unsplit[mark] = sum(f'"{x}"' not in last for x in odd)
    regular = [key for key, share in regularity.items() if share >= max(regularity.values()) - 0.25]
    best = min(regular, key=unsplit.__getitem__, default=",")
    # Tabs and padding always make spaces look regular.
    is_padded = best == "\t" or last.count(f"{best} ") == last.count(best)
    rivals = [key for key in regular if key != best and regularity[key] >= regularity[best]]
    return [best, *(key for key in rivals if key != " " or not is_padded)]
