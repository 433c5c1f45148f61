"""``foldwise run``: Snakemake on the bundled workflow, in the current folder."""

import io
import os
import shlex
import sys
from argparse import Namespace
from contextlib import redirect_stderr
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from foldwise.errors import InputError
from foldwise.pipeline.code_hash import PACKAGE
from foldwise.pipeline.config_text import read_assignment, read_file

_HELP = """\
usage: foldwise run [TARGET ...] [snakemake flags]

Build into results/ in the current folder, on all cores. With no target, build everything.
A config.yaml in this folder overlays the defaults; `foldwise init` writes one.

targets:
  tables, figures, audit, bound, studies, datasets   parts of the default build
  learners, allocation, coverage                     slower studies
  verify                                             compare with the reference results
  results/...                                        any one file

examples:
  foldwise run tables
  foldwise run results/tables/table1.csv --config experiments=5000 seed=2
  foldwise run --profile slurm --configfile configs/high-precision.yaml

common flags:
  -n, --dry-run           say what would be built, and why
  -c N, --cores N         use at most N cores
  --configfile FILE       overlay the keys in FILE
  --config KEY=VALUE ...  overlay single keys
  --profile slurm         submit the jobs to SLURM
  -p, --printshellcmds    show Snakemake's own account of each job

Every other flag goes to Snakemake too: see `python -m snakemake --help`."""


def main(arguments: list[str]) -> int:
    if {"-h", "--help"} & set(arguments):
        print(_HELP)
        return 0
    if os.name != "posix":
        raise InputError("The workflow needs Linux or macOS. On Windows, run it under WSL.")
    # Imported here, since it takes a second that --help need not wait for.
    from snakemake.cli import args_to_api
    from snakemake.utils import available_cpu_count

    from foldwise.pipeline.progress import Progress

    home = workflow_home()
    parser, given = _parse(
        ["--snakefile", str(home / "Snakefile"), *_with_profiles(arguments, home)]
    )
    given.configfile = _config_files(given.configfile or [], home)
    for assignment in given.config or ():
        read_assignment(assignment)
    if given.executor == "slurm" and shlex.quote(sys.executable) != sys.executable:
        raise InputError(
            f"Snakemake cannot start {sys.executable} on SLURM, since it does not quote the path. "
            "Install foldwise in a folder with no spaces or other special characters."
        )
    if given.cores is None and given.jobs is None:
        given.cores = available_cpu_count()

    wants_snakemake = given.verbose or given.printshellcmds or given.debug_dag or given.logger
    progress = Progress(shown=not (wants_snakemake or given.dryrun or given.quiet is not None))
    progress.install()
    if not args_to_api(given, parser):
        if progress.failed or progress.interrupted:
            print("Finished results are kept: the same command carries on.", file=sys.stderr)
        return 130 if progress.interrupted else 1
    if progress.building and _is_default_build(given):
        _print_verdict(Path(given.directory or "", "results"))
    return 0


def workflow_home() -> Path:
    """The folder of the Snakefile: the checkout if there is one, or else the wheel's copy."""
    checkout = PACKAGE.parents[1]
    is_checkout = PACKAGE.parent.name == "src" and (checkout / "Snakefile").is_file()
    return checkout if is_checkout else PACKAGE / "bundle"


def _parse(arguments: list[str]) -> tuple[Any, Namespace]:
    from snakemake.cli import parse_args

    said = io.StringIO()
    try:
        with redirect_stderr(said):
            return parse_args(arguments)
    except SystemExit as stop:
        if not stop.code:
            raise
        # Snakemake's usage, above this last line, fills several screens.
        problem = said.getvalue().strip().rpartition("\n")[2].split("rror: ", 1)[-1]
    except Exception as error:
        problem = str(error)
    raise InputError(f"{problem.rstrip('.')}. See `foldwise run --help`.")


def _with_profiles(arguments: list[str], home: Path) -> list[str]:
    """Let ``--profile slurm`` mean the bundled profile, under the user's own of that name."""
    from snakemake.cli import get_profile_dir

    words = [part for word in arguments for part in _split_profile_flag(word)]
    result: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        if before == "--profile" and Path(word) in (Path("slurm"), Path("profiles/slurm")):
            if not find_spec("snakemake_executor_plugin_slurm"):
                raise InputError(
                    "The SLURM profile needs Snakemake's plugin. Install it:\n"
                    f"  {sys.executable} -m pip install snakemake-executor-plugin-slurm"
                )
            result.append(str(home / "profiles/slurm"))
            result += ["--profile", word] if get_profile_dir(word) else []
        else:
            result.append(word)
    return result


def _split_profile_flag(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--profile=") else [word]


def _config_files(named: list[Path], home: Path) -> list[Path]:
    """Snakemake reads these first, but names neither the file nor the line of a mistake."""
    bundled = {path.relative_to(home): path for path in (home / "configs").glob("*.yaml")}
    paths = (path if path.exists() else bundled.get(path, path) for path in map(Path, named))
    return [path for path in paths if read_file(path)]


def _is_default_build(given: Namespace) -> bool:
    is_cut_short = given.dryrun or given.until or given.omit_from or given.touch or given.batch
    return set(given.targets) <= {"all"} and not is_cut_short


def _print_verdict(results: Path) -> None:
    verdict, report = results / "verdict.txt", results / "report.html"
    if verdict.is_file():
        print(verdict.read_text(encoding="utf-8").strip())
    if report.is_file():
        print(f"Report: {report.absolute()}")
