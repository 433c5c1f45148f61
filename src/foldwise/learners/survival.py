"""What models of the time to an event predict: ours, and those of scikit-survival."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from foldwise.learners.fitting import take

# scikit-survival gives each row a chance at every training time.
_ROWS_AT_ONCE = 500


def final_step(estimator: Any) -> Any:
    """The model inside any pipelines and searches."""
    if isinstance(estimator, Pipeline):
        return final_step(estimator[-1])
    if hasattr(estimator, "refit") and hasattr(estimator, "estimator"):
        return final_step(getattr(estimator, "best_estimator_", estimator.estimator))
    return estimator


def is_for_survival(estimator: Any) -> bool:
    model = final_step(estimator)
    is_sksurvs = any(kind.__module__.startswith("sksurv.") for kind in type(model).__mro__)
    return gives_chances(model) or (is_sksurvs and hasattr(model, "predict"))


def gives_chances(estimator: Any) -> bool:
    model = final_step(estimator)
    return hasattr(model, "predict_survival") or hasattr(model, "predict_survival_function")


def predict_events(model: Any, X: Any, rows: int, at: float | None) -> np.ndarray:
    """A matrix of each row's risk and, with a time, its chance of the event by then."""
    risks = np.asarray(model.predict(X), float).reshape(rows)
    # Some of scikit-survival's models predict a time, and say so only here.
    if not getattr(final_step(model), "_predict_risk_score", True):
        risks = -risks
    return risks[None] if at is None else np.array([risks, 1 - _event_free(model, X, rows, at)])


def _event_free(model: Any, X: Any, rows: int, at: float) -> np.ndarray:
    if isinstance(model, Pipeline):
        return _event_free(model[-1], model[:-1].transform(X) if len(model) > 1 else X, rows, at)
    if hasattr(model, "best_estimator_"):
        return _event_free(model.best_estimator_, X, rows, at)
    if hasattr(model, "predict_survival"):
        return np.asarray(model.predict_survival(X, at)).reshape(rows)
    chances = []
    for part in np.array_split(np.arange(rows), 1 + rows // _ROWS_AT_ONCE):
        for curve in model.predict_survival_function(take(X, part)):
            chances.append(1 if at < curve.x[0] else curve(min(at, curve.x[-1])))
    return np.array(chances, float)
