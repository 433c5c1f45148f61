"""The error estimators. Each takes a trial and a metric, and gives a number or an interval.

Splits are seeded by their design alone, so an estimate does not depend on the others in a study,
and equal designs share their fits.
"""

import inspect
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from foldwise.entries import check_keys
from foldwise.errors import InputError
from foldwise.experiments.estimator_spec import EstimatorSpec
from foldwise.experiments.trial import Estimator, Trial
from foldwise.intervals.scales import Interval
from foldwise.intervals.table import METHODS
from foldwise.learners.estimators import import_object
from foldwise.metrics.metric import Metric
from foldwise.options import METHOD_NAMES
from foldwise.seeds import generator
from foldwise.splits.dealt import dealt, shuffled_order
from foldwise.splits.dependence import FOLDS, Dependence, Times
from foldwise.splits.schemes import Plan, pooled
from foldwise.splits.split import Split, hold_out

_OUT_OF_BAG = 0.632
# The no-information value takes every pair of a truth and a prediction, up to 500 rows.
_MOST_PAIRS = 250_000
_OFFERED = ("score", "x", "y", "groups", "rng")


def make_estimator(spec: EstimatorSpec, level: float) -> Estimator:
    """One that gives no interval has NaN for its ends."""
    if spec.is_own:
        return _own(spec.name, spec.options.get("params", {}))
    if spec.is_interval:
        return partial(_interval, method=METHOD_NAMES.get(spec.name), level=level, **spec.options)

    def estimate(trial: Trial, metric: Metric) -> Interval:
        return Interval(_POINTS[spec.name](trial, metric, **spec.options), math.nan, math.nan)

    return estimate


def _resubstitution(trial: Trial, metric: Metric) -> float:
    return metric.shown(_values(trial, metric, np.arange(trial.n), trial.fitted()).mean())


def _holdout(
    trial: Trial, metric: Metric, test_share: float, repeats: int, stratified: bool, groups: bool
) -> float:
    unit, rng = _units(trial, groups), generator(trial.seed, "holdout")
    units, strata, runs = unit.max() + 1, _strata(trial, unit, stratified), []
    tested = min(max(round(test_share * units), 1), units - 1)
    for _ in range(repeats):
        order = shuffled_order(strata, rng)
        # Evenly spaced from a random start, so that each class gives its share.
        chosen = order[((np.arange(tested) + rng.random()) * units / tested).astype(int)]
        runs.append([hold_out(np.isin(unit, chosen), trial.n)])
    return _mean_over(trial, metric, runs)


def _kfold(
    trial: Trial, metric: Metric, folds: int, repeats: int, stratified: bool, groups: bool
) -> float:
    unit, rng = _units(trial, groups), generator(trial.seed, "dealt", folds)
    _need(unit, folds, f"{folds}-fold CV")
    strata, units = _strata(trial, unit, stratified), np.arange(unit.max() + 1)
    runs = (dealt(folds, strata, units, None, rng).tests for _ in range(repeats))
    return _mean_over(trial, metric, [[_without(unit, test) for test in run] for run in runs])


def _loo(trial: Trial, metric: Metric, groups: bool) -> float:
    unit = _units(trial, groups)
    run = [hold_out(unit == held, trial.n) for held in range(unit.max() + 1)]
    return _mean_over(trial, metric, [run])


