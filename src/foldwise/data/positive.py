"""Which class a label stands for, and which is the one to find or the event."""

import re
from typing import Any

import numpy as np
import pandas as pd

from foldwise.data.outcome import are_fractional
from foldwise.errors import Doubt, InputError
from foldwise.metrics.costs import cost_matrix, is_by_kind
from foldwise.options import Options
from foldwise.wording import listing, quote, words

# In each pair, the words for the class to find, and those for the other.
_OPPOSITES = (
    ("1 t yes y positive pos + present", "0 -1 f no n negative neg - absent"),
    ("case abnormal malignant disease diseased sick ill", "control normal benign healthy well"),
    ("dead died death deceased event", "alive lived survived living censored"),
    ("spam fraud", "ham legit legitimate"),
)


def positive_class(labels: list[Any], asked: Any) -> int | None:
    """The code of the class that was named or, of two, of the one that the labels mark."""
    if asked is not None:
        for form in (str, spelt):
            found = [code for code, label in enumerate(labels) if form(label) == form(asked)]
            if len(found) == 1:
                return found[0]
        raise InputError(
            f"The positive class {quote(asked)} is not in the target. Choose among "
            f"{listing(map(quote, labels))}."
        )
    if len(labels) != 2:
        return None
    for code, (label, other) in enumerate((labels, labels[::-1])):
        if re.fullmatch(rf"(no|not|non) ?{re.escape(words(label))}", words(other)):
            return code
        for finds, others in _OPPOSITES:
            if spelt(label) in finds.split() and spelt(other) in others.split():
                return code
    return None


def which_is_positive(
    what: str, labels: list[Any], options: Options, role: str = "the one to find"
) -> Doubt:
    flags = " or ".join(options.flag("positive", label) for label in labels[:4])
    return Doubt(
        "positive_class",
        f"{what} depends on which class is {role}, and the labels do not say. Add {flags}.",
    )


def asked_costs(labels: list[Any], positive: int | None, options: Options) -> np.ndarray:
    """The matrix of the option ``cost``, whose fn and fp need a positive class."""
    if is_by_kind(options.cost) and len(labels) == 2 and positive is None:
        raise which_is_positive("The metric cost", labels, options)
    return cost_matrix(options.cost, labels, positive)


def spelt(label: Any) -> str:
    """A label without what only its spelling adds, so that TRUE, 1 and 1.0 are one."""
    text = str(label).strip().casefold().removesuffix(".0")
    return {"true": "1", "false": "0"}.get(text, text)


def codes_of(values: np.ndarray, labels: list[Any]) -> np.ndarray:
    """Each label's place, or one past the last. One that is written alike counts, as TRUE for 1."""
    if are_fractional(values) and len(np.unique(values[:1000])) > len(labels):
        return np.full(len(values), len(labels))  # Scores, which are too many to look up.
    at, distinct = pd.factorize(values)
    places = {spelt(label): code for code, label in enumerate(labels)}
    places |= {label: code for code, label in enumerate(labels)}
    codes = [places.get(x, places.get(spelt(x), len(labels))) for x in distinct.tolist()]
    return np.array(codes)[at]
