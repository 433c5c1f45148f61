"""The page of one assessment: its summary, and then what only a page can show."""

from functools import partial
from typing import Any

import pandas as pd

from foldwise.assessment import plots, sentences, summary
from foldwise.assessment.findings import Candidate, Findings
from foldwise.assessment.paragraph import methods_paragraph
from foldwise.data.summary import summary_frame
from foldwise.output.blocks import Block, Paragraph, Picture, Preformatted, Section, Table, as_page
from foldwise.wording import count

_RANKING = (
    "Left: each candidate's own estimate and interval, under the winner's corrected ones. Right: "
    "its paired difference from the best. Filled points are tied with the best. A point without a "
    "bar has no interval, or one with an open end."
)
_ROC = (
    "ROC curve of each class shown against the rest, averaged over the folds where those are "
    "known. The diagonal is chance."
)
_CALIBRATION = "Calibration, in bins of about equal size. Honest probabilities lie on the diagonal."
_RISK_GROUPS = (
    "Kaplan–Meier curves of the rows whose held-out risks were the lowest, middle and highest "
    "third. Equal risks stay together."
)
_SMOOTH = (
    "Calibration as a smooth curve, with its pointwise band, over all but the most extreme "
    "probabilities."
)
_DECISIONS = (
    "Decision curve: the net benefit of acting on the rows whose probability reaches each "
    "threshold, with its pointwise band. The model helps where it lies above acting on all and on "
    "none."
)
_FOREST = "Each {}'s estimate and interval. The dotted line is the estimate for all of them."
_LEARNING_CURVE = (
    "The mean result on held-out rows, by the size of the training set. The hollow point and its "
    "bar are the estimate and interval for all rows. Where the curve is still improving, more "
    "data should help."
)


def assessment_page(found: Findings) -> str:
    blocks = summary.blocks(found, [Picture(partial(plots.plot_ranking, found), _RANKING)])
    for noun, parts in (("site", found.sites), ("subgroup", found.by)):
        if parts:
            blocks.append(Picture(partial(plots.plot_forest, found, parts), _FOREST.format(noun)))
    blocks += [_each_learner(found), _columns(found)]
    held_out: list[Block] = []
    for candidate in found.candidates:
        shown = _held_out(found, candidate)
        needs_a_name = found.places or len(found.candidates) > 1
        held_out += [Section(candidate.learner, shown, "subheading")] if needs_a_name else shown
    blocks.append(Section("Held-out predictions", held_out))
    if found.answer.details.get("learning_curve"):
        curve = Picture(partial(plots.plot_learning_curve, found), _LEARNING_CURVE)
        blocks.append(Section("Learning curve", [curve]))
    blocks += [_tree(found, each) for each in found.candidates if each.details.get("tree")]
    methods: list[Block] = [Paragraph(methods_paragraph(found))]
    for candidate in found.candidates:
        if len(candidate.methods) > 1:
            if not found.procedure.all_intervals:
                methods.append(summary.methods_table(found, candidate))
            caption = f"Each method's estimate and interval, for {candidate.learner}."
            methods.append(Picture(partial(plots.plot_intervals, found, candidate), caption))
    title = f"Assessment of {found.data.file or found.answer.learner}"
    if found.places and not found.data.file:
        title = "Comparison of candidates"
    return as_page(title, [*blocks, Section("Methods", methods)], found.procedure.seed)


def _each_learner(found: Findings) -> Section:
    blocks: list[Block] = []
    for other in found.candidates[1:]:
        said = f"{sentences.headline(found, other)} {sentences.verdict(found, other)}"
        blocks += [Paragraph(said), summary.metrics_table(found, other)]
    blocks += map(Paragraph, sentences.comparisons(found))
    return Section("The other learners and each pair, with no correction", blocks, "folded")


def _columns(found: Findings) -> Section:
    data = found.data
    blocks: list[Block] = [Paragraph(", ".join(data.features))]
    if data.dropped:
        blocks.append(Table(pd.DataFrame(data.dropped.items(), columns=["Left out", "Reason"])))
    if data.columns:
        caption = "Each column of the file, as it was read."
        blocks.append(Table(summary_frame(data.columns), caption, stack=False))
    title = f"Columns used ({len(data.features)}) and left out ({len(data.dropped)})"
    return Section(title, blocks, "folded")


def _held_out(found: Findings, candidate: Candidate) -> list[Block]:
    details, blocks = candidate.details, list[Block]()
    if found.data.classes and (details.get("confusion") or candidate.class_errors):
        blocks.append(_confusion(found, candidate))
    decisions = partial(plots.plot_decision_curve, threshold=found.procedure.threshold)
    figures: dict[str, tuple[Any, str]] = {
        "risk_groups": (plots.plot_risk_groups, _RISK_GROUPS),
        "roc": (plots.plot_roc, _ROC),
        "calibration": (plots.plot_calibration, _CALIBRATION),
        "smooth_calibration": (plots.plot_smooth_calibration, _SMOOTH),
        "decision_curve": (decisions, _DECISIONS),
        "scatter": (plots.plot_scatter, "Predicted against actual, for up to 500 held-out rows."),
    }
    pictures = [
        Picture(partial(draw, details[key]), caption)
        for key, (draw, caption) in figures.items()
        if details.get(key)
    ]
    return [*blocks, Section("", pictures, "columns")]


def _confusion(found: Findings, candidate: Candidate) -> Table:
    """The confusion matrix or, of too many classes to show, only how often each is right."""
    classes, counts = list(found.data.classes), candidate.details.get("confusion")
    caption = "Each class's rows, as they were predicted when held out"
    if found.data.effective_rows is not None:
        caption += ", and counted by their weights"
    if found.procedure.repeats > 1:
        caption += f", in the mean of the {found.procedure.repeats} repeats"
    if found.procedure.method == "nested_cv" or found.was_picked:
        caption += (
            ". These are plain CV figures. The estimates above differ a little, since they are "
            f"corrected for {'the pick' if found.was_picked else 'the smaller training sets'}"
        )
    errors = map(candidate.class_errors.get, classes)
    rows = [[name] for name in classes]
    for at, error in enumerate(errors):
        rows[at] += [f"{size:,.1f}".removesuffix(".0") for size in counts[at]] if counts else []
        rows[at].append("" if error is None else f"{1 - error:.1%}")
    names = ["Actual \\ predicted", *classes, "Right"] if counts else ["Class", "Right"]
    return Table(pd.DataFrame(rows, columns=names), f"{caption}.", stack=False)


def _tree(found: Findings, candidate: Candidate) -> Section:
    tree = candidate.details["tree"]
    size = f"Fitted to all rows, it has {count(tree['leaves'], 'leaf', 'leaves')}."
    pruning = Picture(
        partial(plots.plot_pruning, tree),
        "The tree's own CV error against the pruning penalty α. Its least value was selected for "
        "being low, so it is no estimate of the error. The interval above assesses the whole "
        "learner, pruning included.",
    )
    branches = Picture(partial(plots.plot_branches, tree), size)
    how = Section("Rules, and how it was pruned", [Preformatted(tree["rules"]), pruning], "folded")
    title = "The tree" if candidate.learner == "tree" else f"The tree: {candidate.learner}"
    return Section(title, [branches if "branches" in tree else Paragraph(size), how])
