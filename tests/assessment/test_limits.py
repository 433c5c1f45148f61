"""Intervals that are withheld or open, and those that the final model's luck stretches."""

import json
import pickle
import re

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LinearRegression
from sklearn.metrics import recall_score
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from foldwise import CVTreeClassifier, InputError, assess, interval
from foldwise.assessment.result import Assessment

RNG = np.random.default_rng(0)
X, NOISE = RNG.normal(size=(400, 3)), RNG.normal(size=400)
Y = 1 * (X[:, 0] + NOISE > 0)
OUTLIER = np.append(NOISE[:-1], 100)
NONE = (-np.inf, np.inf)


def codes(result):
    return [note.code for note in result.notes]


def test_a_trees_recall_of_a_rare_class_is_covered():
    covered = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(4400, 3))
        y = 1 * (x[:, 0] + rng.normal(size=4400) > 2)
        result = assess("tree", x[:400], y[:400], metric="sensitivity", n_jobs=1)
        final = CVTreeClassifier(random_state=0).fit(x[:400], y[:400])
        low, high = result.metrics["sensitivity"].interval
        covered.append(low <= recall_score(y[400:], final.predict(x[400:])) <= high)
        assert codes(result) == []
    assert sum(covered) >= 17


@pytest.mark.parametrize(("rows", "headline"), [(399, "mae"), (400, "rmse")])
def test_a_small_sample_leads_with_the_mae_and_states_what_the_rmse_assumes(rows, headline):
    record = assess(LinearRegression(), X[:rows], NOISE[:rows], n_jobs=1).to_dict()
    assert (record["metric"], record["warnings"]) == (headline, [])
    assert ("far larger" in record["assumes"]) == (headline == "mae")


def test_one_row_that_makes_most_of_a_loss_opens_its_worse_end():
    result = assess(LinearRegression(), X, OUTLIER, n_jobs=1)
    found = result.metrics
    assert codes(result) == ["heavy_tails"] and "interval: at least" in str(result)
    assert found["r2"].interval[0] == -np.inf
    assert found["rmse"].interval[1] == np.inf and np.isfinite(found["mae"].interval).all()


@pytest.mark.parametrize("method", ["blocked", "forward"])
def test_a_random_walk_gets_no_interval_unless_its_changes_are_predicted(method):
    walk = NOISE.cumsum()
    result = assess(LinearRegression(), X, walk, time="rows", method=method, n_jobs=1)
    assert codes(result) == ["short_series"] and result.interval == NONE
    assert result.answer.lead.against_baseline.verdict == "unclear"
    lagged = assess(LinearRegression(), np.c_[walk[:-1]], walk[1:], time="rows", method=method)
    assert lagged.interval[0] < 1 < lagged.interval[1] < 2


@pytest.mark.parametrize("sizes", [np.geomspace(1, 20, 400), np.repeat([1, 4], [380, 20])])
def test_errors_that_grow_open_the_worse_end_and_errors_that_shrink_do_not(sizes):
    growing, shrinking = (
        assess(LinearRegression(), X, NOISE * own, time="rows", metric="mae", n_jobs=1)
        for own in (sizes, sizes[::-1])
    )
    assert codes(growing) == ["drift"] and growing.metrics["mae"].interval[1] == np.inf
    assert codes(shrinking) == [] and np.isfinite(shrinking.metrics["mae"].interval).all()


def test_a_withheld_difference_is_explained():
    walk = NOISE.cumsum()
    result = interval(walk, {"near": walk + X[:, 0], "flat": X[:, 1]}, time="rows", metric="mae")
    assert np.isfinite(result.interval).all() and codes(result) == ["short_series"]
    assert "difference from 'flat'" in result.warnings[0]


def test_holdouts_of_a_few_rows_give_no_r2():
    small = (LinearRegression(), X[:12], NOISE[:12])
    assert "r2" not in assess(*small, method="conservative_z", n_jobs=1).metrics
    with pytest.raises(InputError, match="too small"):
        assess(*small, method="corrected_t", metric="r2", n_jobs=1)


def test_tiny_fold_scores_are_no_counts():
    scores = np.array([1.2, 3, 2, 2.5, 1])
    assert interval(scores * 1e-8).interval == pytest.approx(
        np.multiply(interval(scores).interval, 1e-8)
    )


def test_only_a_trees_probabilities_count_as_coarse():
    def chances(model):
        return cross_val_predict(model, X, Y, method="predict_proba")

    of_tree = interval(Y, chances(DecisionTreeClassifier(max_depth=2)), metric=["brier", "auc"])
    assert codes(of_tree) == ["coarse_scores"] and of_tree.metrics["brier"].interval == NONE
    assert np.isfinite(of_tree.metrics["auc"].interval).all()
    risk = expit(1.7 * X[:, 0])
    for fine in (chances(KNeighborsClassifier(15)), risk, risk.round(2), risk.round(3)):
        assert codes(interval(Y, fine, metric="brier")) == []


def test_labels_that_a_refit_could_overturn():
    assert codes(interval(Y, RNG.permutation(Y), metric="f1")) == ["chance_level"]
    y = 1 * (X[:, 0] > 1.3)
    seldom = interval(y, 1 * (X[:, 0] > 2), metric="sensitivity")
    assert codes(seldom) == ["ignored_class"] and seldom.metrics["sensitivity"].interval[0] == 0


@pytest.mark.parametrize(
    ("scores", "metric", "code"),
    [
        ([0.9] * 5, "accuracy", "equal_scores"),
        ([1, 1 - 1e-16], "r2", "equal_scores"),
        ([0, 0, 0, 0.2, 0.1], "f1", "equal_scores"),
        ([0.1 + 0.7, 0.8, 0.8, 0.6, 0.9], "auc", "equal_scores"),
        ([-0.3, -0.31, -0.29], "neg_log_loss", "hidden_variance"),
    ],
)
def test_fold_scores_that_support_no_interval(scores, metric, code):
    result = interval(scores, metric=metric)
    assert codes(result) == [code] and result.interval == NONE
    assert "interval: none" in str(result) and "out-of-fold" in result.warnings[0]


@pytest.mark.parametrize(
    "make",
    [
        lambda: assess(LinearRegression(), X, OUTLIER, all_intervals=True, n_jobs=1),
        lambda: interval(NOISE.cumsum(), dict(zip("abc", X.T, strict=True)), time="rows"),
        lambda: interval([-0.3, -0.31, -0.29], metric="neg_log_loss"),
    ],
)
def test_open_ends_are_stored_and_shown_without_an_infinity(make, tmp_path):
    result = make()
    record = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert record["interval"][1] is None
    for again in (Assessment.from_dict(record), pickle.loads(pickle.dumps(result))):
        assert again.interval == pytest.approx(result.interval) and str(again) == str(result)
    result.to_html(tmp_path / "page.html")
    page = re.sub(
        r"<(style|svg).*?</\1>|<[^>]*>", " ", (tmp_path / "page.html").read_text(), flags=re.S
    )
    assert not re.search(r"\b(inf|nan)\b", page + str(result))
