"""The flags that several commands share. The manual's tables are made from their help texts."""

import argparse
from pathlib import Path
from typing import Any

from foldwise.metrics.catalogue import USUAL_NAMES
from foldwise.options import TASKS


def _flag(metavar: str | None, help: str, **more: Any) -> dict[str, Any]:
    return {"metavar": metavar, "help": help, **more}


def _repeated(metavar: str, help: str) -> dict[str, Any]:
    return _flag(metavar, f"{help} (repeatable)", action="append")


def _switch(help: str) -> dict[str, Any]:
    return {"help": help, "action": "store_true"}


_SHARED = {
    "file": _flag(
        "FILE",
        "a table: CSV or other text, a workbook, Parquet, Arrow, JSON, Stata, SPSS, SAS or R",
        type=Path,
    ),
    "--target": _flag("COLUMN", "the column to predict (default: the last)"),
    "--task": _flag(None, "what the target holds (default: judged by its values)", choices=TASKS),
    "--follow-up": _flag("COLUMN", "each row's time to its event or censoring"),
    "--weight": _flag("COLUMN", "each row's sampling weight"),
    "--by": _flag("COLUMN", "also give the metrics of each subgroup"),
    "--group": _flag("COLUMN", "rows with equal values stay in one fold"),
    "--time": _flag("COLUMN", "each row's time, to predict ahead; 'rows' takes the file's order"),
    "--independent": _switch("take the rows as independent, whatever the data suggest"),
    "--units": _flag(
        None, "with --group and --time: which groups the model is for", choices=["same", "new"]
    ),
    "--horizon": _flag(
        "N", "a target is known N distinct times later (default: by the data)", type=int
    ),
    "--fold": _flag("COLUMN", "each row's fold, if you have your own"),
    "--drop": _repeated("COLUMN", "leave a column out"),
    "--keep": _repeated("COLUMN", "use a column that looks like an ID or a leak"),
    "--duplicates": _flag(
        None,
        "whether identical rows share a fold (default: if they look like copies)",
        choices=["together", "independent"],
    ),
    "--metric": _repeated("NAME", "what to measure; the first gives the headline"),
    "--positive": _flag("CLASS", "the class to find, or the event (default: a label like yes)"),
    "--cost": _flag("COSTS", "the cost of each mistake: fn=5,fp=1, or a matrix like '0,1;5,0'"),
    "--at": _flag("TIME", "for times to an event: consider the event by this time", type=float),
    "--threshold": _flag("CUT", "predict the positive class from this probability on", type=float),
    "--require": _repeated(
        "LIMIT", "exit with 1 unless the whole interval keeps a limit like 'auc>0.8'"
    ),
    "--method": _flag(
        "NAME", "the interval, such as nested, blocked or sites (default: by the data)"
    ),
    "--quick": _switch("make fewer fits, for noisier intervals"),
    "--seed": _flag("N", "seeds all that is random (default: 0)", type=int),
    "--level": _flag(None, "the confidence level (default: 0.95)", type=float, default=0.95),
    "--json": _switch("print the result as JSON"),
    "--html": _flag("PAGE", "also write a self-contained page", type=Path),
    "--output": _flag("FILE", "where to write the CSV (default: print it)", type=Path),
    # `ReadOptions` has a field for each of these.
    "--sheet": _flag("NAME", "a workbook's sheet, an .RData's data frame or a zip's file"),
    "--header": _flag("LINE", "the line that holds the column names, or none"),
    "--separator": _flag("MARK", "what parts the cells: a character, tab or space"),
    "--decimal": _flag(None, "the decimal mark", choices=["point", "comma"]),
    "--dates": _flag(None, "the order of dates like 01/02/2024", choices=["dmy", "mdy"]),
    "--encoding": _flag("NAME", "the text's encoding, such as cp1251"),
    "--missing": _repeated(
        "TEXT", "how a missing value is written, in place of NA, ? and the like"
    ),
    "--type": _repeated("COLUMN=KIND", "read a column as number, label or date"),
}
DEPENDENCE = ("--group", "--time", "--independent")
ROWS = (*DEPENDENCE, "--units", "--horizon", "--follow-up", "--weight", "--by")
CHECKS = ("--drop", "--keep", "--duplicates")
DESIGN = ("--method", "--quick", "--seed")
ANSWER = ("--level", "--json", "--html")


def new_parser(
    command: str, description: str, example: str, *shared: str
) -> argparse.ArgumentParser:
    if "file" in shared:
        description += " A COLUMN is a name, in any letter case, or a number from 1."
    parser = argparse.ArgumentParser(
        prog=f"foldwise {command}",
        description=description,
        epilog=f"example: foldwise {command} {example}",
        allow_abbrev=False,
    )
    add_shared(parser, *shared)
    return parser


def add_shared(group: Any, *names: str) -> None:
    for name in names:
        group.add_argument(name, **_SHARED[name])


def add_metric_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "what to measure",
        f"A metric is one of {', '.join(USUAL_NAMES)}, a scorer of scikit-learn, or a function's "
        "import path. The default metrics suit the target.",
    )
    add_shared(group, "--metric", "--positive", "--cost", "--at", "--threshold")
    add_shared(group, "--require", "--task")


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading", "Needed only where a file is ambiguous.")
    add_shared(group, "--sheet", "--header", "--separator", "--decimal", "--dates", "--encoding")
    add_shared(group, "--missing", "--type")
