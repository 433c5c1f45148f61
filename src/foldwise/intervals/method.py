"""What an interval method declares: its schemes, what it covers, its formula and its coverage."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foldwise.intervals.limits import Limit, no_variance
from foldwise.intervals.scales import Interval, withheld
from foldwise.intervals.values import RowValues, row_means
from foldwise.metrics.metric import ZERO_ONE, Metric
from foldwise.splits.dependence import FOLDS
from foldwise.splits.schemes import Plan, Scheme
from foldwise.splits.split import Split, hold_out
from foldwise.wording import count


class Target(NamedTuple):
    """The error that an interval covers."""

    words: str  # with {size} for that of a training set
    splits: int  # it is the mean error of the models of so many splits, or with 0 the final model's


FINAL_MODEL = Target("the error of the model fitted to all these rows", 0)
FOLD_MODELS = Target(f"the mean error of one shuffle's {FOLDS} fold models", FOLDS)
# One split is one draw from this mean.
LEARNER = Target("the learner's mean error over training sets of {size}", 1)


@dataclass(frozen=True, kw_only=True)
class Described:
    """What a result says of a method."""

    key: str  # in stored results
    title: str
    target: Target = FINAL_MODEL
    # For a paper's methods section: how the rows were split, and how the interval was made.
    design: str
    source: str
    # The least and greatest coverage of the error at 95%. A test holds it against the study.
    measured: tuple[float, float] | None = None


@dataclass(frozen=True, kw_only=True)
class Method(Described):
    """A method that makes its interval from the rows' values."""

    # By name. The first gives the plain CV estimate. Predictions that are given need none.
    schemes: Callable[[Plan], dict[str, Scheme]] = lambda plan: {}
    formula: Callable[[Plan, RowValues, float], Interval]
    # A published method is given as published, and so has none.
    own_limit: Callable[[Plan, RowValues], Limit | None] = lambda plan, values: None
    in_time: bool = False
    # A guarantee holds for the error rate, and weighs all units alike.
    guaranteed: bool = False
    has_noisy_width: bool = False
    # The share of its standard error that a winner's corrected estimate needs. A test set's does.
    winners_width: float = 1
    # A value for each row, whose mean is the method's estimate.
    by_row: Callable[[RowValues], np.ndarray] = lambda values: row_means(values.first)

    def suits(self, metric: Metric) -> bool:
        return metric.loss is ZERO_ONE.loss or not self.guaranteed

    def limit(self, plan: Plan, values: RowValues) -> Limit | None:
        return no_variance(plan, values) or self.own_limit(plan, values)

    def interval(self, plan: Plan, values: RowValues, level: float) -> Interval:
        """The estimate and its interval, on the scale that users know."""
        if no_variance(plan, values):
            return withheld(values.plain)
        # Variances are squares of losses, which would underflow for a target in tiny units.
        if unit := values.tiny_unit():
            found = unit * np.array(self.formula(plan, values.mapped(lambda v: v / unit), level))
        else:
            found = np.array(self.formula(plan, values, level))
        if limit := self.own_limit(plan, values):
            found[1:] = np.where([limit.opens_low, limit.opens_high], [-np.inf, np.inf], found[1:])
        estimate, *ends = map(values.metric.shown, found.clip(*values.metric.range))
        if limit and limit.opens_low and limit.opens_high:
            return withheld(estimate)
        return Interval(estimate, *sorted(ends))

    def difference(self, plan: Plan, left: RowValues, right: RowValues, level: float) -> Interval:
        """One learner's metric less another's, paired row by row."""
        if self.guaranteed:  # It holds for no difference, so both intervals must hold at once.
            first, second = (self.interval(plan, side, (1 + level) / 2) for side in (left, right))
            return Interval(first[0] - second[0], first.low - second.high, first.high - second.low)
        # The chord carries the difference over to the scale that users know, and keeps its sign.
        a, b = (max(np.nanmean(side.first), left.metric.range[0]) for side in (left, right))
        b = b if abs(a - b) > 1e-9 * abs(a) else a + (1e-6 * abs(a) or 1)
        slope = (left.metric.shown(a) - left.metric.shown(b)) / (a - b)
        gap, *ends = (float(slope * end) for end in self.interval(plan, left - right, level))
        return Interval(gap, *sorted(ends))

    def models(self, plan: Plan) -> Sequence[Split]:
        """The splits whose models' mean error the interval covers."""
        if not self.target.splits:
            return [hold_out([], plan.dependence.rows)]
        return next(iter(self.schemes(plan).values())).splits(plan)[: self.target.splits]

    def covers(self, plan: Plan) -> str:
        """The target in words."""
        dependence = plan.dependence
        units = np.count_nonzero(np.bincount(dependence.unit[self.models(plan)[0].train]))
        words = self.target.words.format(size=count(int(units), dependence.noun))
        if self.guaranteed and not dependence.is_independent:
            return f"{words}, each {dependence.noun} counting once"
        return words
