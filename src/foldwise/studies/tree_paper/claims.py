"""Measured verdicts on Proposition 4.1 and Observations 4.2 to 4.4.

The paper's own settings are those of its tables under the closest reading. In general, the claims
are tested with an honest test error, at the stated sizes and at twice those.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from foldwise.output.claims import Ruling, claims_exhibit, claims_table, verdict
from foldwise.output.exhibit import Exhibit
from foldwise.studies.tree_paper.conclusions import judge_conclusions
from foldwise.studies.tree_paper.design import CLOSEST, DESIGNS
from foldwise.studies.tree_paper.evidence import (
    NO_TEST,
    levels,
    rejected,
    share,
    span,
    where_it_holds,
)
from foldwise.studies.tree_paper.tables import load_cells, of_design

_SETTING = ["problem", "p", "n_train", "n_test"]


def claims(cells: list[Path], summaries: list[Path]) -> Exhibit:
    settings = load_cells(*summaries)
    judged = pd.concat([judge_claims(settings), judge_conclusions(load_cells(*cells), settings)])
    return claims_exhibit(judged, "The claims of the tree paper's sections 4 and 5.")


def judge_claims(summaries: pd.DataFrame) -> pd.DataFrame:
    printed = summaries[summaries["design"].isin(DESIGNS)]
    closest = printed[printed["reading"] == CLOSEST].drop_duplicates(_SETTING, ignore_index=True)
    honest = printed[printed["reading"] != CLOSEST].drop_duplicates(_SETTING, ignore_index=True)
    figure4 = of_design(printed, "shapes").query("problem == 'rectangle'")
    rulings = {
        "Proposition 4.1": (_oracle_difference(closest), _oracle_difference(honest)),
        "Observation 4.2": (_tree_varies_more(closest), _least_variance(honest)),
        "Observation 4.3": (_normal_in_figure4(figure4), _normal_difference(honest)),
        "Observation 4.4": (_roughly_linear(closest), _slope_in_range(honest)),
    }
    return claims_table(rulings)


def _oracle_difference(settings: pd.DataFrame) -> Ruling:
    noise, count = settings["p"] * (1 - settings["p"]), settings["experiments"]
    variance = noise * (1 / settings["n_train"] + 1 / settings["n_test"])
    cumulant = noise * (1 - 6 * noise) * (settings["n_train"] ** -3.0 + settings["n_test"] ** -3.0)
    square = settings["d1_variance"] + settings["d1_mean"] ** 2
    wrong_mean, wrong_variance = rejected(
        settings["d1_mean"] / np.sqrt(variance / count),
        (square - variance) / np.sqrt((cumulant + 2 * variance**2) / count),
    )
    fits = ~(wrong_mean | wrong_variance)
    return Ruling(
        "D1 is nearly normal, with mean 0 and the variance of two binomial rates.",
        verdict(fits),
        f"Both fit in {share(fits)}, and its excess kurtosis is {span(settings['d1_kurtosis'])}.",
    )


def _below_one(settings: pd.DataFrame, ratio: str) -> pd.Series:
    return rejected(((settings[ratio] - 1) / settings[f"{ratio}_mcse"]).clip(upper=0))[0]


def _tree_varies_more(settings: pd.DataFrame) -> Ruling:
    """The paper says "any other classifier", and tries its tree alone."""
    less = _below_one(settings, "variance_ratio")
    evidence = (
        f"So it does in {share(~less)}, with {span(settings['variance_ratio'])} times the variance."
    )
    if less.any():
        evidence += f" It varies less at p = {levels(settings.loc[less, 'p'])}."
    statement = "The tree's D2 varies at least as much as the oracle's D1."
    return Ruling(statement, verdict(~less, universal=False), evidence)


def _least_variance(settings: pd.DataFrame) -> Ruling:
    tree, memoriser = (
        _below_one(settings, ratio) for ratio in ("variance_ratio", "memoriser_variance_ratio")
    )
    return Ruling(
        "No classifier's test minus training error varies less than the oracle's.",
        verdict([*~tree, *~memoriser]),
        f"The pruned tree obeys it in {share(~tree)}. An oracle that also memorises its training "
        f"labels breaks it in {memoriser.sum()}, with "
        f"{span(settings['memoriser_variance_ratio'])} times the variance.",
    )


def _departures(settings: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Whether the mean of D2 is not 0, and whether its shape is not normal."""
    count = settings["experiments"]
    biased, skewed, tailed = rejected(
        settings["d2_mean"] / settings["d2_mean_mcse"],
        settings["d2_skewness"] / np.sqrt(6 / count),
        settings["d2_kurtosis"] / np.sqrt(24 / count),
    )
    return biased, skewed | tailed


def _normal_in_figure4(settings: pd.DataFrame) -> Ruling:
    """The values in Figure 4's caption are those of Table 1's rectangle."""
    biased, misshapen = _departures(settings)
    evidence = " ".join(
        f"With {row.n_train} + {row.n_test} points its mean is {row.d2_mean:z.4f} ± "
        f"{row.d2_mean_mcse:.4f}, its skewness {row.d2_skewness:z.2f} and its excess kurtosis "
        f"{row.d2_kurtosis:z.2f}."
        for row in settings.itertuples()
    )
    statement = "For the rectangle of Figure 4, D2 is normal with mean 0."
    return Ruling(statement, verdict([*~biased, *~misshapen], universal=False), evidence or NO_TEST)


def _normal_difference(settings: pd.DataFrame) -> Ruling:
    biased, misshapen = _departures(settings)
    worst = settings.loc[settings["d2_mean"].abs().idxmax()]
    return Ruling(
        "The tree's D2 is always normal with mean 0.",
        verdict(~(biased | misshapen)),
        f"The least CV error is too optimistic in {share(biased & (settings['d2_mean'] > 0))}, by "
        f"up to {worst['d2_mean']:.3f} ({worst['problem']}, p = {worst['p']:g}, "
        f"{worst['n_train']} + {worst['n_test']} points). The shape is not normal in "
        f"{misshapen.sum()}." + where_it_holds(settings, ~(biased | misshapen)),
    )


def _outside(settings: pd.DataFrame) -> pd.Series:
    """How many standard errors the slope lies outside 0 to 1."""
    return (settings["slope"] - settings["slope"].clip(0, 1)) / settings["slope_mcse"]


def _roughly_linear(settings: pd.DataFrame) -> Ruling:
    """The paper says "roughly" and "in most cases"."""
    outside, shifted = rejected(
        _outside(settings), settings["intercept"] / settings["intercept_mcse"]
    )
    fits = ~(outside | shifted)
    return Ruling(
        "In most cases D1 is roughly C·D2 plus noise, with C between 0 and 1.",
        verdict([fits.mean() > 0.5]),
        f"The slope is in that range, with no clear intercept, in {share(fits)}. It runs from "
        f"{span(settings['slope'])}, and no intercept is beyond ± "
        f"{settings['intercept'].abs().max():.3f}.",
    )


def _slope_in_range(settings: pd.DataFrame) -> Ruling:
    (outside,) = rejected(_outside(settings))
    (shifted,) = rejected(settings["intercept"] / settings["intercept_mcse"])
    return Ruling(
        "The slope of D1 on D2 is always between 0 and 1.",
        verdict(~outside),
        f"So it is in {share(~outside)}. The intercept differs from 0 in {shifted.sum()}, but "
        "it is −C times the mean of D2, and that bias counts against Observation 4.3 alone.",
    )
