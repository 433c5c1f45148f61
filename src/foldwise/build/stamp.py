"""The input that tells Snakemake whether a job's results are out of date.

Every rule takes the same small file. For a job whose seals are good it is ``ancient``, and so
changes nothing. For any other it has just been rewritten, and is newer than the job's results.
"""

import atexit
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from foldwise.build.seals import WORK, checksum, fingerprint, is_working_file, read_seal

STAMP = WORK / "out-of-date"
_FAR_AHEAD = 10**9


class Stamp:
    """For a process that plans. A dry run, or a run beside a live one, may not write."""

    def __init__(self, may_write: bool) -> None:
        self.is_written = False
        if may_write:
            # The build will explain a folder that cannot be written, and a look needs no write.
            with suppress(OSError):
                WORK.mkdir(parents=True, exist_ok=True)
                # New bytes too: Snakemake skips a newer input whose checksum it has on record.
                self.is_written = bool(STAMP.write_text(os.urandom(8).hex()))
        self._renewed = STAMP if self.is_written else _private_stamp()

    def __call__(self, rule: Any, wildcards: Any) -> str:
        """The stamp for the job of ``rules.NAME`` with these wildcards."""
        outputs = list(_paths(rule.output, wildcards))
        # As in `never_raising`.
        with suppress(Exception):
            params = {name: _value(param, wildcards) for name, param in rule.params.items()}
            inputs = [files for name, files in rule.input.items() if name != "stamp"]
            wanted = fingerprint(params, _paths(inputs, wildcards))
            if all(_is_current(path, wanted) for path in outputs):
                return ancient(str(STAMP if STAMP.exists() else self._renewed))
        if self.is_written:
            self._predate(outputs)
        return str(self._renewed)

    def _predate(self, outputs: list[str]) -> None:
        """A result from a machine whose clock is ahead would pass for newer than the stamp."""
        limit = self._renewed.stat().st_mtime - 1
        for path in map(Path, outputs):
            if path.exists() and path.stat().st_mtime > limit:
                try:
                    os.utime(path, (limit, limit))
                except PermissionError:
                    path.unlink()  # Only a file's owner may set its time.


def never_raising(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """If an input function raises, Snakemake may take the results after it as they are.

    So it names no file instead. The job's params meet the same fault, and that stops the run.
    """

    def guarded(wildcards: Any) -> Any:
        with suppress(Exception):
            return function(wildcards)
        return []

    return guarded


def _private_stamp() -> Path:
    folder = tempfile.TemporaryDirectory(prefix="foldwise-")
    atexit.register(folder.cleanup)
    (path := Path(folder.name, STAMP.name)).touch()
    os.utime(path, (time.time() + _FAR_AHEAD,) * 2)
    return path


def _is_current(path: str, wanted: str) -> bool:
    seal, found = read_seal(path), checksum(path)
    if found is None:
        # Snakemake makes a working file again only if some job needs it.
        return is_working_file(path)
    if seal and seal.sha256 != found:
        print(f"{path} is damaged or was edited, so it is made again.", file=sys.stderr)
    return seal is not None and (seal.fingerprint, seal.sha256) == (wanted, found)


def _value(item: Any, wildcards: Any) -> Any:
    return item(wildcards) if callable(item) else item


def _paths(files: Any, wildcards: Any) -> Iterator[str]:
    for item in files:
        if isinstance(item, str):
            yield str.format(item, **wildcards)
        elif callable(item):
            found = item(wildcards)
            yield from map(str, [found] if isinstance(found, str) else found)
        else:
            yield from _paths(item, wildcards)
