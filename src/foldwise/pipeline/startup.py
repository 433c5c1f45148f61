"""What the Snakefile does before its first rule. Cluster jobs parse it again, and do less."""

import atexit
import json
import logging
import shutil
import sys
from pathlib import Path
from typing import Any

from snakemake.logging import logger
from snakemake.settings.types import DeploymentMethod

from foldwise.errors import InputError
from foldwise.pipeline import folder
from foldwise.pipeline.config import load_config, overlay_files
from foldwise.pipeline.config_text import read_assignment, read_file
from foldwise.pipeline.rules import prepare_launch

# Snakemake's flags that build nothing. It tells a Snakefile about no mode but the dry run.
_LOOKING = (
    *("--d3dag", "--dag", "--detailed-summary", "--filegraph", "--lint", "--list"),
    *("--print-compilation", "--rulegraph", "--summary", "-D", "-S", "-l"),
)


def start(workflow: Any, home: Path) -> dict[str, Any]:
    """Check the config and return it, and take the working folder for this run."""
    logger.addFilter(_show_bad_input_alone)
    prepare_launch(home, DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method)
    if not workflow.is_main_process:
        # The config files may have been edited while this job was in the queue.
        return json.loads((folder.scratch_folder() / "config.json").read_bytes())

    given = workflow.config_settings
    overlays = [
        *map(read_file, overlay_files(home, given.configfiles)),
        *map(read_assignment, given.config_args or ()),
    ]
    config = load_config(home, *overlays)
    if workflow.output_settings.dryrun or any(flag.startswith(_LOOKING) for flag in sys.argv):
        folder.tidy()
        return config
    try:
        scratch = folder.claim().absolute()
        atexit.register(_remove_scratch, scratch, workflow)
        (scratch / "config.json").write_text(json.dumps(config))
    except OSError as error:
        raise InputError(
            f"Cannot write results in {Path.cwd()}: {error.strerror}. "
            "Work in a folder that is yours and has free space."
        ) from None
    workflow.register_envvars(folder.RUN)
    return config


def _remove_scratch(scratch: Path, workflow: Any) -> None:
    # Under --immediate-submit the jobs are meant to outlive the run.
    if not getattr(workflow.remote_execution_settings, "immediate_submit", False):
        shutil.rmtree(scratch, ignore_errors=True)


def _show_bad_input_alone(record: logging.LogRecord) -> bool:
    """Snakemake logs an error while it handles it, so the cause is at hand."""
    error = sys.exception() if record.levelno >= logging.ERROR else None
    while error and not isinstance(error, InputError):
        error = error.__cause__ or error.__context__
    if error:
        print(f"foldwise: {error}", file=sys.stderr)
    return not error
