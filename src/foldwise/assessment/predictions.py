"""From what a user calls predictions to the matrix that metrics take."""

from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from foldwise.assessment.choice import Chosen
from foldwise.data.dataset import Dataset
from foldwise.data.outcome import are_fractional
from foldwise.data.positive import codes_of
from foldwise.doubts import predictions as doubts
from foldwise.doubts.follow_up import is_of_survival, reversed_risks
from foldwise.errors import InputError
from foldwise.metrics.costs import cheapest, cheapest_cut
from foldwise.metrics.cuts import (
    Cut,
    are_shares,
    asked_cut,
    at_threshold,
    checked_threshold,
    shown_cut,
)
from foldwise.options import Options
from foldwise.tree.frames import as_pandas
from foldwise.wording import count, listing, numbered, quote


class Given(NamedTuple):
    """One candidate's predictions: a value or a row of numbers for each case."""

    values: np.ndarray
    names: list[Any]  # of its columns, if they have any
    labels: np.ndarray | None = None  # those that were predicted, where scores come with them

    def of_rows(self, rows: np.ndarray) -> "Given":
        """The values of these rows, with no ``labels``."""
        return Given(self.values[rows], self.names)


class Predicted(NamedTuple):
    matrix: np.ndarray
    kind: Literal["labels", "scores", "probabilities", "numbers", "risks"]
    cut: Cut = Cut()
    has_labels: bool = True
    note: str | None = None  # on labels that the truth lacks


def as_given(predictions: Any) -> Given:
    given = as_pandas(predictions)
    names = list(given) if isinstance(given, pd.DataFrame) else [getattr(given, "name", None)]
    try:
        # Through pandas, since numpy would turn a NaN among strings into the label "nan".
        array = np.asarray(given) if np.ndim(given) != 1 else pd.Series(given).to_numpy()
    except (TypeError, ValueError):
        array = np.empty(())
    if array.ndim not in (1, 2):
        raise InputError(
            "give one label or number for each row, or a row of probabilities, as "
            "cross_val_predict does."
        )
    if array.shape[1:] == (1,):
        array = array[:, 0]
    if array.dtype == object and array.ndim == 1:
        array = pd.Series(array).infer_objects().to_numpy()
    elif array.dtype == object:
        array = _numbers(np.where(pd.isna(array), np.nan, array))
    return Given(array, names)


def check_finite(array: np.ndarray, places: np.ndarray, noun: str) -> None:
    """Refuse gaps and infinities. ``places`` numbers each row as its user knows it."""
    bad = ~(np.abs(array, dtype=float) < 1e70) if array.dtype.kind == "f" else pd.isna(array)
    if len(at := places[bad.reshape(len(array), -1).any(axis=1)]):
        raise InputError(
            f"{count(len(at), 'value is', 'values are')} missing or not finite "
            f"({numbered(noun, at)}). Fill them in, or remove those rows."
        )


def read(given: Given, data: Dataset, chosen: Chosen, options: Options, rivals: int) -> Predicted:
    """One candidate's matrix. ``rivals`` counts them all, so that none is doubted by chance."""
    values, labels = given.values, data.labels
    if data.is_survival:
        return _of_events(given, data, options.at)
    if not labels:
        if values.ndim > 1:
            raise InputError("a regression has one prediction for each row. Give one column.")
        return Predicted(_numbers(values).astype(float)[None], "numbers")
    if values.ndim == 2:
        return _of_each_class(given, data, chosen)
    codes = codes_of(values, labels)
    is_known = bool((codes < len(labels)).all())
    if len(labels) == 2 and values.dtype.kind in "iuf":
        # A tree's probabilities may all be 0.0 or 1.0, and a clinical score counts whole points.
        ranks = any(metric.needs_scores for metric in chosen.metrics.values())
        ranks |= chosen.threshold is not None
        are_many = len(np.unique(values[:1000])) > 10
        is_share = values.dtype.kind == "f" and values.min() >= 0 and values.max() <= 1
        if (ranks and is_share) or (not is_known and (ranks or are_fractional(values) or are_many)):
            return _of_one_class(given, data, chosen, options, rivals)
    if are_fractional(values) and not is_known:
        raise InputError(
            f"one column of scores cannot serve {len(labels)} classes. Give the predicted labels "
            "or a column for each class, or set the task to regression."
        )
    if chosen.threshold is not None:
        raise InputError(
            "a threshold needs scores or probabilities, and these are labels. Give those."
        )
    note = doubts.other_labels(values, codes, labels)
    if options.positive is None:
        flag = options.flag("positive", "CLASS")
        doubts.swapped_classes(codes, data, f"Code them alike or, if they are, add {flag}.")
    return Predicted(codes[None].astype(float), "labels", note=note)


