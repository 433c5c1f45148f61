"""The tidy table with a row for each experiment, as Parquet with a format version."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from foldwise.errors import InputError
from foldwise.experiments.procedure import Columns

if TYPE_CHECKING:
    import pandas as pd

_FORMAT_KEY, _FORMAT = b"foldwise.format", 1
# Rows are written and read in groups of this size, whatever the batches were, so that the
# bytes and the order of every later sum are always the same.
_GROUP = 50_000


def save_experiments(path: Path, *settings: tuple[Iterable[Columns], Mapping[str, Any]]) -> None:
    """Write each setting's rows in order, with a constant column for each of its labels."""
    writer = None
    for batches, labels in settings:
        for group in regroup(batches):
            count = len(group["experiment"])
            columns = {name: np.full(count, value) for name, value in labels.items()} | group
            arrays, version = map(_to_arrow, columns.values()), {_FORMAT_KEY: str(_FORMAT)}
            table = pa.Table.from_arrays(list(arrays), list(columns), metadata=version)
            writer = writer or pq.ParquetWriter(path, table.schema)
            writer.write_table(table)
    assert writer, "a setting has at least one experiment"
    writer.close()


def stream_experiments(path: Path, rows: range = range(2**62)) -> Iterator[Columns]:
    """The columns of these rows, a bounded number at a time."""
    with pq.ParquetFile(path) as file:
        version = int((file.schema_arrow.metadata or {}).get(_FORMAT_KEY, 0))
        if version != _FORMAT:
            raise InputError(
                f"{path} has format {version}, and this foldwise reads format {_FORMAT}: "
                "upgrade foldwise, or delete the file to rebuild it."
            )
        stop = 0
        for group in range(file.num_row_groups):
            start, stop = stop, stop + file.metadata.row_group(group).num_rows
            if start < rows.stop and rows.start < stop:
                table = file.read_row_group(group, use_threads=False)
                table = table[max(rows.start - start, 0) : min(rows.stop, stop) - start]
                yield {name: table[name].to_numpy() for name in table.column_names}


def load_experiments(path: Path) -> "pd.DataFrame":
    """All the rows at once."""
    import pandas as pd  # Here, since it would double the time of a job that only writes.

    return pd.concat(map(pd.DataFrame, stream_experiments(path)), ignore_index=True)


def first_experiments(path: Path, count: int) -> dict[str, np.ndarray]:
    """The first ``count`` rows, or all if there are fewer."""
    return next(regroup(stream_experiments(path), count))


def regroup(batches: Iterable[Columns], size: int = _GROUP) -> Iterator[dict[str, np.ndarray]]:
    """The same rows in groups of this size, and then the rest."""
    held: dict[str, np.ndarray] = {}
    for batch in batches:
        held = {name: np.concatenate([held.get(name, new[:0]), new]) for name, new in batch.items()}
        while len(held["experiment"]) >= size:
            yield {name: column[:size] for name, column in held.items()}
            held = {name: column[size:] for name, column in held.items()}
    if held and len(held["experiment"]):
        yield held


def _to_arrow(column: np.ndarray) -> pa.Array:
    """As ``pa.array``, which would import pandas and so double the cost of a job."""
    if column.dtype.kind in "iuf":
        buffers = [None, pa.py_buffer(np.ascontiguousarray(column))]
        return pa.Array.from_buffers(pa.from_numpy_dtype(column.dtype), len(column), buffers)
    if column.dtype.kind == "b":
        bits = pa.py_buffer(np.packbits(column, bitorder="little"))
        return pa.Array.from_buffers(pa.bool_(), len(column), [None, bits])
    texts = [str(text).encode() for text in column]
    offsets = np.cumsum([0, *map(len, texts)], dtype=np.int32)
    return pa.StringArray.from_buffers(
        len(texts), pa.py_buffer(offsets), pa.py_buffer(b"".join(texts))
    )
