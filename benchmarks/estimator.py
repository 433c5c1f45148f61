"""The trees on 50,000 × 20: speed beside peers, threads, scaling, memory, compiling.

Name some of peers, rpart, events, scaling, memory, compiling and data to run only those.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

from benchmarks.common import Row, medians, print_table, rpart_seconds, seconds
from foldwise.tree.estimator import CVTreeClassifier, CVTreeRegressor
from foldwise.tree.survival import CVTreeSurvival

ROWS = 50_000

_FIRST_CALL = """
import time
from foldwise.tree.estimator import CVTreeClassifier
start = time.process_time()
CVTreeClassifier().fit([[0], [1], [2], [3]], [0, 0, 1, 1]).predict([[0]])
print(time.process_time() - start)
"""

# Linux's VmHWM is this process's own peak; getrusage would start from its parent's.
_ADDED_MEMORY = """
import pathlib, sys, numpy as np, foldwise
def kilobytes(name):
    return int(pathlib.Path("/proc/self/status").read_text().split(name)[1].split()[0])
x, y = np.load(sys.argv[1]), np.load(sys.argv[2])
kind = foldwise.CVTreeRegressor if y.dtype == float else foldwise.CVTreeClassifier
model = kind(n_jobs=int(sys.argv[3]), missing="surrogate" if np.isnan(x[:100]).any() else "side")
model.fit(x[:3000], y[:3000])
before = kilobytes("VmRSS:")
model.fit(x, y)
print(1024 * (kilobytes("VmHWM:") - before))
"""


def make_data(rows: int, classes: int = 2) -> tuple[np.ndarray, np.ndarray]:
    return make_classification(
        rows, 20, n_informative=8, n_classes=classes, flip_y=0.1, random_state=0
    )


def with_gaps(x: np.ndarray, share: float) -> np.ndarray:
    return np.where(np.random.default_rng(0).random(x.shape) < share, np.nan, x)


def numbers_of(x: np.ndarray) -> np.ndarray:
    noise = np.random.default_rng(1).normal(size=len(x))
    return x[:, 0] * x[:, 1] + np.sin(x[:, 2]) + x[:, 3] + noise


def events_of(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Counts, and times beside whether they ended in an event, which two thirds do."""
    rng, rate = np.random.default_rng(2), np.exp(np.clip(numbers_of(x) / 5, -3, 3))
    event, censoring = rng.exponential(1 / rate), rng.exponential(2, len(x))
    return 1.0 * rng.poisson(rate), np.c_[np.minimum(event, censoring), event < censoring]


def fit_seconds(x: np.ndarray, y: np.ndarray, **options: Any) -> float:
    kind: Any = CVTreeRegressor if y.dtype == float else CVTreeClassifier
    model = (CVTreeSurvival if y.ndim == 2 else kind)(**options)
    model.fit(x[:3000], y[:3000])  # Enough rows to compile what a large fit runs.
    return seconds(lambda: model.fit(x, y))


def in_new_process(code: str, *arguments: object, **variables: str) -> float:
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return float(subprocess.check_output(command, env={**os.environ, **variables}))


def beside_usual_choices(folder: Path) -> list[Row]:
    """What people would run instead. Neither finds the best pruning of the full tree."""
    import lightgbm  # Here, since only this part needs it.

    x, y = make_data(ROWS)
    np.column_stack([x, y]).tofile(folder / "cells")
    leaves = CVTreeClassifier().fit(x, y).n_leaves_
    one_tree = {"objective": "binary", "num_leaves": leaves, "num_threads": 1, "verbose": -1}
    took = medians(
        5,
        ours=lambda: fit_seconds(x, y),
        lightgbm=lambda: seconds(
            lambda: lightgbm.cv(one_tree, lightgbm.Dataset(x, y), 1, nfold=10)
        ),
        rpart=lambda: rpart_seconds("defaults", folder / "cells", ROWS),
    )
    names = {
        "ours": "`CVTreeClassifier`",
        "lightgbm": f"LightGBM's CV of one tree of {leaves} leaves",
        "rpart": "rpart with its defaults",
    }
    return [(names[key], f"{t:.2f} s", f"{t / took['ours']:.1f}×") for key, t in took.items()]


def beside_rpart(folder: Path) -> list[Row]:
    x, y = make_data(ROWS)
    tasks: dict[str, tuple[str, np.ndarray, np.ndarray, dict[str, Any]]] = {
        "Two classes, Gini": ("gini", x, y, {}),
        "Class weights 1 and 3": ("weights", x, y, {"class_weight": {1: 3}}),
        "Losses 1 and 5": ("loss", x, y, {"loss": [[0, 1], [5, 0]]}),
        "Entropy": ("entropy", x, y, {"criterion": "entropy"}),
        "Five classes": ("gini", *make_data(ROWS, classes=5), {}),
        "Surrogates, 10% missing": ("surrogates", with_gaps(x, 0.1), y, {"missing": "surrogate"}),
        "Regression": ("regression", x, numbers_of(x), {}),
    }
    return _ratios(tasks, folder)


