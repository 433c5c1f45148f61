import pytest
from hypothesis import given
from hypothesis import strategies as st

from foldwise.config.schema import coerce, faults

SIZE = {"type": "integer", "minimum": 1}
ENTRY = {
    "type": "object",
    "additionalProperties": False,
    "required": ["file"],
    "properties": {
        "file": {"type": "string", "minLength": 1},
        "sizes": {"anyOf": [SIZE, {"type": "array", "items": SIZE}]},
        "level": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1},
        "shuffle": {"type": "boolean"},
        "options": {"type": "object"},
    },
}
NAMES = {"pattern": "^[a-z]+$", "title": "small letters"}
SCHEMA = {"properties": {"sets": {"propertyNames": NAMES, "additionalProperties": ENTRY}}}


def entry(**keys):
    return {"sets": {"a": {"file": "12", **keys}}}


def test_strings_become_what_the_schema_asks_for_and_nothing_else():
    given = entry(sizes=["1e2", 3.0], level="0.5", shuffle="false", options={"k": "3", "f": 1.0})
    wanted = entry(sizes=[100, 3], level=0.5, shuffle=False, options={"k": "3", "f": 1.0})
    assert repr(coerce(given, SCHEMA)) == repr(wanted)


@pytest.mark.parametrize(
    ("value", "fault"),
    [
        ({"sets": {"a": {}}}, "sets.a.file is missing: give text that is not empty."),
        ({"sets": {"A": {"file": "x"}}}, 'sets cannot have the name "A": use small letters.'),
        (entry(level=1), "sets.a.level is 1, but must be a number above 0 and below 1."),
        (entry(sizes=[2, 0]), "sets.a.sizes[1] is 0, but must be a whole number no less than 1."),
        (
            entry(sizes="x"),
            'sets.a.sizes is "x", but must be a whole number no less than 1, '
            "or a list, each a whole number no less than 1.",
        ),
    ],
)
def test_faults_are_plain_sentences(value, fault):
    assert faults(value, SCHEMA) == [fault]


LEAVES = st.none() | st.booleans() | st.integers() | st.text("1e.-a_ ", max_size=4)
KEYS = st.sampled_from([*ENTRY["properties"], "fil", ""])
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner))


@given(VALUES)
def test_any_value_is_either_accepted_or_explained_by_its_key(value):
    coerced = coerce({"sets": {"a": value}}, SCHEMA)
    assert coerce(coerced, SCHEMA) == coerced
    assert all(fault.startswith("sets.a") for fault in faults(coerced, SCHEMA))
