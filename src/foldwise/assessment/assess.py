"""`foldwise.assess`: the CV error of any scikit-learn learner, with honest intervals."""

from typing import Any

from foldwise.assessment.arrays import from_arrays
from foldwise.assessment.learners import make_learner
from foldwise.assessment.result import Assessment
from foldwise.assessment.run import run
from foldwise.assessment.settings import Settings


def assess(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    groups: Any = None,
    level: float = 0.95,
    quick: bool = False,
    seed: int = 0,
    n_jobs: int = -1,
) -> Assessment:
    """Estimate the error that the estimator, fitted to all of X and y, will make on new rows.

    The loss is 0-1 for a classifier and squared for a regressor. Rows with no target are left
    out. All else that the data checks find is only reported: X is used as it is.

    Parameters
    ----------
    estimator : scikit-learn classifier or regressor, or str
        It is cloned for each fit, so put all encoding, imputing and tuning inside it.
        A string is a learner of ``foldwise assess --learner``, which does those itself.
    X, y : array-like
        Whatever the estimator takes, and one target for each row.
    groups : array-like, optional
        Rows of one group, such as a patient's visits or copies of a row, stay in one fold.
    level : float, default=0.95
        The confidence level of every interval.
    quick : bool, default=False
        Make about a third of the fits, for noisier intervals.
    seed : int, default=0
        Shuffles the splits, and fills each ``random_state`` that is None.
    n_jobs : int, default=-1
        The cores to use; -1 for all. Results do not depend on it.

    Returns
    -------
    Assessment
        With ``error``, ``interval``, ``warnings`` and ``to_dict()``.
    """
    settings = Settings(level, quick, seed, n_jobs)
    learner = make_learner(estimator, seed)
    return run([learner], from_arrays(X, y, groups, learner.classifies), settings)
