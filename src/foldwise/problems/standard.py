"""The standard problems of the literature on error estimators."""

from functools import partial

import numpy as np
from scipy.signal import lfilter
from scipy.special import ndtri

from foldwise.problems.population import Distribution, Rows
from foldwise.problems.spec import GROUPS, ProblemSpec

_CORRELATION = {"grouped": 0.5, "autocorrelated": 0.8}


def standard_problem(spec: ProblemSpec) -> Distribution:
    options, features = spec.options, spec.features
    noise, classes = options.get("noise", 1.0), options.get("classes", 0)
    if spec.name == "waveform":
        return Distribution(partial(waveform, features), classes=True)
    if spec.name == "friedman":
        return Distribution(partial(friedman, features, noise), classes=False)
    informative = features - options.get("noise_features", 0)
    correlation = options.get("correlation", _CORRELATION.get(spec.name))

    def sample(rng: np.random.Generator, n: int, kind: str = spec.name) -> Rows:
        """The signal has variance 1. Classes are equally likely ranges of the target."""
        z, groups = rng.standard_normal((n, features + 1)), None
        if kind == "autocorrelated":
            z = in_time(z, correlation)
        if kind == "grouped":
            groups = uneven_groups(rng, n, options.get("groups", GROUPS))
            shared = rng.standard_normal((groups[-1] + 1, features + 1))[groups]
            z = np.sqrt(1 - correlation) * z + np.sqrt(correlation) * shared
        y = z[:, :informative].sum(axis=1) / np.sqrt(informative) + noise * z[:, -1]
        if classes:
            y = np.digitize(y / np.hypot(1, noise), ndtri(np.arange(1, classes) / classes))
        return Rows(z[:, :-1], y, groups)

    timed = spec.name == "autocorrelated"
    return Distribution(sample, bool(classes), timed, partial(sample, kind="linear"))


def in_time(z: np.ndarray, correlation: float) -> np.ndarray:
    """Stationary AR(1) columns of unit variance, from independent normal ones."""
    steps = np.vstack([z[:1], z[1:] * np.sqrt(1 - correlation**2)])
    return lfilter([1], [1, -correlation], steps, axis=0)


def uneven_groups(rng: np.random.Generator, n: int, groups: int) -> np.ndarray:
    sizes = 1 + rng.multinomial(n - groups, rng.dirichlet(np.full(groups, 3)))
    return np.repeat(np.arange(groups), sizes)


def friedman(features: int, noise: float, rng: np.random.Generator, n: int) -> Rows:
    """Friedman's first problem (1991)."""
    x = rng.random((n, features))
    a, b, c, d, e = x.T[:5]
    signal = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    return Rows(x, signal + noise * rng.standard_normal(n))


def waveform(features: int, rng: np.random.Generator, n: int) -> Rows:
    """Breiman and others (1984): each class mixes two of three triangular waves."""
    waves = np.maximum(6 - abs(np.arange(1, 22) - np.c_[[11, 15, 7]]), 0)
    y, share = rng.integers(3, size=n), rng.random((n, 1))
    first, second = waves[np.array([[0, 0, 1], [1, 2, 2]])[:, y]]
    x = rng.standard_normal((n, features))
    x[:, :21] += share * first + (1 - share) * second
    return Rows(x, y)
