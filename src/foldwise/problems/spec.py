"""How a problem is described and checked."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from itertools import combinations
from pathlib import PurePath
from typing import Any

from foldwise.data.reading.options import ReadOptions
from foldwise.entries import (
    canonical,
    check_keys,
    describe,
    file_name,
    mapping,
    real,
    typed,
    whole,
)
from foldwise.errors import InputError
from foldwise.wording import nearest

_OPTIONS = {
    "rectangle": ("noise_features",),
    "circle": ("centre", "radius", "noise_features"),
    "triangle": ("noise_features",),
    "polygon": ("corners", "noise_features"),
    "gaussians": ("features", "noise_features"),
}
_LINEAR = ("features", "noise", "classes", "noise_features")
# These have no oracle.
_STANDARD = {
    "linear": _LINEAR,
    "grouped": (*_LINEAR, "groups", "correlation"),
    "autocorrelated": (*_LINEAR, "correlation"),
    "friedman": ("noise", "noise_features"),
    "waveform": ("noise_features",),
}
# The tables that scikit-learn bundles: their features and classes.
BUNDLED = {
    "breast_cancer": (30, 2),
    "diabetes": (10, 0),
    "digits": (64, 10),
    "iris": (4, 3),
    "wine": (13, 3),
}
_BUILT_IN = _OPTIONS | _STANDARD | dict.fromkeys(BUNDLED, ())
_OF_CODE = ("params", "task", "time")
_OF_A_TABLE = (
    *("target", "group", "drop", "keep", "duplicates", "independent", "task"),
    *(option.name for option in fields(ReadOptions)),
)
_DEFAULTS = {"noise_features": 0, "params": {}, "noise": 1.0, "classes": 0}
_FEATURES = dict.fromkeys(_OPTIONS, 2) | dict.fromkeys(_STANDARD, 5) | {"waveform": 21}
_FEATURES |= {name: features for name, (features, _) in BUNDLED.items()}
GROUPS = 20
_FEWEST_ROWS_LEFT = 30
_MOST_FEATURES = 1000
_MOST_CORNERS = 200
# Only running a file would tell. The guess sizes batches, and changes no number.
_FEATURES_OF_A_FILE = 20
# Shapes may overhang the unit square, but far larger ones would cost the areas their digits.
_REACH = 100

Point = list[float]


@dataclass(frozen=True)
class ProblemSpec:
    """A built-in name or the path of a file, with the options that are not defaults."""

    name: str
    options: Mapping[str, Any]

    @property
    def is_file(self) -> bool:
        return self.name not in _BUILT_IN

    @property
    def is_code(self) -> bool:
        return self.name.endswith(".py")

    @property
    def is_table(self) -> bool:
        return self.name in BUNDLED or (self.is_file and not self.is_code)

    @property
    def may_have_oracle(self) -> bool:
        """Whether it can have an oracle. Of a Python file, only running it tells."""
        return self.name in _OPTIONS or self.is_code

    @property
    def features(self) -> int:
        """How many features a built-in problem has, noise included. For a file it is a guess."""
        if self.is_file:
            return _FEATURES_OF_A_FILE
        informative = self.options.get("features", _FEATURES[self.name])
        return int(informative + self.options.get("noise_features", 0))

    @property
    def text(self) -> str:
        """The whole description as one string, which `read_problem` reads back."""
        return canonical({"name": self.name, **self.options}) if self.options else self.name

    @property
    def label(self) -> str:
        shown = {key: value for key, value in self.options.items() if key != "params"}
        return describe(PurePath(self.name).stem, self.options.get("params", {}) | shown)

    @property
    def key(self) -> str:
        """A name for files. It also seeds the data, so it leaves out a file's folder."""
        return file_name(PurePath(self.name).name, self.options)


