"""`CVTreeClassifier` on 50,000 × 20: speed beside peers, threads, scaling, memory, compiling."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

from benchmarks.common import Row, at_least, at_most, medians, print_table, rpart_seconds, seconds
from foldwise.tree.estimator import CVTreeClassifier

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
import pathlib, sys, numpy as np
from foldwise.tree.estimator import CVTreeClassifier
def kilobytes(name):
    return int(pathlib.Path("/proc/self/status").read_text().split(name)[1].split()[0])
x, y = np.load(sys.argv[1]), np.load(sys.argv[2])
CVTreeClassifier().fit(x[:100], y[:100])
before = kilobytes("VmRSS:")
CVTreeClassifier(n_jobs=int(sys.argv[3])).fit(x, y)
print(1024 * (kilobytes("VmHWM:") - before))
"""


def make_data(rows: int, classes: int = 2) -> tuple[np.ndarray, np.ndarray]:
    return make_classification(
        rows, 20, n_informative=8, n_classes=classes, flip_y=0.1, random_state=0
    )


def fit_seconds(x: np.ndarray, y: np.ndarray, **options: Any) -> float:
    return seconds(lambda: CVTreeClassifier(**options).fit(x, y))


def in_new_process(code: str, *arguments: object, **variables: str) -> float:
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return float(subprocess.check_output(command, env={**os.environ, **variables}))


def speed(folder: Path) -> list[Row]:
    x, y = make_data(ROWS)
    large = make_data(10 * ROWS)
    np.column_stack([x, y]).tofile(folder / "cells")
    one, two = CVTreeClassifier().fit(x, y), CVTreeClassifier(n_jobs=2).fit(x, y)
    if one.rules() != two.rules() or not one.cv_curve_.equals(two.cv_curve_):
        sys.exit("Two threads gave another result than one.")
    took = medians(
        3,
        ours=lambda: fit_seconds(x, y),
        rpart=lambda: rpart_seconds("fit", folder / "cells", ROWS),
        plain=lambda: seconds(lambda: DecisionTreeClassifier(random_state=0).fit(x, y)),
        large=lambda: fit_seconds(*large),
    ) | medians(
        5,
        one=lambda: seconds(lambda: one.fit(x, y), time.perf_counter),
        two=lambda: seconds(lambda: two.fit(x, y), time.perf_counter),
    )
    rpart, plain, growth = (took[name] / took["ours"] for name in ("rpart", "plain", "large"))
    gain = took["one"] / took["two"]
    shown = {name: f"{value:.3g} s" for name, value in took.items()}
    return [
        ("Fit with 10-fold CV, one core", shown["ours"], "1×", ""),
        ("rpart with 10-fold CV", shown["rpart"], f"{rpart:.1f}×", at_least(rpart, 5)),
        ("One scikit-learn tree, no CV", shown["plain"], f"{plain:.1f}×", ""),
        ("`n_jobs=2`, wall time", shown["two"], f"{gain:.2f}× faster", at_least(gain, 1.5)),
        ("Ten times the rows", shown["large"], f"{growth:.1f}×", at_most(growth, 25)),
    ]


def other_data() -> list[Row]:
    x, y = make_data(ROWS)
    five = make_data(ROWS, classes=5)
    holes = np.where(np.random.default_rng(0).random(x.shape) < 0.05, np.nan, x)
    cases = {
        "Entropy": lambda: fit_seconds(x, y, criterion="entropy"),
        "Balanced class weights": lambda: fit_seconds(x, y, class_weight="balanced"),
        "5% of the values missing": lambda: fit_seconds(holes, y),
        "Whole parts as categories": lambda: fit_seconds(x // 1, y, categorical_features=range(20)),
        "Five classes": lambda: fit_seconds(*five),
        "1,000 rows": lambda: fit_seconds(x[:1000], y[:1000]),
    }
    return [(name, f"{took:.3g} s", "", "") for name, took in medians(3, **cases).items()]


def memory(folder: Path) -> list[Row]:
    x, y = make_data(10 * ROWS)
    np.save(folder / "x.npy", x)
    np.save(folder / "y.npy", y)
    rows = []
    for threads in (1, 2):
        added = in_new_process(_ADDED_MEMORY, folder / "x.npy", folder / "y.npy", threads)
        name, ratio = f"Memory added at ten times the rows, `n_jobs={threads}`", added / x.nbytes
        rows.append((name, f"{added / 1e6:.0f} MB", f"{ratio:.1f}× the data", at_most(ratio, 5)))
    return rows


def first_calls(folder: Path) -> list[Row]:
    return [
        (name, f"{in_new_process(_FIRST_CALL, NUMBA_CACHE_DIR=str(folder)):.2g} s", "", "")
        for name in ("First fit ever, compiling", "First fit of a later process")
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print_table([*speed(folder), *memory(folder), *first_calls(folder), *other_data()])


if __name__ == "__main__":
    main()
