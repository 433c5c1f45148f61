"""The less usual forms of each argument."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

from foldwise import InputError, assess, compare, interval, plan
from foldwise.cli.main import main
from tests.assessment.test_interval import AMOUNT, GUESS, RISK, SHARES, THREE, Y

QUICK = {"quick": True, "n_jobs": 1, "method": "repeated"}
X = pd.DataFrame(SHARES[:, :2], columns=["a", "b"])


def test_an_svms_scores_for_pairs_are_not_taken_for_the_classes():
    pairs, rest = (
        assess(SVC(decision_function_shape=shape), X, THREE, metric="auc", **QUICK).metrics
        for shape in ("ovo", "ovr")
    )
    assert pairs == rest


def test_the_metric_settles_the_task_where_numbers_could_be_either(tmp_path, capsys):
    assert assess("tree", X, THREE, metric="mae", **QUICK).to_dict()["task"] == "regression"
    with pytest.raises(InputError, match="auc is for classes"):
        assess("tree", X, AMOUNT, metric="auc", **QUICK)
    X.assign(grade=THREE).to_csv(path := tmp_path / "grades.csv", index=False)
    assert main(["assess", str(path), "--metric", "rmse", "--quick", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["task"] == "regression"
    assert "taken as a quantity" in " ".join(repr(interval(THREE, SHARES[:, 1])).split())


def test_groups_may_name_a_column():
    groups = np.arange(300) // 3
    named = assess(GaussianNB(), X.assign(id=groups), THREE, groups="id", **QUICK)
    assert named.to_dict() == assess(GaussianNB(), X, THREE, groups=groups, **QUICK).to_dict()
    with pytest.raises(InputError, match="'di': give a value for each row, or a column of X"):
        assess(GaussianNB(), X, THREE, groups="di")


@pytest.mark.parametrize("name", ["f1_micro", "recall_weighted", "f1_weighted"])
def test_other_means_over_classes_equal_scikit_learns(name):
    kind, average = name.split("_")
    expected = getattr(sk, f"{kind}_score")(THREE, SHARES.argmax(axis=1), average=average)
    assert interval(THREE, SHARES, metric=name).metrics[name].estimate == pytest.approx(expected)


def test_a_lone_candidate_was_not_picked():
    assert "picked" not in repr(compare({"a": GaussianNB()}, X, THREE, **QUICK))


def test_fold_scores_may_be_of_any_scorer_and_may_be_repeats():
    scores = {"test_r2": RISK[:15], "test_neg_max_error": -RISK[:15]}
    result = interval(scores, metric="neg_max_error", folds=5)
    assert result.metrics["neg_max_error"].estimate == pytest.approx(-RISK[:15].mean())


def test_a_file_may_have_other_models_scores_and_true_for_1(tmp_path, capsys):
    path, leaf = tmp_path / "oof.csv", np.round(RISK, 1) + 0.01
    columns = {"y": Y, "said": np.where(GUESS, "TRUE", "FALSE"), "test_roc_auc": RISK}
    pd.DataFrame(columns | {"tree": leaf}).to_csv(path, index=False)

    def run(flags):
        assert main(["interval", str(path), "--json", *flags.split()]) == 0
        return json.loads(capsys.readouterr().out)

    result = run("--truth y --prediction said")
    assert (result["error"], result["alerts"]) == (pytest.approx(np.mean(Y != GUESS)), [])
    assert run("--scores test_roc_auc --folds 10")["metric"] == "auc"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: interval(Y, RISK, level=1 - 1e-16), "too near 1"),
        (lambda: plan(0.03, error=0.1, level=1 - 1e-16), "too near 1"),
        (lambda: interval(Y, RISK, metric=lambda model, X, y: 1), "must take the truth"),
        (lambda: assess([GaussianNB(), SVC()], X, Y), "This list is not .*foldwise.compare"),
    ],
)
def test_the_refusal_names_the_cure(call, message):
    with pytest.raises(InputError, match=message):
        call()
