"""``foldwise init``: a short config to edit."""

import argparse
from pathlib import Path

from foldwise.cli.run import workflow_home
from foldwise.errors import InputError
from foldwise.pipeline.config import OWN_CONFIG


def main(arguments: list[str]) -> int:
    argparse.ArgumentParser(
        prog="foldwise init",
        description="Write a short config.yaml in the current folder, for `foldwise run` to read.",
    ).parse_args(arguments)
    template = Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")
    try:
        with OWN_CONFIG.open("x", encoding="utf-8") as file:
            file.write(template)
    except FileExistsError:
        raise InputError(f"{OWN_CONFIG} is here already. Edit it, or move it away.") from None
    except OSError as error:
        raise InputError(f"Cannot write {OWN_CONFIG.absolute()}: {error.strerror}.") from None
    print(f"Wrote {OWN_CONFIG}. Edit it, then build with `foldwise run`.")
    print(f"Every key and its default: {workflow_home() / 'config.yaml'}")
    return 0
