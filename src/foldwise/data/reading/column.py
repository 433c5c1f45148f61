"""Give one column its type. Each doubt is settled by evidence, or asked."""

from collections import defaultdict
from contextlib import suppress
from datetime import time
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from foldwise.data.reading import values as cell
from foldwise.data.reading.dates import to_dates
from foldwise.data.reading.numbers import (
    FEW_VALUES,
    far_codes,
    is_code_like,
    plain_numbers,
    to_numbers,
)
from foldwise.errors import InputError
from foldwise.meanings import as_instants, spelling, to_years
from foldwise.wording import count, listing, quote


class Column(cell.Reading):
    """One of the ``take`` methods gives it its ``values``. The first two may decline."""

    values: Any
    strays: pd.Series | None = None  # its cells that are neither a value nor a gap, by line

    def take_typed(self, typed: pd.Series, is_sheet: bool) -> bool:
        """Keep a file's own numbers, dates and times."""
        kind, wanted = pd.api.types.infer_dtype(typed), self.how.get("type")
        if kind in ("datetime64", "datetime", "date") and wanted in (None, "date"):
            return not self.is_target and self._take_dates(as_instants(typed))
        if wanted not in (None, "number"):
            return False
        if kind == "time":
            typed = pd.to_timedelta(typed.map(time.isoformat, "ignore"))
        if kind in ("time", "timedelta", "timedelta64"):
            self.how["time"] = "hours" if is_sheet or kind == "time" else "seconds"
            typed = pd.to_timedelta(typed) / pd.Timedelta(**{self.how["time"]: 1})
        elif typed.dtype == "float32":  # So that 0.1 stays 0.1.
            typed = pa.array(typed).cast(pa.string()).cast(pa.float64()).to_pandas()
        elif kind not in ("floating", "integer", "mixed-integer-float", "decimal"):
            return False
        numbers = typed.to_numpy(float, na_value=np.nan)
        return not np.isinf(numbers).any() and self._take_numbers(numbers)

    def take_plain(self, text: pa.ChunkedArray) -> bool:
        """Plain numbers and ISO dates, at Arrow's speed. A target of few values may be classes."""
        wanted = self.how.get("type")
        if self.how.get("unit") or (self.is_target and len(text[:1000].unique()) <= 100):
            return False
        if wanted in (None, "number") and (numbers := plain_numbers(text, self)) is not None:
            return self._take_numbers(numbers)
        if wanted in (None, "date") and not (self.is_target or "format" in self.how):
            with suppress(pa.ArrowInvalid):
                text[:100].cast(pa.timestamp("us"))
                return self._take_dates(text.cast(pa.timestamp("us")).to_numpy())
        return False

    def _take_dates(self, instants: np.ndarray) -> bool:
        self.how.setdefault("timed", bool((instants > instants.astype("datetime64[D]")).any()))
        self.how |= {"type": "date", "unit": ""}
        self.values = to_years(instants, self.how["timed"])
        return True

    def _take_numbers(self, numbers: np.ndarray) -> bool:
        if codes := cell.numeric_codes(tuple(self.how["missing"])):
            numbers = np.where(np.isin(numbers, codes), np.nan, numbers)
        low, high = self.how.get("range", (np.inf, -np.inf))  # what training saw, if there was any
        codes = [] if self.is_named else far_codes(numbers, self.is_target)
        if codes := [code for code in codes if not low <= code <= high]:
            is_code, written = np.isin(numbers, codes), list(map(cell.as_text, codes))
            # Neither a target's rows nor a new case's prediction may hang on a guess.
            # A high code, such as 99999, may stand for all values from some limit on.
            are_gaps = all(code < 0 and is_code_like(code) for code in codes)
            if "range" in self.how or (self.is_target and not are_gaps):
                raise InputError(
                    f"it has {written[0]} far outside its other values. If that marks a gap, add "
                    f"--missing={written[0]}. If it is measured, add --type COLUMN=number."
                )
            numbers = np.where(is_code, np.nan, numbers)
            self.how["missing"] = [*self.how["missing"], *written]
            self.notes.append(
                f"has {listing(written)} in {count(is_code.sum(), 'row')}, far outside its other "
                "values, taken as missing. If that is measured: --type COLUMN=number."
            )
        self.how |= {"type": "number", "unit": self.how.get("unit", "")}
        self.values = numbers
        return True

    def take_text(self, text: pd.Series) -> None:
        """Read each distinct cell once, and let the cells that can be read decide the type."""
        at, distinct = pd.factorize(text)
        cells, sizes = distinct.tolist(), np.bincount(at + 1)[1:]
        kind, given = self.how.get("type"), dict(self.how)
        dated = sum(compress(sizes, map(cell.DATE.fullmatch, cells)))
        if kind == "date" or (not (kind or self.is_target) and dated > sizes.sum() / 2):
            guess, found = "date", as_instants(to_dates(cells, self))
        else:
            guess, found = "number", to_numbers(cells, self)
        known = ~np.isnan(found)
        odd = [place for place in np.flatnonzero(~known) if not cell.is_gap(cells[place])]
        read, strays, kinds = sizes[known].sum(), sizes[odd].sum(), len(np.unique(found[known]))
        if kind or kinds > FEW_VALUES:  # The same few words, such as "<2.5", may be frequent.
            fits = bool(kind or strays <= read / 4 or len(odd) <= kinds / 4)
        else:
            allowed = max(read / 50, 1) if read >= 10 else 0
            fits = known.all() if self.is_target else read and strays <= allowed
        examples = listing(quote(cells[place]) for place in odd[:3])
        if odd and not read and self.is_named:
            raise InputError(f"it holds no {kind}, only text like {examples}. Correct --type.")
        if odd and fits and self.is_target and not self.is_named:
            raise InputError(
                f"it has {examples} in {count(strays, 'row')} among its numbers, and to leave such "
                "rows out could bias the answer. Write a number for each. If they are gaps, name "
                "them with --missing, or add --type COLUMN=number."
            )
        if not fits:
            self.how, self.notes = given, []
            self.take_labels(text)
        elif guess == "date":
            self._take_dates(np.append(found, np.datetime64("NaT", "us"))[at])
        else:
            if not kind and kinds < known.sum():
                self._ask_about_twins(distinct[known], found[known], kinds <= min(read / 2, 20))
            self._take_numbers(np.append(found, np.nan)[at])
        if odd and (fits or read > strays):
            self.strays = text[np.isin(at, odd)]
            self.notes.append(
                f"has {count(strays, 'cell')} that cannot be read as a {guess}, such as {examples} "
                f"on line {self.strays.index[0]}{' and below' if strays > 1 else ''}, "
                + ("taken as missing." if fits else "so all its values are taken as labels.")
                + " Mend the file, or settle it with --type or --missing."
            )

    def _ask_about_twins(self, cells: pd.Index, numbers: np.ndarray, are_few: bool) -> None:
        """01 beside 1, or the classes 1.1 and 1.10, may be different codes."""
        is_twin = pd.Series(numbers).duplicated(keep=False).to_numpy()
        pattern = r"0\d+|\d+\.\d*[1-9]0+" if self.is_target and are_few else r"0\d+"
        if len(padded := numbers[is_twin & cells.str.fullmatch(pattern)]):
            raise InputError(
                f"it has {listing(map(quote, cells[numbers == padded[0]]))}, which may be one "
                "number or different codes. Say which with --type COLUMN=number or COLUMN=label."
            )

    def take_labels(self, text: pd.Series) -> None:
        """``YES`` is ``Yes``, unless the column's letter case has a meaning, as in ``AaBb``."""
        counts = {} if "type" in self.how else text.value_counts().to_dict()
        forms = defaultdict(list)
        for label in counts:
            forms[spelling(label)].append(label)
        twins = {key: labels for key, labels in forms.items() if len(labels) > 1}
        has_meaning = any(
            (len(key) <= 2 and key != "no")
            or any(x[1:] not in (x[1:].lower(), x[1:].upper(), x.title()[1:]) for x in labels[1:])
            for key, labels in twins.items()
        )
        if has_meaning and self.is_target:
            raise InputError(
                f"it has {listing(map(quote, next(iter(twins.values()))))}, which may be one "
                "class. If so, mend the file. If not, add --type COLUMN=label."
            )
        merged = {odd: usual for usual, *odds in twins.values() for odd in odds if not has_meaning}
        if merged:
            pairs = listing((f"{quote(odd)} as {quote(same)}" for odd, same in merged.items()), 3)
            self.notes.append(f"is read with {pairs}. If they differ: --type COLUMN=label.")
            text = text.mask(text.isin(merged), text.map(merged))
        self.how |= {"type": "label"}
        self.values = text
        if "levels" in self.how:
            levels = dict.fromkeys([*self.how["levels"], *text.dropna().unique()])
            self.values = pd.Categorical(text, list(levels), ordered=True)
