"""The estimator that a command's flags stand for."""

from typing import Any

import numpy as np
import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.data.positive import asked_costs, positive_class, spelt
from foldwise.entries import fraction
from foldwise.errors import InputError
from foldwise.metrics.costs import regret_of, suits_a_tree
from foldwise.modelling.settings import TreeSettings
from foldwise.options import Options
from foldwise.tree.estimator import CVTreeClassifier, CVTreeRegressor
from foldwise.tree.survival import CVTreeSurvival
from foldwise.wording import listing, numbered, quote


def tree_for(data: Dataset, options: Options, settings: TreeSettings) -> Any:
    shared: dict[str, Any] = {
        "rule": settings.rule,
        "max_depth": settings.max_depth,
        "min_samples_split": settings.min_split,
        "min_samples_leaf": settings.min_leaf,
        "missing": "surrogate" if settings.surrogates else "side",
        "random_state": options.seed,
        "ordered": True,
        "penalise_levels": True,
    }
    if data.is_survival:
        return CVTreeSurvival(**shared)
    if not data.labels:
        usual = "squared_error" if settings.exposure is None else "poisson"
        return CVTreeRegressor(criterion=settings.criterion or usual, **shared)
    priors, loss = _priors(settings.priors, data.labels), _loss(options, data.labels)
    return CVTreeClassifier(
        criterion=settings.criterion or "gini", priors=priors, loss=loss, **shared
    )


def exposure_of(column: pd.Series, data: Dataset) -> np.ndarray:
    """The exposure of the rows that have a target. A fault is placed by its line."""
    column = column.iloc[data.places]
    exposure = pd.to_numeric(column.astype(object), errors="coerce").to_numpy(float)
    if (is_bad := ~((exposure > 0) | ((exposure == 0) & (data.target == 0)))).any():
        raise InputError(
            f"the exposure {quote(column.name)} is missing, negative, no number, or 0 in spite of "
            f"events ({numbered('line', column.index[is_bad])}). Mend or remove those rows."
        )
    return exposure


def _priors(text: str | None, labels: list[Any]) -> list[float] | None:
    """The priors, from shares in the order of the classes, or each written as CLASS=SHARE."""
    if text is None:
        return None
    parts = [part.rpartition("=") for part in text.split(",")]
    names = [spelt(name or label) for (name, _, _), label in zip(parts, labels, strict=False)]
    if len(parts) == len(labels) and sorted(names) == sorted(map(spelt, labels)):
        shares = [fraction(parts[names.index(spelt(label))][2]) for label in labels]
        if all(share > 0 for share in shares) and abs(sum(shares) - 1) < 0.02:
            return [share / sum(shares) for share in shares]
    raise InputError(
        f"--priors needs positive shares that add up to 1, for {listing(map(quote, labels))}. "
        "Give them in that order with commas between, or as CLASS=SHARE."
    )


def _loss(options: Options, labels: list[Any]) -> np.ndarray | None:
    positive = positive_class(labels, options.positive)
    if options.cost is None:
        return None
    regret = regret_of(asked_costs(labels, positive, options))
    if not suits_a_tree(regret):
        raise InputError(
            "--cost must make a mistake dearer than the right answer for each class, and never "
            "cheaper."
        )
    return regret
