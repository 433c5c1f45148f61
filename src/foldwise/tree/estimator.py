"""The CV-pruned trees as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.metrics import r2_score

from foldwise.errors import InputError
from foldwise.tree.base import CVTree
from foldwise.tree.costs import read_loss, read_priors
from foldwise.tree.engine.layout import NODE
from foldwise.tree.features import as_table
from foldwise.tree.follow_up import no_event
from foldwise.tree.options import TREE_OPTIONS, TreeOptions, either
from foldwise.tree.rates import Rates
from foldwise.tree.targets import (
    as_exposure,
    as_labels,
    as_numbers,
    encode_labels,
    event_weights,
    refuse_measurements,
    row_weights,
)
from foldwise.tree.tasks import Classification, Regression

# Whoever raises this has `__setstate__` fill in what older states lack: every format must open.
_PICKLE_FORMAT = 3


class Versioned(CVTree):
    """Its pickles carry a format number."""

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "format_version": _PICKLE_FORMAT}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        version = state.pop("format_version", None)
        if not isinstance(version, int) or version < 1:
            raise InputError(
                "This tree has no format number, so no release of foldwise saved it. Fit it again."
            )
        if version > _PICKLE_FORMAT:
            raise InputError(
                f"This tree was saved in format {version}, and this foldwise reads "
                f"formats up to {_PICKLE_FORMAT}. Upgrade foldwise, or fit it again."
            )
        if version < 3:
            state["penalise_levels"] = False
        super().__setstate__(_upgraded(state) if version == 1 else state)


def _upgraded(state: dict[str, Any]) -> dict[str, Any]:
    """A state of format 1, which knew only plain classification."""
    state |= {"priors": None, "loss": None, "missing": "side", "ordered": False}
    for name in {"_full", "_tree"} & state.keys():
        old = state[name].nodes
        nodes = np.zeros(len(old), NODE)
        for field in old.dtype.names:
            nodes[field] = old[field]
        state |= {name: state[name]._replace(nodes=nodes), "_stakes": 1.0, "_columns": None}
    return state


class CVTreeClassifier(ClassifierMixin, Versioned):
    """A classification tree, pruned on misclassification at the α that cross-validation picks.

    Pruning minimises error rate + α·leaves. The CV error is known exactly for every α, with no
    grid. Among equally good splits the first feature wins, and within it the lowest threshold.

    Parameters
    ----------
    cv : int, splitter or list of (train, test) rows, default=10
        A number gives shuffled folds, stratified by class, or made of whole groups if `fit` gets
        ``groups``. With fewer rows than folds, each row is a fold.
    rule : {"min", "1se"}, default="min"
        Take the last step of the CV curve that is lowest, or within one standard error of it.
    criterion : {"gini", "entropy"}, default="gini"
        The impurity that splits reduce.
    max_depth : int, optional
        The most splits from the root to a leaf.
    min_samples_split : int, default=2
        The fewest rows in a node that is split.
    min_samples_leaf : int, default=1
        The fewest rows in a leaf.
    class_weight : dict or "balanced", optional
        Multiplies the sample weights. All errors are then weighted rates.
    categorical_features : "auto", None, or list of names, positions or booleans, default="auto"
        The columns to split by subsets. "auto" takes text, category and boolean columns.
    n_jobs : int, optional
        Threads; -1 for all cores. Results do not depend on it.
    random_state : int, generator or None, default=0
        Shuffles the folds. Nothing else is random.
    priors : list, dict or Series, optional
        The classes' shares where the tree will be used, in the order of ``classes_`` or by label.
    loss : matrix or DataFrame, optional
        The cost of each error. Rows are true classes and columns predicted ones, in the order of
        ``classes_`` or by label. All errors are then mean costs.
    missing : {"side", "surrogate"}, default="side"
        Each split learns a side for missing values, or sends them by the splits most like it.
    ordered : bool, default=False
        Whether ordered categories are cut in their order.
    penalise_levels : bool, default=False
        Whether a category of over 12 levels must gain more than so many would by chance. Turn it
        on for columns such as cities, which otherwise crowd out real splits, as they do in rpart.

    Attributes
    ----------
    alpha_ : float
        The middle of the chosen step of the CV curve.
    cv_error_ : float
        The CV error at ``alpha_``. It was selected for being low, so it is optimistic.
    n_leaves_ : int
        The size of the pruned tree.
    feature_importances_, pruning_table_, cv_curve_, frontier_
        Computed when they are read; see each.
    classes_, n_features_in_, feature_names_in_
        As everywhere in scikit-learn.
    """

    def __init__(
        self,
        cv: Any = 10,
        rule: str = "min",
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        class_weight: Any = None,
        categorical_features: Any = "auto",
        n_jobs: int | None = None,
        random_state: Any = 0,
        *,
        priors: Any = None,
        loss: Any = None,
        missing: str = "side",
        ordered: bool = False,
        penalise_levels: bool = False,
    ) -> None:
        self.cv = cv
        self.rule = rule
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.class_weight = class_weight
        self.categorical_features = categorical_features
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.priors = priors
        self.loss = loss
        self.missing = missing
        self.ordered = ordered
        self.penalise_levels = penalise_levels

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Grow, cross-validate and prune. Rows of one group stay in one fold."""
        table = as_table(X)
        classes, labels = encode_labels(as_labels(y, len(table)))
        refuse_measurements(classes, len(table))
        weights = row_weights(sample_weight, self.class_weight, classes, labels)
        priors, loss = read_priors(self.priors, classes), read_loss(self.loss, classes)
        task = Classification(labels, len(classes), priors, loss)
        self._fit(table, task, weights, groups, classes)
        self.classes_, self._entropy = classes, self.criterion == "entropy"
        self._stakes = task.stakes
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The class that costs least in each row's leaf; the first of ``classes_`` among ties."""
        leaves = self.apply(X)
        return self.classes_[self._tree.nodes["label"][leaves]]

    def predict_proba(self, X: Any) -> np.ndarray:
        """The classes' shares of the training weight in each row's leaf, under the priors."""
        leaves = self.apply(X)
        weights = self._tree.class_weights[leaves]
        return weights / weights.sum(axis=1, keepdims=True)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy. Unlike scikit-learn's metric, it takes every label that `fit` takes."""
        predicted = self.predict(X)
        truth = as_labels(y, len(predicted))
        weights = row_weights(sample_weight, None, *encode_labels(truth))
        return float(np.average(predicted == truth, weights=weights))

    def _options(self) -> TreeOptions:
        return TreeOptions(*(getattr(self, name) for name in TREE_OPTIONS))

    def _impurity(self) -> np.ndarray:
        weights = self._tree.class_weights * self._stakes
        share = weights / weights.sum(axis=1, keepdims=True)
        surprise = -np.log(np.where(share > 0, share, 1)) if self._entropy else 1 - share
        return (weights * surprise).sum(axis=1)


