"""The tables of winners, ties and planned sizes."""

import pandas as pd

from foldwise.intervals.table import METHODS
from foldwise.output.exhibit import Exhibit
from foldwise.studies.coverage.winner_design import Contest, Planned, Search


def winners_exhibit(trials: pd.DataFrame, level: float) -> Exhibit:
    truth, flatters = trials["truth"], trials["metric"].map({"error": -1, "auc": 1})
    measures = trials[list(Contest._fields)].assign(
        coverage=truth.between(trials["low"], trials["high"]),
        naive_coverage=truth.between(trials["naive_low"], trials["naive_high"]),
        optimism=flatters * (trials["estimate"] - truth),
        naive_optimism=flatters * (trials["naive_estimate"] - truth),
        width=trials["high"] - trials["low"],
        naive_width=trials["naive_high"] - trials["naive_low"],
        **trials[["declared", "holds_best", "tied", "beats_baseline"]],
    )
    numbers = _means(measures, Contest._fields, "coverage")
    contests = numbers[list(Contest._fields)].itertuples(index=False)
    numbers["role"] = [Contest(*contest).role for contest in contests]
    rows = [
        {
            "Role": one.role,
            "Field": one.field,
            "Candidates": one.candidates,
            "N": one.n,
            "Rows": one.rows,
            "Metric": one.metric,
            "Method": METHODS[one.method].title,
            "Data sets": one.data_sets,
            "Covered": f"{100 * one.coverage:.1f} ± {100 * one.coverage_mcse:.1f}",
            "Naive": f"{100 * one.naive_coverage:.1f}",
            "Optimism": f"{100 * one.optimism:z.1f} ({100 * one.naive_optimism:z.1f})",
            "Width ÷ naive": f"{one.width / one.naive_width:.2f}",
            "Declared": f"{100 * one.declared:.1f}",
            "Shortlist": f"{one.tied:.1f}",
            "Holds best": f"{100 * one.holds_best:.1f}",
        }
        for one in numbers.itertuples()
    ]
    caption = (
        f"How often, in per cent, the winner's {level:.0%} interval covers its true metric, beside "
        "the naive interval. Optimism: by how many points its estimate, and the naive one, flatter "
        "it. Declared: the interval of some difference left out 0. Shortlist: how many were tied. "
        "Holds best: the truly best was among them."
    )
    return Exhibit(numbers, pd.DataFrame(rows), caption, title="Winners and ties")


def searches_exhibit(trials: pd.DataFrame, level: float) -> Exhibit:
    numbers = _means(trials.drop(columns="experiment"), Search._fields, "coverage")
    searches = numbers[list(Search._fields)].itertuples(index=False)
    numbers["role"] = [Search(*search).role for search in searches]
    rows = [
        {
            "Role": one.role,
            "Space": one.space,
            "Features": one.features,
            "Signal": one.signal,
            "Sampler": one.sampler,
            "Trials": one.trials,
            "N": one.n,
            "Metric": one.metric,
            "Data sets": one.data_sets,
            "Covered": f"{100 * one.coverage:.1f} ± {100 * one.coverage_mcse:.1f}",
            "Plain": f"{100 * one.plain_coverage:.1f}",
            "Optimism": f"{100 * one.optimism:z.1f} ({100 * one.plain_optimism:z.1f})",
            "Width ÷ plain": f"{one.width / one.plain_width:.2f}",
            "Misled": f"{100 * one.misled:.1f}",
            "Shortlist": f"{one.tied:.1f} ({one.plain_tied:.1f})",
            "Holds best": f"{100 * one.holds_best:.1f} ({100 * one.plain_holds_best:.1f})",
        }
        for one in numbers.itertuples()
    ]
    caption = (
        f"How often, in per cent, the {level:.0%} interval of a search's winner covers its "
        "true metric. Plain, and in brackets: with the trials taken as fixed beforehand. Optimism: "
        "by how many points the estimate flatters. Misled: the winner was declared better than a "
        "trial that is truly no worse. Holds best: the truly best was on the shortlist."
    )
    return Exhibit(numbers, pd.DataFrame(rows), caption, title="Winners of adaptive searches")


def planned_exhibit(trials: pd.DataFrame) -> Exhibit:
    measures = trials.drop(columns="experiment").assign(
        ratio=trials["half_width"] / trials["margin"]
    )
    numbers = _means(measures, (*Planned._fields, "rows"), "ratio")
    rows = [
        {
            "Metric": one.metric,
            "Expected": f"{one.expected:g}",
            "Prevalence": f"{one.prevalence:g}",
            "Margin": f"{one.margin:g}",
            "Rows": one.rows,
            "Learner": one.learner,
            "Reached": f"{one.estimate:.3f}",
            "Half-width ÷ margin": f"{one.ratio:.2f} ± {one.ratio_mcse:.2f}",
        }
        for one in numbers.itertuples()
    ]
    caption = (
        "The half-width of the headline interval of assess at the rows that plan asks for, over "
        f"{numbers['data_sets'].min()} data sets each. Reached: the learner's mean estimate."
    )
    return Exhibit(numbers, pd.DataFrame(rows), caption, title="Planned sizes")


def _means(measures: pd.DataFrame, setting: tuple[str, ...], main: str) -> pd.DataFrame:
    groups = measures.groupby(list(setting), sort=False)
    extra = {f"{main}_mcse": groups[main].sem(), "data_sets": groups.size()}
    return groups.mean().assign(**extra).reset_index()
