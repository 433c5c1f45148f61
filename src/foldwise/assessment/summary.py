"""An assessment as blocks: all of it in a terminal or a notebook, and the top of its page."""

import math
from collections.abc import Iterable, Sequence

import pandas as pd

from foldwise.assessment import sentences
from foldwise.assessment.findings import Candidate, Estimate, Findings, Gap
from foldwise.assessment.sentences import amount, capital, level, signed, span
from foldwise.intervals.table import METHODS
from foldwise.output.blocks import Block, Bullets, Paragraph, Table
from foldwise.wording import quote


def blocks(found: Findings, beside_ranking: Sequence[Block] = ()) -> list[Block]:
    alerts = [note.text for note in found.notes if note.is_alert]
    shown: list[Block] = [Bullets("Read this first", alerts, are_alerts=True)]
    if found.places:
        shown += [Paragraph(sentences.standing(found)), *beside_ranking, _ranking_table(found)]
        shown += _differences_table(found)
    said = sentences.verdict(found), sentences.optimism(found), sentences.new_site(found)
    shown += [
        Paragraph(" ".join(filter(None, said)), lead=sentences.headline(found)),
        metrics_table(found, found.answer),
        Bullets("Required", sentences.requirements(found)),
        *([_sites_table(found)] if found.sites else []),
        *([_subgroups_table(found)] if found.by else []),
        Paragraph(sentences.limits(found)),
        Paragraph(sentences.more_rows(found)),
    ]
    if found.procedure.all_intervals:
        shown += [methods_table(found, candidate) for candidate in found.candidates]
    settled = [note.text for note in found.notes if not note.is_alert]
    return [*shown, Paragraph(sentences.context(found)), Bullets("Data checks", settled)]


def metrics_table(found: Findings, candidate: Candidate) -> Table:
    rows = [
        (
            capital(m.title),
            amount(m, m.estimate),
            span(m, m.interval),
            span(m, m.new_site) if m.new_site else "",
            amount(m, m.baseline) if m.ideal is None else f"ideal: {m.ideal:g}",
        )
        for m in sentences.shown(candidate.metrics).values()
    ]
    names = ["Metric", "Estimate", f"{level(found)} interval", "At a new site", "Baseline"]
    return Table(_filled(rows, names))


def _sites_table(found: Findings) -> Table:
    name, metric = next(iter(found.answer.metrics.items()))
    rows = [
        (site, f"{part.rows:,}", *_cells(part.metrics.get(name)))
        for site, part in found.sites.items()
    ]
    names = ["Site", "Rows", capital(metric.title), f"{level(found)} interval"]
    caption = "Each site as a test set for the model of the others, with its rows independent."
    return Table(_filled(rows, names), caption)


def _subgroups_table(found: Findings) -> Table:
    rows = []
    for name, metric in sentences.shown(found.answer.metrics).items():
        title = capital(metric.title)
        for subgroup, part in found.by.items():
            cells = _cells(part.metrics.get(name)) + _gap_cells(metric, part.differences.get(name))
            rows.append((f"{title}: {subgroup}", f"{part.rows:,}", *cells))
    names = [f"By {found.data.by_column or 'subgroup'}", "Rows", "Estimate"]
    names += [f"{level(found)} interval", "Difference", "Its interval"]
    caption = (
        f"Differences are from the largest subgroup, {quote(found.data.reference)}."
        f"{_in_points(found.answer.metrics.values())} The intervals of one metric's differences "
        "hold for all subgroups at once. A subgroup that is too small has no interval, and one "
        "that lacks a class may have no value."
    )
    return Table(_filled(rows, names), caption)


def _differences_table(found: Findings) -> list[Table]:
    """The differences from the winner in the metrics that do not decide the ranking, if any."""
    _, *others = sentences.shown(found.answer.metrics).items()
    rows = [
        (f"{candidate}: {metric.title}", *_gap_cells(metric, gaps[name]))
        for candidate, gaps in found.differences.items()
        for name, metric in others
    ]
    names = ["Candidate and metric", "Minus best", f"{level(found)} interval"]
    unit = _in_points(metric for _, metric in others)
    caption = f"How each candidate differs from the best in the other metrics.{unit}"
    return [Table(_filled(rows, names), caption, is_cut=True)] if rows else []


def _in_points(metrics: Iterable[Estimate]) -> str:
    has_percentages = any(metric.percent for metric in metrics)
    return " A difference between percentages is in points." if has_percentages else ""


def _cells(metric: Estimate | None) -> tuple[str, str]:
    if metric is None:
        return "no value", ""
    return amount(metric, metric.estimate), span(metric, metric.interval)


def _gap_cells(metric: Estimate, gap: Gap | None) -> tuple[str, str]:
    if gap is None:
        return "", ""
    return signed(metric, gap.difference), span(metric, gap.interval, signed)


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
    for place in rest:
        gap = Gap(place.difference, (place.difference_low, place.difference_high))
        estimate, tied = amount(metric, place.estimate), "yes" if place.tied else "no"
        rows.append((place.candidate, estimate, *_gap_cells(metric, gap), tied))
    names = ["Candidate", capital(metric.title), "Minus best", f"{level(found)} interval", "Tied"]
    unit = ", in points" if metric.percent else ""
    claim = (
        "Their intervals hold for all pairs at once. Tied: on the shortlist, which holds the "
        f"truly best {level(found)} of the time."
    )
    if rest and all(place.difference_high == -place.difference_low == math.inf for place in rest):
        claim = "They have no intervals, so no candidate is ruled out."
    caption = f"Differences are paired{unit}. {claim}"
    return Table(_filled(rows, names), caption, is_cut=True)


def _filled(rows: Sequence[Sequence[str]], names: list[str]) -> pd.DataFrame:
    """A frame of the rows, without the columns that are empty."""
    table = pd.DataFrame(rows, columns=names)
    return table.loc[:, (table != "").any()]
