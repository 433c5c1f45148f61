import json
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import ExtraTreeClassifier

import foldwise
from foldwise import CVTreeClassifier, InputError
from foldwise.learners import assessed
from foldwise.learners.catalogue import CATALOGUE
from foldwise.learners.encoding import with_coded_labels
from foldwise.learners.making import make_fitter
from foldwise.splits.dependence import Dependence
from foldwise.splits.schemes import Folds, Plan

RNG = np.random.default_rng(0)
X = RNG.normal(size=(100, 3))
Y = (X[:, 0] + RNG.normal(size=100) > 0).astype(int)


def assess(*arguments, **options):
    return foldwise.assess(*arguments, **{"quick": True, "n_jobs": 1} | options)


def test_the_plain_cv_error_is_that_of_a_refit_loop():
    wrong = [
        GaussianNB().fit(X[fold != k], Y[fold != k]).predict(X[fold == k]) != Y[fold == k]
        for fold in Folds(2).numbers(Plan(Dependence(np.arange(100)), Y))
        for k in range(5)
    ]
    record = assess(GaussianNB(), X, Y).to_dict()
    assert record["cv_error"] == pytest.approx(np.mean(wrong))
    assert np.dot(list(record["class_errors"].values()), np.bincount(Y)) == pytest.approx(
        100 * np.mean(wrong)
    )


def test_a_rare_class_is_named_and_no_fold_is_dropped():
    result = assess(LogisticRegression(), X[:21], ["usual"] * 20 + ["odd"])
    assert result.to_dict()["cv_error"] == pytest.approx(1 / 21)
    assert any("'odd' (1 row)" in warning for warning in result.warnings)
    json.dumps(result.to_dict(), allow_nan=False)


def test_rows_sorted_by_class_are_shuffled_with_a_seed():
    y = np.repeat([0, 1, 2], 10)
    first, again, other = (assess("tree", X[:30] + 4 * y[:, None], y, seed=s) for s in (1, 1, 2))
    assert first.error < 0.2
    assert first == again != other


def test_no_errors_at_all_still_leave_room_for_some():
    result = assess(CVTreeClassifier(), X + 50 * Y[:, None], Y, all_intervals=True)
    assert result.error == 0
    assert result.interval == pytest.approx((0, 0.038), abs=5e-4)
    assert "Uninformative" in result.to_dict()["methods"]["wald"]["note"]


def test_a_regressor_gets_squared_error_and_no_guarantee():
    noise = np.random.default_rng(1).normal(size=100)
    result = assess(LinearRegression(), X, X[:, 0] + 3 * noise, all_intervals=True)
    assert result.error == pytest.approx(9 * noise.var(), rel=0.15)
    assert result.to_dict()["methods"]["guaranteed_folds"]["interval"] is None
    assert list(result.metrics) == ["mae", "rmse", "r2", "mse"]
    assert result.metrics["rmse"].interval == pytest.approx(np.sqrt(result.interval))
    assert "The mean absolute error of LinearRegression" in str(result)
    assert "bounded" in result._repr_html_()


def test_a_higher_level_gives_a_wider_interval():
    narrow, wide = (assess("tree", X, Y, level=level).interval for level in (0.8, 0.99))
    assert wide[0] < narrow[0] < narrow[1] < wide[1]


@pytest.mark.parametrize("learner", ["tree", ExtraTreeClassifier()])
def test_the_cores_change_no_result(learner, monkeypatch):
    monkeypatch.setattr(assessed, "_WORTH_PROCESSES", 0)
    assert assess(learner, X, Y, n_jobs=2) == assess(learner, X, Y)


def test_every_form_of_the_same_data_gives_the_same_error():
    frame = pd.DataFrame(X, index=range(100, 0, -1))
    forms = [
        (SVC(kernel="linear"), X.tolist(), [[label] for label in Y]),
        (SVC(kernel="linear"), frame, pd.Series(Y, dtype="Int64")),
        (SVC(kernel="linear"), sparse.coo_array(X), pd.Categorical(np.array(["a", "b"])[Y])),
        (SVC(kernel="linear"), [*X, X[0]], [*map(str, Y), None]),
        (SVC(kernel="precomputed"), X @ X.T, Y == 1),
    ]
    assert len({assess(*form).error for form in forms}) == 1


def test_documents_are_left_to_the_pipeline():
    texts = [f"{'good' if label else 'bad'} film {at}" for at, label in enumerate(Y[:30])]
    assert assess(make_pipeline(CountVectorizer(), MultinomialNB()), texts, Y[:30]).error < 0.1


