"""A learner that has seen the data, or that brings folds of its own."""

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    PredefinedSplit,
    TimeSeriesSplit,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from foldwise import compare
from tests.doubts.helpers import asks, assess, codes

RNG = np.random.default_rng(0)
GROUP = RNG.permutation(240) // 4
X = RNG.normal(size=(60, 3))[GROUP] + RNG.normal(size=(240, 3)) / 100
Y = GROUP % 2
FROZEN = FrozenEstimator(KNeighborsClassifier(1).fit(X, Y))


def search(cv):
    return GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 3]}, cv=cv)


@pytest.mark.parametrize(
    "learner",
    [
        FROZEN,
        CalibratedClassifierCV(FROZEN),
        make_pipeline(StandardScaler(), FROZEN),
        make_pipeline(FrozenEstimator(SelectKBest(k=1).fit(X, Y)), KNeighborsClassifier()),
    ],
)
def test_a_frozen_model_is_asked_about(learner):
    with asks("frozen", "test_set=True"):
        assess(learner, X, Y)


def test_a_frozen_step_that_never_saw_the_target_is_taken():
    scaler = FrozenEstimator(StandardScaler().fit(X))
    assert assess(make_pipeline(scaler, KNeighborsClassifier()), X, Y, groups=GROUP).error > 0.3


@pytest.mark.parametrize(
    "cv", [list(GroupKFold(6).split(X, Y, GROUP)), PredefinedSplit(GROUP // 10)]
)
def test_rows_that_a_searchs_own_folds_keep_together_stay_together(cv):
    for result in (compare(search(cv), X, Y, quick=True, n_jobs=1), assess(search(cv), X, Y)):
        assert result.error > 0.3 and codes(result)[:1] == ["own_folds"]
    assert compare(search(cv), X, Y, independent=True, quick=True, n_jobs=1).error < 0.1


def test_a_list_of_random_folds_changes_nothing():
    listed = search(list(KFold(3, shuffle=True, random_state=0).split(X)))
    x = np.random.default_rng(0).normal(size=(240, 2))
    assert compare(listed, x, Y, quick=True, n_jobs=1) == compare(search(3), x, Y, quick=True)
    assert assess(listed, x, Y, method="wald").to_dict()["groups"] is None


def test_a_search_in_time_gets_folds_in_time():
    result = compare(search(TimeSeriesSplit()), X, Y, n_jobs=1)
    assert result.to_dict()["method"] == "forward"


@pytest.mark.parametrize("cv", [GroupKFold(), PredefinedSplit(GROUP % 2)])
def test_folds_that_cannot_be_followed_are_asked_about(cv):
    with asks("own_folds", "groups=", "independent=True"):
        compare(search(cv), X, Y)
    assert assess(search(cv), X, Y, independent=True, method="wald").error < 0.2


def test_the_seed_reaches_a_searchs_splitter():
    x, learner = RNG.normal(size=(240, 2)), search(KFold(2, shuffle=True))
    first, again = (assess(learner, x, Y, method="wald") for _ in range(2))
    assert first == again and learner.cv.random_state is None


def test_a_tree_that_a_rare_class_leaves_at_its_root_says_why_it_cannot_rank():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(600, 2))
    y = x[:, 0] + rng.logistic(size=600) > 3.5
    found = assess("tree", x, y, metric="auc")
    assert found.metrics["auc"].estimate < 0.55 and "root_alone" in codes(found)
    found = assess("tree", x, y, metric="auc", cost={"fn": 20, "fp": 1})
    assert found.metrics["auc"].estimate > 0.6 and "root_alone" not in codes(found)