def read_problem(entry: Any) -> ProblemSpec:
    """The problem of a name, a Python file, a table, or a mapping with a name and options."""
    if isinstance(entry, str) and entry.startswith('{"'):
        # JSON has made all keys text, the numbers among them too.
        entry = json.loads(entry, object_hook=lambda raw: {typed(k): v for k, v in raw.items()})
    if not isinstance(entry, Mapping):
        entry = {"name": entry}
    name = entry.get("name")
    name = os.fspath(name) if isinstance(name, PurePath) else name
    if not isinstance(name, str) or not (name in _BUILT_IN or PurePath(name).suffix):
        raise InputError(
            f"Unknown problem {name!r}: choose {', '.join(_BUILT_IN)}, or give the path of a .py "
            f"file or of a table.{nearest(name, _BUILT_IN)}"
        )
    known = _BUILT_IN.get(name, _OF_CODE if name.endswith(".py") else _OF_A_TABLE)
    check_keys(entry, ("name", *known, "label"), f"The problem {name}")
    if name == "polygon" and "corners" not in entry:
        raise InputError("A polygon needs corners: {name: polygon, corners: [[x, y], ...]}.")
    if name in _BUILT_IN:
        options = {key: _READERS[key](typed(entry[key])) for key in known if key in entry}
    else:
        options = {key: entry.get(key) for key in known} | {"params": mapping(entry, "params")}
        for key, allowed in _CHOICES.items():
            if options.get(key) not in (None, *allowed):
                choices = " or ".join(map(str, allowed))
                raise InputError(f"{key} is {options[key]!r}: give {choices}.")
    defaults = _DEFAULTS | {"features": _FEATURES.get(name)}
    return ProblemSpec(name, {k: v for k, v in options.items() if v != defaults.get(k)})


def check_rows_left(name: str, rows: int, n_train: int) -> None:
    """A table's models are scored on the rows that are not drawn."""
    if n_train > (most := rows - _FEWEST_ROWS_LEFT):
        cure = f"lower n_train to {most:,} or less" if most > 1 else "use a larger table"
        raise InputError(
            f"n_train is {n_train:,}, which leaves too few rows of {name} to score a model on. "
            f"At least {_FEWEST_ROWS_LEFT} must be left: {cure}."
        )


def _point(name: str, value: Any) -> Point:
    if isinstance(value, str | Mapping) or not hasattr(value, "__len__") or len(value) != 2:
        raise InputError(f"{name} is {value!r}: give a point as [x, y].")
    return [real(f"A coordinate of {name}", part, -_REACH, _REACH) for part in value]


def _corners(value: Any) -> list[Point]:
    listed = hasattr(value, "__len__") and not isinstance(value, str | Mapping)
    corners = [_point("a corner", corner) for corner in value] if listed else []
    # A ring may repeat its first corner at the end.
    corners = [corner for at, corner in enumerate(corners) if corner != corners[at - 1]]
    if not 3 <= len(corners) <= _MOST_CORNERS:
        raise InputError(f"corners must list from 3 to {_MOST_CORNERS} different points [x, y].")
    edges = list(zip(corners, corners[1:] + corners[:1], strict=True))
    if not any(_side(*edges[0], corner) for corner in corners):
        raise InputError("The corners lie on one line: give a polygon that has an area.")
    for (i, edge), (j, other) in combinations(enumerate(edges), 2):
        if j - i not in (1, len(edges) - 1) and _meet(*edge, *other):
            raise InputError(
                f"The polygon's edges from {edge[0]} and from {other[0]} meet: "
                "list the corners in their order around the outline."
            )
    return corners


def _side(start: Point, end: Point, point: Point) -> float:
    """Positive if the point is left of the line, and negative if it is right of it."""
    along, across = end[0] - start[0], end[1] - start[1]
    return along * (point[1] - start[1]) - across * (point[0] - start[0])


def _meet(a: Point, b: Point, c: Point, d: Point) -> bool:
    near = all(
        min(a[k], b[k]) <= max(c[k], d[k]) and min(c[k], d[k]) <= max(a[k], b[k]) for k in (0, 1)
    )
    return near and _side(a, b, c) * _side(a, b, d) <= 0 and _side(c, d, a) * _side(c, d, b) <= 0


_READERS: dict[str, Callable[[Any], Any]] = {
    "noise_features": lambda value: whole("noise_features", value, 0, _MOST_FEATURES),
    "features": lambda value: whole("features", value, 1, _MOST_FEATURES),
    "centre": lambda value: _point("centre", value),
    "radius": lambda value: real("radius", value, 1e-6, _REACH),
    "corners": _corners,
    "noise": lambda value: real("noise", value, 0, 1000),
    "classes": lambda value: whole("classes", value, 2, 100),
    "groups": lambda value: whole("groups", value, 2, 1_000_000),
    "correlation": lambda value: real("correlation", value, 0, 0.999),
}
_CHOICES = {
    "task": ("classification", "regression"),
    "time": ("rows",),
    "independent": (True, False),
    "duplicates": ("together", "independent"),
    "decimal": ("point", "comma"),
    "dates": ("dmy", "mdy"),
}
