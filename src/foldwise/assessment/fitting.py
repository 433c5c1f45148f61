"""Fit a learner to many training sets, on all cores, and keep each tested row's loss."""

import time
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from sklearn.utils import _safe_indexing, get_tags
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import threadpool_limits

from foldwise.assessment.data import Data
from foldwise.assessment.learners import Learner
from foldwise.assessment.wording import count
from foldwise.errors import InputError

# Starting worker processes takes a few seconds, so shorter work stays in this one.
_WORTH_PROCESSES = 6.0
_TRIAL_FITS = 3


class FitError(InputError):
    """The learner failed on one training set."""


def fit_all(
    learner: Learner, data: Data, training: np.ndarray, n_jobs: int
) -> Iterator[tuple[np.ndarray, set[str]]]:
    """For each mask of training rows: the other rows' losses, NaN elsewhere, and any warnings."""
    # One BLAS thread, here as in the workers, so that the number of cores changes no result.
    with threadpool_limits(1):
        if learner.is_tree:
            # It releases the GIL, and warns only of what the data checks have already said.
            with warnings.catch_warnings(action="ignore"):
                pool = Parallel(n_jobs, prefer="threads", return_as="generator")
                for losses in pool(delayed(_losses)(learner, data, mask) for mask in training):
                    yield losses, set()
            return
        quickest = np.inf
        for done, mask in enumerate(training):
            long = done >= _TRIAL_FITS and quickest * (len(training) - done) > _WORTH_PROCESSES
            if long and effective_n_jobs(n_jobs) > 1:
                pool = Parallel(n_jobs, return_as="generator")
                yield from pool(delayed(_in_worker)(learner, data, m) for m in training[done:])
                return
            start = time.perf_counter()
            yield _losses_and_warnings(learner, data, mask)
            quickest = min(quickest, time.perf_counter() - start)


def fit(learner: Learner, data: Data, train: np.ndarray) -> Any:
    """A model of these rows. Its own tuning is given the groups, if it can use them."""
    model = learner.build(data.X, len(train))
    splitter = type(getattr(model, "cv", None)).__name__
    uses_groups = has_fit_parameter(model, "groups") or "Group" in splitter
    grouped = data.unit.max() + 1 < len(data.unit) and np.ptp(data.unit[train]) > 0
    extra = {"groups": data.unit[train]} if uses_groups and grouped else {}
    model.fit(_inputs(model, data, train, train), data.y[train], **extra)
    return model


def _inputs(model: Any, data: Data, rows: np.ndarray, train: np.ndarray) -> Any:
    X = _safe_indexing(data.X, rows)
    return _safe_indexing(X, train, axis=1) if get_tags(model).input_tags.pairwise else X


def _losses(learner: Learner, data: Data, mask: np.ndarray) -> np.ndarray:
    train, test = np.flatnonzero(mask), np.flatnonzero(~mask)
    losses = np.full(len(mask), np.nan)
    try:
        if data.labels and np.ptp(data.target[train]) == 0:
            # Many learners refuse a single class, and no split may be dropped.
            guess = data.y[train[:1]]
        else:
            model = fit(learner, data, train)
            guess = np.asarray(model.predict(_inputs(model, data, test, train))).reshape(len(test))
        losses[test] = guess != data.y[test] if data.labels else (guess - data.target[test]) ** 2
    except Exception as error:
        # A search reports its failed fits in a block that ends with their own message.
        lines = str(error).strip().split("\n")
        cause = lines[-1 if "fits failed" in lines[0] else 0].rstrip(".")
        raise FitError(
            f"{learner.name} failed with {count(len(train), 'training row')}: {cause} "
            f"({type(error).__name__}). Change its data or settings, or choose another learner."
        ) from error
    if not (losses[test] < 1e150).all():
        raise FitError(f"{learner.name} predicted NaN or huge values. Try scaling the data.")
    return losses


def _losses_and_warnings(
    learner: Learner, data: Data, mask: np.ndarray
) -> tuple[np.ndarray, set[str]]:
    with warnings.catch_warnings(record=True, action="always") as caught:
        losses = _losses(learner, data, mask)
    first_lines = {w.category.__name__: str(w.message).strip().split("\n")[0] for w in caught}
    return losses, {f"{kind}: {line[:200]}" for kind, line in first_lines.items()}


def _in_worker(learner: Learner, data: Data, mask: np.ndarray) -> tuple[np.ndarray, set[str]]:
    with threadpool_limits(1):
        return _losses_and_warnings(learner, data, mask)
