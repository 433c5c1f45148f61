"""The fits of one learner in an assessment: made now, or taken from its shelf."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from foldwise.assessment.choice import MOST_CLASSES_SHOWN
from foldwise.assessment.findings import Candidate
from foldwise.assessment.question import Question
from foldwise.data.dataset import Dataset
from foldwise.data.positive import asked_costs, positive_class
from foldwise.doubts.learners import frozen
from foldwise.entries import user_path
from foldwise.errors import InputError
from foldwise.intervals.method import Method
from foldwise.intervals.table import methods_beside
from foldwise.learners.assessed import UNREACHED, Assessed, FitError
from foldwise.learners.cache import cached
from foldwise.learners.estimators import parts
from foldwise.learners.evaluate import Fit
from foldwise.learners.fingerprints import of_data
from foldwise.learners.foreign import Commanded, Foreign
from foldwise.learners.kept import Shelf
from foldwise.metrics.cuts import at_threshold, checked_threshold
from foldwise.notes import Note
from foldwise.options import Options
from foldwise.splits.dependence import FOLDS
from foldwise.splits.schemes import Holdouts, Runs, Scheme, run_schemes
from foldwise.splits.split import Split, split_key
from foldwise.wording import count, listing

# The learning curve's training sets, as shares of the data.
_CURVE = (1 / 8, 1 / 4, 1 / 2, 4 / 5)
# With no cache, a command's fits wait here until the assessment is done.
_UNFINISHED = Path("foldwise-fits")


def ready(learner: Assessed, data: Dataset, options: Options) -> Assessed:
    """The learner as it is fitted, whatever the metric. Refuses what would fail in every fit."""
    frozen(learner.estimator, parts)
    if data.weights is not None:
        learner.check_weights(data)
    if options.cost is not None and data.labels:
        costs = asked_costs(data.labels, positive_class(data.labels, options.positive), options)
        learner = learner.grown_for(costs, data.labels)
    return learner.asked_for_all(options.at)


def other_methods(method: Method, data: Dataset, options: Options) -> list[Method]:
    """The methods that ``all_intervals`` adds."""
    if not options.all_intervals or data.dependence.units < FOLDS:
        return []
    is_weighted = data.weights is not None
    return [other for other in methods_beside(method) if not (other.guaranteed and is_weighted)]


@dataclass
class Source:
    """A learner that is `ready`, and its shelf. ``splits`` are those of the headline."""

    learner: Assessed
    data: Dataset
    splits: list[Sequence[Split]]
    shelf: Shelf | None

    def probe(self) -> None:
        """Learn what a foreign learner gives. The shelf keeps that fit."""
        if not isinstance(self.learner, Foreign):
            return

        def fit(split: Split) -> np.ndarray:
            assert self.shelf and isinstance(self.learner, Foreign)
            if not self.shelf.has(split):
                self.learner.check_unfitted(self.data, split)
            return self.served([split])[0][0]

        self.learner = self.learner.probed(self.data, chain(*self.splits), fit)

    def served(self, splits: Iterable[Split], tick: Any = lambda: None) -> list[Any]:
        assert self.shelf
        try:
            return self.shelf.serve(splits, self._make, tick)
        except FitError as error:
            keys = list(map(split_key, chain(*self.splits))) if error.split else []
            if error.split and (key := split_key(error.split)) in keys:
                error.args = (f"In split {keys.index(key) + 1} of {len(keys)}, {error}",)
            raise

    def _make(self, splits: Iterable[Split]) -> Iterator[Fit]:
        assert self.shelf
        if not self.shelf.is_closed:
            yield from self.learner.stream(self.data, splits, in_order=False)
        for split in splits:
            name = self.learner.name
            raise FitError(
                f"{name} has no fit that still holds. Run the same command again.", split
            )


@dataclass
class Fitting:
    """Ticks the bar, and counts the learner's warnings."""

    source: Source
    question: Question
    bar: tqdm
    heard: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.learner = _suited(self.source.learner, self.question)

    def try_once(self) -> None:
        split = self.source.splits[-1][0]
        if self.source.shelf:
            self.source.served([split])
        else:
            list(self.learner.stream(self.question.data, [split]))

    def runs(self, schemes: Mapping[str, Scheme]) -> Runs:
        return run_schemes(schemes, self.question.plan, self._predict)

    def completed(self, candidate: Candidate) -> Candidate:
        """The candidate with its final tree and, if asked, other methods and a learning curve."""
        question, options = self.question, self.question.options
        for method in other_methods(question.method, question.data, options):
            candidate.methods[method.key] = question.method_result(method, self._if_it_can(method))
        is_asked_for = options.names_a_metric or options.method
        is_plain_call = question.method.key == "repeated" and not is_asked_for
        shelf = self.source.shelf
        may_be_slow = isinstance(self.learner, Foreign) or (shelf and shelf.is_closed)
        wants_curve = options.details and is_plain_call and not may_be_slow
        candidate.details["learning_curve"] = list(self._learning_curve()) if wants_curve else []
        candidate.details["tree"] = self.learner.final_tree(question.data)
        return candidate

    def notes(self) -> list[Note]:
        name, noun = self.learner.name, self.question.data.dependence.noun
        notes = [
            Note("learner_warned", f"{name} warned in {count(times, 'fit')}: {text.rstrip('.:')}.")
            for text, times in self.heard.most_common()
            if UNREACHED not in text
        ][:3]
        places = sorted(text.removeprefix(UNREACHED) for text in self.heard if UNREACHED in text)
        if places:
            text = (
                f"The {noun}s cannot reach {listing(places)}, which splits rows without them. The "
                f"estimate stays honest, but {name} may be badly tuned. Fix that part's settings, "
                "or tune them in a search around it."
            )
            notes.insert(0, Note("unreached", text))
        return notes

    def _if_it_can(self, method: Method) -> Runs | None:
        """The learner may fail on small training sets. The result then says so."""
        if method.suits(self.question.chosen.loss):
            with suppress(FitError):
                return self.runs(method.schemes(self.question.plan))
        return None

    def _learning_curve(self) -> Iterator[dict[str, float]]:
        """The error at each training size that the learner can fit."""
        question, splits = self.question, 5 if self.question.options.quick else 10
        for share in _CURVE:
            if share * question.data.dependence.units >= 5:
                with suppress(FitError):
                    runs = self.runs({"curve": Holdouts(splits, 1 - share)})
                    rows = len(question.data.y) - np.mean([len(run.rows) for run in runs["curve"]])
                    error = question.values(question.chosen.loss, runs).plain
                    yield {"rows": float(rows), "error": error, "splits": splits}

    def _predict(self, splits: Iterable[Split]) -> Iterator[np.ndarray]:
        chosen = self.question.chosen
        for given, warnings in self._fits(splits):
            self.heard.update(warnings)
            predicted = self.learner.decided(self.question.data, given)
            if chosen.threshold is None:
                yield predicted
            elif np.isnan(predicted).any():
                raise InputError(f"{self.learner.name} gave no probabilities for the threshold.")
            else:
                yield at_threshold(predicted, chosen.positive or 0, chosen.threshold)

    def _fits(self, splits: Iterable[Split]) -> Iterator[tuple[np.ndarray, Sequence[str]]]:
        if self.source.shelf:
            yield from self.source.served(splits, self.bar.update)
            return
        for fit in self.learner.stream(self.question.data, splits):
            self.bar.update()
            yield fit.predicted, fit.warnings


