"""The estimator's folds, and warnings about data that cross-validation would mislead on."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from foldwise.checks import count
from foldwise.errors import InputError
from foldwise.splits.dealt import dealt
from foldwise.splits.hazards import beyond_chance, is_rare
from foldwise.splits.resolve import resolve_cv
from foldwise.splits.split import HeldOut, Split
from foldwise.tree.tasks import Task


def make_splits(
    cv: Any, x: np.ndarray, task: Task, weights: np.ndarray, groups: Any, random_state: Any
) -> Sequence[Split]:
    """The splits that ``cv`` asks for."""
    labels = task.strata
    if groups is not None:
        groups = np.asarray(groups)
        if groups.shape != labels.shape or pd.isna(groups).any():
            raise InputError(f"groups must name a group for each of the {len(labels)} rows.")

    def deal(folds: Any) -> HeldOut:
        rows = np.flatnonzero(weights)
        units = None if groups is None else pd.factorize(groups[rows])[0]
        return dealt(count(folds, "cv", 2), labels, rows, units, _generator(random_state))

    splits = resolve_cv(
        cv, len(x), "cv", deal=deal, ask=lambda cv: cv.split(x, task.y, groups), masks=True
    )
    if isinstance(splits, HeldOut):
        return splits
    if not any(weights[split.test].any() for split in splits):
        raise InputError(
            "cv holds out no row of positive weight. Give a list, not a spent iterator."
        )
    if not all(weights[split.train].any() for split in splits):
        raise InputError("A split of cv trains on no row of positive weight. Leave it out.")
    if any(np.isin(test, train).any() for train, test in splits):
        warnings.warn(
            "A split of cv tests on rows that it trains on, so the CV error is too low. "
            "Keep its training and test rows apart.",
            stacklevel=4,
        )
    return splits


def _generator(random_state: Any) -> np.random.Generator | np.random.RandomState:
    if isinstance(random_state, np.random.Generator):
        return random_state
    try:
        return check_random_state(random_state)
    except ValueError:
        raise InputError(
            f"random_state must be None, a seed from 0 to 2**32 - 1 or a generator, "
            f"not {random_state!r}."
        ) from None


def warn_of_rare_classes(classes: np.ndarray, labels: np.ndarray, folds: int) -> None:
    """Name the small classes that some folds cannot test."""
    counts = np.bincount(labels, minlength=len(classes))
    rare = np.flatnonzero((counts == 1) | (is_rare(counts, min(folds, 10)) & (counts > 0)))
    if len(rare):
        named = ", ".join(
            f"{label!r} ({size} of {len(labels)} rows)"
            for label, size in zip(classes[rare[:10]].tolist(), counts[rare], strict=False)
        )
        warnings.warn(
            f"Rare class {named}{', …' * (len(rare) > 10)}: too few rows for {folds} folds. "
            "Every fold is kept, but the CV error says little about such a class.",
            stacklevel=4,
        )


def warn_of_duplicates(x: np.ndarray, outcomes: np.ndarray) -> None:
    """Count repeated rows, if they are 5% of all and ten times what chance would give."""
    rows = len(x)
    if rows - len(np.unique(x[:, 0])) < rows / 20:  # The usual case, found sooner.
        return
    kind, counts = pd.factorize(outcomes)[0], []
    for column in x.T:
        codes, values = pd.factorize(column, use_na_sentinel=False)
        kind, kinds = pd.factorize(kind * len(values) + codes)
        if rows - len(kinds) < rows / 20:
            return
        counts.append(np.bincount(codes))
    if beyond_chance(rows - len(kinds), rows * (rows - 1) / 2, counts):
        warnings.warn(
            f"{rows - len(kinds)} of {rows} rows are duplicates of other rows. If they are copies, "
            "folds test on rows they trained on and the CV error is too low: drop them, or pass "
            "groups to keep them together.",
            stacklevel=4,
        )
