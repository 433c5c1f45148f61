"""Functions and plain objects as learners."""

import os
import threading

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, SGDClassifier
from sklearn.model_selection import KFold

import foldwise
from foldwise import InputError, assess
from tests.own_learners import Centres, Estimator, assert_same, cases, function, numbers

X, Y = cases()
QUICK = {"quick": True, "n_jobs": 1}


class Untyped(Centres, BaseEstimator):
    pass


def by_name(X_train, y_train, X_test, sample_weight=None):
    """Its columns and rows are in another order, and say so."""
    scores = function(X_train, y_train, X_test, sample_weight)
    return pd.DataFrame(scores, X_test.index, np.unique(y_train)).iloc[::-1, ::-1]


@pytest.mark.parametrize(
    "learner",
    [Centres(), Untyped(), function, by_name, "tests.own_learners.Centres", f"{__name__}.by_name"],
)
@pytest.mark.parametrize(
    "asked",
    [
        {},
        {"metric": ["log_loss", "f1"], "threshold": 0.3},
        {"cost": {"fn": 5, "fp": 1}},
        {"weights": np.arange(80) % 3 + 1, "groups": np.arange(80) // 2},
        {"time": "rows"},
    ],
)
def test_every_form_of_a_model_gives_its_estimators_result(learner, asked):
    assert_same(
        assess(learner, X, Y, **asked, **QUICK), assess(Estimator(), X, Y, **asked, **QUICK)
    )


def test_a_class_that_a_training_set_lacks_gets_no_probability():
    X, y = cases(labels=("a", "b", "c"))
    y[:1] = "B"
    assert_same(assess(function, X, y, **QUICK), assess(Estimator(), X, y, **QUICK))


def test_a_regression_and_labels_alone():
    def least_squares(X_train, y_train, X_test):
        return LinearRegression().fit(X_train, y_train).predict(X_test)[:, None]

    assert_same(assess(least_squares, X[["a"]], X.b), assess(LinearRegression(), X[["a"]], X.b))

    def labels(X_train, y_train, X_test):
        return list(Centres().fit(X_train, y_train).predict(X_test))

    found = numbers(assess(labels, X, Y, **QUICK))
    assert "auc" not in found
    assert found["error"] == numbers(assess(function, X, Y, **QUICK))["error"]
    with pytest.raises(InputError, match=r"labels gives none.*a column of probabilities"):
        assess(labels, X, Y, metric="auc")


def test_one_column_of_probabilities_is_for_the_later_class_only_if_that_is_the_positive_one():
    def chance(X_train, y_train, X_test):
        return function(X_train, y_train, X_test)[:, 1]

    assert_same(assess(chance, X, Y, **QUICK), assess(Estimator(), X, Y, **QUICK))
    with pytest.raises(InputError, match="name a column of scores after each class"):
        assess(chance, *cases(labels=("disease", "healthy")))


def test_a_time_to_an_event():
    times = np.exp(-X.a).to_numpy()

    def risk(X_train, y_train, X_test):
        assert y_train.dtype.names == ("event", "time")
        return X_test.a

    result = assess(risk, X, np.arange(80) % 4 > 0, follow_up=times, keep="a", **QUICK)
    assert result.metrics["c_index"].cv == 1


def test_it_is_given_the_seed_and_the_groups_if_it_asks():
    seen = []

    def asking(X_train, y_train, X_test, seed, groups):
        seen.append((seed, set(np.bincount(groups)), len(groups) == len(y_train)))
        return function(X_train, y_train, X_test)

    assess(asking, X, Y, groups=np.arange(80) // 2, seed=7, **QUICK)
    assert seen == 15 * [(7, {2}, True)]


@pytest.mark.parametrize(
    ("said", "message"),
    [
        (
            lambda rows: ["yes"] * (rows - 1),
            "In split 1 of 15, mine failed: it gave 79 predictions",
        ),
        (lambda rows: ["maybe"] * rows, "'maybe', which is none of the classes"),
        (lambda rows: np.zeros(rows, int), "'0', which is none of the classes"),
        (lambda rows: [None] * rows, "no value for 80 test rows"),
        (lambda rows: np.full((rows, 2), np.nan), "no value for 80 test rows"),
        (lambda rows: np.ones((rows, 3)), "3 columns for a training set of 2 classes"),
        (lambda rows: None, "it returned a NoneType"),
        (lambda rows: 1 / 0, r"division by zero \(ZeroDivisionError\)"),
    ],
)
def test_a_bad_answer_is_refused(said, message):
    def mine(X_train, y_train, X_test):
        return said(len(X_test))

    with pytest.raises(InputError, match=message):
        assess(mine, X, Y, **QUICK)


def test_what_cannot_be_assessed_is_refused():
    with pytest.raises(InputError, match="neither a classifier nor a regressor"):
        assess(KMeans(), X, Y)
    with pytest.raises(InputError, match=r"cannot take weights. Give it an argument sample_weight"):
        assess(lambda a, b, c: function(a, b, c), X, Y, weights=X.a.abs())
    with pytest.raises(InputError, match="takes no grid"):
        assess({"name": Centres(), "grid": {"sharpness": [1, 2]}}, X, Y)
    locked = Centres()
    locked.lock = threading.Lock()
    with pytest.raises(InputError, match="cannot be made for each fit"):
        assess(locked, X, Y)


class Memory:
    """It never forgets a row, as a network that is trained further does not."""

    def __init__(self):
        self.seen = {}

    def fit(self, X, y):
        self.seen |= dict(zip(X.a, y, strict=True))

    def predict(self, X):
        return [self.seen.get(value, "no") for value in X.a]


def test_no_fit_learns_from_another_or_from_an_earlier_one():
    model = Memory()
    assert assess(model, X, Y, **QUICK).metrics["error"].cv == pytest.approx(0.5, abs=0.05)
    assert model.seen == {}
    model.fit(X, Y)
    with pytest.raises(InputError, match="predicts these rows before any fit"):
        assess(model, X, Y, **QUICK)
    forgets = Centres().fit(X, Y.to_numpy())
    assert_same(assess(forgets, X, Y, **QUICK), assess(Estimator(), X, Y, **QUICK))


def test_a_comparison_takes_all_forms_and_the_least_that_they_give():
    def constant(X_train, y_train, X_test):
        return ["no"] * len(X_test)

    result = foldwise.compare({"none": constant, "plain": Centres(), "tree": "tree"}, X, Y, **QUICK)
    assert result.winner != "none" and "auc" not in result.metrics


def test_a_study_gives_a_function_the_rows_of_its_estimator():
    def labels(X_train, y_train, X_test):
        return Centres().fit(X_train, y_train).predict(X_test)

    small = {"n_train": 30, "n_test": 20, "experiments": 3}
    rows = [
        foldwise.simulate("circle", learner=x, **small) for x in (labels, Centres(), Estimator())
    ]
    pd.testing.assert_frame_equal(rows[0], rows[2])
    pd.testing.assert_frame_equal(rows[1], rows[2])


@pytest.mark.slow
@pytest.mark.needs(modules=["distributed"])
def test_fits_go_to_dask(tmp_path):
    from distributed import Client, LocalCluster

    def where(X_train, y_train, X_test):
        (tmp_path / f"pid{os.getpid()}").touch()
        return function(X_train, y_train, X_test)

    class Where(Estimator):
        def fit(self, X, y):
            (tmp_path / f"estimator{os.getpid()}").touch()
            return super().fit(X, y)

    plain = [assess(learner, X, Y, cv=KFold(4)) for learner in (Estimator(), "tree")]
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        workers = set(client.run(os.getpid).values())
        assert_same(assess(where, X, Y, cv=KFold(4), cache=tmp_path / "cache"), plain[0])
        assert_same(assess(Where(), X, Y, cv=KFold(4)), plain[0])
        assert_same(assess("tree", X, Y, cv=KFold(4)), plain[1])
    for kind in ("pid", "estimator"):
        used = {int(path.name.removeprefix(kind)) for path in tmp_path.glob(f"{kind}*")}
        assert used and used <= workers


def test_a_function_may_not_reuse_what_a_model_has_learned():
    online, fitted = SGDClassifier(loss="log_loss"), Centres().fit(X, Y)
    forest = RandomForestClassifier(3)

    def trains_on(X_train, y_train, X_test):
        return online.partial_fit(X_train, y_train, ["no", "yes"]).predict_proba(X_test)

    for leaky in (trains_on, lambda a, b, X_test: fitted.predict_proba(X_test)):
        with pytest.raises(InputError, match="uses a model that was made outside it"):
            assess(leaky, X, Y, **QUICK)

    def simulated(X_train, y_train, X_test):
        return in_study.partial_fit(X_train, y_train, [0, 1]).predict_proba(X_test)

    in_study = SGDClassifier(loss="log_loss")
    with pytest.raises(InputError, match="uses a model that was made outside it"):
        foldwise.simulate("circle", learner=simulated, experiments=2)

    def builds_on(X_train, y_train, X_test):
        return function(fitted.predict_proba(X_train), y_train, fitted.predict_proba(X_test))

    for honest in (builds_on, lambda a, b, c: forest.fit(a, b).predict_proba(c)):
        assert assess(honest, X, Y, **QUICK).error < 0.5