def _bootstrap(trial: Trial, metric: Metric, samples: int, groups: bool, plus: bool) -> float:
    """Efron's .632 (1983), and Efron and Tibshirani's .632+ (1997)."""
    splits = list(_resamples(_units(trial, groups), samples, generator(trial.seed, "bootstrap")))
    sums, times = np.zeros((2, trial.n))
    for (_, test), said in zip(splits, trial.predict(splits), strict=True):
        sums[test] += _values(trial, metric, test, said)
        times[test] += 1
    sign, rows, fitted = -1 if metric.is_gain else 1, np.arange(trial.n), trial.fitted()
    left_out = sign * np.mean(sums[times > 0] / times[times > 0])
    apparent = sign * _values(trial, metric, rows, fitted).mean()
    estimate = apparent + _OUT_OF_BAG * (left_out - apparent)
    if plus:
        turns = min(trial.n, max(_MOST_PAIRS // trial.n, 1))
        shifts = (2 * np.arange(turns) + 1) * trial.n // (2 * turns)
        others = ((rows + shifts[:, None]) % trial.n).ravel()
        guessing = sign * _values(trial, metric, np.tile(rows, turns), fitted[:, others]).mean()
        if (gap := min(left_out, guessing) - apparent) > 0:
            overfit = (1 - _OUT_OF_BAG) * gap / (guessing - apparent)
            estimate += gap * _OUT_OF_BAG * overfit / (1 - overfit)
    return metric.shown(np.clip(sign * estimate, *metric.range))


def _resamples(unit: np.ndarray, samples: int, rng: np.random.Generator) -> Iterator[Split]:
    """A resample that leaves out nothing is drawn again."""
    units, rows = unit.max() + 1, np.arange(len(unit))
    while samples:
        copies = np.bincount(rng.integers(units, size=units), minlength=units)[unit]
        if not copies.all():
            yield Split(rows.repeat(copies), rows[copies == 0])
            samples -= 1


def _interval(
    trial: Trial, metric: Metric, method: str | None, level: float, quick: bool, groups: bool
) -> Interval:
    unit = _units(trial, groups)
    in_time = METHODS[method].in_time if method else trial.data.dependence.in_time
    dependence = Times(unit) if in_time else Dependence(unit)
    chosen = METHODS[method or dependence.usual_method]
    _need(unit, FOLDS if dependence.units < trial.n else 2 * FOLDS, chosen.title)
    if not chosen.suits(metric):
        raise InputError(f"{method} holds only for the error rate. Choose another estimator.")
    plan = Plan(dependence, trial.data.classes, trial.seed, quick)
    return chosen.interval(plan, trial.values(plan, chosen, metric), level)


def _own(path: str, params: Mapping[str, Any]) -> Estimator:
    """The function is given those of `_OFFERED` that it names, and its ``params``."""
    function = import_object(path)
    if not inspect.isfunction(function):
        raise InputError(f"{path} is not a function. Name one that takes {', '.join(_OFFERED)}.")
    named = inspect.signature(function).parameters
    check_keys(params, [name for name in named if name not in _OFFERED], f"The estimator {path}")

    def estimate(trial: Trial, metric: Metric) -> Interval:
        def score(train: Any, test: Any) -> float:
            rows = np.arange(trial.n)
            split = Split(np.sort(rows[train]), rows[test])
            if not all(map(len, split)):
                raise ValueError("score needs at least one training row and one test row")
            return _mean_over(trial, metric, [[split]])

        data, rng = trial.data, generator(trial.seed, "own estimator")
        given = (score, data.X.copy(), data.y.copy(), data.dependence.unit.copy(), rng)
        wanted = {name: value for name, value in zip(_OFFERED, given, strict=True) if name in named}
        try:
            found = np.array(function(**wanted, **params), float).ravel()
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"{path} failed: {type(error).__name__}: {error}. It may take "
                f"{', '.join(_OFFERED)} and its params, and must return numbers."
            ) from error
        if len(found) not in (1, 3) or not np.isfinite(found).all() or any(found[1:2] > found[2:]):
            raise InputError(
                f"{path} gave {found[:4].tolist()}. Return a finite estimate, or the three "
                "numbers estimate, low and high."
            )
        return Interval(*np.append(found, [math.nan] * 2)[:3])

    return estimate


def _mean_over(trial: Trial, metric: Metric, runs: Iterable[list[Split]]) -> float:
    """As in an assessment, the held-out predictions of a run are pooled and then scored."""
    runs, means = list(runs), []
    said = iter(trial.predict(split for run in runs for split in run))
    for run in runs:
        rows, predicted, fold, *_ = pooled([test for _, test in run], [next(said) for _ in run])
        means.append(metric.values(trial.data.target[rows], predicted, fold).mean())
    return metric.shown(float(np.mean(means)))


def _values(trial: Trial, metric: Metric, rows: np.ndarray, said: np.ndarray) -> np.ndarray:
    return metric.values(trial.data.target[rows], said)


def _units(trial: Trial, groups: bool) -> np.ndarray:
    unit = trial.data.dependence.unit if groups else np.arange(trial.n)
    _need(unit, 2, "a split")
    return unit


def _need(unit: np.ndarray, least: int, what: str) -> None:
    if (units := unit.max() + 1) < least:
        kind = "group" if units < len(unit) else "row"
        raise InputError(
            f"{what} needs {least} {kind}s, and the sample has {units}. Raise n_train or the "
            "number of groups, or choose another estimator."
        )


def _strata(trial: Trial, unit: np.ndarray, stratified: bool) -> np.ndarray:
    """Each unit's class. A regression has one stratum, and so have groups that mix classes."""
    strata = Plan(Dependence(unit), trial.data.classes).strata if stratified else None
    return np.zeros(unit.max() + 1) if strata is None else strata


def _without(unit: np.ndarray, units: np.ndarray) -> Split:
    return hold_out(np.bincount(units, minlength=len(unit))[unit] > 0, len(unit))


_POINTS: dict[str, Callable[..., float]] = {
    "resubstitution": _resubstitution,
    "holdout": _holdout,
    "kfold": _kfold,
    "loo": _loo,
    "bootstrap632": partial(_bootstrap, plus=False),
    "bootstrap632plus": partial(_bootstrap, plus=True),
}
