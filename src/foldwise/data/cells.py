"""A file's columns as a command is given them."""

import re
from collections.abc import Iterable
from itertools import islice

import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.data.reading.table import Table

# It ends in a name with an extension, or has a folder's name in it.
_PATH = re.compile(r"(?s).*\w\.[A-Za-z]\w{1,6}|.*[A-Za-z_]{3}[/\\]\S+")


def are_paths(texts: Iterable[object]) -> bool:
    return all(_PATH.fullmatch(str(text)) for text in islice(texts, 100))


def as_written(table: Table, data: Dataset) -> pd.DataFrame:
    """Numbers and gaps get one plain form, and a label its first spelling. Other text stays."""
    cells = {}
    for name, read in data.X.items():
        kind = table.read(name).how["type"]
        if kind not in ("label", "date"):
            is_whole = not ((read % 1 > 0) | (read.abs() > 2**53)).any()
            cells[name] = read.astype("Int64") if is_whole else read
            continue
        raw = pd.Series(table.raw(name).take(data.places).to_pylist(), dtype=object)
        raw = raw.mask(read.isna())
        is_repeated = read.nunique() < read.count() / 2
        if kind == "label" and is_repeated and not are_paths(raw.dropna()):
            raw = raw.groupby(read, observed=True).transform("first")
        cells[name] = raw
    return pd.DataFrame(cells, data.X.index)
