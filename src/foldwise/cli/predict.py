"""``foldwise predict``: what a saved tree says of each row of a file."""

import argparse
import math
import os
import sys
from contextlib import ExitStack
from pathlib import Path

from foldwise.checks import within
from foldwise.cli import flags
from foldwise.cli.outputs import check_output, print_utf8, warn
from foldwise.data.reading.options import read_options
from foldwise.entries import under
from foldwise.errors import InputError
from foldwise.output.files import write_whole
from foldwise.wording import count


def main(arguments: list[str]) -> int:
    given = parser().parse_args(arguments)
    reading = read_options(vars(given))
    if given.at is not None:
        within(given.at, "--at", 0, math.inf)
    check_output("--output", given.output, data=given.file, model=given.model)
    if given.file.is_file() and os.path.samestat(given.file.stat(), os.fstat(1)):
        raise InputError(
            "the output would be added to the data as they are read. Name another file."
        )
    # Imported late, so that --help and mistyped flags are answered at once.
    from foldwise.data.reading.files import opened
    from foldwise.modelling.predict import Predictions
    from foldwise.tree.loading import load_tree

    model = load_tree(given.model)
    with ExitStack() as stack:
        with under(str(given.file)):
            predictions = Predictions(
                model, stack.enter_context(opened(given.file)), reading, given.at
            )
        warn(predictions.warnings)
        if given.output:
            write_whole(given.output, predictions.csv())
            print(f"Wrote {count(predictions.rows, 'row')} to {given.output}", file=sys.stderr)
        else:
            for part in predictions.csv():
                print_utf8(part.decode())
    return 0


def parser() -> argparse.ArgumentParser:
    command = flags.new_parser(
        "predict",
        "Write a file's rows as CSV, in their order, with a tree's predictions added. "
        "Columns are found by name, and may be spelt otherwise than in training.",
        "tree.json new.csv --output predicted.csv",
    )
    command.add_argument(
        "model", type=Path, metavar="MODEL.json", help="from foldwise tree --save, or to_json()"
    )
    flags.add_shared(command, "file", "--output", "--at")
    flags.add_reading_flags(command)
    return command
