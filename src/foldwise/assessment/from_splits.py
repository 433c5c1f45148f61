"""The interval of `assess`, from predictions that a user made for its splits."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from foldwise.assessment.from_fits import assess_fits
from foldwise.assessment.from_predictions import ONLY
from foldwise.assessment.result import Assessment
from foldwise.assessment.splits_file import Splits
from foldwise.data.positive import codes_of
from foldwise.entries import from_keys, under
from foldwise.errors import InputError
from foldwise.learners.answers import Answer, as_matrix
from foldwise.learners.evaluate import Fit
from foldwise.learners.foreign import Elsewhere
from foldwise.learners.kept import Shelf
from foldwise.learners.runners import Task, as_answer
from foldwise.options import ROLES, Options, as_flag, check_candidates, in_python
from foldwise.tree.frames import as_pandas
from foldwise.wording import count, listing, numbered, quote

# The columns of a table of predictions that are none.
KEYS = ("split", "row", "learner", "truth")
# The splits have settled these.
_SETTLED = (*ROLES, "units", "horizon", "independent", "task", "seed", "test_set", "folds")
# By the learner's name, and then by the split's.
Answers = dict[str, dict[str, Answer]]


def open_splits(given: Any, asked: Mapping[str, Any]) -> Splits:
    for name in _SETTLED:
        value = asked.get(name)
        if value is not None and not (isinstance(value, int) and value == 0):
            word = as_flag(name) if asked.get("interface") == "command" else in_python(name)
            raise InputError(
                f"{word} does not go with splits, which have settled it. Leave it out."
            )
    if isinstance(given, str | Path):
        return Splits.read(given)
    if not isinstance(given, Splits):
        raise InputError(
            "splits must be what foldwise.splits returns, or the path of its file. For your own "
            "folds, use cv."
        )
    return given


def answers_in_python(splits: Splits, y: Any, predictions: Any) -> Answers:
    """A dict by the splits' names, a dict of those by the learners', or one long table."""
    if predictions is None:
        y, predictions = None, y
    if y is not None:
        _check_y(splits, y)
    if isinstance(table := as_pandas(predictions), pd.DataFrame):
        return answers_in_table(splits, table)
    if not isinstance(predictions, Mapping):
        raise InputError(
            "Give the predictions as a dict by the splits' names, as in {name: predict(train, "
            "test) for name, train, test in splits}. The names show that they are for these splits."
        )
    are_several = bool(predictions) and not any(str(x).startswith("split_") for x in predictions)
    if not (are_several and all(isinstance(x, Mapping) for x in predictions.values())):
        predictions = {ONLY: predictions}
    check_candidates(predictions)
    answers: Answers = {}
    index = y.index if isinstance(y, pd.Series) else splits.index
    for learner, by_split in predictions.items():
        _check_names(splits, str(learner), list(by_split))
        answers[str(learner)] = read = {}
        for name, _, test in splits:
            y_train, labelled = splits.data.y[splits.by_name[name].train], index[test].to_frame()
            with under(_place(str(learner), name)):
                read[name] = as_answer(by_split[name], Task(None, y_train, labelled, 0))
    return answers


def answers_in_table(splits: Splits, table: pd.DataFrame) -> Answers:
    if missing := [name for name in KEYS[:2] if name not in table]:
        raise InputError(
            f"the predictions have no column {listing(missing)}. Give a line for each split and "
            "test row, with the columns split, row, and prediction or one for each class."
        )
    rows = pd.to_numeric(table["row"], errors="coerce")
    table = table.assign(row=rows, learner=table.get("learner", ONLY))
    wanted, answers = {name: test for name, _, test in splits}, Answers()
    for learner, lines in table.groupby("learner", sort=False, dropna=False):
        parts = dict(list(lines.sort_values("row").groupby("split", dropna=False)))
        _check_names(splits, str(learner), list(parts))
        answers[str(learner)] = {}
        for name, part in parts.items():
            with under(_place(str(learner), str(name))):
                _check_rows(part["row"].to_numpy(), wanted[str(name)])
                if "truth" in part:
                    _check_truth(splits, part["truth"].to_numpy(), wanted[str(name)])
            said = part.drop(columns=list(KEYS), errors="ignore")
            answers[str(learner)][str(name)] = {
                key: column.to_numpy() for key, column in said.items() if column.notna().any()
            }
    check_candidates(answers)
    return answers


def assess_answers(splits: Splits, answers: Answers, asked: Mapping[str, Any]) -> Assessment:
    data = splits.data
    options = from_keys(Options, {**asked, **splits.settings})
    shelves = {learner: Shelf() for learner in answers}
    for learner, shelf in shelves.items():
        shelf.is_closed = True
        for name, split in splits.by_name.items():
            seen = np.unique(data.target[split.train]) if data.labels else np.empty(0, int)
            with under(_place(learner, name)):
                answer, rows = answers[learner][name], len(split.test)
                matrix = as_matrix(answer, rows, data.labels, seen, options.at is not None)
            # They come in the order of the rows.
            shelf.put(Fit(split, matrix[:, split.test.argsort().argsort()]))
    learners: list[Any] = [
        Elsewhere(None, name=name, learner=None, seed=options.seed) for name in answers
    ]
    return assess_fits(learners, data, options, ranked=len(learners) > 1, shelves=shelves)


def _place(learner: str, split: str) -> str:
    return f"For {split}, {learner if learner == ONLY else quote(learner)} failed"


def _check_names(splits: Splits, learner: str, names: list[Any]) -> None:
    if others := [name for name in names if name not in splits.by_name]:
        raise InputError(
            f"there are predictions for {quote(others[0])}, which is none of these splits, such as "
            f"{next(iter(splits.by_name))}. They are for other data or other splits. Give the "
            "splits that they were made for, or predict these."
        )
    if missing := [name for name in splits.by_name if name not in names]:
        raise InputError(
            f"{learner} has no predictions for {listing(missing, 3)}. The interval needs all "
            f"{len(splits)} splits."
        )


def _check_rows(given: np.ndarray, wanted: np.ndarray) -> None:
    if np.array_equal(given, wanted):
        return
    fault = f"it gave {count(len(given), 'line')} for {count(len(wanted), 'test row')}"
    if np.array_equal(given, wanted + 1):
        fault = "it counts the rows from 1"
    elif len(lacking := np.setdiff1d(wanted, given)):
        fault = f"it lacks {numbered('row', lacking)}"
    raise InputError(
        f"{fault}. Give one line for each row that is marked test or both, with its number from "
        "the splits' column row."
    )


def _check_y(splits: Splits, y: Any) -> None:
    if len(y) != splits.size:
        raise InputError(
            f"y has {count(len(y), 'row')}, and the splits are for {splits.size:,}. Give the "
            "splits of these data."
        )
    values, places = np.asarray(y), np.asarray(splits.data.places)
    if not splits.data.is_survival:
        _check_truth(splits, values.reshape(splits.size)[places], places)


def _check_truth(splits: Splits, given: np.ndarray, places: np.ndarray) -> None:
    data = splits.data
    truth = data.classes if data.is_survival else data.target
    assert truth is not None
    truth = truth[np.searchsorted(np.asarray(data.places), places)]
    numbers = pd.to_numeric(pd.Series(given), errors="coerce").to_numpy(float)
    if data.labels:  # As labels, or as the splits' file has them.
        is_same = (codes_of(given, data.labels) == truth).all() or (numbers == truth).all()
    else:
        is_same = np.allclose(numbers, truth, 1e-6, 1e-6 * truth.std())
    if not is_same:
        raise InputError("the truth is not that of the splits. Give the splits of these data.")
