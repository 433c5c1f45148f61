"""Reading large CSV files, beside ``pandas.read_csv`` on the same files."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import Row, print_table

# Each runs in a new process, so that its peak memory is its own.
_MEASURE = """
import pathlib, sys, time, pandas, psutil, threading
from foldwise.data.reading.grid import Request
from foldwise.data.reading.table import read_table
path, process, sizes = pathlib.Path(sys.argv[1]), psutil.Process(), []
def watch():
    while True:
        sizes.append(process.memory_info().rss)
        time.sleep(0.01)
threading.Thread(target=watch, daemon=True).start()
start = time.process_time()
{}
time.sleep(0.02)
print(time.process_time() - start, (max(sizes) - sizes[0]) / 1e6)
"""
_OURS = "table = read_table(path, Request()); [table.read(name) for name in table.names]"


def measure(code: str, path: Path, rounds: int = 7) -> np.ndarray:
    """The median CPU seconds, and megabytes at the peak beyond those at the start."""
    command = [sys.executable, "-c", _MEASURE.format(code), str(path)]
    runs = [subprocess.check_output(command, text=True).split() for _ in range(rounds)]
    return np.median(np.array(runs, float), axis=0)


def compare(rows: int, columns: int, path: Path) -> Row:
    values = np.random.default_rng(0).normal(size=(rows, columns - 1)).round(4)
    labels = np.where(values[:, 0] + values[:, 1] > 0, "yes", "no")
    frame = pd.DataFrame(values).add_prefix("x").assign(y=labels)
    frame.to_csv(path, index=False)
    (ours, peak), (peer, _) = measure(_OURS, path), measure("pandas.read_csv(path)", path)
    return (
        f"{rows:,} × {columns:,}, {path.stat().st_size / 1e6:.0f} MB",
        f"{ours:.1f} s, {ours / peer:.1f} × read_csv ({peer:.2f} s)",
        f"{peak:.0f} MB, {peak * 1e6 / frame.memory_usage(deep=True).sum():.1f} × the frame",
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        shapes = (200_000, 50), (2_000_000, 10), (200, 20_000)
        print_table([compare(*shape, Path(folder, "table.csv")) for shape in shapes])
