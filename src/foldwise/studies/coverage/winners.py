"""The winner's interval and the ties, beside each candidate's true metric on new rows.

The splits and the ranking are those of `compare` and `interval`. The learners are simple enough to
fit fifty at once, and the centroids' true error and AUC have a closed form.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri
from sklearn.datasets import load_digits
from sklearn.metrics import pairwise_distances
from sklearn.tree import DecisionTreeClassifier

from foldwise.assessment.choice import Chosen
from foldwise.assessment.question import Question
from foldwise.assessment.ranking import ranking
from foldwise.data.dataset import Dataset
from foldwise.experiments.samples import as_frame
from foldwise.intervals.table import METHODS
from foldwise.metrics.catalogue import named_metric
from foldwise.options import Options
from foldwise.problems.standard import in_time, uneven_groups, waveform
from foldwise.seeds import generator
from foldwise.splits.dealt import dealt
from foldwise.splits.dependence import Dependence, Times
from foldwise.splits.schemes import Plan, Run, Runs, Stretches, run_schemes
from foldwise.splits.split import Split
from foldwise.studies.coverage.design import Contest
from foldwise.studies.coverage.populations import rows_after

# For each split, (candidates, test rows) scores, of which those above 0 predict class 1.
Scores = list[np.ndarray]
_FEATURES, _GROUPS, _FOLDS = 3, 50, 10
# The shares of the noise that all candidates and that a group's rows have in common.
_SHARED, _OF_GROUP = 0.2, 0.5
_LAG_ONE = 0.6


def sample(case: Contest, level: float, seed: int) -> pd.DataFrame:
    """Each candidate's features in turn, or the digits. Rows beyond ``n`` are the test set."""
    field = _FIELDS.get(case.field, Centroids)(case, generator(seed))
    x = field.x.reshape(-1, len(field.y)).T
    return as_frame(x, field.y, **{"group": field.unit} if case.rows == "groups" else {})


def measure(case: Contest, level: float, seed: int) -> Iterator[dict[str, Any]]:
    n, rng, metric = case.n, generator(seed), named_metric(case.metric, 2, 1)
    field = _FIELDS.get(case.field, Centroids)(case, rng)
    y, train = field.y[-n:], np.arange(n)
    dependence = Times(field.unit) if case.rows == "series" else Dependence(field.unit)
    data = Dataset(None, y, target=y, labels=[0, 1], dependence=dependence)
    chosen, options = Chosen({metric.name: metric}, 1), Options(level=level, seed=seed)
    question = Question(data, METHODS[case.method], chosen, options)
    all_runs = runs_of_each(field, question, rng)
    places, _, corrected = ranking(question, all_runs, [metric])
    truths, ours, winner = field.truths(train, metric.name), corrected(question, metric), places[0]
    # The naive interval takes the winner's rows as independent, and it as the only one tried.
    values = question.values(metric, all_runs[winner.candidate]).first
    tested = values[0][~np.isnan(values[0])]
    naive = np.nanmean(values)
    half = ndtri((1 + level) / 2) * tested.std(ddof=1) / np.sqrt(len(tested))
    best = truths.argmax() if metric.larger_is_better else truths.argmin()
    tied = [place.candidate for place in places if place.tied]
    is_declared = any(place.difference_low * place.difference_high > 0 for place in places)
    assert ours.against_baseline
    yield {
        "truth": truths[int(winner.candidate)],
        "estimate": ours.estimate,
        "low": ours.interval[0],
        "high": ours.interval[1],
        "naive_estimate": naive,
        "naive_low": naive - half,
        "naive_high": naive + half,
        "tied": len(tied),
        "declared": is_declared,
        "holds_best": str(best) in tied,
        "beats_baseline": ours.against_baseline.verdict == "better",
    }


def runs_of_each(field: Any, question: Question, rng: np.random.Generator) -> dict[str, Runs]:
    """By candidate. A method that makes no fit gets a user's predictions, without folds."""
    plan, y, dependence = question.plan, question.data.target, question.data.dependence
    rows, schemes = np.arange(len(y)), question.method.schemes(plan)
    if schemes:
        splits: Sequence[Split] = [s for scheme in schemes.values() for s in scheme.splits(plan)]
    elif question.method.key == "test_set":
        splits = [Split(rows, len(y) + rows)]
    elif dependence.in_time:
        splits = Stretches(ahead=False).splits(Plan(dependence))
    else:
        splits = dealt(_FOLDS, y, rows, None if dependence.is_independent else dependence.unit, rng)
    said = [np.stack([scores > 0, -scores, scores], axis=1) for scores in field.scores(splits)]
    if schemes:
        by_candidate = zip(*said, strict=True)
        runs = [run_schemes(schemes, plan, partial(_made_already, made)) for made in by_candidate]
    else:
        in_order = np.concatenate([test for _, test in splits]).argsort()
        runs = [{"given": [Run(rows, made[:, in_order])]} for made in np.concatenate(said, axis=2)]
    return {str(at): of_candidate for at, of_candidate in enumerate(runs)}


def _made_already(predicted: Iterable[np.ndarray], _: Iterable[Split]) -> Iterable[np.ndarray]:
    return predicted


