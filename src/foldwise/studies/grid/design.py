"""From a study's entry in the config to its settings."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any, TypeVar

from foldwise.entries import listed, under
from foldwise.errors import InputError
from foldwise.experiments.estimator_spec import EstimatorSpec, read_estimator
from foldwise.experiments.setting import Setting
from foldwise.learners.catalogue import Learner, read_learner
from foldwise.problems.spec import ProblemSpec, read_problem

_MOST_POINTS = 5000
_DEFAULTS = {"p": 0.1, "n_train": 200, "n_test": 200, "learner": "tree"}
_NUMBERS = ("p", "n_train", "n_test", "folds", "experiments")
# How many lists deep one value of these options is.
_DEPTHS = {"centre": 1, "corners": 2, "drop": 1, "keep": 1, "missing": 1, "command": 1}

Spec = TypeVar("Spec", Learner, ProblemSpec, EstimatorSpec)


@dataclass(frozen=True)
class GridPoint:
    """One row of a study's results."""

    setting: Setting
    learner: Learner
    folds: int
    experiments: int
    problem_label: str
    learner_label: str

    @property
    def name(self) -> str:
        """Points with one name are the same experiments, or the first few of them."""
        return f"{self.setting.name}_folds{self.folds}_{self.learner.key}"


def read_study(key: str, entry: Mapping[str, Any]) -> list[GridPoint]:
    """The product of the entry's lists, with the learners innermost. ``key`` is for messages."""
    entry = {**_DEFAULTS, **entry}
    with under(f"{key}.problem"):
        problems = _labelled(entry["problem"], _combinations, read_problem)
    with under(f"{key}.learner"):
        learners = _labelled(entry["learner"], _learner_entries, read_learner)
    numbers = [list(dict.fromkeys(listed(entry[name]))) for name in _NUMBERS]
    points = []
    with under(key):
        _check_count([problems, *numbers, learners])
        for problem, p, n_train, n_test, folds, experiments in product(problems, *numbers):
            setting = Setting(problems[problem].text, p, n_train, n_test)
            setting.check_folds(folds)
            points += [
                GridPoint(setting, learner, folds, experiments, problem, label)
                for label, learner in learners.items()
            ]
    return points


def read_estimators(entries: Any) -> dict[str, EstimatorSpec]:
    """The estimators that the entries stand for, by label."""
    return _labelled(entries, _combinations, read_estimator)


def _labelled(
    entries: Any, expand: Callable[[Mapping[str, Any]], Iterator[Any]], read: Callable[[Any], Spec]
) -> dict[str, Spec]:
    found: dict[str, Spec] = {}
    by_key: dict[str, Spec] = {}
    for entry in listed(entries):
        entry = entry if isinstance(entry, Mapping) else {"name": entry}
        for spec in map(read, expand(entry)):
            label = spec.label if entry.get("label") is None else str(entry["label"])
            if found.setdefault(label, spec) != spec:
                raise InputError(f"two entries are called {label!r}: give each a label of its own.")
            if by_key.setdefault(spec.key, spec) != spec:
                raise InputError(f"{spec.name} has the name of another file: rename one of them.")
    if not found:
        raise InputError("the list is empty: give at least one entry.")
    return found


def _learner_entries(entry: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Only the tree's params are expanded: for other learners a list may be a single value."""
    for single in _combinations(entry):
        if single.get("name") == "tree" and isinstance(single.get("params"), Mapping):
            yield from (single | {"params": params} for params in _combinations(single["params"]))
        else:
            yield single


def _combinations(entry: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    choices = [
        value if key not in ("params", "grid") and _depth(value) > _DEPTHS.get(key, 0) else [value]
        for key, value in entry.items()
    ]
    _check_count(choices)
    return (dict(zip(entry, values, strict=True)) for values in product(*choices))


def _depth(value: Any) -> int:
    return 1 + _depth(value[0]) if isinstance(value, list) and value else 0


def _check_count(lists: list[Any]) -> None:
    if (count := prod(map(len, lists))) > _MOST_POINTS:
        raise InputError(
            f"the lists make {count:,} settings, and the limit is {_MOST_POINTS:,}: "
            "shorten them, or split the study."
        )
