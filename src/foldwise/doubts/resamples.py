"""Doubts about what resampling left in a table: folds, repeats, and summaries of scores."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.data.roles import found_dependent
from foldwise.errors import Doubt
from foldwise.notes import Note
from foldwise.options import Options
from foldwise.splits.dependence import Dependence
from foldwise.wording import count, listing, words

_FOLD = re.compile(r"(cv |test |outer )?(k? ?fold|split|resample)( id| no| number| index)?")
_REPEAT = re.compile(r"(cv )?(rep|repeat|repetition)( id| no| number| index)?")
_PERHAPS_A_REPEAT = re.compile(r"(random |cv )?(seed|state|run|iter|iteration)( id| no| number)?")
NAMES_OF_RESAMPLES = _FOLD, _REPEAT, _PERHAPS_A_REPEAT
# As caret and tidymodels write them.
_RESAMPLE_LABEL = r"(?i)(fold|rep|repeat|resample|bootstrap)[ _]?\d+.*"
_REPEAT_IN_LABEL = r"(?i)(?:rep|repeat|resample|bootstrap)[ _]?(\d+)"
_SUMMARY = (
    r"(?i)\W*(mean|average|avg|median|std\w*|sd|se|sem|standard \w+|min|max|total|overall)\W*"
)
_FEWEST_IN_A_REPEAT, _USUAL_FOLDS = 20, 10


def resample_columns(columns: list[pd.Series]) -> list[pd.Series]:
    """The columns that say which fold or repeat a prediction is from."""

    def says_so(column: pd.Series) -> bool:
        name = words(column.name)
        if column.hasnans:
            return False
        is_labelled = column[:100].astype(str).str.fullmatch(_RESAMPLE_LABEL).all()
        return bool(is_labelled or _FOLD.fullmatch(name) or _REPEAT.fullmatch(name))

    return list(filter(says_so, columns))


def stacked_repeats(
    data: Dataset, marks: list[pd.Series], scores: list[np.ndarray], options: Options
) -> Dataset:
    """Several repeats of CV, one below the other, predict each case several times."""
    repeat, case = _repeat_numbers(marks, data), _cases_in_turn(data.target)
    if case is None:
        if repeat is None:
            return data
        repeats = repeat.max() + 1
        if len(scores) > 1 or not _have_the_same_truths(repeat, data):
            raise Doubt(
                "stacked_repeats",
                f"the rows come from {repeats} repeats, and nothing shows which are the same "
                f"case. Name the column that does with {options.flag('group', 'COLUMN')}, or keep "
                f"one repeat. If all are different cases, add {options.flag('independent')}.",
            )
        # Like is matched with like, which can only widen the interval.
        case = np.empty_like(repeat)
        in_order = np.lexsort((scores[0], data.target, repeat))
        case[in_order] = np.arange(len(case)) % (len(case) // repeats)
    cases = int(case.max()) + 1
    repeats = len(case) // cases
    text = f"The rows are {repeats} repeats of {cases:,} cases, so each case counts once."
    return found_dependent(data, Dependence(case), "stacked_repeats", text, options)


def _repeat_numbers(marks: list[pd.Series], data: Dataset) -> np.ndarray | None:
    for column in marks:
        if not _REPEAT.fullmatch(words(column.name)):
            column = column.astype(str).str.extract(_REPEAT_IN_LABEL)[0]
        if column.nunique() > 1 and not column.hasnans:
            return pd.factorize(column)[0]
    for column in data.others:
        if _PERHAPS_A_REPEAT.fullmatch(words(column.name)) and not column.hasnans:
            repeat = pd.factorize(column)[0]
            is_long = len(repeat) >= _FEWEST_IN_A_REPEAT * (repeat.max() + 1)
            if repeat.any() and is_long and _have_the_same_truths(repeat, data):
                return repeat
    return None


def _have_the_same_truths(repeat: np.ndarray, data: Dataset) -> bool:
    first, *others = (np.sort(data.target[repeat == at]) for at in range(repeat.max() + 1))
    return all(np.array_equal(first, other) for other in others)


def _cases_in_turn(truth: np.ndarray) -> np.ndarray | None:
    """Each row's case, if an irregular run of truths is repeated exactly."""
    for repeats in range(min(len(truth) // _FEWEST_IN_A_REPEAT, 200), 1, -1):
        size, rest = divmod(len(truth), repeats)
        if rest or not np.array_equal(truth[:size], truth[size : 2 * size]):
            continue
        # Classes in blocks or in turn repeat by design.
        steps = np.diff(truth[:size])
        is_irregular = min(np.sum(steps > 0), np.sum(steps < 0)) >= 4
        has_period = any(
            np.array_equal(truth[at:size], truth[: size - at])
            for at in range(1, min(size // 2, 100) + 1)
        )
        if is_irregular and not has_period and (truth.reshape(repeats, size) == truth[:size]).all():
            return np.arange(len(truth)) % size
    return None


def summary_rows(scores: np.ndarray, labels: Iterable[pd.Series]) -> tuple[np.ndarray, list[Note]]:
    """Fold scores without the rows that summarise them: by their labels, or by their values."""
    is_summary = np.zeros(len(scores), bool)
    for column in labels:
        text = column.astype(str).fillna("")
        is_summary |= text.str.fullmatch(_SUMMARY).to_numpy(bool) | _are_below_the_folds(text)
    if len(scores) > 4:
        *folds, mean, spread = scores
        near = 0.1 * np.std(folds) + 5e-4
        is_spread = any(abs(spread - np.std(folds, ddof=ddof)) < near for ddof in (0, 1))
        is_far = abs(spread - np.mean(folds)) > 3 * np.std(folds)
        is_summary[-2:] |= bool(abs(mean - np.mean(folds)) < near and is_spread and is_far)
    if not is_summary.any() or np.sum(~is_summary) < 2:
        return scores, []
    values = listing(f"{value:g}" for value in scores[is_summary])
    text = f"Left out {count(is_summary.sum(), 'row')} ({values}), as a summary of the folds."
    return scores[~is_summary], [Note("summary_rows", text)]


def _are_below_the_folds(labels: pd.Series) -> np.ndarray:
    """Which rows, if the first are numbered 1, 2, 3 or the like, have words in place of that."""
    numbers = pd.to_numeric(labels.str.extract(r"^\D*(\d+)$")[0]).to_numpy(float)
    are_numbered = len(labels) > 3 and (np.diff(numbers[:3]) == 1).all()
    return are_numbered & ~labels.str.contains(r"\d").to_numpy(bool)


def repeated_scores(scores: int, options: Options) -> None:
    """Over ten scores are seldom one pass of CV, and repeats would make the interval too narrow."""
    if scores > _USUAL_FOLDS:
        raise Doubt(
            "repeated_scores",
            f"With no predictions, these {scores:,} values are taken as the scores of folds. If "
            f"they are one pass of CV, add {options.flag('folds', scores)}; if they are repeats, "
            "give the number in one repeat. If they are the truth, give the predictions too.",
        )
