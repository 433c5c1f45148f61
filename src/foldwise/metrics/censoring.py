"""Times to an event, some of which end before it. Among equal times, the events come first."""

from typing import NamedTuple

import numpy as np

# As scikit-survival has it.
FOLLOWED = np.dtype([("event", "?"), ("time", "f8")])


def followed(event: np.ndarray, time: np.ndarray) -> np.ndarray:
    truth = np.empty(len(time), FOLLOWED)
    truth["event"], truth["time"] = event, time
    return truth


class LifeTable(NamedTuple):
    """The weight of the rows that end at each distinct time, and of those that reach it."""

    times: np.ndarray
    place: np.ndarray  # of each row's time
    events: np.ndarray
    censored: np.ndarray
    at_risk: np.ndarray

    def event_free(self) -> np.ndarray:
        """Kaplan and Meier's chance of no event up to and at each time."""
        return np.cumprod(1 - self.events / self.at_risk).clip(0)

    def event_free_at(self, times: np.ndarray | float) -> np.ndarray:
        return np.append(1, self.event_free())[np.searchsorted(self.times, times, "right")]

    def steps(self, most: int) -> tuple[list[float], list[float]]:
        """The curve from time 0, to be drawn: times, and the chance from each of them on."""
        shown = np.unique(np.linspace(0, len(self.times) - 1, most).round().astype(int))
        return [0, *self.times[shown].tolist()], [1, *self.event_free()[shown].tolist()]

    def median(self) -> float:
        """The first time by which half have had the event, or NaN if they never have."""
        reached = self.times[self.event_free() <= 0.5 + 1e-9]
        return float(reached[0]) if len(reached) else np.nan

    def uncensored(self) -> np.ndarray:
        """The chance of not being censored before each time."""
        staying = self.at_risk[1:] / (self.at_risk[1:] + self.censored[:-1])
        return np.append(1, staying.cumprod())


def life_table(truth: np.ndarray, weights: np.ndarray | None = None) -> LifeTable:
    """The weights must be positive."""
    times, place = np.unique(truth["time"], return_inverse=True)
    weights = np.ones(len(truth)) if weights is None else weights
    events, censored = (np.bincount(place, weights * x) for x in (truth["event"], ~truth["event"]))
    return LifeTable(times, place, events, censored, (events + censored)[::-1].cumsum()[::-1])


def status_at(time: float, truth: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whether each row had its event by then, and the inverse of its chance of being seen so long.

    That is 0 for a row that was censored earlier. No time counts as later than the last one.
    """
    table, has_event = life_table(truth, weights), truth["event"] & (truth["time"] <= time)
    first_beyond = np.searchsorted(table.times, min(time, table.times[-1]))
    is_known = has_event | (table.place >= first_beyond)
    return has_event, is_known / table.uncensored()[np.minimum(table.place, first_beyond)]


def excess_events(truth: np.ndarray) -> np.ndarray:
    """Each row's event less what its time lets one expect: the martingale residual."""
    table = life_table(truth)
    return truth["event"] - np.cumsum(table.events / table.at_risk)[table.place]
