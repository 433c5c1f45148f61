"""Files that record their columns' types: Parquet, Arrow, JSON and ARFF."""

import base64
import json
import re
from collections.abc import Iterator
from itertools import compress
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from foldwise.data.reading import grid
from foldwise.data.reading.grid import Grid, Request, check_limit, check_small, typed_grid
from foldwise.errors import InputError
from foldwise.meanings import clean

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{|\w+)[ \t]*(.*)")
_ARFF_TYPES = {"numeric": "number", "real": "number", "integer": "number", "date": "date"}
# Java's letters in a date's format, and Python's.
_JAVA = {"yyyy": "Y", "yy": "y", "MMMM": "B", "MMM": "b", "M+": "m", "d+": "d", "H+": "H"}
_JAVA |= {"h+": "I", "m+": "M", "s+": "S", "S+": "f", "a": "p", "[XZ]+": "z", "E+": "a"}


def read_arrow(file: IO[bytes], start: bytes, request: Request) -> Iterator[Grid]:
    """Batch by batch. Repeated text stays packed until its size is known."""
    from pyarrow import feather, parquet

    batches: Any
    if start.startswith(b"PAR1"):
        about = parquet.read_metadata(file)
        schema = about.schema.to_arrow_schema()
        if stored := (about.metadata or {}).get(b"ARROW:schema"):
            # Only this says which columns of numbers are codes.
            schema = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(stored)))
    elif start.startswith(b"ARROW1"):
        reader = pa.ipc.open_file(file)
        schema, batches = reader.schema, map(reader.get_batch, range(reader.num_record_batches))
    else:
        whole = feather.read_table(file) if start.startswith(b"FEA1") else None
        batches = pa.ipc.open_stream(file) if whole is None else whole.to_reader()
        schema = batches.schema
    # pandas stores its index last. It comes first, where CSV would have it.
    index = (schema.pandas_metadata or {}).get("index_columns", [])
    ranges = [x for x in index if isinstance(x, dict) and x["name"]]  # stored by their ends alone
    order = sorted(range(len(schema)), key=lambda at: schema[at].name not in index)
    names = [clean(re.sub(r"__index_level_\d+__", "", schema[at].name)) for at in order]
    names = [clean(str(x["name"])) for x in ranges] + names
    places = {at: at for at in order}
    if start.startswith(b"PAR1"):
        kept = list(compress(order, request.kept(names, about.num_rows)[len(ranges) :]))
        wanted = [schema[at].name for at in kept] if len(kept) < len(order) else None
        places = {at: place for place, at in enumerate(kept)} if wanted else places
        sizes = [about.row_group(at).total_byte_size for at in range(about.num_row_groups)]
        unpacked = sum(sizes) if request.most_rows and not wanted else max(sizes, default=0)
        check_limit(unpacked, grid.MAX_BYTES, "bytes, once it is unpacked")
        packed = [x.name for x in schema if x.type in (pa.string(), pa.large_string(), pa.binary())]
        reader = parquet.ParquetFile(file, read_dictionary=packed, buffer_size=2**16)
        batches = reader.iter_batches(max(1000, 2_000_000 // len(names)), columns=wanted)
    done, size = 0, 0
    for batch in batches:
        size = _text_size(batch) + (size if request.most_rows else 0)
        check_limit(size, grid.MAX_BYTES, "bytes, once it is unpacked")
        columns = [_series(batch[places[at]], schema[at]) if at in places else None for at in order]
        rows = np.arange(len(batch)) + done
        counted = [pd.Series(x["start"] + x["step"] * rows) for x in ranges]
        yield Grid(names, counted + columns, rows + 1)
        done += len(batch)


def _text_size(batch: pa.RecordBatch) -> int:
    packed = [column for column in batch.columns if pa.types.is_dictionary(column.type)]
    texts = [x for x in packed if re.search("string|binary", str(x.type.value_type))]
    return sum(pc.sum(pc.binary_length(x.dictionary).take(x.indices)).as_py() or 0 for x in texts)


def _series(column: pa.Array, declared: pa.Field) -> pd.Series:
    is_packed = pa.types.is_dictionary(column.type)
    if is_packed and not pa.types.is_dictionary(declared.type):
        column = column.dictionary.cast(pa.large_binary()).cast(declared.type).take(column.indices)
    elif not is_packed and getattr(declared.type, "ordered", None) is False:
        column = column.dictionary_encode()  # Ordered codes stay numbers.
    elif column.type == pa.time64("ns"):  # Python's times stop at microseconds.
        column = column.cast(pa.time64("us"), safe=False)
    return column.to_pandas(integer_object_nulls=True, date_as_object=False)


def read_json(text: str, notes: list[str]) -> Grid:
    """Records, in a list or one to a line, or an object of columns or of rows."""
    # A number too long for a float stays text, and is named as any such cell is.
    decoder = json.JSONDecoder(parse_int=lambda digits: digits if digits[300:] else int(digits))
    text = re.sub(r"(?m)^(```|//).*", "", text).strip("\ufeff \t\n")
    data, end = decoder.raw_decode(text)
    if end < len(text):
        data = [decoder.decode(line) for line in text.split("\n") if line.strip()]
    if isinstance(data, dict) and {"columns", "data"} <= data.keys():
        return typed_grid(list(pd.DataFrame(data["data"], None, data["columns"], object).items()))
    if isinstance(data, dict):
        parts = list(data.values())
        inner = [x for x in parts if isinstance(x, list) and x and isinstance(x[0], dict)]
        if all(isinstance(x, dict) for x in parts) and _are_rows(data):
            data = parts
        elif len(inner) != 1 and all(isinstance(x, list | dict) for x in parts):
            rows = set().union(*(x if isinstance(x, dict) else range(len(x)) for x in parts))
            check_small(len(rows) * len(parts))
            return typed_grid(list(pd.DataFrame(data, dtype=object).items()), notes)
        else:
            data = inner[0] if len(inner) == 1 else [data]
    if not all(isinstance(record, dict) for record in data):
        raise InputError("its JSON names no columns. Write an object for each row.")
    records = [dict(_flattened(record, "")) for record in data]
    check_small(len(records) * len(set().union(*records)))
    return typed_grid(list(pd.DataFrame(records, dtype=object).items()), notes)


def _are_rows(parts: dict[str, dict[str, Any]]) -> bool:
    """A row mixes text and numbers. Else rows are what is numbered, or what there is more of."""
    first = next(iter(parts.values()))
    if len({isinstance(value, str) for value in first.values() if value is not None}) > 1:
        return all(part.keys() == first.keys() for part in parts.values()) and not _numbered(first)
    return (_numbered(parts), len(parts)) > (_numbered(first), len(first))


def _numbered(keys: dict[str, Any]) -> bool:
    return all(map(str.isdecimal, keys))


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    check_limit(len(prefix), 200, "characters in the name of a nested key", "Flatten its records.")
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def read_arff(text: str, notes: list[str]) -> Grid:
    """Weka's format: the columns and their types, then the rows."""
    head, *body = re.split(r"(?im)^[ \t]*@data\b.*", text, maxsplit=1)
    if not body or re.search(r"(?m)^[ \t]*\{", body[0]) or re.search(r"(?im)^\s*@end\b", head):
        raise InputError("it is a sparse or nested ARFF file, or has no @data. Save it as CSV.")
    attributes, rows, weights = _ATTRIBUTE.findall(head), {}, set()
    for line, content in enumerate(body[0].split("\n"), head.count("\n") + 1):
        bare = r"[^,%\s][^,%]*" if "," in content else r"[^%\s]+"
        cells = [x.strip() for x in re.findall(rf"%.*|({_QUOTED}|{bare})", content) if x]
        if cells:
            weights.add(cells.pop() if re.fullmatch(r"\{.*\}", cells[-1]) else "{1}")
            if len(cells) != len(attributes):
                raise InputError(f"line {line} has not one value for each attribute. Mend it.")
            rows[line] = ["" if x == "?" else _unquoted(x) for x in cells]
    declared = {}
    for at, (_, kind, rest) in enumerate(attributes):
        declared[at] = {"type": _ARFF_TYPES.get(kind.lower(), "label"), "missing": ()}
        if kind.lower() == "date" and (java := re.match(rf"{_QUOTED}|[^\s%]+", rest)):
            pattern = "'(.*?)'|" + "|".join(f"({letters})" for letters in _JAVA)
            declared[at]["format"] = re.sub(pattern, _python_letter, _unquoted(java[0]))
        declared[at]["decimal"] = "point"
    columns = [pa.chunked_array([cells], pa.string()) for cells in zip(*rows.values(), strict=True)]
    names = [clean(_unquoted(name)) for name, *_ in attributes]
    found = Grid(names, columns, np.array(list(rows)), ",", notes=notes, declared=declared)
    found.is_weighted = len(weights) > 1
    return found


def _python_letter(java: Any) -> str:
    return java[1] if java.lastindex == 1 else "%" + list(_JAVA.values())[java.lastindex - 2]


def _unquoted(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    return re.sub(r"\\(.)", lambda at: " " if at[1] in "nrt" else at[1], text[1:-1])
