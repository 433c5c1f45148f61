"""The kl intervals of `foldwise.bound`, which make no approximation."""

import numpy as np

from foldwise.bound.guarantees import Guarantee, guarantee
from foldwise.intervals.method import FOLD_MODELS, LEARNER, Method
from foldwise.intervals.scales import Interval
from foldwise.intervals.values import RowValues
from foldwise.splits.dependence import FOLDS
from foldwise.splits.schemes import Guaranteed, Plan

_SOURCE = "a Chernoff bound, which holds for any learner and distribution"
_BLOCKS = Guaranteed(blocks=True)


def _kl_interval(bound: Guarantee, plan: Plan, values: RowValues, level: float) -> Interval:
    """The bound's interval for the mean over splits, in which each unit must count once."""
    unit = plan.dependence.unit
    sizes = np.bincount(unit)
    error = float(np.mean([np.nanmean(np.bincount(unit, run) / sizes) for run in values.first]))
    return Interval(error, *bound.interval(error, level))


def _folds(plan: Plan, values: RowValues, level: float) -> Interval:
    return _kl_interval(guarantee(FOLDS, plan.dependence.units, of="models"), plan, values, level)


def _blocks(plan: Plan, values: RowValues, level: float) -> Interval:
    return _kl_interval(guarantee(_BLOCKS.design(plan), plan.dependence.units), plan, values, level)


GUARANTEED_FOLDS = Method(
    key="guaranteed_folds",
    title="Guaranteed, folds",
    schemes=lambda plan: {"folds": Guaranteed(blocks=False)},
    target=FOLD_MODELS,
    formula=_folds,
    design="5-fold cross-validation",
    source=_SOURCE,
    measured=(1.0, 1.0),
    guaranteed=True,
)
GUARANTEED_BLOCKS = Method(
    key="guaranteed_blocks",
    title="Guaranteed, blocks",
    schemes=lambda plan: {"blocks": _BLOCKS},
    target=LEARNER,
    formula=_blocks,
    design="training on disjoint blocks of rows",
    source=_SOURCE,
    measured=(1.0, 1.0),
    guaranteed=True,
)
