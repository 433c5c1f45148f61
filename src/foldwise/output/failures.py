"""The one message of a failed job, on the terminal and at the end of its log."""

from collections.abc import Iterable, Mapping
from pathlib import Path

STOPPED = "it stopped without a word. It may have run out of memory, time or disk space."
_START = "foldwise: "


def failure_message(rule: str, wildcards: Mapping[str, str], cause: str, log: str | Path) -> str:
    subject = ", ".join(f"{name} {value}" for name, value in wildcards.items())
    return f"{_START}{rule} failed{subject and f' for {subject}'}: {cause}\n  Log: {log}"


def last_failure(logs: Iterable[str]) -> str:
    """The message that a job left in one of these logs, if any."""
    for log in filter(Path.is_file, map(Path, logs)):
        _, found, message = f"\n{log.read_text(errors='replace')}".rpartition(f"\n{_START}")
        if found:
            return _START + message.rstrip()
    return ""


def last_written(logs: Iterable[str]) -> int:
    return max((log.stat().st_mtime_ns for log in map(Path, logs) if log.is_file()), default=0)
