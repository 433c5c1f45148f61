"""The reference's generated tables are those of today's code."""

import re
from collections import Counter

import pytest

import foldwise
from docs import tables
from foldwise.cli.main import COMMANDS

TEXTS = {page.name: page.read_text(encoding="utf-8") for page in tables.PAGES}
WHOLE = "".join(TEXTS.values())
# Snakemake reads the flags of `run`, and `init` has none.
WITH_FLAGS = [command for command in COMMANDS if command not in ("run", "init")]


@pytest.mark.parametrize("name", TEXTS)
def test_no_table_is_stale(name):
    text = TEXTS[name]
    assert text.count("<!-- generated") == len(tables.MARKED.findall(text)), "An end is missing."
    assert tables.refreshed(text) == text, "Run: python docs/tables.py"


def test_a_stale_table_is_replaced_and_the_prose_is_kept():
    page = "Before.\n\n<!-- generated: metrics -->\n| stale |\n<!-- end -->\n\nAfter.\n"
    fresh = tables.refreshed(page)
    assert "stale" not in fresh and "`auc`" in fresh
    assert fresh.startswith("Before.\n\n<!--") and fresh.endswith("-->\n\nAfter.\n")


def test_each_flag_is_described_once():
    assert [name for name in WITH_FLAGS if f"generated: flags {name} " not in WHOLE] == []
    rows = Counter(re.findall(r"^\| `(--[^`]+)` \| (.*) \|$", WHOLE, re.MULTILINE))
    flags = [flag for command in WITH_FLAGS for flag in tables.flags_of(command).values()]
    assert [flag for flag in flags if rows[flag.usage, flag.meaning] != 1] == []


def test_public_names_that_no_table_lists_are_in_the_prose():
    for module in (foldwise, foldwise.bound):
        for name in module.__all__:
            assert re.search(rf"`(foldwise\.)?{name}\b", TEXTS["api.md"]), name
