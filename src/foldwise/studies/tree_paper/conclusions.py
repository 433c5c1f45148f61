"""Measured verdicts on the conclusions of section 5, in its own settings and in general."""

import numpy as np
import pandas as pd

from foldwise.output.claims import Ruling, claims_table, verdict
from foldwise.studies.tree_paper.design import CLOSEST, shape_of
from foldwise.studies.tree_paper.evidence import NO_TEST, levels, rejected, scores, share, span
from foldwise.studies.tree_paper.tables import of_design
from foldwise.wording import listing

_BEST_NOISE, _ENOUGH = (0.1, 0.2), 300
_MEASURES = ["p", "n_train", "n_test", "slope", "slope_mcse", "r2", "r2_mcse", "leaves"]


def judge_conclusions(cells: pd.DataFrame, summaries: pd.DataFrame) -> pd.DataFrame:
    def sizes(reading: str) -> pd.DataFrame:
        return _rises(of_design(cells, "sizes", reading), of_design(summaries, "sizes", reading))

    counted, shapes = cells[cells["design"] == "shapes"], by_shape_and_noise(summaries)
    table1 = _named(summaries[summaries["design"] == "shapes"])
    equal, as_printed = shapes[shapes["has_equal_area"]], shapes[shapes["is_printed"]]
    box, others = (_named(of_design(summaries, design)) for design in ("noise", "others"))
    rulings = {
        "Section 5.2": (
            _number_of_experiments(of_design(cells, "shapes")),
            _number_of_experiments(counted[counted["reading"] != CLOSEST]),
        ),
        "Section 5.3": (_steepest_in_table1(table1), _steepest_at_equal_areas(equal)),
        "Section 5.4": (
            _best_noise(box, "For the rectangle", universal=False),
            _best_noise(as_printed, "For every shape", universal=True),
        ),
        "Section 5.4, other shapes": (
            _best_noise(others, "For the other shapes too", universal=False),
            _alike_under_noise(equal),
        ),
        "Section 5.5": (_levels_off(sizes(CLOSEST)), _stops_rising(sizes("as-stated"))),
    }
    return claims_table(rulings)


def by_shape_and_noise(summaries: pd.DataFrame) -> pd.DataFrame:
    """Settings of one size and an honest test error, which differ in shape, area and noise."""
    used = summaries.query("reading == 'reconciled' and design in ('noise', 'geometry')")
    rows = _named(used).drop(columns="reading")
    is_printed = rows.pop("problem") == rows["shape"]
    return rows.assign(
        is_printed=is_printed, has_equal_area=~is_printed | (rows["shape"] == "rectangle")
    )


def _named(summaries: pd.DataFrame) -> pd.DataFrame:
    """The settings with a defined slope, each with its ``shape``."""
    rows = summaries[["reading", "problem", *_MEASURES]].dropna().reset_index(drop=True)
    rows.insert(0, "shape", rows["problem"].map(shape_of))
    return rows


def _number_of_experiments(cells: pd.DataFrame) -> Ruling:
    """A cell should differ from its setting's estimate by no more than its size explains."""
    cells = cells.dropna(subset=["slope", "r2"])
    tests = (
        scores(*(cells[name + part] for part in ("", "_estimate", "_low", "_high")))
        for name in ("slope", "r2")
    )
    passed = ~pd.concat(rejected(*tests))
    widths = ((cells["slope_high"] - cells["slope_low"]) / 2).groupby(cells["experiments"]).mean()
    evidence = NO_TEST
    if len(cells):
        evidence = (
            f"{share(passed, 'values')} are within sampling error of that from all experiments. "
            f"A slope is good to ± {widths.iloc[0]:.2f} from {widths.index[0]} experiments, and to "
            f"± {widths.iloc[-1]:.2f} from {widths.index[-1]}."
        )
    statement = "The number of experiments does not affect the slope or R²."
    return Ruling(statement, verdict(passed), evidence)


def _against_the_rectangle(shapes: pd.DataFrame, key: str) -> pd.DataFrame:
    """The rectangle's slope minus another shape's, at each value of the key that both have."""
    is_box = shapes["shape"] == "rectangle"
    pairs = shapes[~is_box].merge(shapes[is_box], on=key, suffixes=("", "_box"))
    error = np.hypot(pairs["slope_mcse"], pairs["slope_mcse_box"])
    return pairs.assign(lead=pairs["slope_box"] - pairs["slope"], error=error)


def _slopes(rows: pd.DataFrame) -> str:
    order = rows.sort_values("slope", ascending=False)
    return listing(f"{row.slope:z.2f} ({row.shape})" for row in order.itertuples())


def _steepest_in_table1(shapes: pd.DataFrame) -> Ruling:
    """The closest reading gives the rectangle more points, so the evidence has equal sizes too."""
    pairs = _against_the_rectangle(shapes[shapes["reading"] == CLOSEST], "p")
    (differs,) = rejected(pairs["lead"] / pairs["error"])
    evidence = NO_TEST
    if len(pairs):
        equal = shapes[shapes["reading"] != CLOSEST].groupby(["n_train", "n_test"], sort=False)
        others = (f"{_slopes(rows)} with {a} + {b} points" for (a, b), rows in equal)
        evidence = (
            f"The slopes are {_slopes(shapes[shapes['reading'] == CLOSEST])}. The pruned tree's "
            f"are {'; '.join(others)}."
        )
    statement = "In Table 1 the slope is steepest for the rectangle."
    return Ruling(statement, verdict(differs & (pairs["lead"] > 0), universal=False), evidence)


