"""The metrics of each subgroup and of each site. A subgroup is a weight of 0 for all other rows."""

import math
from dataclasses import replace

import numpy as np

from foldwise.assessment.findings import Estimate, Gap, Subgroup
from foldwise.assessment.question import Question
from foldwise.assessment.ranking import Answer
from foldwise.data.roles import in_natural_order
from foldwise.errors import InputError
from foldwise.intervals.given import TEST_SET
from foldwise.intervals.values import NO_TRIALS, first_runs
from foldwise.metrics.metric import Metric
from foldwise.splits.dependence import Dependence
from foldwise.splits.schemes import Runs


def subgroups(
    question: Question, runs: Runs, metrics: list[Metric], answer: Answer
) -> dict[str, Subgroup]:
    """Each subgroup's metrics, and differences from the largest that hold for all at once."""
    if (levels := question.data.subgroups) is None:
        return {}
    masks = {name: levels.codes == code for code, name in enumerate(levels.categories)}
    tested = np.unique(np.concatenate([run.rows for run in first_runs(runs)]))
    level = min(1 - (1 - question.options.level) / max(len(masks) - 1, 1), 1 - 1e-9)
    weights = 1.0 if question.data.weights is None else question.data.weights
    found, at_once = {}, {}
    for name, mask in masks.items():
        of_level = replace(question, data=replace(question.data, weights=mask * weights))
        defined = [metric for metric in metrics if _is_defined(of_level, metric, runs)]
        found[name] = Subgroup(
            int(mask[tested].sum()), {m.name: answer(of_level, m) for m in defined}
        )
        at_once[name] = found[name].metrics
        if len(masks) > 2:
            stricter = replace(of_level, options=replace(question.options, level=level))
            at_once[name] = {metric.name: answer(stricter, metric) for metric in defined}
    of_reference = at_once.pop(reference(found))
    for name, estimates in at_once.items():
        shared = [metric for metric in estimates if metric in of_reference]
        gaps = {metric: difference(estimates[metric], of_reference[metric]) for metric in shared}
        found[name] = replace(found[name], differences=gaps)
    return found


def reference(found: dict[str, Subgroup]) -> str:
    return max(found, key=lambda name: found[name].rows)


def difference(first: Estimate, second: Estimate) -> Gap:
    """The first less the second, from their ends, so skew and allowances carry over (MOVER)."""
    gap = first.estimate - second.estimate
    below = math.hypot(first.estimate - first.interval[0], second.interval[1] - second.estimate)
    above = math.hypot(first.interval[1] - first.estimate, second.estimate - second.interval[0])
    return Gap(gap, (gap - below, gap + above))


def sites(question: Question, runs: Runs, metrics: list[Metric]) -> dict[str, Subgroup]:
    """Each site's metrics, as a test set of independent rows for the model of the others."""
    (run, *_), data, found = first_runs(runs), question.data, {}
    names = data.dependence.columns().get("group")
    for site in run.each_fold() if run.is_of_sites else []:
        rows = np.arange(len(site.rows))
        part = replace(
            data,
            y=data.y[site.rows],
            target=data.target[site.rows],
            dependence=Dependence(rows),
            weights=None if data.weights is None else data.weights[site.rows],
        )
        of_site = replace(question, data=part, method=TEST_SET)
        tested = {"site": [site._replace(rows=rows)]}
        defined = (metric for metric in metrics if _is_defined(of_site, metric, tested))
        estimates = {m.name: of_site.alone(of_site.values(m, tested)) for m in defined}
        assert names is not None
        found[str(names[site.rows[0]])] = Subgroup(len(rows), estimates)
    return {name: found[name] for name in in_natural_order(list(found))}


def _is_defined(question: Question, metric: Metric, runs: Runs) -> bool:
    try:
        values = question.values(metric, runs)
    except InputError:  # A user's function may need both classes.
        return False
    if metric.is_over_classes:
        counted = slice(None) if values.weights is None else values.weights > 0
        if len(np.unique(values.truth[counted])) < len(question.data.labels or []):
            return False
    return values.trials > NO_TRIALS
