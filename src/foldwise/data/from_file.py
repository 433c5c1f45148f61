"""From a user's file to a frame and a target, and so to a `Dataset`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from foldwise.data.arrays import from_arrays
from foldwise.data.dataset import Dataset
from foldwise.data.reading.table import Table, find_column
from foldwise.data.reading.values import are_whole, is_number
from foldwise.entries import listed
from foldwise.errors import InputError
from foldwise.notes import Note
from foldwise.options import ROLES, Options, as_flag
from foldwise.wording import count, listing, numbered, quote

_MOST_CLASSES = 1000
# A path ends in a name with an extension, or has a folder's name in it.
_PATH = re.compile(r"(?s).*\w\.[A-Za-z]\w{1,6}|.*[A-Za-z_]{3}[/\\]\S+")


def named_columns(names: list[str], given: Mapping[str, Any], flag: str) -> list[str]:
    """The columns that an option names, as the file spells them. A time of "rows" may be none."""
    wanted = given.get(flag)
    if wanted is None or (flag == "time" and wanted == "rows" and "rows" not in names):
        return []
    return [find_column(names, name, as_flag(flag)) for name in listed(wanted)]


def with_names(table: Table, options: Options) -> Options:
    """The options, with each column under its name in the file. The default target is the last."""
    if len(table.names) == 1:
        raise InputError(
            "it has only one column, and at least two are needed. "
            "If it has more, name what separates them with --separator."
        )

    if table.is_weighted:
        raise InputError(
            "its rows have unequal weights in braces. Put them in a column, and name that with "
            "--weight. To count each row once, remove them."
        )

    flags = ("target", *ROLES, "drop", "keep")
    named = {flag: named_columns(table.names, vars(options), flag) for flag in flags}
    (target,) = named.pop("target") or table.names[-1:]
    clashes = [("target", flag) for flag in named] + [("drop", "keep"), ("fold", "keep")]
    clashes += [("follow_up", flag) for flag in ("keep", "time", "group", "weight", "by", "fold")]
    clashes += [("group", "time")] + ([] if options.units == "same" else [("group", "keep")])
    for first, second in clashes:
        for name in set(named.get(first, [target])) & set(named[second]):
            role = f"given to {as_flag(first)}"
            if first == "target":
                role = "the target (set it with --target)"
            raise InputError(f"{quote(name)} cannot be both {role} and given to {as_flag(second)}.")
    roles: dict[str, Any] = {
        flag: next(iter(named[flag]), getattr(options, flag)) for flag in ROLES
    }
    return replace(options, target=target, drop=named["drop"], keep=named["keep"], **roles)


def from_table(table: Table, asked: Options, classes: bool | None = None) -> Dataset:
    """A file's data. ``classes`` says what the target holds, if the learner does."""
    options = with_names(table, asked)
    y, notes = target_column(table, options.target)
    known, left_out = y.notna(), _no_target(table, options.target, y.isna())
    unused = {options.target, *options.drop, options.group, options.time, options.weight}
    unused = (unused | {options.fold, options.follow_up}) - {*options.keep}
    names = [name for name in table.names if name not in unused]
    X = pd.DataFrame({name: table.column(name)[0] for name in names}, y.index)[known]
    roles = replace(options, **role_columns(table, options, known))
    try:
        if not known.any():
            raise InputError("no row has a value. Choose a column that has some.")
        data = from_arrays(X.reset_index(drop=True), y[known], roles, classes)
        if len(data.labels or []) > min(max(len(data.y) / 2, 5), _MOST_CLASSES):
            raise InputError(
                f"there are {len(data.labels or []):,} different labels in "
                f"{count(len(data.y), 'row')}, which looks like an ID, free text or a quantity. "
                "Choose a column of classes, or use --task regression."
            )
    except InputError as error:
        hint = " (the last; choose another with --target)" if asked.target is None else ""
        cause = f"with the target column {quote(options.target)}{hint}, {error}"
        raise InputError(" ".join([cause, *left_out])) from None
    data.notes = reading_notes(table.notes + notes) + [Note("no_target", x) for x in left_out]
    data.places = np.flatnonzero(known)
    data.dropped, data.is_ours = dict.fromkeys(options.drop, "as asked, by --drop"), True
    add_evidence(data, table, options.drop, known)
    data.dates |= {name for name in names if table.read(name).how["type"] == "date"}
    data.source |= source_of(options) | {"target_is_default": asked.target is None}
    return data


