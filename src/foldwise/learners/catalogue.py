"""The named learners, and how any learner is described."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import prod
from typing import Any

from foldwise.entries import check_keys, describe, file_name, mapping, typed
from foldwise.errors import InputError
from foldwise.learners.command import Command, read_command
from foldwise.tree.options import TREE_OPTIONS, TreeOptions
from foldwise.wording import nearest

_MOST_CANDIDATES = 10_000


@dataclass(frozen=True)
class Recipe:
    """A grid lists its smoothest model first, which wins ties as the tree's largest α does."""

    path: str
    params: Mapping[str, Any] = field(default_factory=dict)
    grid: Mapping[str, list[Any]] = field(default_factory=dict)
    standardise: bool = False


_PENALISED = {"penalise_levels": True}
CATALOGUE = {
    "tree": Recipe("foldwise.CVTreeClassifier", _PENALISED),
    "svm": Recipe("sklearn.svm.SVC", {}, {"C": [1, 10, 100], "gamma": ["scale", 2]}, True),
    "mlp": Recipe(
        "sklearn.neural_network.MLPClassifier",
        {"hidden_layer_sizes": [16], "solver": "lbfgs", "max_iter": 60},
        {"alpha": [1, 0.1]},
        True,
    ),
    "knn": Recipe(
        "sklearn.neighbors.KNeighborsClassifier",
        {},
        {"n_neighbors": [25, 15, 9, 5, 1]},
        True,
    ),
    "logistic": Recipe("sklearn.linear_model.LogisticRegression", {}, {"C": [0.1, 10]}, True),
    "forest": Recipe("sklearn.ensemble.RandomForestClassifier", {}, {"min_samples_leaf": [5, 1]}),
}
# What each name stands for where the target is a quantity.
_REGRESSORS = {
    "tree": Recipe("foldwise.tree.estimator.CVTreeRegressor", _PENALISED),
    "svm": replace(CATALOGUE["svm"], path="sklearn.svm.SVR"),
    "mlp": replace(CATALOGUE["mlp"], path="sklearn.neural_network.MLPRegressor"),
    "knn": replace(CATALOGUE["knn"], path="sklearn.neighbors.KNeighborsRegressor"),
    "logistic": Recipe("sklearn.linear_model.Ridge", {}, {"alpha": [100, 10, 0.1]}, True),
    "forest": replace(CATALOGUE["forest"], path="sklearn.ensemble.RandomForestRegressor"),
}
# And where it is the time to an event. A light ridge lets Cox's model take a label's indicators.
OF_SURVIVAL = {
    "tree": Recipe("foldwise.tree.survival.CVTreeSurvival", _PENALISED),
    "cox": Recipe(
        "sksurv.linear_model.CoxPHSurvivalAnalysis", {"alpha": 1.0, "ties": "efron"}, {}, True
    ),
}
NAMES = tuple(CATALOGUE | OF_SURVIVAL)


@dataclass(frozen=True)
class Learner:
    """A name in the catalogue, an import path, a model or a `Command`, with the user's settings."""

    name: Any
    params: Mapping[str, Any] = field(default_factory=dict)
    # None leaves the recipe's grid in place.
    grid: Mapping[str, list[Any]] | None = None
    regresses: bool = False  # whether a name in the catalogue stands for its regressor
    survives: bool = False  # or for its model of the time to an event

    @property
    def is_named(self) -> bool:
        return isinstance(self.name, str) and self.name in NAMES

    @property
    def is_tree(self) -> bool:
        return isinstance(self.name, str) and self.name == "tree"

    @property
    def is_command(self) -> bool:
        return isinstance(self.name, Command)

    @property
    def is_plain(self) -> bool:
        """Whether it is a name in the catalogue with no changes, and so known to work."""
        return self in map(Learner, CATALOGUE)

    @property
    def is_batched(self) -> bool:
        """Whether a study can fit it to many splits at once."""
        return self.is_tree or replace(self, regresses=False) in (LINEAR, NEAREST)

    @property
    def recipe(self) -> Recipe:
        if isinstance(self.name, str):
            plain = _REGRESSORS if self.regresses else CATALOGUE
            recipes = plain | OF_SURVIVAL if self.survives else OF_SURVIVAL | plain
            return recipes.get(self.name, Recipe(self.name))
        return Recipe(getattr(self.name, "__name__", type(self.name).__name__))

    @property
    def label(self) -> str:
        if self.is_command:
            return self.name.label
        name = self.name if isinstance(self.name, str) else self.recipe.path
        return describe(name, {**self.params, **(self.grid or {})} or self._changes())

    @property
    def key(self) -> str:
        if self.is_command:
            return file_name(self.label, {"command": self.name.words})
        return file_name(self.name, self._changes())

    def search_grid(self, rows: int) -> dict[str, list[Any]]:
        """The grid for fits to ``rows`` points. A fixed parameter leaves the recipe's grid."""
        if self.grid is not None:
            return dict(self.grid)
        grid = {key: values for key, values in self.recipe.grid.items() if key not in self.params}
        if "n_neighbors" in grid:
            grid["n_neighbors"] = [k for k in grid["n_neighbors"] if k <= max(rows, 1)]
        return grid

    def described(self) -> dict[str, Any]:
        """As `read_learner` takes it."""
        if self.is_command:
            return {"command": list(self.name.words), "timeout": self.name.timeout}
        return {"name": self.name, "params": self.params, "grid": self.grid}

    def _changes(self) -> dict[str, Any]:
        params = {"params": self.params} if self.params else {}
        return params if self.grid is None else params | {"grid": self.grid}


