"""Start one job. Its rule names the log as an argument and describes the rest on standard input."""

import gc
import json
import os
import signal
import sys
from pathlib import Path


def main() -> int:
    # Ctrl-C ends the job at once, even inside compiled code. The run removes its scratch files.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A checkout's package must win over an installed one, but other packages beside an installed
    # one must not win over those of a conda environment.
    parent = Path(os.environ["FOLDWISE_PACKAGE"]).parent
    sys.path.insert(0 if parent.name == "src" else len(sys.path), str(parent))
    from foldwise.pipeline.runner import run_job

    spec, files = sys.stdin.read().splitlines()
    scripts = Path(__file__).parents[1] / "scripts"
    status = run_job(scripts, spec, json.loads(files), Path(sys.argv[1]))
    # Spares the last collections, which walk every object of numba, pandas and matplotlib.
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(main())
