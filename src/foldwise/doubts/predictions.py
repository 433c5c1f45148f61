"""Doubts about predictions: whose scores a column holds, on which scale, and what they hide."""

import re
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.special import ndtri

from foldwise.data.dataset import Dataset
from foldwise.data.positive import spelt
from foldwise.errors import Doubt
from foldwise.metrics.cuts import positive_of_two
from foldwise.notes import Note
from foldwise.options import Options
from foldwise.splits.schemes import Run
from foldwise.wording import listing, quote

# Only after these words does a name speak of a class: model_1 does not.
_OF_A_CLASS = re.compile(
    r"(?i)[\W_]*((new|y|p|pr|pred|predicted|prob|proba|probs|probability|score|risk|class|of)[\W_]*)*"
)
_MOST_CLASSES = 20
# In standard errors, so that predictions with no signal are seldom asked about.
_BEYOND_CHANCE = 3


def class_of(name: object, labels: list[Any], is_sure: bool = False) -> int | None:
    """The class that a column is named after, as in ``cat``, ``p_cat`` or ``probability of cat``.

    If it ``is_sure`` to be a class's column, any words may stand before or after the class.
    """
    for flags in (re.NOFLAG, re.IGNORECASE):
        found = []
        for code, label in enumerate(labels):
            text = re.escape(str(label).removesuffix(".0"))
            pattern = rf"(.*[\W_]|.*\D(?=\d)|){text}(\.0)?([\W_].*)?"
            if match := re.fullmatch(pattern, str(name), flags):
                around = match[1] + (match[3] or "")
                if is_sure or _OF_A_CLASS.fullmatch(around):
                    found.append((len(around), code))
        if found:  # "very low" is nearer to its own class than to "low".
            return min(found)[1]
    return None


def columns_by_class(names: list[Any], labels: list[Any], is_sure: bool) -> list[int] | None:
    """The columns' places in the order of the classes, and then those of classes with no row."""
    codes = [class_of(name, labels, is_sure) for name in names]
    if any(codes.count(code) != 1 for code in range(len(labels))):
        return None
    spare = [at for at, code in enumerate(codes) if code is None]
    return [*map(codes.index, range(len(labels))), *spare]


def scored_class(
    scores: np.ndarray,
    named: int | None,
    data: Dataset,
    positive: int | None,
    options: Options,
    rivals: int,
) -> int:
    """The class that one column of scores is for: that of its name, or else the positive one.

    By scikit-learn's habit it is the later class. Where the two differ, the scores must show which.
    """
    is_later = data.target == 1
    tamed = scores.clip(*np.quantile(scores[:10_000], [0.02, 0.98])).astype(float)
    noise = tamed.std() / np.sqrt(len(tamed) * is_later.var())
    lean = (tamed[is_later].mean() - tamed[~is_later].mean()) / noise if np.ptp(tamed) else 0
    lean_to, against = (-lean, lean), ndtri(0.001 / rivals)
    is_asked = options.positive is not None
    if named is not None and (lean_to[named] > against or (is_asked and named == positive)):
        return named
    if named is None:
        if positive == 0 and (lean < -2 or (is_asked and lean_to[0] > against)):
            return 0
        habits_agree = positive == 1 or (positive is None and rivals > 1)
        if lean > (against if habits_agree else 2) or np.ptp(scores) == 0:
            return 1
    labels = list(map(str, data.labels or []))
    higher = labels[int(lean > 0)]
    cure = f"Name the column after its class, as in {quote(f'p_{higher}')}"
    if named is not None:
        cure += f". If its name is right, add {options.flag('positive', labels[named])}"
    elif not is_asked:
        cure += f", or add {options.flag('positive', higher)}"
    raise Doubt(
        "scored_class",
        f"nothing settles which class these scores are for. They are higher for {quote(higher)}. "
        f"{cure}.",
    )


def confidence(scores: np.ndarray, data: Dataset, positive: int | None) -> None:
    """Probabilities that never fall under a half may be those of the predicted label."""
    shares = scores / 100 if 90 < scores.max() <= 100 else scores
    if not 0.5 <= shares.min() < shares.max() <= 1:
        return
    labels, scored = data.labels or [], positive_of_two(positive)
    has_labels = any(
        "pred" in str(column.name).lower()
        and set(map(spelt, column.unique())) == set(map(spelt, labels))
        for column in data.others
    )
    if has_labels or (scores.max() <= 1 and not _is_calibrated(shares, data.target == scored)):
        raise Doubt(
            "confidence",
            "none is under a half, so they may be the confidence in each predicted label. If so, "
            f"give the predicted labels. If they are probabilities of {quote(labels[scored])}, "
            f"name the column after that class, as in {quote(f'p_{labels[scored]}')}.",
        )