class Centroids:
    """Each candidate has normal features of its own, and predicts the nearer class mean."""

    def __init__(self, case: Contest, rng: np.random.Generator) -> None:
        n, count = case.n, case.candidates
        # Half the distance between the classes' means. The least error possible is Φ(−that).
        reach = {
            "equal": np.full(count, 0.7),
            "near-equal": np.linspace(0.65, 0.75, count),
            "one ahead": np.append(np.full(count - 1, 0.7), 0.7 + 4.5 / np.sqrt(n)),
            "one far ahead": np.append(np.full(count - 1, 0.7), 0.7 + 7 / np.sqrt(n)),
            "spread": np.linspace(0, 1.2, count),
            "no signal": np.zeros(count),
        }[case.field]
        self._means = reach[:, None] * np.full(_FEATURES, _FEATURES**-0.5)
        rows = n * (2 if case.method == "test_set" else 1)
        self.unit, noise = np.arange(n), rng.normal(size=(count + 2, _FEATURES, rows))
        if case.rows == "groups":
            self.unit = uneven_groups(rng, n, _GROUPS)
            common = rng.normal(size=(count + 2, _FEATURES, _GROUPS))[..., self.unit]
            noise = np.sqrt(1 - _OF_GROUP) * noise + np.sqrt(_OF_GROUP) * common
        if case.rows == "series":
            noise = in_time(noise.T, _LAG_ONE).T
        self.y = 1 * (noise[-1, 0] > 0)
        mixed = np.sqrt(1 - _SHARED) * noise[:count] + np.sqrt(_SHARED) * noise[count]
        self.x = mixed + self._means[..., None] * (2 * self.y - 1)

    def scores(self, splits: Sequence[Split]) -> Scores:
        rules = ((*self._rule(train), test) for train, test in splits)
        return [np.einsum("kd,kdn->kn", w, self.x[..., test]) + b[:, None] for w, b, test in rules]

    def truths(self, train: np.ndarray, metric: str) -> np.ndarray:
        weights, offset = self._rule(train)
        length = np.linalg.norm(weights, axis=1)
        reach, offset = (weights * self._means).sum(axis=1) / length, offset / length
        if metric == "auc":
            return ndtr(np.sqrt(2) * reach)
        return (ndtr(-reach - offset) + ndtr(-reach + offset)) / 2

    def _rule(self, train: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each candidate's weights and offset."""
        mean_0, mean_1 = self._class_means(train)
        return mean_1 - mean_0, -((mean_1 - mean_0) * (mean_1 + mean_0)).sum(axis=1) / 2

    def _class_means(self, train: np.ndarray) -> list[np.ndarray]:
        return [self.x[..., train[self.y[train] == code]].mean(axis=-1) for code in (0, 1)]


class _ScoredOnNewRows(ABC):
    """Candidates whose true error is measured on the rows after the sample."""

    _all: np.ndarray  # the labels of the sample, and then of those rows

    @abstractmethod
    def scores(self, splits: Sequence[Split]) -> Scores: ...

    def truths(self, train: np.ndarray, metric: str) -> np.ndarray:
        new = np.arange(len(train), len(self._all))
        (scores,) = self.scores([Split(train, new)])
        return ((scores > 0) != self._all[new]).mean(axis=1)


class Neighbours(_ScoredOnNewRows):
    """A grid of k-NN, k = 1, 3, 5…, on a sample of real digits. The others give the true error."""

    def __init__(self, case: Contest, rng: np.random.Generator) -> None:
        distances, x, y = _digits()
        order, n = rng.permutation(len(y)), case.n
        self._distances, self._all = distances[np.ix_(order, order[:n])], y[order]
        self._sizes = np.arange(1, 2 * case.candidates, 2)
        self.x, self.y, self.unit = x[order[:n]].T, self._all[:n], np.arange(n)

    def scores(self, splits: Sequence[Split]) -> Scores:
        nearest = (
            train[self._distances[np.ix_(test, train)].argsort(axis=1)[:, : self._sizes[-1]]]
            for train, test in splits
        )
        votes = (self.y[rows].cumsum(axis=1)[:, self._sizes - 1] for rows in nearest)
        return [(count / self._sizes - 0.5).T for count in votes]


class Depths(_ScoredOnNewRows):
    """Trees of depth 1, 2, 3…, which are unstable, on the waveform's first class."""

    def __init__(self, case: Contest, rng: np.random.Generator) -> None:
        n, self._depths = case.n, range(1, case.candidates + 1)
        self._x, classes, _ = waveform(21, rng, n + rows_after(n))
        self._all = 1 * (classes == 0)
        self.x, self.y, self.unit = self._x[:n].T, self._all[:n], np.arange(n)

    def scores(self, splits: Sequence[Split]) -> Scores:
        return [
            np.array([self._score(depth, *split) for depth in self._depths]) for split in splits
        ]

    def _score(self, depth: int, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        tree = DecisionTreeClassifier(max_depth=depth, random_state=0)
        return tree.fit(self._x[train], self._all[train]).predict_proba(self._x[test])[:, 1] - 0.5


_FIELDS: dict[str, Any] = {"digits": Neighbours, "trees": Depths}


@cache
def _digits() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Odd against even. A fixed jitter settles ties, whatever the processor's sort does."""
    x, y = load_digits(return_X_y=True)
    x = x + generator(0, "digits").normal(0, 0.01, x.shape)
    return pairwise_distances(x), x, y % 2
