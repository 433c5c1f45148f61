"""An assessment in sentences, which the terminal, a notebook and the page share."""

import math
from collections.abc import Callable

from foldwise.assessment.choice import UNITS_TO_SHOW_A_TAIL
from foldwise.assessment.findings import Candidate, Estimate, Findings, Gap, Span
from foldwise.intervals.limits import OPEN_END
from foldwise.intervals.table import DESCRIBED
from foldwise.wording import count, listing, quote

Show = Callable[[Estimate, float], str]
_LIMITS = {
    "one_run": "With no refit, this cannot see a learner that is unstable or still learning fast, "
    "nor a leak, such as features or settings chosen on all rows. foldwise assess refits, and "
    "allows for the first two.",
    "test_set": "This holds for the one model that made the predictions, if the test rows had no "
    "part in fitting or tuning it. It cannot see a leak, or how a refit would differ.",
    "sites": "This holds if a model of the others predicted each site. It cannot see a leak.",
    "fold_scores": "Fold scores cannot show an unstable learner, groups or a leak. The out-of-fold "
    "predictions give a narrower interval and a baseline.",
    # Of a stored result of fold scores, from release 0.2.0.
    "corrected_t": "Fold scores say little: this interval is for the learner's mean score at the "
    "folds' training size, not for your final model, and is often too narrow. It cannot see groups "
    "or a leak. Give the out-of-fold predictions for a better one.",
}
_VERDICTS = {
    "better": "That beats",
    "worse": "That is worse than",
    "unclear": "These data cannot tell that from",
}


def amount(metric: Estimate, value: float | None) -> str:
    """A value of the metric, as a percentage or to three or four digits."""
    if value is None:
        return ""
    if metric.percent:
        return f"{value:.2%}" if 5e-5 < abs(value) < 0.01 else f"{value:z.1%}"
    if (metric.larger_is_better or metric.ideal is not None) and abs(value) < 10:
        return f"{value:z.3f}"
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.4g}"


def span(metric: Estimate, interval: Span | None, show: Show = amount) -> str:
    low, high = interval or (-math.inf, math.inf)
    if high == math.inf:
        return "none" if low == -math.inf else f"at least {show(metric, low)}"
    if low == -math.inf:
        return f"at most {show(metric, high)}"
    return f"{show(metric, low)} to {show(metric, high)}"


def signed(metric: Estimate, value: float) -> str:
    """A difference; of percentages, in points."""
    return ("+" if value > 0 else "") + amount(metric, value).removesuffix("%")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def level(found: Findings) -> str:
    return f"{100 * found.procedure.level:.10g}%"


def shown(metrics: dict[str, Estimate]) -> dict[str, Estimate]:
    """The metrics to show: no second names, and no MSE beside its root unless it leads."""
    hidden = "mse" if "rmse" in metrics and next(iter(metrics)) != "mse" else None
    return {name: m for name, m in metrics.items() if name != hidden and not m.same_as}


def headline(found: Findings, candidate: Candidate | None = None) -> str:
    candidate = candidate or found.answer
    metric, about = candidate.lead, ""
    start = "Corrected for having been picked, the" if found.was_picked and metric.naive else "The"
    if metric.is_of_one_class and found.data.positive is not None:
        about = f", with {quote(found.data.positive)} as the positive class,"
    where = {"same": "for these groups later on", "new": "for new groups later on"}.get(
        found.data.units or "", "at new sites" if found.sites else "on new rows"
    )
    return (
        f"{start} {metric.title} of {learner(found, candidate)} {where}{about} is about "
        f"{amount(metric, metric.estimate)} ({level(found)} interval: "
        f"{span(metric, metric.interval)})."
    )


