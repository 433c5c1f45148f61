"""``foldwise splits``: the splits of an assessment, for those who make the fits themselves."""

import argparse
import sys
from pathlib import Path

from foldwise.cli.answers import add_design_flags, add_study_flags, add_task_flag, as_keys
from foldwise.cli.outputs import check_output, print_utf8, warn
from foldwise.cli.reading import FILE_HELP, add_check_flags, add_reading_flags


def main(arguments: list[str]) -> int:
    given = _parser().parse_args(arguments)
    check_output("--output", given.output, data=given.file)
    from foldwise.assessment.files import splits_of_file

    splits = splits_of_file(given.file, as_keys(given))
    if given.output:
        splits.save(given.output)
        print(f"Wrote {len(splits)} splits to {given.output}", file=sys.stderr)
    else:
        print_utf8(splits.text())
    warn((note.text for note in splits.data.notes), "Note")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="foldwise splits",
        description="Write the splits that assess would use, as CSV: a line for each row, and a "
        "column for each split that says train, test or both. Give your predictions for them to "
        "foldwise interval --splits.",
        epilog="example: foldwise splits patients.csv --target outcome --output splits.csv",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help=FILE_HELP)
    add("--target", metavar="COLUMN", help="the column to predict (default: the last)")
    add("--output", type=Path, metavar="FILE", help="where to write them (default: print them)")
    add_study_flags(add, takes_folds=False)
    add_check_flags(add)
    add_design_flags(add)
    add("--positive", metavar="CLASS", help="with --follow-up: the label of the event")
    add_task_flag(add)
    add_reading_flags(parser)
    return parser
