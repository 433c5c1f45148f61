"""From the columns that a foreign learner gives to the matrix that metrics take."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from foldwise.data.outcome import are_fractional
from foldwise.data.positive import codes_of, positive_class, spelt
from foldwise.doubts.predictions import class_of
from foldwise.errors import InputError
from foldwise.metrics.cuts import are_shares
from foldwise.wording import count, listing, quote, words

# By name: ``prediction``, a column for each class, or for the time to an event also `CHANCE`.
Answer = Mapping[Any, np.ndarray]
PREDICTION, CHANCE = "prediction", "probability_event"


def as_matrix(
    answer: Answer, rows: int, labels: list[Any] | None, seen: np.ndarray, has_time: bool = False
) -> np.ndarray:
    """``seen`` holds the codes of the training set's classes. Only with a time is `CHANCE` read."""
    for column in answer.values():
        if column.shape != (rows,):
            raise InputError(
                f"it gave {count(len(column), 'prediction')} for {count(rows, 'test row')}. Give "
                "one for each, in their order, also where a value is missing."
            )
    named = {str(name).strip().lower(): column for name, column in answer.items()}
    said = named.get(PREDICTION)
    scores = _class_scores(answer, labels, seen) if labels else None
    if said is None and scores is None:
        others = f", or a column for each of {listing(map(quote, labels))}" if labels else ""
        raise InputError(
            f"its columns are {listing(map(quote, answer))}. Give one named prediction{others}."
        )
    if scores is not None:
        assert labels
        guess = scores.argmax(axis=0) if said is None else _codes(said, labels)
        return np.vstack([guess, scores], dtype=scores.dtype)
    assert said is not None
    if labels:
        return _of_one_column(said, labels)
    if not (has_time and CHANCE in named):
        return _numbers(said).astype(float)[None]
    if not _are_chances(chances := _numbers(named[CHANCE])):
        raise InputError(f"its {CHANCE} is not from 0 to 1. Give the chance of the event.")
    return np.array([_numbers(said), chances], float)


def _of_one_column(said: np.ndarray, labels: list[Any]) -> np.ndarray:
    """Labels or, as a model of 0 and 1 gives them, the probabilities of the later class."""
    _check_filled(said)
    if (codes := codes_of(said, labels)).max() < len(labels):
        return codes[None].astype(float)
    chances = pd.to_numeric(pd.Series(said), errors="coerce").to_numpy(float)
    if not are_fractional(chances):
        return _codes(said, labels)
    if positive_class(labels, None) != 1 or not _are_chances(chances := _numbers(said)):
        raise InputError(
            f"it predicted numbers such as {quote(said[codes.argmax()])}, and the target has the "
            f"classes {listing(map(quote, labels))}. Give labels, or name a column of scores after "
            "each class. If the target is a quantity, set the task to regression."
        )
    return np.array([chances > 0.5, 1 - chances, chances], chances.dtype)


def _class_scores(answer: Answer, labels: list[Any], seen: np.ndarray) -> np.ndarray | None:
    """A class that training lacked gets the least score."""
    others = [name for name in answer if str(name).strip().lower() != PREDICTION]
    places = _columns_of_classes(others, labels, is_sure=True)
    if not set(seen) <= set(places):
        places = _columns_of_classes(others, labels, is_sure=False)
    if not places:
        return None
    found = np.array([_numbers(answer[name]) for name in places.values()])
    if len(labels) == 2 and len(places) == 1:
        other = 1 - found if _are_chances(found) else -found
        return np.vstack([found, other] if 0 in places else [other, found])
    if lacking := [labels[code] for code in seen if code not in places]:
        raise InputError(
            f"it gave no column for {listing(map(quote, lacking))}. Name one after each class."
        )
    if are_shares(found.T, 100):
        found = found / 100
    least = 0 if are_shares(found.T) else np.finfo(found.dtype).min
    scores = np.full((len(labels), found.shape[1]), least, found.dtype)
    scores[list(places)] = found
    return scores


def _columns_of_classes(names: list[Any], labels: list[Any], is_sure: bool) -> dict[int, Any]:
    """By the class's code. R writes the class "very low" as very.low, and 0 as X0."""
    found: dict[int, Any] = {}
    for form in (str, spelt, words):
        forms = list(map(form, labels))
        for name in names:
            if forms.count(form(name)) == 1 and name not in found.values():
                found.setdefault(forms.index(form(name)), name)
    left = [name for name in names if name not in found.values()]
    codes = [class_of(name, labels, is_sure) for name in left]
    for name, code in zip(left, codes, strict=True):
        if code is not None and codes.count(code) == 1:
            found.setdefault(code, name)
    return found


def _codes(said: np.ndarray, labels: list[Any]) -> np.ndarray:
    _check_filled(said)
    if (codes := codes_of(said, labels)).max() == len(labels):
        raise InputError(
            f"it predicted {quote(said[codes.argmax()])}, which is none of the classes "
            f"{listing(map(quote, labels))}. Give the labels as the target has them."
        )
    return codes


def _numbers(column: np.ndarray) -> np.ndarray:
    """Single precision stays single, since it sets how near to 0 a probability can be."""
    _check_filled(column)
    try:
        return column if column.dtype == np.float32 else column.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"it must give numbers ({error}).") from None


def _check_filled(column: np.ndarray) -> None:
    if gaps := int(pd.isna(column).sum()):
        raise InputError(
            f"it gave no value for {count(gaps, 'test row')}. Have it predict every row, also one "
            "with a gap or a new label."
        )


def _are_chances(values: np.ndarray) -> bool:
    return bool(values.min() >= 0 and values.max() <= 1)
