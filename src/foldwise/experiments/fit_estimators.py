"""Any scikit-learn estimator, treated as the tree is: the same folds pick from its grid."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn import config_context
from threadpoolctl import threadpool_limits

from foldwise.entries import listing
from foldwise.errors import InputError
from foldwise.experiments.procedure import Columns
from foldwise.experiments.risk import estimate_risk
from foldwise.experiments.samples import Samples, as_columns
from foldwise.experiments.setting import Setting
from foldwise.learners.catalogue import Learner, read_learner
from foldwise.learners.recognition import runner_of
from foldwise.learners.tuning import Grid
from foldwise.metrics.metric import SQUARED
from foldwise.problems.population import Rows
from foldwise.problems.problem import loss_of, make_problem
from foldwise.seeds import generator
from foldwise.splits.split import Split
from foldwise.wording import brief


def suited(learner: Learner, problem: Any) -> Learner:
    return replace(learner, regresses=loss_of(problem) is SQUARED)


def fit(settings: Mapping[str, Any], chunks: Iterable[Columns]) -> Iterator[Columns]:
    setting, learner = Setting(**settings["setting"]), read_learner(settings["learner"])
    folds, seed = settings["folds"], settings["seed"]
    problem = make_problem(setting.spec, setting.p)
    loss, grid = loss_of(problem).loss, Grid(suited(learner, problem), setting.n_train, folds)

    def measure(samples: Samples, at: int) -> dict[str, Any]:
        x, y, experiment = samples.x_train[at], samples.y_train[at], samples.experiment[at]
        grid.seed(int(generator(seed, setting.name, "learner", experiment).integers(2**31)))
        errors = grid.cv_errors(x, y)
        best = int(errors.argmin())
        predict = grid.fit(best, x, y)
        seen, known = np.concatenate([x, samples.x_test[at]]), list[np.ndarray]()

        def predict_with_seen(fresh: np.ndarray) -> np.ndarray:
            """In one call, since a function or a command fits a new model in each."""
            known.extend(np.split(predict(np.concatenate([seen, fresh])), [len(x), len(seen)]))
            return known[2]

        risk = estimate_risk(predict_with_seen, problem, setting, seed, experiment)
        return {
            "e2_train": errors[best] / setting.n_train,
            "e2_test": loss(samples.y_test[at], known[1]).mean(),
            "resubstitution": loss(y, known[0]).mean(),
            **risk,
            "leaves": np.nan,
            "alpha": np.nan,
            "choice": listing(grid.points[best]),
        }

    def watch(samples: Samples, at: int) -> dict[str, Any]:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                row = measure(samples, at)
            except Exception as error:
                index = samples.experiment[at]
                raise InputError(
                    f"{learner.label} failed in experiment {index} of {setting.name}: "
                    f"{type(error).__name__}: {error}\nNo experiment is dropped or drawn again, so "
                    "change the learner or the setting. To replay this one, call foldwise.simulate "
                    f"with seed={seed}, first={index}, experiments=1."
                ) from error
        return row | {"warnings": len(caught), "first_warning": brief(caught[0]) if caught else ""}

    for number, chunk in enumerate(chunks):
        samples = Samples(**chunk)
        if number == 0 and runner_of(learner):
            _check_unfitted(settings, samples, classes=loss_of(problem) is not SQUARED)
        # More threads slow such small fits, and would let the machine decide the last digits.
        # `candidates` has checked the parameters once and for all.
        with threadpool_limits(1), config_context(skip_parameter_validation=True):
            rows = as_columns(watch(samples, at) for at in range(len(samples.experiment)))
        yield samples.oracle_errors() | rows


def _check_unfitted(settings: Mapping[str, Any], samples: Samples, classes: bool) -> None:
    # Here, so that the jobs of estimators neither load the tree nor depend on its code.
    from foldwise.experiments.trial import as_data
    from foldwise.learners.making import as_foreign

    first, every = Rows(samples.x_train[0], samples.y_train[0]), np.arange(samples.y_train.shape[1])
    foreign = as_foreign(settings["learner"], settings["seed"], 1)
    assert foreign
    foreign.check_unfitted(as_data(first, len(every), classes), Split(every, every))
