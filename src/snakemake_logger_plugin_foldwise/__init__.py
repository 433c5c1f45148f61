"""``--logger foldwise``: a build as a count of jobs done. Snakemake's log file keeps every line.

Snakemake loads this before any Snakefile, so it must not import foldwise until a job has failed:
an installed package would take the place of a checkout's.
"""

import logging
import sys
import time
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

# Where there is no terminal to redraw, a line for each tenth of the jobs, or after this long.
_SECONDS_BETWEEN_LINES = 60


class LogHandler(LogHandlerBase):
    writes_to_stream = has_filter = has_formatter = True
    writes_to_file = needs_rulegraph = False
    # What `foldwise run` and this logger, which Snakemake makes, tell each other.
    planned = interrupted = False

    def __post_init__(self) -> None:
        self._jobs: dict[Any, dict[str, Any]] = {}
        # Shown at the end, unless something better comes: a build, or the cause of a failure.
        self._held: list[str] = []
        # Ctrl-C also ends local jobs without a word, and may be heard of only after their end.
        self._silent_ends: list[str] = []
        self._redraws = sys.stderr.isatty()
        self._started = self._last_line = time.monotonic()
        self._done, self._total, self._wanted, self._failed = 0, 0, 0, False

    def emit(self, record: logging.LogRecord) -> None:
        fields, text = vars(record), record.getMessage()
        event = fields.get("event")
        if LogHandler.interrupted:
            self._held.clear()
        elif event == LogEvent.WORKFLOW_STARTED:
            LogHandler.planned, self._held = True, []
        elif event == LogEvent.RUN_INFO:
            self._wanted = fields["stats"]["total"]
        elif event == LogEvent.PROGRESS:
            self._report_silent_ends()
            self._count(fields["done"], fields["total"])
        elif event == LogEvent.JOB_INFO:
            self._jobs[fields["jobid"]] = fields
            if not self._total:
                self._count(0, self._wanted)
        elif event in (LogEvent.JOB_ERROR, LogEvent.GROUP_ERROR):
            self._report_failure(fields.get("job_error_info") or [fields])
        elif record.levelno >= logging.ERROR:
            self._held = [*self._held, text] if self._total else [text]
        elif record.levelno >= logging.WARNING and not self._failed:
            self._say(text)
        elif not LogHandler.planned:
            self._held.append(text)

    def close(self) -> None:
        self._report_silent_ends()
        if self._failed or (self._total and LogHandler.interrupted):
            self._say("Finished results are kept: the same command carries on.")
        elif self._held:
            self._say("\n".join(self._held))
        elif LogHandler.planned and not self._wanted and not LogHandler.interrupted:
            self._say("Nothing to be done: all is up to date.")
        # Python closes every handler again as it exits.
        self.close = super().close  # type: ignore[method-assign]

    def _count(self, done: int, total: int) -> None:
        now = time.monotonic()
        minutes, seconds = divmod(int(now - self._started), 60)
        line = f"{done} of {total} jobs done ({minutes}:{seconds:02})"
        is_new_tenth = not done or 10 * done // total > 10 * self._done // total
        if self._redraws:
            # The cursor goes back, so that a job's own message overwrites the line.
            self._say(line, "\n" if done == total else "\r")
        elif is_new_tenth or now - self._last_line > _SECONDS_BETWEEN_LINES:
            self._say(line)
            self._last_line = now
        self._done, self._total = done, total
        # Every job that failed has succeeded on a later attempt.
        if done == total:
            self._failed, self._held = False, []

    def _report_failure(self, jobs: list[dict[str, Any]]) -> None:
        from foldwise.output.failures import STOPPED, failure_message, last_failure, last_written

        self._failed = True
        # Snakemake tells of each failure again as the build ends.
        if not (
            known := [self._jobs.pop(job["jobid"]) for job in jobs if job["jobid"] in self._jobs]
        ):
            return
        for job in known:
            if said := last_failure(job["log"]):
                # A local job has said this on the terminal itself.
                return None if job["local"] else self._say(said)
        # A group's jobs come in any order. The one that stopped is the last to have started.
        job = max(known, key=lambda job: last_written(job["log"]))
        message = failure_message(
            job["rule_name"], job["wildcards"], STOPPED, ", ".join(job["log"])
        )
        if job["local"]:
            self._silent_ends.append(message)
        else:
            self._say(message)

    def _report_silent_ends(self) -> None:
        if self._silent_ends and not LogHandler.interrupted:
            self._say("\n".join(self._silent_ends))
        self._silent_ends = []

    def _say(self, text: str, end: str = "\n") -> None:
        print("\033[K" * self._redraws + text, end=end, file=sys.stderr, flush=True)
