"""Assess learners by fitting them. All meet the same splits, so differences are paired."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from tqdm import tqdm

from foldwise.assessment.choice import MOST_CLASSES_SHOWN, Offer, choose
from foldwise.assessment.design import method_for
from foldwise.assessment.findings import Candidate
from foldwise.assessment.held_out import as_table
from foldwise.assessment.question import Question
from foldwise.assessment.ranking import check_rankable
from foldwise.assessment.result import Assessment
from foldwise.assessment.summarise import summarise
from foldwise.data.arrays import from_arrays
from foldwise.data.dataset import Dataset
from foldwise.data.follow_up import with_follow_up
from foldwise.doubts import learners as doubts
from foldwise.doubts.rows import index_order
from foldwise.doubts.settle import settled
from foldwise.entries import listed
from foldwise.errors import InputError
from foldwise.intervals.method import Method
from foldwise.intervals.table import methods_beside
from foldwise.intervals.values import first_runs
from foldwise.learners.assessed import UNREACHED, Assessed, FitError
from foldwise.learners.estimators import parts
from foldwise.learners.making import is_named, make_fitter, task_of
from foldwise.learners.routing import deaf_to_weights
from foldwise.learners.survival import gives_chances
from foldwise.metrics.cuts import Cut, asked_cut, at_threshold, checked, shown_cut
from foldwise.notes import Note
from foldwise.options import Options
from foldwise.splits.dependence import FOLDS
from foldwise.splits.schemes import Holdouts, Run, Runs, Scheme, run_schemes
from foldwise.splits.split import Split
from foldwise.wording import count, listing, quote

_MOST_DENSE_CELLS = 50_000_000
# The learning curve's training sets, as shares of the data.
_CURVE = (1 / 8, 1 / 4, 1 / 2, 4 / 5)


def prepared(
    entries: list[Any], X: Any, y: Any, options: Options, cv: Any = None
) -> tuple[list[Assessed], Dataset]:
    """A Python caller's learners and data. ``cv`` is that of a search that they came from."""
    index_order({"X": X, "y": y, **options.roles})
    y, options = with_follow_up(y, options)
    classes = task_of(entries, options)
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
    if data.columns:
        data.source["missing_cells"] = int(sum(column.isna().sum() for column in data.columns))
    learners = [
        make_fitter(e, options.seed, options.n_jobs, bool(data.labels), data.is_survival)
        for e in entries
    ]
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
    if ranked:
        check_rankable(question.chosen.lead)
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
    name, tested = result.answer.learner, {key: first_runs(all_runs[key]) for key in all_runs}
    cut, imputation = _cut(question, tested[name][0]), fittings[name].learner.imputation()
    return replace(
        result,
        notes=result.notes + notes,
        procedure=replace(
            result.procedure, cut=cut.words, threshold=cut.threshold, imputation=imputation
        ),
        held_out=partial(as_table, replace(data, X=None, columns=[], others=[]), options, tested),
    )


def _question(learners: list[Assessed], data: Dataset, options: Options) -> Question:
    method = method_for(data, options)
    if method.guaranteed and data.labels and not options.names_a_metric:
        options = replace(options, metric="error")
    offer: Offer = "labels"
    if all(x.score_method(probabilities=True) or gives_chances(x.estimator) for x in learners):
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
    if chosen.threshold is not None:
        checked(chosen.threshold)
        if not learner.score_method(probabilities=True):
            raise InputError(
                f"A threshold needs probabilities, and {learner.name} gives none. Choose another "
                "learner, or wrap it in CalibratedClassifierCV."
            )
    if question.data.weights is not None and (part := deaf_to_weights(learner.estimator)):
        named = learner.name if part == learner.name else f"{learner.name}, with its {part},"
        able = "tree" if question.data.is_survival else "tree or logistic"
        raise InputError(f"{named} cannot take weights. Choose a learner that can, such as {able}.")
    if any(metric.needs == "chances" for metric in chosen.metrics.values()):
        learner = replace(learner, at=question.options.at)
    decides = chosen.costs is not None or chosen.threshold is not None
    if needing or decides or len(labels) <= MOST_CLASSES_SHOWN:
        learner = replace(learner, scores=learner.score_method())
    return learner if chosen.costs is None else learner.for_costs(chosen.costs, labels)


def _cut(question: Question, run: Run) -> Cut:
    labels, chosen = question.data.labels, question.chosen
    if not labels:
        return Cut()
    if chosen.threshold is not None:
        return asked_cut(chosen.threshold, labels[chosen.positive or 0])
    return shown_cut(run.predicted, labels, chosen.positive, chosen.costs)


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
        has_others = options.all_intervals and question.data.dependence.units >= FOLDS
        for method in methods_beside(question.method) if has_others else []:
            if method.guaranteed and question.data.weights is not None:
                continue
            candidate.methods[method.key] = question.method_result(method, self._if_it_can(method))
        is_plain_call = question.method.key == "repeated" and not (
            options.names_a_metric or options.method
        )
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
        chosen = self.question.chosen
        for fit in self.learner.stream(self.question.data, splits):
            self.heard.update(fit.warnings)
            self.bar.update()
            if chosen.threshold is None:
                yield fit.predicted
            elif np.isnan(fit.predicted).any():
                raise InputError(f"{self.learner.name} gave no probabilities for the threshold.")
            else:
                yield at_threshold(fit.predicted, chosen.positive or 0, chosen.threshold)
