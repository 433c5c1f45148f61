"""A whole study of many quick fits, by ``foldwise run``, beside a plain scikit-learn script."""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import medians, print_table

ROWS, EXPERIMENTS = 30, 600
STUDY = {
    "problem": "linear",
    "n_train": ROWS,
    "learner": "sklearn.linear_model.Ridge",
    "estimator": "loo",
    "experiments": EXPERIMENTS,
}
LOOP = f"""
import numpy as np
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut

rng, misses = np.random.default_rng(0), []
for _ in range({EXPERIMENTS}):
    x = rng.normal(size=({ROWS} + 5000, 5))
    y = x.sum(axis=1) / 5**0.5 + rng.normal(size=len(x))
    losses = [
        (Ridge().fit(x[train], y[train]).predict(x[test]) - y[test]) ** 2
        for train, test in LeaveOneOut().split(x[:{ROWS}])
    ]
    said = Ridge().fit(x[:{ROWS}], y[:{ROWS}]).predict(x[{ROWS}:])
    misses.append(np.mean(losses) - np.mean((said - y[{ROWS}:]) ** 2))
print(np.mean(misses), np.std(misses))
"""


def run(*arguments: str) -> tuple[float, str]:
    """The CPU time of a new Python in a new folder, with all that it starts, and what it says."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text(json.dumps({"studies": {"loo": STUDY}}))
        said = subprocess.check_output(
            [sys.executable, *arguments],
            cwd=folder,
            env=os.environ | {"OMP_NUM_THREADS": "1"},
            stderr=subprocess.STDOUT,
            text=True,
        )
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, said


def main() -> None:
    build = "-m", "foldwise", "run", "studies"
    jobs = re.findall(r"of (\d+) jobs", run(*build)[1])[-1]
    time = medians(3, ours=lambda: run(*build)[0], loop=lambda: run("-c", LOOP)[0])
    ratio = f"{time['ours'] / time['loop']:.2f}×"
    print_table(
        [
            ("A plain loop, CPU time", f"{time['loop']:.1f} s", "1×"),
            (f"The study, in {jobs} jobs, CPU time", f"{time['ours']:.1f} s", ratio),
        ]
    )


if __name__ == "__main__":
    main()
