"""What the Snakefile does before its first rule, and as a build starts."""

import ast
import atexit
import json
import logging
import os
import re
import shlex
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from snakemake.exceptions import MissingRuleException
from snakemake.logging import logger
from snakemake.settings.types import SharedFSUsage

from foldwise.build.lock import RUN, Lock
from foldwise.build.seals import Results
from foldwise.config.loading import load_config, overlay_files
from foldwise.config.text import plain, read_assignment, read_file
from foldwise.errors import InputError
from foldwise.home import HOME
from foldwise.studies.study import FORCED
from foldwise.used import checksum, digest
from foldwise.wording import nearest

# The key under which cluster jobs get the config and the name of their build.
_FROZEN = "foldwise_frozen"
# Snakemake's default for --max-jobs-per-timespan, as jobs and seconds.
_USUAL_RATE = (100, 1)


class Build:
    """Fills ``config`` with the checked defaults and overlays. Cluster jobs parse it all again."""

    environment = str(HOME / "envs/foldwise.yaml")
    fit_script = str(HOME / "scripts/fit_split.py")
    caption = str(HOME / "workflow/report/caption.rst")

    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        self._workflow, self._config = workflow, config
        logger.addFilter(self._show_bad_input_alone)
        self.refuse_unsupported()
        _name_python_safely()
        self.python = shutil.which(sys.executable) or sys.executable
        merged = self._read_config()
        config.clear()
        config.update(merged)

        self.results = Results(workflow.modifier.path_modifier.replace_prefix("results/"))
        methods = sorted(map(str, workflow.deployment_settings.deployment_method))
        self.software = digest([methods, checksum(Path(self.environment))]) if methods else ""
        self.has_conda = "conda" in methods
        self.plans, self.faults = workflow.is_main_process, list[Exception]()
        is_real = self.plans and not workflow.output_settings.dryrun
        self._lock = Lock(self.results) if is_real else None
        # A dry run, or a run beside a live one, writes only in the scratch folder.
        self.may_write = bool(self._lock and not self._lock.holder)
        self.scratch = Path(tempfile.mkdtemp(prefix="foldwise-"))
        atexit.register(shutil.rmtree, self.scratch, ignore_errors=True)
        # Snakemake goes by a script's time, which a reinstall changes. Jobs record its content.
        for script in (HOME / "scripts").glob("*.py"):
            (self.scratch / script.name).symlink_to(script)
            os.utime(self.scratch / script.name, (0, 0), follow_symlinks=False)

    def tell_jobs_if_forced(self) -> None:
        """Forced jobs use no kept fit. Snakemake knows of force only after the Snakefile."""
        asked = self._workflow.dag_settings
        if self.plans and asked and (asked.forceall or asked.forcerun or asked.forcetargets):
            os.environ[FORCED] = "1"

    def lift_usual_rate_limit(self) -> None:
        """Let local jobs start at any rate, unless the user has set a limit.

        Under a limit, each job that has ended makes Snakemake plan again once more in every second.
        """
        settings = self._workflow.scheduling_settings
        limit = settings and settings.max_jobs_per_timespan
        if limit and self._workflow.local_exec and (limit.max_jobs, limit.timespan) == _USUAL_RATE:
            settings.max_jobs_per_timespan = None

    def script(self, name: str) -> str:
        """The file of that name in ``scripts``, wherever foldwise is installed."""
        return str(self.scratch / name)

    @staticmethod
    def category(wildcards: Any) -> str:
        """For ``--report``: the folder of an exhibit."""
        return str(Path(wildcards.name).parent)

    @staticmethod
    def caption_of(path: str) -> str:
        """For ``--report``: the caption of this file's exhibit, once that is made."""
        with suppress(OSError, ValueError):
            return json.loads(Path(path).with_suffix(".json").read_bytes())["caption"]
        return ""

    def refuse_unsupported(self) -> None:
        """Snakemake knows how jobs are to run only once it looks for them, so ask again then."""
        remote, storage = self._workflow.remote_execution_settings, self._workflow.storage_settings
        if remote and remote.immediate_submit:
            raise InputError(
                "--immediate-submit is not supported: tables and figures are made by the run "
                "itself. Leave it out, and keep the run alive under tmux or screen."
            )
        if storage.default_storage_provider or len(storage.shared_fs_usage) < len(SharedFSUsage):
            raise InputError(
                "--default-storage-provider and --shared-fs-usage are not supported: jobs check "
                "and publish results in a folder that they all share. Leave them out, and copy "
                "results/ to your storage afterwards."
            )

    def start(self) -> None:
        """Take the folder, and freeze the config: its files may be edited while jobs queue."""
        assert self._lock
        folder = self._lock.claim().absolute()
        atexit.register(self._lock.release)
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        if self.faults:
            raise self.faults[0]
        with self.results.writing():
            frozen = json.dumps({_FROZEN: repr((self._config, os.environ[RUN]))})
            (folder / "config.json").write_text(frozen, encoding="utf-8")
        self._workflow.config_settings.configfiles = [folder / "config.json"]

    def _read_config(self) -> dict[str, Any]:
        if _FROZEN in self._config:
            config, os.environ[RUN] = ast.literal_eval(self._config[_FROZEN])
            return config
        if Path(self._workflow.main_snakefile).resolve() != HOME / "Snakefile":
            return load_config(HOME, plain(self._config))
        # Snakemake has read these already, but as YAML 1.1, and --config as text.
        given = self._workflow.config_settings
        return load_config(
            HOME,
            *map(read_file, overlay_files(HOME, given.configfiles)),
            *map(read_assignment, given.config_args or ()),
        )

    def _show_bad_input_alone(self, record: logging.LogRecord) -> bool:
        """Snakemake logs an error while it handles it, so the cause is at hand."""
        error = sys.exception() if record.levelno >= logging.ERROR else None
        if isinstance(error, MissingRuleException):
            error = self._no_such_target()
        while error and not isinstance(error, InputError):
            error = error.__cause__ or error.__context__
        if error:
            record.msg, record.args = f"foldwise: {error}", ()
        return True

    def _no_such_target(self) -> InputError | None:
        rules = list(self._workflow.rules)
        named = {rule.name: rule for rule in rules if not rule.has_wildcards()}
        inputs = (str(file) for rule in named.values() for file in rule.input if not callable(file))
        files = {file for file in inputs if file.startswith("results/")}
        for target in map(str, self._workflow.dag_settings.targets):
            if any(rule.name == target or rule.is_producer(target) for rule in rules):
                continue
            same_name = sorted(file for file in files if Path(file).name == target)
            hint = nearest(same_name[0] if same_name else target, [*named, *sorted(files)])
            block = re.match(r"results/(studies|datasets)/([^/]+)/", target)
            if block and block[2] not in self._config[block[1]]:
                hint = f" The config has no {block[2]} under {block[1]}: is a --configfile missing?"
            choices = f"Name a file in results/, or one of {', '.join(named)}."
            return InputError(f"{target} is not a target.{hint} {choices}")
        return None


def _name_python_safely() -> None:
    """Snakemake hands this Python's path to the shell unquoted, so find it by PATH if need be."""
    if shlex.quote(sys.executable) != sys.executable:
        folder, sys.executable = os.path.split(sys.executable)
        os.environ["PATH"] = os.pathsep.join([folder, os.environ.get("PATH", os.defpath)])
