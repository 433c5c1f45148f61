"""The half-width that `assess` gives at the number of rows that `plan` asks for."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from foldwise.assessment.assess import assess
from foldwise.assessment.planning import plan
from foldwise.experiments.procedure import Columns
from foldwise.experiments.samples import as_columns, as_frame
from foldwise.seeds import generator
from foldwise.studies.coverage.winners import seed_of

_FEATURES = 5
_LEARNERS = {
    "logistic": LogisticRegression(),
    "tree": "tree",
    # Pruned for the error, a tree seldom predicts a rare class, and so has no AUC to plan for.
    "depth-3 tree": DecisionTreeClassifier(max_depth=3, min_samples_leaf=20),
}


def sample(settings: Mapping[str, Any], index: int) -> pd.DataFrame:
    return as_frame(*_rows(settings, seed_of(settings, index)))


def fit(settings: Mapping[str, Any], chunks: Iterable[Columns]) -> Iterator[Columns]:
    case, level = settings["case"], settings["level"]
    metric = case["metric"]
    for chunk in chunks:
        (trial,), (seed,) = chunk.values()
        x, y = _rows(settings, int(seed))
        result = assess(_LEARNERS[case["learner"]], x, y, metric=metric, level=level, n_jobs=1)
        found = result.metrics[metric]
        row = {"rows": len(y), "estimate": found.estimate, "half_width": np.ptp(found.interval) / 2}
        yield as_columns([{"experiment": trial} | row])


def _rows(settings: Mapping[str, Any], seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The first feature parts the classes so that the best rule has the expected value."""
    case, rng = settings["case"], generator(seed)
    metric, value, share = case["metric"], case["expected"], case["prevalence"]
    expected = {metric: value} | ({"prevalence": share} if metric == "auc" else {})
    rows = plan(case["margin"], level=settings["level"], **expected).rows
    apart = np.sqrt(2) * ndtri(value) if metric == "auc" else -2 * ndtri(value)
    x, y = rng.normal(size=(rows, _FEATURES)), 1 * (rng.random(rows) < share)
    x[:, 0] += apart * y
    return x, y
