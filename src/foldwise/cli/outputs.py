"""What commands that write files or print share."""

import io
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from textwrap import fill

from foldwise.errors import InputError


def check_output(flag: str, path: Path | None, **others: Path | None) -> None:
    """Refuse before the work, not after it. ``others`` are files to spare, by what they hold."""
    if path is None:
        return
    for name, other in others.items():
        if other is None:
            continue
        is_link = path.exists() and other.exists() and path.samefile(other)
        if is_link or os.path.realpath(path) == os.path.realpath(other):
            raise InputError(f"{flag} would overwrite the {name}. Name another file.")
    if path.is_dir():
        raise InputError(f"{flag} {path} is a folder. Name a file in it.")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only. Name another file.")
    # A file is written beside its place, and then renamed.
    folder = Path(os.path.realpath(path)).parent
    is_device = path.exists() and not path.is_file()
    if not (is_device or (folder.is_dir() and os.access(folder, os.W_OK))):
        raise InputError(f"cannot write {path}: its folder is missing or read-only. Name another.")


def print_utf8(text: str) -> None:
    """For text that a program will read, whatever the terminal's encoding."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.stdout.write(text)


def escape_unprintable() -> None:
    """For text that people will read, on a terminal that may lack some of its characters."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def warn(warnings: Iterable[str], title: str = "Warning") -> None:
    for warning in warnings:
        print(fill(f"{title}: {warning}", 100, subsequent_indent="  "), file=sys.stderr)
