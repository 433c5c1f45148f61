"""Doubts about rows: which belong together, and whether there are enough."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from foldwise.data.dataset import Dataset
from foldwise.data.roles import by_groups
from foldwise.doubts.evidence import HARMLESS_SHARE
from foldwise.errors import Doubt
from foldwise.options import Options
from foldwise.splits.dependence import FOLDS
from foldwise.splits.hazards import beyond_chance, is_rare
from foldwise.wording import count, listing, quote

# The least for which coverage has been measured.
_FEW_GROUPS, _FEW_ROWS, _FEW_EVENTS = 5, 30, 20


def index_order(named: Mapping[str, Any]) -> None:
    """scikit-learn pairs rows by position, and pandas by their index."""
    indexes = {n: x.index for n, x in named.items() if isinstance(x, pd.Series | pd.DataFrame)}
    first = next(iter(indexes), "")
    for name, index in indexes.items():
        usual = indexes[first]
        if not index.equals(usual) and index.is_unique and index.isin(usual).all():
            raise Doubt(
                "index_order",
                f"The rows of {first} and of {name} have the same index in different orders. To "
                "pair them by the index, reorder one with .loc[other.index]. To pair them by "
                "position, pass one as .to_numpy().",
            )


def copies(data: Dataset, options: Options) -> Dataset:
    """Identical rows. Those of a few coarse values coincide, and will again in new data."""
    as_asked = options.duplicates == "together"
    is_ruled_out = options.duplicates or options.independent or data.dependence.in_time
    if data.X is None or not data.columns or (is_ruled_out and not as_asked):
        return data
    # One column of distinct values rules out copies, at a fraction of the cost of hashing all.
    if any(column.is_unique for column in data.columns[:3]):
        return data
    features, unit = pd.concat(data.columns, axis=1), data.dependence.unit
    hashes = pd.util.hash_pandas_object(features, index=False).to_numpy()
    same = pd.MultiIndex.from_arrays([hashes, data.target]).factorize()[0]
    first = np.unique(same, return_index=True)[1]
    parted = int(np.count_nonzero(unit != unit[first][same]))
    if not (as_asked and parted):
        if parted < HARMLESS_SHARE * len(same):
            return data
        originals = (column.iloc[first] for column in data.columns)
        sizes = [column.value_counts(dropna=False).to_numpy() for column in originals]
        is_fine = max(map(len, sizes)) > 20
        if not (is_fine and beyond_chance(len(same) - len(first), len(first) ** 2 / 2, sizes)):
            return data
    joined = replace(data, dependence=by_groups(pd.Series(_joined(unit, same))))
    override = options.flag("duplicates", "independent")
    if options.interface == "python":
        override = "independent=True" if options.group is None else "remove the copies"
    return joined.noting(
        "copies",
        f"{count(parted, 'duplicate row')}: each is kept in one fold with its original, so that no "
        f"model is tested on a copy of a training row. Override: {override}.",
    )


def _joined(unit: np.ndarray, same: np.ndarray) -> np.ndarray:
    """Units that share a copy become one."""
    links = coo_array((np.ones(len(unit)), (unit, len(unit) + same)), shape=(2 * len(unit),) * 2)
    return connected_components(links, directed=False)[1][unit]


def too_few(data: Dataset) -> Dataset:
    """Note so few units, or rows of a class, that some training sets are unlike the whole."""
    dependence = data.dependence
    if dependence.units < _FEW_GROUPS or dependence.rows < _FEW_ROWS:
        few = count(dependence.units, dependence.noun)
        data = data.noting("few_units", f"With only {few}, the intervals are rough.")
    elif data.is_survival and (events := data.y["event"].sum()) < _FEW_EVENTS:
        few = count(events, "event")
        data = data.noting("few_units", f"With only {few}, the intervals are rough.")
    if data.labels:
        sizes = np.bincount(data.target)
        rare = np.flatnonzero(is_rare(sizes, FOLDS))
        if named := [f"{quote(data.labels[at])} ({count(sizes[at], 'row')})" for at in rare]:
            data = data.noting(
                "rare_class",
                f"Too rare to be in every fold: {listing(named)}. The answer says little about "
                "such a class. Merge classes, or collect more rows.",
            )
    return data
