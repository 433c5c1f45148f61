"""The conservative Z interval (Nadeau and Bengio, 2003).

The estimate is made again within disjoint halves of the data. How far those differ gives its
variance at half the size, which is too large, and so errs on the safe side.
"""

import math

import numpy as np
from scipy.special import ndtri

from foldwise.intervals.method import LEARNER, Method
from foldwise.intervals.scales import Interval
from foldwise.intervals.values import RowValues
from foldwise.splits.schemes import Holdouts, PairedHalves, Plan, Scheme

# The settings that Schulz-Kümpel and others recommend, which take 105 fits.
_HOLDOUTS, _PAIRS, _SHARE = 5, 10, 0.1


def _schemes(plan: Plan) -> dict[str, Scheme]:
    return {
        "holdouts": Holdouts(_HOLDOUTS, _SHARE),
        "halves": PairedHalves(_PAIRS, _HOLDOUTS, _SHARE),
    }


def _conservative_z(plan: Plan, values: RowValues, level: float) -> Interval:
    mean = np.nanmean(values.first)
    halves = np.nanmean(values["halves"].reshape(_PAIRS, 2, -1), axis=2)
    half = ndtri((1 + level) / 2) * math.sqrt(halves.var(axis=1, ddof=1).mean())
    return Interval(mean, mean - half, mean + half)


CONSERVATIVE_Z = Method(
    key="conservative_z",
    title="Conservative Z",
    schemes=_schemes,
    target=LEARNER,
    formula=_conservative_z,
    design="5 random 9:1 splits, repeated within both halves of 10 random halvings",
    source="the conservative Z statistic (Nadeau and Bengio, 2003)",
    measured=(0.942, 0.978),
)
