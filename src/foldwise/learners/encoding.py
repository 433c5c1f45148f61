"""Let a named learner take a user's table, with its gaps and labels."""

from typing import Any

import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from foldwise.learners.estimators import parts

# Rarer labels share a column, or a wide table would not fit in memory.
_MOST_INDICATORS = 50


def behind_encoder(estimator: Any, X: Any) -> Any:
    """Fill gaps with the median and turn labels into indicators, as part of each fit."""
    if brings_an_encoder(estimator):
        return estimator
    imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    if not isinstance(X, pd.DataFrame):
        return make_pipeline(imputer, estimator)
    numeric = [pd.api.types.is_numeric_dtype(kind) for kind in X.dtypes]
    # These two refuse many column names, which the encoder leaves behind.
    if all(numeric) and X.notna().all(axis=None) and not uses(estimator, "xgboost", "lightgbm"):
        return estimator
    indicators = make_pipeline(
        FunctionTransformer(_as_text),
        OneHotEncoder(
            handle_unknown="ignore", max_categories=_MOST_INDICATORS, sparse_output=False
        ),
    )
    steps = [("numbers", imputer, numeric), ("labels", indicators, [not n for n in numeric])]
    return make_pipeline(ColumnTransformer(steps), estimator)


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


def _as_text(labels: pd.DataFrame) -> Any:
    """A gap becomes a label of its own."""
    return labels.astype(object).where(labels.notna(), "").to_numpy(str)
