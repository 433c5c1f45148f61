import numpy as np
import pandas as pd
import pytest

from foldwise import simulate
from foldwise.experiments.regression import differences, regress
from foldwise.experiments.setting import Setting
from foldwise.studies.sizes.candidates import fitting, z_scores
from foldwise.studies.sizes.design import Series, published_series
from foldwise.studies.sizes.estimator import ScaleEstimator
from foldwise.studies.tree_paper.design import Cell

STATED = Setting("rectangle", 0.1, 30, 30)
SERIES = Series("small", "noise", [Cell(str(at), "0.1", STATED, 0, 100) for at in range(4)])


def rows(setting, count, seed=1):
    sizes = {"n_train": setting.n_train, "n_test": setting.n_test}
    table = simulate(setting.problem, p=setting.p, **sizes, experiments=count, seed=seed)
    return {name: column.to_numpy() for name, column in table.reset_index().items()}


@pytest.fixture(scope="module")
def estimate():
    return ScaleEstimator(SERIES, {one: rows(one, 4000) for one in SERIES.grid()})


def series_at(scale, count):
    d2, d1 = differences(rows(SERIES.scaled(scale)[0].setting, 400 * count, seed=2))
    lines = map(regress, d2.reshape(-1, 100), d1.reshape(-1, 100))
    return np.reshape([(line["slope"], line["r2"]) for line in lines], (count, 4, 2))


def test_it_finds_a_known_size(estimate):
    found = [estimate(*values.T) for values in series_at(3.3, 60)]
    assert np.median([one.scale for one in found]) == pytest.approx(3.3, rel=0.08)
    assert sum(one.low <= 3.3 <= one.high for one in found) >= 52
    assert sum(one.low <= 2 for one in found) <= 6
    assert sum(one.fit_p < 0.01 for one in found) <= 4


def test_a_mixture_of_sizes_fits_none(estimate):
    mixed = np.concatenate([series_at(1, 1)[0, :2], series_at(5.5, 1)[0, :2]])
    assert estimate(*mixed.T).fit_p < 0.01


def test_values_beyond_the_search_leave_the_interval_open(estimate):
    assert estimate(np.full(4, 0.99), np.full(4, 0.97)).open_end == "high"


def test_a_series_fits_its_own_candidate_and_no_other():
    setting = Setting("circle", 0.1, 60, 60)
    d2, d1 = differences(rows(setting, 1400, seed=2))
    lines = map(regress, d2.reshape(7, 200), d1.reshape(7, 200))
    cells = pd.DataFrame(lines).assign(experiments=200, problem="circle", p=0.1)
    # The paper prints each intercept with its sign changed.
    cells["intercept"] *= -1
    own, smaller = (
        z_scores(cells, *differences(rows(candidate, 6000)), np.random.default_rng(0))
        for candidate in (setting, Setting("circle", 0.1, 20, 20))
    )
    assert abs(own).max() < 3 < -smaller[-1]


def test_where_no_candidate_fits_the_nearest_is_named():
    table = pd.DataFrame({"n_train": [1, 2], "slope_z": [0.5, -4], "r2_z": [9, 3.5]})
    table = table.assign(problem="circle", test_error="pruned tree", n_test=5, fits=False)
    assert "pruned tree at 2 + 5, with z scores up to 4.0" in fitting(table, "circle")
    assert fitting(table.assign(fits=[True, False]), "circle") == "the pruned tree at 1 + 5"


def test_every_published_series_is_there():
    tables = [series.tables for series in published_series()]
    assert tables == ["1 and 3"] * 3 + ["4 and 5"] * 7 + ["6"] * 5
