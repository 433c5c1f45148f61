"""``foldwise assess``: how far the CV error on a user's own file can be trusted."""

import argparse
from pathlib import Path
from typing import Any

from foldwise.cli.answers import (
    add_design_flags,
    add_metric_flags,
    add_output_flags,
    add_study_flags,
    answer,
    as_keys,
)
from foldwise.cli.reading import FILE_HELP, add_check_flags, add_reading_flags
from foldwise.errors import InputError
from foldwise.learners.catalogue import NAMES, read_learner


def main(arguments: list[str]) -> int:
    given = _parser().parse_args(arguments)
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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="foldwise assess",
        description="Estimate a learner's error on your data, and say how far that can be trusted. "
        "A COLUMN is a name, in any letter case, or a number from 1.",
        epilog="example: foldwise assess patients.csv --target outcome --html patients.html",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help=FILE_HELP)
    add("--target", metavar="COLUMN", help="the column to predict (default: the last)")
    add(
        "--learner",
        action="append",
        metavar="NAME",
        help=f"{', '.join(NAMES)}, or the import path of an estimator, a class or a function, with "
        "any parameters as in svm:C=10,gamma=0.1; repeat it to rank learners (default: tree)",
    )
    add(
        "--command",
        action="append",
        dest="learner",
        type=lambda words: {"command": words},
        metavar="COMMAND",
        help="a program as a learner, such as 'Rscript fit.R {train} {test} {output}': it reads "
        "two CSV files, and writes a column prediction, or one for each class; may be repeated",
    )
    add(
        "--timeout", type=float, metavar="SECONDS", help="the longest that a command's fit may take"
    )
    add("--cache", type=Path, metavar="FOLDER", help="keep each fit there, and never make it again")
    add_study_flags(add)
    add_check_flags(add)
    add_design_flags(add)
    add(
        "--jobs",
        type=int,
        dest="n_jobs",
        metavar="N",
        help="the cores to use (default: all, but a command runs once at a time)",
    )
    add_output_flags(add)
    add("--predictions", type=Path, metavar="FILE", help="also write every held-out prediction")

    add = parser.add_argument_group("what to measure").add_argument
    add_metric_flags(add)
    add("--all-intervals", action="store_true", help="compute the other methods' intervals too")
    add_reading_flags(parser)
    return parser
