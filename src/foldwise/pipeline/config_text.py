"""Read a config's YAML as its writer meant it.

PyYAML follows YAML 1.1, where ``1e-3`` is text, ``3:1`` is 181, ``010`` is 8, ``no`` is false and
the second of two equal keys silently wins. None of that holds here.
"""

import json
import math
import re
from pathlib import Path
from typing import Any, ClassVar

import yaml

from foldwise.errors import InputError

_DIGITS = r"[0-9]+(?:_[0-9]+)*"
NUMBER = re.compile(rf"[-+]?(?:{_DIGITS}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?\Z")
_TAG = "tag:yaml.org,2002:"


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


def to_number(text: str) -> int | float | str:
    """The finite number that the text spells, or else the text."""
    if not NUMBER.match(text.strip()) or not math.isfinite(number := float(text)):
        return text
    return number if re.search("[.eE]", text) else int(text)


def _parse(text: str | bytes, source: str) -> Any:
    try:
        # Jobs get their settings as JSON, so the Snakefile sees just what they will.
        return json.loads(json.dumps(yaml.load(text, _Loader)))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        problem = ", ".join(filter(None, [error.context, error.problem]))
        cure = "Indent with spaces, close every bracket and quote, and give each key once."
        raise InputError(f"{source} is not valid YAML{place}: {problem}. {cure}") from None
    except yaml.YAMLError:
        raise InputError(f"{source} is not plain text. Save it as UTF-8.") from None
    except (TypeError, ValueError, RecursionError):
        raise InputError(f"{source} may hold only text, numbers, lists and keys.") from None


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        None: [
            (_TAG + "null", re.compile(r"(?:~|null|Null|NULL|)\Z")),
            (_TAG + "bool", re.compile(r"(?:true|True|TRUE|false|False|FALSE)\Z")),
            (_TAG + "float", NUMBER),
            (_TAG + "merge", re.compile(r"<<\Z")),
        ]
    }

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key {key.value!r} is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return node


_Loader.add_constructor(_TAG + "float", lambda loader, node: to_number(node.value))
