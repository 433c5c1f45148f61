"""A paper's claim with its two verdicts, by one rule for both papers."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from foldwise.output.exhibit import Exhibit


class Ruling(NamedTuple):
    """Where a statement fails, the evidence also says where it does hold."""

    statement: str
    verdict: str
    evidence: str


def verdict(passed: Iterable[bool], *, universal: bool = True) -> str:
    """The verdict on a claim, from whether each of its tests passed.

    One counterexample fails a universal statement. Only a claim about what happens as a rule can
    hold in part.
    """
    outcomes = list(passed)
    if not outcomes:
        return "untested"
    return "holds" if all(outcomes) else "partly" if any(outcomes) and not universal else "fails"


def claims_table(claims: dict[str, tuple[Ruling, Ruling]]) -> pd.DataFrame:
    """A row for each claim: first in its paper's own settings and words, and then in general."""
    columns = ["claim", *Ruling._fields, *(f"general_{name}" for name in Ruling._fields)]
    rows = [(name, *narrow, *general) for name, (narrow, general) in claims.items()]
    return pd.DataFrame(rows, columns=columns)


def claims_exhibit(claims: pd.DataFrame, caption: str) -> Exhibit:
    def cell(prefix: str) -> pd.Series:
        statement, ruled, evidence = (claims[prefix + name] for name in Ruling._fields)
        return ruled.str.upper() + ": " + statement + " " + evidence

    readable = {
        "Claim": claims["claim"],
        "In the paper's own settings and words": cell(""),
        "As a general statement": cell("general_"),
    }
    return Exhibit(claims, pd.DataFrame(readable), caption)
