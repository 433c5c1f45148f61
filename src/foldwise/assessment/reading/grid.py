"""What every reader produces, rows of clean text, and the settings and limits they share."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache

from foldwise.errors import InputError

MAX_BYTES = 100_000_000
MIN_ROWS, MAX_ROWS = 10, 200_000
MAX_CELLS = 10_000_000
# Title rows and the header count toward no limit.
TOP_ROWS = 200
ROW_NAMES = "row names"

Rows = dict[int, list[str]]

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\ufeff]")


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


@dataclass
class Grid:
    """The rows that hold something, by their line in the file."""

    rows: Rows
    separator: str = ""
    names: list[str] | None = None
    notes: list[str] = field(default_factory=list)


@lru_cache(maxsize=4096)
def clean(text: str) -> str:
    """A cell without the differences that nobody sees: padding, control codes, split accents."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def clean_all(cells: list[str]) -> list[str]:
    """Most rows need no cleaning, which one look at the whole row shows."""
    whole = "".join(cells)
    plain = whole.isascii() and whole.isprintable() and " " not in whole
    return cells if plain else [clean(cell) for cell in cells]


def check_size(rows: int, columns: int, allowance: int = 0) -> None:
    """Refuse a table past the limits, of which ``allowance`` rows may not be data."""
    rows -= allowance
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise InputError(
            f"the table is past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. "
            "Assess a random sample of it, or call foldwise.assess from Python, which has no limit."
        )
