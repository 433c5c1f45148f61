"""How an error estimator is described and checked."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from foldwise.entries import (
    check_keys,
    describe,
    file_name,
    is_import_path,
    mapping,
    real,
    typed,
    whole,
)
from foldwise.errors import InputError
from foldwise.options import METHOD_NAMES
from foldwise.wording import nearest

_MOST_REPEATS = 10_000
_BOOTSTRAP = {"samples": 100, "groups": True}
# Each estimator's options, with their defaults.
_OPTIONS: dict[str, dict[str, Any]] = {
    "resubstitution": {},
    "holdout": {"test_share": 1 / 3, "repeats": 1, "stratified": False, "groups": True},
    "kfold": {"folds": 10, "repeats": 1, "stratified": False, "groups": True},
    "loo": {"groups": True},
    "bootstrap632": _BOOTSTRAP,
    "bootstrap632plus": _BOOTSTRAP,
    **{name: {"quick": False, "groups": True} for name in ("assess", *METHOD_NAMES)},
}
# Roughly how many fits an interval takes. It sizes batches, and changes no number.
_INTERVAL_FITS = {"nested": 150, "nested_cv": 150, "conservative_z": 105, "resubstitution": 0}


@dataclass(frozen=True)
class EstimatorSpec:
    """A built-in name or an import path, with the options that were given."""

    name: str
    changes: Mapping[str, Any]

    @property
    def is_own(self) -> bool:
        return self.name not in _OPTIONS

    @property
    def is_interval(self) -> bool:
        """Whether it is one of the methods of `foldwise.assess`."""
        return self.name in ("assess", *METHOD_NAMES)

    @property
    def options(self) -> dict[str, Any]:
        return {**_OPTIONS.get(self.name, {}), **self.changes}

    @property
    def label(self) -> str:
        return describe(self.name, self.changes.get("params", self.changes))

    @property
    def key(self) -> str:
        return file_name(self.name, self.changes)

    def described(self, folds: int) -> dict[str, Any]:
        """As `read_estimator` takes it, in a study with so many ``folds``."""
        return {
            "name": self.name,
            **({"folds": folds} if self.name == "kfold" else {}),
            **self.changes,
        }

    def fits(self, n: int) -> int:
        """A rough count."""
        options = self.options
        if self.name in ("holdout", "kfold", "bootstrap632", "bootstrap632plus"):
            return math.prod(options.get(key, 1) for key in ("folds", "repeats", "samples"))
        return n if self.name == "loo" else _INTERVAL_FITS.get(self.name, 30)


def read_estimator(entry: Any) -> EstimatorSpec:
    """From a name, an import path, or a mapping with a name and options."""
    entry = entry if isinstance(entry, Mapping) else {"name": entry}
    name = entry.get("name")
    if is_import_path(name) and all(map(str.isidentifier, str(name).split("."))):
        check_keys(entry, ("name", "params", "label"), f"The estimator {name}")
        params = mapping(entry, "params")
        return EstimatorSpec(str(name), {"params": params} if params else {})
    if not isinstance(name, str) or name not in _OPTIONS:
        raise InputError(
            f"Unknown estimator {name!r}: choose {', '.join(_OPTIONS)}, or give the import path "
            f"of a function.{nearest(name, _OPTIONS)}"
        )
    check_keys(entry, ("name", *_OPTIONS[name], "label"), f"The estimator {name}")
    given = (key for key in _OPTIONS[name] if key in entry)
    return EstimatorSpec(name, {key: _READERS[key](key, typed(entry[key])) for key in given})


def _flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} is {value!r}: give true or false.")
    return value


_READERS: dict[str, Callable[[str, Any], Any]] = {
    "folds": partial(whole, least=2, most=1_000_000),
    "test_share": partial(real, least=0.001, most=0.999),
    **dict.fromkeys(("repeats", "samples"), partial(whole, least=1, most=_MOST_REPEATS)),
    **dict.fromkeys(("stratified", "groups", "quick"), _flag),
}