class Spy(ClassifierMixin, BaseEstimator):
    """Right only if each gap was filled with its own training set's median."""

    def fit(self, X, y):
        values, missing = X[:, 0], X[:, -1] == 1
        self.honest_ = (
            X.shape[1] == 1 or np.isin(values[missing], np.median(values[~missing])).all()
        )
        return self

    def predict(self, X):
        return np.full(len(X), "a" if self.honest_ else "z")


def test_a_named_learner_imputes_inside_each_training_set():
    frame = pd.DataFrame({"x": np.where(np.arange(20) % 7, X[:20, 0], np.nan)})
    result = assess({"name": Spy()}, frame, ["a"] * 15 + ["b"] * 5)
    assert result.to_dict()["class_errors"] == {"a": 0, "b": 1}


def test_blocks_too_small_for_the_learner_cost_only_their_own_interval():
    methods = assess(KNeighborsClassifier(15), X, Y, all_intervals=True).to_dict()["methods"]
    assert [key for key in methods if methods[key]["interval"] is None] == ["guaranteed_blocks"]


def test_a_learners_warnings_are_counted_not_printed(recwarn):
    (warning,) = assess(LogisticRegression(max_iter=1), X, Y).warnings[:1]
    assert "fits: ConvergenceWarning" in warning
    assert not recwarn


def test_a_notebook_shows_labels_as_text():
    html = assess("tree", X, np.array(["<b>", "<i>"])[Y])._repr_html_()
    assert "Repeated CV" in html
    assert "<b>" not in html and "<i>" not in html


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((GaussianNB, X, Y), {}, "not a scikit-learn estimator"),
        ((KMeans(), X, Y), {}, "neither"),
        ((GaussianNB(), X, Y[1:]), {}, "each of the 100 rows"),
        ((GaussianNB(), X, X[:, 0]), {}, "continuous"),
        ((GaussianNB(), X, [[1, 2], *Y[1:]]), {}, "single values"),
        ((GaussianNB(), X, Y), {"groups": [[1, 2], *range(99)]}, "single values"),
        ((GaussianNB(), X, Y), {"time": "rows", "independent": True}, "Drop one"),
        ((LinearRegression(), X, ["a"] * 100), {}, "numbers"),
        ((GaussianNB(), X, Y), {"keep": "zz"}, "no column of X"),
        ((GaussianNB(), X, Y), {"level": 95}, "level"),
        ((GaussianNB(), X, Y), {"groups": [None] * 100}, "missing"),
        ((GaussianNB(), X, Y), {"metric": "aucc"}, "Did you mean 'auc'"),
        ((GaussianNB(), X, Y), {"metric": "mae"}, "for numbers"),
        ((GaussianNB(), X, Y), {"metric": lambda y, p: y.nope}, "loss failed.*AttributeError"),
        ((GaussianNB(), X, Y), {"metric": lambda y, p: np.nan}, "NaN"),
        ((SVC(), X, Y), {"metric": "brier"}, "needs probabilities"),
        ((GaussianNB(), X, Y), {"positive": 2}, "not in the target"),
        ((GaussianNB(), X, Y), {"metric": "cost"}, "fn=5,fp=1"),
        ((GaussianNB(), X, Y), {"cost": {"fm": 5}}, "fn=5,fp=1"),
        ((LinearRegression(), X, Y), {"positive": 1}, "for classes"),
        ((GaussianNB(), X, Y), {"task": "regression"}, "does not do"),
        ((GaussianNB(), X, Y), {"method": "forward"}, "needs the time"),
        ((GaussianNB(), X, Y), {"method": "nested", "time": "rows"}, "shuffles"),
        ((GaussianNB(), X, Y), {"method": "guaranteed_folds", "metric": "f1"}, "error rate"),
        ((GaussianNB(), X, Y), {"time": "rows", "groups": Y}, "units='same'"),
        ((GaussianNB(), X, Y), {"time": Y}, "2 distinct times"),
        ((GaussianNB(), X, Y), {"time": X[:, 0] * np.nan}, "no time"),
        ((GaussianNB(), X, Y), {"time": [f"day {i}" for i in range(100)]}, "no clear order"),
        ((GaussianNB(), X * np.nan, Y), {}, "GaussianNB failed with 80 training rows.*NaN"),
    ],
)
def test_bad_input_is_refused(arguments, options, message):
    with pytest.raises(InputError, match=message):
        assess(*arguments, **options)


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_named_learner_takes_labels_gaps_and_tiny_training_sets(name):
    frame = pd.DataFrame({"x": [1, np.nan, 3, 4, 5], "kind": ["a", "b", None, "a", "unseen"]})
    frame = frame if name == "tree" else with_coded_labels(frame)
    with warnings.catch_warnings(action="ignore"):
        model = make_fitter(name, 0).build(frame, 4).fit(frame[:4], list("uvuv"))
    assert set(model.predict(frame)) <= {"u", "v"}
