"""``foldwise interval``: honest intervals from a file of predictions, with no fit."""

import argparse
from pathlib import Path
from typing import Any

from foldwise.cli import flags
from foldwise.cli.answers import answer, as_keys
from foldwise.errors import InputError
from foldwise.options import OF_ROWS, as_flag


def main(arguments: list[str]) -> int:
    given = parser().parse_args(arguments)
    for name in ["truth", "prediction", *OF_ROWS] if given.scores is not None else ["folds"]:
        if getattr(given, name) not in (None, False):
            other = "--prediction" if given.scores is None else "--scores"
            raise InputError(f"{as_flag(name)} does not go with {other}. Drop one.")

    for name in ("truth", "prediction", "scores") if given.splits else ():
        if getattr(given, name) is not None:
            raise InputError(
                f"{as_flag(name)} does not go with --splits. Name the file's columns split, row "
                "and prediction, and leave it out."
            )

    def work() -> Any:
        from foldwise.assessment import files

        if given.splits:
            return files.assess_file_for_splits(given.file, as_keys(given))
        if given.scores is None:
            return files.assess_file_of_predictions(given.file, as_keys(given))
        return files.assess_file_of_scores(given.file, as_keys(given))

    return answer(given, work)


def parser() -> argparse.ArgumentParser:
    command = flags.new_parser(
        "interval",
        "Say how well a model will do on new rows, from its held-out predictions.",
        "oof.csv --truth died --prediction risk --metric auc",
        *("file", *flags.ROWS, "--fold", "--seed", *flags.ANSWER),
    )
    add = command.add_argument_group(
        "predictions",
        "They may be labels, scores, probabilities or numbers, or a column for each class with "
        "commas between. A file from assess --predictions needs none of these flags.",
    ).add_argument
    add("--truth", metavar="COLUMN", help="what was to be predicted")
    add(
        "--prediction",
        action="append",
        metavar="COLUMN",
        help="the out-of-fold predictions; repeat it to rank several models",
    )
    add("--test-set", action="store_true", help="the predictions are one model's, for a test set")
    add(
        "--splits",
        type=Path,
        metavar="FILE",
        help="the file from foldwise splits, if your columns are split, row and prediction",
    )
    add = command.add_argument_group("fold scores", "If you have no predictions.").add_argument
    add("--scores", metavar="COLUMN", help="a score for each fold; --metric names it")
    add("--folds", type=int, metavar="K", help="the folds in one repeat (needed above ten scores)")
    flags.add_metric_flags(command)
    flags.add_reading_flags(command)
    return command
