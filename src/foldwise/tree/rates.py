"""Counts of events, and times to an event, as tasks for the engine."""

from functools import cached_property
from typing import Any

import numpy as np

from foldwise.tree.engine.criteria import Counts
from foldwise.tree.grown import Cases, Tree

# Of the mean exposure. Less would be lost in the rounding of a node's sum.
_LEAST_EXPOSURE = 1e-8


class Rates:
    """Events in some exposure. The whole weight ``unit`` stands for a sample weight of 1."""

    # The engine keeps three sums for a node.
    classes, is_exact = 3, False

    def __init__(self, events: np.ndarray, exposure: np.ndarray, unit: float) -> None:
        self.y, self.exposure, self.unit = events, exposure, unit
        self.labels, self.strata = np.zeros(len(events), np.uint32), (events > 0).astype(np.uint32)
        self.outcomes = events + 1j * exposure

    def mass(self, weights: np.ndarray) -> np.ndarray:
        return weights

    def weigh(self, weights: np.ndarray, entropy: bool) -> tuple[Any, np.ndarray, float]:
        """The criterion, which knows only the training rows' rate, and the weights."""
        events, exposure = self.y, self._exposure(weights)
        expected = np.maximum(exposure, _LEAST_EXPOSURE * np.average(exposure, weights=weights))
        expected *= self._rate(expected, weights)
        saturated = events * np.log(np.where(events > 0, events, expected) / expected)
        rows = np.column_stack([events, expected, saturated])
        criterion = Counts(rows, rows[:, :2] * weights[:, None], self._prior(weights))
        return criterion, weights, weights.sum()

    def scored(self, criterion: Any) -> Any:
        return criterion

    def finish(self, tree: Tree, curve: Any, x: np.ndarray, weights: np.ndarray) -> Any:
        """The tree with its training rows, and with rates in the user's unit of exposure."""
        exposure, rows = self._exposure(weights), np.flatnonzero(weights)
        tree.nodes["value"] *= self._rate(exposure, weights)
        rows = rows[np.argsort(tree.apply(x)[rows], kind="stable")]
        return tree._replace(cases=self._cases(exposure, weights, rows)), curve

    def _exposure(self, weights: np.ndarray) -> np.ndarray:
        return self.exposure if self.exposure @ weights else np.ones(len(weights))

    def _cases(self, exposure: np.ndarray, weights: np.ndarray, rows: np.ndarray) -> Cases:
        return Cases(self.y[rows], exposure[rows], weights[rows])

    def _prior(self, weights: np.ndarray) -> float:
        """One event. Where the rows with events have less each, it is what they have."""
        events = weights * self.y
        return float(min(self.unit, events[events > 0].mean())) if events.any() else self.unit

    def _rate(self, exposure: np.ndarray, weights: np.ndarray) -> float:
        """A fold may train on no event, and must still expect some."""
        return float((self.y @ weights or self.unit) / (exposure @ weights))


class Survival(Rates):
    """The exposure is the cumulative hazard of the training rows, at each row's time.

    Between the times of events the hazard is constant (LeBlanc and Crowley, 1992). A held-out row
    that outlasts all training rows gets the hazard of the last of them.
    """

    def _exposure(self, weights: np.ndarray) -> np.ndarray:
        rows = self._in_order[weights[self._in_order] > 0]
        time, events, weights = self.exposure[rows], self.y[rows], weights[rows]
        exposure = np.ones(len(self.y))
        if not events.any():
            return exposure
        ends = np.unique(time[events > 0])
        ends[-1] = time.max()
        starts, span = np.append(0, ends[:-1]), np.searchsorted(ends, time)
        # A first span may have no length, if it ends with events at time 0.
        length = (ends - starts)[span]
        lived = np.divide(time - starts[span], length, np.ones(len(time)), where=length > 0)
        passing = np.append(np.bincount(span, weights)[:0:-1].cumsum()[::-1], 0)
        at_risk = passing + np.bincount(span, weights * lived)
        hazard = np.cumsum(np.bincount(span, weights * events) / at_risk)
        if ends[0] > 0:
            ends, hazard = np.append(0, ends), np.append(0, hazard)
        exposure[self._in_order] = np.interp(self.exposure[self._in_order], ends, hazard)
        return exposure

    @cached_property
    def _in_order(self) -> np.ndarray:
        """The rows by their time, in which order they are found much faster."""
        return np.argsort(self.exposure)

    def _cases(self, exposure: np.ndarray, weights: np.ndarray, rows: np.ndarray) -> Cases:
        return super()._cases(exposure, weights, rows)._replace(times=self.exposure[rows])
