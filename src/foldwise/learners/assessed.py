"""The learner under assessment: all that happens to a training set, on all cores."""

import pickle
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs, wrap_non_picklable_objects
from sklearn import config_context
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from foldwise.data.dataset import Dataset
from foldwise.errors import InputError
from foldwise.learners.catalogue import Learner
from foldwise.learners.encoding import (
    Encoded,
    behind_encoder,
    brings_an_encoder,
    uses,
    with_coded_labels,
)
from foldwise.learners.estimators import parts
from foldwise.learners.evaluate import Fit
from foldwise.learners.fitting import EstimatorFitter, inputs, is_on_a_cluster
from foldwise.learners.inner import Unreached, keep_units
from foldwise.learners.routing import deaf_to_weights, fit_with
from foldwise.learners.survival import gives_chances, predict_events
from foldwise.learners.tuning import tuned_estimator
from foldwise.metrics.costs import cheapest
from foldwise.metrics.metric import Offer
from foldwise.splits.split import Split
from foldwise.wording import brief, count

# Starting worker processes takes about this many seconds, so shorter work stays in this one.
_WORTH_PROCESSES = 2.0
# It starts a fit's warning that names a split which groups or times did not reach.
UNREACHED = "unreached: "
# With one of these, a learner's probabilities lean to a class already.
_CLASS_WEIGHTS = ("class_weight", "scale_pos_weight")


class FitError(InputError):
    """The learner failed on one training set."""

    def __init__(self, message: str, split: Split | None = None) -> None:
        super().__init__(message)
        self.split = split


