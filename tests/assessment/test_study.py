"""Thresholds, weights, subgroups and requirements, against doing each by hand."""

import pickle
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn import metrics as sk
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from foldwise import InputError, assess, compare, interval
from foldwise.assessment.paragraph import methods_paragraph
from foldwise.assessment.result import Assessment

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(600, 2)), columns=["a", "b"])
Y = 1 * (RNG.random(600) < expit(1.5 * X["a"].to_numpy() - 1))
WEIGHTS = np.where(Y, 1, 5.0)
LEVEL = np.array(["north", "south", "west"])[np.digitize(X["b"], [0.2, 1.1])]
FOLDS = KFold(5, shuffle=True, random_state=0)
MODEL = LogisticRegression()
RISK = cross_val_predict(MODEL, X, Y, cv=FOLDS, method="predict_proba")[:, 1]


def test_a_threshold_sets_the_cut_of_every_metric_of_labels():
    asked = {"threshold": 0.2, "metric": ["sensitivity", "ppv", "kappa", "net_benefit"]}
    said = RISK >= 0.2
    benefit = np.mean(said * (Y - (1 - Y) / 4))
    theirs = [sk.recall_score(Y, said), sk.precision_score(Y, said), sk.cohen_kappa_score(Y, said)]
    for result in (assess(MODEL, X, Y, cv=FOLDS, **asked), interval(Y, RISK, **asked)):
        found = [metric.estimate for metric in result.metrics.values()]
        assert found == pytest.approx([*theirs, benefit, np.mean(said != Y)])
        assert result.to_dict()["threshold"] == 0.2 and "at least 0.2" in result.procedure.cut


def test_a_threshold_is_on_the_scale_of_a_score():
    points = np.round(10 * RISK).astype(int)
    result = interval(Y, points, threshold=3, metric="sensitivity")
    assert result.metrics["sensitivity"].estimate == pytest.approx(sk.recall_score(Y, points >= 3))


@pytest.mark.parametrize(
    ("model", "options", "cut"),
    [
        (MODEL, {}, 0.5),
        (SVC(), {}, 0),
        (MODEL, {"cost": {"fn": 3, "fp": 1}}, 0.25),
        (MODEL, {"cost": {"fn": 3, "fp": 1}, "threshold": 0.4}, 0.4),
    ],
)
def test_the_result_always_says_its_cut(model, options, cut):
    result = assess(model, X, Y, cv=FOLDS, **options)
    table = result.predictions
    score = table.filter(regex="_1$").iloc[:, 0]
    assert result.procedure.threshold == cut and result.procedure.cut in " ".join(
        str(result).split()
    )
    assert (table["prediction"] == (score > cut)).all()


def test_a_trees_given_probabilities_get_no_interval_at_another_cut():
    table = assess("tree", X, Y, cv=FOLDS).predictions
    assert np.isfinite(interval(table).interval).all()
    result = interval(table, threshold=0.2)
    assert result.interval == (-np.inf, np.inf) and result.notes[0].code == "coarse_scores"


def test_weights_reach_the_fits_and_the_metrics():
    risk = np.empty(600)
    for train, test in FOLDS.split(X):
        own = WEIGHTS[train] / WEIGHTS[train].mean()
        risk[test] = (
            LogisticRegression().fit(X.iloc[train], Y[train], own).predict_proba(X.iloc[test])[:, 1]
        )
    result = assess(MODEL, X.assign(w=1e9 * WEIGHTS), Y, weights="w", cv=FOLDS, metric="brier")
    assert result.data.features == ["a", "b"] and result.data.weight == "w"
    brier = result.metrics["brier"]
    assert brier.estimate == pytest.approx(sk.brier_score_loss(Y, risk, sample_weight=WEIGHTS))
    share = np.average(Y, weights=WEIGHTS)
    assert brier.baseline == pytest.approx(share * (1 - share))


def test_rounding_does_not_move_a_trees_calibration_intercept():
    asked = {"metric": "calibration_intercept", "quick": True}
    plain, scaled = (
        assess("tree", X, Y, weights=unit * WEIGHTS, **asked).answer.lead for unit in (1, 0.7)
    )
    assert scaled.interval == pytest.approx(plain.interval, abs=1e-8)


def test_equal_weights_change_nothing():
    plain, weighted = (assess("tree", X, Y, weights=w, quick=True) for w in (None, np.full(600, 3)))
    for name, metric in plain.metrics.items():
        assert weighted.metrics[name].interval == pytest.approx(metric.interval)


class Heard(LogisticRegression):
    calls: ClassVar[list] = []

    def fit(self, X, y, sample_weight=None):
        self.calls.append(sample_weight is not None and np.ptp(sample_weight) > 0)
        return super().fit(X, y, sample_weight)


def weighed_accuracy(truth, said, sample_weight=None):
    Heard.calls.append(sample_weight is not None)
    return sk.accuracy_score(truth, said, sample_weight=sample_weight)


SCALED = make_pipeline(StandardScaler(), Heard())


