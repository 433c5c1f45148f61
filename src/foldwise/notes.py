"""What a result says beside its numbers."""

from typing import NamedTuple


class Note(NamedTuple):
    """One line on how a doubt was settled or, as an alert, on why an interval may not hold."""

    code: str
    text: str
    is_alert: bool = False
