"""A user's own folds, sites, panels and horizons, and the table of held-out predictions."""

from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import model_selection as ms
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import LinearRegression, LogisticRegression

from foldwise import InputError, assess, compare, interval
from foldwise.splits.dependence import Dependence, SameUnits

RNG = np.random.default_rng(1)
X = RNG.normal(size=(240, 3))
SITE, WAVE, UNIT = np.arange(240) % 6, np.arange(240) // 20, np.arange(240) % 20
Y = X[:, 0] + RNG.normal(size=240) + RNG.normal(size=6)[SITE]
CLASSES = np.where(Y > 0, "yes", "no")
MODEL = LinearRegression()
SHUFFLED = ms.KFold(10, shuffle=True, random_state=0)


@pytest.mark.parametrize(
    ("cv", "groups", "method"),
    [
        (SHUFFLED, None, "one_run"),
        (list(SHUFFLED.split(X)), None, "one_run"),
        (ms.RepeatedKFold(n_repeats=3, random_state=0), None, "one_run"),
        (ms.ShuffleSplit(7, test_size=0.2, random_state=0), None, "one_run"),
        (ms.ShuffleSplit(1, test_size=0.3, random_state=0), None, "test_set"),
        (ms.PredefinedSplit(np.arange(240) % 5), None, "one_run"),
        (ms.LeaveOneOut(), None, "one_run"),
        (ms.GroupKFold(5), UNIT, "one_run"),
        (ms.LeaveOneGroupOut(), SITE, "sites"),
        (ms.TimeSeriesSplit(), None, "forward"),
    ],
)
def test_own_folds_give_scikit_learns_estimate_and_the_table_gives_it_again(cv, groups, method):
    result = assess(MODEL, X, Y, cv=cv, groups=groups, metric="mae")
    scores = ms.cross_val_score(
        MODEL, X, Y, cv=cv, groups=groups, scoring="neg_mean_absolute_error"
    )
    found, table = result.metrics["mae"], result.predictions
    assert result.procedure.method == method and found.estimate == pytest.approx(-scores.mean())
    assert len(table.groupby(["repeat", "fold"])) == len(scores)
    assert (table["truth"] == Y[table["row"]]).all()
    again = interval(table.sample(frac=1, random_state=0), metric="mae")
    assert again.metrics["mae"].estimate == pytest.approx(found.estimate)
    if method != "forward":
        assert again.procedure.method == method
        assert again.metrics["mae"].interval == pytest.approx(found.interval)


def test_repeats_do_not_narrow_the_interval():
    once, often = (
        assess(MODEL, X, Y, cv=ms.RepeatedKFold(n_repeats=repeats, random_state=0)).interval
        for repeats in (1, 10)
    )
    assert np.ptp(often) == pytest.approx(np.ptp(once), 0.03)


def test_a_test_set_that_lacks_the_class_does_not_count_as_a_miss():
    y = 1 * (X[:, 0] > 1.7)
    cv = ms.ShuffleSplit(20, test_size=10, random_state=0)
    result = assess(LogisticRegression(C=1e4), X[:, :1], y, cv=cv, metric="sensitivity")
    assert result.metrics["sensitivity"].estimate > 0.9


def test_splits_number_the_rows_as_they_were_given():
    y, splits = np.where(np.arange(240) % 7, Y, np.nan), list(SHUFFLED.split(X))
    table = assess(MODEL, X, y, cv=splits).predictions
    assert set(table.query("fold == 3")["row"]) == {row for row in splits[3][1] if row % 7}
    assert (table["truth"] == y[table["row"]]).all()


def test_a_column_of_folds_is_sites_only_if_they_differ():
    y = X[:, 0] + 2.0 * SITE
    assert assess(MODEL, X, y, cv=SITE).procedure.method == "sites"
    assert assess(MODEL, X, y, cv=SITE, independent=True).procedure.method == "one_run"
    assert assess(MODEL, X, y, cv=RNG.permutation(SITE)).procedure.method == "one_run"
    held = assess(MODEL, X, Y, cv=np.where(SITE < 4, "train", "test"))
    assert held.procedure.method == "test_set" and set(held.predictions["row"] % 6) == {4, 5}


