"""Doubts about a learner: whether it has seen the data, and whether it brings its own folds."""

import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import get_tags

from foldwise.data.dataset import Dataset
from foldwise.data.roles import by_groups, found_dependent
from foldwise.doubts.evidence import differs_by, outcomes
from foldwise.doubts.folds import are_random, go_forward
from foldwise.errors import Doubt
from foldwise.options import Options
from foldwise.splits.dependence import FOLDS, Times
from foldwise.splits.resolve import resolve_cv
from foldwise.splits.split import Split, fold_of_each_row

_BY_CHANCE = 0.001


def frozen(estimator: Any, parts: Callable[[Any], list[Any]]) -> None:
    """A frozen part keeps what it learned, perhaps from the rows that will test it."""
    for part in parts(estimator):
        is_frozen = hasattr(part, "__sklearn_clone__") and clone(part) is part
        if is_frozen and any(map(_learns_from_a_target, parts(part))):
            raise Doubt(
                "frozen",
                f"The {type(part).__name__} is fitted already, and no fold would refit it. If it "
                "was fitted to these rows, pass the unfitted estimator. If to others, give its "
                "predictions to foldwise.interval with test_set=True, or its output as X.",
            )


def remembers(
    name: str, predict: Callable[..., np.ndarray], data: Dataset, rows: np.ndarray
) -> None:
    """A plain object is copied with all that it has learned, so its ``fit`` must forget that.

    ``predict`` gives the predictions for the rows after fits, in turn, to the "true" target of a
    training set or to the "shuffled" one of all rows.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            if not _knows_the_target(predict(), data, rows):
                return
            plain, later, other = predict("true"), predict("shuffled", "true"), predict("shuffled")
    except Exception:  # An unfitted model cannot predict, and a failed fit is reported by itself.
        return
    if not np.array_equal(plain, later) or np.array_equal(plain, other):
        raise Doubt(
            "frozen",
            f"The {name} predicts these rows before any fit, and its fit does not start afresh. "
            "If it was fitted to them, pass a new one. If to others, make it inside a function "
            "(X_train, y_train, X_test), or give its predictions to foldwise.interval with "
            "test_set=True.",
        )


def reuses_a_model(
    name: str,
    predict: Callable[[str], np.ndarray],
    models: Callable[[], object],
    data: Dataset,
    rows: np.ndarray,
) -> None:
    """A function may use a model from outside itself, if it fits that afresh or builds on it.

    ``predict`` calls it with the "true" or the "shuffled" target. ``models`` gives their state.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            before, plain = models(), predict("true")
            is_trained = models() != before
            if not (is_trained or _knows_the_target(plain, data, rows)):
                return
            is_deaf = np.array_equal(plain, predict("shuffled"))
            leaks = not np.array_equal(plain, predict("true")) if is_trained else is_deaf
    except Exception:  # A failed fit is reported by itself.
        return
    if leaks:
        raise Doubt(
            "frozen",
            f"{name} uses a model that was made outside it, and that keeps what it learned before "
            "the call, perhaps from the test rows. Make a new model inside the function. If it "
            "is not to be trained, give its predictions to foldwise.interval with test_set=True.",
        )


def _knows_the_target(said: np.ndarray, data: Dataset, rows: np.ndarray) -> bool:
    if data.labels and not (said.dtype.kind == "f" and (said % 1).any()):
        return differs_by(pd.factorize(said)[0], outcomes(data)[rows], _BY_CHANCE)
    return differs_by(1 * (said > np.median(said)), outcomes(data)[rows], _BY_CHANCE)


def _learns_from_a_target(part: Any) -> bool:
    needs_one = hasattr(part, "__sklearn_tags__") and get_tags(part).target_tags.required
    return needs_one or isinstance(part, SelectorMixin)


def own_folds(cv: Any, data: Dataset, options: Options) -> Dataset:
    """Shuffling what a search's ``cv`` keeps apart would flatter every candidate."""
    if options.independent or not data.dependence.is_independent:
        return data
    kind, rows = type(cv).__name__, data.dependence.rows
    is_known = type(cv).__module__.startswith(("sklearn.", "foldwise.")) and "Group" not in kind
    if not (hasattr(cv, "split") or isinstance(cv, Iterable)) or isinstance(cv, str):
        return data
    if is_known and kind not in ("TimeSeriesSplit", "PredefinedSplit"):
        return data
    splits = _listed(cv, data)
    if splits and go_forward(splits):
        if len(splits) > 1:
            text = (
                "The learner's cv trains only on earlier rows, so the folds follow the order of "
                "the rows."
            )
            return found_dependent(data, Times(np.arange(rows)), "own_folds", text, options)
    elif (fold := fold_of_each_row(splits, rows)) is not None:
        if are_random(fold, data):
            return data
        if len(splits) >= FOLDS:
            text = f"The learner's cv has {len(splits)} folds of its own, so each stays whole."
            return found_dependent(data, by_groups(pd.Series(fold)), "own_folds", text, options)
    raise Doubt(
        "own_folds",
        f"The learner's cv, a {kind}, keeps some rows apart, and foldwise makes its own folds. "
        "Pass groups= or time= to say which rows belong together, or independent=True if none do.",
    )


def _listed(cv: Any, data: Dataset) -> list[Split]:
    """The splits of ``cv``: an empty list if it needs groups, or is for other rows."""
    try:
        return resolve_cv(
            cv, len(data.y), "cv", deal=list, ask=lambda cv: cv.split(data.X, data.y), masks=True
        )
    except ValueError:
        return []
