"""Write the reference's tables from the code: ``python docs/tables.py``.

A page asks for one with ``<!-- generated: NAME ARGUMENT ... -->`` and a later ``<!-- end -->``.
NAME is a function in `TABLES`. Whatever stands between the two comments is replaced.
"""

import argparse
import inspect
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import foldwise
from foldwise.config.text import read_file
from foldwise.metrics.catalogue import USUAL_NAMES, named_metric
from foldwise.options import as_flag

CHECKOUT = Path(__file__).resolve().parents[1]
PAGES = sorted((CHECKOUT / "docs/reference").glob("*.md"))
MARKED = re.compile(r"(<!-- generated: (.*?) -->\n).*?(<!-- end -->)", re.DOTALL)
# A flag that several commands share is described with the first of these that has it.
HOMES_OF_FLAGS = {"assess": "assess.md#options", "splits": "foreign.md#the-splits-file"}


class Flag(NamedTuple):
    usage: str
    meaning: str
    is_for_reading: bool


def flags(command: str) -> str:
    """A command's own flags. Those that another command's table describes are only named."""
    own = {name: flag for name, flag in flags_of(command).items() if not flag.is_for_reading}
    sentences = []
    for other, link in HOMES_OF_FLAGS.items():
        if other == command:
            break
        if shared := [name for name in own if own[name] == flags_of(other).get(name)]:
            start = f"`foldwise {command}` takes {_listed(shared)}"
            sentences.append(f"{start} as [`{other}`]({link}) does.")
            own = {name: flag for name, flag in own.items() if name not in shared}
    return "\n\n".join([_flag_table(own.values()), *sentences] if own else sentences)


def reading() -> str:
    """The flags of every command that reads a table."""
    return _flag_table(flag for flag in flags_of("assess").values() if flag.is_for_reading)


@cache
def flags_of(command: str) -> dict[str, Flag]:
    parser: argparse.ArgumentParser = import_module(f"foldwise.cli.{command}").parser()
    found = {}
    for group in parser._action_groups:  # argparse has no public way to list its arguments.
        for action in group._group_actions:
            if action.option_strings and action.dest != "help":
                name = action.option_strings[0]
                usage = f"{name} {_value(action)}".strip()
                found[name] = Flag(usage, _with_code(action.help or ""), group.title == "reading")
    return found


def _with_code(help: str) -> str:
    """Mark flags and quoted examples as code."""
    quoted = re.sub(r"'(\S[^']*)'(?!\w)", r"`\1`", help)
    return re.sub(r"--\w[\w-]*", r"`\g<0>`", quoted)


def _flag_table(rows: Iterable[Flag]) -> str:
    return _table(("Flag", "Meaning"), [(f"`{flag.usage}`", flag.meaning) for flag in rows])


def _value(action: argparse.Action) -> str:
    if action.choices:
        return "{" + ",".join(action.choices) + "}"
    return " ".join(action.metavar) if isinstance(action.metavar, tuple) else action.metavar or ""


def keys(*path: str) -> str:
    """The keys of a block of the config. ``NAME`` in the path stands for a user's own name."""
    schema = read_file(CHECKOUT / "workflow/schemas/config.yaml")
    defaults = read_file(CHECKOUT / "config.yaml")
    for part in path:
        block = schema["additionalProperties"] if part == "NAME" else schema[part]
        schema, defaults = block.get("properties", block), defaults.get(part, {})
    rows, like_flags = [], []
    for name, key in schema.items():
        if "description" not in key:
            like_flags.append(name)
            continue
        meaning, inner = key["description"], key.get("properties", {})
        if isinstance(defaults.get(name), str | int | float):
            meaning += f" (default: `{defaults[name]}`)"
        if inner and not any("description" in entry for entry in inner.values()):
            meaning += f" (keys: {_listed(inner)})"
        rows.append((f"`{name}`", meaning))
    text = _table(("Key", "Meaning"), rows)
    if unknown := [key for key in like_flags if as_flag(key) not in flags_of("assess")]:
        raise ValueError(f"Give {_listed(unknown)} a description in workflow/schemas/config.yaml.")
    if like_flags:
        text += f"\n\nThe keys {_listed(like_flags)} match [the flags](assess.md#options)."
    return text


def metrics() -> str:
    """The named metrics, by what a learner must predict for them."""
    by_need = defaultdict(list)
    for name in USUAL_NAMES:
        # The cost has no metric until the user gives its matrix.
        by_need["labels" if name == "cost" else named_metric(name, 2, 1).needs].append(name)
    rows = [(need, _listed(names)) for need, names in by_need.items()]
    return _table(("The learner predicts", "Metrics"), rows)


@cache
def targets() -> str:
    """The workflow's named targets, as Snakemake lists them."""
    command = [sys.executable, "-m", "foldwise", "run", "--list-target-rules"]
    with tempfile.TemporaryDirectory() as folder:
        listed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    found = sorted(re.findall(r"^(\w+) \((.+)\)$", listed.stdout, re.MULTILINE))
    return _table(("Target", "Builds"), [(f"`{name}`", meaning) for name, meaning in found])


def api(module_name: str) -> str:
    """A module's public functions and classes, each with the summary of its docstring."""
    module, rows = import_module(module_name), []
    for name in sorted(module.__all__, key=str.lower):
        if callable(thing := getattr(module, name)):
            summary = (inspect.getdoc(thing) or "").partition("\n")[0].replace("``", "`")
            rows.append((f"`{name}{_arguments(thing)}`", summary))
    return _table((f"In `{module_name}`", "Summary"), rows)


def _arguments(thing: Any) -> str:
    """The required ones, and dots for any others."""
    if isinstance(thing, type) and issubclass(thing, Exception):
        return ""
    every = inspect.signature(thing).parameters.values()
    required = [parameter.name for parameter in every if parameter.default is parameter.empty]
    return f"({', '.join(required if len(required) == len(every) else [*required, '...'])})"


def parameters(name: str) -> str:
    """A public class's parameters, with their defaults."""
    every = inspect.signature(getattr(foldwise, name)).parameters.values()
    return _listed(f"{parameter.name}={parameter.default!r}" for parameter in every) + "."


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in (head, *rows)]
    first, *rest = (f"| {line} |" for line in lines)
    return "\n".join([first, "|" + "---|" * len(head), *rest])


def _listed(names: Iterable[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


TABLES: dict[str, Callable[..., str]] = {
    table.__name__: table for table in (flags, reading, keys, metrics, targets, api, parameters)
}


def refreshed(page: str) -> str:
    """The page's text, with each of its tables as the code gives it now."""

    def fill(marked: re.Match[str]) -> str:
        name, *arguments = marked[2].split()
        return f"{marked[1]}\n{TABLES[name](*arguments)}\n\n{marked[3]}"

    return MARKED.sub(fill, page)


if __name__ == "__main__":
    for path in PAGES:
        old = path.read_text(encoding="utf-8")
        if (new := refreshed(old)) != old:
            path.write_text(new, encoding="utf-8")
            print(f"Wrote {path.relative_to(CHECKOUT)}")