def verdict(found: Findings, candidate: Candidate | None = None) -> str:
    """Whether the headline beats the baseline."""
    metric = (candidate or found.answer).lead
    if metric.ideal is not None:
        holds = metric.interval[0] <= metric.ideal <= metric.interval[1]
        ruling = "do not rule that out" if holds else "rule that out"
        return f"Honest probabilities have {metric.ideal:g}, and these data {ruling}."
    if metric.baseline is None and found.procedure.evidence != "fold scores":
        return "A constant prediction has no such value, so there is no baseline."
    if metric.baseline is None:
        return "Fold scores do not show whether that beats a constant prediction."
    value, gap = amount(metric, metric.baseline), metric.against_baseline
    if gap is None:
        return f"The best constant prediction gives {value}."
    if gap.verdict is None:
        return (
            f"A constant prediction can make the {metric.title} perfect, so it has no verdict "
            "against a baseline. The balanced accuracy has one."
        )
    return (
        f"{_VERDICTS[gap.verdict]} the baseline, {value} from always predicting {gap.guess} "
        f"(paired difference: {_gap(found, gap)})."
    )


def standing(found: Findings) -> str:
    """Who won, and who could as well have."""
    winner, total = found.answer.learner, len(found.places)
    if total == 1:
        return f"The only candidate is {winner}."
    best = f"The best of {total:,} by {found.answer.lead.title} is {winner}."
    rivals = [place.candidate for place in found.places[1:] if place.tied]
    if all(place.difference_low * place.difference_high > 0 for place in found.places[1:]):
        return f"{best} It beats {'the other' if total == 2 else 'all the others'}."
    if not rivals:
        return f"{best} No other is on the shortlist of those that could be best."
    named = listing(f"({name})" if ", " in name else name for name in rivals)
    if len(rivals) > 3:
        named = f"{len(rivals):,} of the others"
    return f"{best} These data cannot tell it from {named}."


def optimism(found: Findings) -> str:
    metric = found.answer.lead
    if not (found.was_picked and metric.naive):
        return ""
    naive = amount(metric, metric.naive.estimate)
    before = f"Uncorrected, it is {naive} ({span(metric, metric.naive.interval)})"
    if naive == amount(metric, metric.estimate):
        return f"{before}: picking it added next to no optimism."
    return f"{before}, which is optimistic by {_size(metric, metric.optimism)}."


def more_rows(found: Findings) -> str:
    """What four times the data would give: a width falls as the root of the number of units."""
    (low, high), data = found.answer.lead.interval, found.data
    is_open = any(note.is_alert and note.text.startswith(OPEN_END) for note in found.notes)
    if data.rows is None or is_open or not 0 < high - low < math.inf:
        return ""
    noun = "time steps" if data.times else "groups" if data.groups else "rows"
    return (
        f"Four times the {noun} ({4 * (data.times or data.groups or data.rows):,}) would about "
        f"halve the interval, to ±{_size(found.answer.lead, (high - low) / 4)}."
    )


def limits(found: Findings) -> str:
    """What the intervals take on trust, and what an answer with no fit cannot see."""
    data, procedure, said = found.data, found.procedure, []
    if procedure.evidence != "fits":
        said.append(_LIMITS[procedure.method])
    squared = {"mse", "rmse", "r2"} & found.answer.metrics.keys()
    if squared and (data.times or data.groups or data.rows or 0) < UNITS_TO_SHOW_A_TAIL:
        said.append(
            "An interval of squared errors (MSE, RMSE, R²) assumes that no errors far larger than "
            "those seen are still to come, which a small sample cannot show. That of the MAE "
            "depends on it much less."
        )
    return " ".join(said)


