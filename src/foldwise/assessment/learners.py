"""The learner under assessment: all that happens to a training set, from encoding to tuning."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from foldwise.errors import InputError
from foldwise.study.catalogue import read_learner
from foldwise.study.learners import tuned_estimator, unset_seeds
from foldwise.tree.estimator import CVTreeClassifier

# Rarer labels share a column, or a wide table would not fit in memory.
_MOST_INDICATORS = 50


@dataclass(frozen=True)
class Learner:
    """``entry`` is a name, a path or a config's mapping; None for a caller's own estimator."""

    name: str
    estimator: Any
    seed: int
    entry: Any = None

    @property
    def classifies(self) -> bool:
        return bool(is_classifier(self.estimator))

    @property
    def is_tree(self) -> bool:
        return isinstance(self.estimator, CVTreeClassifier)

    def fastest_form(self, X: Any) -> Any:
        """To the tree a frame of numbers is the same as an array, which it takes faster."""
        plain = isinstance(X, pd.DataFrame) and all(kind == "float64" for kind in X.dtypes)
        by_type = self.is_tree and isinstance(self.estimator.categorical_features, str)
        return X.to_numpy() if plain and by_type else X

    def build(self, X: Any, rows: int) -> Any:
        """A new estimator for a training set of this many rows of X."""
        if self.entry is None or self.is_tree:
            return clone(self.estimator)
        estimator = tuned_estimator(self.entry, rows=rows, seed=self.seed)
        encodes = isinstance(estimator, Pipeline) and isinstance(estimator[0], ColumnTransformer)
        return estimator if encodes else _behind_encoder(estimator, X)


def make_learner(entry: Any, seed: int) -> Learner:
    """From a scikit-learn estimator, or from anything that a study's ``learner`` may be."""
    if isinstance(entry, str | dict):
        name = read_learner(entry).label
        name = entry.get("label", name) if isinstance(entry, dict) else name
        learner = Learner(str(name), tuned_estimator(entry, rows=2, seed=seed), seed, entry)
    elif isinstance(entry, type) or not hasattr(entry, "__sklearn_tags__"):
        raise InputError(
            f"{entry!r} is not a scikit-learn estimator. Pass one, such as LogisticRegression(), "
            "or a name, such as 'tree'."
        )
    else:
        estimator = clone(entry)
        estimator.set_params(**dict.fromkeys(unset_seeds(estimator), seed % 2**32))
        last = estimator[-1] if isinstance(estimator, Pipeline) else estimator
        learner = Learner(type(last).__name__, estimator, seed)
    if not (learner.classifies or is_regressor(learner.estimator)):
        raise InputError(f"{learner.name} is neither a classifier nor a regressor. Choose one.")
    return learner


def make_learners(entries: Sequence[Any], seed: int) -> list[Learner]:
    learners = [make_learner(entry, seed) for entry in entries]
    if len({learner.name for learner in learners}) < len(learners):
        raise InputError("A learner is named twice. Name each one once.")
    if len({learner.classifies for learner in learners}) > 1:
        raise InputError("Classifiers and regressors cannot be compared. Choose one kind.")
    return learners


def _behind_encoder(estimator: Any, X: Any) -> Any:
    """Fill gaps with the median and turn labels into indicators, as part of each fit."""
    imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    if not isinstance(X, pd.DataFrame):
        return make_pipeline(imputer, estimator)
    numeric = [pd.api.types.is_numeric_dtype(kind) for kind in X.dtypes]
    if all(numeric) and X.notna().all(axis=None):
        return estimator
    indicators = make_pipeline(
        FunctionTransformer(_as_text),
        OneHotEncoder(
            handle_unknown="ignore", max_categories=_MOST_INDICATORS, sparse_output=False
        ),
    )
    parts = [("numbers", imputer, numeric), ("labels", indicators, [not n for n in numeric])]
    return make_pipeline(ColumnTransformer(parts), estimator)


def _as_text(labels: pd.DataFrame) -> Any:
    """A gap becomes a label of its own."""
    return labels.astype(object).where(labels.notna(), "").to_numpy(str)
