"""What the studies' tables share."""

import numpy as np
import pandas as pd

from foldwise.bound.histogram import HistogramRule
from foldwise.bound.risks import Pairing
from foldwise.splits.designs import Design, layout_of
from foldwise.studies.bound_paper.scenarios import Settings

LEADER_IN_WORDS = (
    "a learner that fits its training points and otherwise repeats a coin toss of one of them "
    "(the leader)"
)


def rows_of(fits: pd.DataFrame, **values: object) -> pd.DataFrame:
    """The rows that have these values, labelled by their data set."""
    chosen = np.all([fits[name] == value for name, value in values.items()], axis=0)
    return fits[chosen].set_index("experiment")


def mean_risk(problem: Pairing, rows: pd.DataFrame, design: Design | None) -> tuple[float, float]:
    """R(n) for the design's training sets, and its Monte Carlo error: 0 where it is exact."""
    if not isinstance(problem, HistogramRule):
        return rows["risk"].mean(), rows["risk"].sem()
    n = int(rows["n"].iloc[0])
    if design is None:
        return problem.mean_risk(n), 0.0
    sizes = pd.Series([len(train) for train, _ in design.split(range(n))])
    shares = sizes.value_counts() / layout_of(design, n).splits
    return sum(share * problem.mean_risk(size) for size, share in shares.items()), 0.0


def trees_in_words(settings: Settings) -> str:
    return (
        f"the CV-pruned tree on the {settings['shape']} (p = {settings['p']:g}, "
        f"{settings['data_sets']:,} data sets)"
    )


def histogram_in_words(settings: Settings) -> str:
    return "the histogram rule ({bins} bins, threshold {threshold:g}, noise {noise:g})".format(
        **settings["histogram"]
    )
