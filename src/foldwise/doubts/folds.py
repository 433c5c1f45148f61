"""Doubts about folds that a user gave: what they say of the rows, and whether they leak."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from foldwise.data.dataset import Dataset
from foldwise.data.roles import by_groups, found_dependent
from foldwise.doubts import evidence
from foldwise.doubts.identifiers import is_named_like_a_unit
from foldwise.errors import InputError
from foldwise.options import Options
from foldwise.seeds import generator
from foldwise.splits.dependence import FEWEST_SITES, Times
from foldwise.splits.split import Split
from foldwise.wording import quote


def shown_by_folds(data: Dataset, options: Options) -> Dataset:
    """Folds that only look ahead show a series, and folds that differ from each other are sites."""
    if data.folds is None or options.independent or not data.dependence.is_independent:
        return data
    _, splits, column = data.folds
    if isinstance(splits, int) or len(splits) == 1:
        return data
    if go_forward(splits):
        text = "The folds train only on earlier rows, so the rows are taken as a series."
        return found_dependent(data, Times(np.arange(len(data.y))), "own_folds", text, options)
    if column is None or not FEWEST_SITES <= len(splits) < len(column):
        return data
    sites = by_groups(column)
    if not is_named_like_a_unit(column.name) and (data.X is None or are_random(sites.unit, data)):
        return data
    data.source["group"] = column.name if isinstance(column.name, str) else None
    text = "The folds were not dealt at random, so the answer is for new ones like them."
    return found_dependent(data, sites, "own_folds", text, options)


def leaking_folds(data: Dataset) -> Dataset:
    """Refuse folds that part a group, or train on what is not yet known."""
    if data.folds is None or isinstance(data.folds.splits, int):
        return data
    dependence, splits = data.dependence, data.folds.splits
    codes = ("identifier", "copies", "order", "horizon")
    causes = [note.text for note in data.notes if note.code in codes]
    cure = " ".join(["Give folds that do not, or let foldwise make them.", *causes])
    group = dependence.unseen_groups if dependence.in_time else dependence.unit
    for number, (train, test) in enumerate(splits, 1):
        if group is not None and (shared := test[np.isin(group[test], group[train])]).size:
            name = quote(dependence.columns()["group"][shared[0]])
            raise InputError(
                f"Split {number} of {data.folds.source} has rows of one group ({name}) on both "
                f"sides, which flatters the learner. {cure}"
            )
        # The folds of given predictions do not say what each model was trained on.
        if isinstance(dependence, Times) and data.X is not None:
            lead = dependence.unit[test].min() - dependence.unit[train].max()
            if lead < dependence.horizon:
                fault = "rows that are not before its test rows"
                if lead > 0:
                    fault = f"targets that reach into its test rows, {dependence.horizon} times on"
                raise InputError(f"Split {number} of {data.folds.source} trains on {fault}. {cure}")
    if dependence.in_time and np.bincount(np.concatenate([test for _, test in splits])).max() > 1:
        raise InputError(f"The splits of {data.folds.source} test some times twice. {cure}")
    return data


def go_forward(splits: Sequence[Split]) -> bool:
    return all(not len(test) or train.max(initial=0) < test.min() for train, test in splits)


def are_random(fold: np.ndarray, data: Dataset) -> bool:
    """Whether the folds show neither in the target nor in which rows are nearest to each other."""
    if not data.columns or evidence.differs_by(fold, evidence.outcomes(data), 0.01):
        return False
    rows = generator(0, "own folds").permutation(len(fold))[:2000]
    terms = evidence.as_terms(data.columns, rows)
    distances = cdist(terms, terms)
    np.fill_diagonal(distances, np.inf)
    together = np.mean(fold[rows] == fold[rows][distances.argmin(axis=1)])
    chance = np.square(np.bincount(fold) / len(fold)).sum()
    # Nearest rows come mostly in pairs, which doubles the variance.
    return bool(together < chance + 2.5 * np.sqrt(2 * chance * (1 - chance) / len(rows)))
