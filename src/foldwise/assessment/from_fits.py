"""Assess learners by fitting them. All meet the same splits, so differences are paired."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from scipy import sparse
from tqdm import tqdm

from foldwise.assessment.assemble import assemble
from foldwise.assessment.choice import choose
from foldwise.assessment.design import method_for
from foldwise.assessment.fitting import Fitting, ready, sources
from foldwise.assessment.held_out import as_table
from foldwise.assessment.question import Question
from foldwise.assessment.ranking import check_rankable
from foldwise.assessment.result import Assessment
from foldwise.data.arrays import from_arrays
from foldwise.data.dataset import Dataset
from foldwise.data.follow_up import with_follow_up
from foldwise.doubts import learners as doubts
from foldwise.doubts.horizon import with_horizon
from foldwise.doubts.rows import index_order
from foldwise.doubts.settle import settled
from foldwise.entries import listed
from foldwise.errors import InputError
from foldwise.intervals.values import first_runs
from foldwise.learners.assessed import Assessed, FitError
from foldwise.learners.estimators import parts
from foldwise.learners.foreign import Foreign
from foldwise.learners.kept import Shelf
from foldwise.learners.making import is_named, make_fitter, task_of
from foldwise.metrics.cuts import Cut, asked_cut, shown_cut
from foldwise.metrics.metric import OFFERS, Offer
from foldwise.notes import Note
from foldwise.options import Options
from foldwise.splits.schemes import Run
from foldwise.wording import count, quote

_MOST_DENSE_CELLS = 50_000_000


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
        data.source["missing_cells"] = int(
            sum(column.array.isna().sum() for column in data.columns)
        )
    learners = [
        make_fitter(e, options.seed, options.n_jobs, bool(data.labels), data.is_survival)
        for e in entries
    ]
    inner = (getattr(part, "cv", None) for learner in learners for part in parts(learner.estimator))
    for folds in (cv, *inner):
        data = doubts.own_folds(folds, data, options)
    return learners, with_horizon(settled(data, options), options)


def assess_fits(
    learners: list[Assessed],
    data: Dataset,
    options: Options,
    *,
    ranked: bool = False,
    describe_all: bool = False,
    may_fail: bool = False,
    shelves: Mapping[str, Shelf] | None = None,
) -> Assessment:
    """Fit and assess the learners. Those of a search ``may_fail``, and are then left out.

    ``shelves`` are by the learners' names. By default the option ``cache`` decides on them.
    """
    # A bad metric is refused before any fit, though a first one may show that less is offered.
    offers = [learner.offer for learner in learners if not isinstance(learner, Foreign)]
    most = min(offers, key=OFFERS.index, default=OFFERS[-1])
    question = ask(data, options, most)
    if ranked:
        check_rankable(question.chosen.lead)
    schemes = question.method.schemes(question.plan)
    splits = [scheme.splits(question.plan) for scheme in schemes.values()]
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    total = sum(map(len, splits)) * len(learners)
    learners, all_runs = [ready(learner, data, options) for learner in learners], {}
    failures: list[str] = []

    @contextmanager
    def unless_it_fails() -> Iterator[None]:
        try:
            yield
        except FitError as error:
            failures.append(str(error))
            if not may_fail or len(failures) == len(learners):
                raise

    bar = tqdm(total=total, desc="Fitting", unit="fit", delay=1, leave=False, disable=not watched)
    with bar, sources(learners, data, options, splits, shelves) as found:
        probed = []
        for source in found:
            with unless_it_fails():
                source.probe()
                probed.append(source)
        offer = min((source.learner.offer for source in probed), key=OFFERS.index)
        question = ask(data, options, offer) if offer != most else question
        fittings = {source.learner.name: Fitting(source, question, bar) for source in probed}
        if not may_fail:  # Fail now, not after all the work of the learners before.
            for fitting in list(fittings.values())[1:]:
                fitting.try_once()
        for name, fitting in fittings.items():
            with unless_it_fails():
                all_runs[name] = fitting.runs(schemes)
        result = assemble(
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
    procedure = replace(
        result.procedure, cut=cut.words, threshold=cut.threshold, imputation=imputation
    )
    held_out = partial(as_table, replace(data, X=None, columns=[], others=[]), options, tested)
    return replace(result, notes=result.notes + notes, procedure=procedure, held_out=held_out)


def ask(data: Dataset, options: Options, offer: Offer) -> Question:
    """Choose the method and the metrics. ``offer`` is the most that every learner gives."""
    method = method_for(data, options)
    if method.guaranteed and data.labels and not options.names_a_metric:
        options = replace(options, metric="error")
    chosen = choose(data, options, offer)
    if not all(map(method.suits, chosen.metrics.values())):
        raise InputError("A guarantee holds only for the error rate. Choose another method.")
    return Question(data, method, chosen, options)


def _cut(question: Question, run: Run) -> Cut:
    labels, chosen = question.data.labels, question.chosen
    if not labels:
        return Cut()
    if chosen.threshold is not None:
        return asked_cut(chosen.threshold, labels[chosen.positive or 0])
    return shown_cut(run.predicted, labels, chosen.positive, chosen.costs)
