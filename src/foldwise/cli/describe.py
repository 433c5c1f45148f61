"""``foldwise describe``: what is read from a file, with no fitting."""

import argparse
import json
from textwrap import fill

from foldwise.cli import flags
from foldwise.cli.outputs import escape_unprintable
from foldwise.data.reading.options import read_options
from foldwise.entries import under
from foldwise.errors import InputError
from foldwise.wording import count


def main(arguments: list[str]) -> int:
    given = parser().parse_args(arguments)
    options = read_options(vars(given))
    # Imported late, so that --help and mistyped flags are answered at once.
    from foldwise.data.reading.grid import MAX_PREDICTIONS, Request
    from foldwise.data.reading.table import read_table
    from foldwise.data.summary import summarise_table, summary_frame
    from foldwise.doubts.columns import UNREAD, why_not_a_feature

    with under(str(given.file)):
        table = read_table(given.file, Request(options, MAX_PREDICTIONS))
    warnings = list(table.notes)
    for name in table.names:
        try:
            values, notes = table.column(name)
        except InputError as error:  # One unclear column should not hide the others.
            warnings.append(f"In {error}")
            continue
        reason = "" if notes or values.dtype.kind == "f" else why_not_a_feature(values) or ""
        warnings += [f"{name!r} holds {reason}."] if reason.startswith(UNREAD) else notes
    rows, columns = len(table.lines), summarise_table(table)

    escape_unprintable()
    if given.json:
        facts = {"format_version": 1, "file": given.file.name, "rows": rows}
        print(json.dumps(facts | {"columns": columns, "warnings": warnings}, indent=2))
        return 0
    print(f"{given.file.name}: {count(rows, 'row')}, {count(len(columns), 'column')}\n")
    frame = summary_frame(columns)
    width = min(max(map(len, [*columns, "Column"])), 40)
    for name, kind, missing, held in [frame.columns, *frame.itertuples(index=False)]:
        print(f"{name:{width}}  {kind:7}  {missing:>7}  {held}".rstrip())
    if warnings:
        lines = (fill(one, 100, initial_indent="- ", subsequent_indent="  ") for one in warnings)
        print("\nWarnings", *lines, sep="\n")
    return 0


def parser() -> argparse.ArgumentParser:
    command = flags.new_parser(
        "describe",
        "Show how a file is read: each column's type, gaps and values, and every doubt.",
        "patients.csv --type zip=label",
        *("file", "--json"),
    )
    flags.add_reading_flags(command)
    return command
