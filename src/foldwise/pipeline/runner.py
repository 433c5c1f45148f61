"""Run one job's script: log what it prints, and publish its outputs whole or not at all."""

import os
import runpy
import shutil
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from foldwise.errors import InputError
from foldwise.pipeline.job import Job

SCRATCH = Path("results/.partial")


def run_job(scripts: Path, spec: dict[str, Any], files: dict[str, Any], log: Path) -> int:
    """Run the job that `foldwise.pipeline.rules.job` described, and return its exit status."""
    terminal = os.fdopen(os.dup(2), "w", buffering=1, errors="replace")

    def say(text: str) -> None:
        print(text, file=terminal)

    try:
        with log.open("w") as stream:
            for channel in (1, 2):
                os.dup2(stream.fileno(), channel)
        _run(scripts / f"{spec['script']}.py", spec["settings"], files, say)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        expected = isinstance(error, InputError | OSError)
        cause = str(error) if expected else f"{type(error).__name__}: {error}"
        subject = f" for {files['subject']}" if files["subject"] else ""
        say(f"foldwise: {spec['script']} failed{subject}: {cause}\n  Log: {log}")
        print(cause if isinstance(error, InputError) else traceback.format_exc(), file=sys.stderr)
        return 1
    return 0


def _run(
    script: Path, settings: dict[str, Any], files: dict[str, Any], say: Callable[[str], None]
) -> None:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=SCRATCH))
    try:
        targets = [target for group in files["output"].values() for target in group]
        staged = {target: scratch / str(i) / Path(target).name for i, target in enumerate(targets)}
        for path in staged.values():
            path.parent.mkdir()
        job = Job(
            settings,
            {name: list(map(Path, group)) for name, group in files["input"].items()},
            {name: [staged[target] for target in group] for name, group in files["output"].items()},
            files["threads"],
            say,
        )
        runpy.run_path(str(script))["main"](job)
        for target, path in staged.items():
            path.replace(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
