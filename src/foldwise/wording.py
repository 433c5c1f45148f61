"""Small helpers for the sentences that users read."""

import difflib
import math
import re
import textwrap
from collections.abc import Collection, Iterable
from warnings import WarningMessage

_WIDTH = 88


def count(number: int, noun: str, plural: str = "") -> str:
    """``1 row``, ``1,200 rows``."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def quote(text: object) -> str:
    """A user's text in quotes, cut short if it would swamp the sentence."""
    text = str(text)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listing(items: Iterable[str], most: int = 8) -> str:
    """``a, b and c``, or the first few and how many more."""
    words = list(items)
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def numbered(noun: str, places: Collection[object]) -> str:
    """``line 3``, or ``lines 3, 5 and 8``."""
    return f"{noun}{'s' if len(places) > 1 else ''} {listing(map(str, places), 4)}"


def nearest(word: object, known: Iterable[str]) -> str:
    """A hint to append to a message, if the word looks like a misspelling."""
    close = difflib.get_close_matches(str(word), known, n=1)
    return f" Did you mean {close[0]!r}?" if close else ""


def brief(warning: WarningMessage) -> str:
    first_line = str(warning.message).strip().partition("\n")[0]
    return f"{warning.category.__name__}: {first_line[:200]}"


def significant(value: float, digits: int = 4) -> str:
    """``0.01234``, but ``103,630`` rather than ``1.036e+05``."""
    return f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e12 else f"{value:.{digits}g}"


def plus_minus(value: float, error: float, decimals: int) -> str:
    """``0.65 ± 0.01``, or nothing for NaN."""
    return "" if math.isnan(value) else f"{value:z.{decimals}f} ± {error:.{decimals}f}"


def wrap(text: str, first: str = "", rest: str = "") -> str:
    return textwrap.fill(
        text,
        _WIDTH,
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
        break_long_words=False,
    )


def words(name: object) -> str:
    """A column's name in lower case, with a space between its words: ``patient id``."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return " ".join(re.findall(r"[^\W_]+", spaced)).lower()