def target_column(table: Table, name: str) -> tuple[pd.Series, list[str]]:
    """A target, and notes on reading it. Whole numbers are integers, so a class is 1, not 1.0."""
    values, notes = table.column(name, is_target=True)
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values.astype(object), notes
    if values.dtype.kind != "f" or not are_whole(values):
        return values, notes
    if values.isna().any():
        return values.astype("Int64").astype(object), notes
    return values.astype(np.int64), notes


def role_columns(table: Table, options: Options, known: pd.Series) -> dict[str, Any]:
    """The columns of `ROLES`, in the rows that have a target."""
    roles = {"time": options.time}
    if options.group is not None:
        # As text, since long codes would merge as floating-point numbers.
        roles["group"] = groups = table.text(options.group)[known]
        if groups.isna().any():
            raise InputError(
                f"the group column {quote(options.group)} has no value on line "
                f"{groups.index[groups.isna()][0]}. Give every row a group."
            )
    if options.follow_up is not None and table.read(options.follow_up).how["type"] == "date":
        raise InputError(
            f"the follow-up {quote(options.follow_up)} holds dates. Give the time from each "
            "row's start."
        )
    for role in ("time", "weight", "follow_up"):
        if (name := getattr(options, role)) in table.names:
            roles[role] = table.column(name)[0][known]
    for role in ("by", "fold"):
        if (name := getattr(options, role)) is not None:
            # Labels are merged across their spellings. Numbers and dates keep theirs.
            is_label = table.read(name).how["type"] == "label"
            roles[role] = (table.column(name)[0] if is_label else table.text(name))[known]
    return roles


def add_evidence(data: Dataset, table: Table, names: list[str], known: Any) -> None:
    """Columns that are only searched for signs of dependence, and so must stop nothing."""
    for name in [name for name in names if name in table.columns]:
        try:
            values = table.column(name)[0]
            if table.read(name).how["type"] == "date":
                data.dates |= {name}
        except InputError:
            values = table.text(name)
        data.others.append(values[known].reset_index(drop=True))


def source_of(options: Options) -> dict[str, Any]:
    return {"target": options.target, "group": options.group, "time": options.time}


def reading_notes(sentences: list[str]) -> list[Note]:
    return [Note("reading", sentence) for sentence in sentences]


def _no_target(table: Table, name: str, is_gap: pd.Series) -> list[str]:
    if not is_gap.any():
        return []
    cells = table.written(name)[is_gap]
    cure = "Fill them in to use them."
    if written := sorted(cell for cell in set(cells) if cell and not is_number(cell)):
        cure = f"If {listing(map(quote, written))} is a value, list the real gaps with --missing."
    lines = numbered("line", cells.index)
    return [f"Left out {count(len(cells), 'row')} with no target ({lines}). {cure}"]


def are_paths(texts: Iterable[object]) -> bool:
    return all(_PATH.fullmatch(str(text)) for text in islice(texts, 100))


def as_written(table: Table, data: Dataset) -> pd.DataFrame:
    """The file's columns as a command is given them.

    Numbers and gaps get one plain form, and a label its first spelling. Other text stays.
    """
    cells = {}
    for name, read in data.X.items():
        kind = table.read(name).how["type"]
        if kind not in ("label", "date"):
            cells[name] = read.astype("Int64") if are_whole(read) else read
            continue
        raw = pd.Series(table.raw(name).take(data.places).to_pylist(), dtype=object)
        raw = raw.mask(read.isna())
        is_repeated = read.nunique() < read.count() / 2
        if kind == "label" and is_repeated and not are_paths(raw.dropna()):
            raw = raw.groupby(read, observed=True).transform("first")
        cells[name] = raw
    return pd.DataFrame(cells, data.X.index)
