"""``foldwise run``: Snakemake on the bundled workflow, in the current folder."""

import io
import os
import signal
import sys
from argparse import Namespace
from contextlib import redirect_stderr
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from foldwise.config.text import read_assignment, read_file
from foldwise.errors import InputError
from foldwise.home import HOME, SNAKEFILE

_HELP = """\
usage: foldwise run [TARGET ...] [snakemake flags]

Build into results/ in the current folder, on all cores. With no target, build everything.
A config.yaml in this folder overlays the defaults; `foldwise init` writes one.

targets:
  tables, figures, audit, bound, studies, datasets   parts of the default build
  sizes, learners, allocation, coverage, estimators  slower studies
  manuscript, macros                                 the article, which needs LaTeX; its numbers
  verify                                             compare with the reference results
  tidy                                               remove old working files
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

Other flags go to Snakemake too: see `python -m snakemake --help`. --immediate-submit and
storage providers are not supported."""


def main(arguments: list[str]) -> int:
    if {"-h", "--help"} & set(arguments):
        print(_HELP)
        return 0
    if os.name != "posix":
        raise InputError("The workflow needs Linux or macOS. On Windows, run it under WSL.")
    # Imported here, since it takes a second that --help need not wait for.
    from snakemake.cli import args_to_api
    from snakemake.utils import available_cpu_count

    from snakemake_logger_plugin_foldwise import LogHandler

    def interrupt(*_: object) -> None:
        LogHandler.interrupted = True
        raise KeyboardInterrupt

    parser, given = _parse(["--snakefile", SNAKEFILE, *_with_profiles(arguments)])
    given.configfile = _config_files(given.configfile or [])
    for assignment in given.config or ():
        read_assignment(assignment)
    if given.cores is None and given.jobs is None:
        given.cores = available_cpu_count()
    wants_snakemake = given.verbose or given.printshellcmds or given.debug_dag or given.logger
    if not (wants_snakemake or given.dryrun or given.quiet is not None):
        given.logger = ["foldwise"]
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)

    if not args_to_api(given, parser) or LogHandler.interrupted:
        return 130 if LogHandler.interrupted else 1
    if LogHandler.planned and _is_default_build(given):
        _print_verdict(Path(given.directory or "", "results"))
    return 0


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


def _with_profiles(arguments: list[str]) -> list[str]:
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
            result.append(str(HOME / "profiles/slurm"))
            result += ["--profile", word] if get_profile_dir(word) else []
        else:
            result.append(word)
    return result


def _split_profile_flag(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--profile=") else [word]


def _config_files(named: list[Path]) -> list[Path]:
    """Snakemake reads these first, but names neither the file nor the line of a mistake."""
    bundled = {path.relative_to(HOME): path for path in (HOME / "configs").glob("*.yaml")}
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
