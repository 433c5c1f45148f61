"""Small helpers for the sentences that users read."""

from collections.abc import Iterable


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
