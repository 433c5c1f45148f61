"""From a learner's description to scikit-learn estimators."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sklearn.base import clone, is_classifier, is_regressor
from sklearn.model_selection import GridSearchCV, ParameterGrid

from foldwise.entries import check_keys, typed
from foldwise.errors import InputError
from foldwise.learners.catalogue import Learner
from foldwise.wording import nearest

_PRIVATE_CHECK = ("_parameter_constraints", "_validate_params")


def base_estimator(learner: Learner) -> Any:
    """A new estimator with the learner's fixed parameters."""
    return _with_params(_new(learner), {**learner.recipe.params, **learner.params}, learner)


def settled(learner: Learner) -> Learner:
    """With text such as "1e-3" or "None" converted where the estimator takes only that form."""
    estimator = _new(learner)
    with suppress(ValueError, TypeError):  # `_with_params` reports it.
        estimator.set_params(**learner.params)
    parts = {"": estimator, **estimator.get_params()}

    def settle(key: str, value: Any) -> Any:
        owner, _, name = key.rpartition("__")
        part, converted = parts.get(owner), typed(value)
        only_converted = not takes(part, name, value) and takes(part, name, converted)
        return converted if only_converted else value

    params = {key: settle(key, value) for key, value in learner.params.items()}
    grid = learner.grid and {k: [settle(k, v) for v in vs] for k, vs in learner.grid.items()}
    return replace(learner, params=params, grid=grid)


def candidates(learner: Learner, rows: int) -> list[tuple[dict[str, Any], Any]]:
    """Each point of the grid for fits to ``rows`` points, with its unfitted estimator."""
    learner = settled(learner)
    base = base_estimator(learner)
    kind, suits = (
        ("regressor", is_regressor) if learner.regresses else ("classifier", is_classifier)
    )
    if not (hasattr(base, "__sklearn_tags__") and suits(base)):
        raise InputError(
            f"{learner.recipe.path} is not a scikit-learn {kind}. Choose one, or derive your "
            f"own from {kind.title()}Mixin and BaseEstimator."
        )
    grid: Any = learner.search_grid(rows)
    if isinstance(base, GridSearchCV) and not grid:
        base, grid = base.estimator, base.param_grid
    return [(point, _with_params(clone(base), point, learner)) for point in ParameterGrid(grid)]


def unset_seeds(estimator: Any) -> list[str]:
    """The parameters that would leave the estimator, or a part of it, to chance."""
    params = estimator.get_params().items()
    return [key for key, value in params if key.endswith("random_state") and value is None]


def seeded(estimator: Any, seed: int) -> Any:
    """A copy in which no part, splitter or candidate of a grid is left to chance."""
    try:
        estimator = clone(estimator)
    except (TypeError, RuntimeError) as error:
        raise InputError(
            f"The {type(estimator).__name__} cannot be copied for each fit ({error}). Give its "
            "parameters as plain values, and its folds as a list."
        ) from error
    estimator.set_params(**dict.fromkeys(unset_seeds(estimator), seed % 2**32))
    for item in _inside(estimator):
        if getattr(item, "random_state", 0) is None and getattr(item, "shuffle", True):
            item.random_state = seed % 2**32
    return estimator


def parts(estimator: Any) -> list[Any]:
    """The estimator, and each one inside it."""
    found = {id(item): item for item in _inside(estimator)}
    return [item for item in found.values() if hasattr(item, "fit") and hasattr(item, "get_params")]


def _inside(item: Any) -> Iterator[Any]:
    """The objects among an estimator's parameters, at any depth, and the estimator itself."""
    if isinstance(item, dict):
        item = list(item.values())
    if isinstance(item, list | tuple):
        for element in item:
            yield from _inside(element)
    elif not isinstance(item, type):
        yield item
        if hasattr(item, "get_params"):
            yield from _inside(item.get_params(deep=False))


def import_object(path: str) -> Any:
    """What a dotted path names. A module in the current folder is found too."""
    module_name, _, name = path.rpartition(".")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        module = importlib.import_module(module_name)
    except Exception as error:
        raise InputError(
            f"Cannot import {path} ({type(error).__name__}: {error}). Check the spelling, and that "
            "the module is installed or lies in the current folder."
        ) from error
    if not hasattr(module, name):
        hint = nearest(name, dir(module))
        raise InputError(f"Cannot import {path}: {module_name} has no {name!r}.{hint}")
    return getattr(module, name)


def _new(learner: Learner) -> Any:
    path = learner.recipe.path
    if learner.is_named and path.startswith("sksurv.") and not find_spec("sksurv"):
        raise InputError(
            f"{learner.name} needs scikit-survival. Install it: pip install 'foldwise[survival]'"
        )
    source = import_object(path) if isinstance(learner.name, str) else learner.name
    try:
        return clone(source() if callable(source) else source)
    except Exception as error:
        raise InputError(
            f"{path} does not give a scikit-learn estimator ({error}). Name an estimator "
            "class, or a function of your own that takes no arguments and returns an estimator."
        ) from error


def takes(estimator: Any, name: str, value: Any) -> bool:
    """Whether its own validation lets the value pass. Without any, every value does."""
    # Our tree is known by name, so that other learners' fits do not depend on its code.
    if not type(estimator).__module__.startswith("foldwise.tree."):
        # This check is private to scikit-learn, so a new release may move or change it.
        with suppress(ImportError, TypeError):
            from sklearn.utils._param_validation import validate_parameter_constraints

            constraints = getattr(estimator, "_parameter_constraints", {})
            try:
                validate_parameter_constraints(constraints, {name: value}, "")
            except ValueError:
                return False
            return True
    return not isinstance(value, str) or value == typed(value)


def _with_params(estimator: Any, params: dict[str, Any], learner: Learner) -> Any:
    # Nested names may belong to a part that this very call swaps in, so scikit-learn checks those.
    plain = {key: value for key, value in params.items() if "__" not in key}
    known = [key for key in estimator.get_params() if "__" not in key]
    check_keys(plain, known, learner.recipe.path)
    try:
        estimator.set_params(**params)
        # scikit-learn checks values only in `fit`, too late to refuse them before any work.
        for part in (estimator, *estimator.get_params().values()):
            can_check = all(hasattr(part, name) for name in _PRIVATE_CHECK)
            if can_check and not isinstance(part, type):
                part._validate_params()
    except (ValueError, TypeError) as error:
        raise InputError(f"Bad parameter for {learner.recipe.path}: {error}") from error
    return estimator
