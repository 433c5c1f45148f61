"""No model and no baseline uses a target before it is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from sklearn.linear_model import Ridge
from sklearn.model_selection import TimeSeriesSplit

import foldwise
from foldwise.cli.main import main
from tests.doubts.helpers import asks, assess, codes, lead

RNG = np.random.default_rng(0)
STEPS = pd.Series(RNG.normal(size=900))
WINDOWS = STEPS.rolling(28).sum()
SUMS = pd.DataFrame({"day": range(900), "last": WINDOWS, "next": WINDOWS.shift(-28)}).dropna()
X, Y = SUMS[["day", "last"]], SUMS["next"]


def test_the_horizon_of_overlapping_sums_is_found_and_kept_in_the_table():
    found, named = (assess(Ridge(), X, Y, time="day", horizon=k, metric="mae") for k in (None, 28))
    assert found.data.horizon == 28 and "horizon" in codes(found)
    assert lead(found) == lead(named) and lead(found).baseline > 3
    assert foldwise.interval(found.predictions).data.horizon == 28
    assert lead(assess(Ridge(), X, Y, time="day", horizon=1, metric="mae")).baseline < 1.5


def test_it_is_found_in_a_file_of_a_ragged_panel(tmp_path, capsys):
    stores = [SUMS.assign(store=k, last=X["last"] + k, next=Y + k) for k in range(3)]
    pd.concat(stores).sample(frac=0.95, random_state=0).to_csv(tmp_path / "a.csv", index=False)
    flags = "--target next --time day --group store --units same --learner logistic --jobs 1"
    assert main(["assess", str(tmp_path / "a.csv"), *flags.split()]) == 0
    assert "Horizon: 28 time steps" in " ".join(capsys.readouterr().out.split())


def test_folds_that_train_within_the_horizon_are_refused():
    with pytest.raises(foldwise.InputError, match=r"reach into.*The horizon is 28"):
        assess(Ridge(), X, Y, time="day", cv=TimeSeriesSplit(gap=5))


def test_one_sign_alone_is_asked_about():
    with asks("horizon", "overlap", "horizon=28", "horizon=1"):
        assess(Ridge(), STEPS[Y.index].to_frame(), Y, time="rows")
    with asks("horizon", "overlap", "horizon=28"):
        foldwise.interval(Y, X["last"], time="rows")
    walk = STEPS.cumsum().to_numpy()
    with asks("horizon", "equals 'x0' 5 times later", "horizon=5"):
        assess(Ridge(), walk[:-5, None], walk[5:], time="rows")


def test_a_target_that_is_a_feature_by_the_next_time_has_no_horizon():
    assert foldwise.splits(X.assign(lag=Y.shift()), Y, time="day").data.dependence.horizon == 1


@pytest.mark.parametrize("memory", [[0], [0.8], [1], [1.3, -0.7], [0, 0, 0, 0, 0, 0, 0.9]])
def test_walks_swings_and_seasons_have_none(memory):
    y = lfilter([1], [1, *np.negative(memory)], STEPS)
    assert foldwise.splits(RNG.random((900, 2)), y, time="rows").data.dependence.horizon == 1


def test_events_in_time_need_a_horizon_that_keeps_them_out_of_the_test_rows():
    x, event, days = RNG.random((600, 2)), RNG.random(600) < 0.7, RNG.uniform(1, 100, 600)
    with asks("horizon", "longest follow-up", "horizon=1"):
        foldwise.splits(x, event, follow_up=days, time="rows")
    _, train, test = next(iter(foldwise.splits(x, event, follow_up=days, time="rows", horizon=100)))
    assert (train + days[train]).max() < np.setdiff1d(test, train).min()


def test_what_a_slow_series_withholds_is_explained_and_not_claimed():
    slow = np.sin(np.arange(900) / 100) + STEPS / 100
    rivals = {"a": Ridge(), "b": Ridge(100)}
    text = str(foldwise.compare(rivals, STEPS.to_frame(), slow, time="rows", n_jobs=1))
    assert "no candidate is ruled out" in " ".join(text.split()) and "truly best" not in text
    # The baseline's errors move slowly, and those of these predictions do not.
    found = foldwise.interval(slow, slow + STEPS, time="rows", horizon=100)
    assert np.isfinite(lead(found).interval).all()
    assert "No interval for the difference from the baseline" in found.to_dict()["alerts"][0]
