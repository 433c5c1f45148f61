"""Verdicts on the paper's claims, and on the valid bounds, computed from the studies' tables."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from foldwise.bound.binomial import more_than
from foldwise.output.claims import Ruling, claims_exhibit, claims_table, verdict
from foldwise.output.exhibit import Exhibit
from foldwise.output.tables import load_table

Tables = Mapping[str, pd.DataFrame]
# A verdict, and the evidence for it.
Finding = tuple[str, str]

# The one row that judges foldwise, and not the paper.
OWN_CLAIM = "Valid bounds"
# The chance that noise alone overturns a true claim.
_FALSE_ALARM = 0.001
# Saved tables have ten digits.
_ROUNDING = 1e-8


def claims(tables: list[Path]) -> Exhibit:
    judged = judge({path.stem: load_table(path) for path in tables})
    return claims_exhibit(judged, "The claims of the bound paper, and the valid bounds.")


def errata() -> Exhibit:
    slips = load_table(Path(__file__).with_name("errata.csv"), text=True)
    return Exhibit(slips, caption="Slips in the bound paper.")


def judge(tables: Tables) -> pd.DataFrame:
    """A row for each claim. The paper's own learners minimise the empirical risk exactly."""
    risks, tails, consistency = tables["risks"], tables["tails"], tables["consistency"]
    assumed = risks[risks["learner"].isin(["majority", "histogram"])]
    models = _models_bound(tails)
    printed = _never_exceeded(tails[tails["method"] == "exact"], "printed_not_valid")
    valid = Ruling(
        "The CV error misses R(n) by ε or more with probability at most 2 exp(−2mε²), where m "
        "is the number of independent losses that the splits are worth; and at most a sharper "
        "bound that uses R(n) itself, the kl form. Neither is in the paper.",
        *_valid_bounds(tails),
    )
    rulings = {
        "Unbiasedness": (
            Ruling(
                "The CV error is unbiased for R(n), the mean risk on n points.", *_unbiased(assumed)
            ),
            Ruling("The same holds for any learner.", *_unbiased(risks)),
        ),
        "Optimism": (
            Ruling("The empirical risk tends to be below R(N).", *_optimistic(assumed)),
            Ruling(
                "The same holds for the pruned tree, which does not minimise it.",
                *_optimistic(risks),
            ),
        ),
        "Bound (14)": (
            Ruling(
                "The mean risk of the models that CV fits misses R(n) by more than ε with "
                "probability below exp(−2ε² floor(N/n)).",
                *models,
            ),
            _for_every_learner(models),
        ),
        "Bound (15)": (
            Ruling(
                "The CV error misses R(n) by more than ε with probability below "
                "exp(−2ε² floor(N/n)) + exp(−2ε²(N − n)).",
                *printed,
            ),
            _for_every_learner(printed),
        ),
        OWN_CLAIM: (valid, valid),
        "Conditions (16) and (17)": (
            Ruling(
                "With its example n = √N, and the N/n independent training sets that it counts "
                "on, the CV error converges to R(n).",
                *_converges(consistency, "blocks", "disjoint blocks"),
            ),
            Ruling(
                "The CV error converges for any splits whose test size and N/n both grow "
                "without limit.",
                *_converges(consistency, "single", "a single split of √N training points"),
            ),
        ),
        "Consistency for R(N)": (
            Ruling(
                "If n grows too, as in that example, the CV error converges to R(N).",
                *_gap_closes(tables["tradeoff"]),
            ),
            Ruling(
                "The two conditions alone make it converge to R(N).",
                *_reaches_full_size(tables["tradeoff"]),
            ),
        ),
        "Leave-one-out and resubstitution": (
            Ruling(
                "Leave-one-out and the training error miss those conditions.",
                *_miss_the_conditions(consistency),
            ),
            Ruling("Those two need not converge.", *_need_not_converge(consistency)),
        ),
        "Estimand": (
            Ruling(
                "The CV error is best read as an estimate of the learner's mean risk.",
                *_no_closer_to_the_model(tables["estimands"]),
            ),
            Ruling(
                "As a rule it is closer to that than to the fitted model's risk.",
                *_closer_to_the_learner(tables["estimands"]),
            ),
        ),
    }
    return claims_table(rulings)


