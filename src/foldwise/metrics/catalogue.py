"""Every named metric, and what users call it."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from foldwise.errors import InputError
from foldwise.metrics import influence
from foldwise.metrics.metric import ABSOLUTE, SQUARED, ZERO_ONE, Metric
from foldwise.wording import nearest


def _brier(truth: np.ndarray, shares: np.ndarray, parts: int = 1) -> np.ndarray:
    return np.square(shares - (truth == np.arange(len(shares))[:, None])).sum(axis=0) / parts


def _log_loss(truth: np.ndarray, shares: np.ndarray) -> np.ndarray:
    # As in scikit-learn, no probability is nearer to 0 than its own precision can tell from 1.
    tiny = np.finfo(shares.dtype if shares.dtype.kind == "f" else float).eps
    return -np.log(shares[truth, np.arange(len(truth))].clip(tiny, 1 - tiny), dtype=float)


def _complement(value: float) -> float:
    return 1 - float(value)


def _found(y: np.ndarray, _: np.ndarray, value: float) -> float:
    return y.sum() * (1 + value)


def _of_a_class(title: str, values: Any, trials: Any, needs: Any = "labels", **more: Any) -> Metric:
    """Its functions take a mask of one class's rows, and that class's mask or scores."""
    return Metric(
        "", needs, values, (0, 1), title=title, scale="share", trials=trials, is_gain=True, **more
    )


def _few_count_less(trials: float, lost: int) -> float:
    """With a row or two of the class in each fold, their own spread shows too little."""
    return trials**2 / (trials + lost)


_AUC = _of_a_class(
    "AUC", influence.auc, lambda y, *_: _few_count_less(4 * y.sum() * (1 - y.mean()), 15), "scores"
)
_AVERAGE_PRECISION = _of_a_class(
    "average precision",
    influence.average_precision,
    lambda *given: _few_count_less(_found(*given), 5),
    "scores",
    widening=1.5,
)
_F1 = _of_a_class("F1", influence.f1, _found)
_PROPORTION = partial(_of_a_class, binomial=True, percent=True)
_PRECISION = _PROPORTION("precision", influence.precision, lambda _, h, value: h.sum())
_RECALL = _PROPORTION("sensitivity", influence.sensitivity, lambda y, *_: y.sum(), one_sided=True)
_SPECIFICITY = _PROPORTION(
    "specificity", influence.specificity, lambda y, *_: (~y).sum(), one_sided=True
)


def _against_the_rest(metric: Metric, classes: int, positive: int | None) -> Metric:
    """The metric of the positive class or, with none, its mean over the classes."""
    codes = range(classes) if positive is None else [positive]

    def views(truth: np.ndarray, said: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        return [(truth == c, said[c] if metric.needs_scores else said == c) for c in codes]

    def mean(truth: np.ndarray, said: np.ndarray, *fold: Any) -> Any:
        return sum(metric.loss(*view, *fold) for view in views(truth, said)) / len(codes)

    def worth(truth: np.ndarray, said: np.ndarray, value: float) -> float:
        # A class that is never predicted adds a known 0 to a mean, and no doubt.
        least = 1e-9 if len(codes) == 1 else 1
        each = np.maximum([metric.trials(*view, value) for view in views(truth, said)], least)
        return min(len(codes) ** 2 / (1 / each).sum(), len(truth))

    made = replace(metric, loss=mean, trials=worth)
    if positive is None:
        title = f"macro-averaged {made.title}"
        return replace(made, title=title, one_sided=False, binomial=False, is_over_classes=True)
    return replace(made, is_of_one_class=True, positive=positive)


def _auc(classes: int, positive: int | None) -> Metric:
    if classes == 2 and positive is None:  # Both classes have the same.
        return replace(_against_the_rest(_AUC, 2, 1), is_of_one_class=False)
    return _against_the_rest(_AUC, classes, positive)


def _macro(metric: Metric, classes: int, _: int | None) -> Metric:
    return _against_the_rest(metric, classes, None)


def _weighted(metric: Metric, classes: int, _: int | None) -> Metric:
    """The classes' shares are estimated too, so a row also counts by its own class's metric."""
    each = [_against_the_rest(metric, classes, code) for code in range(classes)]

    def mean(truth: np.ndarray, said: np.ndarray, *fold: Any) -> Any:
        values, of_class = np.zeros(len(truth)), np.zeros(classes)
        for code in range(classes):
            rows = each[code].loss(truth, said, *fold)
            of_class[code] = rows.mean()
            values += np.mean(truth == code) * (rows - of_class[code])
        return values + of_class[truth]

    def worth(truth: np.ndarray, said: np.ndarray, value: float) -> float:
        trials = np.maximum([part.trials(truth, said, value) for part in each], 1)
        shares = np.bincount(truth, minlength=classes) / len(truth)
        return min(1 / (shares**2 / trials).sum(), len(truth))

    made = replace(metric, loss=mean, trials=worth, title=f"weighted {metric.title}")
    return replace(made, binomial=False, is_over_classes=True)


def _brier_score(classes: int, _: int | None) -> Metric:
    """Of two classes, only one counts."""
    parts = 2 if classes == 2 else 1
    loss = partial(_brier, parts=parts)
    return Metric("", "probabilities", loss, (0, 2 / parts), title="Brier score")


# A metric, or a function that makes it from the number of classes and the positive class's code.
Entry = Metric | Callable[[int, int | None], Metric]
_OF_CLASSES: dict[str, Entry] = {
    "error": ZERO_ONE,
    "accuracy": replace(ZERO_ONE, title="accuracy", shown=_complement),
    "auc": _auc,
    "average_precision": partial(_against_the_rest, _AVERAGE_PRECISION),
    "balanced_accuracy": lambda *given: replace(_macro(_RECALL, *given), title="balanced accuracy"),
    "sensitivity": partial(_against_the_rest, _RECALL),
    "specificity": partial(_against_the_rest, _SPECIFICITY),
    "precision": partial(_against_the_rest, _PRECISION),
    "f1": partial(_against_the_rest, _F1),
    "brier": _brier_score,
    "log_loss": Metric("", "probabilities", _log_loss, (0, math.inf), title="log loss"),
}
_MEANS_OVER_CLASSES: dict[str, Entry] = {
    "f1_macro": partial(_macro, _F1),
    "precision_macro": partial(_macro, _PRECISION),
    "recall_macro": partial(_macro, _RECALL),
    "roc_auc_ovr": partial(_macro, _AUC),
    "f1_weighted": partial(_weighted, _F1),
    "precision_weighted": partial(_weighted, _PRECISION),
    "roc_auc_ovr_weighted": partial(_weighted, _AUC),
}
OF_NUMBERS: dict[str, Entry] = {
    "mse": SQUARED,
    "rmse": replace(SQUARED, title="RMSE", shown=math.sqrt),
    "mae": ABSOLUTE,
    "r2": replace(SQUARED, loss=influence.unexplained, title="R²", shown=_complement),
}
_ENTRIES = _OF_CLASSES | _MEANS_OVER_CLASSES | OF_NUMBERS
USUAL_NAMES = (*_OF_CLASSES, "cost", *OF_NUMBERS)
_SCIKIT_LEARN = {
    # With one label for each row, these all equal the accuracy.
    **dict.fromkeys(("f1_micro", "precision_micro", "recall_micro", "recall_weighted"), "accuracy"),
    "zero_one_loss": "error",
    "roc_auc": "auc",
    "recall": "sensitivity",
    "brier_score_loss": "brier",
    "mean_squared_error": "mse",
    "root_mean_squared_error": "rmse",
    "mean_absolute_error": "mae",
}


def named_metric(name: str, classes: int = 0, positive: int | None = None) -> Metric:
    entry = _ENTRIES[name]
    return replace(entry if isinstance(entry, Metric) else entry(classes, positive), name=name)


def depends_on_the_class(name: str) -> bool:
    """Whether, with two classes, its value changes with the one that is called positive."""
    return name not in ("auc", "cost") and named_metric(name, 2, 1).is_of_one_class


def own_name(name: object) -> str:
    """Ours for a metric, from ours or from that of scikit-learn's scorer or function."""
    word = str(name).lower().replace("-", "_").removeprefix("neg_").removesuffix("_score")
    if (word := _SCIKIT_LEARN.get(word, word)) in (*_ENTRIES, "cost"):
        return word
    if word.startswith("make_scorer("):
        raise InputError(
            "A scorer object does not show what it computes. Give the metric's name, such as 'f1'."
        )
    raise InputError(
        f"Unknown metric {name!r}: choose {', '.join(USUAL_NAMES)}, or give a function "
        f"of a row's truth and prediction.{nearest(name, [*_ENTRIES, 'cost', *_SCIKIT_LEARN])}"
    )
