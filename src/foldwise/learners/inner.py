"""Make every CV inside an estimator keep groups whole, or keep to the order of time."""

import warnings
from collections.abc import Iterator
from inspect import signature
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import GroupKFold
from sklearn.utils.validation import has_fit_parameter

from foldwise.learners.estimators import parts, takes
from foldwise.splits.dependence import Dependence
from foldwise.splits.designs import row_count
from foldwise.splits.split import Split

_USUAL_FOLDS = 5
# With more, histogram gradient boosting stops early by default.
_MOST_ROWS_WITHOUT_STOPPING = 10_000


class Unreached(UserWarning):
    """Groups or times did not reach a split inside the estimator."""


class UnitFolds(GroupKFold):
    """It knows the units of one training set. Those of a part of it must be routed to it."""

    def __init__(self, n_splits: int, dependence: Dependence, seed: int, owner: str) -> None:
        super().__init__(max(n_splits, 2))
        self.dependence, self.seed, self.owner = dependence, seed, owner

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        rows = np.arange(row_count(X))
        if groups is None and len(rows) != self.dependence.rows:
            _warn(f"the CV inside {self.owner}")
            groups = rows
        dependence = self.dependence if groups is None else self.dependence.renumbered(groups)
        if dependence.units == 1:
            dependence = dependence.renumbered(rows)
        return iter(dependence.inner_folds(self.n_splits, self.seed))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits if X is None else len(list(self.split(X, y, groups)))

    def __repr__(self) -> str:
        return f"UnitFolds({self.n_splits})"


class _OneSplit(UnitFolds):
    """Only the last fold, for a part that sets aside one validation set."""

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        return iter(list(super().split(X, y, groups))[-1:])

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return 1


def keep_units(model: Any, dependence: Dependence, seed: int) -> bool:
    """Change each inner CV that would ignore the units. Return whether they must be routed."""
    changed, wanted = 0, False
    for part in parts(model):
        params, name = part.get_params(deep=False), type(part).__name__
        cv = params.get("cv", "none")
        if _stops_early(params, dependence.rows):
            _warn(f"the early stopping of {name}")
        if isinstance(cv, str) or dependence.is_kept_by(cv):
            wanted |= has_fit_parameter(part, "groups") or "Group" in type(cv).__name__
        elif isinstance(cv, float):  # The share of one validation set.
            part.set_params(cv=_OneSplit(round(1 / cv), dependence, seed, name))
            changed += 1
        else:
            asked = cv if isinstance(cv, Integral) else getattr(cv, "n_splits", _USUAL_FOLDS)
            folds = UnitFolds(int(asked), dependence, seed, name)
            if (hasattr(cv, "split") or _takes_splitters(part)) and takes(part, "cv", folds):
                part.set_params(cv=folds)
                changed += 1
            elif has_fit_parameter(part, "groups"):
                wanted = True
            else:
                _warn(f"the CV inside {name}")
    # One CV inside another sees only some of the rows, so scikit-learn must route their units.
    return wanted or changed > 1


def _stops_early(params: dict[str, Any], rows: int) -> bool:
    """Whether a part sets rows aside at random, to know when to stop."""
    if "early_stopping" not in params:  # As in GradientBoostingClassifier.
        return bool(params.get("n_iter_no_change") and params.get("validation_fraction"))
    asked = params["early_stopping"]
    return asked is True or (asked == "auto" and rows > _MOST_ROWS_WITHOUT_STOPPING)


def _takes_splitters(part: Any) -> bool:
    """In another library's estimator, ``cv`` may have to be a number."""
    known = (
        one for one in type(part).__mro__ if one.__module__.startswith(("sklearn.", "foldwise."))
    )
    return any("cv" in signature(one).parameters for one in known)


def _warn(place: str) -> None:
    warnings.warn(place, Unreached, stacklevel=1)
