"""What a user asks of an assessment. Flags, keywords and a data set's keys share these names."""

import math
import os
import shlex
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from foldwise import checks
from foldwise.entries import is_import_path, listed
from foldwise.errors import Doubt, InputError
from foldwise.metrics.catalogue import OF_NUMBERS, check_name, known_name
from foldwise.metrics.requirements import Requirement, read_requirement
from foldwise.wording import nearest

TASKS = ("classification", "regression")
_METHOD_KEYS = (
    *("nested_cv", "repeated", "forward", "blocked", "sites"),
    *("corrected_t", "conservative_z", "wald", "guaranteed_folds", "guaranteed_blocks"),
)
# What a user may call each method, and its key in results.
METHOD_NAMES = {"nested": "nested_cv"} | {key: key for key in _METHOD_KEYS}
# The options that name a column or, in Python, may give a value for each row.
ROLES = ("group", "time", "weight", "by", "fold", "follow_up")
# Those that mean nothing for the scores of folds.
OF_ROWS = (*ROLES, "units", "horizon", "test_set", "positive", "cost", "threshold", "at")
MOST_CANDIDATES = 1000
# Shared among all pairs of the most candidates, it still differs from 1 as a float.
_HIGHEST_LEVEL = 0.999999999


class Steering(NamedTuple):
    """How a search came by its candidates, if earlier scores on the same rows had a say."""

    blind: Collection[str]  # the names of those that no score led to
    steered: int  # how many more settings it tried


