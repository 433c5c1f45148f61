"""The paragraph for a paper's methods and results.

For a risk model it has what TRIPOD+AI (Collins and others, 2024) asks of an internal validation, as
far as the data and the procedure show it.
"""

from collections.abc import Iterator

from foldwise import __version__
from foldwise.assessment import sentences
from foldwise.assessment.findings import Estimate, Findings
from foldwise.assessment.sentences import amount, level, span
from foldwise.assessment.stored import as_span
from foldwise.intervals.table import DESCRIBED
from foldwise.wording import count, listing, quote

_ALL = 100
_PANELS = {
    "same": "The answer is for the same groups at a later time.",
    "new": "The answer is for new groups at a later time.",
}


def methods_paragraph(found: Findings) -> str:
    parts = (_design, _data, _decisions, _intervals, _results)
    said = [sentence for part in parts for sentence in part(found) if sentence]
    is_random = found.procedure.evidence == "fits" or found.was_picked
    seed = f" with seed {found.procedure.seed}" if is_random else ""
    return " ".join([*said, f"We used foldwise {__version__}{seed}."])


def _design(found: Findings) -> Iterator[str]:
    data, fitted = found.data, found.procedure.evidence == "fits"
    learner = sentences.learner(found, found.answer)
    opening = f"We estimated the {found.answer.lead.title} of {learner}"
    if data.rows:
        opening += f" on {count(data.rows, 'observation')}"
    opening += f" with {count(len(data.features), 'feature')} by " if fitted else " from "
    opening += sentences.design(found)
    if data.groups and data.units != "same":
        groups = count(data.groups, "group")
        allowance = f"keeping each of {groups} in one fold" if fitted else f"allowing for {groups}"
        opening += f", {allowance}"
    yield f"{opening}."
    yield _PANELS.get(data.units or "", "")
    if fitted and (data.horizon or 1) > 1:
        yield (
            f"A target is known {data.horizon} time steps later, and no training target reached "
            "into a test row's period."
        )
    if fitted:
        yield (
            "The learner, with any preprocessing and tuning inside it, was refitted to each "
            "training set."
        )


def _data(found: Findings) -> Iterator[str]:
    data = found.data
    if data.positive is not None and data.rows:
        size = data.classes[data.positive]
        yield (
            f"The positive class was {quote(data.positive)}, with {count(size, 'observation')} "
            f"({size / data.rows:.1%}{' before weighting' if data.effective_rows else ''})."
        )
    elif len(data.classes) == 2:
        sizes = (f"{quote(name)} ({size:,})" for name, size in data.classes.items())
        yield f"The classes were {' and '.join(sizes)}."
    if data.events:
        yield f"{count(data.events, 'observation')} ended in an event; any others were censored."
        if "c_index" in found.answer.metrics:
            yield "The plain C-index is Harrell's."
        if found.procedure.at is not None or "uno_c" in found.answer.metrics:
            yield (
                "We allowed for censoring by weighting with the inverse of its Kaplan–Meier "
                "estimate (Graf and others, 1999; Uno and others, 2011)."
            )
    if data.missing_cells == 0:
        yield "No feature had a missing value."
    elif data.missing_cells and found.procedure.imputation:
        missing = count(data.missing_cells, "missing value was", "missing values were")
        yield f"The features' {missing} {found.procedure.imputation}."
    yield sentences.weighting(found)


def _decisions(found: Findings) -> Iterator[str]:
    costs, classes = found.procedure.costs, list(found.data.classes)
    if costs:
        each = (
            f"{cost:g} for predicting {quote(said)} where the truth was {quote(truth)}"
            for truth, row in zip(classes, costs, strict=True)
            for said, cost in zip(classes, row, strict=True)
            if cost
        )
        yield f"The costs were {listing(each, _ALL)}."
    yield found.procedure.cut or ""


def _intervals(found: Findings) -> Iterator[str]:
    metric, method = found.answer.lead, found.procedure.method
    if found.was_picked:
        yield (
            f"It was the best of {len(found.places)} candidates, so we corrected its estimate by "
            "bootstrap bias correction (Tsamardinos and others, 2018), and widened the interval to "
            "hold the uncorrected one-sided limit. Differences between candidates were paired, "
            "with Bonferroni's correction."
        )
        if any(note.code == "steered" for note in found.notes):
            yield (
                "Since earlier scores steered the search, its gain over its first trials counted "
                "only beyond an allowance for luck (an empirical method of foldwise)."
            )
        else:
            yield (
                "The shortlist tests each candidate against a soft minimum of the others (after "
                "Zhang, Lee and Lei, 2024)."
            )
    if span(metric, metric.interval) == "none":
        yield "The data could not support an interval."
    else:
        covers = found.answer.methods[method].covers.replace("error", metric.title, 1)
        yield f"The {level(found)} interval is for {covers}."
        yield f"It comes from {DESCRIBED[method].source}."


def _results(found: Findings) -> Iterator[str]:
    lead, *others = sentences.shown(found.answer.metrics).values()
    value = _value(lead)
    if lead.against_baseline:
        guess = lead.against_baseline.guess
        value += f", against {amount(lead, lead.baseline)} for always predicting {guess}"
    yield f"The {lead.title} was {value}."
    if lead.new_site and span(lead, lead.new_site) != "none":
        ends = span(lead, lead.new_site)
        yield f"Its {level(found)} prediction interval for a new site was {ends}."
    for title, (estimate, low, high) in found.answer.details.get("validation", {}).items():
        others.append(Estimate(estimate, as_span(low, high), title=title))
    if others:
        each = (f"{metric.title}, {_value(metric)}" for metric in others)
        yield f"The other measures were: {'; '.join(each)}."
    if found.answer.details.get("smooth_calibration"):
        yield "We drew calibration with a restricted cubic spline of the log odds."
    if found.answer.details.get("decision_curve"):
        yield "We judged the use for decisions by the net benefit (Vickers and Elkin, 2006)."
    if len(found.by) > 1:
        column = f" by {quote(found.data.by_column)}" if found.data.by_column else ""
        yield (
            f"Each of {len(found.by)} subgroups{column} was compared with the largest, by the "
            "method of variance estimates recovery (Zou and Donner, 2008) with Bonferroni's "
            "correction."
        )


def _value(metric: Estimate) -> str:
    ends = span(metric, metric.interval)
    return amount(metric, metric.estimate) + ("" if ends == "none" else f" ({ends})")
