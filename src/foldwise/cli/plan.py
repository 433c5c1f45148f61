"""``foldwise plan``: how many rows an interval of a given width needs."""

import argparse
from typing import Any

from foldwise.cli import flags
from foldwise.cli.answers import answer


def main(arguments: list[str]) -> int:
    given = parser().parse_args(arguments)
    keys = ("error", "auc", "sensitivity", "specificity", "prevalence", "level")
    expected = {key: getattr(given, key) for key in keys}

    def work() -> Any:
        from foldwise.assessment.planning import plan

        return plan(given.margin, **expected)

    return answer(given, work)


def parser() -> argparse.ArgumentParser:
    command = flags.new_parser(
        "plan",
        "Say how many rows foldwise assess needs for an interval of a given width.",
        "--margin 0.05 --auc 0.8 --prevalence 0.1",
    )
    add = command.add_argument
    add("--margin", type=float, required=True, help="the half-width that you want, such as 0.03")
    add("--error", type=float, help="the error rate that you expect; 0.5 is the worst case")
    add("--auc", type=float, help="or the AUC that you expect")
    add("--sensitivity", type=float, help="or the sensitivity")
    add("--specificity", type=float, help="or the specificity")
    add("--prevalence", type=float, help="with those three, the positive class's share of the rows")
    flags.add_shared(command, *flags.ANSWER)
    return command
