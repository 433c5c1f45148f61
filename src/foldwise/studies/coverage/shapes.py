"""Assess many simulated data sets as `foldwise.assess` would, beside their exact risks.

Each is a `Trial`, as in any study of estimators, with two learners whose risks are exact.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from foldwise.experiments.procedure import Columns
from foldwise.experiments.samples import as_columns, as_frame
from foldwise.experiments.trial import Trial, two_classes
from foldwise.intervals.nested_cv import NESTED_CV
from foldwise.intervals.table import METHODS, methods_beside
from foldwise.learners.stacks import StackFit, Trees, pick
from foldwise.metrics.metric import ZERO_ONE
from foldwise.problems.population import Rows
from foldwise.problems.problem import NoisyShape
from foldwise.problems.shapes import SHAPES
from foldwise.seeds import generator
from foldwise.studies.coverage.nearest import NearestNeighbour

_DIFFERENCE = "tree − 1-NN"


class StratifiedTrees(Trees):
    """Rows go to the tree's folds in turn, so sorting stratifies them, as the estimator does."""

    def fit(self, x: np.ndarray, y: np.ndarray, x_test: np.ndarray) -> StackFit:
        order = np.argsort(y, axis=1, kind="stable")
        return super().fit(pick(x, order), pick(y, order), x_test)


def draw(settings: Mapping[str, Any], experiments: range) -> Iterator[Columns]:
    shape, p, n = settings["shape"], settings["p"], settings["n"]
    for trial in experiments:
        rng = generator(settings["seed"], "coverage", shape, float(p), n, trial)
        x, y, _ = NoisyShape(SHAPES[shape], p).draw([rng], 1, n)
        yield {"experiment": np.array([trial]), "x": x, "y": y, "seed": rng.integers(2**62, size=1)}


def sample(settings: Mapping[str, Any], index: int) -> pd.DataFrame:
    (drawn,) = draw(settings, range(index, index + 1))
    return as_frame(drawn["x"][0], drawn["y"][0])


def fit(settings: Mapping[str, Any], chunks: Iterable[Columns]) -> Iterator[Columns]:
    """A row for each data set, learner and method.

    ``risk`` is that of the model fitted to all rows. ``own_risk`` is what the method itself
    covers or, where that is a mean over training sets, one draw from that mean.
    """
    problem = NoisyShape(SHAPES[settings["shape"]], settings["p"])
    for chunk in chunks:
        (index,), (x,), (y,), (seed,) = chunk.values()
        data = two_classes(Rows(x, y), len(y))
        trials = {
            name: Trial(data, len(y), kind(), int(seed), exact=kind(problem))
            for name, kind in (("tree", StratifiedTrees), ("1-NN", NearestNeighbour))
        }
        yield as_columns({"experiment": index} | row for row in _rows(trials, settings["level"]))


def _rows(trials: Mapping[str, Trial], level: float) -> Iterator[dict[str, Any]]:
    plan, kept = trials["tree"].plan, []
    headline = METHODS[plan.dependence.usual_method]
    for learner, trial in trials.items():
        methods = [headline, *methods_beside(headline)]
        values = {method.key: trial.values(plan, method, ZERO_ONE) for method in methods}
        kept.append((values, risk := trial.truth(ZERO_ONE)[0]))
        for method in methods:
            found = method.interval(plan, values[method.key], level)._asdict()
            risks = {"risk": risk, "own_risk": trial.exact_error(method.models(plan))}
            yield {"learner": learner, "method": method.key} | found | risks
    (first, first_risk), (second, second_risk) = kept
    gaps = dict.fromkeys(("risk", "own_risk"), first_risk - second_risk)
    for key in (headline.key, NESTED_CV.key):
        found = METHODS[key].difference(plan, first[key], second[key], level)._asdict()
        yield {"learner": _DIFFERENCE, "method": key} | found | gaps
