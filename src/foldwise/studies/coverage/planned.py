"""The half-width that `assess` gives at the number of rows that `plan` asks for."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from foldwise.assessment.assess import assess
from foldwise.assessment.planning import plan
from foldwise.experiments.samples import as_frame
from foldwise.seeds import generator
from foldwise.studies.coverage.design import Planned

_FEATURES = 5
_LEARNERS = {
    "logistic": LogisticRegression(),
    "tree": "tree",
    # Pruned for the error, a tree seldom predicts a rare class, and so has no AUC to plan for.
    "depth-3 tree": DecisionTreeClassifier(max_depth=3, min_samples_leaf=20),
}


def sample(case: Planned, level: float, seed: int) -> pd.DataFrame:
    return as_frame(*_rows(case, level, seed))


def measure(case: Planned, level: float, seed: int) -> Iterator[dict[str, Any]]:
    x, y = _rows(case, level, seed)
    result = assess(_LEARNERS[case.learner], x, y, metric=case.metric, level=level, n_jobs=1)
    found = result.metrics[case.metric]
    yield {"rows": len(y), "estimate": found.estimate, "half_width": np.ptp(found.interval) / 2}


def _rows(case: Planned, level: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The first feature parts the classes so that the best rule has the expected value."""
    rng, metric, value, share = generator(seed), case.metric, case.expected, case.prevalence
    expected = {metric: value} | ({"prevalence": share} if metric == "auc" else {})
    rows = plan(case.margin, level=level, **expected).rows
    apart = np.sqrt(2) * ndtri(value) if metric == "auc" else -2 * ndtri(value)
    x, y = rng.normal(size=(rows, _FEATURES)), 1 * (rng.random(rows) < share)
    x[:, 0] += apart * y
    return x, y
