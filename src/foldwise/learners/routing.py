"""Get the rows' groups and weights to each part of an estimator that takes them."""

from contextlib import suppress
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import is_classifier, is_regressor
from sklearn.metrics import get_scorer
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from foldwise.learners.estimators import parts
from foldwise.learners.survival import is_for_survival


def fit_with(
    model: Any, X: Any, y: Any, groups: Any, routes_groups: bool, weights: np.ndarray | None
) -> None:
    """Weights get a mean of 1, so that a penalty means what it does without them."""
    given = {"groups": groups} if routes_groups else {}
    if weights is not None:
        given["sample_weight"] = weights = weights / weights.mean()
    if given:
        with config_context(enable_metadata_routing=True):
            taken = _requested(model, list(given))
            if taken and (weights is None or "sample_weight" in taken):
                model.fit(X, y, **{key: given[key] for key in taken})
                return
    direct = {} if weights is None else {_keyword_of_weights(model): weights}
    if groups is not None and has_fit_parameter(model, "groups"):
        direct["groups"] = groups
    model.fit(X, y, **direct)


def deaf_to_weights(estimator: Any) -> str | None:
    """The name of a model inside it that takes none."""
    for part in filter(_predicts, parts(estimator)):
        is_innermost = not any(map(_predicts, parts(part)[1:]))
        if is_innermost and not has_fit_parameter(part, "sample_weight"):
            return type(part).__name__
    return None


def _predicts(part: Any) -> bool:
    if not hasattr(part, "__sklearn_tags__"):
        return False
    return is_classifier(part) or is_regressor(part) or is_for_survival(part)


def _requested(model: Any, keys: list[str]) -> set[str]:
    """Have every part ask for what it can take. Return what would then reach one."""
    for part in parts(model):
        asked = {key: True for key in keys if has_fit_parameter(part, key)}
        if asked and hasattr(part, "set_fit_request"):
            part.set_fit_request(**asked)
        if "sample_weight" in keys:
            _weigh_scores(part)
    with suppress(NotImplementedError):  # As AdaBoost answers.
        return set(get_routing_for_object(model).consumes("fit", keys))
    return set()


def _weigh_scores(part: Any) -> None:
    """A search must pick by the weighted score."""

    def weighed(scoring: Any) -> Any:
        scorer = get_scorer(scoring)
        if hasattr(scorer, "set_score_request"):
            scorer.set_score_request(sample_weight=True)
        return scorer

    with suppress(AttributeError, TypeError):
        part.set_score_request(sample_weight=True)
    scoring = part.get_params(deep=False).get("scoring") if len(parts(part)) > 1 else None
    if isinstance(scoring, dict):
        part.set_params(scoring={key: weighed(scoring[key]) for key in scoring})
    elif isinstance(scoring, list | tuple | set):
        part.set_params(scoring={name: weighed(name) for name in scoring})
    elif scoring is not None:
        part.set_params(scoring=weighed(scoring))


def _keyword_of_weights(model: Any) -> str:
    """With no routing, a pipeline passes them to the step that they name."""
    if isinstance(model, Pipeline):
        return f"{model.steps[-1][0]}__{_keyword_of_weights(model[-1])}"
    if has_fit_parameter(model, "sample_weight") or not hasattr(model, "estimator"):
        return "sample_weight"
    return _keyword_of_weights(model.estimator)
