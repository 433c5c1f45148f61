"""One build at a time in a folder, and a clean start after one that was killed.

The build holds a ``flock``, which dies with it. Some cluster file systems grant one on every
node, so the lock file also names its host, and is touched for as long as the build lives. Jobs
stage their outputs in the build's own folder: once the next build has removed that, no orphan
can publish.
"""

import fcntl
import os
import shutil
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path

from foldwise.build.seals import Results
from foldwise.errors import InputError

# The environment variable that names a build to its jobs.
RUN = "FOLDWISE_RUN"
_BEAT_SECONDS, _SILENT_SECONDS = 10, 60
# Long enough for another process to finish looking at the lock.
_PATIENCE_SECONDS = 1


class Lock:
    """Made before a build is planned, so that it can tell whether another came in between."""

    def __init__(self, results: Results) -> None:
        self._results, self._path = results, results.root / ".lock"
        self._seen, self.holder = "", ""
        with suppress(OSError), self._path.open("rb") as file:
            self._seen, self.holder = _look(file.fileno(), fcntl.LOCK_SH)

    def claim(self) -> Path:
        """Take the folder until `release`, and return the folder in which jobs stage outputs."""
        partial = self._results.work / "partial"
        with self._results.writing():
            self._file = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666)
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while (found := _look(self._file, fcntl.LOCK_EX))[1] and time.monotonic() < deadline:
                time.sleep(0.1)
            if found[1] or self.holder or found[0] != self._seen:
                os.close(self._file)
                who = found[1] or self.holder or "which has just ended"
                raise InputError(
                    f"Another run ({who}) is building in {Path.cwd()}. Wait for it, stop it, or "
                    "work in another folder. One that died on another host counts for a minute."
                )
            os.environ[RUN] = os.urandom(8).hex()
            self._write(f"process {os.getpid()} on {socket.gethostname()}")
            for old in list(partial.glob("*")):
                # One rename stops all orphans at once; removing file by file would race with them.
                shutil.rmtree(old.rename(partial / os.urandom(8).hex()), ignore_errors=True)
            (partial / os.environ[RUN]).mkdir(parents=True)
        threading.Thread(target=self._beat, daemon=True).start()
        return staging_folder(self._results)

    def release(self) -> None:
        with suppress(OSError):
            if os.environ[RUN] in os.pread(self._file, 1000, 0).decode(errors="replace"):
                self._write("")

    def _write(self, holder: str) -> None:
        text = f"{holder}\n{os.environ[RUN]}\n".encode()
        os.pwrite(self._file, text, 0)
        os.ftruncate(self._file, len(text))

    def _beat(self) -> None:
        while True:
            time.sleep(_BEAT_SECONDS)
            with suppress(OSError):
                os.utime(self._file)


def staging_folder(results: Results) -> Path:
    """Where a job writes. In a user's own workflow, Snakemake's lock is the guard instead."""
    partial = results.work / "partial"
    if RUN not in os.environ:
        partial.mkdir(parents=True, exist_ok=True)
        return partial
    if not (folder := partial / os.environ[RUN]).is_dir():
        raise InputError("The run that started this job is over, so the job is dropped.")
    return folder


def _look(lock: int, mode: int) -> tuple[str, str]:
    """Try the lock. Return the file's text, and the live build that holds it, if there is one."""
    text = os.pread(lock, 1000, 0).decode(errors="replace")
    holder = text.partition("\n")[0]
    try:
        fcntl.flock(lock, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return text, holder or "a process"
    except OSError:
        is_settled = False  # The file system has no flock.
    else:
        is_settled = holder.endswith(f" on {socket.gethostname()}")
    is_alive = not is_settled and time.time() - os.fstat(lock).st_mtime < _SILENT_SECONDS
    return text, holder if is_alive else ""