def of_events(folder: Path) -> list[Row]:
    x = make_data(ROWS)[0]
    counts, followed = events_of(x)
    poisson = "poisson", x, counts, {"criterion": "poisson"}
    return _ratios({"Counts": poisson, "Survival": ("survival", x, followed, {})}, folder)


def _ratios(tasks: dict[str, Any], folder: Path) -> list[Row]:
    """rpart runs once, between our fits. It stops at depth 30, so ours is timed that way too."""
    rows = []
    for name, (task, inputs, target, options) in tasks.items():
        signed = target if target.ndim == 1 else target[:, 0] * (2 * target[:, 1] - 1)
        np.column_stack([inputs, signed]).tofile(folder / "cells")
        ours = partial(fit_seconds, inputs, target, **options)
        fits: dict[str, Any] = {"full": ours, "shallow": partial(ours, max_depth=30)}
        before = medians(1, **fits)
        rpart, after = rpart_seconds(task, folder / "cells", ROWS), medians(1, **fits)
        full, shallow = ((before[key] + after[key]) / 2 for key in fits)
        ratios = f"{rpart / full:.0f}×; {rpart / shallow:.0f}× to depth 30"
        rows.append((name, f"{full:.2f} s; rpart {rpart:.1f} s", ratios))
    return rows


def scaling(folder: Path) -> list[Row]:
    x, y = make_data(ROWS)
    large = make_data(10 * ROWS)
    one, two = CVTreeClassifier().fit(x, y), CVTreeClassifier(n_jobs=2).fit(x, y)
    if one.rules() != two.rules() or not one.cv_curve_.equals(two.cv_curve_):
        sys.exit("Two threads gave another result than one.")
    took = medians(
        3,
        ours=lambda: fit_seconds(x, y),
        plain=lambda: seconds(lambda: DecisionTreeClassifier(random_state=0).fit(x, y)),
        large=lambda: fit_seconds(*large),
    ) | medians(
        5,
        one=lambda: seconds(lambda: one.fit(x, y), time.perf_counter),
        two=lambda: seconds(lambda: two.fit(x, y), time.perf_counter),
    )
    plain, growth = (took[name] / took["ours"] for name in ("plain", "large"))
    gain = took["one"] / took["two"]
    shown = {name: f"{value:.3g} s" for name, value in took.items()}
    return [
        ("Fit with 10-fold CV, one core", shown["ours"], "1×"),
        ("One scikit-learn tree, no CV", shown["plain"], f"{plain:.1f}×"),
        ("`n_jobs=2`, wall time", shown["two"], f"{gain:.2f}× faster"),
        ("Ten times the rows", shown["large"], f"{growth:.1f}×"),
    ]


def other_data(folder: Path) -> list[Row]:
    x, y = make_data(ROWS)
    weights = np.random.default_rng(0).random(ROWS)
    cases = {
        "5% of the values missing": lambda: fit_seconds(with_gaps(x, 0.05), y),
        "A weight for each row": lambda: seconds(lambda: CVTreeClassifier().fit(x, y, weights)),
        "Whole parts as categories": lambda: fit_seconds(x // 1, y, categorical_features=range(20)),
        "1,000 rows": lambda: fit_seconds(x[:1000], y[:1000]),
    }
    return [(name, f"{took:.3g} s", "") for name, took in medians(3, **cases).items()]


def memory(folder: Path) -> list[Row]:
    x, y = make_data(10 * ROWS)
    rows = []
    for name, inputs, target, threads in (
        ("two classes", x, y, 1),
        ("two classes, `n_jobs=2`", x, y, 2),
        ("surrogates", with_gaps(x, 0.1), y, 1),
        ("regression", x, numbers_of(x), 1),
    ):
        np.save(folder / "x.npy", inputs)
        np.save(folder / "y.npy", target)
        added = in_new_process(_ADDED_MEMORY, folder / "x.npy", folder / "y.npy", threads)
        size = f"{added / 1e6:.0f} MB", f"{added / x.nbytes:.1f}× the data"
        rows.append((f"Memory added at 500,000 rows: {name}", *size))
    return rows


def first_calls(folder: Path) -> list[Row]:
    return [
        (name, f"{in_new_process(_FIRST_CALL, NUMBA_CACHE_DIR=str(folder)):.2g} s", "")
        for name in ("First fit ever, compiling", "First fit of a later process")
    ]


def main() -> None:
    parts = {
        "peers": beside_usual_choices,
        "rpart": beside_rpart,
        "events": of_events,
        "scaling": scaling,
        "memory": memory,
        "compiling": first_calls,
        "data": other_data,
    }
    with tempfile.TemporaryDirectory() as name:
        print_table([row for part in sys.argv[1:] or parts for row in parts[part](Path(name))])


if __name__ == "__main__":
    main()
