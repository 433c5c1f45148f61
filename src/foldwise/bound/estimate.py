"""The cross-validation estimate, (8) and (9) of the paper, for any scikit-learn learner."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.stats import hypergeom
from sklearn.base import is_regressor
from sklearn.utils import indexable

from foldwise.bound.guarantees import Guarantee, Range, Target
from foldwise.bound.splits import NotCoveredError, resolve
from foldwise.checks import loss_limits
from foldwise.data.dataset import Data
from foldwise.errors import InputError
from foldwise.learners.evaluate import Fit
from foldwise.learners.fitting import EstimatorFitter, take
from foldwise.metrics.metric import METRICS, ZERO_ONE, Loss
from foldwise.splits.designs import Layout, row_count
from foldwise.splits.split import Split

_TOO_UNLIKELY = 0.01


@dataclass(frozen=True, eq=False)
class Estimate:
    """A CV error, the error of each split, and what they guarantee."""

    error: float
    split_errors: np.ndarray = field(repr=False)
    loss_range: Range
    _layout: Layout | NotCoveredError = field(repr=False)

    def interval(self, level: float = 0.95, *, of: Target = "learner") -> Range:
        """The kl interval for the learner's mean risk, or for that of the fitted ``"models"``."""
        if isinstance(self._layout, NotCoveredError):
            raise self._layout
        return Guarantee(self._layout, of, self.loss_range).interval(self.error, level)


def cv_estimate(
    learner: Any,
    X: Any,
    y: Any,
    design: Any,
    *,
    loss: str | Loss = "zero-one",
    loss_range: Range | None = None,
    n_jobs: int | None = None,
) -> Estimate:
    """Fit a copy of the learner on each training set, and average the errors on the test sets.

    Parameters
    ----------
    learner : scikit-learn estimator or pipeline
    X, y : array-like
        Independent, identically distributed rows.
    design : splitter, int or iterable of (training rows, test rows)
        As for `guarantee`. Stratified splits give a warning, and an estimate with no interval.
    loss : {"zero-one", "absolute", "squared"} or callable
        A callable takes the true and the predicted values, and returns a loss for each row.
    loss_range : (float, float)
        The least and the greatest loss that can occur, known before seeing the data.
        Needed for every loss but "zero-one". A loss outside it is an error.
    n_jobs : int, optional
        The number of splits to fit at once, as in scikit-learn.

    Returns
    -------
    Estimate
        With ``error``, ``split_errors`` and ``interval(level, of=...)``.
    """
    if isinstance(learner, type) or not (hasattr(learner, "fit") and hasattr(learner, "predict")):
        raise InputError(f"The learner must be an object with fit and predict, not {learner!r}.")
    function, limits = _bounded_loss(learner, loss, loss_range)
    n = row_count(X)
    if y is None or row_count(y) != n:
        raise InputError(f"y must have a value for each of the {n} rows of X.")
    layout: Layout | NotCoveredError
    try:
        splits, layout = resolve(design, n)
    except NotCoveredError as reason:
        splits, layout = _split_on_data(design, X, y), reason
    if isinstance(splits, list) and not hasattr(design, "get_n_splits") and _too_even(splits, y):
        layout = NotCoveredError(
            "The guarantee does not cover stratified splits, and these share out the classes too "
            "evenly for chance. Pass the splitter itself, or KFold or Blocks from foldwise.bound."
        )
    if isinstance(layout, NotCoveredError):
        warnings.warn(str(layout), stacklevel=2)
    data = Data(*indexable(X, y))
    try:
        # A stream, since a design can have a million splits.
        pairs = splits if isinstance(splits, list) else splits.split(X)
        fits = EstimatorFitter(learner, n_jobs).stream(data, pairs)
        errors = np.array([_split_error(data, fit, function, limits) for fit in fits])
    except InputError:
        raise
    except ValueError as error:
        raise InputError(
            f"The learner failed on a split: {str(error).rstrip('.')}. No split can be dropped, "
            "so if a training set was too small or held one class, use larger ones."
        ) from error
    # A mean of losses within the limits can leave them by rounding.
    return Estimate(float(np.clip(errors.mean(), *limits)), errors, limits, layout)


def _bounded_loss(learner: Any, loss: str | Loss, loss_range: Range | None) -> tuple[Loss, Range]:
    if not callable(loss) and loss not in METRICS:
        raise InputError(f"loss must be a function or one of {list(METRICS)}, not {loss!r}.")
    labels = not callable(loss) and METRICS[loss].needs == "labels"
    if labels and hasattr(learner, "__sklearn_tags__") and is_regressor(learner):
        raise InputError("A regressor needs its own loss: pass loss='squared' and a loss_range.")
    if loss_range is None and not labels:
        raise InputError("Pass loss_range=(A, B), the least and the greatest loss that can occur.")
    limits = loss_limits(ZERO_ONE.range if loss_range is None else loss_range)
    return loss if callable(loss) else METRICS[loss].loss, limits


def _split_on_data(splitter: Any, X: Any, y: Any) -> list[Split]:
    try:
        return [Split(*pair) for pair in splitter.split(X, y)]
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{type(splitter).__name__} cannot split these data: {str(error).rstrip('.')}. "
            "Use KFold or Blocks from foldwise.bound."
        ) from error


def _too_even(splits: list[Split], y: Any) -> bool:
    """Whether every test set has its exact share of the commonest class, against the odds."""
    labels = np.asarray(y)
    if labels.ndim != 1:
        return False
    texts, counts = np.unique(labels.astype(str), return_counts=True)
    common = labels.astype(str) == texts[counts.argmax()]
    sizes, found = np.array([(len(test), common[test].sum()) for _, test in splits]).T
    share = sizes * common.mean()
    law = hypergeom(len(labels), counts.max(), sizes)
    chances = law.cdf(np.floor(share + 1)) - law.cdf(np.ceil(share - 1) - 1)
    # The last fold's share follows from the others.
    odds = np.prod(chances[: max(len(chances) - 1, 1)])
    return bool((np.abs(found - share) <= 1).all() and odds < _TOO_UNLIKELY)


def _split_error(data: Data, fit: Fit, loss: Loss, limits: Range) -> float:
    # A column against a flat array would broadcast to a square.
    truth, guess = (
        values[:, 0] if values.shape[1:] == (1,) else values
        for values in (np.asarray(take(data.y, fit.split.test)), fit.predicted)
    )
    losses = np.asarray(loss(truth, guess), dtype=float)
    if losses.shape != (len(truth),):
        raise InputError(
            f"The loss must give one number for each row, but for {len(truth)} rows it gave the "
            f"shape {losses.shape}. Pass a function of (true, predicted) that does."
        )
    outside = losses[~((limits[0] <= losses) & (losses <= limits[1]))]
    if outside.size:
        raise InputError(
            f"A loss of {float(outside[0])!r} is outside the loss range [{limits[0]:g}, "
            f"{limits[1]:g}]. Give a range that holds every possible loss, or clip the loss."
        )
    return float(losses.mean())
