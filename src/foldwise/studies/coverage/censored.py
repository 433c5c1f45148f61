"""Times to an event under light and heavy censoring, and two learners for them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from foldwise.data.dataset import Data, Dataset
from foldwise.learners.evaluate import Fit, Fitter
from foldwise.learners.making import make_fitter
from foldwise.metrics.censoring import excess_events, followed
from foldwise.splits.dependence import Dependence
from foldwise.splits.split import Split

# The time of the metrics that need one. Under heavy censoring, about one row in six gets there.
AT = 0.5
# Censoring is uniform up to these times, which hides about 20% and 80% of the events.
_LONGEST_FOLLOW_UP = {"light": 6.5, "heavy": 0.65}
_NEW_ROWS, _FEATURES, _GROUPS = 10_000, 4, 50
_RIDGE, _NEWTON_STEPS = 1.0, 12


def draw_followed(problem: str, n: int, rng: np.random.Generator) -> Dataset:
    """Weibull times with proportional hazards. A group shares a frailty and half its features."""
    unit = np.arange(n + _NEW_ROWS)
    if "groups" in problem:
        unit[:n] %= _GROUPS
    x, shared = rng.normal(size=(2, len(unit), _FEATURES))
    x[:, 2:] = shared[unit, 2:]
    log_hazard = 0.5 * shared[unit, 0]
    if "no signal" not in problem:
        log_hazard += 0.6 * x[:, 0] - 0.4 * x[:, 1] + 0.5 * np.sign(x[:, 2])
    event = rng.exponential(np.exp(-log_hazard)) ** (1 / 1.5)
    censoring = rng.uniform(0, _LONGEST_FOLLOW_UP[problem.split(",")[0]], len(unit))
    y = followed(event <= censoring, np.minimum(event, censoring))
    return Dataset(x, y, target=excess_events(y), labels=None, dependence=Dependence(unit[:n]))


def learner_of_times(name: str) -> Fitter:
    if name == "linear":
        return _Exponential()
    return replace(make_fitter(name, 0, survival=True), at=AT)


class _Exponential:
    """A constant hazard whose logarithm is linear. It needs no extra, and is quicker than Cox's."""

    def stream(self, data: Data, splits: Iterable[Split]) -> Iterator[Fit]:
        terms = np.column_stack([np.ones(len(data.y)), data.X])
        for split in splits:
            x, y, slopes = terms[split.train], data.y[split.train], np.zeros(terms.shape[1])
            for _ in range(_NEWTON_STEPS):
                expected = np.exp(x @ slopes) * y["time"]
                information = x.T * expected @ x + _RIDGE * np.eye(len(slopes))
                gradient = x.T @ (y["event"] - expected) - _RIDGE * slopes
                slopes += np.linalg.solve(information, gradient).clip(-1, 1)
            risk = terms[split.test] @ slopes
            yield Fit(split, np.array([risk, -np.expm1(-AT * np.exp(risk))]))