def test_given_folds_keep_scores_of_different_models_apart():
    fold = np.arange(240) % 4
    y, score = CLASSES == "yes", X[:, 0]
    plain, moved = (
        interval(y, own, cv=fold, metric="auc").metrics["auc"] for own in (score, score + 9 * fold)
    )
    assert plain == moved


@pytest.mark.parametrize("sites", [3, 6])
def test_sites_give_their_values_their_mean_and_a_range(sites):
    site = np.minimum(SITE, sites - 1)
    result = assess(MODEL, X, Y, groups=site, metric="mse", method="sites" if sites > 4 else None)
    cv, scoring = ms.LeaveOneGroupOut(), "neg_mean_squared_error"
    each = -ms.cross_val_score(MODEL, X, Y, groups=site, cv=cv, scoring=scoring)
    assert [part.metrics["mse"].estimate for part in result.sites.values()] == pytest.approx(each)
    found, t = result.metrics["mse"], stats.t.ppf(0.975, sites - 1) * np.array([-1, 1])
    assert found.estimate == pytest.approx(each.mean())
    half = t * np.sqrt(2) * stats.sem(each) / each.mean()
    assert found.interval == pytest.approx(each.mean() * np.exp(half))
    logs = np.log(each)
    low, high = np.exp(logs.mean() + t * logs.std(ddof=1) * np.sqrt(1 + 1 / sites))
    assert found.new_site == pytest.approx((low, max(high, found.interval[1])))


def test_a_site_of_one_class_has_no_auc_and_a_winner_is_still_found():
    y = np.where(SITE == 0, "no", CLASSES)
    rivals = {"mine": LogisticRegression(), "tree": "tree"}
    result = compare(rivals, X, y, groups=SITE, method="sites", metric=["auc", "precision"])
    values = [part.metrics["auc"].estimate for part in list(result.sites.values())[1:]]
    assert "auc" not in result.sites["0"].metrics
    assert result.metrics["auc"].naive.estimate == pytest.approx(np.mean(values))
    assert np.isfinite(result.metrics["precision"].estimate)


class Watched(LinearRegression):
    """Its features are a row's unit and time."""

    seen: ClassVar[list] = []

    def fit(self, X, y):
        self.trained_ = X
        return super().fit(X, y)

    def predict(self, X):
        new = X[~(X[:, None] == self.trained_).all(axis=2).any(axis=1)]
        if len(new):
            lead = new[:, 1].min() - self.trained_[:, 1].max()
            self.seen.append((lead, np.isin(new[:, 0], self.trained_[:, 0]).mean()))
        return super().predict(X)


@settings(max_examples=10, deadline=None)
@given(st.sampled_from(["same", "new"]), st.integers(1, 4))
def test_a_panel_is_predicted_from_beyond_its_horizon_and_for_the_units_asked(units, horizon):
    Watched.seen.clear()
    asked = {"groups": UNIT, "time": WAVE, "units": units, "horizon": horizon}
    result = assess(Watched(), np.c_[UNIT, WAVE], Y, n_jobs=1, **asked)
    leads, known = np.transpose(Watched.seen)
    assert leads.min() >= horizon and (known == (units == "same")).all()
    assert sorted(result.predictions["row"]) == list(range(120, 240))


def test_a_panels_baseline_is_each_units_own_past():
    kept = RNG.random(240) < 0.7
    unit, wave, y = UNIT[kept], WAVE[kept], Y[kept]
    found = SameUnits(wave, 2, groups=Dependence(unit)).last_known(y)
    for row in range(len(y)):
        known = y[(unit == unit[row]) & (wave <= wave[row] - 2)]
        assert not len(known) or found[row] == known[-1]


class Copier(RegressorMixin, BaseEstimator):
    """It predicts the nearest training row's target, as one neighbour does, but far faster."""

    def fit(self, X, y):
        self.known_ = X[:, 0], y
        return self

    def predict(self, X):
        return np.interp(X[:, 0], *self.known_)