def _for_every_learner(found: Finding) -> Ruling:
    evidence = "The same probabilities decide it: their learners are ones that the paper allows."
    return Ruling("That bound is true of every learner.", found[0], evidence)


def _allowance(table: pd.DataFrame) -> pd.Series:
    """How many standard errors noise can reach in any row."""
    return stdtrit(table["data_sets"] - 1, 1 - _FALSE_ALARM / 2 / len(table))


def _unbiased(risks: pd.DataFrame) -> Finding:
    # A few data sets can agree by chance, so credit them with no more than independent losses.
    variance = risks["cv_expected"] * (1 - risks["cv_expected"]) / risks["n"]
    mcse = np.maximum(risks["cv_bias_mcse"], np.sqrt(variance.clip(0) / risks["data_sets"]))
    passed = risks["cv_bias"].abs() <= _allowance(risks) * mcse + _ROUNDING
    worst = risks.loc[risks["cv_bias"].abs().idxmax()]
    return verdict(passed), (
        f"The mean CV error is within simulation noise of R(n) in {passed.sum()} of {len(risks)} "
        f"settings. The largest gap is {worst['cv_bias']:.2g} ± {worst['cv_bias_mcse']:.2g} "
        f"({worst['learner']}, N = {worst['n']})."
    )


def _optimistic(risks: pd.DataFrame) -> Finding:
    optimism = risks["learner_risk"] - risks["empirical_risk"]
    mcse = risks["learner_risk_mcse"] + risks["empirical_risk_mcse"]
    passed = optimism >= -_allowance(risks) * mcse - _ROUNDING
    return verdict(passed), (
        f"Up to simulation noise, it is no higher in {passed.sum()} of {len(risks)} settings. R(N) "
        f"exceeds it by {optimism.round(8).min() + 0:.2g} to {optimism.max():.2g}."
    )


def _never_exceeded(exact: pd.DataFrame, bound: str) -> Finding:
    over = exact[exact["probability"] > exact[bound] * (1 + _ROUNDING)]
    if over.empty:
        return "holds", f"None of {len(exact)} exact probabilities exceeds it."
    spared = [design for design in exact["design"].unique() if design not in set(over["design"])]
    marked = over[over["shown"]] if over["shown"].any() else over
    worst = marked.loc[(marked["probability"] / marked[bound]).idxmax()]
    return "fails", (
        f"{len(over)} of {len(exact)} exact probabilities exceed it, under the designs "
        f"{', '.join(over['design'].unique())}. For example, {worst['probability']:.3g} against "
        f"{worst[bound]:.3g} ({worst['design']}, {worst['learner']}, N = {worst['n']}, "
        f"n = {worst['n_train']}, ε = {worst['epsilon']:g})."
        + (f" None exceeds it under {', '.join(spared)}." if spared else "")
    )


