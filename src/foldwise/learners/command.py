"""A learner that is a program: its words, and one run of it."""

import os
import re
import shlex
import shutil
import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from foldwise.entries import real
from foldwise.errors import InputError
from foldwise.wording import listing, nearest, quote

_NEEDED = ("train", "test", "output")
_NAMES = (*_NEEDED, "seed", "weights", "groups", "at")
_PLACE = re.compile(rf"\{{({'|'.join(_NAMES)})\}}")
_OF_A_SHELL = re.compile(r"\d?>>?(&\d|\{output\})?|<(\{\w+\})?|\|\|?|&&?|;")
_EXAMPLE = "Rscript fit.R {train} {test} {output}"
_LAST_LINES, _LAST_BYTES = 10, 1500
_LONGEST_TIMEOUT = 1e7
_SECONDS_TO_END = 5


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    timeout: float | None = None  # in seconds, for each fit

    @property
    def label(self) -> str:
        """Such as ``Rscript fit.R``."""
        program, *others = (word for word in self.words if not _PLACE.search(word))
        return " ".join(" ".join([Path(program).name, *others]).split())

    def takes(self, name: str) -> bool:
        return any(name in _PLACE.findall(word) for word in self.words)

    def check_program(self) -> None:
        if shutil.which(program := self.words[0]):
            return
        cure = "Install it, or give its path"
        if Path(program).is_file():
            cure = f"Put its interpreter before it, or make it executable and write ./{program}"
        raise InputError(f"The command's program {quote(program)} cannot be run. {cure}.")

    def run(self, values: Mapping[str, object], log: Path) -> None:
        """With no shell, and each placeholder filled in. All that it prints is added to the log."""
        words = [_PLACE.sub(lambda found: str(values[found[1]]), word) for word in self.words]
        with log.open("ab") as stream:
            try:
                process = subprocess.Popen(
                    words, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream
                )
            except OSError as error:
                raise InputError(f"it could not be started: {error.strerror}.") from None
        try:
            status = process.wait(self.timeout)
        except subprocess.TimeoutExpired:
            raise InputError(
                f"it ran past the timeout of {self.timeout:g} s, and was stopped. Raise that."
            ) from None
        finally:
            _stop(process)
        if status < 0:
            raise InputError(f"it was ended by a signal ({signal.strsignal(-status)}).")
        if status:
            raise InputError(f"it ended with status {status}.")


def read_command(given: Any, timeout: Any = None) -> Command:
    """From a list of words, or from text that is split as a shell would split it."""
    try:
        words = shlex.split(given) if isinstance(given, str) else given
    except ValueError as error:
        raise InputError(f"Cannot split the command into words: {error}. Check it.") from None
    is_listed = isinstance(words, list | tuple)
    if not is_listed or not all(isinstance(x, str | float | int | os.PathLike) for x in words):
        raise InputError(f'The command is {given!r}. Give it in quotes, as in "{_EXAMPLE}".')
    # Only a tilde is expanded, since quotes hide it from the user's own shell.
    words = [os.path.expanduser(word) for word in map(str, words)]  # noqa: PTH111
    limit = None if timeout is None else real("The timeout", timeout, 0.001, _LONGEST_TIMEOUT)
    command = Command(tuple(words), limit)
    if shells := [word for word in words if _OF_A_SHELL.fullmatch(word)]:
        raise InputError(
            f"The command runs with no shell, so {quote(shells[0])} would be a plain word. Put "
            "that part into a script."
        )
    for word in words:
        if re.fullmatch(r"(\S*=)?\{\w+\}", word) and not _PLACE.search(word):
            known = [f"{{{name}}}" for name in _NAMES]
            raise InputError(
                f"The command has {word}, which stands for nothing. It may have "
                f"{listing(known)}.{nearest(word, known)}"
            )
    if missing := [f"{{{name}}}" for name in _NEEDED if not command.takes(name)]:
        raise InputError(f'The command lacks {listing(missing)}. Write it as in "{_EXAMPLE}".')
    if _PLACE.search(words[0]) or "\0" in "".join(words):
        raise InputError(f'The command names no program. Write it as in "{_EXAMPLE}".')
    return command


def ending(log: Path) -> str:
    """The last lines that a command printed, for a message."""
    with log.open("rb") as stream:
        stream.seek(max(log.stat().st_size - _LAST_BYTES, 0))
        text = stream.read().decode(errors="replace")
    # A colour code, or a progress bar's, would garble the terminal.
    lines = re.sub(r"\x1b\[[\d;?]*\w|[\0-\b\x0e-\x1f]", "", text).strip().splitlines()
    shown = "".join(f"\n    {line}" for line in lines[-_LAST_LINES:])
    return shown and f" Its output ends:{shown}"


def _stop(process: subprocess.Popen[bytes]) -> None:
    """With all that it started. It shares our process group, so that Ctrl-C reaches it."""
    if process.poll() is not None:
        return
    import psutil

    with suppress(psutil.Error):
        parent = psutil.Process(process.pid)
        descendants = parent.children(recursive=True)
        for each in [parent, *descendants]:
            with suppress(psutil.Error):
                each.kill()
        # A kill only asks. Until they have ended, they may write to the fit's folder.
        psutil.wait_procs(descendants, timeout=_SECONDS_TO_END)
    process.wait()
