"""Groups and times reach the CV inside an estimator, or a warning says that they did not."""

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, StackingClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold, TunedThresholdClassifierCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import foldwise
from foldwise import CVTreeClassifier
from foldwise.data.arrays import from_arrays
from foldwise.learners.inner import keep_units
from foldwise.learners.making import make_fitter
from foldwise.learners.routing import fit_with
from foldwise.options import Options
from foldwise.splits.dependence import Dependence, Times

RNG = np.random.default_rng(0)
GROUP = np.arange(120) // 4
# Near copies in each group, which share a noisy label: shuffled folds reward memorising.
X = RNG.normal(size=(30, 2))[GROUP] + RNG.normal(size=(120, 2)) / 100
Y = 1 * (X[::4, 0] + RNG.normal(size=30) > 0)[GROUP]
GAPS = []


def fit_by_units(model, X, y, dependence, seed):
    fit_with(model, X, y, dependence.unit, keep_units(model, dependence, seed), None)


class Watched(GaussianNB):
    """Its only feature is the row's unit. It notes how near a test row comes to a training row."""

    def fit(self, X, y):
        self.seen_ = X[:, 0]
        return super().fit(X, y)

    def predict_proba(self, X):
        GAPS.append(np.abs(X - self.seen_).min())
        return super().predict_proba(X)


def search(cv=3):
    return GridSearchCV(Watched(), {"var_smoothing": [1e-9]}, cv=cv, scoring="neg_log_loss")


@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize(
    "model",
    [
        search,
        lambda: make_pipeline("passthrough", search()),
        lambda: make_pipeline("passthrough", search(GroupKFold(3))),
        lambda: CalibratedClassifierCV(Watched(), ensemble=False),
        lambda: CalibratedClassifierCV(make_pipeline("passthrough", search()), cv=3),
        lambda: StackingClassifier([("one", Watched())], cv=3),
        lambda: TunedThresholdClassifierCV(Watched(), cv=0.3),
    ],
)
def test_no_inner_split_parts_a_unit_and_times_keep_a_gap(model, timed, recwarn):
    GAPS.clear()
    fit_by_units(model(), 1.0 * GROUP[:, None], Y, (Times if timed else Dependence)(GROUP), 0)
    assert min(GAPS) > timed and not recwarn


def test_a_tree_in_a_pipeline_is_pruned_as_a_bare_one():
    bare, piped = CVTreeClassifier(), make_pipeline(StandardScaler(), CVTreeClassifier())
    for model in (bare, piped):
        fit_by_units(model, X, Y, Dependence(GROUP), 0)
    assert piped[-1].cv_error_ == bare.cv_error_ > 0.1 > CVTreeClassifier().fit(X, Y).cv_error_


def test_a_named_grid_behind_the_encoder_gets_the_groups():
    frame, knn = pd.DataFrame(X).mask(np.eye(120, 2, dtype=bool)), make_fitter("knn", 0)
    models = (
        knn.fit(from_arrays(frame, Y, Options(group=groups)), np.arange(120))
        for groups in (None, GROUP)
    )
    shuffled, grouped = (model[-1].best_params_["n_neighbors"] for model in models)
    assert shuffled == 1 < grouped


def test_a_wrapper_that_cannot_route_still_fits():
    model = AdaBoostClassifier(
        CalibratedClassifierCV(CVTreeClassifier(max_depth=1)), n_estimators=1
    )
    with pytest.warns(UserWarning, match="the CV inside CVTreeClassifier"):
        fit_by_units(model, X, Y, Dependence(GROUP), 0)


def test_where_groups_cannot_reach_the_result_says_so():
    bag = BaggingClassifier(search(2), n_estimators=1, max_samples=0.8)
    result = foldwise.assess(bag, 1.0 * GROUP[:, None], Y, groups=GROUP, method="wald", n_jobs=1)
    assert any("groups cannot reach the CV inside GridSearchCV" in one for one in result.warnings)


@pytest.mark.parametrize(
    ("model", "rows", "stops"),
    [
        (ensemble.GradientBoostingClassifier(n_iter_no_change=2), 100, True),
        (ensemble.GradientBoostingClassifier(), 100, False),
        (ensemble.HistGradientBoostingClassifier(), 10_001, True),
        (ensemble.HistGradientBoostingClassifier(), 10_000, False),
    ],
)
def test_early_stopping_is_out_of_reach_however_it_is_asked_for(model, rows, stops, recwarn):
    keep_units(model, Dependence(np.arange(rows) // 4), 0)
    assert ["early stopping" in str(warning.message) for warning in recwarn] == [True] * stops


class Counting(ClassifierMixin, BaseEstimator):
    def __init__(self, cv=3):
        self.cv = cv

    def fit(self, X, y):
        self.folds_ = range(self.cv)
        return self


def test_a_strangers_number_of_folds_stays_a_number():
    with pytest.warns(UserWarning, match="the CV inside Counting"):
        fit_by_units(Counting(), X, Y, Dependence(GROUP), 0)
