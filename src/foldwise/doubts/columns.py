"""Doubts about columns: is one a feature at all, and is the file one to fit to?"""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.data.from_file import are_paths
from foldwise.data.outcome import are_fractional
from foldwise.data.reading.grid import ROW_NAMES
from foldwise.doubts.evidence import numbers
from foldwise.entries import listed
from foldwise.errors import Doubt, InputError
from foldwise.options import Options
from foldwise.wording import listing, quote, words

CONSTANT, EMPTY, FREE_TEXT = "constant", "empty", "free text"
RUNNING, CODE = "ID-like: a running number", "ID-like: a name or code"
COPY = "the target under other labels"
UNREAD = "measurements that are not read as numbers"

_ID_NAME = re.compile(
    r"(.* )?(id|uuid|guid|identifier)( no| number)?|id .*|(row|customer|patient|user|p)id"
    r"|(row|sample|case|record|serial|patient|subject|customer|account)( code)? (no|number)"
    r"|index|rownames|patient|subject|participant"
)
_TEXT_NAME = re.compile(r"(.* )?(comments?|notes?|remarks?)")
_MEASUREMENT = re.compile(r"(\W{0,3}|[A-Z]{3} |[a-złč]{2}\.? |Rs\.? ?)(\d[\d.,:]*+\D{0,12}+){1,2}")
_PREDICTION = re.compile(
    r"(.* )?(pred|preds|predicted|predictions?|y? ?hat|oof)( .*)?"
    r"|(y )?(score|prob|proba|probability)"
)
_BESIDE_A_PREDICTION = re.compile(r"(.* )?(fold|truth|true|actual|observed|obs)( .*)?")
# Fewer rows are all distinct, or in order, too easily by chance.
_ENOUGH_ROWS = 10


def no_feature(data: Dataset, options: Options) -> Dataset:
    """Leave out IDs, constants, free text and copies of the target."""
    if not data.is_ours:
        return data
    reasons = {}
    for at, column in enumerate(data.columns):
        reason = why_not_a_feature(column, is_first=at == 0)
        if reason is None and copies_target(column, data):
            reason = COPY
        if reason is None or column.name in listed(options.keep):
            continue
        if reason.startswith(UNREAD):
            raise Doubt(
                "unread_numbers",
                f"{quote(column.name)} holds {reason}. To leave it out, add "
                f"{options.flag('drop', column.name)}; to use it as labels, "
                f"{options.flag('keep', column.name)}.",
            )
        reasons[column.name] = reason
    if len(reasons) == len(data.columns):  # The only column is what the user wants to learn from.
        reasons = {name: why for name, why in reasons.items() if why not in (RUNNING, COPY)}
    data = data.without(list(reasons))
    data.dropped = data.dropped | {str(name): why for name, why in reasons.items()}
    if not only_for_commands(data):
        check_features(data, options)
    return data


def check_features(data: Dataset, options: Options) -> None:
    if not data.columns:
        without = f" without {_with_reasons(data.dropped)}" if data.dropped else ""
        raise InputError(
            f"no feature is left beside the target{without}. "
            f"Add features, or keep a column with {options.flag('keep', 'COLUMN')}."
        )


def only_for_commands(data: Dataset) -> list[str]:
    """Columns of text that our learners leave out. A program may read it, or open it as a path."""
    if data.cells is None:
        return []
    texts = (name for name, cells in data.cells.items() if cells.dtype.kind == "O")
    return [str(name) for name in texts if data.dropped.get(str(name)) in (CODE, FREE_TEXT)]


def left_out(data: Dataset, options: Options) -> Dataset:
    """Name the columns of `no_feature`, but for one that decides the folds and has its own note."""
    known = [*listed(options.drop), data.source.get("group"), data.source.get("time")]
    if passed := only_for_commands(data):
        text = (
            f"Only a command is given {listing(map(quote, passed))}, as text. If it should not "
            f"learn from one, add {options.flag('drop', 'COLUMN')}."
        )
        data, known = data.noting("no_feature", text), known + passed
    if not (reasons := {name: why for name, why in data.dropped.items() if name not in known}):
        return data
    override = options.flag("keep", "COLUMN")
    return data.noting("no_feature", f"Left out {_with_reasons(reasons)}. Override: {override}.")


