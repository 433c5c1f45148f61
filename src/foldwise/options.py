"""What a user asks of an assessment. Flags, keywords and a data set's keys share these names."""

import shlex
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

from foldwise import checks
from foldwise.entries import is_import_path
from foldwise.errors import InputError
from foldwise.metrics.catalogue import OF_NUMBERS, own_name
from foldwise.wording import nearest

TASKS = ("classification", "regression")
_METHOD_KEYS = (
    *("nested_cv", "repeated", "forward", "blocked"),
    *("corrected_t", "conservative_z", "wald", "guaranteed_folds", "guaranteed_blocks"),
)
# What a user may call each method, and its key in results.
METHOD_NAMES = {"nested": "nested_cv"} | {key: key for key in _METHOD_KEYS}
_MOST_CANDIDATES = 1000
# Shared among all pairs of the most candidates, it still differs from 1 as a float.
_HIGHEST_LEVEL = 0.999999999


@dataclass(frozen=True, kw_only=True)
class Options:
    """An option that is None is settled by the data."""

    interface: Literal["python", "command", "config"] = "python"
    # Columns. In Python, the group and the time may also be a value for each row.
    target: Any = None
    group: Any = None
    time: Any = None
    drop: Any = ()
    keep: Any = ()
    duplicates: str | None = None
    independent: bool = False
    # What to measure.
    task: str | None = None
    metric: Any = None
    positive: Any = None
    cost: Any = None
    level: float = 0.95
    method: str | None = None
    all_intervals: bool = False
    # How much work to do. ``details`` are what only a page shows.
    quick: bool = False
    details: bool = False
    seed: int = 0
    n_jobs: int = -1

    def __post_init__(self) -> None:
        check_level(self.level)
        checks.count(self.seed, "The seed", 0)
        if self.n_jobs != -1:
            checks.count(self.n_jobs, "The number of jobs (or -1 for all cores)")
        _check_choice("task", self.task, TASKS)
        _check_choice("method", self.method, METHOD_NAMES)
        for entry in self.metrics:
            if not (callable(entry) or is_import_path(entry)):
                own_name(entry)
        if self.independent and self.names_dependence:
            raise InputError(
                f"{self.flag('independent')} says that rows have no group or time. Drop one."
            )
        if self.time is not None and (self.group is not None or self.duplicates == "together"):
            raise InputError(
                "Groups and time cannot both decide the folds. Give the groups to predict for new "
                "groups, or the time to predict the same groups later. Rows may share a time."
            )
        if self.group is not None and self.duplicates == "together":
            raise InputError("--group already decides the folds. Leave out --duplicates together.")

    @property
    def metrics(self) -> list[Any]:
        return listed_metrics(self.metric)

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
            if isinstance(entry, str) and not is_import_path(entry):
                return own_name(entry) not in OF_NUMBERS
        return None if self.positive is None and self.cost is None else True

    def flag(self, name: str, value: Any = True) -> str:
        """An option as this user would write it, for messages."""
        if self.interface == "command":
            return f"--{name}" if value is True else f"--{name} {shlex.quote(str(value))}"
        if self.interface == "config":
            return f"{name}: true" if value is True else f"{name}: {value!r}"
        if name == "drop":
            return f"X.drop(columns={value!r})"
        return f"{'groups' if name == 'group' else name}={value!r}"

    def flags(self, name: str, values: list[str]) -> str:
        """An option that may be repeated."""
        if self.interface == "command":
            return " ".join(self.flag(name, value) for value in values)
        return self.flag(name, values)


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
    if not 0 < len(names) <= _MOST_CANDIDATES:
        raise InputError(f"There are {len(names):,} candidates. Give 1 to {_MOST_CANDIDATES:,}.")
    if len(set(map(str, names))) < len(names):
        raise InputError("Two candidates have the same name. Rename one.")


def _check_choice(name: str, value: Any, known: Collection[str]) -> None:
    if value not in (None, *known):
        hint = nearest(value, known)
        raise InputError(f"Unknown {name} {value!r}: choose {', '.join(known)}.{hint}")
