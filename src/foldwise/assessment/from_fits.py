"""Assess learners by fitting them. All meet the same splits, so differences are paired."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse
from tqdm import tqdm

from foldwise.assessment.choice import MOST_CLASSES_SHOWN, Offer, choose
from foldwise.assessment.findings import Candidate
from foldwise.assessment.question import Question
from foldwise.assessment.result import Assessment
from foldwise.assessment.summarise import summarise
from foldwise.data.arrays import from_arrays
from foldwise.data.dataset import Dataset
from foldwise.doubts import learners as doubts
from foldwise.doubts.rows import index_order
from foldwise.doubts.settle import settled
from foldwise.entries import listed
from foldwise.errors import InputError
from foldwise.intervals.method import Method
from foldwise.intervals.table import METHODS, methods_beside
from foldwise.learners.assessed import UNREACHED, Assessed, FitError, is_named, make_fitter, task_of
from foldwise.learners.estimators import parts
from foldwise.metrics.costs import CHEAPEST_IN_WORDS
from foldwise.notes import Note
from foldwise.options import METHOD_NAMES, Options
from foldwise.splits.schemes import Holdouts, Runs, Scheme, run_schemes
from foldwise.splits.split import Split
from foldwise.wording import count, listing, quote

_MOST_DENSE_CELLS = 50_000_000
# The learning curve's training sets, as shares of the data.
_CURVE = (1 / 8, 1 / 4, 1 / 2, 4 / 5)


def prepared(
    entries: list[Any], X: Any, y: Any, options: Options, cv: Any = None
) -> tuple[list[Assessed], Dataset]:
    """A Python caller's learners and data. ``cv`` is that of a search that they came from."""
    index_order({"X": X, "y": y, "groups": options.group, "time": options.time})
    classes = task_of(entries, options.task, options.seed)
    if sparse.issparse(X) and any(map(is_named, entries)):
        if X.shape[0] * X.shape[1] > _MOST_DENSE_CELLS:
            raise InputError(
                f"A named learner needs a dense X, of at most {_MOST_DENSE_CELLS:,} cells. Pass an "
                "estimator that takes a sparse one, such as LogisticRegression()."
            )
        X = X.toarray()
    data = from_arrays(X, y, options, classes)
    data.is_ours = hasattr(data.X, "columns") and bool(data.columns) and all(map(is_named, entries))
    if unknown := [name for name in listed(options.keep) if str(name) not in data.features]:
        raise InputError(f"keep has {quote(unknown[0])}, which is no column of X. Check its name.")
    data.source["target"] = name if isinstance(name := getattr(y, "name", None), str) else None
    learners = [make_fitter(e, options.seed, options.n_jobs, bool(data.labels)) for e in entries]
    inner = (getattr(part, "cv", None) for learner in learners for part in parts(learner.estimator))
    for folds in (cv, *inner):
        data = doubts.own_folds(folds, data, options)
    return learners, settled(data, options)


def assess_fits(
    learners: list[Assessed],
    data: Dataset,
    options: Options,
    *,
    ranked: bool = False,
    describe_all: bool = False,
    may_fail: bool = False,
) -> Assessment:
    """The candidates of a search ``may_fail``, and are then left out."""
    for learner in learners:
        doubts.frozen(learner.estimator, parts)
    question = _question(learners, data, options)
    schemes = question.method.schemes(question.plan)
    splits = [scheme.splits(question.plan) for scheme in schemes.values()]
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    total = sum(map(len, splits)) * len(learners)
    with tqdm(
        total=total, desc="Fitting", unit="fit", delay=1, leave=False, disable=not watched
    ) as bar:
        fittings = {one.name: _Fitting(_suited(one, question), question, bar) for one in learners}
        if not may_fail:  # Fail now, not after all the work of the learners before.
            for fitting in list(fittings.values())[1:]:
                list(fitting.learner.stream(data, [splits[-1][0]]))
        all_runs, failures = {}, []
        for name, fitting in fittings.items():
            try:
                all_runs[name] = fitting.runs(schemes)
            except FitError as error:
                failures.append(str(error))
                if not may_fail or len(failures) == len(learners):
                    raise
        result = summarise(
            question,
            all_runs,
            ranked=ranked,
            describe_all=describe_all,
            completed=lambda candidate: fittings[candidate.learner].completed(candidate),
        )
    notes = [note for c in result.candidates for note in fittings[c.learner].notes()]
    if failures:
        notes.append(Note("failed", f"Left out {count(len(failures), 'candidate')}. {failures[0]}"))
    cut = _decision(fittings[result.answer.learner].learner, question)
    return replace(result, notes=result.notes + notes, procedure=replace(result.procedure, cut=cut))