def _models_bound(tails: pd.DataFrame) -> Finding:
    """A leader's test error is its risk, so its CV error is the mean risk of its models."""
    leader = tails[tails["learner"] == "leader"]
    bound = np.exp(-2 * leader["epsilon"] ** 2 * (leader["n"] // leader["n_train"]))
    return _never_exceeded(leader.assign(bound=bound), "bound")


def _valid_bounds(tails: pd.DataFrame) -> Finding:
    tails = tails.assign(bound=tails[["hoeffding", "kl"]].min(axis=1))
    exactly, evidence = _never_exceeded(tails[tails["method"] == "exact"], "bound")
    measured = tails[tails["method"] == "measured"]
    misses = (measured["probability"] * measured["data_sets"]).round().astype(int)
    chance = more_than(misses - 1, measured["data_sets"], measured["bound"])
    over = int((chance < _FALSE_ALARM / len(measured)).sum())
    return "fails" if over else exactly, (
        f"{evidence} Of {len(measured)} measured ones, {over} exceed it beyond simulation noise."
    )


def _ends(consistency: pd.DataFrame, method: str, design: str) -> tuple[bool, str]:
    """Whether the probability at the smallest ε at least halves over the sizes, and its ends."""
    rows = consistency[(consistency["method"] == method) & (consistency["design"] == design)]
    if rows.empty:
        return False, "was not measured"
    rows = rows[rows["epsilon"] == rows["epsilon"].min()].sort_values("n")
    first, last = rows.iloc[0], rows.iloc[-1]
    if len(rows) == 1:
        return False, f"is {first['probability']:.2g} at N = {first['n']:,}"
    start, end = (f"{row['probability']:.2g}" for row in (first, last))
    course = f"goes from {start} at N = {first['n']:,} to {end} at N = {last['n']:,}"
    if start == end:
        course = f"is {start} at N = {first['n']:,} and still at N = {last['n']:,}"
    return last["probability"] <= first["probability"] / 2, course


def _converges(consistency: pd.DataFrame, design: str, in_words: str) -> Finding:
    halves, course = _ends(consistency, "exact", design)
    return verdict([halves]), (
        f"Under {in_words}, the leader's chance of missing by {consistency['epsilon'].min():g} or "
        f"more {course}."
    )


def _miss_the_conditions(consistency: pd.DataFrame) -> Finding:
    rows = consistency[consistency["design"].isin(["loo", "resubstitution"])]
    left_out = rows["n"] - rows["n_train"]
    return verdict(left_out <= 1), (
        f"Up to N = {rows['n'].max():,}, neither holds out more than {left_out.max()} point."
    )


def _need_not_converge(consistency: pd.DataFrame) -> Finding:
    loo, whole, tree = (
        _ends(consistency, *which)
        for which in (("exact", "loo"), ("exact", "resubstitution"), ("measured", "loo"))
    )
    both = f"Under either, it {loo[1]}."
    if loo[1] != whole[1]:
        both = f"Under leave-one-out it {loo[1]}, and under resubstitution it {whole[1]}."
    return verdict([not loo[0], not whole[0]]), (
        f"Take the leader's chance of missing by {consistency['epsilon'].min():g} or more. {both} "
        f"The tree's, under leave-one-out, {tree[1]}, which cannot show its limit."
    )


def _gap_closes(tradeoff: pd.DataFrame) -> Finding:
    learners = tradeoff.sort_values("n_train", kind="stable").groupby("learner", sort=False)
    first, last = learners.first(), learners.last()
    falls = (
        f"from {first['bias'][name]:z.3f} to {last['bias'][name]:z.3f} ({name})"
        for name in first.index
    )
    return verdict(last["bias"].abs() < first["bias"].abs() / 2, universal=False), (
        f"With N = {first['n'].iloc[0]:,}, as n goes from {first['n_train'].iloc[0]} to "
        f"{last['n_train'].iloc[0]}, R(n) − R(N) goes {' and '.join(falls)}."
    )


def _reaches_full_size(tradeoff: pd.DataFrame) -> Finding:
    smallest = tradeoff[tradeoff["n_train"] == tradeoff["n_train"].min()]
    passed = smallest["bias"].abs() <= _allowance(smallest) * smallest["bias_mcse"] + _ROUNDING
    biases = " and ".join(f"{row.bias:.3g} ({row.learner})" for row in smallest.itertuples())
    return verdict(passed), (
        f"Blocks of a fixed size meet both conditions, and their CV error converges to R(n). With "
        f"n = {smallest['n_train'].iloc[0]} and N = {smallest['n'].iloc[0]:,}, R(n) − R(N) is "
        f"{biases}."
    )


def _gains(estimands: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series, pd.Series]:
    """How much closer the CV error is to R(N) than to the tree's risk, and the noise in that."""
    outer = estimands[estimands["estimate"] == "outer"]
    return outer, outer["rmse_hypothesis"] - outer["rmse_learner"], 2 * outer["rmse_gap_mcse"]


def _no_closer_to_the_model(estimands: pd.DataFrame) -> Finding:
    outer, gain, noise = _gains(estimands)
    return verdict(gain >= -noise, universal=False), (
        f"For the tree, it is clearly closer to the fitted tree's risk in {(gain < -noise).sum()} "
        f"of {len(outer)} settings, and its correlation with that is at most "
        f"{outer['correlation'].max():z.2f}."
    )


def _closer_to_the_learner(estimands: pd.DataFrame) -> Finding:
    outer, gain, noise = _gains(estimands)
    return verdict(gain > 0, universal=False), (
        f"The RMSE to R(N) is the smaller in {(gain > 0).sum()} of {len(outer)} settings, and by "
        f"over two standard errors in {(gain > noise).sum()}. The means are "
        f"{outer['rmse_learner'].mean():.3g} to R(N) and {outer['rmse_hypothesis'].mean():.3g} to "
        "the fitted tree's risk."
    )
