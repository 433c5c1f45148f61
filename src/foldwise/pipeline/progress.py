"""Show a build as a count of jobs done. Snakemake's own log file keeps every line."""

import logging
import re
import sys
import time
from pathlib import Path
from typing import Any

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from foldwise.pipeline.runner import FAILURE, failure_message

# Where there is no terminal to redraw, a line for each tenth of the jobs, or after this long.
_SECONDS_BETWEEN_LINES = 60
_NEWS = ("Nothing to be done", "Creating conda", "Trying to restart", "Terminating", "Will exit")
_INTERRUPT = re.compile(r"^Terminating proc|died with <Signals.SIGINT|exit status 130\b")
_ECHOES = ("Exiting because a job", "--keep-incomplete mode")


class Progress(logging.Filter):
    """A filter for Snakemake's terminal handler, which prints instead of what it holds back."""

    def __init__(self, shown: bool) -> None:
        super().__init__()
        self._shown = shown
        self.building = False
        self.failed = self.interrupted = False
        self._jobs: dict[Any, dict[str, Any]] = {}
        self._redraws = sys.stderr.isatty()
        self._started = self._last_line = time.monotonic()
        self._done = 0

    def install(self) -> None:
        """Snakemake makes its handlers later, so wait for each record to find them."""

        def attach(record: logging.LogRecord) -> bool:
            for handler in logger.handlers:
                if handler.name == "DefaultStreamHandler" and self not in handler.filters:
                    handler.filters.insert(0, self)
            return True

        logger.addFilter(attach)

    def filter(self, record: logging.LogRecord) -> bool:
        fields, text = vars(record), str(record.msg)
        event = fields.get("event")
        self.building |= event == LogEvent.WORKFLOW_STARTED
        if not (self.building and self._shown):
            return not text.startswith("Assuming unrestricted")
        self.interrupted |= bool(_INTERRUPT.search(text))
        if event == LogEvent.RUN_INFO:
            self._count(0, fields["stats"]["total"])
        elif event == LogEvent.PROGRESS:
            self._count(fields["done"], fields["total"])
        elif event == LogEvent.JOB_INFO:
            self._jobs[fields["jobid"]] = fields
        elif event == LogEvent.JOB_ERROR:
            self._report_failure([fields])
        elif event == LogEvent.GROUP_ERROR:
            self._report_failure(fields["job_error_info"])
        elif record.levelno < logging.WARNING:
            return text.startswith(_NEWS) and self._clear()
        else:
            return not self._is_echo(text) and self._clear()
        return False

    def _count(self, done: int, total: int) -> None:
        now = time.monotonic()
        minutes, seconds = divmod(int(now - self._started), 60)
        line = f"{done} of {total} jobs done ({minutes}:{seconds:02})"
        is_new_tenth = not done or 10 * done // total > 10 * self._done // total
        if self._redraws:
            # The cursor goes back, so that a job's own message overwrites the line.
            print(f"\033[K{line}", end="\n" if done == total else "\r", file=sys.stderr, flush=True)
        elif is_new_tenth or now - self._last_line > _SECONDS_BETWEEN_LINES:
            print(line, file=sys.stderr, flush=True)
            self._last_line = now
        self._done = done

    def _report_failure(self, jobs: list[dict[str, Any]]) -> None:
        if self.interrupted:
            return
        self.failed = True
        self._clear()
        for job in jobs:
            if said := _last_failure(job["log"]):
                # A local job has said this on the terminal itself.
                if not self._jobs.get(job["jobid"], {}).get("local"):
                    print(said, file=sys.stderr)
                return
        job = jobs[-1]
        wildcards = self._jobs.get(job["jobid"], {}).get("wildcards", {})
        subject = ", ".join(f"{name} {value}" for name, value in wildcards.items())
        cause = "it stopped without a word. It may have run out of memory, time or disk space."
        logs = ", ".join(job["log"])
        print(failure_message(job["rule_name"], subject, cause, logs), file=sys.stderr)

    def _is_echo(self, text: str) -> bool:
        """Whether Snakemake is telling of a failed job once more, with its whole command."""
        is_command = "CalledProcessError" in text and "launch.py" in text
        return is_command or text.startswith(_ECHOES) or "At least one job did not" in text

    def _clear(self) -> bool:
        if self._redraws:
            print("\033[K", end="", file=sys.stderr, flush=True)
        return True


def _last_failure(logs: list[str]) -> str:
    for log in map(Path, logs):
        if log.is_file():
            _, found, message = f"\n{log.read_text(errors='replace')}".rpartition(f"\n{FAILURE}")
            if found:
                return FAILURE + message.rstrip()
    return ""
