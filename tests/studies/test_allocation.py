import numpy as np
import pandas as pd
import pytest

from foldwise.output.style import render
from foldwise.studies.allocation.tables import findings, least_total, least_totals, surface

DESIGN = {"ratios": [[1, 3], [3, 1], [1, 1]], "totals": [1600, 100, 400], "slopes": [0.6, 0.99]}


def line(slopes):
    return pd.DataFrame({"total": [100, 400, 1600], "slope": slopes, "slope_mcse": 0.01})


@pytest.mark.parametrize(
    ("slopes", "total", "found"),
    [
        ([0.4, 0.6, 0.8], 200, "interpolated"),
        ([0.6, 0.4, 0.6], 800, "interpolated"),
        ([0.5, 0.6, 0.8], 100, "at most"),
        ([np.nan, 0.6, 0.8], 400, "at most"),
        ([0.1, 0.2, 0.3], 1600, "more than"),
    ],
)
def test_the_least_total(slopes, total, found):
    assert least_total(line(slopes), 0.5)[::2] == (pytest.approx(total), found)


def test_its_error_matches_repeated_runs():
    rng, slopes = np.random.default_rng(0), [0.35, 0.6, 0.8]
    repeats = [least_total(line(rng.normal(slopes, 0.01)), 0.5)[0] for _ in range(400)]
    assert np.std(repeats) == pytest.approx(least_total(line(slopes), 0.5)[1], rel=0.12)


@pytest.fixture(scope="module")
def tables(saved):
    """A made-up world in which the slope is a tenth of the training size's logarithm."""
    n_train = np.array(
        [total * a // (a + b) for a, b in DESIGN["ratios"] for total in DESIGN["totals"]]
    )
    n_test = np.tile(DESIGN["totals"], 3) - n_train
    shared = {"problem": "circle", "p": 0.1, "learner": "tree", "folds": 10, "experiments": 9}
    measures = {"slope": np.log(n_train) / 10, "risk": 1 / n_train, "test_rmse": n_test**-0.5}
    errors = {f"{name}_mcse": 0.001 for name in measures}
    sizes = {"n_train": n_train, "n_test": n_test, "cv_rmse": 0}
    file = saved(pd.DataFrame(sizes | shared | measures | errors))
    surfaces = {which: surface(file, DESIGN, which) for which in ("slopes", "risks")}
    return surfaces | {step.__name__: step(file, DESIGN) for step in (least_totals, findings)}


def test_tables_put_each_setting_in_its_cell(tables):
    slopes = tables["slopes"].readable.set_index("Training:test")
    assert (list(slopes.index), list(slopes)) == (["3:1", "1:1", "1:3"], ["100", "400", "1600"])
    assert slopes.loc["1:3", "400"] == f"{np.log(100) / 10:.3f}"
    totals = tables["least_totals"].numbers.set_index(["ratio", "wanted_slope"])["total"]
    assert totals["1:1", 0.6] == pytest.approx(2 * np.exp(6))


def test_the_findings_follow_the_numbers(tables):
    slope, _, precision, driver, _, cheapest = tables["findings"].numbers["finding"]
    assert slope.startswith("3:1 at 3 of the 3 totals")
    assert precision.startswith("1:3 at 3 of the 3 totals")
    assert "1.000 with the training size" in driver
    assert cheapest == "0.6: 538 ± 4 points, at 3:1; 0.99: not reached."


def test_figures_draw_the_tables(tables):
    risks = tables["risks"].figure
    assert risks.axes[1].get_ylabel() == "Mean true risk"
    totals = tables["least_totals"].figure
    assert [text.get_text() for text in totals.legends[0].get_texts()] == ["0.6"]
    assert all(render(figure, "pdf").startswith(b"%PDF") for figure in (risks, totals))