@dataclass(frozen=True, kw_only=True)
class Assessed(EstimatorFitter):
    """``learner`` is None for a caller's own estimator, which is neither encoded nor tuned.

    It predicts a matrix as metrics take it, with what the method named by ``scores`` gives.
    """

    name: str
    classifies: bool | None  # None where the data decide
    learner: Learner | None
    seed: int
    scores: str | None = None
    costs: np.ndarray | None = None  # by which its probabilities decide the label
    at: float | None = None  # the time by which it gives the chance of an event
    threads: int = 1  # of BLAS and OpenMP. It is fixed, so that the cores change no result.

    @cached_property
    def _takes_only_codes(self) -> bool:
        """XGBoost needs the classes 0, 1, 2… in each training set."""
        return bool(self.classifies) and uses(self.estimator, "xgboost")

    @cached_property
    def _has_fixed_folds(self) -> bool:
        kinds = [type(getattr(part, "cv", None)).__name__ for part in parts(self.estimator)]
        return any(
            kind in ("list", "tuple", "PredefinedSplit") or "Group" in kind for kind in kinds
        )

    def score_method(self, probabilities: bool = False) -> str | None:
        """The method by which it can score the classes."""
        names = ["predict_proba"] if probabilities else ["predict_proba", "decision_function"]
        offered = (name for name in names if self.classifies and hasattr(self.estimator, name))
        return next(offered, None)

    @property
    def offer(self) -> Offer:
        if self.score_method(probabilities=True) or gives_chances(self.estimator):
            return "probabilities"
        return "scores" if self.score_method() else "labels"

    def check_weights(self, data: Dataset) -> None:
        if part := deaf_to_weights(self.estimator):
            named = self.name if part == self.name else f"{self.name}, with its {part},"
            able = "tree" if data.is_survival else "tree or logistic"
            raise InputError(
                f"{named} cannot take weights. Choose a learner that can, such as {able}."
            )

    def identity(self) -> Any:
        """With the data, the seed and ``at``, it decides a fit."""
        return self.estimator, self.learner

    def asked_for_all(self, at: float | None) -> Self:
        """One whose fits serve any metric, as those must that are kept."""
        at = at if gives_chances(self.estimator) else None
        return replace(self, scores=self.score_method(), at=at)

    def grown_for(self, costs: np.ndarray, labels: list[Any]) -> Self:
        """One that learns with these costs in mind, if it can."""
        return self

    def for_costs(self, costs: np.ndarray) -> Self:
        """One that predicts the cheapest class, unless it has a decision rule of its own."""
        if self.scores != "predict_proba" or self._decides_itself():
            return self
        return replace(self, costs=costs)

    def decided(self, data: Dataset, predicted: np.ndarray) -> np.ndarray:
        """From all that a fit gave to what is asked for now."""
        if not self.scores and self.at is None:
            return predicted[:1].astype(float)
        if self.costs is None or np.isnan(predicted).any():
            return predicted
        return np.vstack(
            [cheapest(self.costs, predicted[1:]), predicted[1:]], dtype=predicted.dtype
        )

    def stream(self, data: Any, splits: Iterable[Split], in_order: bool = True) -> Iterator[Fit]:
        if self.learner and not brings_an_encoder(self.estimator):
            data = replace(data, X=with_coded_labels(data.X))
        left, start = iter(splits), time.perf_counter()
        if is_on_a_cluster():
            yield from self._in_parallel(self._in_worker, data, left, in_order)
        with threadpool_limits(self.threads):
            for split in left:
                yield self._with_warnings(data, split)
                is_slow = time.perf_counter() - start > _WORTH_PROCESSES
                if is_slow and effective_n_jobs(self.n_jobs) > 1 and self._can_be_sent:
                    yield from self._in_parallel(self._in_worker, data, left, in_order)

    def fit_split(self, data: Any, split: Split) -> Fit:
        train, test = data.dependence.in_order(split.train), split.test
        try:
            # Our own encoder and grids pass arrays, whatever the caller has set for theirs.
            with config_context(transform_output="default" if self.learner else None):
                predicted = self._predict(data, train, test)
        except Exception as error:
            # A search reports its failed fits in a block that ends with their own message.
            lines = str(error).strip().split("\n")
            cause = lines[-1 if "fits failed" in lines[0] else 0].rstrip(".:")
            raise FitError(
                f"{self.name} failed with {count(len(train), 'training row')}: {cause} "
                f"({type(error).__name__}). Change its data or settings, or choose another learner."
            ) from error
        if not (np.abs(predicted[0], dtype=float) < 1e72).all():
            raise FitError(f"{self.name} predicted NaN or huge values. Try scaling the data.")
        return Fit(split, predicted)

    def build(self, X: Any, rows: int) -> Any:
        """A new estimator for a training set of this many rows of X."""
        if self.learner is None:
            model = clone(self.estimator)
        else:
            model = behind_encoder(tuned_estimator(self.learner, rows=rows, seed=self.seed), X)
        for part in parts(model):
            # Unless told, LightGBM writes to standard output, and so into the JSON.
            silent = {"verbose", "verbosity"} & part.get_params().keys()
            if type(part).__module__.startswith("lightgbm.") and not silent:
                part.set_params(verbose=-1)
            # With three classes, an SVM's score for each pair would pass for one for each class.
            if part.get_params(deep=False).get("decision_function_shape") == "ovo":
                part.set_params(decision_function_shape="ovr")
        return model

    def fit(self, data: Any, train: np.ndarray) -> Any:
        """The model's own tuning is given the groups or times, and the weights."""
        model, y = self.build(data.X, len(train)), data.y[train]
        if self._takes_only_codes:
            y = np.unique(data.target[train], return_inverse=True)[1]
        unit, is_routed = None, False
        if self._has_units(data, train):
            inside = data.dependence.inside(train)
            unit, is_routed = inside.unit, keep_units(model, inside, self.seed)
        weights = None if data.weights is None else data.weights[train]
        fit_with(model, inputs(model, data, train, train), y, unit, is_routed, weights)
        return model

    def imputation(self) -> str:
        """What becomes of missing values, for a paper's methods."""
        own = [type(part).__name__ for part in parts(self.estimator)]
        if imputers := [name for name in own if "Imputer" in name]:
            return f"imputed within each training set by {imputers[0]}"
        if self.learner is None or brings_an_encoder(self.estimator):
            return "left to the learner"
        return (
            "imputed within each training set: a number by the median, with an indicator of the "
            "gap, and a label by a level of its own"
        )

    def final_tree(self, data: Dataset) -> dict[str, Any] | None:
        """What the page shows of the model of all rows, if that is a tree."""
        return None

    @cached_property
    def _can_be_sent(self) -> bool:
        """To another process. A user's code may hold a lock or a connection."""
        with suppress(Exception):
            return bool(pickle.dumps(wrap_non_picklable_objects(self.estimator)))
        return False

    def _decides_itself(self) -> bool:
        own = parts(self.estimator)
        settings = [part.get_params(deep=False) for part in own]
        settings += [self.learner.params] if self.learner else []
        is_weighted = any(one.get(key) is not None for one in settings for key in _CLASS_WEIGHTS)
        return is_weighted or any("ThresholdClassifier" in type(part).__name__ for part in own)

    def _has_units(self, data: Dataset, train: np.ndarray) -> bool:
        """Whether an inner CV has units to keep to, or folds that suit only the caller's rows."""
        return not data.dependence.is_independent or self._has_fixed_folds

    def _predict(self, data: Dataset, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        if self._is_trivial(data, train):
            return self._trivial(data, train, len(test))
        model = self.fit(data, train)
        X = inputs(model, data, test, train)
        if isinstance(model, Encoded):  # Once, for both the labels and the scores.
            X, model = model[:-1].transform(X), model[-1]
        if data.is_survival:
            if np.isnan(predicted := predict_events(model, X, len(test), self.at)).any():
                raise ValueError("it predicted NaN")
            return predicted
        labels = data.labels or []
        seen = np.unique(data.target[train]) if labels else np.empty(0, int)
        guess = np.asarray(model.predict(X)).reshape(len(test))
        if self._takes_only_codes:
            guess = seen[guess.astype(int)]
        elif labels:
            codes = {label: code for code, label in enumerate(labels)}
            guess = np.array([codes.get(label, -1) for label in guess.tolist()])
        if not self.scores:
            return guess[None].astype(float)
        scores = self._class_scores(model, X, seen, (len(labels), len(test)))
        return np.vstack([guess, scores], dtype=scores.dtype)

    def _is_trivial(self, data: Dataset, train: np.ndarray) -> bool:
        """Many learners refuse a single class, or no event. Yet no split may be dropped."""
        if data.is_survival:
            is_counted = True if data.weights is None else data.weights[train] > 0
            return not (data.y["event"][train] & is_counted).any()
        return bool(data.labels) and np.ptp(data.target[train]) == 0

    def _trivial(self, data: Dataset, train: np.ndarray, rows: int) -> np.ndarray:
        if data.is_survival:
            return np.zeros((1 if self.at is None else 2, rows))
        seen = data.target[train[0]]
        shares = np.arange(len(data.labels or []) if self.scores else 0) == seen
        return np.tile(np.append(seen, shares)[:, None], rows).astype(float)

    def _class_scores(self, model: Any, X: Any, seen: np.ndarray, shape: Any) -> np.ndarray:
        """A class that training lacked gets the least score. Single precision stays single."""
        try:
            found = np.asarray(getattr(model, str(self.scores))(X)).T
            kind = np.float32 if found.dtype == np.float32 else np.float64
            least = 0 if self.scores == "predict_proba" else np.finfo(kind).min
            scores = np.full(shape, least, kind)
            scores[seen] = [-found, found] if found.ndim == 1 else found
        except (AttributeError, NotImplementedError, ValueError):
            return np.full(shape, np.nan)  # The metrics of labels can still be had.
        return scores

    def _with_warnings(self, data: Dataset, split: Split) -> Fit:
        with warnings.catch_warnings(record=True, action="always") as caught:
            fit = self.fit_split(data, split)
        unreached = {f"{UNREACHED}{w.message}" for w in caught if w.category is Unreached}
        others = {w.category: brief(w) for w in caught if w.category is not Unreached}
        return fit._replace(warnings=sorted([*unreached, *others.values()]))

    def _in_worker(self, data: Any, split: Split) -> Fit:
        with threadpool_limits(self.threads):
            return self._with_warnings(data, split)
