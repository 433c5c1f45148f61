"""The exact slope of D1 on D2 for any learner under label noise, from its training side alone.

Given the training set, both test errors have known means and covariance. So with the risk R, the
disagreement d = (R − p)/(1 − 2p) with the oracle, and m test points,

    slope = (p(1 − p)(1 − 2 E d)/m + c) / (E[R(1 − R)]/m + v),

where c = Cov(e1A, e2A − R) and v = Var(e2A − R). The manuscript has the proof.
"""

from collections.abc import Iterable
from functools import partial

import numpy as np

from foldwise.experiments.procedure import Columns
from foldwise.experiments.summary import Moments

_PARTS = ("exact_slope", "test_slope", "training_slope", "test_weight")


def decompose(chunks: Iterable[Columns], p: float, n_test: int) -> dict[str, float]:
    """The slope at any test size, as a weighted mean of the test set's and the training set's.

    Each comes with its ``_mcse``. At p = 0.5 a risk says nothing of d, and they are NaN.
    """
    moments = Moments()
    for rows in chunks:
        oracle, risk = rows["e1_train"], rows["risk"]
        miss = rows["e2_train"] - risk
        moments.add(np.array([oracle, miss, oracle * miss, miss * miss, risk, risk * (1 - risk)]))
    values, errors = moments.estimate(partial(_parts, p=min(p, 1 - p), m=n_test))
    named = {f"{name}_mcse": float(error) for name, error in zip(_PARTS, errors, strict=True)}
    return dict(zip(_PARTS, map(float, values), strict=True)) | named


def _parts(means: np.ndarray, p: float, m: int) -> np.ndarray:
    oracle, miss, product, square, risk, noise = means
    shared = p * (1 - p) * (1 - 2 * (risk - p) / (1 - 2 * p or np.nan))
    c, v = product - oracle * miss, square - miss * miss
    return np.array(
        [(shared / m + c) / (noise / m + v), shared / noise, c / v, noise / (noise + m * v)]
    )
