"""``foldwise tree``: fit a tree to a user's file, and show it or hand it on."""

import argparse
import sys
from functools import partial
from pathlib import Path
from textwrap import fill

from foldwise.checks import count
from foldwise.cli import flags
from foldwise.cli.outputs import check_output, print_utf8, warn
from foldwise.data.reading.options import read_options
from foldwise.entries import from_keys, under
from foldwise.errors import InputError
from foldwise.modelling.settings import CRITERIA, TreeSettings
from foldwise.options import Options
from foldwise.output.files import write_whole
from foldwise.tree.dialects import DIALECTS, find_dialect


def main(arguments: list[str]) -> int:
    given = parser().parse_args(arguments)
    count(given.seed, "--seed", 0, 2**32 - 1)
    reading = read_options(vars(given))
    if given.group is not None and given.time is not None:
        raise InputError(
            "Groups and time cannot both decide the pruning's folds. Give --group for a tree of "
            "new groups, or --time for the same groups later."
        )
    options = from_keys(Options, vars(given) | {"interface": "command"})
    settings = from_keys(TreeSettings, vars(given))
    find_dialect(given.dialect)
    check_output("--save", given.save, data=given.file)
    check_output("--html", given.html, data=given.file, model=given.save)
    # Imported late, so that --help and mistyped flags are answered at once.
    from foldwise.modelling.fit import fit_file

    with under(str(given.file)):
        fitted = fit_file(given.file, reading, options, settings)
    if given.save:
        fitted.model.to_json(given.save)
    if given.html:
        from foldwise.modelling.page import tree_page

        write_whole(given.html, tree_page(fitted))
    if given.sql or given.dialect:
        print_utf8(fitted.model.to_sql(given.dialect) + "\n")
    else:
        print_utf8(f"{fill(' '.join(fitted.sentences()), 100)}\n\n{fitted.model.rules()}\n")
        if given.sizes:
            print_utf8(f"\n{fitted.sizes().to_string(index=False)}\n")
    sys.stdout.flush()
    warn(fitted.warnings, "Note")
    for path in filter(None, (given.save, given.html)):
        print(f"Wrote {path}", file=sys.stderr)
    return 0


def parser() -> argparse.ArgumentParser:
    command = flags.new_parser(
        "tree",
        "Fit a tree of classes, numbers, counts or times to an event, pruned by cross-validation, "
        "and print its rules.",
        "patients.csv --target outcome --save tree.json",
        *("file", "--target", "--task", "--follow-up", "--weight", "--positive", "--cost"),
        *(*flags.DEPENDENCE, *flags.CHECKS, "--seed", "--html"),
    )
    command.set_defaults(seed=0)
    add = command.add_argument
    add("--exposure", metavar="COLUMN", help="each row's time at risk, for a tree of counts")
    add("--sizes", action="store_true", help="also print the errors of the pruned trees")
    add("--save", type=Path, metavar="MODEL.json", help="save the tree, for foldwise predict")
    add("--sql", action="store_true", help="print one SQL expression in place of the rules")
    add("--dialect", metavar="ENGINE", help=f"for --sql: {', '.join(DIALECTS)} (default: standard)")

    add = command.add_argument_group("how to grow and prune").add_argument
    number = partial(add, type=int, metavar="N")
    number("--leaves", help="the most leaves (default: chosen by CV)")
    add("--rule", choices=["min", "1se"], help="the least CV error (default), or the 1-SE rule")
    add("--criterion", choices=CRITERIA, help="what splits reduce (default: by the target)")
    number("--min-split", "--min-samples-split", help="the fewest rows to split (default: 2)")
    number("--min-leaf", "--min-samples-leaf", help="the fewest rows in a leaf (default: 1)")
    number("--max-depth", help="the most splits down to a leaf")
    add("--surrogates", action="store_true", help="send missing values by the most similar splits")
    add("--priors", metavar="SHARES", help="the classes' shares in use, as no=0.65,yes=0.35")
    flags.add_reading_flags(command)
    return command
