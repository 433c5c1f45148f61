"""Every named metric, and what users call it."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from foldwise.entries import fraction
from foldwise.errors import InputError
from foldwise.metrics import calibration, concordance, influence
from foldwise.metrics.metric import ABSOLUTE, SQUARED, ZERO_ONE, Metric, Sample, effective_rows
from foldwise.wording import nearest


def _brier(truth: np.ndarray, shares: np.ndarray, parts: int = 1) -> np.ndarray:
    return np.square(shares - (truth == np.arange(len(shares))[:, None])).sum(axis=0) / parts


def _log_loss(truth: np.ndarray, shares: np.ndarray) -> np.ndarray:
    # As in scikit-learn, no probability is nearer to 0 than its own precision can tell from 1.
    tiny = np.finfo(shares.dtype if shares.dtype.kind == "f" else float).eps
    return -np.log(shares[truth, np.arange(len(truth))].clip(tiny, 1 - tiny), dtype=float)


def _complement(value: float) -> float:
    return 1 - float(value)


def _found(y: np.ndarray, _: np.ndarray, value: float, weights: np.ndarray) -> float:
    return effective_rows(weights[y]) * (1 + value)


def _pairs(y: np.ndarray, _: np.ndarray, value: float, weights: np.ndarray) -> float:
    ones, zeros = effective_rows(weights[y]), effective_rows(weights[~y])
    return 4 * ones * zeros / (ones + zeros)


def _among(rows: Callable[[Any, Any], np.ndarray]) -> Callable[..., float]:
    """The trials of a proportion of these rows."""
    return lambda y, h, value, weights: effective_rows(weights[rows(y, h)])


def _of_a_class(title: str, values: Any, trials: Any, needs: Any = "labels", **more: Any) -> Metric:
    """A share whose functions take a mask of one class's rows, and that class's mask or scores."""
    share = Metric("", needs, values, (0, 1), scale="share", is_gain=True, is_mean=False)
    return replace(share, title=title, trials=trials, **more)


def _few_count_less(trials: float, lost: int) -> float:
    """Fewer trials, since a row or two of the class in each fold show too little spread."""
    return trials**2 / (trials + lost)


_AUC = _of_a_class(
    "AUC", influence.auc, lambda *given: _few_count_less(_pairs(*given), 15), "scores"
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
_PRECISION = _PROPORTION("precision", influence.precision, _among(lambda y, h: h))
_NPV = _PROPORTION("NPV", influence.npv, _among(lambda y, h: ~h))
_RECALL = _PROPORTION("sensitivity", influence.sensitivity, _among(lambda y, h: y), one_sided=True)
_SPECIFICITY = _PROPORTION(
    "specificity", influence.specificity, _among(lambda y, h: ~y), one_sided=True
)
_OF_CALIBRATION = partial(
    Metric, "", "probabilities", range=(-math.inf, math.inf), scale="plain", is_mean=False
)
_SLOPE = _OF_CALIBRATION(calibration.slope, title="calibration slope", trials=_pairs, ideal=1)
_INTERCEPT = _OF_CALIBRATION(
    calibration.intercept, title="calibration intercept", trials=_pairs, ideal=0
)
_AGREEMENT = partial(
    Metric, "", "labels", range=(-1, 1), scale="plain", is_mean=False, is_gain=True
)


def _timed_pairs(truth: np.ndarray, _: np.ndarray, value: float, weights: np.ndarray) -> float:
    events, rows = effective_rows(weights[truth["event"]]), effective_rows(weights)
    return _few_count_less(4 * events * rows / (events + rows), 15)


def _sensitivity_at(specificity: float) -> Metric:
    title = f"sensitivity at {100 * specificity:.10g}% specificity"
    values = partial(influence.sensitivity_at, specificity)
    return _of_a_class(title, values, lambda *given: _pairs(*given) / 4, "scores", percent=True)


def _net_benefit(threshold: float) -> Metric:
    """Vickers and Elkin's: true positives, less false ones at the odds of the threshold."""
    odds = threshold / (1 - threshold)

    def benefit(y: np.ndarray, probability: np.ndarray) -> np.ndarray:
        return np.where(probability >= threshold, np.where(y, 1, -odds), 0)

    title = f"net benefit at {threshold:.3g}"
    return Metric(
        "", "probabilities", benefit, (-odds, 1), title=title, scale="plain", is_gain=True
    )


