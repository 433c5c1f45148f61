"""Start one job. Its rule names the log as an argument and describes the rest on standard input."""

import json
import os
import sys
from pathlib import Path


def main() -> int:
    # A checkout's package must win over an installed one, but other packages beside an installed
    # one must not win over those of a conda environment.
    parent = Path(os.environ["FOLDWISE_PACKAGE"]).parent
    sys.path.insert(0 if parent.name == "src" else len(sys.path), str(parent))
    from foldwise.pipeline.runner import run_job

    spec, files = map(json.loads, sys.stdin)
    return run_job(Path(__file__).parents[1] / "scripts", spec, files, Path(sys.argv[1]))


if __name__ == "__main__":
    sys.exit(main())
