"""What a user may say about a file. Light, since ``--help`` loads it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from foldwise.entries import listed
from foldwise.errors import InputError
from foldwise.wording import nearest, quote

KINDS = ("number", "label", "date")


@dataclass(frozen=True)
class ReadOptions:
    """What settles an ambiguous file. Each is worked out from the file where it is None."""

    sheet: str | int | None = None
    header: str | int | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    dates: str | None = None
    missing: tuple[str, ...] | None = None
    type: tuple[tuple[str | int, str], ...] = ()  # pairs of a column and one of KINDS


def read_options(given: Mapping[str, Any]) -> ReadOptions:
    """The options among parsed flags, or in a data set's entry in the config."""
    options: Any = {field.name: given.get(field.name) for field in fields(ReadOptions)}
    if (codes := options["missing"]) is not None:
        options["missing"] = tuple(map(str, listed(codes)))
    types = options["type"] or {}
    pairs = types.items() if isinstance(types, Mapping) else [t.rpartition("=")[::2] for t in types]
    for column, kind in pairs:
        if column == "" or kind not in KINDS:
            raise InputError(
                f"--type takes COLUMN=number, COLUMN=label or COLUMN=date, not "
                f"{quote(f'{column}={kind}'.lstrip('='))}.{nearest(kind, KINDS) if column else ''}"
            )
    return ReadOptions(**options | {"type": tuple(pairs)})