def scale(scores: np.ndarray, is_scored: np.ndarray) -> tuple[float | None, float | None]:
    """The value of a certainty, and the cut above which the class is predicted, where known.

    Probabilities may be in per cent, or from a linear model that overshoots.
    """
    low, high = float(scores.min()), float(scores.max())
    if low >= -1e-6 and high <= 1 + 1e-6:
        return 1, 0.5
    if low >= 0 and 50 < high <= 100 and _is_calibrated(scores / 100, is_scored):
        return 100, 50
    if np.mean((scores < 0) | (scores > 1)) < 1 / 3 and low > -1 and high < 2:
        return (1, 0.5) if _is_calibrated(scores, is_scored) else (None, None)
    return None, 0 if low < 0 < high else None


def unknown_cut(metric: str, options: Options) -> Doubt:
    return Doubt(
        "unknown_cut",
        f"the metric {metric} needs predicted labels, and nothing shows where to cut these scores. "
        f"Give your cut with {options.flag('threshold', 'CUT')}, or use "
        f"{options.flag('metric', 'auc')}.",
    )


def two_models(scores: np.ndarray) -> None:
    """The scores of two classes move against each other."""
    if len(scores) == 2 and np.cov(scores)[0, 1] > 0:
        raise Doubt(
            "two_models",
            "the two columns rise together. If they are two models, give each as a prediction of "
            "its own. If they are one model's scores, name each column after its class.",
        )


def swapped_classes(guess: np.ndarray, data: Dataset, cure: str) -> None:
    """Whether another order of the classes would beat both this one and any constant."""
    labels, rows = data.labels or [], len(data.target)
    if (size := len(labels)) > _MOST_CLASSES:
        return
    known = guess < size
    pairs = guess[known].astype(int) * size + data.target[known]
    counts = np.bincount(pairs, minlength=size**2).reshape(size, size)
    best = counts[linear_sum_assignment(counts, maximize=True)].sum()
    if best - max(counts.trace(), counts.sum(axis=0).max()) > _BEYOND_CHANCE * np.sqrt(rows):
        raise Doubt(
            "swapped_classes",
            f"their classes seem swapped: in another order, the error would be "
            f"{1 - best / rows:.0%}. The truth has {listing(map(quote, labels))}. {cure}",
        )


def other_labels(said: np.ndarray, codes: np.ndarray, labels: list[Any]) -> str | None:
    """Predicted labels that the truth lacks: a class with no row here, or another coding."""
    if not (is_other := codes == len(labels)).any():
        return None
    others = listing(map(quote, pd.unique(said[is_other])), 4)
    predicts_all = len(np.unique(codes)) > len(labels)
    if is_other.mean() <= (0.25 if predicts_all else 0.05):
        return f"No row's truth is {others}, so each such prediction counts as wrong."
    hint = ""
    if said.dtype.kind in "iuf" and len(labels) == 2:
        hint = " If they are scores, name a metric such as auc."
    raise Doubt(
        "other_labels",
        f"{is_other.mean():.0%} of them, such as {others}, never occur in the truth, whose labels "
        f"are {listing(map(quote, labels))}. Use the same labels.{hint}",
    )


def _is_calibrated(shares: np.ndarray, is_scored: np.ndarray) -> bool:
    """Whether their mean is near the share of the class."""
    noise = is_scored.std() / np.sqrt(len(shares))
    return bool(abs(shares.mean() - is_scored.mean()) < _BEYOND_CHANCE * noise + 0.02)


def missed_class(errors: dict[str, float], sizes: dict[str, int], options: Options) -> list[Note]:
    """A rare class that is mostly missed, which an error rate hides."""
    missed = [
        f"{errors[label]:.0%} of {quote(label)}"
        for label, size in sizes.items()
        if errors.get(label, 0) > 0.5 and 2 * size < max(sizes.values())
    ]
    if not missed:
        return []
    text = (
        f"A rare class is mostly missed: the learner gets wrong {listing(missed, 4)}, which the "
        f"overall error hides. Judge it by {options.flag('metric', 'balanced_accuracy')}, or by "
        "the AUC or a cost."
    )
    return [Note("missed_class", text, is_alert=True)]


def root_alone(sizes: dict[str, int], options: Options) -> list[Note]:
    """Why a tree that was pruned by its errors to the root cannot rank a rare class."""
    if 2 * min(sizes.values()) >= max(sizes.values()) or options.cost is not None:
        return []
    text = (
        "The tree is pruned to its root, since no split saves errors, as is usual with a rare "
        "class. So its AUC is near 0.5 even if the features tell. Say what a miss costs with "
        f"{options.flag('cost', 'COSTS')}, or try the learner logistic."
    )
    return [Note("root_alone", text)]


def perfect(data: Dataset, run: Run) -> list[Note]:
    """Predictions of a quantity that are its copy."""
    if data.labels or not (run.predicted[0] == data.target[run.rows]).all():
        return []
    text = "The predictions equal the truth in every row. Check that they are no copy of it."
    return [Note("perfect", text, is_alert=True)]
