"""From what a user calls a learner to one that can be assessed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sklearn.base import is_classifier, is_regressor
from sklearn.pipeline import Pipeline

from foldwise.errors import InputError
from foldwise.learners.assessed import Assessed
from foldwise.learners.assessed_tree import AssessedTree
from foldwise.learners.catalogue import OF_SURVIVAL, Learner, read_learner
from foldwise.learners.estimators import seeded, settled
from foldwise.learners.foreign import Commanded, Foreign
from foldwise.learners.recognition import runner_of
from foldwise.learners.survival import is_for_survival
from foldwise.learners.tuning import tuned_estimator
from foldwise.options import Options
from foldwise.tree.base import CVTree


def make_fitter(
    entry: Any, seed: int, n_jobs: int = 1, classes: bool = True, survival: bool = False
) -> Assessed:
    """From a model or a function, or from anything that a study's ``learner`` may be.

    ``classes`` says whether a name in the catalogue stands for its classifier, and ``survival``
    whether the target is the time to an event.
    """
    learner = None
    if foreign := as_foreign(entry, seed, n_jobs):
        return foreign
    if isinstance(entry, str | dict):
        learner = read_learner(entry)
        regresses = learner.is_named and not (classes or survival)
        learner = settled(replace(learner, regresses=regresses, survives=survival))
        name = str(entry.get("label", learner.label)) if isinstance(entry, dict) else entry
        estimator = tuned_estimator(learner, rows=2, seed=seed)
    elif isinstance(entry, type):
        name = entry.__name__
        raise InputError(f"{name} is a class, and not a scikit-learn estimator. Pass {name}().")
    elif not hasattr(entry, "__sklearn_tags__"):
        if callable(entry):
            raise InputError(
                "A function that is a learner needs three arguments: (X_train, y_train, X_test)."
            )
        what = "None" if entry is None else f"This {type(entry).__name__}"
        raise InputError(
            f"{what} is not a scikit-learn estimator. Pass one, such as LogisticRegression(), a "
            "name, such as 'tree', an object with fit and predict, or a function (X_train, "
            "y_train, X_test). For several, give foldwise.compare a dict of them."
        )
    else:
        estimator = seeded(entry, seed)
        name = type(estimator[-1] if isinstance(estimator, Pipeline) else estimator).__name__
    classifies = bool(is_classifier(estimator))
    is_plain = (classifies or is_regressor(estimator)) and not is_for_survival(estimator)
    if survival and is_plain:
        raise InputError(
            f"{name} cannot learn from censored times. Choose {', '.join(OF_SURVIVAL)}, or an "
            "estimator of scikit-survival."
        )
    if not survival and is_for_survival(estimator):
        raise InputError(
            f"{name} predicts the time to an event. Give each row's follow-up, beside the event."
        )
    if not (survival or is_plain):
        raise InputError(f"{name} is neither a classifier nor a regressor. Choose one.")
    kind = AssessedTree if isinstance(estimator, CVTree) else Assessed
    return kind(estimator, n_jobs, name=name, classifies=classifies, learner=learner, seed=seed)


def as_foreign(entry: Any, seed: int, n_jobs: int) -> Foreign | None:
    if isinstance(entry, Foreign):
        return entry
    is_described = isinstance(entry, str | dict)
    if isinstance(entry, type) or entry is None:
        return None
    learner = read_learner(entry) if is_described else Learner(entry)
    if (runner := runner_of(learner)) is None:
        return None
    name = entry if isinstance(entry, str) else runner.name
    if isinstance(entry, dict):
        name = str(entry.get("label", learner.label))
    kind = Commanded if learner.is_command else Foreign
    return kind(runner, n_jobs, name=name, learner=None, seed=seed)


def is_command(entry: Any) -> bool:
    return isinstance(entry, dict) and "command" in entry


def is_named(entry: Any) -> bool:
    return isinstance(entry, str | dict) and read_learner(entry).is_named


def task_of(entries: Sequence[Any], options: Options) -> bool | None:
    """Whether the target holds classes, if the task or a learner of only one kind says so."""
    if options.follow_up is not None:
        return None
    task, seed = options.task, options.seed
    kinds = {make_fitter(entry, seed).classifies for entry in entries if not is_named(entry)}
    kinds -= {None}
    if len(kinds) > 1:
        raise InputError("Classifiers and regressors cannot be compared. Choose one kind.")
    if task and kinds - {task == "classification"}:
        raise InputError(f"The task is {task}, which the learner does not do. Change one of them.")
    return task == "classification" if task else next(iter(kinds), None)


def make_fitters(
    entries: Sequence[Any], seed: int, n_jobs: int, classes: bool, survival: bool = False
) -> list[Assessed]:
    fitters = [make_fitter(entry, seed, n_jobs, classes, survival) for entry in entries]
    if len({fitter.name for fitter in fitters}) < len(fitters):
        raise InputError("A learner is named twice. Name each one once, or give each a label.")
    return fitters
