"""The tree paper's experiment as one call."""

import os
import warnings
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd
from joblib import Parallel, delayed, effective_n_jobs

from foldwise.entries import whole
from foldwise.errors import InputError
from foldwise.experiments.procedure import Procedure
from foldwise.experiments.setting import Setting
from foldwise.learners.catalogue import read_learner
from foldwise.problems.problem import is_binary, make_problem

_MOST_EXPERIMENTS = 100_000_000


def simulate(
    problem: Any,
    *,
    p: float = 0.1,
    n_train: int = 200,
    n_test: int = 200,
    experiments: int = 1000,
    seed: int = 0,
    first: int = 0,
    folds: int = 10,
    learner: Any = "tree",
    fold_trees: bool = False,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Draw a training and a test set, fit a learner tuned by CV, and measure it, many times.

    Parameters
    ----------
    problem : str, path or dict
        ``"rectangle"``, ``"circle"`` or ``"triangle"``: the shape in the unit square that separates
        the classes. Also ``"gaussians"``, the path of a Python file with ``sample`` and ``oracle``,
        or a dict with options, such as ``{"name": "circle", "noise_features": 8}``.
    p : float
        The probability that a label is flipped. For ``"gaussians"`` it is the Bayes risk.
    n_train, n_test : int
        The sizes of the two sets.
    experiments : int
        How many experiments to run.
    seed : int
        With the setting and its index, the seed fixes an experiment.
    first : int
        The index of the first experiment. ``first=17, experiments=1`` replays number 17.
    folds : int
        The folds of the cross-validation that prunes the tree, or picks from the learner's grid.
    learner : str, estimator or dict
        ``"tree"``, ``"svm"``, ``"mlp"``, ``"knn"``, ``"logistic"``, ``"forest"``, a scikit-learn
        estimator or its import path, or ``{"name": ..., "params": {...}, "grid": {...}}``.
        A ``GridSearchCV`` stands for its estimator and its grid.
    fold_trees : bool
        Whether to add ``e2_test_folds``. It needs the tree, and a problem with the labels 0 and 1.
    n_jobs : int, optional
        How many cores to use; -1 for all. Results do not depend on it.

    Returns
    -------
    pandas.DataFrame
        A row for each experiment, labelled by its index.

        - ``e1_train``, ``e1_test``: the oracle's error rates.
        - ``e2_train``: the learner's least CV error.
        - ``e2_test``, ``resubstitution``: the fitted model's error on the test and training sets.
        - ``risk``: its true risk, which is exact for the tree on a built-in problem.
        - ``leaves``, ``alpha``: the tree's size, and the penalty per leaf that CV chose.
          Both are NaN for other learners.
        - ``e2_test_folds``, if asked for: the least, over α, of the mean error on the test set of
          the trees that the folds grew. It chooses α on the test set, so it is optimistic.

        Where ``risk`` is estimated from fresh points, there are also ``risk_method``
        (``"estimated"``), ``risk_se`` and ``oracle_risk``. Learners other than the tree add
        ``choice``, the point of the grid that won, ``warnings``, a count, and ``first_warning``.
    """
    setting = Setting(problem, p, n_train, n_test)
    setting.check_folds(folds)
    first = whole("first", first, 0, _MOST_EXPERIMENTS)
    indices = range(first, first + whole("experiments", experiments, 1, _MOST_EXPERIMENTS))
    seed = whole("seed", seed, 0, 2**64 - 1)
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise InputError(f"n_jobs must be None, a number of cores or -1, not {n_jobs!r}.")
    chosen = read_learner(learner)
    if fold_trees and not (chosen.is_tree and is_binary(make_problem(setting.spec, setting.p))):
        raise InputError(
            "fold_trees needs learner='tree', and a problem with the labels 0 and 1. Leave it out."
        )
    procedure = setting.procedure(chosen, int(folds), seed, bool(fold_trees))
    jobs = min(effective_n_jobs(n_jobs), len(indices))
    # The tree's kernels release the GIL. Other code may not, or may not be safe on threads.
    threads = chosen.is_tree and not setting.spec.is_code
    parts = Parallel(jobs, prefer="threads" if threads else "processes")(
        delayed(_rows)(procedure, indices[job::jobs], Path.cwd()) for job in range(jobs)
    )
    rows = pd.concat(parts).sort_index()
    if "warnings" in rows and (count := rows["warnings"].sum()):
        example = rows["first_warning"][rows["warnings"] > 0].iloc[0]
        warnings.warn(f"The fits gave {count:,} warnings. The first: {example}", stacklevel=2)
    return rows


def _rows(procedure: Procedure, indices: range, folder: Path) -> pd.DataFrame:
    # A worker outlives its call, and a user's files are named from the caller's present folder.
    if Path.cwd() != folder:
        os.chdir(folder)
    return pd.DataFrame(procedure.fit(procedure.draw(indices))).set_index("experiment")