@pytest.mark.parametrize("groups", [None, np.arange(600) // 6], ids=["rows", "groups"])
@pytest.mark.parametrize(
    "model",
    [
        SCALED,
        GridSearchCV(SCALED, {"heard__C": [1, 2]}, cv=2),
        GridSearchCV(SCALED, {"heard__C": [1, 2]}, cv=2, scoring=sk.make_scorer(weighed_accuracy)),
        CalibratedClassifierCV(SCALED, cv=2),
        make_pipeline(StandardScaler(), AdaBoostClassifier(Heard(), n_estimators=2)),
    ],
    ids=["pipeline", "search", "scored search", "calibrated", "boosted"],
)
def test_weights_reach_the_inside_of_a_learner(model, groups):
    Heard.calls.clear()
    result = assess(model, X, Y, weights=WEIGHTS, groups=groups, cv=2, n_jobs=1)
    assert (
        Heard.calls
        and all(Heard.calls)
        and "learner_warned" not in [note.code for note in result.notes]
    )


@pytest.mark.parametrize("name", ["svm", "logistic", "forest:n_estimators=5"])
def test_a_named_learner_fits_a_weighted_quantity(name):
    y = 10.0 * Y + X["b"] / 100  # The weights pull a prediction towards 0.
    plain, weighted = (
        assess(name, X[["b"]].round(), y, weights=w, cv=2).predictions["prediction"].mean()
        for w in (None, np.where(Y, 20, 1))
    )
    assert weighted > plain + 3


def test_a_subgroup_of_a_test_set_is_a_test_set_of_its_own():
    asked = {"metric": ["sensitivity", "auc", "brier"], "test_set": True}
    result = interval(Y, RISK, by=LEVEL, **asked)
    assert list(result.to_dict()["by"]) == ["north", "south", "west"]
    for level, part in result.by.items():
        alone = interval(Y[level == LEVEL], RISK[level == LEVEL], **asked).metrics
        assert part.rows == np.sum(level == LEVEL)
        for name, metric in part.metrics.items():
            assert metric.estimate == pytest.approx(alone[name].estimate)
            assert metric.baseline == pytest.approx(alone[name].baseline)
            assert metric.interval == pytest.approx(alone[name].interval, abs=0.004)


def test_differences_of_subgroups_allow_for_their_number():
    def half(by):
        gap = interval(Y, RISK, by=by, test_set=True, metric="brier").by["south"].differences
        return np.ptp(gap["brier"].interval) / 2

    more = np.where(LEVEL == "west", np.arange(600) % 4, LEVEL)
    assert half(more) / half(LEVEL) == pytest.approx(2.576 / 2.241, 0.02)


def test_a_subgroup_gets_only_what_its_rows_support():
    by = pd.Series(np.where(Y & (X["b"] > 1), "ill", "rest")).mask(np.arange(600) < 3)
    parts = assess(MODEL, X, Y, by=by, metric=["auc", "sensitivity"], quick=True).by
    assert list(parts["ill"].metrics) == ["sensitivity", "error"]
    assert parts["(missing)"].metrics["error"].interval == (-np.inf, np.inf)
    assert parts["(missing)"].differences["error"].interval == (-np.inf, np.inf)


def test_a_subgroup_counts_its_tested_rows():
    by = np.where(np.arange(600) < 330, "early", "late")
    result = assess(MODEL, X, Y, time="rows", by=by)
    assert [part.rows for part in result.by.values()] == [30, 270]
    assert result.data.reference == "late"


def test_a_winners_subgroups_are_corrected_too():
    noise = {str(at): np.random.default_rng(at).random(600) for at in range(30)}
    parts = interval(Y, noise, by=LEVEL, metric="auc").by.values()
    assert sum(part.metrics["auc"].optimism * part.rows for part in parts) / 600 > 0.03


def test_a_winners_other_metrics_are_its_own_less_its_luck():
    found = interval(
        Y, {"timid": RISK / 3, "plain": RISK**1.01 + RNG.random(600) / 1e3}, metric=["auc", "ppv"]
    )
    ppv = found.metrics["ppv"]
    assert ppv.estimate == pytest.approx(ppv.naive.estimate, abs=0.01)
    noise = {str(at): np.random.default_rng(at).random(600) for at in range(50)}
    picked = interval(Y, noise, metric=["auc", "balanced_accuracy"]).metrics["balanced_accuracy"]
    assert abs(picked.estimate - 0.5) < picked.optimism


@pytest.mark.parametrize("metric", ["jaccard", sk.jaccard_score, sk.make_scorer(sk.jaccard_score)])
@pytest.mark.parametrize("labels", [[1, 2], [2, 1], ["no", "yes"], ["well", "ill"]])
def test_a_scorer_is_of_the_positive_class(metric, labels):
    y, said = np.array(labels)[Y], np.array(labels)[1 * (RISK > 0.5)]
    found = interval(y, said, metric=metric, positive=labels[1]).answer.lead
    assert found.estimate == pytest.approx(sk.jaccard_score(Y, RISK > 0.5))


def test_a_ranking_has_the_differences_of_every_metric():
    rivals = {"good": RISK, "worse": (RISK + RNG.random(600)) / 2}
    result = interval(Y, rivals, metric=["auc", "brier"])
    gap = result.differences["worse"]["brier"]
    own = {name: sk.brier_score_loss(Y, risk) for name, risk in rivals.items()}
    assert gap.difference == pytest.approx(own["worse"] - own["good"])
    led = interval(Y, rivals, metric="brier").places[1]
    assert gap.interval == pytest.approx((led.difference_low, led.difference_high))


def test_a_requirement_is_on_the_whole_interval():
    low, high = interval(Y, RISK).metrics["auc"].interval
    for text, is_met in [
        (f"auc>{low - 0.001}", True),
        (f"roc_auc > {low + 0.001}", False),
        (f"AUC<={100 * high + 0.1}%", True),
        ("neg_log_loss>-0.9", True),
        ("recall:1>0.9", False),
    ]:
        result = interval(Y, RISK, require=text)
        assert result.passed == is_met and next(iter(result.metrics)) == "error", text
    assert not interval([0.8, 0.7, 0.9], metric="auc", require="auc>0.75").passed


def test_all_of_it_is_stored_and_in_the_paragraph(tmp_path):
    gaps = X.assign(b=X["b"].mask(X["b"] > 2), place=LEVEL)
    result = compare(
        {"one": "logistic", "other": "tree"},
        gaps,
        Y,
        **{"weights": WEIGHTS, "by": "place", "threshold": 0.1, "cost": "fn=9,fp=1"},
        metric="brier",
        require="auc>0.5",
        quick=True,
    )
    assert "place" in result.data.features
    copy = pickle.loads(pickle.dumps(result))
    assert copy.to_dict() == result.to_dict() and copy.predictions.equals(result.predictions)
    read = Assessment.from_dict(result.to_dict())
    assert read.by.keys() == result.by.keys() and read.passed and read.predictions is None
    words = methods_paragraph(result)
    for part in ("at least 0.1", "9 for predicting '0'", "weighted", "the median", "3 subgroups"):
        assert part in words
    assert all(
        part in words for part in ("AUC, 0.", "calibration slope, ", "calibration intercept")
    )
    result.to_html(tmp_path / "page.html")


def test_the_bands_hold_the_true_curves():
    held = []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        risk = rng.random(500)
        curves = interval(rng.random(500) < risk**2, risk, test_set=True).answer.details
        smooth, decisions = curves["smooth_calibration"], curves["decision_curve"]
        at = np.searchsorted(smooth["x"], 0.6)
        benefit = (1 - 0.3**3) / 3 / 0.7 - 0.3
        held.append(
            [
                smooth["low"][at] < smooth["x"][at] ** 2 < smooth["high"][at],
                decisions["low"][29] < benefit < decisions["high"][29],
                smooth["high"][at] < smooth["x"][at],
            ]
        )
    assert np.mean(held, axis=0).min() > 0.85


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: assess(MODEL, X, Y, threshold=20), "0.2 for 20%"),
        (lambda: assess(SVC(), X, Y, threshold=0.2), "SVC gives none"),
        (lambda: assess(MODEL, X, np.array(["a", "b"])[Y], threshold=0.2), "positive='a'"),
        (lambda: interval(Y, 1 * (RISK > 0.5), threshold=0.2), "these are labels"),
        (lambda: interval(Y, RISK, threshold=np.nan), "threshold must be"),
        (lambda: interval(Y, RISK, metric="sensitivity_at_specificity:90"), "as a fraction"),
        (lambda: interval(Y * RISK, RISK, metric="mape"), "divides by the truth"),
        (lambda: interval(Y, {"a": RISK, "b": RISK}, metric="calibration_slope"), "cannot rank"),
        (
            lambda: assess(KNeighborsClassifier(), X, Y, weights=WEIGHTS),
            "^KNeighborsClassifier can",
        ),
        (lambda: assess(MODEL, X, Y, weights=-WEIGHTS), "600 weights are .*negative"),
        (lambda: assess(MODEL, X, Y, weights=0 * WEIGHTS), "every weight is 0"),
        (lambda: assess(MODEL, X, Y, weights=Y), "class '0' has a weight of 0"),
        (lambda: interval(Y + 1, Y + 1, metric="jaccard"), "positive=2"),
        (lambda: assess(MODEL, X, Y, weights="w"), "or a column of X"),
        (lambda: assess(MODEL, X, Y, weights=WEIGHTS, method="guaranteed_folds"), "all rows alike"),
        (lambda: assess(MODEL, X, Y, by="a"), "600 subgroups"),
        (lambda: assess(MODEL, X, Y, require="auc"), "in quotes"),
        (lambda: assess(MODEL, X, Y, require="error<20"), "tests nothing"),
        (lambda: assess(MODEL, X, Y, require="aux>0.5"), "Unknown metric"),
        (lambda: interval([0.8, 0.7], weights=[1, 2]), "weights needs each row"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
