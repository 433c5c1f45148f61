"""An Optuna study's trials as candidates. They are known by their attributes, with no import."""

from collections.abc import Callable, Mapping
from itertools import takewhile
from typing import Any

from sklearn.base import clone

from foldwise.assessment.result import Comparison
from foldwise.errors import Doubt, InputError
from foldwise.notes import Note
from foldwise.options import MOST_CANDIDATES, Steering
from foldwise.wording import count

# No score has a say in what these try. A subclass may be another matter.
_BLIND_SAMPLERS = ("RandomSampler", "GridSampler", "QMCSampler", "BruteForceSampler")
# Optuna's default sampler draws so many trials at random before it looks at their scores.
_STARTUP = 10
_MOST_SHOWN = 6
_NESTED = "put the search inside an estimator's fit, and give that to foldwise.assess"


def are_trials(given: Any) -> bool:
    """Whether it is a study, or a list of trials."""
    if isinstance(given, list | tuple):
        return bool(given) and all(hasattr(x, "params") and hasattr(x, "state") for x in given)
    return hasattr(given, "get_trials") and hasattr(given, "sampler")


class Trials:
    """A study's trials. The complete ones are candidates; the first of equals stands for all."""

    def __init__(self, given: Any, describe: Callable[[Mapping[str, Any]], str]) -> None:
        self._study = None if isinstance(given, list | tuple) else given
        trials = given if self._study is None else given.get_trials(deepcopy=False)
        self._all = sorted(trials, key=lambda trial: trial.number)
        first: dict[str, Any] = {}
        for trial in self._all:
            if trial.state.name == "COMPLETE":
                first.setdefault(_setting(trial), trial)
        if not first:
            raise InputError("No trial is complete. Run study.optimize first, or see why it fails.")
        if len(first) > MOST_CANDIDATES:
            raise InputError(
                f"The trials have {len(first):,} settings, and the limit is {MOST_CANDIDATES:,}. "
                f"Give the first, study.trials[:{MOST_CANDIDATES}], and not the best; or {_NESTED}."
            )
        self._named = {_name(trial, describe): trial for trial in first.values()}
        numbers = [trial.number for trial in self._all]
        if len(set(numbers)) < len(numbers):
            raise InputError("Two trials have the same number. Give those of one study, once each.")
        if missing := numbers[-1] + 1 - len(numbers):
            raise Doubt(
                "missing_trials",
                f"The list lacks {count(missing, 'trial')} of its study. If their scores ruled "
                "them out, the correction would be too small. Give the whole study.",
            )

    def candidates(self, make: Any) -> dict[str, Any]:
        if not callable(make):
            raise InputError(
                "A study keeps its trials' parameters, and not their models. Add a function that "
                "makes one, such as make=lambda params: SVC(**params)."
            )
        found = {}
        for name, trial in self._named.items():
            try:
                # A copy, since set_params returns the same object for every trial.
                found[name] = model = clone(make(dict(trial.params)), safe=False)
            except Exception as error:
                raise InputError(
                    f"make failed for {name}, with {type(error).__name__}: {error}. It is given "
                    "the dict trial.params, and must return an estimator for every complete trial."
                ) from error
            if model is None:
                raise InputError(f"make returned None for {name}. Have it return an estimator.")
        return found

    def steering(self) -> Steering | None:
        """How scores steered the search, or None if they had no say in the candidates."""
        sampler = getattr(self._study, "sampler", None)
        kind = type(sampler)
        is_blind = kind.__module__.startswith("optuna.") and kind.__name__ in _BLIND_SAMPLERS
        startup = min(getattr(sampler, "_n_startup_trials", _STARTUP), _STARTUP)
        # After a pruned trial, those that are left were chosen by their scores.
        unchosen = takewhile(lambda trial: trial.state.name != "PRUNED", self._all)
        early = [trial.number for trial in unchosen if trial.state.name == "COMPLETE"]
        numbers = set(early if is_blind else early[:startup])
        blind = [name for name, trial in self._named.items() if trial.number in numbers]
        # Those that a pruner dropped had their chance to win, too.
        pruned = sum(trial.state.name == "PRUNED" for trial in self._all)
        steered = len(self._named) - len(blind) + pruned
        return Steering(blind, steered) if steered else None

    def notes(self, result: Comparison) -> list[Note]:
        found, title = [], result.answer.lead.title
        if steering := self.steering():
            text = (
                f"Earlier scores may have steered {count(steering.steered, 'trial')}, so the "
                "correction is larger, and may hide a real gain. To measure what the search "
                f"gains, {_NESTED}."
            )
            found.append(Note("steered", text))
        best = self._best()
        if best is not None and _setting(best) != _setting(self._named[result.winner]):
            text = (
                f"The study's own best is trial {best.number}. Here the trials were fitted again "
                f"on other folds and ranked by {title}, and trial "
                f"{self._named[result.winner].number} won. If the study went by another metric, "
                "pass it as metric=."
            )
            found.append(Note("other_winner", text))
        return found

    def _best(self) -> Any:
        """The study's best trial. A list of trials has none, nor a study of several objectives."""
        try:
            return getattr(self._study, "best_trial", None)
        except (RuntimeError, ValueError):
            return None


def _setting(trial: Any) -> str:
    """A trial's parameters as text, since 1 equals True, and a choice need not be hashable."""
    return repr(sorted(trial.params.items()))


def _name(trial: Any, describe: Callable[[Mapping[str, Any]], str]) -> str:
    shown = dict(list(trial.params.items())[:_MOST_SHOWN])
    more = len(trial.params) - len(shown)
    return f"trial {trial.number}: {describe(shown)}" + (f" and {more} more" if more else "")
