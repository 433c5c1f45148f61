"""From an event and its follow-up to a target. Its plain number is the row's excess of events."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from foldwise.data.outcome import encode_target
from foldwise.data.positive import positive_class, spelt, which_is_positive
from foldwise.errors import InputError
from foldwise.metrics.censoring import followed
from foldwise.options import Options
from foldwise.tree.follow_up import (
    as_times,
    event_and_time,
    may_mark_censoring,
    no_event,
    refuse_competing_risks,
)

_EVENTS = "1 yes dead died death deceased event"
_NO_EVENTS = "0 no alive living censored"


def with_follow_up(y: Any, options: Options) -> tuple[Any, Options]:
    """A target of two columns becomes the event, with its times among the options."""
    if (columns := event_and_time(y)) is None:
        return y, options
    if options.follow_up is not None:
        raise InputError("y has its times already. Leave out follow_up.")
    return columns[0], replace(options, follow_up=columns[1])


def as_followed(event: pd.Series, time: pd.Series, options: Options) -> tuple[np.ndarray, Any]:
    """The truth, and the label that stands for the event."""
    if options.task:
        flag = options.flag("task", options.task)
        raise InputError(f"a follow-up is for the time to an event. Leave out {flag}.")
    times = as_times(time, "row" if options.interface == "python" else "line")
    codes, labels = encode_target(pd.Series(np.asarray(event)).infer_objects().to_numpy(), True)
    refuse_competing_risks(labels := labels or [])
    code = _event_code(labels, event.name, options)
    return followed(codes == code, times), labels[code]


def _event_code(labels: list[Any], name: Any, options: Options) -> int:
    if options.positive is None:
        are_codes = all(spelt(label) in ("0", "1", "yes", "no") for label in labels)
        if are_codes and may_mark_censoring(name):
            raise which_is_positive("the answer", labels, options, "the event")
        if len(labels) == 1 and spelt(labels[0]) in _NO_EVENTS.split():
            raise no_event()
        if len(labels) == 1 and spelt(labels[0]) in _EVENTS.split():
            return 0
    if (code := positive_class(labels, options.positive)) is None:
        raise which_is_positive("the answer", labels, options, "the event")
    return code
