"""Problems that played no part in tuning the intervals. Each gives rows as in `populations`.

Those named Bates, Friedman and Chen are from the benchmark of Schulz-Kümpel and others (2025).
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import expit
from sklearn.datasets import load_digits

from foldwise.problems.population import Rows
from foldwise.problems.standard import friedman, in_time, uneven_groups, waveform
from foldwise.studies.coverage.populations import (
    SIZE_SLOPE,
    rows_after,
    sized_by,
    student_noise,
    times,
)

Generator = np.random.Generator


def _bates(features: int, classes: bool, n: int, rng: Generator) -> Rows:
    x = rng.normal(size=(n + rows_after(n), features))
    signal = x[:, :5].sum(axis=1)
    if classes:
        return Rows(x, 1 * (rng.random(len(x)) < expit(signal)))
    return Rows(x, signal + rng.normal(size=len(x)))


def _chen(n: int, rng: Generator) -> Rows:
    """Six factors, each seen through ten ever noisier features."""
    factors = rng.random((n + rows_after(n), 6))
    a, b, c = factors.T[:3]
    y = np.exp(4 * a) / 4 + 4 * expit(20 * (b - 0.5)) + 3 * c + rng.normal(0, 0.2, len(a))
    noise = rng.normal(0.3, 1, (len(a), 6, 10)) * (0.01 + 0.5 * np.arange(10) / 9)
    return Rows((factors[..., None] + noise).reshape(len(a), -1), y)


def _corner(n: int, rng: Generator) -> Rows:
    """About 5% of the rows are positive, most of them where two features are both high."""
    x = rng.normal(size=(n + rows_after(n), 4))
    return Rows(x, 1 * (rng.random(len(x)) < expit(4 * np.minimum(x[:, 0], x[:, 1]) - 4.3)))


def _with_noise(kind: str, n: int, rng: Generator) -> Rows:
    x, signal, _ = friedman(5, 0, rng, n + rows_after(n))
    if kind == "lognormal":
        return Rows(x, signal + 2 * rng.lognormal(0, 0.8, len(x)))
    return Rows(x, signal + 3 * student_noise(4, n, rng))


def _sites(n: int, rng: Generator) -> Rows:
    """Eight sites, each with its own level, slope and noise."""
    unit = uneven_groups(rng, n, 8)
    level, slope, noise = np.hstack(
        [rng.normal(size=(3, 8))[:, unit], rng.normal(size=(3, rows_after(n)))]
    )
    x = rng.normal(size=(len(level), 4))
    y = 0.7 * level + (1 + 0.4 * slope) * x[:, 0] + x[:, 1] * (x[:, 2] > 0)
    return Rows(x, y + np.exp(0.2 * noise) * rng.normal(size=len(x)), unit)


def _patients(n: int, rng: Generator) -> Rows:
    """The frailer of 40 patients have more visits, and more of those end badly."""
    frailty = rng.normal(size=40)
    unit = sized_by(frailty, n, rng)
    frailty = np.append(frailty[unit], rng.normal(SIZE_SLOPE, 1, rows_after(n)))
    x = rng.normal(size=(len(frailty), 5))
    x[:, 0] += frailty
    return Rows(x, 1 * (rng.random(len(x)) < expit(1.5 * frailty + x[:, 1] - 1.5)), unit)


def _slow_level(n: int, rng: Generator) -> Rows:
    """No feature shows the level, and noise hides it from a correlation at lag one."""
    z = rng.normal(size=(n + rows_after(n), 5))
    z[:n, :1] = in_time(z[:n, :1], 0.95)
    return Rows(z[:, 2:], 0.7 * z[:, 0] + z[:, 1] + z[:, 2] - np.abs(z[:, 3]))


def _own_past(n: int, rng: Generator) -> Rows:
    """A series is predicted from its last three values. The new rows are its long future."""
    series = in_time(rng.normal(size=(n + 2 * rows_after(n) + 3, 1)), 0.9)[:, 0]
    windows = np.lib.stride_tricks.sliding_window_view(series, 4)
    return Rows(windows[:, :3].copy(), windows[:, 3].copy())


def _step(classes: bool, n: int, rng: Generator) -> Rows:
    """One feature stops mattering after four fifths of the time."""
    x = rng.normal(size=(n + rows_after(n), 4))
    y = x[:, 0] + x[:, 1] * (times(n) < 0.8) + rng.normal(size=len(x))
    return Rows(x, 1 * (y > 0.5) if classes else y)


def _high_digits(n: int, rng: Generator) -> Rows:
    """Real: 5 to 9 against 0 to 4, from the sums of each row and column of pixels."""
    digits = load_digits()
    x = np.hstack([digits.images.mean(axis=1), digits.images.mean(axis=2)])
    order = rng.permutation(len(x))
    return Rows(x[order], 1 * (digits.target[order] > 4))


CONFIRMING: dict[str, Callable[[int, Generator], Rows]] = {
    "Bates 20, classes": partial(_bates, 20, True),
    "Bates 100, classes": partial(_bates, 100, True),
    "Bates 20, regression": partial(_bates, 20, False),
    "Bates 100, regression": partial(_bates, 100, False),
    "Friedman, regression": lambda n, rng: friedman(10, 1, rng, n + rows_after(n)),
    "Chen, regression": _chen,
    "waveform": lambda n, rng: waveform(21, rng, n + rows_after(n)),
    "rare corner": _corner,
    "high digits": _high_digits,
    "lognormal noise, regression": partial(_with_noise, "lognormal"),
    "t₄ noise, regression": partial(_with_noise, "t"),
    "8 sites, regression": _sites,
    "40 patients sized by outcome, classes": _patients,
    "slow level, regression": _slow_level,
    "own past, regression": _own_past,
    "step change, regression": partial(_step, False),
    "step change, classes": partial(_step, True),
}
