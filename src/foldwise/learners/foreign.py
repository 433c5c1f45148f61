"""Assess what is no estimator of scikit-learn: a function, a plain object or a command."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any, Self

import numpy as np

from foldwise.data.dataset import Dataset
from foldwise.doubts.learners import remembers, reuses_a_model
from foldwise.errors import InputError
from foldwise.learners.answers import as_matrix
from foldwise.learners.assessed import Assessed, FitError
from foldwise.learners.command import ending
from foldwise.learners.evaluate import Fit
from foldwise.learners.fingerprints import Fingerprint
from foldwise.learners.fitting import is_on_a_cluster, take
from foldwise.learners.runners import Function, Plain, Task, as_array
from foldwise.metrics.cuts import are_shares
from foldwise.metrics.metric import Offer
from foldwise.seeds import generator
from foldwise.splits.split import Split, split_key


@dataclass(frozen=True, kw_only=True)
class Foreign(Assessed):
    """Its ``estimator`` is a `Runner`. What that gives shows only in its first fit."""

    gives: Offer = "labels"
    classifies: bool | None = None  # The data decide.

    @property
    def offer(self) -> Offer:
        return self.gives

    def score_method(self, probabilities: bool = False) -> str | None:
        if not self.classifies or self.gives == "labels":
            return None
        if self.gives == "scores":
            return None if probabilities else "decision_function"
        return "predict_proba"

    def check_weights(self, data: Dataset) -> None:
        if not self.estimator.takes("weights"):
            cure = "Give it an argument sample_weight"
            if isinstance(self, Commanded):
                cure = "Add {weights} to it, a CSV file with one for each training row"
            raise InputError(f"{self.name} cannot take weights. {cure}.")

    def asked_for_all(self, at: float | None) -> Self:
        return replace(self, at=at if self.estimator.takes("at") else None)

    def probed(
        self, data: Dataset, splits: Iterable[Split], fit: Callable[[Split], np.ndarray]
    ) -> Self:
        """With what it gives for the first training set that has something to learn from."""
        split = next((split for split in splits if not self._is_trivial(data, split.train)), None)
        if split is None:
            return replace(self, classifies=bool(data.labels))
        predicted = fit(split)
        gives: Offer = "labels"
        if len(predicted) > 1:
            are_chances = data.is_survival or are_shares(predicted[1:].T)
            gives = "probabilities" if are_chances else "scores"
        return replace(self, gives=gives, classifies=bool(data.labels))

    def decided(self, data: Dataset, predicted: np.ndarray) -> np.ndarray:
        if self.scores and len(predicted) == 1:  # It met one class, or is sure of every row.
            codes = np.arange(len(data.labels or []))
            predicted = np.vstack([predicted, predicted == codes[:, None]])
        is_odd = self.scores == "predict_proba" and not are_shares(predicted[1:].T)
        if is_odd or (self.at is not None and len(predicted) == 1):
            raise InputError(
                f"{self.name} gave probabilities for one split, and not for another. Give the "
                "same columns for each."
            )
        return super().decided(data, predicted)

    def fit_split(self, data: Any, split: Split) -> Fit:
        if self._is_trivial(data, split.train):
            return Fit(split, self._trivial(data, split.train, len(split.test)))
        task = self._task(data, split)
        seen = np.unique(data.target[split.train]) if data.labels else np.empty(0, int)
        try:
            answer = self.estimator.answer(task)
            predicted = as_matrix(answer, len(split.test), data.labels, seen, self.at is not None)
            if not (np.abs(predicted[0]) < 1e72).all() or not np.isfinite(predicted).all():
                raise InputError("it predicted NaN or huge values. Try scaling the data.")
        except InputError as error:
            raise FitError(f"{self.name} failed: {error}", split) from error
        except Exception as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".:")
            raise FitError(
                f"{self.name} failed: {cause} ({type(error).__name__}).", split
            ) from error
        return Fit(split, predicted)

    def imputation(self) -> str:
        return "left to the learner"

    def _task(self, data: Dataset, split: Split) -> Task:
        train = data.dependence.in_order(split.train)
        weights = None if data.weights is None else data.weights[train]
        inside = data.dependence.inside(train)
        return Task(
            take(data.X, train),
            data.y[train],
            take(data.X, split.test),
            self.seed % 2**31,  # R's integers end there.
            None if weights is None else weights / weights.mean(),
            None if inside.is_independent else inside.unit,
            self.at,
            data.source.get("target") or "y",
        )

    def check_unfitted(self, data: Dataset, split: Split) -> None:
        if not isinstance(self.estimator, Plain | Function):
            return
        task = self._task(data, split)
        whole = self._task(data, Split(np.arange(data.dependence.rows), split.test))
        shuffled = generator(self.seed, "shuffled target").permutation(whole.y_train)
        tasks = {"true": task, "shuffled": whole._replace(y_train=shuffled)}
        if isinstance(self.estimator, Plain):
            remembers(self.name, partial(_after_fits, self.estimator, tasks), data, split.test)
        elif _models_of(self.estimator):
            predict = partial(_called, self.estimator, tasks)
            models = partial(_models_of, self.estimator)
            reuses_a_model(self.name, predict, models, data, split.test)


def _after_fits(runner: Plain, tasks: dict[str, Task], *targets: str) -> np.ndarray:
    task, fits = tasks["true"], [tasks[target] for target in targets]
    model = runner.fitted(*fits) if fits else runner.copy(task.seed)
    return as_array(model.predict(task.X_test)).ravel()


def _called(runner: Function, tasks: dict[str, Task], target: str) -> np.ndarray:
    """Each call meets the same state of numpy's own generator, which unseeded models draw from."""
    state = np.random.get_state()  # noqa: NPY002
    try:
        columns = list(runner.answer(tasks[target]).values())
    finally:
        np.random.set_state(state)  # noqa: NPY002
    return columns[-1]


