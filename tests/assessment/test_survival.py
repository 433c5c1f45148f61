"""Times to an event through assess, compare and interval."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, LeaveOneOut, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import foldwise
from foldwise import CVTreeSurvival, InputError
from foldwise.errors import Doubt
from foldwise.metrics.censoring import followed

SKSURV = pytest.mark.needs(modules=["sksurv"])


def draw(rows=240, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows, 2)), columns=["a", "b"])
    risk = X["a"].to_numpy() + np.sign(X["b"].to_numpy()) / 2
    event, censoring = rng.exponential(np.exp(-risk)), rng.exponential(2, rows)
    return X, followed(event < censoring, np.minimum(event, censoring)), risk


X, Y, RISK = draw()
CHANCE = -np.expm1(-np.exp(RISK))


def assess(learner="tree", X=X, y=Y, **options):
    return foldwise.assess(learner, X, y, quick=True, n_jobs=1, **options)


@pytest.fixture(scope="module")
def result():
    return assess(at=1)


def test_the_c_index_leads_and_covers_that_of_the_final_tree(result):
    assert list(result.metrics) == [
        "c_index",
        "auc",
        "brier",
        "calibration_slope",
        "calibration_intercept",
    ]
    low, high = result.metrics["c_index"].interval
    assert 0.5 < low < CVTreeSurvival().fit(X, Y).score(*draw(20_000, 1)[:2]) < high
    assert result.metrics["c_index"].baseline == 0.5
    assert (result.data.task, result.data.events) == ("survival", Y["event"].sum())


def test_every_form_of_the_target_gives_one_answer(result):
    died, days = Y["event"], Y["time"]
    for X_given, y, options in (
        (X, pd.DataFrame({"days": days, "died": 1 * died}), {}),
        (X, np.where(died, "dead", "alive"), {"follow_up": days}),
        (X.assign(days=days), 1 + died, {"follow_up": "days", "positive": 2}),
    ):
        assert assess("tree", X_given, y, at=1, **options).metrics == result.metrics


@pytest.mark.parametrize(
    "y",
    [pd.Series(1 + Y["event"]), *(pd.Series(Y["event"], name=x) for x in ("censored", "alive"))],
)
def test_a_code_that_could_mean_either_is_asked_about(y):
    with pytest.raises(Doubt) as raised:
        assess(y=y, follow_up=Y["time"])
    assert raised.value.code == "positive_class"


def test_a_result_survives_json_and_pickling_and_has_a_page(result, tmp_path):
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
    assert str(type(result).from_dict(result.to_dict())) == str(result)
    result.to_html(tmp_path / "page.html")
    assert "Kaplan–Meier curves" in (tmp_path / "page.html").read_text()


def test_the_held_out_table_gives_the_same_estimates_and_no_chances_for_another_time(result):
    again = foldwise.interval(result.predictions)
    assert {name: metric.estimate for name, metric in again.metrics.items()} == pytest.approx(
        {name: metric.cv for name, metric in result.metrics.items()}
    )
    assert list(foldwise.interval(result.predictions, at=2).metrics) == ["c_index", "auc"]
    of_a_root = result.predictions.assign(prediction=1.0)
    assert list(foldwise.interval(of_a_root, at=2).metrics) == ["c_index", "auc"]


def test_groups_weights_and_subgroups_apply():
    copied = np.arange(240).repeat(2)
    options = {"groups": copied, "weights": 1 + copied % 2, "by": X["b"].to_numpy()[copied] > 0}
    found = assess("tree", X.iloc[copied], Y[copied], **options)
    table = found.predictions
    assert (table.groupby(["repeat", "group"])["fold"].nunique() == 1).all()
    assert found.data.effective_rows == pytest.approx(432)
    assert all(0.55 < part.metrics["c_index"].estimate < 0.8 for part in found.by.values())


@pytest.mark.parametrize(
    "options",
    [
        {"cv": StratifiedKFold(4)},
        {"groups": np.arange(240) % 4},
        {"time": "rows", "horizon": 5},
        {"method": "nested"},
        {"all_intervals": True},
    ],
    ids=lambda options: next(iter(options)),
)
def test_every_design_serves_times(options):
    found = assess(at=1, metric=["uno_c", "brier"], **options)
    assert 0.55 < found.metrics["uno_c"].estimate < 0.8 and found.metrics["brier"].estimate < 0.27


def test_a_winner_among_useless_risks_is_corrected():
    risks = pd.DataFrame(np.random.default_rng(0).normal(size=(240, 40)))
    metric = foldwise.interval(Y, risks).metrics["c_index"]
    assert metric.naive.estimate > metric.estimate + 0.02
    assert metric.interval[0] < 0.5 < metric.interval[1]


def test_a_column_of_survival_is_read_by_its_name_or_else_asked_about():
    named = foldwise.interval(Y, pd.Series(1 - CHANCE, name="surv_1y"), at=1)
    for name, metric in foldwise.interval(Y, CHANCE, at=1).metrics.items():
        assert named.metrics[name].interval == pytest.approx(metric.interval)
    with pytest.raises(Doubt) as raised:
        foldwise.interval(Y, 1 - CHANCE)
    assert raised.value.code == "reversed_risks"
    assert foldwise.interval(Y, pd.Series(-RISK, name="risk")).error < 0.3


def test_a_models_name_does_not_reverse_its_risks():
    found = foldwise.interval(Y, {"cox": RISK, "survival_forest": RISK, "survival": -RISK})
    assert found.table["estimate"].nunique() == 1
    assert [note.code for note in found.notes] == ["reversed_risks"]


def test_a_table_that_is_sorted_by_its_times_is_no_series():
    for order in (np.argsort(Y["time"]), np.argsort(Y)):
        assert assess("tree", X.to_numpy()[order], Y[order]).procedure.method == "repeated"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"y": followed(Y["event"], Y["time"] - 0.1)}, "negative"),
        ({"y": followed(Y["event"], np.where(RISK > 2, np.nan, Y["time"]))}, "missing"),
        ({"y": followed(False, Y["time"])}, "no row has an event"),
        ({"weights": 1.0 * ~Y["event"]}, "no row has an event"),
        ({"y": np.c_[Y["time"], np.arange(240) % 3]}, "competing risks"),
        ({"y": np.c_[Y["time"] / 2, Y["time"], Y["event"]]}, "delayed entry"),
        ({"X": X.assign(tstart=Y["time"] / 2)}, "delayed entry"),
        ({"X": X.assign(relapse=np.minimum(Y["time"], np.exp(X["a"])))}, "equals the follow-up"),
        (
            {"X": X.assign(**{"S.start": np.where(RISK > 1, np.nan, Y["time"] / 2)})},
            "delayed entry",
        ),
        ({"X": X.assign(logged=np.log(Y["time"]))}, "gives away"),
        ({"metric": "brier"}, "at="),
        ({"metric": "f1"}, "not for the time to an event"),
        ({"at": 1000}, "outside the data"),
        ({"learner": "logistic"}, "censored"),
        ({"cv": list(LeaveOneOut().split(X))[:20]}, "larger folds"),
        ({"y": Y["event"], "metric": "c_index"}, "follow_up"),
        ({"y": Y["event"], "at": 1}, "follow_up"),
        ({"y": Y["event"], "learner": CVTreeSurvival()}, "follow-up"),
    ],
)
def test_what_cannot_be_answered_is_refused_by_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        assess(**options)


@SKSURV
def test_cox_beats_the_tree_on_proportional_hazards_and_is_calibrated():
    labelled = X.assign(b=np.where(X["b"] > 0, "high", "low"))
    found = foldwise.compare({"tree": "tree", "cox": "cox"}, labelled, Y, at=1, quick=True)
    assert found.winner == "cox"
    for name, ideal in (("calibration_slope", 1), ("calibration_intercept", 0)):
        assert found.metrics[name].interval[0] < ideal < found.metrics[name].interval[1]


@SKSURV
def test_any_estimator_of_scikit_survival_is_a_learner_also_one_that_predicts_times():
    from sksurv import ensemble, linear_model, svm

    cox = make_pipeline(StandardScaler(), linear_model.CoxPHSurvivalAnalysis())
    search = GridSearchCV(cox, {"coxphsurvivalanalysis__alpha": [0, 1]}, cv=2)
    for learner, metrics in (
        (search, 5),
        (ensemble.RandomSurvivalForest(5, min_samples_leaf=15), 5),
        (svm.FastSurvivalSVM(rank_ratio=0, fit_intercept=True), 2),
    ):
        found = assess(learner, at=1)
        assert len(found.metrics) == metrics and found.metrics["c_index"].estimate > 0.65