def context(found: Findings) -> str:
    """The data, the method, and what was chosen for the user."""
    data, procedure, said = found.data, found.procedure, []
    if data.rows is not None:
        sizes = {
            count(data.rows, "row"): True,
            count(data.events or 0, "event"): data.events,
            count(len(data.features), "feature"): data.features,
            count(len(data.classes), "class", "classes"): data.classes,
            count(data.groups or 0, "group") + _by(data.group): data.groups,
            count(data.times or 0, "time") + _by(data.time): data.times,
            count(data.missing_cells or 0, "missing value"): data.missing_cells,
        }
        said.append(f"Data: {', '.join(words for words, applies in sizes.items() if applies)}.")
    if data.file and data.target:
        chosen = ", the last column (change it with --target)" if data.target_is_default else ""
        said.append(f"Target: {quote(data.target)}{chosen}.")
    if data.task_in_doubt:
        kind = "classes" if data.classes else "a quantity"
        other = "regression" if data.classes else "classification"
        flag = f"--task {other}" if data.file else f"task={other!r}"
        said.append(f"The target's numbers are taken as {kind} (or use {flag}).")
    if data.positive is not None:
        said.append(f"Positive class: {quote(data.positive)}.")
    if data.event is not None:
        times = f", after the follow-up in {quote(data.follow_up)}" if data.follow_up else ""
        said.append(f"Event: {quote(data.event)}{times}.")
    if procedure.cut:
        said.append(procedure.cut)
    if (data.horizon or 1) > 1:
        said.append(f"Horizon: {count(data.horizon or 1, 'time step')}.")
    if data.effective_rows is not None:
        said.append(weighting(found))
    quick = " (quick mode)" if procedure.quick else ""
    said.append(f"Method: {DESCRIBED[procedure.method].title}, from {design(found)}{quick}.")
    return " ".join(said)


def comparisons(found: Findings) -> list[str]:
    said, (name, metric) = [], next(iter(found.answer.metrics.items()))
    for pair in found.pairs:
        (first, second), gap = pair.learners, pair.metrics[name]
        low, high = gap.interval
        outcome = f"{first if (low > 0) == metric.larger_is_better else second} is better"
        if low <= 0 <= high:
            outcome = "these data cannot tell them apart"
        said.append(f"{first} minus {second}, {metric.title}: {_gap(found, gap)}, so {outcome}.")
    if len(said) > 1:
        said.append("Each of these holds alone; none allows for choosing the best of many.")
    return said


def requirements(found: Findings) -> list[str]:
    said = []
    for required in found.requirements:
        metric = found.answer.metrics[required.metric]
        outcome = "met" if required.is_met else "NOT met"
        ends = span(metric, metric.interval)
        said.append(f"{required.text} is {outcome}: the interval is {ends}.")
    return said


def new_site(found: Findings) -> str:
    metric = found.answer.lead
    if metric.new_site is None or span(metric, metric.new_site) == "none":
        return ""
    return (
        f"The estimate is the mean over sites. At {level(found)} of new sites like these, expect "
        f"{span(metric, metric.new_site)}."
    )


def weighting(found: Findings) -> str:
    if found.data.effective_rows is None:
        return ""
    used = "the fits and the metrics" if found.procedure.evidence == "fits" else "the metrics"
    return (
        f"The rows were weighted{_by(found.data.weight)} in {used}, and are worth "
        f"{found.data.effective_rows:,.0f} equal ones (Kish)."
    )


def learner(found: Findings, candidate: Candidate) -> str:
    is_ours = candidate.learner == "tree" and found.procedure.evidence == "fits"
    return "the CV-pruned tree" if is_ours and not found.places else candidate.learner


def _by(column: str | None) -> str:
    return f" by {quote(column)}" if column else ""


def design(found: Findings) -> str:
    procedure = found.procedure
    if procedure.splits:
        return f"{count(procedure.splits, 'score')} of {procedure.folds:g}-fold cross-validation"
    return procedure.design or DESCRIBED[procedure.method].design.format(
        repeats=count(procedure.repeats, "repeat"),
        stratified="stratified " if procedure.stratified else "",
        gap=count(procedure.gap or 0, "time step"),
    )


def _size(metric: Estimate, value: float | None) -> str:
    return amount(metric, value).replace("%", " points")


def _gap(found: Findings, gap: Gap) -> str:
    metric = found.answer.lead
    unit, ends = " points" if metric.percent else "", span(metric, gap.interval, signed)
    interval = "no interval" if ends == "none" else f"{level(found)} interval {ends}"
    return f"{signed(metric, gap.difference)}{unit}, {interval}"
