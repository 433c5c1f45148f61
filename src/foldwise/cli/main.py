"""Pick the subcommand, and turn bad input into one message."""

import argparse
import os
import sys
from importlib import import_module

from foldwise import __version__
from foldwise.errors import InputError
from foldwise.wording import quote

# Each is a module of this package with ``main(arguments: list[str]) -> int``, imported on demand.
COMMANDS = {
    "run": "build tables, figures and the report in the current folder",
    "init": "write a short config.yaml to edit",
    "assess": "say how far the CV error on your own data can be trusted",
    "interval": "the same from predictions that you already have, with no fit",
    "splits": "write the splits of assess, to make its fits yourself",
    "plan": "say how many rows an interval of a given width needs",
    "describe": "show what was read from a file, with no fit",
    "tree": "fit a tree to a file, and print its rules or its SQL",
    "predict": "add a saved tree's predictions to the rows of a file",
    "bound": "say what a cross-validation design can guarantee",
}


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(
        prog="foldwise", description="How far can a cross-validation error be trusted?"
    )
    parser.add_argument("--version", action="version", version=f"foldwise {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    command = parser.parse_args(arguments[:1] or ["--help"]).command
    try:
        status = import_module(f"foldwise.cli.{command}").main(arguments[1:])
        sys.stdout.flush()
        return status
    except InputError as error:
        print(f"foldwise {command}: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        place = f"cannot use {quote(error.filename)}"
        if error.filename is None:
            place = "cannot write the output"
            # Python would flush standard output again at exit, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):  # The reader, such as head, has gone.
            return 141
        print(f"foldwise {command}: {place}: {error.strerror or error}.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
