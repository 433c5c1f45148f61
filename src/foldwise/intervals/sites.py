"""Leave one site out. Each site gives one value, so the spread between sites sets the interval."""

import math

import numpy as np
from scipy.special import expit, logit, stdtrit

from foldwise.intervals.method import FINAL_MODEL, Method
from foldwise.intervals.scales import Interval, around, is_positive_loss
from foldwise.intervals.values import RowValues
from foldwise.splits.dependence import FEWEST_SITES
from foldwise.splits.schemes import Plan, Sites

# Each site tests one model and trains the others.
_REUSE_OF_SITES = 2
# With more, a site's own value is too noisy to show, and they count as groups.
MOST_SITES = 30


def _mean_of_sites(plan: Plan, values: RowValues, level: float) -> Interval:
    sites = values.first[0, values.counted]
    se = math.sqrt(_REUSE_OF_SITES * sites.var(ddof=1) / len(sites))
    return around(float(sites.mean()), se, len(sites) - 1, plan, values, level)


def at_a_new_site(values: RowValues, mean: Interval, level: float) -> tuple[float, float]:
    """Student's prediction interval for a site like these. It holds the ``mean``'s interval."""
    sites, metric = values.first[0, values.counted], values.metric
    if len(sites) < FEWEST_SITES:
        return -math.inf, math.inf
    reach = stdtrit(len(sites) - 1, (1 + level) / 2) * math.sqrt(1 + 1 / len(sites))

    def ends(sites: np.ndarray) -> np.ndarray:
        return sites.mean() + reach * sites.std(ddof=1) * np.array([-1, 1])

    if metric.scale == "share" and 0 < sites.min() <= sites.max() < 1:
        found = expit(ends(logit(sites)))
    elif is_positive_loss(values) and sites.min() > 0:
        found = np.exp(ends(np.log(sites)).clip(max=700))
    else:
        found = ends(sites).clip(*metric.range)
    low, high = sorted(map(metric.shown, found))
    return min(low, mean.low), max(high, mean.high)


SITES = Method(
    key="sites",
    title="Leave one site out",
    schemes=lambda plan: {"sites": Sites()},
    target=FINAL_MODEL._replace(words="the mean error at new sites, each counting once"),
    formula=_mean_of_sites,
    design="testing each site on a model of the others",
    source="Student's t on the sites' values, at twice their variance, which allows for their "
    "shared training rows (an empirical method of foldwise)",
)
