import re

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from foldwise.errors import InputError
from foldwise.learners.catalogue import read_learner
from foldwise.learners.estimators import candidates, settled
from foldwise.learners.tuning import tuned_estimator


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "name", ["svm", "mlp", "knn", "logistic", {"name": "forest", "params": {"n_estimators": 10}}]
)
def test_named_learners_learn_unscaled_data_and_repeat_themselves(name):
    x, y = load_wine(return_X_y=True)
    first, second = (
        tuned_estimator(read_learner(name), rows=89).fit(x[::2], y[::2]) for _ in range(2)
    )
    assert np.mean(first.predict(x[1::2]) == y[1::2]) > 0.85
    np.testing.assert_array_equal(first.predict(x), second.predict(x))


@pytest.mark.filterwarnings("error")
def test_the_default_neighbours_fit_in_a_small_training_set():
    x, y = np.arange(8.0)[:, None], np.arange(8) // 4
    assert tuned_estimator(read_learner("knn"), rows=8).fit(x, y).best_params_ == {"n_neighbors": 1}


def test_an_import_path_may_name_a_regressor_except_in_a_study():
    assert isinstance(tuned_estimator(read_learner("sklearn.linear_model.Ridge"), rows=50), Ridge)
    with pytest.raises(InputError, match="not a scikit-learn classifier"):
        candidates(read_learner("sklearn.linear_model.Ridge"), 50)


@pytest.mark.parametrize(
    ("entry", "points"),
    [
        ({"name": "svm", "params": {"C": "1e-1"}}, [{"gamma": "scale"}, {"gamma": 2}]),
        ({"name": "svm", "grid": {"C": ["1e-3", 5]}}, [{"C": 0.001}, {"C": 5}]),
        ({"name": "svm", "grid": {}}, [{}]),
        ("sklearn.naive_bayes.GaussianNB", [{}]),
        (GridSearchCV(SVC(), {"C": [2, 3]}), [{"C": 2}, {"C": 3}]),
    ],
)
def test_the_grid_that_is_searched(entry, points):
    found = candidates(read_learner(entry), 100)
    assert [point for point, _ in found] == points
    assert all(point.items() <= estimator.get_params().items() for point, estimator in found)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("svn", "Did you mean 'svm'?"),
        (None, "Unknown learner None"),
        ("sklearn.svm.SVM", "has no 'SVM'"),
        ("sklern.svm.SVC", "No module named 'sklern'"),
        ("math.pi", "does not give a scikit-learn estimator"),
        ({"name": "svm", "param": {}}, "Did you mean 'params'?"),
        ({"name": "svm", "params": [1]}, "give names with values"),
        ({"name": "svm", "params": {"gama": 1}}, "Did you mean 'gamma'?"),
        ({"name": "svm", "grid": {"C": [1, -1]}}, "'C' parameter"),
        ({"name": "svm", "grid": {"C": 1}}, "give a list"),
        ({"name": "svm", "grid": {"C": [1]}, "params": {"C": 1}}, "both params and grid"),
        ({"name": "tree", "params": {"depth": 2}}, "Did you mean 'max_depth'?"),
        ({"name": "tree", "grid": {"max_depth": [2]}}, "takes no grid"),
    ],
)
def test_bad_learners_are_refused(entry, message):
    with pytest.raises(InputError, match=re.escape(message)):
        candidates(read_learner(entry), 100)


@pytest.mark.parametrize(
    ("name", "given", "taken"),
    [
        (DummyClassifier(), {"constant": "010"}, {"constant": "010"}),
        (
            DummyClassifier(),
            {"constant": "1", "random_state": "1"},
            {"constant": "1", "random_state": 1},
        ),
        ("svm", {"C": "1e-3", "class_weight": "None"}, {"C": 0.001, "class_weight": None}),
        ("svm", {"class_weight": {"1": 2}}, {"class_weight": {"1": 2}}),
        (make_pipeline(SVC()), {"svc__C": "2"}, {"svc__C": 2}),
        ("tree", {"max_depth": "None", "rule": "1se"}, {"max_depth": None, "rule": "1se"}),
        ("foldwise.CVTreeClassifier", {"cv": "5"}, {"cv": 5}),
    ],
)
def test_text_is_converted_only_where_the_estimator_refuses_it(name, given, taken):
    assert settled(read_learner({"name": name, "params": given})).params == taken
