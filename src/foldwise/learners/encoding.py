"""Let a named learner take a user's table, with its gaps and labels."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from foldwise.learners.estimators import parts

# Rarer labels share a column, or a wide table would not fit in memory.
_MOST_INDICATORS = 50


class Encoded(Pipeline):
    """An estimator behind our own encoder."""


def with_coded_labels(X: Any) -> Any:
    """A table in which numbers stand for the labels, in their order. A gap is a label of its own.

    This is done once for all fits, and learns nothing: each training set finds its own levels.
    """
    if not isinstance(X, pd.DataFrame):
        return X
    coded = X.copy()
    for at in np.flatnonzero(_holds_labels(X)):
        column = X.iloc[:, at]
        text = column.astype(object).where(column.notna(), "").to_numpy(str)
        coded.isetitem(at, pd.Categorical(np.unique(text, return_inverse=True)[1]))
    return coded


def behind_encoder(estimator: Any, X: Any) -> Any:
    """Fill gaps with the median and turn coded labels into indicators, as part of each fit."""
    if brings_an_encoder(estimator):
        return estimator
    imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    if not isinstance(X, pd.DataFrame):
        return Encoded([("encode", imputer), ("model", estimator)])
    labels = _holds_labels(X)
    # These two refuse many column names, which the encoder leaves behind.
    if not (labels.any() or X.isna().any(axis=None) or uses(estimator, "xgboost", "lightgbm")):
        return estimator
    indicators = OneHotEncoder(
        handle_unknown="ignore", max_categories=_MOST_INDICATORS, sparse_output=False
    )
    columns = ColumnTransformer([("numbers", imputer, ~labels), ("labels", indicators, labels)])
    steps = [("matrix", FunctionTransformer(as_matrix)), ("encode", columns)]
    return Encoded([*steps, ("model", estimator)])


def brings_an_encoder(estimator: Any) -> bool:
    return isinstance(estimator, Pipeline) and isinstance(estimator[0], ColumnTransformer)


def uses(estimator: Any, *libraries: str) -> bool:
    """Whether a part of the estimator comes from one of these libraries."""
    packages = {
        kind.__module__.partition(".")[0]
        for part in parts(estimator)
        for kind in type(part).__mro__
    }
    return bool(packages & set(libraries))


def _holds_labels(X: pd.DataFrame) -> np.ndarray:
    return np.array([not pd.api.types.is_numeric_dtype(kind) for kind in X.dtypes])


def as_matrix(X: Any) -> Any:
    """scikit-learn checks a matrix far sooner than a table."""
    return X.to_numpy(float, na_value=np.nan) if isinstance(X, pd.DataFrame) else X
