"""The interval method that suits the data, and any folds that a user gave."""

from dataclasses import replace

import numpy as np

from foldwise.data.dataset import Dataset
from foldwise.data.folds import MOST_SPLITS
from foldwise.errors import InputError
from foldwise.intervals.given import ONE_RUN, TEST_SET
from foldwise.intervals.method import Method, Target
from foldwise.intervals.sites import MOST_SITES, SITES
from foldwise.intervals.table import METHODS
from foldwise.intervals.timed import FORWARD
from foldwise.options import METHOD_NAMES, Options
from foldwise.splits.dependence import FEWEST_SITES, FOLDS
from foldwise.splits.schemes import AllRows, Folds, Listed, Scheme, Stretches, WithTraining
from foldwise.wording import count

# Models of a smaller share of the rows than five folds train on cannot speak for the final one.
_LEAST_SHARE = 0.75
_THESE_MODELS = Target("the mean error of the models of these splits", 0)


def method_for(data: Dataset, options: Options) -> Method:
    if data.folds is not None:
        return _for_own_folds(data)
    dependence, name = data.dependence, options.method
    method = METHODS[METHOD_NAMES.get(name or "", dependence.usual_method)]
    if dependence.in_time and not method.in_time:
        cause = next((note.text for note in data.notes if note.code == "order"), "")
        raise InputError(
            f"The method {name} shuffles rows. In time, choose forward or blocked. {cause}"
        )
    if method.in_time and not dependence.in_time:
        raise InputError(f"The method {name} needs the time of each row. Give one, or 'rows'.")
    if method is SITES and (dependence.is_independent or dependence.units > MOST_SPLITS):
        flag = options.flag("group", "COLUMN")
        raise InputError(f"The method sites needs up to {MOST_SPLITS:,} sites. Name them: {flag}.")
    if method is not SITES and dependence.units < FOLDS:
        raise InputError(
            f"{count(dependence.units, 'group')} cannot fill the {FOLDS} folds of {name}. Name no "
            "method, and each is left out in turn."
        )
    if method.guaranteed and (data.weights is not None or data.subgroups is not None):
        raise InputError("A guarantee weighs all rows alike. Choose another method.")
    return method


def leaves_out_sites(data: Dataset, folds: int) -> bool:
    """Whether each of so many folds can be one of a few groups."""
    dependence = data.dependence
    if dependence.in_time or dependence.is_independent:
        return False
    return FEWEST_SITES <= folds == dependence.units <= MOST_SITES


def _for_own_folds(data: Dataset) -> Method:
    assert data.folds is not None
    (source, splits, _), dependence = data.folds, data.dependence
    scheme: Scheme
    if isinstance(splits, int):
        if splits > dependence.units:
            units = count(dependence.units, dependence.noun)
            raise InputError(f"{units} cannot fill {splits:,} folds. Ask for fewer.")
        scheme = Stretches(True, splits) if dependence.in_time else Folds(folds=splits)
        design = f"one pass of {splits}-fold cross-validation"
        number, share, is_one_pass = splits, 1 - 1 / splits, True
    else:
        scheme, number = Listed(splits), len(splits)
        design = f"the {count(number, 'split')} of {source}"
        trained = np.array([len(np.unique(train)) for train, _ in splits])
        tested = np.concatenate([test for _, test in splits])
        share = trained.mean() / dependence.rows
        is_plain = len(np.unique(tested)) == len(tested) == number * dependence.rows - trained.sum()
        is_one_pass = is_plain and len(tested) == dependence.rows
    if is_one_pass and leaves_out_sites(data, number):
        return SITES
    if number == 1:
        return replace(TEST_SET, schemes=lambda plan: {"given": scheme}, design=design)
    if dependence.in_time:
        schemes = {"stretches": WithTraining(scheme), "final": AllRows()}
        return replace(FORWARD, schemes=lambda plan: schemes, design=f"{design}, forward in time")
    target = ONE_RUN.target if share >= _LEAST_SHARE else _THESE_MODELS
    return replace(ONE_RUN, schemes=lambda plan: {"given": scheme}, design=design, target=target)
