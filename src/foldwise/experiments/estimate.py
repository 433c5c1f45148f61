"""The experiments of a study of estimators: each estimate, beside the truth that it aims at."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from threadpoolctl import ThreadpoolController

from foldwise.assessment.choice import choose
from foldwise.errors import InputError
from foldwise.experiments.estimator_spec import read_estimator
from foldwise.experiments.estimators import make_estimator
from foldwise.experiments.fitters import Decided, study_fitter
from foldwise.experiments.procedure import Columns
from foldwise.experiments.samples import as_columns, as_frame
from foldwise.experiments.setting import Setting
from foldwise.experiments.trial import Trial, as_data, two_classes
from foldwise.learners.batched import BatchedTree
from foldwise.learners.catalogue import read_learner
from foldwise.learners.evaluate import Fit
from foldwise.learners.stacks import Trees
from foldwise.metrics.metric import Metric
from foldwise.options import Options
from foldwise.problems.population import Distribution, Population, Rows, new_rows
from foldwise.problems.problem import is_binary, make_problem
from foldwise.problems.standard import standard_problem
from foldwise.problems.table import table_population
from foldwise.seeds import generator, generators
from foldwise.splits.split import Split


def draw(settings: Mapping[str, Any], experiments: range) -> Iterator[Columns]:
    """Only indices: the new rows are many, and quicker to draw than to store."""
    yield {"experiment": np.asarray(experiments)}


def fit(settings: Mapping[str, Any], chunks: Iterable[Columns]) -> Iterator[Columns]:
    """A row for each experiment, metric and estimator, in that order."""
    experiments, pools = Experiments(settings), ThreadpoolController()
    for at, index in enumerate(int(index) for chunk in chunks for index in chunk["experiment"]):
        try:
            # More threads slow such small fits, and would let the machine decide the last digits.
            # The first experiment checks the learner's parameters for all.
            with pools.limit(limits=1), config_context(skip_parameter_validation=at > 0):
                rows = list(experiments.rows(index))
        except InputError as error:
            raise InputError(
                f"in experiment {index} of {experiments.setting.name}, {error}\n"
                "No experiment is dropped or drawn again."
            ) from error
        yield as_columns(rows)


def sample(settings: Mapping[str, Any], index: int) -> pd.DataFrame:
    """The rows that one experiment's estimators see, for a problem with no oracle."""
    setting = Setting(**settings["setting"])
    (rng,) = generators(settings["seed"], setting.name, indices=[index])
    x, y, groups = population(setting).draw(rng, n := setting.n_train)
    has_groups = groups is not None and len(set(groups)) < n
    return as_frame(x[:n], y[:n], **{"group": groups} if has_groups else {})


class Experiments:
    """Those of one setting and learner."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._settings, self.setting = settings, Setting(**settings["setting"])
        self._learner = read_learner(settings["learner"])
        self._specs = list(map(read_estimator, settings["estimators"]))
        self.estimators = [make_estimator(spec, settings["level"]) for spec in self._specs]
        self._problem = None
        if settings["oracle"]:
            self._problem = make_problem(self.setting.spec, self.setting.p)
        else:
            self._population = population(self.setting)

    def rows(self, index: int) -> Iterator[dict[str, Any]]:
        trial, metrics = self.trial(index)
        for metric in metrics:
            for estimator in self.estimators:
                found = trial.measure(estimator, metric)
                yield {"experiment": index, "metric": metric.name} | found

    def rehearse(self, split: bool, fit: bool) -> None:
        """Meet what every experiment would. The splits are tried with no learner behind them."""
        trial, metrics = self.trial(0)
        if fit and isinstance(trial.learner, Decided):
            rows = np.arange(trial.data.dependence.rows)
            trial.learner.learner.check_unfitted(trial.data, Split(rows, rows))
        if fit:
            trial.truth(metrics[0])
        for metric in metrics if split else ():
            idle = replace(trial, learner=_Guess())
            for spec, estimator in zip(self._specs, self.estimators, strict=True):
                if not spec.is_own:
                    estimator(idle, metric)

    def fits_of_own_estimators(self) -> int:
        """How many they ask for in one experiment, with no learner behind them."""
        trial, metrics = self.trial(0)
        idle = replace(trial, learner=_Guess(), exact=None)
        for spec, estimator in zip(self._specs, self.estimators, strict=True):
            if spec.is_own:
                with suppress(InputError):  # It may need real predictions. Its job will tell.
                    estimator(idle, metrics[0])
        return idle.fits_made

    def trial(self, index: int) -> tuple[Trial, list[Metric]]:
        settings, (data, chances) = self._settings, self._data(index)
        asked = settings["metrics"] or ["error" if data.labels else "mse"]
        metrics = [self._metric(metric, data) for metric in asked]
        seed = int(generator(settings["seed"], self.setting.name, "splits", index).integers(2**62))
        learner = study_fitter(self._learner, data, metrics, settings["folds"], seed)
        exact = None
        if isinstance(learner, BatchedTree) and hasattr(self._problem, "risk_of_boxes"):
            exact = Trees(self._problem, learner.folds, self._learner.params)
        return Trial(data, self.setting.n_train, learner, seed, exact, chances), metrics

    def _metric(self, asked: Any, data: Any) -> Metric:
        cost = self._settings["cost"] if asked == "cost" else None
        positive = self._settings["positive"]
        options = Options(interface="config", metric=asked, positive=positive, cost=cost)
        return choose(data, options).lead

    def _data(self, index: int) -> tuple[Any, np.ndarray | None]:
        """With an oracle, the sample is the training set of the tree paper's experiment."""
        setting, seed, n = self.setting, self._settings["seed"], self.setting.n_train
        (rng,) = generators(seed, setting.name, indices=[index])
        if self._problem is None:
            source = self._population
            return as_data(source.draw(rng, n), n, source.classes, source.timed), None
        (x,), (y,), _ = self._problem.draw([rng], 1, n + setting.n_test)
        fresh = generators(seed, setting.name, "risk", indices=[index])
        (new,), (labels,), _ = self._problem.draw(fresh, 1, new_rows(n))
        rows = Rows(np.vstack([x[:n], new]), np.append(y[:n], labels))
        if not is_binary(self._problem):
            return as_data(rows, n, classes=not self._problem.numeric), None
        return two_classes(rows, n), self._problem.chance_of_one(new, labels)


class _Guess:
    """A learner that costs nothing."""

    def stream(self, data: Any, splits: Iterable[Split]) -> Iterator[Fit]:
        guess = np.zeros((1 + len(data.labels or []), 1))
        guess[1:] = 1 / max(len(guess) - 1, 1)
        return (Fit(split, guess.repeat(len(split.test), axis=1)) for split in splits)


def population(setting: Setting) -> Population:
    spec = setting.spec
    if spec.is_table:
        return table_population(spec)
    if not spec.is_code:
        return standard_problem(spec)
    problem, timed = make_problem(spec, setting.p), "time" in spec.options

    def sample(rng: np.random.Generator, n: int) -> Rows:
        """Samplers often list one class after the other, so rows are shuffled."""
        x, y, groups = problem.rows(rng, n)
        if timed and groups is not None:
            raise InputError(f"{spec.name} gives groups, so it cannot have a time. Drop one.")
        order = np.arange(n) if timed else rng.permutation(n)
        return Rows(x[order], y[order], None if groups is None else groups[order])

    return Distribution(sample, not problem.numeric, timed)
