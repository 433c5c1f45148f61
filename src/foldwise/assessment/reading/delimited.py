"""Text tables: find the separator, then let the csv module split the lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from foldwise.assessment.reading.grid import TOP_ROWS, Grid, check_size, clean_all
from foldwise.assessment.reading.values import is_number
from foldwise.errors import InputError

# In order of preference: a comma or a space is the likeliest to be part of a value.
_SEPARATORS = "\t;|, "
_NAMED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_SAMPLE_LINES = 500
_UNSPLIT = re.compile(r"[\t;|,]|\d \d")


def read_delimited(text: str, separator: str | None) -> Grid:
    """The cells of the text, split at ``separator`` or else at the one that fits best."""
    lines = text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if declared := re.fullmatch(r'"?sep=(.)"?[,;\t ]*', lines[0], re.IGNORECASE):
        separator, lines[0] = separator or declared[1], ""
    lines = ["" if line.startswith("```") else line for line in lines]
    sample = [line for line in lines[: 4 * _SAMPLE_LINES] if line.strip()][:_SAMPLE_LINES]
    sample = [line for line in sample if line[0] not in "#%@"] or sample
    separator = _NAMED.get(separator, separator) if separator else _find_separator(sample)
    if len(separator) != 1 or separator in "\"'\r\n":
        raise InputError("--separator takes one character other than a quote, or tab or space.")
    rows = {}
    for line, cells in _split(lines, separator):
        if any(cells := clean_all(cells)):
            rows[line] = cells
            check_size(len(rows), len(cells), TOP_ROWS)
    return Grid(rows, separator)


def _requote(line: str, separator: str) -> str:
    """The line with double quotes only, since a file may use either kind, or both."""
    if line[:1] in "#%" and line.count('"') % 2:  # A remark's lone quote opens no field.
        return line.replace('"', "")
    other = f"[^{re.escape(separator)}]"
    if '\\"' in line and re.search(rf'\\"{other}', line):  # As R's write.table escapes a quote.
        line = line.replace('\\"', '""')
    if "'" not in line:
        return line

    def double(field: re.Match[str]) -> str:
        if field[1] is None:
            return field[0]
        return '"' + field[1].replace("''", "'").replace("\\'", "'").replace('"', '""') + '"'

    quoted = r"""(?:"(?:[^"]|"")*+"|'((?:\\'|[^']|'')*+)')"""
    return re.sub(f"(?<!{other}) *+{quoted} *?(?!{other})", double, line)


def _split(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record, with the number of its first line."""
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    source = (_requote(line, separator) + "\n" for line in lines)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if reader.line_num > start and _swallows_rows(cells, separator):
                raise csv.Error
            yield start, cells
            start = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"line {start} opens a quote that runs on over the rows below, or holds a "
            "huge cell. Close or remove it."
        ) from None


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether a cell of several lines holds whole rows, as after a stray quote."""
    inside = [line for cell in cells for line in cell.split("\n")[1:-1] if line]
    counts = {line.count(separator) for line in inside}
    return separator != " " and len(inside) > 1 and min(counts) >= max(len(cells) - 1, 1)


def _find_separator(sample: list[str]) -> str:
    """Of those that give most lines one length, the one that leaves the fewest cells unsplit."""
    regularity, unsplit = {}, {}
    for separator in _SEPARATORS:
        # Line by line, so that one stray quote spoils one line.
        records = (_split([line], separator) for line in sample)
        rows = [cells for record in records for _, cells in record]
        lengths = Counter(len(row) for row in rows if len(row) > 1)
        if lengths.total() > len(rows) / 2 or (lengths and separator != " "):
            regularity[separator] = max(lengths.values()) / len(rows)
            unsplit[separator] = sum(
                bool(_UNSPLIT.search(cell)) and not is_number(cell)
                for row in rows[-50:]
                for cell in map(str.strip, row[:50])
            )
    regular = [key for key, share in regularity.items() if share >= max(regularity.values()) - 0.25]
    return min(regular, key=unsplit.__getitem__, default=",")
