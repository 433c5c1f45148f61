"""Reading and checking the largest tables, beside ``pandas.read_csv`` on the same files."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import Row, print_table

# Each runs in a new process, so that its peak memory is its own.
_MEASURE = """
import resource, sys, time, pathlib, pandas
from foldwise.data.reading.table import Table
from foldwise.doubts.settle import settled_file
from foldwise.options import Options
path, start = pathlib.Path(sys.argv[1]), time.process_time()
{}
unit = 1 if sys.platform == "darwin" else 1024
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
print(time.process_time() - start, peak / 1e6)
"""
_OURS = "settled_file(Table(path), Options(), True)"


def measure(code: str, path: Path, rounds: int = 3) -> np.ndarray:
    """The median CPU seconds and peak megabytes."""
    command = [sys.executable, "-c", _MEASURE.format(code), str(path)]
    runs = [subprocess.check_output(command, text=True).split() for _ in range(rounds)]
    return np.median(np.array(runs, float), axis=0)


def compare(rows: int, columns: int, path: Path) -> Row:
    values = np.random.default_rng(0).normal(size=(rows, columns - 1)).round(4)
    labels = np.where(values[:, 0] + values[:, 1] > 0, "yes", "no")
    pd.DataFrame(values).add_prefix("x").assign(y=labels).to_csv(path, index=False)
    (ours, peak), (peer, _) = measure(_OURS, path), measure("pandas.read_csv(path)", path)
    name = f"{rows:,} × {columns:,}, {path.stat().st_size / 1e6:.0f} MB"
    return name, f"{ours:.1f} s, {peak:.0f} MB", f"{ours / peer:.1f} × read_csv ({peer:.2f} s)"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        shapes = (200_000, 50), (200, 20_000)
        print_table([compare(*shape, Path(folder, "table.csv")) for shape in shapes])
