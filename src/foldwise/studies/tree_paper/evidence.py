"""How the tree paper's claims are tested, and how the evidence is worded.

A setting contradicts a claim when a z test rejects at 1%, corrected for the number of tests of
that claim (Bonferroni).
"""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from foldwise.wording import listing

_LEVEL = 0.01
NO_TEST = "The config has no settings to compare."


def scores(values: pd.Series, estimate: pd.Series, low: pd.Series, high: pd.Series) -> pd.Series:
    """The z score of each value, from a 95% band that need not be symmetric."""
    gap = values - estimate
    return ndtri(0.975) * gap / (high.where(gap > 0, low) - estimate).abs()


def rejected(*scores: pd.Series) -> list[pd.Series]:
    limit = -ndtri(_LEVEL / 2 / max(1, sum(map(len, scores))))
    return [z.abs() > limit for z in scores]


def share(chosen: pd.Series, noun: str = "settings") -> str:
    return f"{chosen.sum()} of {len(chosen)} {noun}"


def span(values: pd.Series) -> str:
    finite = values[np.isfinite(values)]
    return f"{finite.min():z.2f} to {finite.max():z.2f}" if len(finite) else "undefined"


def levels(values: pd.Series) -> str:
    return listing((f"{value:g}" for value in sorted(set(values))), 100)


def where_it_holds(settings: pd.DataFrame, passed: pd.Series) -> str:
    """The shapes and levels of noise that no setting of the largest sizes contradicts."""
    if passed.all() or not passed.any():
        return ""
    keys = [settings["problem"], settings["p"]]
    last_failure = settings["n_train"].mask(passed, 0).groupby(keys).transform("max")
    beyond = settings[settings["n_train"] > last_failure].groupby("problem", sort=False)["p"]
    places = listing((f"the {problem} at p = {levels(noise)}" for problem, noise in beyond), 100)
    large = f", among them the largest samples of {places}" if places else ""
    return f" It holds in {passed.sum()}{large}."
