"""The CV-pruned tree for times to an event."""

from typing import Any, Self

import numpy as np

from foldwise.errors import InputError
from foldwise.metrics.censoring import followed
from foldwise.metrics.concordance import harrell
from foldwise.metrics.metric import Sample
from foldwise.tree.estimator import Versioned
from foldwise.tree.features import as_table
from foldwise.tree.follow_up import (
    as_times,
    event_and_time,
    in_days,
    may_mark_censoring,
    no_event,
    refuse_competing_risks,
)
from foldwise.tree.options import TreeOptions
from foldwise.tree.rates import Survival
from foldwise.tree.targets import event_weights
from foldwise.wording import listing, quote


class CVTreeSurvival(Versioned):
    """A survival tree, pruned on deviance at the α that cross-validation picks.

    It is rpart's: time is rescaled by the cumulative hazard, and the tree is then one of counts.
    Each fold learns that scale from its own training rows. The parameters and attributes are
    those of `CVTreeRegressor`, less ``criterion``. Errors are mean deviances, folds are
    stratified by the event, and ``penalise_levels`` is on.
    """

    def __init__(
        self,
        cv: Any = 10,
        rule: str = "min",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        categorical_features: Any = "auto",
        n_jobs: int | None = None,
        random_state: Any = 0,
        *,
        missing: str = "side",
        ordered: bool = False,
        penalise_levels: bool = True,
    ) -> None:
        self.cv = cv
        self.rule = rule
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.categorical_features = categorical_features
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.missing = missing
        self.ordered = ordered
        self.penalise_levels = penalise_levels

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Grow, cross-validate and prune. Rows of one group stay in one fold.

        ``y`` is scikit-survival's structured array, or two columns of time and event. The event
        is true or 1 where it happened, and false or 0 where the row was censored.
        """
        table = as_table(X)
        truth = _as_truth(y, len(table))
        weights, unit = event_weights(sample_weight, len(table))
        if not weights[truth["event"]].any():
            raise no_event()
        task = Survival(1.0 * truth["event"], truth["time"].copy(), unit)
        return self._fit(table, task, weights, groups)

    def predict(self, X: Any) -> np.ndarray:
        """Each row's risk: the hazard of its leaf, as a multiple of that of all training rows."""
        leaves = self.apply(X)
        return self._tree.nodes["value"][leaves]

    def predict_survival(self, X: Any, times: Any) -> np.ndarray:
        """The chance of no event by each time, from the Kaplan–Meier curve of each row's leaf.

        There is a column for each time, unless ``times`` is one number. Past the last follow-up
        in a leaf, its curve stays level.
        """
        try:
            asked = in_days(times)
        except (TypeError, ValueError):
            asked = np.array(np.nan)
        if asked.ndim > 1 or not (asked >= 0).all():
            raise InputError("times must be a number from 0 up, or a list of such numbers.")
        leaves, leaf_of_row = np.unique(self.apply(X), return_inverse=True)
        return np.array([x.event_free_at(asked) for x in self._tree.life_tables(leaves)])[
            leaf_of_row
        ]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Harrell's C-index."""
        risk = self.predict(X)
        truth, weights = _as_truth(y, len(risk)), event_weights(sample_weight, len(risk))[0]
        rows = weights > 0
        values = harrell(truth[rows], risk[rows], Sample(weights[rows] / weights[rows].mean()))
        return float(np.average(values, weights=weights[rows]))

    def _options(self) -> TreeOptions:
        return self._options_without_criterion()


def _as_truth(y: Any, rows: int) -> np.ndarray:
    if (columns := event_and_time(y, is_sure=True)) is None:
        raise InputError(
            "y must be two columns, the time and whether the event happened, or scikit-survival's "
            "structured array."
        )
    event, time = (column.reset_index(drop=True) for column in columns)
    if len(event) != rows:
        raise InputError(f"X has {rows} rows and y has {len(event)}. Give both for the same rows.")
    if event.hasnans:
        raise InputError(f"The event is missing at row {event.isna().argmax()}. Drop such rows.")
    refuse_competing_risks(codes := sorted(event.unique().tolist(), key=str))
    if not set(codes) <= {0, 1}:
        raise InputError(
            f"The event is coded {listing(map(quote, codes))}. Give True where it happened and "
            f"False elsewhere, as in event == {codes[-1]!r}."
        )
    if may_mark_censoring(event.name):
        raise InputError(
            f"In {quote(event.name)}, 1 may mean that the event did not happen. Give a column "
            "named 'event' that is true where it did."
        )
    return followed(event.to_numpy(bool), as_times(time))