def file_of_predictions(names: list[str], options: Options) -> None:
    """A new model of a model's predictions does not give the error of those predictions."""
    settled = (options.target, *options.drop, *options.keep)
    said = [name for name in names if _PREDICTION.fullmatch(words(name))]
    beside = [n for n in names if _BESIDE_A_PREDICTION.fullmatch(words(n)) and n not in said]
    if beside and said and not any(name in settled for name in said):
        raise Doubt(
            "file_of_predictions",
            f"with {quote(said[0])} and {quote(beside[0])}, this file looks like a model's "
            "predictions. For their error, run: foldwise interval FILE --truth COLUMN "
            f"{Options(interface='command').flag('prediction', said[0])}. To fit a new model to "
            f"them, add {options.flag('keep', said[0])}.",
        )


def remarks_as_target(last: pd.Series) -> None:
    if why_not_a_feature(last) == FREE_TEXT:
        raise Doubt(
            "remarks_as_target",
            f"the last column, {quote(last.name)}, looks like remarks. Name the column to predict "
            "with --target, also if it is this one.",
        )


def why_not_a_feature(column: pd.Series, is_first: bool = False) -> str | None:
    """The reason to leave a column out, judged without the target."""
    # Plain arrays, since pandas' cost for each call adds up over thousands of columns.
    if (values := numbers(column)) is not None:
        values = values[~np.isnan(values)]
        if are_fractional(values) and values.min() < values.max():
            return None
    sizes = column.value_counts()
    sizes = sizes[sizes > 0]
    if sizes.empty:
        return EMPTY
    if len(sizes) == 1 and sizes.sum() == len(column):
        return CONSTANT
    name, distinct = words(column.name), len(sizes) / sizes.sum()
    is_named = bool(_ID_NAME.fullmatch(name)) or (name == ROW_NAMES and distinct > 0.5)
    many = len(sizes) >= _ENOUGH_ROWS
    if values is None:
        length = np.mean([len(str(label).split()) for label in sizes.index])
        rarely_repeated = len(sizes) >= 5 and (sizes == 1).mean() >= 0.25
        unique = distinct > (0.5 if len(sizes) > 20 else 0.9)
        if many and unique and are_paths(sizes.index):
            return CODE
        if many and unique and not is_named and (unread := _unread_measurements(sizes.index)):
            return unread
        if rarely_repeated and (length >= 4 or _TEXT_NAME.fullmatch(name)):
            return FREE_TEXT
        return CODE if many and (unique or (is_named and distinct >= 0.02)) else None
    if not many:
        return None
    steps = np.diff(values)
    in_order = (steps > 0).all() or (steps < 0).all()
    dense = np.ptp(values) < 1.25 * len(values)
    if distinct >= 0.9 and (np.mean(np.abs(steps) == 1) >= 0.9 or (distinct == 1 and dense)):
        return RUNNING
    if is_first and in_order and len(values) >= 2 * _ENOUGH_ROWS:
        return RUNNING
    # Where no header helps, long and nearly unique integers in the first column are a code.
    long_code = name == "column 1" and distinct >= 0.8 and np.median(values) >= 100_000
    return CODE if long_code or (is_named and distinct >= 0.02) else None


def copies_target(column: pd.Series, data: Dataset) -> bool:
    """Whether the column is the target itself, relabelled or rescaled."""
    if data.is_survival:
        return any(copies_target(column, view) for view in data.plain_outcomes())
    if not data.labels:
        if (values := numbers(column)) is None or not 0 < np.ptp(values) < 1e100:
            return False
        return bool(abs(np.corrcoef(values, data.target / np.ptp(data.target))[0, 1]) > 1 - 1e-9)
    classes = len(data.labels)
    # Nearly every column shows at once that it has more values than that.
    first = column.to_numpy()[: 4 * classes].tolist()
    if len({value for value in first if value is pd.NA or value == value}) > classes:
        return False
    codes, levels = pd.factorize(column, use_na_sentinel=False)
    return len(levels) == classes == len(np.unique(codes * classes + data.target))


def _unread_measurements(labels: Iterable[object]) -> str | None:
    """A reason that names the cells and the cure, if most labels are like ``5 ft 3`` or ``<2``."""
    texts = list(map(str, labels))
    if not all(map(str.isdecimal, texts)):
        texts = [text for text in texts if not text.isdecimal()]
    elif len(set(map(len, texts))) == 1:  # Digits alone are a code if all are equally long.
        return None
    found = [text for text in texts if _MEASUREMENT.fullmatch(text)]
    if 2 * len(found) <= len(texts):
        return None
    return (
        f"{UNREAD}, such as {listing(map(quote, found[:3]))}: write them as plain numbers in one "
        "unit, or read a file with --type COLUMN=number"
    )


def _with_reasons(reasons: dict[str, str]) -> str:
    return listing(f"{quote(name)} ({reason})" for name, reason in reasons.items())
