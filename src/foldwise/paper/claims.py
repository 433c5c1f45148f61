"""Measured verdicts on Proposition 4.1 and Observations 4.2 to 4.4.

Each claim is tested in every distinct setting of both readings. A setting contradicts it when a
z test rejects at 1%, corrected for the number of tests of that claim (Bonferroni). A claim holds
if no setting contradicts it, fails if most do, and otherwise holds partly.
"""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from foldwise.study.summary import fixed_classifier_slope

_LEVEL = 0.01


def judge_claims(summaries: pd.DataFrame) -> pd.DataFrame:
    settings = summaries.drop_duplicates(["problem", "p", "n_train", "n_test"], ignore_index=True)
    settings = settings.assign(oracle_risk=np.minimum(settings["p"], 1 - settings["p"]))
    judges = (_oracle_difference, _least_variance, _normal_difference, _linear_law)
    return pd.DataFrame(
        [judge(settings) for judge in judges], columns=["claim", "statement", "verdict", "evidence"]
    )


def _oracle_difference(settings: pd.DataFrame) -> tuple[str, ...]:
    noise, count = settings["p"] * (1 - settings["p"]), settings["experiments"]
    variance = noise * (1 / settings["n_train"] + 1 / settings["n_test"])
    cumulant = noise * (1 - 6 * noise) * (settings["n_train"] ** -3.0 + settings["n_test"] ** -3.0)
    square = settings["d1_variance"] + settings["d1_mean"] ** 2
    wrong_mean, wrong_variance = _rejected(
        settings["d1_mean"] / np.sqrt(variance / count),
        (square - variance) / np.sqrt((cumulant + 2 * variance**2) / count),
    )
    wrong = wrong_mean | wrong_variance
    return (
        "Proposition 4.1",
        "The oracle's D1 is nearly normal, with mean 0 and variance p(1−p)(1/n_train + 1/n_test).",
        _verdict(wrong),
        f"The mean and variance fit, within Monte Carlo error, in "
        f" {_share(~wrong)}; measured variances are "
        f"{_range(square / variance)} times the formula. D1 is discrete, so normal only nearly: "
        f"its excess kurtosis is {_range(settings['d1_kurtosis'])}.",
    )


def _least_variance(settings: pd.DataFrame) -> tuple[str, ...]:
    ratios = ("variance_ratio", "memoriser_variance_ratio")
    tree, memoriser = _rejected(
        *(((settings[name] - 1) / settings[f"{name}_mcse"]).clip(upper=0) for name in ratios)
    )
    # The claim is about all classifiers, so one counterexample is enough to limit it.
    verdict = _verdict(tree)
    return (
        "Observation 4.2",
        "No classifier's test minus training error varies less than the oracle's.",
        "partly" if verdict == "holds" and memoriser.any() else verdict,
        f"The pruned tree obeys it, within Monte Carlo error, in {_share(~tree)}, with "
        f"{_range(settings[ratios[0]])} times the oracle's variance. An oracle that also memorises "
        f"its training labels breaks it in {_share(memoriser)}, with "
        f"{_range(settings[ratios[1]])} times.",
    )


def _normal_difference(settings: pd.DataFrame) -> tuple[str, ...]:
    count = settings["experiments"]
    biased, skewed, tailed = _rejected(
        settings["d2_mean"] / settings["d2_mean_mcse"],
        settings["d2_skewness"] / np.sqrt(6 / count),
        settings["d2_kurtosis"] / np.sqrt(24 / count),
    )
    worst = settings.loc[settings["d2_mean"].abs().idxmax()]
    return (
        "Observation 4.3",
        "The tree's D2 is normal with mean 0.",
        _verdict(biased | skewed | tailed),
        f"The mean differs from 0 in {_share(biased)}, and the least CV error is too optimistic "
        f"in {(biased & (settings['d2_mean'] > 0)).sum()} of those. The largest mean is "
        f"{worst['d2_mean']:.3f} ± {worst['d2_mean_mcse']:.3f} ({worst['problem']}, "
        f"p = {worst['p']:g}, {worst['n_train']} + {worst['n_test']} points). "
        f"Skewness or kurtosis rules out normality in {_share(skewed | tailed)}.",
    )


def _linear_law(settings: pd.DataFrame) -> tuple[str, ...]:
    slope = settings["slope"]
    outside, shifted = _rejected(
        (slope - slope.clip(0, 1)) / settings["slope_mcse"],
        settings["intercept"] / settings["intercept_mcse"],
    )
    fixed = fixed_classifier_slope(settings["oracle_risk"], settings["risk"])
    defined = np.isfinite(fixed) & slope.notna()
    return (
        "Observation 4.4",
        "D1 = C·D2 + ε, with C between 0 and 1 and ε of mean 0.",
        _verdict(outside | shifted),
        f"The slope is {_range(slope)}, and between 0 and 1, within Monte Carlo error, in "
        f"{_share(~outside)}; R² is "
        f"{_range(settings['r2'])}. The intercept differs from 0 in {_share(shifted)}. "
        "The exact slope for a fixed classifier of the same risk is above the tree's in "
        f"{_share((fixed > slope)[defined])}.",
    )


def _rejected(*scores: pd.Series) -> list[pd.Series]:
    limit = -ndtri(_LEVEL / 2 / sum(map(len, scores)))
    return [z.abs() > limit for z in scores]


def _verdict(contradicted: pd.Series) -> str:
    if not contradicted.any():
        return "holds"
    return "fails" if contradicted.mean() > 0.5 else "partly"


def _share(chosen: pd.Series) -> str:
    return f"{chosen.sum()} of {len(chosen)} settings"


def _range(values: pd.Series) -> str:
    finite = values[np.isfinite(values)]
    return f"{finite.min():z.2f} to {finite.max():z.2f}" if len(finite) else "undefined"
