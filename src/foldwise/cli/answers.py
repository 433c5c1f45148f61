"""What assess, interval and plan share: their flags, and how an answer is given."""

import argparse
import atexit
import gc
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from foldwise.cli.outputs import check_output, escape_unprintable
from foldwise.cli.reading import add_dependence_flags
from foldwise.errors import InputError
from foldwise.metrics.catalogue import USUAL_NAMES
from foldwise.options import TASKS


def add_output_flags(add: Callable[..., object]) -> None:
    add("--level", type=float, default=0.95, help="the confidence level (default: 0.95)")
    add("--json", action="store_true", help="print the result as JSON")
    add("--html", type=Path, metavar="PAGE", help="also write a page to share")


def add_design_flags(add: Callable[..., object]) -> None:
    add("--quick", action="store_true", help="make fewer fits, for noisier intervals")
    add("--seed", type=int, help="shuffles the splits (default: 0)")
    add(
        "--method",
        metavar="NAME",
        help="the interval: repeated, or a published one (nested, conservative_z); with --time, "
        "forward or blocked; with --group, sites (default: by the data)",
    )


def add_study_flags(add: Callable[..., object], takes_folds: bool = True) -> None:
    add_dependence_flags(add)
    add("--units", choices=["same", "new"], help="with both: the same groups later, or new ones")
    add("--horizon", type=int, metavar="N", help="a row's target is known N distinct times later")
    if takes_folds:
        add("--fold", metavar="COLUMN", help="each row's fold, if you have your own")
    add_outcome_flags(add)
    add("--by", metavar="COLUMN", help="also give the metrics of each subgroup")


def add_outcome_flags(add: Callable[..., object]) -> None:
    add("--follow-up", metavar="COLUMN", help="each row's time to its event, or to its censoring")
    add("--weight", metavar="COLUMN", help="sampling weights")


def add_cost_flags(add: Callable[..., object]) -> None:
    add(
        "--positive",
        metavar="CLASS",
        help="the class to find, or the event (default: a label such as 1 or yes)",
    )
    add("--cost", metavar="COSTS", help="such as fn=5,fp=1, or a matrix such as '0,1;5,0'")


def add_metric_flags(add: Callable[..., object]) -> None:
    add(
        "--metric",
        action="append",
        metavar="NAME",
        help=f"{', '.join(USUAL_NAMES)}, a scorer of scikit-learn, or a function's import path; "
        "may be repeated, and the first gives the headline (default: what suits the target)",
    )
    add_cost_flags(add)
    add(
        "--at",
        type=float,
        metavar="TIME",
        help="with --follow-up: judge the events up to this time",
    )
    add("--threshold", type=float, metavar="CUT", help="predict the positive class from here on")
    add(
        "--require",
        action="append",
        metavar="LIMIT",
        help="such as 'auc>0.8': exit with 1 unless the whole interval keeps it; may be repeated",
    )
    add_task_flag(add)


def add_task_flag(add: Callable[..., object]) -> None:
    add("--task", choices=TASKS, help="what the target holds (default: judged by its values)")


def as_keys(given: argparse.Namespace) -> dict[str, Any]:
    """The flags, under the names of `Options`."""
    return vars(given) | {
        "interface": "command",
        "details": getattr(given, "html", None) is not None,
    }


def answer(given: argparse.Namespace, work: Callable[[], Any]) -> int:
    """``work`` imports its libraries, so that --help and mistyped flags are answered at once."""
    data, table = getattr(given, "file", None), getattr(given, "predictions", None)
    check_output("--html", given.html, data=data, splits=getattr(given, "splits", None))
    check_output("--predictions", table, data=data, page=given.html)
    if table and table.suffix.lower() not in ("", ".csv", ".parquet"):
        raise InputError(
            f"--predictions cannot write {table.suffix}. Name a .csv or .parquet file."
        )
    # The libraries load many lasting objects. Searching those for garbage, as they load and
    # again at exit, took a quarter of a typical run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    result = work()
    escape_unprintable()
    print(json.dumps(result.to_dict(), indent=2) if given.json else result)
    if given.html:
        result.to_html(given.html)
        print(f"\nWrote {given.html}", file=sys.stderr)
    if table:
        from foldwise.assessment.held_out import save_table

        save_table(result.predictions, table)
        print(f"\nWrote {table}", file=sys.stderr)
    if getattr(result, "passed", True):
        return 0
    failed = (required.text for required in result.requirements if not required.is_met)
    print(f"\nNot met: {', '.join(failed)}", file=sys.stderr)
    return 1
