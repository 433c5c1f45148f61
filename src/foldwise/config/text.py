"""Read a config's YAML as its writer meant it.

Snakemake follows YAML 1.1, where ``1e-3`` is text, ``3:1`` is 181, ``010`` is 8, ``no`` is false
and the second of two equal keys silently wins. This is YAML 1.2, where none of that holds.
"""

import json
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.constructor import DuplicateKeyError, SafeConstructor
from ruamel.yaml.error import MarkedYAMLError

from foldwise.errors import InputError

_MOST_VALUES = 100_000


def read_file(path: Path) -> dict[str, Any]:
    """The keys in a config file. An empty file has none."""
    try:
        keys = _parse(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"Cannot read the config file {path}: {error.strerror}.") from None
    if not isinstance(keys, dict | None):
        raise InputError(f"{path} must hold lines of `key: value`, such as `seed: 1`.")
    return keys or {}


def read_assignment(text: str) -> dict[str, Any]:
    """One ``key=value`` of the ``--config`` flag."""
    key, equals, value = text.partition("=")
    if not (equals and re.fullmatch(r"[a-zA-Z_][\w-]*\w", key)):
        raise InputError(
            f"--config takes a top-level key and its value, not {text!r}. Write, for example, "
            "seed=2 or 'paper={shapes: {p: 0.2}}', and name targets before --config."
        )
    return {key: _parse(value, f"--config {key}")}


def plain(value: Any, for_python: bool = False) -> Any:
    """Text, finite numbers, lists and keys alone.

    What is under ``params`` or ``grid`` goes to Python code, so there a key may be a number, and
    a bare ``None`` is Python's.
    """
    if isinstance(value, dict):
        keys = [
            plain(key) if for_python or isinstance(key, str) else json.dumps(key) for key in value
        ]
        items = zip(keys, value.values(), strict=True)
        return {key: plain(item, for_python or key in ("params", "grid")) for key, item in items}
    if isinstance(value, list | tuple):
        return [plain(item, for_python) for item in value]
    if isinstance(value, _BareNone):
        return None if for_python else str(value)
    return json.loads(json.dumps(value), parse_constant=str)


def in_order(value: Any) -> Any:
    """With sorted keys, since their order in a config is no reason for other results."""
    if isinstance(value, Mapping):
        return {key: in_order(value[key]) for key in sorted(value, key=repr)}
    return list(map(in_order, value)) if isinstance(value, list | tuple) else value


def _parse(text: str | bytes, source: str) -> Any:
    reader = YAML(typ="safe", pure=True)
    reader.Constructor = _Constructor
    try:
        keys = reader.load(text)
        if _size(keys, {}) <= max(_MOST_VALUES, len(text)):
            return plain(keys)
    except MarkedYAMLError as error:
        mark, problem = error.problem_mark, ", ".join(filter(None, [error.context, error.problem]))
        place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        cure = "Indent with spaces, and close every bracket and quote."
        if isinstance(error, DuplicateKeyError):
            problem, cure = "a key is given twice", "Keep one."
        raise InputError(f"{source} is not valid YAML{place}: {problem}. {cure}") from None
    except YAMLError:
        raise InputError(f"{source} is not plain text. Save it as UTF-8.") from None
    except (TypeError, ValueError, RecursionError):
        raise InputError(f"{source} may hold only text, numbers, lists and keys.") from None
    raise InputError(f"{source} has aliases that make over {_MOST_VALUES:,} values. Use fewer.")


def _size(value: Any, known: dict[int, int]) -> int:
    """The number of values once every alias is written out, found without doing so."""
    if not isinstance(value, dict | list | tuple):
        return 1
    if id(value) not in known:
        items = [*value, *value.values()] if isinstance(value, dict) else value
        known[id(value)] = 1 + sum(_size(item, known) for item in items)
    return known[id(value)]


class _BareNone(str):
    """``None`` with no quotes."""


class _Constructor(SafeConstructor):
    def text(self, node: Any) -> str:
        return _BareNone("None") if node.value == "None" and not node.style else node.value

    def finite(self, node: Any) -> float | str:
        return number if math.isfinite(number := self.construct_yaml_float(node)) else node.value


_Constructor.add_constructor("tag:yaml.org,2002:float", _Constructor.finite)
for _kind in ("str", "timestamp", "value"):
    _Constructor.add_constructor(f"tag:yaml.org,2002:{_kind}", _Constructor.text)
