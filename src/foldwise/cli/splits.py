"""``foldwise splits``: the splits of an assessment, for those who make the fits themselves."""

import argparse
import sys

from foldwise.cli import flags
from foldwise.cli.answers import as_keys
from foldwise.cli.outputs import check_output, print_utf8, warn


def main(arguments: list[str]) -> int:
    given = parser().parse_args(arguments)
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


def parser() -> argparse.ArgumentParser:
    command = flags.new_parser(
        "splits",
        "Write the splits that assess would use, as CSV: a line for each row, and a column for "
        "each split that says train, test or both. Give your predictions for them to "
        "foldwise interval --splits.",
        "patients.csv --target outcome --output splits.csv",
        *("file", "--target", "--output", *flags.ROWS, *flags.CHECKS, *flags.DESIGN),
        *("--positive", "--task"),
    )
    flags.add_reading_flags(command)
    return command
