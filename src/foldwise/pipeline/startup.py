"""What the Snakefile does before its first rule. Cluster jobs parse it again, and do less."""

import atexit
import json
import logging
import re
import shutil
import sys
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

from snakemake.exceptions import MissingRuleException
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
    logger.addFilter(partial(_show_bad_input_alone, workflow))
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


def _show_bad_input_alone(workflow: Any, record: logging.LogRecord) -> bool:
    """Snakemake logs an error while it handles it, so the cause is at hand."""
    error = sys.exception() if record.levelno >= logging.ERROR else None
    if isinstance(error, MissingRuleException):
        error = InputError(_no_such_target(str(error), workflow))
    while error and not isinstance(error, InputError):
        error = error.__cause__ or error.__context__
    if error:
        print(f"foldwise: {error}", file=sys.stderr)
    return not error


def _no_such_target(complaint: str, workflow: Any) -> str:
    target = complaint.removeprefix("No rule to produce ").partition(" (if you")[0]
    named = [rule for rule in workflow.rules if not (rule.output or rule.has_wildcards())]
    names = [rule.name for rule in named]
    inputs = (str(file) for rule in named for file in rule.input)
    files = sorted({file for file in inputs if file.startswith("results/")})
    short = {Path(file).name: file for file in files}
    nearest = get_close_matches(target, [*names, *files, *short], 1)
    hint = f" Did you mean {short.get(nearest[0], nearest[0])}?" if nearest else ""
    block = re.match(r"results/(studies|datasets)/([^/]+)/", target)
    if block and not any(file.startswith(block[0]) for file in files):
        hint = f" The config has no {block[2]} under {block[1]}: is a --configfile missing?"
    return f"{target} is not a target.{hint} Name a file in results/, or one of {', '.join(names)}."
