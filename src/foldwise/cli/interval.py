"""``foldwise interval``: honest intervals from a file of predictions, with no fit."""

import argparse
from pathlib import Path
from typing import Any

from foldwise.cli.answers import (
    add_metric_flags,
    add_output_flags,
    add_study_flags,
    answer,
    as_keys,
)
from foldwise.cli.reading import FILE_HELP, add_reading_flags
from foldwise.errors import InputError
from foldwise.options import OF_ROWS, as_flag


def main(arguments: list[str]) -> int:
    given = _parser().parse_args(arguments)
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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="foldwise interval",
        description="Say how well a model will do on new rows, from its held-out predictions. "
        "A COLUMN is a name, in any letter case, or a number from 1.",
        epilog="example: foldwise interval oof.csv --truth died --prediction risk --metric auc",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help=FILE_HELP)
    add(
        "--truth",
        metavar="COLUMN",
        help="what was to be predicted; a file of assess --predictions needs none",
    )
    add(
        "--prediction",
        action="append",
        metavar="COLUMN",
        help="out-of-fold labels, scores, probabilities or numbers, or a column for each class "
        "with commas between; repeat it to rank several models",
    )
    add(
        "--splits",
        type=Path,
        metavar="FILE",
        help="those of foldwise splits, for the full interval of assess; the predictions then have "
        "the columns split, row, and prediction or one for each class",
    )
    add("--test-set", action="store_true", help="the predictions are for a separate test set")
    add_study_flags(add)
    add("--seed", type=int, help="of the bootstrap that corrects a winner (default: 0)")
    add_output_flags(add)
    add_metric_flags(parser.add_argument_group("what to measure").add_argument)
    add = parser.add_argument_group("fold scores", "If you have no predictions.").add_argument
    add("--scores", metavar="COLUMN", help="a score for each fold; --metric names it")
    add(
        "--folds",
        type=int,
        metavar="K",
        help="the folds in one repeat (needed with over ten scores)",
    )
    add_reading_flags(parser)
    return parser