def _models_of(runner: Function) -> dict[str, str]:
    found = Fingerprint(runner)
    return {way: part for way, part in found.parts.items() if way.startswith(tuple(found.models))}


@dataclass(frozen=True, kw_only=True)
class Commanded(Foreign):
    """``logs`` is a folder for those of failed fits, or the file of the job that it runs in."""

    logs: Path | None = None

    def identity(self) -> Any:
        return self.estimator.command.words

    def stream(self, data: Any, splits: Iterable[Split], in_order: bool = True) -> Iterator[Fit]:
        """One at a time unless told, since two runs of a script may write to the same file."""
        failures: list[FitError] = []
        alone = replace(self, n_jobs=1) if self.n_jobs == -1 and not is_on_a_cluster() else self
        left = takewhile(lambda _: not failures, splits)
        # After a failure, the fits under way are finished and kept.
        for outcome in alone._in_parallel(self._outcome, data, left, in_order, threads=True):
            if isinstance(outcome, FitError):
                failures.append(outcome)
            else:
                yield outcome
        if failures:
            raise failures[0]

    def _outcome(self, data: Any, split: Split) -> Any:
        log = self._log(split)
        is_own = log != self.logs
        if log and is_own:
            log.parent.mkdir(parents=True, exist_ok=True)
            log.write_bytes(b"")
        try:
            fit = self.fit_split(data, split)
        except FitError as error:
            place = f"\n  Log: {log}" if is_own else ""
            return FitError(f"{error}{ending(log) if log else ''}{place}", split)
        if log and is_own:
            log.unlink(missing_ok=True)
        return fit

    def _log(self, split: Split) -> Path | None:
        if self.logs is None or self.logs.is_file():
            return self.logs
        return self.logs / f"{split_key(split)}.log"

    def _task(self, data: Dataset, split: Split) -> Task:
        given = data if data.cells is None else replace(data, X=data.cells)
        return super()._task(given, split)._replace(log=self._log(split))


@dataclass(frozen=True, kw_only=True)
class Elsewhere(Foreign):
    """One whose fits were all made by others, and are only looked up."""

    def check_weights(self, data: Dataset) -> None:
        pass

    def asked_for_all(self, at: float | None) -> Self:
        return replace(self, at=at)
