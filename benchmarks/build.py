"""The default build on two cores, in a fresh copy of the project: cold, and with nothing to do."""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.common import Row, medians, print_table, scikit_learn_experiment

PROJECT = Path(__file__).parents[1]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def build(project: Path, *command: str) -> float:
    """Run a module in the project's folder, and return the CPU time of all its processes."""
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(project.parent / "compiled")}
    environment["PYTHONPATH"] = str(project / "src")
    words, start = [sys.executable, "-m", *command, "--cores", "2"], children_seconds()
    run = subprocess.run(words, cwd=project, env=environment, capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"The build failed:\n{run.stderr[-4000:]}")
    return children_seconds() - start


def cold(project: Path) -> list[Row]:
    start = time.perf_counter()
    cpu = build(project, "snakemake")
    wall = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    unit = medians(5, unit=scikit_learn_experiment)["unit"]
    return [
        ("One `GridSearchCV` experiment", f"{1000 * unit:.3g} ms", "1×"),
        ("Cold build, wall time", f"{wall:.0f} s", f"{wall / unit:.0f}×"),
        ("Cold build, CPU time", f"{cpu:.0f} s", f"{cpu / unit:.0f}×"),
        ("Peak memory of any process", f"{megabytes:.0f} MB", ""),
    ]


def with_nothing_to_do(project: Path) -> list[Row]:
    """CPU times after a complete build, against Snakemake's on a workflow of one rule."""
    peer = project.with_name("peer")
    peer.mkdir()
    (peer / "Snakefile").write_text('rule one:\n    output: touch("done")\n')
    build(peer, "snakemake")
    runs = {
        "Snakemake on one rule": partial(build, peer, "snakemake"),
        "`snakemake`": partial(build, project, "snakemake"),
        "`foldwise run`": partial(build, project, "foldwise", "run"),
    }
    times = medians(5, **runs)
    unit = times["Snakemake on one rule"]
    return [
        (f"{name}, with nothing to do", f"{cpu:.2f} s", f"{cpu / unit:.2g}×")
        for name, cpu in times.items()
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        left_out = shutil.ignore_patterns(".*", "__pycache__", "results", "logs")
        project = shutil.copytree(PROJECT, Path(folder, "project"), ignore=left_out)
        print_table([*cold(project), *with_nothing_to_do(project)])


if __name__ == "__main__":
    main()
