"""``foldwise init``: a short config to edit."""

import argparse
from pathlib import Path

from foldwise.config.loading import OWN_CONFIG
from foldwise.errors import InputError
from foldwise.home import HOME
from foldwise.output.files import write_whole


def main(arguments: list[str]) -> int:
    argparse.ArgumentParser(
        prog="foldwise init",
        description="Write a short config.yaml in the current folder, for `foldwise run` to read.",
    ).parse_args(arguments)
    template = Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")
    if OWN_CONFIG.exists() or OWN_CONFIG.is_symlink():
        raise InputError(f"{OWN_CONFIG} is here already. Edit it, or move it away.")
    write_whole(OWN_CONFIG.absolute(), template)
    print(f"Wrote {OWN_CONFIG}. Edit it, then build with `foldwise run`.")
    print(f"Every key and its default: {HOME / 'config.yaml'}")
    return 0
