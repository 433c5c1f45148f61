"""Fit the CV-pruned tree to drawn samples, and measure its errors."""

from collections.abc import Iterable

import numpy as np

from foldwise.study.problems import make_problem
from foldwise.study.samples import Samples
from foldwise.study.setting import Setting
from foldwise.tree.batch import fit_batch


def fit_samples(setting: Setting, chunks: Iterable[Samples], folds: int) -> dict[str, np.ndarray]:
    """A column for each measure, with a row for each experiment."""
    problem = make_problem(setting)
    parts = []
    for samples in chunks:
        fit = fit_batch(
            samples.x_train, samples.y_train, samples.x_test, samples.y_test, folds=folds
        )
        parts.append(
            {
                "experiment": samples.experiment,
                "e1_train": samples.e1_train,
                "e1_test": samples.e1_test,
                "e2_train": fit.cv_errors / setting.n_train,
                "e2_test": fit.test_errors / setting.n_test,
                "resubstitution": fit.train_errors / setting.n_train,
                "risk": problem.risk_of_boxes(fit.lower, fit.upper, fit.label, fit.leaves),
                "leaves": fit.leaves.astype(np.int64),
                "alpha": fit.alpha,
            }
        )
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
