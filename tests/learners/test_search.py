"""Named learners share work between fits, and pick what scikit-learn's plain search picks."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from foldwise.data.dataset import Dataset
from foldwise.learners.candidates import TrainingSet
from foldwise.learners.catalogue import Learner
from foldwise.learners.making import make_fitter
from foldwise.learners.routing import fit_with
from foldwise.learners.search import Search
from foldwise.learners.tuning import tuned_estimator
from foldwise.splits.dependence import Dependence
from foldwise.splits.split import Split

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def plain_search(learner, rows):
    """A grid that the user spells out goes to GridSearchCV."""
    return tuned_estimator(replace(learner, grid=learner.search_grid(rows * 4 // 5)), rows=rows)


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize(
    ("name", "params", "weighted"),
    [
        ("logistic", {}, False),
        ("logistic", {}, True),
        ("knn", {}, False),
        ("knn", {"weights": "distance"}, False),
        ("svm", {}, True),
        ("forest", {"n_estimators": 3}, False),
    ],
)
def test_the_search_is_scikit_learns(name, params, weighted, classes):
    learner = Learner(name, params, regresses=not classes)
    for seed in range(3):
        x, y = make_classification(
            120, 6, n_informative=3, n_classes=classes or 2, flip_y=0.1 * seed, random_state=seed
        )
        x = x * np.geomspace(0.01, 100, 6) + 5
        y = y if classes else 1000 * (y + seed * np.sin(x[:, 3]))
        weights = np.random.default_rng(seed).exponential(size=90) if weighted else None
        ours, plain = tuned_estimator(learner, rows=90), plain_search(learner, 90)
        assert isinstance(ours, Search)
        for model in (ours, plain):
            fit_with(model, x[:90], y[:90], None, False, weights)
        scores = plain.cv_results_["mean_test_score"]
        # GridSearchCV lets rounding decide a tie.
        first_best = np.isclose(scores, scores.max(), rtol=1e-12, atol=0).argmax()
        point = plain.cv_results_["params"][first_best]
        assert list(ours.best_params_.values()) == list(point.values())
        chosen = plain.estimator.set_params(**point)
        fit_with(chosen, x[:90], y[:90], None, False, weights)
        for method in ("predict", "predict_proba", "decision_function"):
            assert hasattr(ours, method) == hasattr(chosen, method)
            if hasattr(ours, method):
                found, wanted = (getattr(model, method)(x[90:]) for model in (ours, chosen))
                np.testing.assert_allclose(found, wanted, rtol=1e-6, atol=1e-9)


def test_neighbours_at_equal_distances_are_those_of_a_plain_search():
    for seed in range(6):
        rng = np.random.default_rng(seed)
        x = rng.integers(4, size=(150, 3)).astype(float)
        y = x[:, 0] + rng.normal(size=150) > 1.5
        training = TrainingSet(x[:100], y[:100], standardise=True, regresses=False)
        grid = [KNeighborsClassifier(k) for k in (25, 9, 1)]
        np.testing.assert_array_equal(
            training.predict_along(grid, x[100:]), training.predict_each(grid, x[100:])
        )


def test_an_inner_fold_whose_weight_lies_in_one_class_does_not_stop_the_search():
    x, y = np.random.default_rng(0).normal(size=(60, 2)), np.arange(60) < 20
    weights = 1.0 * (np.arange(60) >= 19)
    model = tuned_estimator(Learner("svm"), rows=60).fit(x, y, weights)
    assert not model.predict(x[20:]).any()


def test_labels_that_are_coded_once_teach_nothing_about_test_rows():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"size": rng.normal(size=80), "kind": rng.choice(list("bdf"), 80)})
    y = 1 * (X["size"] + (X["kind"] == "d") + rng.normal(size=80) > 0).to_numpy()
    X.loc[60:, "size"] += 3  # This would move the median, the mean and the scale.
    X.loc[::7, "size"] = np.nan
    X.loc[70:, "kind"] = list("aacceeggbd")
    data = Dataset(X, y, target=y, labels=[0, 1], dependence=Dependence(np.arange(80)))
    learner = make_fitter("logistic", 0).asked_for_all(None)
    (fit,) = learner.stream(data, [Split(np.arange(60), np.arange(60, 80))])

    encoder = make_column_transformer(
        (SimpleImputer(strategy="median", add_indicator=True), ["size"]),
        (OneHotEncoder(handle_unknown="ignore"), ["kind"]),
    )
    plain = make_pipeline(encoder, plain_search(Learner("logistic"), 60)).fit(X[:60], y[:60])
    np.testing.assert_allclose(fit.predicted[1:].T, plain.predict_proba(X[60:]), rtol=1e-6)


def test_learners_work_without_scikit_learns_private_validation():
    code = """
import sys, sklearn.utils
sklearn.utils.all_estimators()
sys.modules["sklearn.utils._param_validation"] = None
del sklearn.base.BaseEstimator._validate_params
from foldwise.learners.making import make_fitter
print(make_fitter({"name": "svm", "params": {"C": "1e-1", "kernel": "poly"}}, 0).learner.params)
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed == "{'C': 0.1, 'kernel': 'poly'}\n"
