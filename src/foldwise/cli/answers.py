"""What assess, interval and plan share: how an answer is given."""

import argparse
import atexit
import gc
import json
import sys
from collections.abc import Callable
from typing import Any

from foldwise.cli.outputs import check_output, escape_unprintable
from foldwise.errors import InputError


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
