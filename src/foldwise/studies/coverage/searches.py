"""The winner of a search that picks each setting from earlier scores on the same rows.

Each is ranked twice: as `compare` does a study's trials, and as if all had been fixed beforehand.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from foldwise.assessment.choice import Chosen
from foldwise.assessment.question import Question
from foldwise.assessment.ranking import ranking
from foldwise.data.dataset import Dataset
from foldwise.experiments.samples import as_frame
from foldwise.intervals.table import METHODS
from foldwise.intervals.values import RowValues
from foldwise.metrics.catalogue import named_metric
from foldwise.metrics.metric import Metric
from foldwise.options import Options, Steering
from foldwise.seeds import generator
from foldwise.splits.dealt import dealt
from foldwise.splits.dependence import FOLDS, Dependence
from foldwise.splits.schemes import Runs
from foldwise.splits.split import Split
from foldwise.studies.coverage.design import Search
from foldwise.studies.coverage.winners import Centroids, Scores, runs_of_each

_BLIND, _KNOBS = 10, 3
# Of the features, the share that tell the classes apart, and half the distance of their means.
_SIGNALS = {"none": (1, 0), "weak": (1, 0.6), "sparse": (0.1, 1.1), "strong": (0.2, 1.6)}


def sample(case: Search, level: float, seed: int) -> pd.DataFrame:
    field = Tuned(case, generator(seed))
    return as_frame(field.x.T, field.y)


def measure(case: Search, level: float, seed: int) -> Iterator[dict[str, Any]]:
    rng, metric = generator(seed), named_metric(case.metric, 2, 1)
    field = Tuned(case, rng)
    field.points = search(field.objective(case.metric, rng), field.dimensions, case, rng)
    data = Dataset(None, field.y, target=field.y, labels=[0, 1], dependence=Dependence(field.unit))
    chosen, options = Chosen({metric.name: metric}, 1), Options(level=level, seed=seed)
    plain = _Remembering(data, METHODS["repeated"], chosen, options, {})
    all_runs = runs_of_each(field, plain, rng)
    steering = Steering(list(all_runs)[:_BLIND], case.trials - _BLIND)
    mended = replace(plain, options=replace(options, steering=steering))
    truths = field.truths(field.unit, metric.name)
    unmended = {f"plain_{key}": x for key, x in _judged(plain, all_runs, truths).items()}
    yield _judged(mended, all_runs, truths) | unmended


@dataclass(frozen=True)
class _Remembering(Question):
    """Both rankings need every candidate's values of the one metric, which take most time."""

    known: dict[int, RowValues]

    def values(self, metric: Metric, runs: Runs) -> RowValues:
        if id(runs) not in self.known:
            self.known[id(runs)] = super().values(metric, runs)
        return self.known[id(runs)]


def _judged(question: Question, all_runs: Mapping[str, Runs], truths: np.ndarray) -> dict[str, Any]:
    metric = question.chosen.lead
    places, _, corrected = ranking(question, all_runs, [metric])
    ours, truth = corrected(question, metric), truths[int(places[0].candidate)]
    sign = 1 if metric.larger_is_better else -1
    return {
        "coverage": ours.interval[0] <= truth <= ours.interval[1],
        "optimism": sign * (ours.estimate - truth),
        "width": ours.interval[1] - ours.interval[0],
        "tied": sum(place.tied for place in places),
        "holds_best": any(p.tied for p in places if int(p.candidate) == (sign * truths).argmax()),
        "misled": any(
            place.difference_low * place.difference_high > 0
            and sign * (truths[int(place.candidate)] - truth) > -1e-12
            for place in places
        ),
    }


def search(
    objective: Callable[[np.ndarray], float], dimensions: int, case: Search, rng: Generator
) -> np.ndarray:
    """The points of the unit cube that it tries, for the largest objective."""
    points = list(rng.random((_BLIND, dimensions)))
    scores = list(map(objective, points))
    while len(points) < case.trials:
        # Of equal scores the latest leads, so that the search moves on.
        leaders = np.array(points)[np.argsort(np.round(scores, 10), kind="stable")[::-1]]
        if case.sampler == "climb":  # The best so far, with a tenth of it drawn again.
            point, redrawn = leaders[0], rng.permutation(dimensions)[: max(dimensions // 10, 1)]
            point[redrawn] = rng.random(len(redrawn))
        else:  # Each coordinate near that of one of the best five.
            point = leaders[rng.integers(5, size=dimensions), np.arange(dimensions)]
            point = (point + rng.normal(0, 0.15, dimensions)).clip(0, 1)
        points.append(point)
        scores.append(objective(point))
    return np.array(points)


class Tuned(Centroids):
    """The nearer class mean on shared features. A candidate is one of the ``points``.

    It has a switch for each feature, or three knobs: how many of the strongest features to keep,
    the power of their weights, and the cut.
    """

    def __init__(self, case: Search, rng: Generator) -> None:
        n, features, (share, reach) = case.n, case.features, _SIGNALS[case.signal]
        useful = np.arange(features) < round(share * features)
        self._means = reach * useful / np.sqrt(useful.sum())
        self._has_knobs = case.space == "knobs"
        self.unit, self.y = np.arange(n), rng.integers(2, size=n)
        self.x = rng.normal(size=(features, n)) + self._means[:, None] * (2 * self.y - 1)
        self.dimensions = _KNOBS if self._has_knobs else features
        self.points = np.empty((0, self.dimensions))

    def objective(self, metric: str, rng: Generator) -> Callable[[np.ndarray], float]:
        """A point's mean accuracy or AUC, on folds of the search's own."""
        folds = [
            (self._class_means(train), self.x[:, test], self.y[test] == 1)
            for train, test in dealt(FOLDS, self.y, self.unit, None, rng)
        ]

        def score(point: np.ndarray) -> float:
            total = 0.0
            for means, x, is_one in folds:
                weights, offset = self._rules(point[None], *means)
                said = weights[0] @ x + offset
                if metric == "auc":
                    total += np.mean(said[is_one, None] > said[~is_one])
                else:
                    total += np.mean((said > 0) == is_one)
            return total / len(folds)

        return score

    def scores(self, splits: Sequence[Split]) -> Scores:
        rules = ((*self._rule(train), test) for train, test in splits)
        return [weights @ self.x[:, test] + offset[:, None] for weights, offset, test in rules]

    def _rule(self, train: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self._rules(self.points, *self._class_means(train))

    def _rules(
        self, points: np.ndarray, mean_0: np.ndarray, mean_1: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        gap = mean_1 - mean_0
        if not self._has_knobs:
            weights = gap * (points >= np.minimum(points.max(axis=1, keepdims=True), 0.5))
            return weights, -weights @ (mean_1 + mean_0) / 2
        kept, power, cut = points.T[..., None]
        is_kept = (-np.abs(gap)).argsort().argsort() < len(gap) ** kept
        weights = is_kept * np.sign(gap) * np.abs(gap) ** (2 * power)
        weights /= np.linalg.norm(weights, axis=1, keepdims=True)
        return weights, -weights @ (mean_1 + mean_0) / 2 + 2 * cut[:, 0] - 1
