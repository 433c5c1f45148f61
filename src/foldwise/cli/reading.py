"""The flags of every command that reads a table."""

import argparse
from collections.abc import Callable

from foldwise.data.reading.options import read_options

__all__ = [
    "FILE_HELP",
    "add_check_flags",
    "add_dependence_flags",
    "add_reading_flags",
    "read_options",
]

FILE_HELP = "a table: CSV or other text, a workbook, Parquet, Arrow, JSON, Stata, SPSS, SAS or R"


def add_dependence_flags(add: Callable[..., object]) -> None:
    add("--group", metavar="COLUMN", help="rows with equal values belong together, in one fold")
    add("--time", metavar="COLUMN", help="each row's time; 'rows' takes the order of the rows")
    add(
        "--independent",
        action="store_true",
        help="the rows are independent, whatever identifiers, copies or their order suggest",
    )


def add_check_flags(add: Callable[..., object]) -> None:
    """Those that overrule the checks before a fit."""
    add("--drop", action="append", metavar="COLUMN", help="leave a column out; may be repeated")
    add(
        "--keep",
        action="append",
        metavar="COLUMN",
        help="use a column that looks like an ID or a leak; may be repeated",
    )
    add(
        "--duplicates",
        choices=["together", "independent"],
        help="keep identical rows in one fold, or not (default: together if they look like copies)",
    )


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    """`ReadOptions` has a field for each."""
    group = parser.add_argument_group("reading", "Needed only where a file is ambiguous.")
    add = group.add_argument
    add("--sheet", help="a workbook's sheet, an .RData's data frame or a zip's file")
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
    add(
        "--type",
        action="append",
        metavar="COLUMN=KIND",
        help="read a column as number, label or date; may be repeated",
    )
