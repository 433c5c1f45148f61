"""A study's tables: all the numbers for programs, and the main ones for readers."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from foldwise.experiments.risk import FRESH_POINTS
from foldwise.output.exhibit import Exhibit
from foldwise.output.tables import load_table
from foldwise.studies.grid.table_layout import KEYS
from foldwise.wording import plus_minus

Z95 = 1.96
MOST_DRAWN = 150
ERRORS_NOTE = "Each ± is a Monte Carlo standard error."
_TEXTS = ("problem", "learner", "baseline", "risk_method", "first_warning")
# A column's heading and its decimals.
_HEADINGS = {
    "slope": ("Slope", 3),
    "intercept": ("Intercept", 4),
    "curvature": ("Curvature", 2),
    "r2": ("R²", 3),
    "bias": ("CV bias", 4),
    "excess_risk": ("Excess risk", 4),
    "formula": ("Formula", 3),
    "formula_gap": ("Slope − formula", 3),
    "slope_difference": ("Slope", 3),
    "risk_difference": ("Risk", 4),
    "bias_difference": ("CV bias", 4),
}


def load_estimates(path: Path) -> pd.DataFrame:
    return load_table(path, _TEXTS)


def near_zero(estimates: pd.DataFrame, name: str) -> pd.Series:
    """Whether the 95% interval holds 0, where there is an estimate."""
    known = estimates.dropna(subset=name)
    return known[name].abs() <= Z95 * known[f"{name}_mcse"]


def varying(estimates: pd.DataFrame) -> list[str]:
    """The keys in which the settings differ."""
    return [key for key in KEYS if estimates[key].nunique() > 1]


def in_common(estimates: pd.DataFrame, keys: Iterable[str] = KEYS) -> str:
    """A sentence that gives the keys in which they agree."""
    same = [f"{key} = {estimates[key].iloc[0]}" for key in keys if key not in varying(estimates)]
    return f"Throughout, {', '.join(same)}." if same else ""


def setting_names(estimates: pd.DataFrame, keys: Iterable[str] = KEYS) -> list[str]:
    """What tells each setting from the others, among ``keys``; or else its problem."""
    shown = [key for key in varying(estimates) if key in keys] or ["problem"]
    return [
        ", ".join(str(row[key]) if key in _TEXTS else f"{key} {row[key]}" for key in shown)
        for row in estimates.to_dict("records")
    ]


def findings_table(answers: Mapping[str, str], title: str, estimates: pd.DataFrame) -> Exhibit:
    """Questions that these results cannot answer are left out."""
    rows = [(question, answer) for question, answer in answers.items() if answer]
    table = pd.DataFrame(rows, columns=["question", "finding"])
    return Exhibit(
        table, table.rename(columns=str.title), f"{title} {in_common(estimates)} {ERRORS_NOTE}"
    )


def longest(estimates: pd.DataFrame) -> pd.DataFrame:
    """Without the rows that only repeat the first experiments of another."""
    return estimates[estimates["experiments"] == estimates["experiments"].max()]


def warning_notes(estimates: pd.DataFrame) -> list[str]:
    return notes_by_learner(longest(estimates).query("warnings > 0"))


def notes_by_learner(warned: pd.DataFrame) -> list[str]:
    """From rows that each count the warnings of other fits."""
    return [
        f"The fits of {learner} gave {rows['warnings'].sum():,} warnings, such as "
        f'"{rows["first_warning"].iloc[0].rstrip(":.")}".'
        for learner, rows in warned.groupby("learner", sort=False)
    ]


def regressions(estimates: pd.DataFrame) -> Exhibit:
    slopes = estimates["slope"].dropna()
    notes = [f"The slope runs from {slopes.min():z.2f} to {slopes.max():z.2f}."] * (len(slopes) > 1)
    notes.append(
        "The oracle's test minus training error, D1, is regressed on the learner's test minus CV "
        "error, D2. CV bias is the least CV error minus the risk; excess risk is over the oracle's."
        " The figure's bars are 95% Monte Carlo intervals."
    )
    if len(estimates) > MOST_DRAWN:
        notes.append(f"It shows the first {MOST_DRAWN} of {len(estimates)} settings.")
    if (guessed := estimates["risk_method"] == "estimated").any():
        which = "Each risk is" if guessed.all() else "Where the table says so, the risk is"
        notes.append(f"{which} estimated from {FRESH_POINTS:,} fresh points per experiment.")
    notes += warning_notes(estimates)
    names, title = ("slope", "r2", "bias", "excess_risk"), "The slope, R², CV bias and excess risk"
    table = _table(estimates, estimates, names, " ".join(notes), title)
    readable = table.table.assign(Risk=estimates["risk_method"])
    return Exhibit(estimates, readable, table.caption, title=title)


def formula(estimates: pd.DataFrame) -> Exhibit:
    agrees = near_zero(estimates, "formula_gap")
    caption = (
        "Each point is a setting, with its 95% Monte Carlo intervals. The formula is the exact "
        "slope of a fixed classifier with the learner's mean risk, when labels are flipped with "
        "probability p. "
    ) + (
        f"It is within the slope's 95% interval in {agrees.sum()} of {len(agrees)} settings."
        if len(agrees)
        else "It is given only for the built-in shapes, where p is not 0.5."
    )
    names = "excess_risk", "slope", "formula", "formula_gap"
    return _table(estimates, estimates, names, caption, "The slope against the excess risk")


def scatter(estimates: pd.DataFrame, points: pd.DataFrame) -> Exhibit:
    counts = points["case"].value_counts()
    shown = f"{counts.max()} experiments" if counts.nunique() == 1 else "the experiments"
    if len(counts) < len(estimates):
        shown += f" of the first {len(counts)} settings"
    origin, straight = near_zero(estimates, "intercept"), near_zero(estimates, "curvature")
    caption = (
        f"Is D1 a multiple of D2? The 95% interval holds 0 for {origin.sum()} of {len(origin)} "
        f"intercepts, and for {straight.sum()} of {len(straight)} curvatures (the coefficient of "
        f"D2², if it joins the regression). The plots show {shown}, with the line through all."
    )
    names = "slope", "intercept", "curvature", "r2"
    return _table(estimates, estimates, names, caption, "The oracle's errors against the learner's")


def differences(estimates: pd.DataFrame) -> Exhibit:
    compared = estimates.dropna(subset="baseline")
    caption = "The study has one learner, so there is nothing to compare."
    if len(compared):
        first = compared["baseline"].iloc[0]
        caption = f"Each learner minus {first}, paired: both saw the same data."
    names = ("slope_difference", "risk_difference", "bias_difference")
    return _table(estimates, compared, names, caption, "Differences between the learners")


def _table(
    study: pd.DataFrame, rows: pd.DataFrame, names: tuple[str, ...], caption: str, title: str
) -> Exhibit:
    readable = rows[varying(study) or ["learner"]].copy()
    for name in names:
        heading, decimals = _HEADINGS[name]
        pairs = zip(rows[name], rows[f"{name}_mcse"], strict=True)
        readable[heading] = [plus_minus(value, error, decimals) for value, error in pairs]
    numbers = rows[[*KEYS, *(name + end for name in names for end in ("", "_mcse"))]]
    caption = " ".join(filter(None, (caption, in_common(study), ERRORS_NOTE)))
    return Exhibit(numbers, readable, caption, title=title)
