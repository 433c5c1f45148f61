"""Doubts about times to an event: when rows came under watch, and which way a risk points."""

import re

import numpy as np

from foldwise.data.dataset import Dataset
from foldwise.doubts.evidence import numbers
from foldwise.entries import listed
from foldwise.errors import Doubt
from foldwise.metrics.concordance import harrell
from foldwise.metrics.metric import Sample
from foldwise.options import Options
from foldwise.tree.follow_up import delayed_entry
from foldwise.wording import quote, words

_ENTRY = re.compile(r"(.* |t)?(start|entry|enter|begin)( time| age)?|t(ime)? ?[01]|(t|time|age) in")
_RISK = re.compile(r".*(risk|hazard).*")
_SURVIVAL = re.compile(
    r"((p|pred|predicted|prob|probability|of|km) )*(surv|survival|event free)"
    r"( ?(prob|probability|chance|time|pred|at|years?|months?|days?|\d\w*))*"
)
# In standard errors, which one run of CV understates. So many rows show it, and more take time.
_BEYOND_CHANCE, _MOST_ROWS = 4, 20_000


def late_entry(data: Dataset, options: Options) -> Dataset:
    """A column named like a start, which is never after the end of the follow-up."""
    if not data.is_survival:
        return data
    for column in data.columns + data.others:
        starts = numbers(column)
        if starts is None or column.name in listed(options.keep):
            continue
        is_outside = (starts < 0) | (starts > data.y["time"])
        is_before_the_end = (starts > 0).any() and not is_outside.any()
        if is_before_the_end and _ENTRY.fullmatch(words(column.name)):
            cure = "rename it" if data.X is None else f"add {options.flag('keep', column.name)}"
            raise delayed_entry(
                f"{quote(column.name)} looks like the time at which each row's follow-up starts",
                f" If it is something else, {cure}.",
            )
    return data


def is_of_survival(name: object) -> bool:
    """Whether a column of predictions is named as if more were better."""
    return bool(_SURVIVAL.fullmatch(words(name)))


def reversed_risks(risks: np.ndarray, name: object, data: Dataset) -> None:
    """A predicted time or chance of survival would give 1 − C."""
    if _RISK.fullmatch(words(name)):
        return
    rows = slice(None, None, 1 + len(risks) // _MOST_ROWS)
    values = harrell(data.y[rows], risks[rows], Sample(np.ones(len(risks[rows]))))
    if values.mean() + _BEYOND_CHANCE * values.std() / np.sqrt(len(values)) < 0.5 - 1e-9:
        raise Doubt(
            "reversed_risks",
            f"read as {'survival' if is_of_survival(name) else 'risks'}, they point the wrong "
            f"way, with a C-index of {values.mean():.2f}. Name the column 'survival' if more means "
            "a later event, or 'risk' if an earlier one.",
        )