class CVTreeRegressor(RegressorMixin, Versioned):
    """A regression tree, pruned on squared error at the α that cross-validation picks.

    A leaf predicts its weighted mean, and pruning minimises mean squared error + α·leaves. The
    parameters and attributes are those of `CVTreeClassifier`, less those about classes. Errors are
    mean squared errors, ``criterion`` is ``"squared_error"``, and folds are not stratified.

    With ``criterion="poisson"``, y counts events. A leaf then predicts their rate, shrunk as in
    rpart, errors are mean deviances, and folds are stratified by whether a row has any event.
    """

    def __init__(
        self,
        cv: Any = 10,
        rule: str = "min",
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        categorical_features: Any = "auto",
        n_jobs: int | None = None,
        random_state: Any = 0,
        *,
        missing: str = "side",
        ordered: bool = False,
        penalise_levels: bool = False,
    ) -> None:
        self.cv = cv
        self.rule = rule
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.categorical_features = categorical_features
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.missing = missing
        self.ordered = ordered
        self.penalise_levels = penalise_levels

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, exposure: Any = None
    ) -> Self:
        """Grow, cross-validate and prune. Rows of one group stay in one fold.

        ``exposure`` is each row's time at risk, for a Poisson tree. By default it is 1.
        """
        either(self.criterion, "criterion", "squared_error", "poisson")
        table = as_table(X)
        numbers = as_numbers(as_labels(y, len(table)))
        weights, unit = event_weights(sample_weight, len(table))
        if self.criterion == "squared_error":
            if exposure is not None:
                raise InputError("An exposure is for counts. Set criterion='poisson'.")
            return self._fit(table, Regression(numbers), weights, groups)
        task = Rates(numbers, as_exposure(exposure, numbers), unit)
        if not weights @ numbers:
            raise no_event()
        return self._fit(table, task, weights, groups)

    def predict(self, X: Any) -> np.ndarray:
        """The weighted mean in each row's leaf, or its rate of events for a unit of exposure."""
        leaves = self.apply(X)
        return self._tree.nodes["value"][leaves]

    def score(self, X: Any, y: Any, sample_weight: Any = None, exposure: Any = None) -> float:
        """R². For a tree that was fitted with an exposure, it is that of the expected counts."""
        predicted, cases = self.predict(X), self._tree.cases
        if exposure is not None:
            predicted = predicted * as_exposure(exposure, as_numbers(as_labels(y, len(predicted))))
        elif cases is not None and (cases.exposure != 1).any():
            raise InputError("This tree predicts rates. Give score the exposure of these rows too.")
        return float(r2_score(y, predicted, sample_weight=sample_weight))

    def _options(self) -> TreeOptions:
        return self._options_without_criterion()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = self.criterion == "poisson"
        return tags