def _of_events(given: Given, data: Dataset, at: float | None) -> Predicted:
    """Risks or, with a time, chances of the event by then. Ours come with both."""
    if given.values.ndim > 1:
        raise InputError("the time to an event has one prediction for each row. Give one column.")
    values, (name,) = _numbers(given.values).astype(float), given.names
    if given.labels is not None:
        return Predicted(np.array([_numbers(given.labels), values]), "probabilities")
    are_chances = at is not None and values.min() >= 0 and values.max() <= 1
    meaning = "the chance of the event" if are_chances else "risks: more means an earlier event"
    if is_of_survival(name):
        values = 1 - values if are_chances else -values
        meaning = "the chance of no event" if are_chances else "survival: more means a later event"
    reversed_risks(values, name, data)
    if not are_chances:
        return Predicted(values[None], "risks", Cut(f"The predictions are read as {meaning}."))
    words = f"The predictions are read as {meaning} by time {at:.10g}."
    return Predicted(np.array([values, values]), "probabilities", Cut(words))


def _of_each_class(given: Given, data: Dataset, chosen: Chosen) -> Predicted:
    labels, scores = data.labels or [], _numbers(given.values)
    if are_shares(scores, 100):
        scores = scores / 100
    kind: Any = "probabilities" if are_shares(scores) else "scores"
    order = doubts.columns_by_class(given.names, labels, is_sure=True)
    if order is None and scores.shape[1] != len(labels):
        raise InputError(
            f"there are {scores.shape[1]} columns for {len(labels)} classes. Give one for each "
            f"of {listing(map(quote, labels))}, in that order or named after them."
        )
    scores = scores.T if order is None else scores.T[order]
    guess = scores.argmax(axis=0)
    if order is None:
        doubts.two_models(scores)
        doubts.swapped_classes(guess, data, "Name each column after its class.")
    if chosen.costs is not None and kind == "probabilities":
        guess = cheapest(chosen.costs, scores)
    elif given.labels is not None:
        guess = codes_of(given.labels, labels)
    matrix = np.vstack([guess, scores], dtype=scores.dtype)
    if chosen.threshold is not None:
        return _at_threshold(matrix, kind, labels, chosen.positive or 0, chosen.threshold)
    return Predicted(matrix, kind, shown_cut(matrix, labels, chosen.positive, chosen.costs))


def _at_threshold(
    matrix: np.ndarray, kind: Any, labels: list[Any], code: int, threshold: float
) -> Predicted:
    noun = "score"
    if kind == "probabilities":
        noun, threshold = "probability", checked_threshold(threshold)
    cut = asked_cut(threshold, labels[code], noun)
    return Predicted(at_threshold(matrix, code, threshold), kind, cut)


def _of_one_class(
    given: Given, data: Dataset, chosen: Chosen, options: Options, rivals: int
) -> Predicted:
    values, labels, (name,) = _numbers(given.values), data.labels or [], given.names
    named = doubts.class_of(name, labels) if isinstance(name, str) else None
    if named is None:
        doubts.confidence(values, data, chosen.positive)
    scored = doubts.scored_class(values, named, data, chosen.positive, options, rivals)
    whole, cut = doubts.scale(values, data.target == scored)
    of_scored = values if whole is None else values / whole
    of_other = -of_scored if whole is None else 1 - of_scored
    scores = np.array([of_other, of_scored] if scored else [of_scored, of_other])
    guess, why = np.where(values > (cut or 0), scored, 1 - scored), ""
    if whole and chosen.costs is not None:
        if (share := cheapest_cut(chosen.costs, scored)) is not None:
            cut, why = whole * share, ", which is the cheapest decision"
        guess = cheapest(chosen.costs, scores)
    is_probability = whole is not None and of_scored.min() >= -1e-6 and of_scored.max() <= 1 + 1e-6
    noun, label = "probability" if is_probability else "score", quote(labels[scored])
    matrix = np.vstack([guess, scores], dtype=scores.dtype)
    kind: Any = "probabilities" if is_probability else "scores"
    if chosen.threshold is not None:  # That of plain scores is on the column's own scale.
        code = (chosen.positive or 0) if is_probability else scored
        return _at_threshold(matrix, kind, labels, code, chosen.threshold)
    if cut is None:
        return Predicted(matrix, kind, Cut(f"The scores are those of {label}."), has_labels=False)
    words = f"A {noun} above {cut:.3g} predicts {label}{why}."
    return Predicted(matrix, kind, Cut(words, cut / whole if whole else cut))


def _numbers(array: np.ndarray) -> np.ndarray:
    """The array as floats. Single precision stays, since it sets how near 0 a probability is."""
    try:
        return array if array.dtype == np.float32 else array.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"these must be numbers ({error}). Correct that value.") from None