def _suited(learner: Assessed, question: Question) -> Assessed:
    """Ask it for the classes' scores if a metric, a cost or a page can use them."""
    chosen, labels = question.chosen, question.data.labels or []
    needing = [metric for metric in chosen.metrics.values() if metric.needs_scores]
    cure = "wrap it in CalibratedClassifierCV"
    if isinstance(learner, Foreign):
        cure = "have it give a column of probabilities for each class"
    for metric in needing:
        if not learner.score_method(metric.needs == "probabilities"):
            raise InputError(
                f"The metric {metric.name} needs {metric.needs}, and {learner.name} gives none. "
                f"Choose another metric or learner, or {cure}."
            )
    if chosen.threshold is not None:
        checked_threshold(chosen.threshold)
        if not learner.score_method(probabilities=True):
            raise InputError(
                f"A threshold needs probabilities, and {learner.name} gives none. Choose another "
                f"learner, or {cure}."
            )
    needs_chances = any(metric.needs == "chances" for metric in chosen.metrics.values())
    decides = chosen.costs is not None or chosen.threshold is not None
    wants_scores = needing or decides or len(labels) <= MOST_CLASSES_SHOWN
    learner = replace(
        learner,
        at=question.options.at if needs_chances else None,
        scores=learner.score_method() if wants_scores else None,
    )
    return learner if chosen.costs is None else learner.for_costs(chosen.costs)


@contextmanager
def sources(
    learners: list[Assessed],
    data: Dataset,
    options: Options,
    splits: list[Sequence[Split]],
    shelves: Mapping[str, Shelf] | None,
) -> Iterator[list[Source]]:
    """Each learner with the shelf that its fits go to, if it needs one."""
    data_digest, found, unfinished = cache(partial(of_data, data)), [], []
    for learner in learners:
        shelf: Shelf | None = Shelf() if isinstance(learner, Foreign) else None
        if shelves is not None:
            shelf = shelves[learner.name]
        elif options.cache is not None or isinstance(learner, Commanded):
            folder = _UNFINISHED if options.cache is None else user_path(options.cache)
            if isinstance(learner, Commanded):
                learner.estimator.command.check_program()
            shelf = kept = cached(folder, learner, data_digest(isinstance(learner, Commanded)))
            kept.make_folder()
            if options.cache is None:
                unfinished.append(kept)
            if isinstance(learner, Commanded):
                learner = replace(learner, logs=kept.path)
        found.append(Source(learner, data, splits, shelf))
    try:
        yield found
    except BaseException:
        for kept in unfinished:
            kept.remove_if_empty()
        raise
    for kept in unfinished:
        kept.clear()
