"""Reading what a user writes in a config or on the command line."""

import hashlib
import json
import math
import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from numbers import Real
from pathlib import Path
from typing import Any

from foldwise.checks import count
from foldwise.errors import InputError
from foldwise.wording import nearest

_WORDS = {"true": True, "false": False, "null": None, "none": None}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def typed(value: Any) -> Any:
    """The value with the numbers, truth values and null that its text spells, such as "1e-3"."""
    if isinstance(value, Mapping):
        return {typed(key): typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if not isinstance(value, str):
        return value
    if _NUMBER.fullmatch(value):
        return int(value) if value.lstrip("+-").isdigit() else float(value)
    # "none" in lower case is a real option of some estimators.
    return value if value == "none" else _WORDS.get(value.lower(), value)


def fraction(text: str) -> float:
    """The number that is written, perhaps in per cent; or NaN."""
    number = text.strip().removesuffix("%").strip()
    if not _NUMBER.fullmatch(number):
        return math.nan
    return float(number) / (100 if "%" in text else 1)


def whole(name: str, value: object, least: int, most: int) -> int:
    """A whole number in the range. A user may write 1e3, which is a float."""
    number = int(value) if isinstance(value, float) and value.is_integer() else value
    return count(number, name, least, most)


def real(name: str, value: Any, least: float, most: float) -> float:
    if isinstance(value, Real) and not isinstance(value, bool) and least <= float(value) <= most:
        return float(value)
    raise InputError(f"{name} is {value!r}: give a number from {least:g} to {most:g}.")


def check_keys(entry: Mapping[Any, Any], known: Collection[str], owner: str) -> None:
    for key in entry:
        if key not in known:
            allowed = ", ".join(known) or "none"
            raise InputError(f"{owner} has no {key!r}. It takes: {allowed}.{nearest(key, known)}")


def mapping(entry: Mapping[str, Any], key: str) -> dict[str, Any]:
    """The named values under ``key``, if there are any."""
    value = {} if entry.get(key) is None else entry[key]
    if not isinstance(value, Mapping) or not all(isinstance(name, str) for name in value):
        raise InputError(f"{key} is {value!r}: give names with values, such as {{name: value}}.")
    return dict(value)


def from_keys(kind: Any, given: Mapping[str, Any]) -> Any:
    """A dataclass from the keys that name its fields. One that is None takes its default."""
    names = (field.name for field in fields(kind))
    return kind(**{name: given[name] for name in names if given.get(name) is not None})


def listed(value: Any) -> list[Any]:
    """The value as a list, since one item may stand alone where a list is allowed."""
    return list(value) if isinstance(value, list | tuple) else [value]


def user_path(name: str) -> Path:
    """A path with ``~`` for the home folder. As in a shell, an unknown ``~name`` stays."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def existing_paths(entry: Mapping[str, Any], key: str) -> list[str]:
    """The one or more paths under the key."""
    paths = listed(entry.get(key, []))
    for path in paths:
        if not os.path.exists(user_path(path)):  # noqa: PTH110
            raise InputError(
                f"{key} names {path}, which is not there. Give it from the working folder."
            )
    return paths


def is_import_path(name: object) -> bool:
    return isinstance(name, str) and "." in name.partition(":")[0]


def describe(name: str, options: Mapping[str, Any]) -> str:
    """A label such as ``tree (rule=1se)``."""
    return f"{name} ({listing(options)})" if options else name


def listing(options: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={value}" for key, value in options.items())


def file_name(name: str, options: Mapping[str, Any]) -> str:
    """A short name that is safe in a path and differs whenever the arguments differ."""
    safe = re.sub(r"[^A-Za-z0-9]+", "-", name)[-30:].strip("-")
    if safe == name and not options:
        return name
    return f"{safe or 'own'}-{hashlib.sha256(canonical([name, options]).encode()).hexdigest()[:8]}"


def canonical(value: Any) -> str:
    """The value as JSON with sorted keys, and with numpy's numbers and arrays as Python's."""
    try:
        return json.dumps(value, sort_keys=True, default=lambda array: array.tolist())
    except (TypeError, AttributeError):
        raise InputError(
            f"{value!r} holds more than numbers, text, lists and mappings. Quote dates as text."
        ) from None


@contextmanager
def under(key: str) -> Iterator[None]:
    """Name the config's key in any complaint about its value."""
    try:
        yield
    except InputError as error:
        error.args = (*error.args[:-1], f"{key}: {error}")
        raise
