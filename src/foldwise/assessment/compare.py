"""`foldwise.compare`: the best of several learners, and an honest estimate for it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sklearn.base import clone
from sklearn.model_selection import (
    GridSearchCV,
    ParameterGrid,
    ParameterSampler,
    RandomizedSearchCV,
)

from foldwise.assessment.from_fits import assess_fits, prepared
from foldwise.assessment.isolation import isolated
from foldwise.assessment.result import Comparison
from foldwise.assessment.trials import Trials, are_trials
from foldwise.entries import from_keys, under
from foldwise.errors import InputError
from foldwise.metrics.catalogue import check_name
from foldwise.metrics.scorers import scorer_name
from foldwise.options import Options, check_candidates


@isolated()
def compare(
    candidates: Any,
    X: Any,
    y: Any,
    *,
    make: Callable[[dict[str, Any]], Any] | None = None,
    groups: Any = None,
    time: Any = None,
    weights: Any = None,
    by: Any = None,
    cv: Any = None,
    follow_up: Any = None,
    units: str | None = None,
    horizon: int | None = None,
    independent: bool = False,
    keep: Any = None,
    metric: Any = None,
    positive: Any = None,
    cost: Any = None,
    threshold: float | None = None,
    at: float | None = None,
    require: Any = None,
    task: str | None = None,
    method: str | None = None,
    level: float = 0.95,
    quick: bool = False,
    seed: int = 0,
    n_jobs: int = -1,
    cache: str | Path | None = None,
) -> Comparison:
    """Rank learners on the same folds, and estimate how well the winner will do on new rows.

    Parameters
    ----------
    candidates : dict, GridSearchCV, RandomizedSearchCV, or an Optuna study or list of trials
        Names with anything that `assess` takes as an estimator. Or a search, each of whose
        settings is then a candidate; its ``scoring`` is the default metric, and rows that
        its ``cv`` keeps together stay together. Give every candidate that you tried, or the
        correction is too small.
    make : callable
        For a study: from a trial's ``params`` to an unfitted estimator.
    X, y, groups, time, weights, by, cv, units, horizon, independent, keep, metric, positive
    follow_up, at, cost, threshold, require, task, method, level, quick, seed, n_jobs, cache
        As in `assess`. The first metric decides the ranking.

    Returns
    -------
    Comparison
        With ``table``, ``winner``, ``tied``, ``optimism`` and ``plot()``, and all that `assess`
        returns, for the winner and corrected for its having been picked.
    """
    options = from_keys(Options, locals() | {"group": groups, "weight": weights, "fold": cv})
    is_search, inner = isinstance(candidates, GridSearchCV | RandomizedSearchCV), None
    if is_search:
        inner = candidates.cv if cv is None else None
        if metric is None and cost is None:
            options = replace(options, metric=_scoring(candidates))
        candidates = _settings(candidates, seed)
    trials = Trials(candidates, _name) if are_trials(candidates) else None
    if trials:
        candidates, options = trials.candidates(make), replace(options, steering=trials.steering())
    elif make is not None:
        raise InputError("make is for an Optuna study or its trials. Give those, or leave it out.")
    if not isinstance(candidates, Mapping):
        raise InputError(
            "Give the candidates as a dict, such as {'tree': 'tree', 'mine': estimator}, or as a "
            "GridSearchCV, a RandomizedSearchCV or an Optuna study."
        )
    check_candidates(candidates)
    learners, data = prepared(list(candidates.values()), X, y, options, inner)
    names = map(str, candidates)
    named = [replace(learner, name=name) for name, learner in zip(names, learners, strict=True)]
    result = assess_fits(named, data, options, ranked=True, may_fail=is_search or bool(trials))
    assert isinstance(result, Comparison)
    return replace(result, notes=result.notes + trials.notes(result)) if trials else result


def _scoring(search: Any) -> list[Any]:
    """A search's metrics, and first the one that it picks by."""
    scoring = search.scoring or []
    if not isinstance(scoring, Mapping):
        listed = scoring if isinstance(scoring, list | tuple | set) else [scoring]
        scoring = {name: name for name in (sorted(listed) if isinstance(listed, set) else listed)}
    names = [scoring[key] for key in sorted(scoring, key=lambda key: key != search.refit)]
    with under("The search's scoring cannot be used, so pass metric="):
        for name in names:
            if not scorer_name(name):
                check_name(name)
    return names


def _settings(search: Any, seed: int) -> dict[str, Any]:
    found: dict[str, Any] = {}
    try:
        if isinstance(search, GridSearchCV):
            points = ParameterGrid(search.param_grid)
        else:
            state = seed % 2**32 if search.random_state is None else search.random_state
            points = ParameterSampler(search.param_distributions, search.n_iter, random_state=state)
        check_candidates(range(len(points)))
        for point in points:
            name = _name(point)
            if name in found:
                name += f" #{len(found) + 1}"
            found[name] = clone(search.estimator).set_params(**clone(point, safe=False))
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"Cannot list the search's candidates: {error}") from error
    return found


def _name(point: Mapping[str, Any]) -> str:
    """Such as ``C=10, gamma=0.1``. A pipeline's steps are named only where that is needed."""
    short = [key.rpartition("__")[2] for key in point]
    keys = short if len(set(short)) == len(short) else list(point)
    values = (f"{x:.6g}" if isinstance(x, float) else str(x) for x in point.values())
    name = ", ".join(map("{}={}".format, keys, values))
    return " ".join(name.split()) or "defaults"
