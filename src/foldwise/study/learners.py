"""From a learner's description to scikit-learn estimators."""

import importlib
import sys
from pathlib import Path
from typing import Any

from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV, KFold, ParameterGrid
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from foldwise.errors import InputError
from foldwise.study.catalogue import Learner, read_learner
from foldwise.study.entries import check_keys, nearest


def tuned_estimator(entry: Any, *, rows: int, seed: int = 0, folds: int = 5) -> Any:
    """An unfitted estimator that picks from the learner's grid by an inner CV.

    ``entry`` is anything that `read_learner` takes, and may be a regressor's import path.
    ``rows`` is the size of the smallest training set that the estimator will see.
    """
    learner = read_learner(entry)
    estimator = base_estimator(learner)
    estimator.set_params(**dict.fromkeys(unset_seeds(estimator), seed % 2**32))
    folds = max(2, min(folds, rows))
    grid = learner.search_grid(rows * (folds - 1) // folds)
    if learner.recipe.standardise:
        estimator = Pipeline([("scale", StandardScaler()), ("model", estimator)])
        grid = {f"model__{key}": values for key, values in grid.items()}
    if not grid:
        return estimator
    # Plain folds, since stratified ones refuse a class with fewer rows than folds.
    return GridSearchCV(estimator, grid, cv=KFold(folds, shuffle=True, random_state=seed % 2**32))


def base_estimator(learner: Learner) -> Any:
    """A new estimator with the learner's fixed parameters."""
    recipe = learner.recipe
    source = import_object(recipe.path) if isinstance(learner.name, str) else learner.name
    try:
        estimator = clone(source() if callable(source) else source)
    except Exception as error:
        raise InputError(
            f"{recipe.path} does not give a scikit-learn estimator ({error}). Name an estimator "
            "class, or a function of your own that takes no arguments and returns an estimator."
        ) from error
    return _with_params(estimator, {**recipe.params, **learner.params}, learner)


def candidates(learner: Learner, rows: int) -> list[tuple[dict[str, Any], Any]]:
    """Each point of the grid for fits to ``rows`` points, with its unfitted classifier."""
    base = base_estimator(learner)
    if not (hasattr(base, "__sklearn_tags__") and is_classifier(base)):
        raise InputError(
            f"{learner.recipe.path} is not a scikit-learn classifier. Choose one, or derive your "
            "own from ClassifierMixin and BaseEstimator."
        )
    grid: Any = learner.search_grid(rows)
    if isinstance(base, GridSearchCV) and not grid:
        base, grid = base.estimator, base.param_grid
    return [(point, _with_params(clone(base), point, learner)) for point in ParameterGrid(grid)]


def unset_seeds(estimator: Any) -> list[str]:
    """The parameters that would leave the estimator, or a part of it, to chance."""
    params = estimator.get_params().items()
    return [key for key, value in params if key.endswith("random_state") and value is None]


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


def _with_params(estimator: Any, params: dict[str, Any], learner: Learner) -> Any:
    # Nested names may belong to a part that this very call swaps in, so scikit-learn checks those.
    plain = {key: value for key, value in params.items() if "__" not in key}
    known = [key for key in estimator.get_params() if "__" not in key]
    check_keys(plain, known, learner.recipe.path)
    try:
        estimator.set_params(**params)
        # scikit-learn checks values only in `fit`, too late to refuse them before any work.
        for part in (estimator, *estimator.get_params().values()):
            if hasattr(part, "_parameter_constraints") and not isinstance(part, type):
                part._validate_params()
    except (ValueError, TypeError) as error:
        raise InputError(f"Bad parameter for {learner.recipe.path}: {error}") from error
    return estimator
