"""An assessment as blocks: all of it in a terminal or a notebook, and the top of its page."""

from collections.abc import Sequence

import pandas as pd

from foldwise.assessment import sentences
from foldwise.assessment.findings import Candidate, Findings
from foldwise.assessment.sentences import amount, capital, level, signed, span
from foldwise.intervals.table import METHODS
from foldwise.output.blocks import Block, Bullets, Paragraph, Table


def blocks(found: Findings, beside_ranking: Sequence[Block] = ()) -> list[Block]:
    alerts = [note.text for note in found.notes if note.is_alert]
    shown: list[Block] = [Bullets("Read this first", alerts, are_alerts=True)]
    if found.places:
        shown += [Paragraph(sentences.standing(found)), *beside_ranking, _ranking_table(found)]
    after = f"{sentences.verdict(found)} {sentences.optimism(found)}".strip()
    shown += [
        Paragraph(after, lead=sentences.headline(found)),
        metrics_table(found, found.answer),
        Paragraph(sentences.limits(found)),
        Paragraph(sentences.more_rows(found)),
    ]
    if found.procedure.all_intervals:
        shown += [methods_table(found, candidate) for candidate in found.candidates]
    settled = [note.text for note in found.notes if not note.is_alert]
    return [*shown, Paragraph(sentences.context(found)), Bullets("Data checks", settled)]


def metrics_table(found: Findings, candidate: Candidate) -> Table:
    metrics = dict(candidate.metrics)
    if "rmse" in metrics and metrics.get("mse") is not candidate.lead:
        metrics.pop("mse", None)
    rows = [
        (capital(m.title), amount(m, m.estimate), span(m, m.interval), amount(m, m.baseline))
        for m in metrics.values()
        if not m.same_as
    ]
    return Table(_filled(rows, ["Metric", "Estimate", f"{level(found)} interval", "Baseline"]))


def methods_table(found: Findings, candidate: Candidate) -> Table:
    loss = candidate.metrics[found.loss_name]
    rows = [
        (
            METHODS[key].title,
            amount(loss, method.estimate),
            span(loss, method.interval),
            " to ".join(dict.fromkeys(f"{end:.0%}" for end in method.measured_coverage or ())),
            f"Covers {method.covers}. {method.note}".strip(),
        )
        for key, method in candidate.methods.items()
    ]
    whose = f" of {candidate.learner}, with no correction" if found.places else ""
    return Table(
        _filled(rows, ["Method", "Estimate", f"{level(found)} interval", "Measured", "Note"]),
        f"Each method's interval for the {loss.title}{whose}. Measured: how often its 95% interval "
        "covered its target in foldwise's simulations.",
        prose=["Note"],
    )


def _ranking_table(found: Findings) -> Table:
    metric, (best, *rest) = found.answer.lead, found.places
    rows = [(best.candidate, amount(metric, best.estimate), "", "", "best")]
    rows += [
        (
            place.candidate,
            amount(metric, place.estimate),
            signed(metric, place.difference),
            span(metric, (place.difference_low, place.difference_high), signed),
            "yes" if place.tied else "no",
        )
        for place in rest
    ]
    names = ["Candidate", capital(metric.title), "Minus best", f"{level(found)} interval", "Tied"]
    unit = ", in points" if metric.percent else ""
    caption = (
        f"Differences are paired{unit}. Their intervals hold for all pairs at once. Tied: on the "
        f"shortlist, which holds the truly best {level(found)} of the time."
    )
    return Table(_filled(rows, names), caption, is_cut=True)


def _filled(rows: Sequence[Sequence[str]], names: list[str]) -> pd.DataFrame:
    """Without the columns that are empty."""
    table = pd.DataFrame(rows, columns=names)
    return table.loc[:, (table != "").any()]