def _against_the_rest(metric: Metric, classes: int, positive: int | None) -> Metric:
    """The metric of the positive class or, with none, its mean over the classes."""
    codes = range(classes) if positive is None else [positive]

    def views(truth: np.ndarray, said: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        return [(truth == c, said[c] if metric.needs_scores else said == c) for c in codes]

    def mean(truth: np.ndarray, said: np.ndarray, *sample: Sample) -> Any:
        return sum(metric.loss(*view, *sample) for view in views(truth, said)) / len(codes)

    def worth(truth: np.ndarray, said: np.ndarray, value: float, w: np.ndarray) -> float:
        # A class that is never predicted adds a known 0 to a mean, and no doubt.
        least = 1e-9 if len(codes) == 1 else 1
        each = np.maximum([metric.trials(*view, value, w) for view in views(truth, said)], least)
        return min(len(codes) ** 2 / (1 / each).sum(), len(truth))

    made = replace(metric, loss=mean, trials=worth)
    if positive is None:
        title = f"macro-averaged {made.title}"
        return replace(made, title=title, one_sided=False, binomial=False, is_over_classes=True)
    return replace(made, is_of_one_class=True, positive=positive)


def _alike_for_two(metric: Metric, classes: int, positive: int | None) -> Metric:
    """As `_against_the_rest`, for a metric that has the same value for both of two classes."""
    if classes == 2 and positive is None:
        return replace(_against_the_rest(metric, 2, 1), is_of_one_class=False)
    return _against_the_rest(metric, classes, positive)


def _macro(metric: Metric, classes: int, _: int | None) -> Metric:
    return _against_the_rest(metric, classes, None)


def _weighted(metric: Metric, classes: int, _: int | None) -> Metric:
    """The metric's mean over the classes, weighted by their shares.

    Those are estimated too, so a row also counts by its own class's metric.
    """
    each = [_against_the_rest(metric, classes, code) for code in range(classes)]

    def mean(truth: np.ndarray, said: np.ndarray, sample: Sample) -> Any:
        values, of_class = np.zeros(len(truth)), np.zeros(classes)
        for code in range(classes):
            rows = each[code].loss(truth, said, sample)
            of_class[code] = np.mean(sample.weights * rows)
            values += np.mean(sample.weights * (truth == code)) * (rows - of_class[code])
        return values + of_class[truth]

    def worth(truth: np.ndarray, said: np.ndarray, value: float, w: np.ndarray) -> float:
        trials = np.maximum([part.trials(truth, said, value, w) for part in each], 1)
        shares = np.bincount(truth, w, classes) / w.sum()
        return min(1 / (shares**2 / trials).sum(), len(truth))

    made = replace(metric, loss=mean, trials=worth, title=f"weighted {metric.title}")
    return replace(made, binomial=False, is_over_classes=True)


def _brier_score(classes: int, _: int | None) -> Metric:
    """The Brier score. Of two classes, only one counts."""
    parts = 2 if classes == 2 else 1
    loss = partial(_brier, parts=parts)
    return Metric("", "probabilities", loss, (0, 2 / parts), title="Brier score")


# A metric, or a function that makes it from the number of classes and the positive class's code.
Entry = Metric | Callable[[int, int | None], Metric]
_OF_CLASSES: dict[str, Entry] = {
    "error": ZERO_ONE,
    "accuracy": replace(ZERO_ONE, title="accuracy", shown=_complement),
    "auc": partial(_alike_for_two, _AUC),
    "average_precision": partial(_against_the_rest, _AVERAGE_PRECISION),
    "balanced_accuracy": lambda *given: replace(_macro(_RECALL, *given), title="balanced accuracy"),
    "sensitivity": partial(_against_the_rest, _RECALL),
    "specificity": partial(_against_the_rest, _SPECIFICITY),
    "precision": partial(_against_the_rest, _PRECISION),
    "ppv": partial(_against_the_rest, replace(_PRECISION, title="PPV")),
    "npv": partial(_against_the_rest, _NPV),
    "f1": partial(_against_the_rest, _F1),
    "mcc": _AGREEMENT(influence.mcc, title="MCC"),
    "kappa": _AGREEMENT(influence.kappa, title="kappa"),
    "brier": _brier_score,
    "log_loss": Metric("", "probabilities", _log_loss, (0, math.inf), title="log loss"),
    "calibration_slope": partial(_alike_for_two, _SLOPE),
    "calibration_intercept": partial(_against_the_rest, _INTERCEPT),
}
_AT_SPECIFICITY = "sensitivity_at_specificity"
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
    "mape": replace(
        ABSOLUTE,
        loss=lambda truth, guess: np.abs(1 - guess / truth),
        title="mean absolute percentage error",
        percent=True,
    ),
    "r2": replace(
        SQUARED, loss=influence.unexplained, title="R²", shown=_complement, is_mean=False
    ),
}
OF_EVENTS: dict[str, Entry] = {
    "c_index": _of_a_class("C-index", concordance.harrell, _timed_pairs, "risks"),
    "uno_c": _of_a_class("Uno C-index", partial(concordance.uno, math.inf), _timed_pairs, "risks"),
}
_ENTRIES = _OF_CLASSES | _MEANS_OVER_CLASSES | OF_NUMBERS | OF_EVENTS
USUAL_NAMES = (
    *_OF_CLASSES,
    "net_benefit",
    f"{_AT_SPECIFICITY}:0.9",
    "cost",
    *OF_NUMBERS,
    *OF_EVENTS,
)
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
    "mean_absolute_percentage_error": "mape",
    "matthews_corrcoef": "mcc",
    "cohen_kappa": "kappa",
    "concordance_index_censored": "c_index",
    "concordance_index_ipcw": "uno_c",
}


