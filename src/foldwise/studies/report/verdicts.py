"""What the report opens with, worded from the result files alone."""

import pandas as pd

from foldwise.studies.tree_paper.design import CLOSEST, READINGS
from foldwise.wording import listing

_MEANINGS = {
    CLOSEST: "if its test error came from the folds' trees (a reading found after the fact)",
    "reconciled": "with the pruned tree's and every size doubled",
    "as-stated": "with that at the sizes it states",
}
_VERDICTS = {
    "holds": "hold{}",
    "partly": "hold{} in part",
    "fails": "fail{}",
    "untested": "remain{} untested",
}


def answer(trust: pd.DataFrame, folds: int) -> list[str]:
    """The answer to the report's title, in words that need no definition."""
    misses = 100 * trust.groupby("n")["rmse_hypothesis"].mean()
    ratio = trust["rmse_hypothesis"] / trust["rmse_test_set"]
    found = [
        f"For a decision tree, a {folds}-fold cross-validation (CV) error typically misses the "
        f"true error by {misses.iloc[0]:.1f} percentage points with {misses.index[0]} rows, and by "
        f"{misses.iloc[-1]:.1f} with {misses.index[-1]}. That is {ratio.min():.1f} to "
        f"{ratio.max():.1f} times as far as a new test set of as many rows would miss."
    ]
    if (correlation := trust["correlation"].max()) < 0.5:
        found.append(
            "It tells how the method does on average, and little about whether your own fit was "
            f"lucky: its correlation with that model's true error is at most {correlation:z.2f}."
        )
    if folds > 2:
        found.append(
            "Nothing can be promised without assumptions on the learner. There is one whose CV "
            f"error is always {100 * (0.5 - 1 / folds):.0f} points or more from its mean error, "
            "however many rows there are."
        )
    return found


def reproduction(audit: pd.DataFrame) -> str:
    if not (total := (audit["reading"] == CLOSEST).sum()):
        return "this config simulates none of its cells, so no published value was checked."
    agreeing = audit.groupby("reading")["agrees"].sum()
    rest = (f"{agreeing.get(name, 0)} {_MEANINGS[name]}" for name in READINGS if name != CLOSEST)
    reproduce = f"{agreeing[CLOSEST]} of {total} published values reproduce {_MEANINGS[CLOSEST]}"
    return f"{reproduce}; {', and '.join(rest)}."


def tally(claims: pd.DataFrame) -> str:
    in_its_words, general = (_counted(claims[name]) for name in ("verdict", "general_verdict"))
    return (
        f"Of its {len(claims)} claims, in its own settings and words, {in_its_words}. As "
        f"general statements, {general}."
    )


def _counted(verdicts: pd.Series) -> str:
    counts = verdicts.value_counts()
    return listing(
        f"{counts[verdict]} {verb.format('s' if counts[verdict] == 1 else '')}"
        for verdict, verb in _VERDICTS.items()
        if verdict in counts
    )


def printed_bound(claims: pd.DataFrame) -> str:
    (verdict,) = claims.loc[claims["claim"] == "Bound (15)", "verdict"]
    outcome = "is false" if verdict == "fails" else "was not broken"
    return f"its bound on how far a CV error can miss, formula (15), {outcome}."
