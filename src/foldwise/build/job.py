"""What surrounds every script: its log, a check of its inputs, and outputs whole or not at all."""

import errno
import os
import re
import shutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from foldwise.build.code import has_changed
from foldwise.build.failures import failure_message
from foldwise.build.lock import staging_folder
from foldwise.build.seals import (
    Seal,
    checksum,
    fingerprint,
    read_seal,
    seal_path,
    working_files_behind,
)
from foldwise.errors import InputError

_CURES = {
    errno.ENOSPC: "the disk is full. Free some space",
    errno.EDQUOT: "the disk is full. Free some space",
    errno.EFBIG: "it is past the limit on a file's size. Raise that (ulimit -f)",
}


class Job:
    """A script's view of its rule."""

    def __init__(self, snakemake: Any) -> None:
        self.settings = snakemake.params.get("settings")
        self.wildcards, self.threads = snakemake.wildcards, snakemake.threads
        # Scratch paths with the outputs' own file names, which move into place on success.
        self.outputs: list[Path] = []
        self._inputs = snakemake.input
        self._terminal = os.fdopen(os.dup(2), "w", buffering=1, errors="replace")

    @property
    def output(self) -> Path:
        return self.outputs[0]

    def input(self, name: str) -> Path:
        (path,) = self.inputs(name)
        return path

    def inputs(self, name: str) -> list[Path]:
        files = self._inputs[name]
        return [Path(files)] if isinstance(files, str) else list(map(Path, files))

    def say(self, text: str) -> None:
        """Write a line to the terminal. All that a script prints goes to its log."""
        # A closed terminal is no reason to lose a result.
        with suppress(OSError):
            print(text, file=self._terminal)


@contextmanager
def running(snakemake: Any) -> Iterator[Job]:
    job, log = Job(snakemake), Path(snakemake.log[0])
    try:
        with _staged(snakemake, log) as job.outputs:
            yield job
        with suppress(OSError):
            print(_usage(), flush=True)
    except Exception as error:
        is_plain = isinstance(error, InputError)
        cause = str(error) if is_plain else f"{type(error).__name__}: {error}"
        message = failure_message(snakemake.rule, dict(snakemake.wildcards.items()), cause, log)
        with suppress(InputError, OSError):
            staging_folder()  # An orphan has nobody left to tell.
            job.say(message)
            sys.stdout.flush()
            print(("" if is_plain else traceback.format_exc()) + message, file=sys.stderr)
        sys.exit(1)


@contextmanager
def _staged(snakemake: Any, log: Path) -> Iterator[list[Path]]:
    scratch = staging_folder() / os.urandom(8).hex()
    _send_output_to(log)
    inputs = [path for path in snakemake.input if path != snakemake.input.get("stamp")]
    _refuse_damaged(inputs)
    params = dict(snakemake.params.items())
    made_by = fingerprint(params, inputs)
    staged = {Path(to): scratch / str(at) / Path(to).name for at, to in enumerate(snakemake.output)}
    try:
        for folder in (scratch, *(path.parent for path in staged.values())):
            folder.mkdir()
        yield list(staged.values())
        if "code" in params and has_changed(params["code"]):
            raise InputError("its code or data were edited during the run. Run it again.")
        _publish(staged, made_by, working_files_behind(inputs))
    except OSError as error:
        if error.errno not in _CURES:
            raise
        begun = [to for to, path in staged.items() if path.exists()] or [*staged, log][:1]
        raise InputError(
            f"cannot write {begun[-1]}: {_CURES[error.errno]}, and run the same command again."
        ) from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _refuse_damaged(inputs: list[str]) -> None:
    for path in inputs:
        if (seal := read_seal(path)) and seal.sha256 != checksum(path):
            Path(path).unlink(missing_ok=True)
            raise InputError(f"{path} is damaged. Run the same command to make it again.")


def _publish(staged: dict[Path, Path], made_by: str, rests_on: list[str]) -> None:
    """All that can fill the disk comes first, and then only renames."""
    seals = {}
    for target, path in staged.items():
        if not path.exists():
            raise RuntimeError(f"the script did not write {target}")
        seal = seals[seal_path(target)] = path.with_name(".seal")
        seal.write_text(Seal(made_by, checksum(path), rests_on).text())
    for target in (*seals, *staged):
        target.parent.mkdir(parents=True, exist_ok=True)
    for target, path in (seals | staged).items():
        path.replace(target)


def _send_output_to(log: Path) -> None:
    # An orphan of a killed run may still be writing to the old file.
    log.unlink(missing_ok=True)
    with log.open("w") as stream:
        for channel in (1, 2):
            os.dup2(stream.fileno(), channel)


def _usage() -> str:
    """What a cluster user needs to know to set the job's resources."""
    # getrusage would count the memory of the process that this one was forked from.
    status = Path("/proc/self/status")
    peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    memory = f" and {int(peak[1]) // 1024} MB of memory" if peak else ""
    return f"Done, with {sum(os.times()[:4]):.1f} s of CPU{memory}."
