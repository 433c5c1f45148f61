"""`assess` for a chosen metric, task and order of rows."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import f1_score, r2_score
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

import foldwise
from foldwise.learners.catalogue import CATALOGUE
from foldwise.learners.making import make_fitter
from foldwise.splits.dependence import Dependence
from foldwise.splits.schemes import Folds, Plan

RNG = np.random.default_rng(0)
X, NOISE = RNG.normal(size=(400, 3)), RNG.normal(size=400)
Y = 1 * (X[:, 0] + NOISE > 0)


def assess(*arguments, **options):
    return foldwise.assess(*arguments, **{"quick": True, "n_jobs": 1} | options)


class Counted(GaussianNB):
    fits = 0

    def fit(self, X, y):
        Counted.fits += 1
        return super().fit(X, y)


def test_one_set_of_at_most_30_fits_gives_every_metric_as_scikit_learn_does():
    Counted.fits = 0
    result = assess(Counted(), X, Y, metric=["roc_auc", f1_score, "neg_log_loss"], quick=False)
    assert Counted.fits <= 30
    splits = list(Folds(4).splits(Plan(Dependence(np.arange(400)), Y)))
    shares = [
        cross_val_predict(GaussianNB(), X, Y, cv=splits[at : at + 5], method="predict_proba")[:, 1]
        for at in range(0, 20, 5)
    ]
    found = result.metrics
    in_folds = cross_val_score(GaussianNB(), X, Y, cv=splits, scoring="roc_auc")
    assert found["auc"].estimate == pytest.approx(in_folds.mean(), abs=1e-4)
    assert found["f1"].estimate == pytest.approx(np.mean([f1_score(Y, p > 0.5) for p in shares]))
    assert found["roc_auc"].interval == found["auc"].interval
    assert found["neg_log_loss"].interval[1] == -found["log_loss"].interval[0]
    assert (result.error, result.interval) == (found["error"].estimate, found["error"].interval)


def test_a_plain_call_makes_only_the_fits_of_its_headline():
    Counted.fits = 0
    record = assess(Counted(), X, Y, quick=False).to_dict()
    assert list(record["metrics"]) == ["error", "auc", "recall:0", "recall:1"]
    assert (list(record["methods"]), Counted.fits) == (["repeated"], 29)


@pytest.mark.parametrize("headline", [None, "wald"])
def test_each_method_gives_beside_another_what_it_gives_alone(headline):
    methods = assess(GaussianNB(), X, Y, method=headline, all_intervals=True).to_dict()["methods"]
    assert len(methods) == 7
    for key, method in methods.items():
        assert assess(GaussianNB(), X, Y, method=key).to_dict()["interval"] == method["interval"]


def test_the_width_barely_changes_with_the_seed():
    results = (assess("tree", X, Y, metric="error", seed=seed, quick=False) for seed in range(6))
    widths = [np.ptp(result.interval) for result in results]
    assert np.std(widths, ddof=1) < 0.1 * np.mean(widths)


def test_equal_classes_with_no_signal_give_a_half():
    result = assess(DummyClassifier(), X[:40], np.arange(40) % 2)
    assert result.metrics["error"].interval[0] < result.to_dict()["cv_error"] == 0.5
    assert result.to_dict()["verdict"].startswith("These data cannot tell")


@pytest.mark.parametrize(
    ("learner", "metric", "words"),
    [
        (SVC(), "auc", "That beats"),
        (GaussianNB(), "accuracy", "That beats"),
        (DummyClassifier(strategy="stratified"), "brier", "That is worse"),
        (GaussianNB(), "specificity", "no verdict"),
    ],
)
def test_the_verdict_knows_which_way_is_better(learner, metric, words):
    assert words in assess(learner, X, Y, metric=metric).to_dict()["verdict"]


def test_a_function_takes_rows_or_columns_with_the_users_own_labels():
    def missed(truth, guess):
        return 5 if (truth, guess) == ("ill", "well") else int(truth != guess)

    names = np.array(["well", "ill"])[Y]
    found = assess(GaussianNB(), X, names, metric=missed, cost="fn=5", positive="ill").metrics
    # Nothing says that the function is bounded, so its upper end allows for a larger loss.
    assert found["missed"].interval[0] == found["cost"].interval[0]
    assert 0 < found["missed"].interval[1] - found["cost"].interval[1] < 0.06
    found = assess(LinearRegression(), X, NOISE, metric=[lambda y, p: abs(y - p), "mae"]).metrics
    assert found["loss"].interval == found["mae"].interval


def test_a_rare_class_that_is_missed_comes_first():
    result = assess(LogisticRegression(), X, np.where(X[:, 0] + 2 * NOISE > 3, "died", "lived"))
    assert "of 'died'" in result.warnings[0] and "balanced_accuracy" in result.warnings[0]


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_named_learner_regresses_prices(name):
    price = 3e5 + 5e4 * X[:, 0]
    entry = {"name": name, "params": {"n_estimators": 5} if name == "forest" else {}}
    model = make_fitter(entry, 0, classes=False).build(X, 100)
    with warnings.catch_warnings(action="ignore"):
        assert r2_score(price[100:], model.fit(X[:100], price[:100]).predict(X[100:])) > 0.8


def test_the_task_settles_a_doubt():
    grades = np.digitize(X[:, 0], [-1, 0, 1])
    assert "task='regression'" in str(assess("tree", X, grades, method="repeated"))
    assert "rmse" in assess("tree", X, grades, task="regression", method="repeated").metrics


def test_times_may_be_shared_and_in_any_order_or_form():
    day, order = np.arange(400) // 4, RNG.permutation(400)
    dates = pd.Timestamp("2020-01-01") + pd.to_timedelta(day, "D")
    first = assess(LinearRegression(), X, NOISE, time=day)
    assert first.warnings == [] and first.to_dict()["times"] == 100
    for time in (dates[order], dates.strftime("%Y-%m-%d")[order].tolist()):
        again = assess(LinearRegression(), X[order], NOISE[order], time=time)
        assert again.interval == pytest.approx(first.interval)


def test_python_writes_the_page(tmp_path):
    result = assess("tree", X, X[:, 0] + NOISE, time="rows")
    result.to_html(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    for words in ("Predicted against actual", "Fitted to all rows", "predicting the later half"):
        assert words in page
    assert "scatter" not in result.to_dict()


@pytest.mark.needs(modules=["polars"])
def test_a_polars_frame_is_a_pandas_frame():
    import polars as pl

    columns = {"x": X[:, 0], "kind": ["a", "b", None, "c"] * 100}
    one, other = (
        assess("tree", kind(columns), Y, metric="auc") for kind in (pl.DataFrame, pd.DataFrame)
    )
    assert one == other


@pytest.mark.needs(modules=["xgboost", "lightgbm"])
@pytest.mark.parametrize("name", ["xgboost.XGBClassifier", "lightgbm.LGBMClassifier"])
def test_boosters_take_any_labels_and_names_and_print_nothing(name, capfd):
    y = np.where(X[:, 0] > 0, "big", "small").astype(object)
    y[0] = "alone"  # Some training sets lack the first class.
    entry = {"name": name, "params": {"n_estimators": 8, "n_jobs": 1}}
    result = assess(entry, pd.DataFrame(X, columns=["a[1]", "b<2", "c:{"]), y, metric="error")
    assert result.error < 0.05 and capfd.readouterr().out == ""


def test_the_slope_of_classes_that_lie_apart_is_platts_and_has_no_interval():
    odds = np.random.default_rng(0).normal(size=200)
    y, chance = odds > 0, 1 / (1 + np.exp(-odds))
    found = foldwise.interval(y, chance, metric="calibration_slope").metrics["calibration_slope"]
    soft = np.where(y, (y.sum() + 1) / (y.sum() + 2), 1 / ((~y).sum() + 2))
    platt = LogisticRegression(C=np.inf, tol=1e-10)
    platt.fit(np.tile(odds, 2)[:, None], np.repeat([1, 0], 200), np.append(soft, 1 - soft))
    assert found.estimate == pytest.approx(platt.coef_[0, 0], 1e-4)
    assert found.interval == (-np.inf, np.inf)
