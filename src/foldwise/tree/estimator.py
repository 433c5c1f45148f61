"""The CV-pruned tree as a scikit-learn classifier."""

import copy
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from foldwise.errors import InputError
from foldwise.tree.crossval import cross_validate
from foldwise.tree.features import InputTypeError, Table, as_table, encode, learn_features
from foldwise.tree.folds import make_splits, warn_of_duplicates, warn_of_rare_classes
from foldwise.tree.frontier import alpha_ranges, best_subtree, least_losses
from foldwise.tree.grown import Tree
from foldwise.tree.options import growth_settings, uses_one_se, whole_number
from foldwise.tree.rules import Branch, branches, rules_text
from foldwise.tree.targets import as_labels, encode_labels, refuse_measurements, row_weights

_PICKLE_FORMAT = 1


class CVTreeClassifier(ClassifierMixin, BaseEstimator):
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Grow, cross-validate and prune. Rows of one group stay in one fold."""
        settings = growth_settings(
            self.criterion, self.max_depth, self.min_samples_split, self.min_samples_leaf
        )
        one_se = uses_one_se(self.rule)
        if self.n_jobs is not None and (not isinstance(self.n_jobs, Integral) or self.n_jobs == 0):
            raise InputError(
                f"n_jobs must be None, a number of threads or -1, not {self.n_jobs!r}."
            )
        table = as_table(X)
        features, x = learn_features(table, self.categorical_features)
        classes, labels = encode_labels(as_labels(y, len(x)))
        refuse_measurements(classes, len(x))
        weights = row_weights(sample_weight, self.class_weight, classes, labels)
        splits = make_splits(self.cv, x, labels, weights, groups, self.random_state)
        warn_of_rare_classes(classes, labels[weights > 0], len(splits))
        if groups is None and isinstance(self.cv, Integral):
            warn_of_duplicates(x, labels)
        self._match_columns(X, table, reset=True)

        levels = [None if feature.levels is None else len(feature.levels) for feature in features]
        threads = effective_n_jobs(self.n_jobs)
        self._full, self._curve = cross_validate(
            x, levels, labels, weights, splits, settings, threads
        )
        self.classes_, self._features, self._entropy = classes, features, settings.entropy
        root_alpha = float(self._full.nodes["alpha"][0])
        lowest, alpha = (self._curve.choose(rule, root_alpha) for rule in (False, one_se))
        self._chosen_alphas = lowest, alpha
        return self._select(self._full.pruned(alpha), alpha)

    def predict(self, X: Any) -> np.ndarray:
        """The heaviest class in each row's leaf; the first of ``classes_`` among ties."""
        leaves = self._leaves(X)
        return self.classes_[self._tree.nodes["label"][leaves]]

    def predict_proba(self, X: Any) -> np.ndarray:
        """The classes' shares of the training weight in each row's leaf."""
        leaves = self._leaves(X)
        weights = self._tree.class_weights[leaves]
        return weights / weights.sum(axis=1, keepdims=True)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy. Unlike scikit-learn's metric, it takes every label that `fit` takes."""
        predicted = self.predict(X)
        truth = as_labels(y, len(predicted))
        weights = row_weights(sample_weight, None, *encode_labels(truth))
        return float(np.average(predicted == truth, weights=weights))

    def prune(self, alpha: float | None = None, leaves: int | None = None) -> Self:
        """A copy of this model, pruned from the full tree at another α or size.

        ``leaves`` gives the subtree of least training error with at most that many leaves. If no α
        selects it, the copy's ``alpha_`` and ``cv_error_`` are NaN.
        """
        check_is_fitted(self)
        if (alpha is None) == (leaves is None):
            raise InputError("Give prune either alpha or leaves.")
        if alpha is None:
            tree = best_subtree(self._full, whole_number("leaves", leaves, 1))
            starts, sizes, _ = self._full.sequence()
            own = self._typical_alphas(starts)[sizes == tree.leaves]
            return copy.copy(self)._select(tree, float(own[0]) if len(own) else np.nan)
        if not isinstance(alpha, Real) or not alpha >= 0:
            raise InputError(f"alpha must be a number from 0 up, not {alpha!r}.")
        return copy.copy(self)._select(self._full.pruned(alpha), float(alpha))

    def rules(self) -> str:
        """The pruned tree as an outline. Its thresholds are exactly those that `predict` uses."""
        check_is_fitted(self)
        return rules_text(self._tree, self._features, self.classes_)

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each feature's share of the fall in impurity in the pruned tree."""
        check_is_fitted(self)
        return self._tree.importances(self.n_features_in_, self._entropy)

    @property
    def pruning_table_(self) -> pd.DataFrame:
        """Each subtree that some α selects: alpha, leaves, train_error, cv_error, cv_se.

        A row holds from its ``alpha`` up to the next row's. As in rpart, its CV error is read at
        the geometric mean of the two. But the row that holds the fitted ``alpha_`` is read there,
        and another row that holds the curve's minimum is read at that.
        """
        check_is_fitted(self)
        starts, leaves, losses = self._full.sequence()
        steps = self._curve.step_at(self._typical_alphas(starts))
        return pd.DataFrame(
            {
                "alpha": starts,
                "leaves": leaves,
                "train_error": losses / self._full.total,
                "cv_error": self._curve.errors()[steps],
                "cv_se": self._curve.standard_errors()[steps],
            }
        )

    @property
    def cv_curve_(self) -> pd.DataFrame:
        """The exact CV error, a row for each step: alpha_from, alpha_to, cv_error, cv_se."""
        check_is_fitted(self)
        return pd.DataFrame(
            {
                "alpha_from": self._curve.starts,
                "alpha_to": np.append(self._curve.starts[1:], np.inf),
                "cv_error": self._curve.errors(),
                "cv_se": self._curve.standard_errors(),
            }
        )

    @property
    def frontier_(self) -> pd.DataFrame:
        """The least error at every size: leaves, train_error, alpha_from, alpha_to, admissible."""
        check_is_fitted(self)
        losses = least_losses(self._full)
        starts, ends = alpha_ranges(losses, self._full.total)
        return pd.DataFrame(
            {
                "leaves": np.arange(1, len(losses) + 1),
                "train_error": losses / self._full.total,
                "alpha_from": starts,
                "alpha_to": ends,
                "admissible": ~np.isnan(starts),
            }
        )

    def _select(self, tree: Tree, alpha: float) -> Self:
        self._tree, self.alpha_, self.n_leaves_ = tree, alpha, tree.leaves
        error = self._curve.errors()[self._curve.step_at(alpha)]
        self.cv_error_ = np.nan if np.isnan(alpha) else float(error)
        return self

    def _typical_alphas(self, starts: np.ndarray) -> np.ndarray:
        """The α that stands for each row of the pruning table."""
        beyond_all = 2 * max(starts[-1], self._curve.starts[-1])
        alphas = np.append(np.sqrt(starts[:-1] * starts[1:]), beyond_all)
        for alpha in self._chosen_alphas:
            alphas[np.searchsorted(starts, alpha, side="right") - 1] = alpha
        return alphas

    def _branches(self, digits: int) -> list[Branch]:
        check_is_fitted(self)
        return branches(self._tree, self._features, self.classes_, digits)

    def _leaves(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        table = as_table(X)
        self._match_columns(X, table, reset=False)
        return self._tree.apply(encode(table, self._features))

    def _match_columns(self, X: Any, table: Table, reset: bool) -> None:
        try:
            named = X if hasattr(X, "columns") else table
            validate_data(self, named, reset=reset, skip_check_array=True)
        except ValueError as error:
            raise InputError(str(error)) from None
        except TypeError as error:
            raise InputTypeError(str(error)) from None

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_tree")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "format_version": _PICKLE_FORMAT}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        version = state.pop("format_version", None)
        if version != _PICKLE_FORMAT:
            raise InputError(
                f"This CVTreeClassifier was saved in format {version}, and this foldwise reads "
                f"format {_PICKLE_FORMAT}. Load it with the version that saved it, or fit it again."
            )
        super().__setstate__(state)
