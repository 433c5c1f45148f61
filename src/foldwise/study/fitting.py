"""Fit a learner to drawn samples, and measure its errors."""

from collections.abc import Iterable

import numpy as np

from foldwise.study.catalogue import TREE, Learner
from foldwise.study.samples import Samples
from foldwise.study.setting import Setting


def fit_samples(
    setting: Setting, chunks: Iterable[Samples], folds: int, learner: Learner = TREE, seed: int = 0
) -> dict[str, np.ndarray]:
    """A column for each measure, with a row for each experiment.

    ``seed`` fixes a learner's own randomness, and the fresh points that estimate a risk.
    """
    # numba and scikit-learn each take a second to import, and a job needs only one of them.
    if learner.is_tree:
        from foldwise.study.fit_trees import tree_fitter as fitter
    else:
        from foldwise.study.fit_estimators import estimator_fitter as fitter
    fit = fitter(setting, learner, folds, seed)
    parts = [
        {"experiment": samples.experiment, "e1_train": samples.e1_train, "e1_test": samples.e1_test}
        | fit(samples)
        for samples in chunks
    ]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
