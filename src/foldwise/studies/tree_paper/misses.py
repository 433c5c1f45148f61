"""For each published value outside its band: can chance explain it?"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtri

from foldwise.output.exhibit import Exhibit
from foldwise.studies.tree_paper.design import TABLE_DESIGNS
from foldwise.studies.tree_paper.evidence import rejected, scores
from foldwise.studies.tree_paper.tables import STATISTIC_NAMES, load_cells, number_text
from foldwise.wording import count, listing

CHANCE, SIGN = "chance", "its sign"
SERIES, ALONE = "not chance: its whole series is off", "not chance: too far off"


def explain_misses(audit: pd.DataFrame) -> pd.DataFrame:
    """The misses of one reading, each with its z score, that of its series, and a ``cause``.

    A series is one statistic of a shape, of a level of noise, or of a row of Table 6.
    """
    design = audit["table"].map(TABLE_DESIGNS)
    z = scores(*(audit[name] for name in ("published", "estimate", "low", "high")))
    series = ("p = " + audit["column"]).where(design == "noise", audit["row"].str.lower())
    # Cells of one setting share the error of its estimate, and those of Table 6 share none.
    spread = (audit["high"] - audit["low"]) / (2 * ndtri(0.975))
    shared = (audit["mcse"] / spread).where(design != "sizes", 0)
    terms = pd.DataFrame({"z": z, "count": 1, "shared": shared, "square": shared**2})
    sums = terms.groupby([audit["table"], audit["statistic"], series]).transform("sum")
    series_z = sums["z"] / np.sqrt(sums["count"] + sums["shared"] ** 2 - sums["square"])
    rows = audit.assign(series=series, z=z, series_z=series_z)
    by_series = rows.drop_duplicates(["table", "statistic", "series"])["series_z"]
    (is_series_off,), (is_far,) = rejected(by_series), rejected(z)
    fits_negated = (-audit["published"]).between(audit["low"], audit["high"])
    causes = {
        SIGN: (audit["statistic"] == "intercept") & fits_negated,
        SERIES: series_z.isin(by_series[is_series_off]),
        ALONE: is_far,
    }
    rows["cause"] = np.select(list(causes.values()), list(causes), CHANCE)
    return rows[~rows["agrees"].astype(bool)].drop(columns=["regenerated", "agrees"])


def misses_exhibit(audit: Path, reading: str) -> Exhibit:
    values = load_cells(audit).query("reading == @reading")
    misses = explain_misses(values)

    def text(column: str) -> list[str]:
        return list(map(number_text, misses[column], misses["statistic"]))

    readable = pd.DataFrame(
        {
            "Table": misses["table"],
            "Cell": misses["row"] + ", " + misses["column"],
            "Value": misses["statistic"].map(STATISTIC_NAMES),
            "Published": text("published"),
            "Ours": text("estimate"),
            "z": misses["z"].map("{:z.1f}".format),
            "Series' z": misses["series_z"].map("{:z.1f}".format),
            "Cause": misses["cause"],
        }
    )
    return Exhibit(misses, readable, _caption(misses, len(values), reading), title="Each miss")


def _caption(misses: pd.DataFrame, values: int, reading: str) -> str:
    if not values:
        return "This config has none of the paper's own settings, so no value is compared."
    counts = misses["cause"].value_counts()
    off = misses[misses["cause"] == SERIES].drop_duplicates(["table", "series"])
    places = listing((f"{row.series} in Table {row.table}" for row in off.itertuples()), 100)
    by_chance = misses[misses["cause"] == CHANCE]
    cells = by_chance.assign(design=by_chance["table"].map(TABLE_DESIGNS))
    in_cells = count(len(cells.drop_duplicates(["design", "row", "column"])), "regression")
    sentences = {
        CHANCE: f" Chance can explain {{}}, from {in_cells} whose values move together.",
        SIGN: " Another {} fit once their sign is changed.",
        SERIES: f" A series that is off as a whole has {{}}: {places}.",
        ALONE: " Too far off for chance, and so perhaps misprinted: {}.",
    }
    explained = "".join(text.format(counts[c]) for c, text in sentences.items() if c in counts)
    return (
        f"Under the {reading} reading {len(misses)} of {values} published values miss their 95% "
        f"bands, where about {0.05 * values:.0f} should.{explained}\nA value, or the sum over its "
        "series, is beyond chance if a z test rejects at 1% with Bonferroni's correction."
    )
