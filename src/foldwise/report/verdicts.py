"""What the report opens with, worded from the result files alone."""

import pandas as pd

from foldwise.paper.design import READINGS, TABLE_DESIGNS

_MEANINGS = {"reconciled": "with its sample sizes doubled", "as-stated": "at the sizes it states"}
_VERDICTS = {"holds": "hold{}", "partly": "hold{} in part", "fails": "fail{}"}
# A setting is named when this share of its values misses, five times what chance gives.
_MANY_MISSES = 0.25


def reproduction(audit: pd.DataFrame) -> str:
    if audit.empty:
        return "this config simulates none of its cells, so no published value was checked."
    counts = audit.groupby("reading", sort=False)["agrees"].agg(["sum", "size"])
    first, second = (
        f"{counts.loc[name, 'sum']} of {counts.loc[name, 'size']}" for name in READINGS
    )
    phrases = [f"{_MEANINGS[name]} ({name})" for name in READINGS]
    return f"{first} published values reproduce {phrases[0]}, and {second} {phrases[1]}."


def tally(claims: pd.DataFrame) -> str:
    counts = claims["verdict"].value_counts()
    parts = [
        f"{counts[verdict]} {verb.format('s' if counts[verdict] == 1 else '')}"
        for verdict, verb in _VERDICTS.items()
        if verdict in counts
    ]
    return f"Of {len(claims)} claims, {', '.join(parts)}."


def failures(claims: pd.DataFrame) -> str:
    failed = claims.loc[claims["verdict"] == "fails", "claim"]
    return f"What fails: {'; '.join(failed)}." if len(failed) else ""


def misses(audit: pd.DataFrame, cells: pd.DataFrame) -> list[str]:
    """For each table, the settings whose values miss often under the reading that fits best."""
    if audit.empty:
        return []
    best = audit.groupby("reading", sort=False)["agrees"].mean().idxmax()
    rows = audit[audit["reading"] == best].assign(design=audit["table"].map(TABLE_DESIGNS))
    keys = ["reading", "design", "row", "column"]
    rows = rows.merge(cells[[*keys, "problem", "p"]], on=keys)
    lines = []
    for number, table in rows.groupby("table"):
        settings = table.groupby(["problem", "p"], sort=False)["agrees"]
        often = table[1 - settings.transform("mean") > _MANY_MISSES]
        missed = often[~often["agrees"]]
        if len(missed):
            where = " and ".join(
                f"the {problem} at p = {', '.join(f'{p:g}' for p in sorted(set(group['p'])))}"
                for problem, group in often.groupby("problem", sort=False)
            )
            above = (missed["published"] > missed["high"]).sum()
            lines.append(
                f"Table {number}, {where}: {len(missed)} of {len(often)} values miss their {best} "
                f"band, {'all' if above == len(missed) else above} too high."
            )
    return lines