def _question(learners: list[Assessed], data: Dataset, options: Options) -> Question:
    method = METHODS[METHOD_NAMES.get(options.method or "", data.dependence.usual_method)]
    if data.dependence.in_time and not method.in_time:
        cause = next((note.text for note in data.notes if note.code == "order"), "")
        raise InputError(
            f"The method {options.method} shuffles rows. In time, choose forward or blocked. "
            + cause
        )
    if method.in_time and not data.dependence.in_time:
        raise InputError(
            f"The method {options.method} needs the time of each row. Give one, or 'rows'."
        )
    if method.guaranteed and data.labels and not options.names_a_metric:
        options = replace(options, metric="error")
    offer: Offer = "labels"
    if all(learner.score_method(probabilities=True) for learner in learners):
        offer = "probabilities"
    elif all(learner.score_method() for learner in learners):
        offer = "scores"
    chosen = choose(data, options, offer)
    if not all(map(method.suits, chosen.metrics.values())):
        raise InputError("A guarantee holds only for the error rate. Choose another method.")
    return Question(data, method, chosen, options)


def _suited(learner: Assessed, question: Question) -> Assessed:
    """Ask it for the classes' scores if a metric, a cost or a page can use them."""
    chosen, labels = question.chosen, question.data.labels or []
    needing = [metric for metric in chosen.metrics.values() if metric.needs_scores]
    for metric in needing:
        if not learner.score_method(metric.needs == "probabilities"):
            raise InputError(
                f"The metric {metric.name} needs {metric.needs}, and {learner.name} gives none. "
                "Choose another metric or learner, or wrap it in CalibratedClassifierCV."
            )
    if needing or chosen.costs is not None or len(labels) <= MOST_CLASSES_SHOWN:
        learner = replace(learner, scores=learner.score_method())
    return learner if chosen.costs is None else learner.for_costs(chosen.costs, labels)


def _decision(learner: Assessed, question: Question) -> str | None:
    if question.chosen.costs is None:
        return None
    if learner.costs is None:
        return "The costs score the learner's own labels."
    return CHEAPEST_IN_WORDS


@dataclass
class _Fitting:
    """Fits one learner, ticking the bar and counting its warnings."""

    learner: Assessed
    question: Question
    bar: tqdm
    heard: Counter[str] = field(default_factory=Counter)

    def runs(self, schemes: Mapping[str, Scheme]) -> Runs:
        return run_schemes(schemes, self.question.plan, self._predict)

    def completed(self, candidate: Candidate) -> Candidate:
        """With the final tree and, if they are asked for, other methods and the learning curve."""
        question, options = self.question, self.question.options
        for method in methods_beside(question.method) if options.all_intervals else []:
            candidate.methods[method.key] = question.method_result(method, self._if_it_can(method))
        is_plain_call = not (options.names_a_metric or options.method or question.method.in_time)
        wants_curve = options.details and is_plain_call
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
        if places := sorted(
            text.removeprefix(UNREACHED) for text in self.heard if UNREACHED in text
        ):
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
        """It starts at the first size that the learner can fit."""
        question, splits = self.question, 5 if self.question.options.quick else 10
        for share in _CURVE:
            if share * question.data.dependence.units >= 5:
                with suppress(FitError):
                    runs = self.runs({"curve": Holdouts(splits, 1 - share)})
                    rows = len(question.data.y) - np.mean([len(run.rows) for run in runs["curve"]])
                    error = question.values(question.chosen.loss, runs).plain
                    yield {"rows": float(rows), "error": error, "splits": splits}

    def _predict(self, splits: Iterable[Split]) -> Iterator[np.ndarray]:
        for fit in self.learner.stream(self.question.data, splits):
            self.heard.update(fit.warnings)
            self.bar.update()
            yield fit.predicted