def test_a_horizon_stops_a_learner_from_copying_overlapping_targets():
    steps = np.random.default_rng(0).normal(size=3090)
    y = np.convolve(steps, np.ones(90), "valid")[:3000]
    asked = {"time": "rows", "metric": "rmse", "cv": 300}
    leaking, honest = (
        assess(Copier(), np.c_[:3000], y, horizon=horizon, **asked).metrics["rmse"]
        for horizon in (1, 90)
    )
    assert leaking.estimate < 7 and honest.estimate == pytest.approx(np.sqrt(180), 0.2)
    assert leaking.baseline < 1.6 and honest.baseline > 7


def test_the_table_has_every_learner_and_gives_the_same_ranking():
    rivals = {"mine": LogisticRegression(), "heavy": LogisticRegression(C=0.001)}
    asked = {"metric": ["auc", "brier"], "weights": 1 + UNIT, "by": SITE % 2}
    result = compare(rivals, X, CLASSES, cv=ms.RepeatedKFold(n_repeats=2, random_state=0), **asked)
    table = result.predictions
    assert list(table) == [
        *("learner", "row", "repeat", "fold", "truth", "prediction"),
        *("probability_no", "probability_yes", "weight", "by"),
    ]
    again = interval(table, metric=asked["metric"]).to_dict()
    assert all(again[key] == result.to_dict()[key] for key in ("metrics", "by", "differences"))


def test_the_table_keeps_the_cut_and_the_horizon():
    asked = {"groups": UNIT, "time": WAVE, "units": "same", "horizon": 2}
    result = assess(LogisticRegression(), X, CLASSES, positive="no", threshold=0.3, **asked)
    again = interval(result.predictions)
    assert again.procedure.cut == result.procedure.cut and again.error == result.error
    assert (again.data.horizon, again.data.units) == (2, "same")


def test_sites_that_never_predict_a_class_have_a_precision_of_0():
    timid = LogisticRegression(C=1e-6)
    result = assess(timid, X, X[:, 0] > 1, groups=SITE % 3, metric=["auc", "ppv", "jaccard"])
    assert result.metrics["ppv"].estimate == 0 and result.metrics["ppv"].interval[1] > 0.9
    assert result.metrics["jaccard"].interval == (-np.inf, np.inf)


ROWS = np.arange(240)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": SHUFFLED, "groups": UNIT}, "one group"),
        ({"cv": SITE, "groups": UNIT}, "one group"),
        ({"cv": ms.KFold(), "time": "rows"}, "not before"),
        ({"cv": ms.TimeSeriesSplit(7), "time": WAVE}, "not before"),
        ({"cv": ms.TimeSeriesSplit(gap=3), "time": "rows", "horizon": 5}, "reach into"),
        ({"cv": ms.TimeSeriesSplit(), "time": "rows", "groups": UNIT, "units": "new"}, "one group"),
        ({"cv": [(ROWS[:99], ROWS[100:]), (ROWS[:110], ROWS[120:])]}, "twice"),
        ({"cv": [(ROWS, ROWS[:9])]}, "tests rows that it trains on"),
        ({"cv": [(ROWS, [])]}, "no test rows"),
        ({"cv": []}, "no splits"),
        ({"cv": ms.LeavePOut(3)}, "over 5,000 splits"),
        ({"cv": ms.GroupKFold()}, "groups"),
        ({"cv": 1}, "number of folds"),
        ({"cv": 7, "groups": SITE}, "6 groups cannot fill 7"),
        ({"cv": 0 * SITE}, "one fold"),
        ({"cv": np.array(["train", "valid", "test"])[SITE % 3]}, "several sets"),
        ({"cv": 5, "method": "nested"}, "its own folds"),
        ({"method": "sites"}, "Name them"),
        ({"groups": SITE % 3, "method": "repeated"}, "3 groups cannot fill"),
        ({"groups": SITE % 2}, "at least 3"),
        ({"units": "new"}, "for a panel"),
        ({"horizon": 3}, "needs each row's time"),
        ({"horizon": 100, "time": "rows"}, "at most 96"),
    ],
)
def test_bad_folds_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        assess(MODEL, X, Y, **options)


def test_folds_that_part_an_identifier_are_refused_with_the_cause():
    frame = pd.DataFrame({"x": X[:, 0], "patient": UNIT})
    with pytest.raises(InputError, match=r"'patient' is an identifier.*independent=True"):
        assess(MODEL, frame, Y, cv=SHUFFLED)
