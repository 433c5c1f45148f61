"""One run at a time in a folder, and a clean start after one that was killed.

The run holds a ``flock``, which dies with its holder. Its jobs stage their outputs in a scratch
folder that only it creates, so once the next run has removed that, no orphan can publish.
"""

import fcntl
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from foldwise.errors import InputError
from foldwise.pipeline.receipts import RESULTS, reconcile

# The environment variable that names a run to its jobs.
RUN = "FOLDWISE_RUN"
_PARTIAL = RESULTS / ".partial"
_LOCK = RESULTS / ".lock"
# Long enough for a dry run to finish `tidy`.
_PATIENCE_SECONDS = 2


def claim() -> Path:
    """Take the folder until this process ends, and return the new run's scratch folder."""
    RESULTS.mkdir(exist_ok=True)
    lock = os.open(_LOCK, os.O_RDWR | os.O_CREAT, 0o666)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (held := _take(lock)) is False:
        if time.monotonic() > deadline:
            holder = _LOCK.read_text().strip() or "a process"
            raise InputError(
                f"Another run ({holder}) is building in {Path.cwd()}. "
                "Wait for it, stop it, or work in another folder."
            )
        time.sleep(0.1)
    # Where the file system has no flock, Snakemake's own lock is the guard, and stays.
    if held or not any(Path(".snakemake/locks").glob("*")):
        _recover()
    os.ftruncate(lock, 0)
    os.write(lock, f"process {os.getpid()} on {os.uname().nodename}\n".encode())
    os.environ[RUN] = os.urandom(8).hex()
    (_PARTIAL / os.environ[RUN]).mkdir(parents=True)
    return scratch_folder()


def tidy() -> None:
    """Let a dry run see what a real one would. It neither waits for the folder nor keeps it."""
    if RESULTS.is_dir():
        with suppress(OSError), _LOCK.open("a") as lock:
            if _take(lock.fileno()):
                _recover()


def scratch_folder() -> Path:
    """The scratch folder of the run that started this job."""
    folder = _PARTIAL / os.environ[RUN]
    if not folder.is_dir():
        raise InputError("The run that started this job is over, so the job is dropped.")
    return folder


def _take(lock: int) -> bool | None:
    """Whether the lock was free, or None if the file system cannot tell."""
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:
        return None
    return True


def _recover() -> None:
    for scratch in list(_PARTIAL.glob("*")):
        # One rename stops all orphans at once; removing file by file would race with them.
        shutil.rmtree(scratch.rename(_PARTIAL / os.urandom(8).hex()), ignore_errors=True)
    shutil.rmtree(".snakemake/locks", ignore_errors=True)
    reconcile()