def _steepest_at_equal_areas(shapes: pd.DataFrame) -> Ruling:
    pairs = _against_the_rectangle(shapes, "p")
    (differs,) = rejected(pairs["lead"] / pairs["error"])
    behind, ahead = differs & (pairs["lead"] < 0), differs & (pairs["lead"] > 0)
    sentences = []
    if (first := ahead.groupby(pairs["p"]).all()).any():
        sentences.append(
            f"The rectangle is clearly the steepest at p = {levels(first.index[first])}."
        )
    if len(pairs):
        closest = pairs.loc[pairs["lead"].idxmin(), "p"]
        there = shapes[shapes["p"] == closest]
        sentences.append(
            f"At p = {closest:g} the slopes are {_slopes(there)}, each ± "
            f"{there['slope_mcse'].max():.2f}."
        )
    statement = "At any noise, no shape of the same area has a steeper slope than the rectangle."
    return Ruling(statement, verdict(~behind), " ".join(sentences) or NO_TEST)


def _alike_under_noise(shapes: pd.DataFrame) -> Ruling:
    pairs = _against_the_rectangle(shapes, "p")
    steps = pairs.merge(pairs, on="shape", suffixes=("", "_to")).query("p < p_to")
    change = steps["lead_to"] - steps["lead"]
    (unlike,) = rejected(change / np.hypot(steps["error"], steps["error_to"]))
    evidence = NO_TEST
    if len(steps):
        row = steps.loc[change.abs().idxmax()]
        evidence = (
            f"So it does in {share(~unlike, 'steps between two levels')}. From p = {row['p']:g} to "
            f"{row['p_to']:g} the rectangle's slope changes by "
            f"{row['slope_box_to'] - row['slope_box']:z.2f}, and the {row['shape']}'s by "
            f"{row['slope_to'] - row['slope']:z.2f}."
        )
    statement = "At equal areas, noise moves every shape's slope by the same amount."
    return Ruling(statement, verdict(~unlike), evidence)


def _best_noise(shapes: pd.DataFrame, scope: str, universal: bool) -> Ruling:
    inside, tests, peaks = shapes["p"].between(*_BEST_NOISE), [], []
    for shape, rows in shapes[inside].groupby("shape", sort=False):
        of_shape = shapes[shapes["shape"] == shape]
        for name in ("slope", "r2"):
            best, others = rows.loc[rows[name].idxmax()], of_shape[~inside[of_shape.index]]
            error = np.hypot(others[f"{name}_mcse"], best[f"{name}_mcse"])
            tests.append(((others[name] - best[name]) / error).clip(lower=0))
        slope, r2 = (of_shape.loc[of_shape[name].idxmax(), "p"] for name in ("slope", "r2"))
        where = f"and R² peak at p = {r2:g}"
        if slope != r2:
            where = f"peaks at p = {slope:g}, and its R² at {r2:g}"
        peaks.append(f"The {shape}'s slope {where}.")
    beaten = pd.Series([test for series in rejected(*tests) for test in series], dtype=bool)
    evidence = (
        f"{' '.join(peaks)} Another level is clearly stronger in {share(beaten, 'comparisons')}."
    )
    statement = f"{scope}, the relation is strongest at p = 0.1 to 0.2."
    ruled = verdict(~beaten, universal=universal)
    return Ruling(statement, ruled, evidence if len(beaten) else NO_TEST)


def _rises(cells: pd.DataFrame, sizes: pd.DataFrame) -> pd.DataFrame:
    """For each split, how the slope rises up to a total of `_ENOUGH`, and beyond it."""
    keys = ["n_train", "n_test"]
    rows = cells[["row", *keys]].merge(sizes.dropna(subset="slope"), on=keys)
    rows = rows.assign(total=rows["n_train"] + rows["n_test"]).set_index("row")
    totals = rows["total"].min(), _ENOUGH, rows["total"].max()
    if not totals[0] < _ENOUGH < totals[2]:
        return pd.DataFrame(columns=["least", "most", "before", "after", "error"], dtype=float)
    first, middle, last = (rows[rows["total"] == total] for total in totals)
    rises = {"before": middle["slope"] - first["slope"], "after": last["slope"] - middle["slope"]}
    error = (last["slope_mcse"] ** 2 + middle["slope_mcse"] ** 2) ** 0.5
    return pd.DataFrame(rises).assign(error=error, least=totals[0], most=totals[2]).dropna()


def _levels_off(rises: pd.DataFrame) -> Ruling:
    """The paper sets a slope that changes "a lot" against one that "stabilises"."""
    pace_before = rises["before"] / (_ENOUGH - rises["least"])
    pace_after = rises["after"] / (rises["most"] - _ENOUGH)
    slower, evidence = pace_after.abs() < pace_before / 2, NO_TEST
    if len(rises):
        evidence = (
            f"From a total of {rises['least'].iloc[0]} to {_ENOUGH} it rises by "
            f"{span(rises['before'])}, and from there to {rises['most'].iloc[0]} by "
            f"{span(rises['after'])}: less than half as fast at {share(slower, 'splits')}."
        )
    statement = f"The slope changes much up to {_ENOUGH} points, and then levels off."
    return Ruling(statement, verdict(slower, universal=False), evidence)


def _stops_rising(rises: pd.DataFrame) -> Ruling:
    (moves,) = rejected(rises["after"] / rises["error"])
    evidence = NO_TEST
    if len(rises):
        evidence = (
            f"From a total of {_ENOUGH} to {rises['most'].iloc[0]} it rises by "
            f"{span(rises['after'])}, beyond Monte Carlo error at {share(moves, 'splits')}."
        )
    return Ruling(
        f"Beyond {_ENOUGH} points the slope no longer changes.", verdict(~moves), evidence
    )
