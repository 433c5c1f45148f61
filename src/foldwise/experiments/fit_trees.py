"""The CV-pruned tree of each experiment."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from foldwise.experiments.procedure import Columns
from foldwise.experiments.risk import estimate_risk
from foldwise.experiments.samples import Samples, as_columns
from foldwise.experiments.setting import Setting
from foldwise.learners.catalogue import read_learner
from foldwise.problems.problem import make_problem
from foldwise.tree.batch import fit_batch


def fit(settings: Mapping[str, Any], chunks: Iterable[Columns]) -> Iterator[Columns]:
    setting, learner = Setting(**settings["setting"]), read_learner(settings["learner"])
    folds, seed = settings["folds"], settings["seed"]
    problem, fold_trees = make_problem(setting.spec, setting.p), "fold_trees" in settings
    for chunk in chunks:
        samples = Samples(**chunk)
        data = samples.x_train, samples.y_train, samples.x_test, samples.y_test
        fit = fit_batch(*data, folds=folds, fold_trees=fold_trees, **learner.params)
        boxes = fit.lower, fit.upper, fit.label
        if problem.oracle_risk is None:
            trees = zip(
                *(np.split(part, np.cumsum(fit.leaves)[:-1]) for part in boxes), strict=True
            )
            risk = as_columns(
                estimate_risk(partial(_predict, *tree), problem, setting, seed, experiment)
                for experiment, tree in zip(samples.experiment, trees, strict=True)
            )
        else:
            risk = {"risk": problem.risk_of_boxes(*boxes, fit.leaves)}
        rows = samples.oracle_errors() | {
            "e2_train": fit.cv_errors / setting.n_train,
            "e2_test": fit.test_errors / setting.n_test,
            "resubstitution": fit.train_errors / setting.n_train,
            **risk,
            "leaves": fit.leaves.astype(np.int64),
            "alpha": fit.alpha,
        }
        if fold_trees:
            rows["e2_test_folds"] = fit.fold_test_errors / (folds * setting.n_test)
        yield rows


def _predict(lower: np.ndarray, upper: np.ndarray, label: np.ndarray, x: np.ndarray) -> np.ndarray:
    ones = np.zeros(len(x), bool)
    for low, high in zip(lower[label == 1], upper[label == 1], strict=True):
        cut = np.isfinite(low) | np.isfinite(high)
        ones |= ((low[cut] < x[:, cut]) & (x[:, cut] <= high[cut])).all(axis=1)
    return ones