def named_metric(
    name: str, classes: int = 0, positive: int | None = None, threshold: float = 0.5
) -> Metric:
    """The metric of one of our names. ``threshold`` is that of the net benefit."""
    entry: Entry
    if name == "net_benefit":
        entry = partial(_against_the_rest, _net_benefit(threshold))
    elif name.startswith(_AT_SPECIFICITY):
        entry = partial(_against_the_rest, _sensitivity_at(float(name.partition(":")[2])))
    else:
        entry = _ENTRIES[name]
    return replace(entry if isinstance(entry, Metric) else entry(classes, positive), name=name)


def depends_on_the_class(name: str) -> bool:
    """Whether, with two classes, its value changes with the one that is called positive."""
    return (
        name not in ("auc", "calibration_slope", "cost")
        and named_metric(name, 2, 1).is_of_one_class
    )


def known_name(name: object) -> str | None:
    """Our name for a metric, from ours or that of scikit-learn's scorer or function; or None."""
    word, _, setting = str(name).lower().partition(":")
    word = word.replace("-", "_").removeprefix("neg_").removesuffix("_score")
    if word == _AT_SPECIFICITY:
        if not 0 < (specificity := fraction(setting)) < 1:
            raise InputError(f"Give the specificity as a fraction, as in {word}:0.9.")
        return f"{word}:{specificity:.10g}"
    word = _SCIKIT_LEARN.get(word, word)
    return word if word in (*_ENTRIES, "net_benefit", "cost") and not setting else None


def check_name(name: object) -> None:
    """Refuse a name that is neither one of ours nor that of one of scikit-learn's scorers."""
    if known_name(name):
        return
    from sklearn.metrics import get_scorer_names  # It is slow to load.

    if name not in get_scorer_names():
        raise InputError(
            f"Unknown metric {name!r}: choose {', '.join(USUAL_NAMES)}, or give a scorer of "
            "scikit-learn, or a function of the truth and the prediction."
            + nearest(name, [*_ENTRIES, *USUAL_NAMES, *_SCIKIT_LEARN])
        )
