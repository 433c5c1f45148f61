"""``foldwise assess``: how far the CV error on a user's own file can be trusted."""

import argparse
import atexit
import gc
import io
import json
import os
import sys
from pathlib import Path

from foldwise.errors import InputError
from foldwise.study.catalogue import CATALOGUE


def main(arguments: list[str]) -> int:
    given = _parser().parse_args(arguments)
    if given.html:
        _check_page(given.html, given.file)
    # The libraries load many lasting objects. Searching those for garbage, as they load and
    # again at exit, took a quarter of a typical run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Imported late, so that --help and mistyped flags are answered at once.
    from foldwise.assessment.file import assess_file

    result = assess_file(given.file, vars(given) | {"details": given.html is not None})
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    print(json.dumps(result.to_dict(), indent=2) if given.json else result)
    if given.html:
        from foldwise.report.assessment import assessment_page

        try:
            given.html.write_text(assessment_page(result.to_dict()), encoding="utf-8")
        except OSError as error:
            raise InputError(f"cannot write {given.html}: {error.strerror}.") from None
        print(f"\nWrote {given.html}", file=sys.stderr)
    return 0


def _check_page(page: Path, data: Path) -> None:
    """Refuse before the work, not after it."""
    if page.exists() and data.exists() and page.samefile(data):
        raise InputError("--html would overwrite the data. Name another file.")
    if page.is_dir():
        raise InputError(f"--html {page} is a folder. Name a file, such as {page / 'page.html'}.")
    if not page.parent.is_dir() or not os.access(page if page.exists() else page.parent, os.W_OK):
        raise InputError(f"cannot write {page}: its folder is missing or read-only. Name another.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="foldwise assess",
        description="Estimate a learner's error on your data, and say how far that can be trusted. "
        "A COLUMN is a name, in any letter case, or a number from 1.",
        epilog="example: foldwise assess patients.csv --target outcome --html patients.html",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a text table (CSV, TSV...), xlsx or Parquet")
    add("--target", metavar="COLUMN", help="the column to predict (default: the last)")
    add(
        "--learner",
        action="append",
        metavar="NAME",
        help=f"{', '.join(CATALOGUE)}, or the import path of a scikit-learn classifier or "
        "regressor; repeat it to compare learners (default: tree)",
    )
    add("--group", metavar="COLUMN", help="keep rows with equal values in one fold")
    add("--drop", action="append", metavar="COLUMN", help="leave a column out; may be repeated")
    add("--keep", action="append", metavar="COLUMN", help="use a column that a check leaves out")
    add(
        "--duplicates",
        choices=["together", "independent"],
        help="keep identical rows in one fold, or not (default: together if they look like copies)",
    )
    add("--level", type=float, help="the confidence level (default: 0.95)")
    add("--quick", action="store_true", help="make about a third of the fits")
    add("--seed", type=int, help="shuffles the splits (default: 0)")
    add("--jobs", type=int, dest="n_jobs", metavar="N", help="the cores to use (default: all)")
    add("--json", action="store_true", help="print the result as JSON")
    add("--html", type=Path, metavar="PAGE", help="also write a page with figures")

    add = parser.add_argument_group(
        "reading", "Needed only where a file is ambiguous."
    ).add_argument
    add("--sheet", help="a workbook's sheet, by name or number")
    add("--header", metavar="LINE", help="the line that holds the column names, or none")
    add("--separator", help="a character, tab or space")
    add("--decimal", choices=["point", "comma"], help="the decimal mark")
    add("--dates", choices=["dmy", "mdy"], help="the order of dates like 01/02/2024")
    add("--encoding", help="such as cp1251 or shift-jis")
    add(
        "--missing",
        action="append",
        metavar="TEXT",
        help="how a gap is written, in place of NA, ?, NaN, NULL and the like; may be repeated",
    )
    return parser