TREE = Learner("tree")
LINEAR = Learner("logistic", grid={})
NEAREST = Learner("knn", {"n_neighbors": 1})


def read_learner(entry: Any) -> Learner:
    """From a name, an import path, an estimator, or a mapping with name, params and grid.

    Or from a mapping with a command, and perhaps its timeout.

    Text may set parameters after a colon: ``svm:C=10,gamma=0.1``.
    """
    if isinstance(entry, str) and ":" in entry and "{train}" not in entry:
        name, _, settings = entry.partition(":")
        entry = {"name": name, "params": _settings(settings)}
    if not isinstance(entry, Mapping):
        entry = {"name": entry}
    if "command" in entry:
        check_keys(entry, ("command", "timeout", "label"), "A command")
        return Learner(read_command(entry["command"], entry.get("timeout")))
    check_keys(entry, ("name", "params", "grid", "label", "command"), "A learner")
    name, params = _checked_name(entry.get("name")), mapping(entry, "params")
    grid = None if entry.get("grid") is None else _checked_grid(mapping(entry, "grid"))
    if both := sorted(params.keys() & (grid or {}).keys()):
        raise InputError(f"{both[0]} is in both params and grid: keep one of them.")
    if Learner(name).is_tree:
        check_keys(params, TREE_OPTIONS, "The tree")
        if grid:
            raise InputError(
                "The tree takes no grid, since CV picks its α exactly. Put its options in params."
            )
        # None of its options is text that spells a number or null.
        TreeOptions(**(params := typed(params)))
    return Learner(name, params, grid)


def _settings(text: str) -> dict[str, Any]:
    params = {}
    for part in re.split(r",(?=\s*\w+\s*=)", text):
        key, _, value = map(str.strip, part.partition("="))
        if not (key.isidentifier() and value) or key in params:
            raise InputError(
                f"Cannot read {text!r} as a learner's parameters. Name each once, as in "
                "svm:C=10,gamma=0.1."
            )
        try:
            params[key] = ast.literal_eval(value)
        except (ValueError, SyntaxError, TypeError):
            params[key] = typed(value)
    return params


def _checked_name(name: Any) -> Any:
    if not isinstance(name, str) and (hasattr(name, "fit") or callable(name)):
        return name
    if isinstance(name, str):
        if "{train}" in name:
            raise InputError("That is a command. Give it to --command, or as {command: ...}.")
        parts = name.split(".")
        if name in NAMES or (len(parts) > 1 and all(map(str.isidentifier, parts))):
            return name
    raise InputError(
        f"Unknown learner {name!r}: choose {', '.join(NAMES)}, or give an import path such as "
        f"sklearn.naive_bayes.GaussianNB.{nearest(name, NAMES)}"
    )


def _checked_grid(grid: dict[str, Any]) -> dict[str, list[Any]]:
    for key, values in grid.items():
        if isinstance(values, str | Mapping) or not hasattr(values, "__len__") or not len(values):
            raise InputError(f"The grid's {key} is {values!r}: give a list of values to try.")
    if (count := prod(map(len, grid.values()))) > _MOST_CANDIDATES:
        raise InputError(f"The grid has {count:,} points: give at most {_MOST_CANDIDATES:,}.")
    return {key: list(values) for key, values in grid.items()}
