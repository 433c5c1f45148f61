"""Run one job's script: log what it prints, and publish its outputs whole or not at all."""

import errno
import json
import os
import re
import runpy
import shutil
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from foldwise.errors import InputError
from foldwise.pipeline.code_hash import changed_since, code_hash
from foldwise.pipeline.folder import scratch_folder
from foldwise.pipeline.job import Job
from foldwise.pipeline.receipts import UNKNOWN, receipt_path, receipt_text

# How the last message of a failed job begins, on the terminal and in its log.
FAILURE = "foldwise: "


def run_job(scripts: Path, spec: str, files: dict[str, Any], log: Path) -> int:
    """Run the job that `foldwise.pipeline.rules.job` described, and return its exit status."""
    terminal = os.fdopen(os.dup(2), "w", buffering=1, errors="replace")
    name = json.loads(spec)["script"]

    def say(text: str) -> None:
        # A closed terminal is no reason to lose a result.
        with suppress(OSError):
            print(text, file=terminal)

    try:
        scratch = scratch_folder() / os.urandom(8).hex()
        _send_output_to(log)
        try:
            _run(scripts / f"{name}.py", spec, files, scratch, say)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
        with suppress(OSError):
            print(_usage(), flush=True)
    except Exception as error:
        message = failure_message(name, files["subject"], _cause(error), str(log))
        with suppress(InputError, OSError):
            scratch_folder()  # An orphan has nobody left to tell.
            say(message)
            trace = "" if isinstance(error, InputError) else traceback.format_exc()
            sys.stdout.flush()
            print(trace + message, file=sys.stderr)
        return 1
    return 0


def failure_message(name: str, subject: str, cause: str, log: str) -> str:
    return f"{FAILURE}{name} failed{f' for {subject}' if subject else ''}: {cause}\n  Log: {log}"


def _cause(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full. Free some space, and run the same command again."
    return f"{type(error).__name__}: {error}"


def _usage() -> str:
    """What a cluster user needs to know to set the job's resources."""
    # getrusage would count the memory of the process that this one was forked from.
    status = Path("/proc/self/status")
    peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    memory = f" and {int(peak[1]) // 1024} MB of memory" if peak else ""
    return f"Done, with {sum(os.times()[:4]):.1f} s of CPU{memory}."


def _send_output_to(log: Path) -> None:
    # An orphan of a killed run may still be writing to the old file.
    log.unlink(missing_ok=True)
    with log.open("w") as stream:
        for channel in (1, 2):
            os.dup2(stream.fileno(), channel)


def _run(
    script: Path, spec: str, files: dict[str, Any], scratch: Path, say: Callable[[str], None]
) -> None:
    described = json.loads(spec)
    targets = [target for group in files["output"].values() for target in group]
    staged = {target: scratch / str(i) / Path(target).name for i, target in enumerate(targets)}
    for folder in (scratch, *(path.parent for path in staged.values())):
        folder.mkdir()
    job = Job(
        described["settings"],
        {name: list(map(Path, group)) for name, group in files["input"].items()},
        {name: [staged[target] for target in group] for name, group in files["output"].items()},
        files["threads"],
        say,
    )
    runpy.run_path(str(script))["main"](job)

    # Code that was edited during the run is not the code that the spec names.
    started = (scratch.parent / "config.json").stat().st_mtime
    if changed_since(script, started) and code_hash(script) != described["code"]:
        spec = UNKNOWN
    _publish(staged, spec, [path for group in files["input"].values() for path in group], scratch)


def _publish(staged: dict[str, Path], spec: str, inputs: list[str], scratch: Path) -> None:
    """All that can fill the disk comes first, and then only renames."""
    receipts = {}
    for at, (target, path) in enumerate(staged.items()):
        if not path.exists():
            raise RuntimeError(f"the script did not write {target}")
        receipt = receipts[receipt_path(target)] = scratch / f"receipt{at}"
        receipt.write_text(receipt_text(spec, inputs, path))
        receipt_path(target).parent.mkdir(parents=True, exist_ok=True)
        Path(target).parent.mkdir(parents=True, exist_ok=True)
    for place, receipt in receipts.items():
        receipt.replace(place)
    for target, path in staged.items():
        path.replace(target)
