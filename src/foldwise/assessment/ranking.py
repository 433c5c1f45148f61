"""Rank candidates that predicted the same rows, and correct the winner for having been picked."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from foldwise.assessment.findings import Estimate, Gap, Place
from foldwise.assessment.question import Question
from foldwise.errors import InputError
from foldwise.intervals.scales import Interval
from foldwise.intervals.values import RowValues, unit_sums, variances_of_means
from foldwise.intervals.winner import Picks, beaten, level_of_each, steered_shift
from foldwise.metrics.jackknife import jackknife_blocks
from foldwise.metrics.metric import Metric
from foldwise.splits.schemes import Runs

# The estimate of a metric for the candidate that answers: on all rows, or on a subgroup.
Answer = Callable[[Question, Metric], Estimate]
# For a method's ``winners_width``. Steered trials share their noise, so none of it averages out,
# and a winner that was fitted to that noise shows too little of it. It is empirical.
_STEERED_WIDTH = 1.1


class Ranking(NamedTuple):
    places: list[Place]
    differences: dict[str, dict[str, Gap]]
    corrected: Answer


def ranking(question: Question, all_runs: Mapping[str, Runs], metrics: list[Metric]) -> Ranking:
    """Rank the candidates by the first metric. Of equals, the first wins."""
    plan, method, (lead, *others) = question.plan, question.method, metrics
    names, runs = list(all_runs), list(all_runs.values())
    values = [question.values(lead, candidate) for candidate in runs]
    intervals, sign = list(map(question.interval, values)), -1 if lead.larger_is_better else 1
    order = sorted(range(len(names)), key=lambda at: float(f"{sign * intervals[at][0]:.10g}"))
    best, level = order[0], level_of_each(method, question.options.level, len(names))
    gains = np.array(list(map(method.by_row, values))) * (1 if lead.is_gain else -1)
    dropped = _dropped(question, values, gains, best)
    places = [Place(names[best], *intervals[best], 0.0, 0.0, 0.0, tied=True)]
    of_winner, differences = [question.values(metric, runs[best]) for metric in others], {}
    for at in order[1:]:
        gap = method.difference(plan, values[at], values[best], level)
        tied = bool(min(sign * gap.low, sign * gap.high) <= 0 and not dropped[at])
        places.append(Place(names[at], *intervals[at], *gap, tied=tied))
        differences[names[at]] = gaps = {lead.name: Gap(gap.estimate, gap[1:])}
        for winners in of_winner:
            gap = method.difference(plan, question.values(winners.metric, runs[at]), winners, level)
            gaps[winners.metric.name] = Gap(gap.estimate, gap[1:])
    # Picking cannot have hurt the metric that it went by.
    loss = min(Picks(plan, gains).shift(best), 0)
    if steering := question.options.steering:
        # If all the blind ones failed to fit, the earliest that did not stands for them.
        blind = [at for at, name in enumerate(names) if name in steering.blind] or [0]
        loss = min(loss, steered_shift(plan, gains, best, blind, steering.steered))

    def corrected(asked: Question, metric: Metric) -> Estimate:
        winners = asked.values(metric, runs[best])
        shift = loss * _slope(question, method.by_row(winners), gains[best], metric)
        return _corrected(asked, winners, shift, runs[best], len(runs))

    return Ranking(places, differences, corrected)


def check_rankable(metric: Metric) -> None:
    if metric.ideal is not None:
        raise InputError(
            f"The {metric.title} cannot rank candidates, since neither more nor less is better. "
            "Name another metric first, such as brier."
        )


def _dropped(
    question: Question, values: list[RowValues], gains: np.ndarray, best: int
) -> np.ndarray:
    """A mask of the candidates that are off the shortlist. Of two, their difference decides.

    So it does after a steered search, whose later trials are lucky together.
    """
    plan, level = question.plan, question.options.level
    if len(values) <= 2 or question.method.guaranteed or question.options.steering:
        return np.zeros(len(values), bool)
    part = plan.dependence.independent_part
    quantile = stdtrit(len(np.unique(part[np.isfinite(gains[0])])) - 1, (1 + level) / 2)
    ratios = []
    for at in np.flatnonzero(np.arange(len(values)) != best):
        if plain := np.sqrt(variances_of_means(gains[[at]] - gains[best], part)[0]):
            _, low, high = question.interval(values[at] - values[best])
            ratios.append((high - low) / (2 * quantile * plain))
    # How much wider the method's differences are than a test set's.
    widening = max(float(np.median(ratios)), 1) if ratios else np.inf
    return beaten(plan, -gains, widening, level)


def _slope(question: Question, values: np.ndarray, gains: np.ndarray, metric: Metric) -> float:
    """How much of the winner's luck in the first metric shows in another, or in a subgroup."""
    unit = question.data.dependence.unit
    if metric.by_jackknife or question.chosen.lead.by_jackknife:
        unit = jackknife_blocks(question.data.dependence)
    both = np.array([values, gains])
    in_metric, in_lead = unit_sums(both - np.nanmean(both, axis=1, keepdims=True), unit)
    if not (size := np.abs(in_lead).max()):
        if metric is not question.chosen.lead:
            return 0
        return 1 if metric.is_gain else -1
    return float((in_metric / size) @ (in_lead / size) / np.square(in_lead / size).sum())


def _corrected(
    question: Question, values: RowValues, shift: float, runs: Runs, candidates: int
) -> Estimate:
    """An interval about the corrected estimate, stretched towards the naive one."""
    method, level = question.method, question.options.level
    metric, naive = values.metric, question.interval(values)
    shifted = values.mapped(lambda runs: runs + shift)
    estimate, *ends = question.interval(shifted)
    if method.guaranteed:  # It stays one only if it holds for every candidate at once.
        ends += question.interval(values, 1 - (1 - level) / candidates)[1:]
    elif shift and level > 0.5:
        width = _STEERED_WIDTH if question.options.steering else method.winners_width
        own_level = 2 * ndtr(width * ndtri((1 + level) / 2)) - 1
        ends = list(question.interval(shifted, own_level)[1:])
        # A winner that is truly ahead needed no correction. So its own one-sided limit stays in.
        ends += question.interval(values, 2 * level - 1)[1:]
    flattery = naive.estimate - estimate
    return replace(
        question.estimate(shifted, runs, Interval(estimate, min(ends), max(ends))),
        cv=values.plain,
        naive=Estimate(naive.estimate, naive[1:]),
        optimism=(flattery if metric.larger_is_better else -flattery) + 0.0,
    )
