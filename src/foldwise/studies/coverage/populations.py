"""The problems that the intervals' constants were tuned on.

Each gives a sample, followed by new rows on which its model is scored. New rows are independent, so
each stands for a new group, or for a time far from the sample. Under drift they are of the time
just after it.
"""

import re
from functools import cache

import numpy as np
from scipy.special import stdtrit
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits

from foldwise.problems.population import Rows
from foldwise.problems.standard import in_time, uneven_groups

_FEATURES = 6
_TABLES = {"breast cancer": load_breast_cancer, "diabetes": load_diabetes, "digits": load_digits}
# The new rows of a drifting series lie this far beyond its start, if its end is at 1.
_JUST_AFTER = 1.025


def tuning_rows(problem: str, n: int, rng: np.random.Generator) -> Rows:
    if problem in _TABLES:
        x, y = _table(problem)
        order = rng.permutation(len(y))
        return Rows(x[order], y[order])
    # The last column is the noise.
    z, unit = rng.normal(size=(n + rows_after(n), _FEATURES + 1)), None
    if found := re.match(r"AR ([\d.]+)", problem):
        z[:n] = in_time(z[:n], float(found[1]))
    if found := re.match(r"(\d+) groups", problem):
        groups = int(found[1])
        unit = uneven_groups(rng, n, groups)
        of_group, of_new = rng.normal(size=(groups, _FEATURES + 1)), rng.normal(size=z[n:].shape)
        if "sized" in problem:
            unit = sized_by(of_group[:, -1], n, rng)
            of_new[:, -1] += SIZE_SLOPE
        effects = np.vstack([of_group[unit], of_new])
        z = (z + effects) / np.sqrt(2)
        if problem.endswith("one class each"):
            return Rows(_features(z), 1 * (_signal(effects) + 1.5 * effects[:, -1] > 0), unit)
    return Rows(_features(z), _target(problem, z, n, rng), unit)


def rows_after(n: int) -> int:
    """How many new rows follow a sample of ``n``."""
    return max(10 * n, 4000)


def times(n: int) -> np.ndarray:
    """The time of each row of the sample, from 0 to 1, and then of the new rows."""
    return np.append(np.arange(n) / n, np.full(rows_after(n), _JUST_AFTER))


# A group's size is in proportion to exp(this × its normal effect). A row's group then has a normal
# effect with this mean.
SIZE_SLOPE = 0.6


def sized_by(effects: np.ndarray, n: int, rng: np.random.Generator) -> np.ndarray:
    """Each row's group. One that draws no row would not be seen, so it gets the smallest size."""
    shares = np.exp(SIZE_SLOPE * effects)
    sizes = 1 + rng.multinomial(n - len(effects), shares / shares.sum())
    return np.repeat(np.arange(len(effects)), sizes)


def student_noise(freedom: float, n: int, rng: np.random.Generator) -> np.ndarray:
    """Student's t noise, for the sample and the new rows.

    Drawn at random, even thousands of new rows would mostly lack the tail that makes the true
    squared error. So they get even quantiles, of which the outermost make up the exact variance.
    """
    new = stdtrit(freedom, (np.arange(rows_after(n)) + 0.5) / rows_after(n))
    lacking = len(new) * freedom / (freedom - 2) - new[1:-1] @ new[1:-1]
    new[[0, -1]] = np.sqrt(lacking / 2) * np.array([-1, 1])
    return np.append(rng.standard_t(freedom, n), new)


def _features(z: np.ndarray) -> np.ndarray:
    """Some are correlated, one is skewed, and one is bounded."""
    a, b, c, d, e, f, _ = z.T
    return np.column_stack([a, 0.5 * a + b, c, np.exp(d / 2), np.tanh(e), f + 0.5 * c])


def _signal(z: np.ndarray) -> np.ndarray:
    return z[:, 0] - 0.7 * z[:, 1] + 0.8 * np.sign(z[:, 2]) + 0.5 * z[:, 3] * z[:, 4]


def _target(problem: str, z: np.ndarray, n: int, rng: np.random.Generator) -> np.ndarray:
    if problem == "no signal":
        return np.arange(len(z)) % 2
    if problem == "heavy tails":
        return _signal(z) + student_noise(3, n, rng)
    latent = _signal(z) + 1.2 * z[:, -1]
    if problem.startswith("growing noise"):
        latent += 0.8 * times(n) * z[:, -1]
    if problem.startswith("turning signal"):
        latent += times(n) * (z[:, 1] - z[:, 0] + z[:, 5])
    if problem.endswith("regression"):
        return latent
    # 8% for the rare class; about 50, 30 and 20% for three.
    cuts = {"rare class": [2.8], "three classes": [0, 1.7]}.get(problem, [0])
    return np.digitize(latent, cuts)


@cache
def _table(name: str) -> tuple[np.ndarray, np.ndarray]:
    x, y = _TABLES[name](return_X_y=True)
    if name == "digits":  # Odd against even, at 4 × 4 pixels.
        x, y = x.reshape(-1, 4, 2, 4, 2).mean(axis=(2, 4)).reshape(-1, 16), y % 2
    x = x[:, :10] if name == "breast cancer" else x  # The ten means.
    return (x - x.mean(axis=0)) / x.std(axis=0), y
