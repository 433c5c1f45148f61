"""What surrounds every script: its log, a check of its inputs, and outputs whole or not at all."""

import errno
import json
import os
import re
import shutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from pkgutil import resolve_name
from types import SimpleNamespace
from typing import Any

from foldwise.build.lock import staging_folder
from foldwise.build.recording import Recording
from foldwise.build.seals import Results, Seal
from foldwise.entries import listed
from foldwise.errors import InputError
from foldwise.output.failures import failure_message
from foldwise.used import Used, checksum, edited

# Inputs that only order the jobs.
_UNREAD = ("why", "after", "engine")
_CURES = {
    errno.ENOSPC: "the disk is full. Free some space",
    errno.EDQUOT: "the disk is full. Free some space",
    errno.EFBIG: "it is past the limit on a file's size. Raise that (ulimit -f)",
}


class Job:
    """A script's view of its rule. ``plan`` is the rule's param ``job``."""

    def __init__(self, snakemake: Any, recording: Recording) -> None:
        self.plan, self.threads = snakemake.params.job, snakemake.threads
        self.results, self.settings = Results(self.plan["results"]), self.plan.get("settings", {})
        self.inputs: dict[str, Any] = {
            name: Path(files) if isinstance(files, str) else list(map(Path, files))
            for name, files in snakemake.input.items()
            if name not in _UNREAD
        }
        # Scratch paths with the outputs' own file names, which move into place on success.
        self.outputs: list[Path] = []
        # What it has used so far, and what the fits of earlier jobs did, if it reads any.
        self.used, self.inherited = recording.so_far, list[Used]()
        self._terminal = os.fdopen(os.dup(2), "w", buffering=1, errors="replace")

    def call(self, *arguments: Any) -> Any:
        """The step's function, with its inputs and settings as keywords."""
        inputs = {name: files for name, files in self.inputs.items() if name != "batches"}
        return resolve_name(self.plan["function"])(*arguments, **inputs, **self.settings)

    def say(self, text: str) -> None:
        """Write a line to the terminal. All that a script prints goes to its log."""
        # A closed terminal is no reason to lose a result.
        with suppress(OSError):
            print(text, file=self._terminal)


def from_words(rule: str, output: str, log: str, threads: str) -> SimpleNamespace:
    """A fit's job as Snakemake would give it to a script. Read here, its plan is no input."""
    plan = json.loads(Path(output).with_name("plan.json").read_bytes())
    return SimpleNamespace(
        rule=rule,
        params=SimpleNamespace(job=plan),
        wildcards={"split": f"{Path(output).name} of {len(plan['splits'])}"},
        input={},
        output=[output],
        log=[log],
        threads=int(threads),
    )


@contextmanager
def running(recording: Recording, snakemake: Any) -> Iterator[Job]:
    job, log = Job(snakemake, recording), Path(snakemake.log[0])
    try:
        with _staged(job, recording, snakemake) as job.outputs:
            yield job
        with suppress(OSError):
            print(_usage(), flush=True)
    except Exception as error:
        is_plain = isinstance(error, InputError)
        cause = str(error) if is_plain else f"{type(error).__name__}: {error}"
        message = failure_message(snakemake.rule, dict(snakemake.wildcards.items()), cause, log)
        with suppress(InputError, OSError):
            staging_folder(job.results)  # An orphan has nobody left to tell.
            job.say(message)
            sys.stdout.flush()
            print(("" if is_plain else traceback.format_exc()) + message, file=sys.stderr)
        sys.exit(1)
    finally:
        recording.close()


@contextmanager
def _staged(job: Job, recording: Recording, snakemake: Any) -> Iterator[list[Path]]:
    scratch, log = staging_folder(job.results) / os.urandom(8).hex(), Path(snakemake.log[0])
    log.unlink(missing_ok=True)  # An orphan of a killed run may still be writing to the old file.
    with log.open("a") as stream:
        for channel in (1, 2):
            os.dup2(stream.fileno(), channel)
    for stamp in map(Path, listed(snakemake.input.get("why", []))):
        # Snakemake refuses outputs that are older than an input.
        with suppress(OSError):
            os.utime(stamp, (0, 0))
    # Snakemake runs a copy of the script, which it took when it first needed it.
    script = Path(sys.modules["__main__"].__file__ or "")
    if not Path(sys.argv[0]).read_text("utf-8").endswith(script.read_text("utf-8")):
        raise edited(script.name)
    recording.declare(job.results.root, job.plan.get("own_code", ()), job.plan.get("own_data", ()))
    inputs = _sealed(job.results, [path for files in job.inputs.values() for path in listed(files)])
    staged = {Path(to): scratch / str(at) / Path(to).name for at, to in enumerate(snakemake.output)}
    try:
        for folder in (scratch, *(path.parent for path in staged.values())):
            folder.mkdir()
        yield list(staged.values())
        _publish(job.results, staged, _seal_of(job, inputs, recording))
    except OSError as error:
        if error.errno not in _CURES:
            raise
        begun = [target for target, path in staged.items() if path.exists()]
        failed = begun[-1] if begun else next(iter(staged), log)
        raise InputError(
            f"cannot write {failed}: {_CURES[error.errno]}, and run the same command again."
        ) from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _sealed(results: Results, inputs: list[Path]) -> dict[Path, Seal]:
    """The seal of each input that is a result, which must still match it."""
    seals = {}
    for path in (path for path in inputs if path.is_relative_to(results.root)):
        seals[path] = results.seal(path) or Seal(checksum(path))
        if seals[path].sha256 != checksum(path):
            path.unlink(missing_ok=True)
            raise InputError(f"{path} is damaged. Run the same command to make it again.")
    return seals


def _seal_of(job: Job, inputs: dict[Path, Seal], recording: Recording) -> Seal:
    """The outputs' seal. It takes over the record of each batch, since that may be removed."""
    results = job.results
    batches = {path: seal for path, seal in inputs.items() if path.is_relative_to(results.batches)}
    behind = {name for seal in inputs.values() for name in seal.rests_on or ()}
    return Seal(
        None,
        sorted(behind | {results.name(path) for path in batches if path.suffix == ".fits"}),
        job.plan.get("seal"),
        {results.name(path): seal.sha256 for path, seal in inputs.items() if path not in batches},
        recording.finish([*(seal.used or {} for seal in batches.values()), *job.inherited]),
    )


def _publish(results: Results, staged: dict[Path, Path], seal: Seal) -> None:
    """Seal the outputs and move them into place. All that can fill the disk comes first."""
    seals = {}
    for target, path in staged.items():
        if not path.exists():
            raise RuntimeError(f"the script did not write {target}")
        draft = seals[results.seal_path(target)] = path.with_name(".seal")
        draft.write_text(seal._replace(sha256=checksum(path)).text())
    for target in (*seals, *staged):
        target.parent.mkdir(parents=True, exist_ok=True)
    for target, path in (seals | staged).items():
        path.replace(target)


def _usage() -> str:
    """The job's CPU time and memory, from which a cluster user can set its resources."""
    # getrusage would count the memory of the process that this one was forked from.
    status = Path("/proc/self/status")
    peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    memory = f" and {int(peak[1]) // 1024} MB of memory" if peak else ""
    return f"Done, with {sum(os.times()[:4]):.1f} s of CPU{memory}."
