"""A data set's learners, each with what the config says of its jobs."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from foldwise.entries import (
    check_keys,
    existing_paths,
    file_name,
    listed,
    mapping,
    typed,
    user_path,
    whole,
)
from foldwise.errors import InputError
from foldwise.learners.catalogue import Learner, read_learner

_OF_JOBS = ("resources", "conda", "inputs")
_MOST_THREADS = 4096


class Member(NamedTuple):
    entry: Any  # as `read_learner` takes it
    inputs: list[str]
    # With any of these, or as a command, it is slow: each of its fits is a job.
    resources: dict[str, Any] | None = None
    threads: int = 1
    conda: str | None = None

    @property
    def learner(self) -> Learner:
        return read_learner(self.entry)

    @property
    def label(self) -> str:
        if isinstance(self.entry, str):
            return self.entry
        return str(self.entry.get("label", self.learner.label))

    @property
    def folder(self) -> str:
        return file_name(self.label, {})

    @property
    def is_slow(self) -> bool:
        return self.learner.is_command or self.resources is not None or self.conda is not None

    @property
    def is_importable(self) -> bool:
        """Whether it can be made outside the jobs of its own fits."""
        return self.conda is None or self.learner.is_command


def read_members(given: Any) -> list[Member]:
    members = list(map(_member, listed(given)))
    if len({member.label for member in members}) < len(members):
        raise InputError("A learner is named twice. Name each one once, or give each a label.")
    return members


def _member(entry: Any) -> Member:
    if not isinstance(entry, Mapping):
        read_learner(entry)
        return Member(entry, [])
    keys = ("command", "timeout") if "command" in entry else ("name", "params", "grid", "command")
    check_keys(entry, (*keys, "label", *_OF_JOBS), "A learner")
    plain = {key: value for key, value in entry.items() if key not in _OF_JOBS}
    read_learner(plain)
    if not all(isinstance(path, str) for path in listed(entry.get("inputs", []))):
        raise InputError(f"inputs is {entry['inputs']!r}: give a path, or a list of paths.")
    member = Member(plain, existing_paths(entry, "inputs"), conda=_environment(entry.get("conda")))
    if "resources" not in entry:
        return member
    resources = typed(mapping(entry, "resources"))
    threads = whole("resources.threads", resources.pop("threads", 1), 1, _MOST_THREADS)
    for name, value in resources.items():
        is_amount = isinstance(value, int) and not isinstance(value, bool) and value >= 0
        if not name.isidentifier() or not (is_amount or isinstance(value, str)):
            raise InputError(
                f"resources has {name}: {value!r}. Give whole numbers or text, under Snakemake's "
                "names, as in {mem_mb: 8000, runtime: 120, threads: 4, gpu: 1}."
            )
    return member._replace(resources=resources, threads=threads)


def _environment(given: Any) -> str | None:
    """A conda environment: the file that describes it, or its folder or name if it exists."""
    if given is None:
        return None
    if not isinstance(given, str) or not given:
        raise InputError(f"conda is {given!r}: give an environment's YAML file, or its name.")
    if not (given.endswith((".yaml", ".yml")) or "/" in given):
        return given
    existing_paths({"conda": given}, "conda")
    # Snakemake would look for it beside our rules.
    return str(user_path(given).absolute())
