"""A feature in SQL, whether the database holds it in a type of its own or as text."""

from bisect import bisect_right
from collections.abc import Iterable

import numpy as np

from foldwise.meanings import to_years
from foldwise.tree.dialects import STANDARD, Dialect
from foldwise.tree.features import plain_value
from foldwise.tree.matching import Meaning

_ASCII_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}


def double(value: float) -> str:
    """With an exponent, which in most engines makes it a double and no decimal."""
    text = repr(float(value))
    return text if "e" in text else f"{text.removesuffix('.0')}e0"


def sql_column(meaning: Meaning, dialect: Dialect) -> "Numbers":
    levels = list(map(plain_value, meaning.feature.levels or []))
    if meaning.kind == "date" or meaning.reading.get("time") == "hours":
        return Instants(meaning, dialect)
    if all(type(x) in (int, float) and abs(x) < 2**53 for x in levels):
        return Numbers(meaning, dialect)
    return Labels(meaning, dialect)


class Numbers:
    """Measurements, and categories that are numbers. No test holds for a gap."""

    def __init__(self, meaning: Meaning, dialect: Dialect) -> None:
        self.meaning, self.dialect = meaning, dialect
        self.name = dialect.name(meaning.feature.name)
        self.text = f"LOWER(TRIM({dialect.to_text(self.name)}))"
        gaps = ["", "-", ".", "na", "nan", *map(str.lower, meaning.gaps)]
        self.is_written_gap = f"{self.text} IN ({self._texts(gaps)})"
        self.value, self.faults = self._value()

    def _value(self) -> tuple[str, list[str]]:
        """The value, which is NULL for a gap; and tests for a value that would be misread."""
        meaning, bare, faults = self.meaning, self.text, []
        changes = {meaning.unit.lower(): ""} if meaning.unit else {}
        if set(meaning.cuts) == {0.5}:
            changes |= {"true": "1", "false": "0"}
        if meaning.reading.get("grouped"):
            changes |= dict.fromkeys(" '", "")
        for old, new in changes.items():
            bare = f"REPLACE({bare}, {self.dialect.text(old)}, '{new}')"
        if meaning.reading.get("decimal") == "comma":
            if meaning.reading.get("grouped"):
                faults.append(f"TRIM({bare}) LIKE '%.___' AND {bare} NOT LIKE '%,%'")
                bare = f"CASE WHEN {bare} LIKE '%,%' THEN REPLACE({bare}, '.', '') ELSE {bare} END"
            bare = f"REPLACE({bare}, ',', '.')"
        elif meaning.reading.get("grouped"):
            faults.append(f"({bare} LIKE '%,_' OR {bare} LIKE '%,__')")
            bare = f"REPLACE({bare}, ',', '')"
        number = self.dialect.to_double(self.name if bare == self.text else f"TRIM({bare})")
        for code in meaning.gap_numbers:
            number = f"NULLIF({number}, {double(code)})"
        faults += [self._has_others(f"TRIM({bare})", "0123456789.e+-"), f"{bare} LIKE '%.%.%'"]
        faults.append(f"{bare} LIKE '%_-%' AND {bare} NOT LIKE '%e-%'")
        return f"CASE WHEN {self.is_written_gap} THEN NULL ELSE {number} END", faults

    def misread(self) -> str | None:
        """A test for a value that the engine would take for another."""
        return f"NOT {self.is_written_gap} AND ({' OR '.join(self.faults)})"

    def is_gap(self, holds: bool = True) -> str:
        return f"{self.value} IS {'NULL' if holds else 'NOT NULL'}"

    def is_low(self, threshold: float, holds: bool) -> str:
        return f"{self.value} {'<=' if holds else '>'} {double(threshold)}"

    def is_among(self, codes: Iterable[int], holds: bool = True) -> str:
        levels = self.meaning.feature.levels or []
        listed = ", ".join(double(levels[code]) for code in codes)
        return f"{self.value} {'IN' if holds else 'NOT IN'} ({listed})"

    def _has_others(self, text: str, allowed: str) -> str:
        return self.dialect.has_others.format(text=text, allowed=allowed)

    def _texts(self, texts: Iterable[str]) -> str:
        return ", ".join(map(self.dialect.text, dict.fromkeys(texts)))


