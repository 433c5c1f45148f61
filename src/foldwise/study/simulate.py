"""The tree paper's experiment as one call."""

import pandas as pd

from foldwise.study.fitting import fit_samples
from foldwise.study.samples import draw_samples
from foldwise.study.setting import Setting, whole

_MOST_EXPERIMENTS = 100_000_000


def simulate(
    problem: str,
    *,
    p: float = 0.1,
    n_train: int = 200,
    n_test: int = 200,
    experiments: int = 1000,
    seed: int = 0,
    first: int = 0,
    folds: int = 10,
) -> pd.DataFrame:
    """Draw a training and a test set, fit a CV-pruned tree, and measure it, many times.

    Parameters
    ----------
    problem : {"rectangle", "circle", "triangle"}
        The shape in the unit square that separates the classes.
    p : float
        The probability that a label is flipped.
    n_train, n_test : int
        The sizes of the two sets.
    experiments : int
        How many experiments to run.
    seed : int
        With the setting and its index, the seed fixes an experiment.
    first : int
        The index of the first experiment. ``first=17, experiments=1`` replays number 17.
    folds : int
        The folds of the cross-validation that prunes the tree.

    Returns
    -------
    pandas.DataFrame
        A row for each experiment, labelled by its index.

        - ``e1_train``, ``e1_test``: the oracle's error rates.
        - ``e2_train``: the tree's least CV error.
        - ``e2_test``, ``resubstitution``: the pruned tree's error on the test and training sets.
        - ``risk``: the pruned tree's exact true risk.
        - ``leaves``, ``alpha``: its size, and the penalty per leaf that CV chose.
    """
    setting = Setting(problem, p, n_train, n_test)
    setting.check_folds(folds)
    first = whole("first", first, 0, _MOST_EXPERIMENTS)
    indices = range(first, first + whole("experiments", experiments, 1, _MOST_EXPERIMENTS))
    samples = draw_samples(setting, whole("seed", seed, 0, 2**64 - 1), indices)
    return pd.DataFrame(fit_samples(setting, samples, int(folds))).set_index("experiment")
