"""What each column means to a fitted tree, so that new values match however they are spelt."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from foldwise.errors import InputError
from foldwise.meanings import as_instants, clean, spelling, to_years
from foldwise.tree.features import Feature, encode
from foldwise.tree.grown import Tree
from foldwise.wording import listing, nearest, quote

UNSEEN = -1
TRUE, FALSE = {"true", "t", "1"}, {"false", "f", "0"}
_NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?(e[-+]?\d\d?)?", re.ASCII)


class Meaning:
    """One feature. ``reading`` is how its file was read, and is empty for a tree from Python."""

    def __init__(self, feature: Feature, reading: Mapping[str, Any], cuts: np.ndarray) -> None:
        self.feature, self.reading, self.cuts = feature, reading, cuts
        self.kind = "label" if feature.levels is not None else "number"
        if reading.get("type") == "date":
            self.kind = "date"
        self.gaps: list[str] = list(reading.get("missing", []))
        numbers = (gap.replace(",", ".") for gap in self.gaps if _NUMBER.fullmatch(gap))
        self.gap_numbers = list(map(float, numbers))
        self.unit: str = reading.get("unit", "")
        # Format 1 kept neither of these, but the thresholds show them.
        self.range = reading.get("range") or [cuts.min(initial=np.inf), cuts.max(initial=-np.inf)]
        self.timed: bool = reading.get("timed", not np.allclose(cuts, cuts.round(5), 0, 1e-9))
        self._exact = {str(level): code for code, level in enumerate(feature.levels or [])}
        self.keys = _level_keys(feature.levels or [])
        self._loose = {key: code for code, keys in enumerate(self.keys) for key in keys}

    def codes(self, cells: pd.Series, gaps: Iterable[str]) -> np.ndarray:
        """Each label's code, or UNSEEN, or NaN for a gap. A level is never taken for a gap."""
        gaps = {"", *gaps}
        gap_keys = {label_key(gap) for gap in gaps if _NUMBER.fullmatch(gap)}

        def code(text: str) -> float:
            if text in self._exact and (text or not self.feature.had_missing):
                return self._exact[text]
            if clean(text) in gaps or label_key(text) in gap_keys:
                return self._exact.get(clean(text) or text, np.nan) if text else np.nan
            return self._exact.get(clean(text), self._loose.get(label_key(text), UNSEEN))

        at, distinct = pd.factorize(cells)
        return np.array([*(code(str(value)) for value in distinct.tolist()), np.nan])[at]

    def for_the_engine(self, codes: np.ndarray) -> np.ndarray:
        """An unseen level has no place in an order, and so is a gap."""
        return np.where(codes == UNSEEN, np.nan, codes) if self.feature.ordered else codes

    def encode(self, column: pd.Series) -> np.ndarray:
        """A frame's column. Dates may be given as such, or as years with a fraction."""
        if self.kind == "label":
            return self.for_the_engine(self.codes(column, self.gaps))
        if column.dtype.kind == "O":
            column = column.astype(object).mask(column.isin(["", *self.gaps])).infer_objects()
        held = pd.api.types.infer_dtype(column)
        if self.kind == "date" and held == "string":
            dates = pd.to_datetime(column, format="ISO8601", utc=True, errors="coerce")
            if len(unread := column[dates.isna() & column.notna()]):
                raise InputError(
                    f"Column {self.feature.name!r} must hold dates, not {quote(unread.iloc[0])}. "
                    "Convert it with pandas.to_datetime."
                )
            return to_years(as_instants(dates), self.timed)
        if self.kind == "date" and held.startswith("date"):
            return to_years(as_instants(column), self.timed)
        if held.startswith("time") and "time" in self.reading:
            unit = pd.Timedelta(**{self.reading["time"]: 1})
            column = pd.to_timedelta(column.map(str, "ignore")) / unit
        elif column.dtype == "float32":  # As in a file, 0.1 stays 0.1.
            column = pd.to_numeric(column.astype(str), errors="coerce")
        numbers = encode(column.to_frame(), [self.feature])[:, 0]
        return np.where(np.isin(numbers, self.gap_numbers), np.nan, numbers)


def label_key(text: str) -> str:
    """A label without its case and padding, and a number in one spelling."""
    key = spelling(clean(text))
    if not _NUMBER.fullmatch(key):
        return key
    digits = format(Decimal(key.replace(",", ".")), "f")
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def _level_keys(levels: list[Any]) -> list[set[str]]:
    """The keys that name each level. One that two levels share names neither."""
    keys = [label_key(str(level)) for level in levels]
    sizes = Counter(keys)
    truths = [TRUE if key in TRUE else FALSE if key in FALSE else set() for key in keys]
    if truths in ([TRUE, FALSE], [FALSE, TRUE]) or keys in (["true"], ["false"]):
        return truths
    return [{key} if sizes[key] == 1 else set() for key in keys]


def meanings_of(tree: Tree, features: list[Feature], readings: Any) -> dict[int, Meaning]:
    """Of the features that the tree uses, by position."""
    splits = [tree.nodes[tree.is_split], tree.rules]
    found = {}
    for at in tree.features_used():
        cuts = np.concatenate([part["threshold"][part["feature"] == at] for part in splits])
        reading = readings.get(features[at].name, {})
        found[at] = Meaning(features[at], reading, cuts[np.isfinite(cuts)])
    return found


def find_columns(meanings: dict[int, Meaning], names: list[str]) -> dict[int, str]:
    """Each feature's column among these: by its name, or else by that in any letter case."""
    found, absent = {}, []
    for at, meaning in meanings.items():
        wanted = meaning.feature.name
        alike = [x for x in names if x == wanted] or [
            x for x in names if spelling(clean(x)) == spelling(clean(wanted))
        ]
        if len(alike) == 1:
            found[at] = alike[0]
        else:
            absent.append(wanted)
    if absent:
        raise InputError(
            f"the tree needs the column{'s' if absent[1:] else ''} {listing(map(quote, absent))}, "
            f"once, and the table has {listing(map(quote, names), 20)}.{nearest(absent[0], names)} "
            "Name the columns as in training."
        )
    return found


def encode_frame(frame: pd.DataFrame, meanings: dict[int, Meaning], width: int) -> np.ndarray:
    """The engine's matrix. The frame needs only the columns that the tree uses."""
    names, x = list(map(str, frame.columns)), np.full((len(frame), width), np.nan)
    for at, name in find_columns(meanings, names).items():
        x[:, at] = meanings[at].encode(frame.iloc[:, names.index(name)])
    return x
