"""``foldwise assess``: how far the CV error on a user's own file can be trusted."""

import argparse
from pathlib import Path
from typing import Any

from foldwise.cli import flags
from foldwise.cli.answers import answer, as_keys
from foldwise.errors import InputError
from foldwise.learners.catalogue import NAMES, read_learner


def main(arguments: list[str]) -> int:
    given = parser().parse_args(arguments)
    commands = [entry for entry in given.learner or [] if isinstance(entry, dict)]
    if given.timeout is not None and not commands:
        raise InputError("--timeout is for a --command. Leave it out.")
    for entry in commands:
        entry["timeout"] = given.timeout
        read_learner(entry).name.check_program()

    def work() -> Any:
        from foldwise.assessment.files import assess_file

        return assess_file(given.file, as_keys(given))

    return answer(given, work)


def parser() -> argparse.ArgumentParser:
    command = flags.new_parser(
        "assess",
        "Estimate a learner's error on your data, and say how far that can be trusted.",
        "patients.csv --target outcome --html patients.html",
        *("file", "--target", *flags.ROWS, "--fold", *flags.CHECKS, *flags.DESIGN, *flags.ANSWER),
    )
    add = command.add_argument
    add("--predictions", type=Path, metavar="FILE", help="also write every held-out prediction")
    add("--all-intervals", action="store_true", help="compute the other methods' intervals too")
    add = command.add_argument_group(
        "what to fit",
        f"A learner is one of {', '.join(NAMES)}, or the import path of an estimator, a class or a "
        "function. Parameters follow a colon, as in svm:C=10,gamma=0.1. A command reads two CSV "
        "files, and writes a column prediction, or one for each class.",
    ).add_argument
    add(
        "--learner",
        action="append",
        metavar="NAME",
        help="what to fit; repeat it to rank several (default: tree)",
    )
    add(
        "--command",
        action="append",
        dest="learner",
        type=lambda words: {"command": words},
        metavar="COMMAND",
        help="a program as a learner, like 'Rscript fit.R {train} {test} {output}' (repeatable)",
    )
    add("--timeout", type=float, metavar="SECONDS", help="the longest a command's fit may take")
    add("--cache", type=Path, metavar="FOLDER", help="keep each fit there, for later runs")
    add(
        "--jobs",
        type=int,
        dest="n_jobs",
        metavar="N",
        help="the cores to use (default: all, or 1 for a command)",
    )
    flags.add_metric_flags(command)
    flags.add_reading_flags(command)
    return command
