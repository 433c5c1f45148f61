"""Check values against a JSON schema, and say in plain words what is wrong with them."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from foldwise.wording import nearest

Schema = Mapping[str, Any]

_KINDS = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "null",
    "number": "a number",
    "object": "a block of keys",
    "string": "text",
}


def schema_like(value: Any) -> dict[str, Any]:
    """A schema for values of the same form: the same keys, with values of the same types."""
    if isinstance(value, dict):
        inner = {key: schema_like(entry) for key, entry in value.items()}
        return {"type": "object", "properties": inner, "additionalProperties": False}
    if isinstance(value, list):
        return {"type": "array", "items": schema_like(value[0]) if value else {}}
    kinds = {bool: "boolean", int: "integer", float: "number", str: "string"}
    return {"type": kinds[type(value)]} if type(value) in kinds else {}


def coerce(value: Any, schema: Schema) -> Any:
    """The value with its numbers in the type that the schema asks for: ``"1e3"`` may be 1000."""
    # An alternative that takes the value as it is has the first claim on it.
    for choice in sorted(schema.get("anyOf", ()), key=lambda choice: not _fits(value, choice)):
        if _fits(candidate := coerce(value, choice), choice):
            value = candidate
            break
    if isinstance(value, dict):
        return {key: coerce(entry, _schema_of(key, schema)) for key, entry in value.items()}
    if isinstance(value, list):
        return [coerce(entry, schema.get("items") or {}) for entry in value]
    kinds = _kinds(schema)
    if isinstance(value, str) and "string" not in kinds:
        if kinds & {"integer", "number"}:
            value = _to_number(value)
        elif "boolean" in kinds:
            value = {"true": True, "false": False}.get(value.lower(), value)
    if isinstance(value, float) and value.is_integer() and "integer" in kinds:
        # Where either is allowed they may differ, as scikit-learn's max_features 1 and 1.0 do.
        return int(value) if "number" not in kinds and abs(value) < 1e20 else value
    return value


def _to_number(text: str) -> int | float | str:
    """The finite number that the text spells, or else the text."""
    for kind in (int, float):
        with suppress(ValueError, OverflowError):
            if math.isfinite(number := kind(text)):
                return number
    return text


def faults(value: Any, schema: Schema) -> list[str]:
    """A sentence for each key that is wrong."""
    errors = Draft202012Validator(schema).iter_errors(value)
    return list(dict.fromkeys(fault for error in errors for fault in _explain(error, schema)))


def _explain(error: ValidationError, root: Schema) -> Iterator[str]:
    path, value = list(error.absolute_path), error.instance
    schema = error.schema if isinstance(error.schema, Mapping) else {}
    keyword, key = error.validator, _dotted(path)
    # Among alternatives, the one of the value's own type is the one that was meant.
    meant = [inner for inner in error.context if not _is_other_kind(inner, error.context)]
    if len({inner.relative_schema_path[0] for inner in meant}) == 1 and isinstance(
        value, dict | list
    ):
        yield from (fault for inner in meant for fault in _explain(inner, root))
    elif keyword == "additionalProperties":
        unknown = (name for name in value if name not in schema["properties"])
        yield from (_unknown_key(path, name, schema, root) for name in unknown)
    elif keyword == "required":
        for name in (name for name in schema["required"] if name not in value):
            yield f"{_dotted([*path, name])} is missing: give {_wanted(_schema_of(name, schema))}."
    elif "propertyNames" in error.absolute_schema_path:
        yield f"{key} cannot have the name {_shown(value)}: use {_wanted(schema)}."
    elif keyword == "uniqueItems":
        repeated = next(entry for at, entry in enumerate(value) if entry in value[:at])
        yield f"{key} holds {_shown(repeated)} twice: give each value once."
    else:
        hint = nearest(value, [word for word in schema.get("enum", ()) if isinstance(word, str)])
        yield f"{key} is {_shown(value)}, but must be {_wanted(schema)}.{hint}"


def _is_other_kind(error: ValidationError, siblings: Sequence[ValidationError]) -> bool:
    return any(
        other.validator in ("type", "enum", "const")
        and not other.relative_path
        and other.relative_schema_path[0] == error.relative_schema_path[0]
        for other in siblings
    )


def _unknown_key(path: list[Any], name: str, schema: Schema, root: Schema) -> str:
    allowed = sorted(schema.get("properties", ()))
    elsewhere = [_dotted(place) for place in _places(root) if place[-1] == name]
    hint = nearest(name, allowed)
    if elsewhere and not hint:
        hint = f" Did you mean {' or '.join(elsewhere)}?"
    where = f"of {_dotted(path)}" if path else "at the top level"
    return f"{_dotted([*path, name])} is not a key.{hint} The keys {where}: {', '.join(allowed)}."


def _places(schema: Schema) -> Iterator[list[str]]:
    for name, inner in schema.get("properties", {}).items():
        yield [name]
        if isinstance(inner, Mapping):
            yield from ([name, *rest] for rest in _places(inner))


def _wanted(schema: Schema) -> str:
    """What the schema allows. A ``title`` stands in for a pattern, which few can read."""
    if "const" in schema or "enum" in schema:
        allowed = [str(word) for word in schema.get("enum", [schema.get("const")])]
        return allowed[0] if len(allowed) == 1 else f"one of {', '.join(allowed)}"
    if "pattern" in schema:
        return schema.get("title") or f"text that matches {schema['pattern']}"
    if choices := schema.get("anyOf", ()):
        return ", or ".join(map(_wanted, choices))
    words = " or ".join(_KINDS[kind] for kind in _KINDS if kind in _kinds(schema)) or "a value"
    words += _range(schema)
    for unit, bound in (("entries", "Items"), ("characters", "Length")):
        least, most = schema.get(f"min{bound}"), schema.get(f"max{bound}")
        if most is not None:
            words += f" of {most if least == most else f'{least or 0} to {most}'} {unit}"
        elif least:
            words += " that is not empty" if least == 1 else f" of {least} or more {unit}"
    if schema.get("items"):
        words += f", each {_wanted(schema['items'])}"
    if "properties" in schema:
        words += f" ({', '.join(schema['properties'])})"
    return words


def _range(schema: Schema) -> str:
    if "minimum" in schema and "maximum" in schema:
        return f" from {schema['minimum']:,} to {schema['maximum']:,}"
    limits = {
        "minimum": "no less than",
        "exclusiveMinimum": "above",
        "maximum": "no more than",
        "exclusiveMaximum": "below",
    }
    return " and".join(f" {word} {schema[key]:,}" for key, word in limits.items() if key in schema)


def _shown(value: Any) -> str:
    text = "empty" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else text[:57] + "..."


def _dotted(path: Sequence[Any]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)[1:]


def _kinds(schema: Schema) -> set[str]:
    kinds = schema.get("type", ())
    return {kinds} if isinstance(kinds, str) else set(kinds)


def _fits(value: Any, schema: Schema) -> bool:
    return Draft202012Validator(schema).is_valid(value)


def _schema_of(key: str, schema: Schema) -> Schema:
    found = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
    return found if isinstance(found, Mapping) else {}
