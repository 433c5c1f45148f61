"""What every rule shares: how its script is launched, and what makes it run again."""

import json
import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from foldwise.pipeline.code_hash import PACKAGE, code_hash

# Paths come from the environment and the job arrives as JSON in a quoted here-document. So the
# shell never reads a user's text, and moving the installation changes no job.
LAUNCH = """"$FOLDWISE_PYTHON" -P "$FOLDWISE_HOME/workflow/launch.py" {log:q} <<'JOB'
{params.spec}
{params.files}
JOB"""

TABLE = (".csv", ".md", ".tex")
FIGURE = (".pdf", ".png")

Settings = Mapping[str, Any] | Callable[[Any], Mapping[str, Any]]


def prepare_launch(home: Path, conda: bool) -> None:
    """Tell `LAUNCH` where the workflow and the package are, and which Python runs them."""
    os.environ["FOLDWISE_HOME"] = str(home)
    os.environ["FOLDWISE_PACKAGE"] = str(PACKAGE)
    os.environ["FOLDWISE_PYTHON"] = "python" if conda else sys.executable


def job(script: str, settings: Settings | None = None) -> dict[str, Callable[..., str]]:
    """The params of a rule that runs ``scripts/<script>.py``.

    ``settings`` is all that the script is told, or a function of the wildcards that gives it.
    It travels as one string with the code's hash, because Snakemake compares params without
    their names: as separate values, swapping two of them would rebuild nothing.
    """

    def spec(wildcards: Any) -> str:
        values = settings(wildcards) if callable(settings) else settings or {}
        described = {"script": script, "code": script_hash(script), "settings": values}
        return json.dumps(described, sort_keys=True)

    return {"spec": spec, "files": _files}


def script_hash(script: str) -> str:
    return code_hash(Path(os.environ["FOLDWISE_HOME"]) / "scripts" / f"{script}.py")


def _files(wildcards: Any, input: Any, output: Any, threads: int) -> str:
    """Snakemake does not compare a param that is derived from the files or the threads."""

    def named(files: Any) -> dict[str, list[str]]:
        return {
            name: [str(group)] if isinstance(group, str) else list(map(str, group))
            for name, group in files.items()
        }

    subject = ", ".join(f"{name} {value}" for name, value in wildcards.items())
    return json.dumps(
        {"input": named(input), "output": named(output), "threads": threads, "subject": subject}
    )
