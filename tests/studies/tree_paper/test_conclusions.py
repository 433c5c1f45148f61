import pandas as pd
import pytest

from foldwise.output.claims import verdict
from foldwise.studies.tree_paper.conclusions import judge_conclusions
from foldwise.studies.tree_paper.design import READINGS, printed, settings, with_geometry

BY_NOISE = {0.05: 0.6, 0.1: 0.7, 0.2: 0.7, 0.3: 0.5}
GROWN = next(
    one.problem
    for one in settings(with_geometry(printed()["paper"]), "geometry", "reconciled")
    if one.problem not in ("circle", "triangle")
)
OTHERS = "Section 5.4, other shapes"


def results(slope=None, by_total=(0.4, 0.8, 0.8), cell=0.7):
    """Made-up results in which every conclusion holds, but for what the arguments change."""
    designs = {"noise": ["rectangle"], "others": ["circle"], "geometry": ["circle", GROWN]}
    shapes = [
        {"design": design, "problem": problem, "p": p, "n_train": 200, "n_test": 200}
        | {"slope": (slope or {}).get((problem, p), usual - (0 if problem == "rectangle" else 0.1))}
        for design, problems in (designs | {"shapes": ["rectangle", "circle"]}).items()
        for problem in problems
        for p, usual in BY_NOISE.items()
        if design != "shapes" or p == 0.1
    ]
    sizes = [
        {"design": "sizes", "row": "1:1", "n_train": n, "n_test": n, "slope": value}
        for n, value in zip((50, 150, 250), by_total, strict=True)
    ]
    summaries = pd.DataFrame(shapes + sizes).drop(columns="row")
    summaries = summaries.assign(r2=summaries["slope"], slope_mcse=0.005, r2_mcse=0.005, leaves=5)
    bands = {"estimate": 0.7, "low": 0.6, "high": 0.8}
    counted = {"design": "shapes", "experiments": 20, "slope": cell, "r2": 0.7} | {
        f"{name}_{end}": value for name in ("slope", "r2") for end, value in bands.items()
    }
    return [
        pd.concat((table.assign(reading=name) for name in READINGS), ignore_index=True)
        for table in (pd.DataFrame([counted, *sizes]), summaries)
    ]


@pytest.mark.parametrize(
    ("change", "doubted", "doubted_in_general"),
    [
        ({}, [], []),
        ({"cell": 0.3}, ["Section 5.2"], ["Section 5.2"]),
        ({"slope": {("circle", 0.1): 0.8}}, ["Section 5.3"], []),
        # A smaller circle that overtakes the rectangle says nothing about shapes.
        ({"slope": {("circle", 0.3): 0.58}}, [], []),
        ({"slope": {(GROWN, 0.3): 0.58}}, [], ["Section 5.3", OTHERS]),
        ({"slope": {(GROWN, 0.3): 0.2}}, [], [OTHERS]),
        ({"slope": {("circle", 0.05): 0.9}}, [OTHERS], ["Section 5.4"]),
        ({"slope": {("rectangle", 0.05): 0.9, (GROWN, 0.05): 0.8}}, *[["Section 5.4"]] * 2),
        ({"by_total": (0.4, 0.8, 0.9)}, [], ["Section 5.5"]),
        ({"by_total": (0.5, 0.7, 0.9)}, ["Section 5.5"], ["Section 5.5"]),
    ],
)
def test_each_verdict_follows_its_own_data(change, doubted, doubted_in_general):
    claims = judge_conclusions(*results(**change))
    assert list(claims.query("verdict != 'holds'")["claim"]) == doubted
    assert list(claims.query("general_verdict != 'holds'")["claim"]) == doubted_in_general


def test_a_failed_claim_says_where_it_holds():
    claims = judge_conclusions(*results({(GROWN, 0.3): 0.58})).set_index("claim")
    evidence = claims.loc["Section 5.3", "general_evidence"]
    assert "steepest at p = 0.05, 0.1 and 0.2" in evidence
    assert "At p = 0.3 the slopes are 0.58 (circle) and 0.50 (rectangle)" in evidence


def test_one_counterexample_fails_a_universal_claim():
    assert verdict([True] * 99 + [False]) == "fails"
    assert verdict([True, False], universal=False) == "partly"
    assert verdict([False], universal=False) == "fails"
    assert verdict([]) == "untested"