@dataclass(frozen=True, kw_only=True)
class Options:
    """An option that is None is settled by the data."""

    interface: Literal["python", "command", "config"] = "python"
    # Columns. In Python, the fold may also be a splitter, a list of splits or a number of folds.
    target: Any = None
    group: Any = None
    time: Any = None
    weight: Any = None
    by: Any = None
    fold: Any = None
    follow_up: Any = None
    drop: Any = ()
    keep: Any = ()
    duplicates: str | None = None
    independent: bool = False
    units: str | None = None  # of a panel: "same" or "new"
    horizon: int | None = None
    # What to measure.
    task: str | None = None
    metric: Any = None
    positive: Any = None
    cost: Any = None
    threshold: float | None = None
    at: float | None = None
    require: Any = ()
    level: float = 0.95
    method: str | None = None
    all_intervals: bool = False
    steering: Steering | None = None  # which `compare` reads from a study
    # How much work to do. ``details`` are what only a page shows.
    quick: bool = False
    details: bool = False
    seed: int = 0
    n_jobs: int = -1
    cache: Any = None  # the folder in which fits are kept

    def __post_init__(self) -> None:
        check_level(self.level)
        checks.count(self.seed, "The seed", 0)
        if self.n_jobs != -1:
            checks.count(self.n_jobs, "The number of jobs (or -1 for all cores)")
        if not isinstance(self.cache, str | os.PathLike | None):
            raise InputError(f"The cache is {self.cache!r}. Give the path of a folder.")
        _check_choice("task", self.task, TASKS)
        _check_choice("method", self.method, METHOD_NAMES)
        for entry in self.metrics:
            if not (callable(entry) or is_import_path(entry)):
                check_name(entry)
        if self.threshold is not None:
            checks.within(self.threshold, "The threshold", -math.inf, math.inf)
        if self.at is not None:
            checks.within(self.at, "The time for the event", 0, math.inf)
        for entry in listed(self.require):
            read_requirement(entry)
        if self.fold is not None and self.method is not None:
            raise InputError(
                f"{self.flag('method', self.method)} makes its own folds. Leave it out, and the "
                "interval will suit the folds that you give."
            )
        self._check_dependence()

    def _check_dependence(self) -> None:
        if self.independent and self.names_dependence:
            raise InputError(
                f"{self.flag('independent')} says that rows have no group or time. Drop one."
            )
        _check_choice("units", self.units, ("same", "new"))
        is_panel = self.group is not None and self.time is not None
        if is_panel and self.units is None:
            raise Doubt(
                "panel",
                "With groups and a time, the rows are a panel. If the model is for the same groups "
                f"later on, add {self.flag('units', 'same')}. If it is for new groups, add "
                f"{self.flag('units', 'new')}.",
            )
        if self.units is not None and not is_panel:
            flag = self.flag("units", self.units)
            raise InputError(f"{flag} is for a panel. Give both the groups and the time.")
        if self.horizon is not None:
            checks.count(self.horizon, "The horizon")
            if self.time is None:
                flag = self.flag("time", "rows")
                raise InputError(f"A horizon needs each row's time. Name it, or add {flag}.")
        if self.time is not None and self.duplicates == "together":
            raise InputError("--time already decides the folds. Leave out --duplicates together.")
        if self.group is not None and self.duplicates == "together":
            raise InputError("--group already decides the folds. Leave out --duplicates together.")

    @property
    def metrics(self) -> list[Any]:
        return listed_metrics(self.metric)

    @property
    def roles(self) -> dict[str, Any]:
        """By their keywords in Python."""
        return {in_python(role): getattr(self, role) for role in ROLES}

    @property
    def requirements(self) -> list[Requirement]:
        return list(map(read_requirement, listed(self.require)))

    @property
    def names_dependence(self) -> bool:
        return self.group is not None or self.time is not None

    @property
    def names_a_metric(self) -> bool:
        return bool(self.metrics) or self.cost is not None

    @property
    def implies_classes(self) -> bool | None:
        """Whether what is asked for is about classes or about numbers, if it shows either."""
        for entry in self.metrics:
            if isinstance(entry, str) and (name := known_name(entry)):
                return name not in OF_NUMBERS
        return None if self.positive is self.cost is self.threshold is None else True

    def flag(self, name: str, value: Any = True) -> str:
        """An option as this user would write it, for messages."""
        if self.interface == "command":
            return as_flag(name) + ("" if value is True else f" {shlex.quote(str(value))}")
        if self.interface == "config":
            return f"{name}: true" if value is True else f"{name}: {value!r}"
        if name == "drop":
            return f"X.drop(columns={value!r})"
        return f"{in_python(name)}={value!r}"

    def flags(self, name: str, values: list[str]) -> str:
        """An option that may be repeated."""
        if self.interface == "command":
            return " ".join(self.flag(name, value) for value in values)
        return self.flag(name, values)


def as_flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def in_python(name: str) -> str:
    """An option's keyword, which is scikit-learn's where that has one."""
    return {"group": "groups", "weight": "weights", "fold": "cv"}.get(name, name)


def listed_metrics(metric: Any) -> list[Any]:
    """From none, one, a list, or names with commas between."""
    metrics = []
    for entry in metric if isinstance(metric, list | tuple) else [metric]:
        if isinstance(entry, str):
            metrics += entry.replace(" ", "").split(",")
        elif entry is not None:
            metrics.append(entry)
    return metrics


def check_level(level: Any) -> float:
    if checks.between(level, "The level, as a fraction,", 0, 1) > _HIGHEST_LEVEL:
        raise InputError(f"The level is too near 1 to compute. Give at most {_HIGHEST_LEVEL}.")
    return float(level)


def check_candidates(names: Collection[Any]) -> None:
    if not 0 < len(names) <= MOST_CANDIDATES:
        raise InputError(f"There are {len(names):,} candidates. Give 1 to {MOST_CANDIDATES:,}.")
    if len(set(map(str, names))) < len(names):
        raise InputError("Two candidates have the same name. Rename one.")


def _check_choice(name: str, value: Any, known: Collection[str]) -> None:
    if value not in (None, *known):
        hint = nearest(value, known)
        raise InputError(f"Unknown {name} {value!r}: choose {', '.join(known)}.{hint}")