class Instants(Numbers):
    """Dates and clock times. Every engine writes them as text that sorts in their order."""

    def _value(self) -> tuple[str, list[str]]:
        text = f"REPLACE({self.text}, 't', ' ')"
        shape = "____-__-__%" if self.meaning.kind == "date" else "__:__%"
        if self.meaning.reading.get("clock") == "minutes":  # 45:10 would sort among the hours.
            shape = "__:__:__%"
        in_utc = f"REPLACE(REPLACE({text}, '+00', ''), 'z', '')"
        faults = [f"{text} NOT LIKE '{shape}'", f"{text} LIKE '%:%-%'"]
        faults.append(self._has_others(in_utc, "0123456789:. -"))
        return f"CASE WHEN {self.is_written_gap} THEN NULL ELSE {text} END", faults

    def is_low(self, threshold: float, holds: bool) -> str:
        first_above = self._first_date(threshold) if self.meaning.kind == "date" else None
        cut = self.dialect.text(first_above or self._first_time(threshold))
        return f"{self.dialect.exact.format(self.value)} {'<' if holds else '>='} {cut}"

    def _first_date(self, threshold: float) -> str:
        def years(microseconds: int) -> float:
            return to_years(np.array([microseconds], "datetime64[us]"), self.meaning.timed)[0]

        instants = range(-(2**56), 2**58)  # from before the year 1 to after 9999
        first = np.datetime64(instants[bisect_right(instants, threshold, key=years)], "us")
        day, _, time = np.datetime_as_string(first, "auto").partition("T")
        return f"{day} {time.rstrip('0') if '.' in time else time}".strip()

    def _first_time(self, threshold: float) -> str:
        def hours(seconds: int) -> float:
            return seconds // 3600 + seconds // 60 % 60 / 60 + seconds % 60 / 3600

        first = bisect_right(range(100 * 3600), threshold, key=hours)
        return f"{first // 3600:02}:{first // 60 % 60:02}:{first % 60:02}".removesuffix(":00")


class Labels(Numbers):
    """Text and booleans. For a tree of a file, letter case and padding are only spelling."""

    def _value(self) -> tuple[str, list[str]]:
        meaning, levels = self.meaning, self.meaning.feature.levels or []
        are_truths = all(isinstance(level, bool | np.bool_) for level in levels)
        self._is_loose = bool(are_truths or meaning.reading) and all(meaning.keys)
        text = self.text if self._is_loose else self.dialect.to_text(self.name)
        named = {text for code in range(len(levels)) for text in self._spellings(code)}
        gaps = ["", "NA"] if meaning.feature.had_missing and not meaning.reading else [""]
        gaps = [gap.lower() if self._is_loose else gap for gap in gaps + meaning.gaps]
        self._gaps = [gap for gap in gaps if gap not in named]
        return self.dialect.exact.format(text), []

    def _spellings(self, code: int) -> list[str]:
        level, keys = (
            str((self.meaning.feature.levels or [])[code]),
            sorted(self.meaning.keys[code]),
        )
        if not self._is_loose:
            keys = [key for key in keys if key == level or key.isdecimal()]
        # A database may hold 1 as a double, and SQLite's LOWER knows only ASCII.
        keys += [f"{key}.0" for key in keys if key.isdecimal()]
        spellings = self.meaning.reading.get("spellings", {}).items()
        texts = [level, *(cell for cell, label in spellings if label == level)]
        if not self._is_loose:
            return texts + keys
        texts = [x for text in texts for x in (text.strip(" "), text.strip())]
        cases = [x for text in texts for x in (text.lower(), text, text.upper())]
        return [text.translate(_ASCII_LOWER) for text in cases + keys]

    def misread(self) -> str | None:
        """Standard SQL can name no collation, so it tests the column's own."""
        if self.dialect is not STANDARD:
            return None
        text, name = self.dialect.to_text(self.name), self.meaning.feature.name
        test = f"{text} || 'a' IN ({text} || 'A', {text} || 'á')"
        if name in (self.meaning.feature.levels or []):
            return test
        return f"{test} OR {text} = {self.dialect.text(name)}"  # SQLite, where it is no column

    def is_gap(self, holds: bool = True) -> str:
        test = f"{self.name} IS NULL"
        if self._gaps:
            test += f" OR {self.value} IN ({self._texts(self._gaps)})"
        return f"({test})" if holds else f"NOT ({test})"

    def is_among(self, codes: Iterable[int], holds: bool = True) -> str:
        texts = [text for code in codes for text in self._spellings(code)]
        if holds:
            return f"{self.value} IN ({self._texts(texts)})"
        return f"{self.value} NOT IN ({self._texts(texts + self._gaps)})"
