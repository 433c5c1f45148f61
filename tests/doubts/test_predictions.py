"""Predictions as people save them give the value that was meant, or a question."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

from foldwise import interval
from foldwise.cli.main import main
from tests.assessment.test_interval import AMOUNT, GUESS, RISK, SCORE, SHARES, THREE, WORDS, Y
from tests.doubts.helpers import asks, codes, lead

AUC, ACCURACY = sk.roc_auc_score(Y, RISK), np.mean(Y == GUESS)
LEVELS, ARMS = np.array(["low", "mid", "high"]), np.array(["Control", "Case"])
FOLD = np.arange(300) % 5


@pytest.fixture
def run(tmp_path, capsys):
    def run(flags, **columns):
        pd.DataFrame(columns).to_csv(tmp_path / "given.csv", index=False)
        status = main(["interval", str(tmp_path / "given.csv"), "--json", *flags.split()])
        out, error = capsys.readouterr()
        return next(iter(json.loads(out)["metrics"].values())) if status == 0 else error

    return run


@pytest.mark.parametrize("form", ["{}", "probability of {}", ".pred_{}", "p({})", "{}_score"])
def test_columns_are_matched_to_classes_by_their_names(form):
    said = pd.DataFrame(SHARES, columns=[form.format(level) for level in LEVELS])
    assert interval(LEVELS[THREE], said).error == pytest.approx(np.mean(SHARES.argmax(1) != THREE))


@pytest.mark.parametrize(
    ("y", "said", "options", "expected"),
    [
        (ARMS[Y], pd.Series(RISK, name="Case"), {"metric": "auc"}, AUC),
        (ARMS[Y], pd.Series(1 - RISK, name="Control"), {"metric": "auc"}, AUC),
        (ARMS[Y], RISK, {"metric": "auc"}, AUC),
        (np.array(["b", "a"])[Y], RISK, {"metric": "auc", "positive": "a"}, AUC),
        (WORDS[Y], RISK, {"metric": "recall", "positive": "no"}, 1 - GUESS[Y == 0].mean()),
        (Y, 100 * RISK, {"metric": "accuracy"}, ACCURACY),
        (Y, np.ceil(100 * RISK).astype(int), {"metric": "accuracy"}, ACCURACY),
        (Y, 1.2 * RISK - 0.1, {"metric": "accuracy"}, ACCURACY),
        (WORDS[Y], np.array(["NO", "Yes"])[GUESS], {"metric": "accuracy"}, ACCURACY),
        (Y, 1.0 * GUESS, {"metric": "auc"}, sk.roc_auc_score(Y, GUESS)),
    ],
)
def test_one_column_is_read_as_it_was_meant(y, said, options, expected):
    assert lead(interval(y, said, **options)).estimate == pytest.approx(expected)


@pytest.mark.parametrize(
    ("y", "said", "options", "code"),
    [
        (np.array(["b", "a"])[Y], RISK, {}, "scored_class"),
        (Y, 1 - RISK, {}, "scored_class"),
        (Y, np.maximum(RISK, 1 - RISK), {}, "confidence"),
        (Y, 1 - RISK, {"positive": 1}, "scored_class"),
        (Y, SCORE + 100, {"metric": "error"}, "unknown_cut"),
        (Y, np.c_[RISK, 1 - RISK], {}, "swapped_classes"),
        (THREE, SHARES[:, [2, 0, 1]], {}, "swapped_classes"),
        (Y, 1 - GUESS, {}, "swapped_classes"),
        (Y, np.c_[RISK, RISK**2], {}, "two_models"),
        (WORDS[Y], GUESS, {}, "other_labels"),
    ],
)
def test_two_readings_with_different_answers_are_asked_about(y, said, options, code):
    with asks(code):
        interval(y, said, **options)


def test_predictions_with_no_signal_get_a_plain_answer():
    rng = np.random.default_rng(0)
    for _ in range(20):
        assert codes(interval(Y, rng.permutation(GUESS), metric="error")) == []
        assert codes(interval(Y, rng.permutation(RISK))) == []


def test_a_class_that_the_test_set_lacks_counts_as_wrong():
    said = np.where(np.arange(300) < 9, "owl", LEVELS[THREE])
    result = interval(LEVELS[THREE], said, test_set=True)
    assert (result.error, codes(result)) == (pytest.approx(0.03), ["other_labels"])


def test_predictions_that_equal_the_truth_are_an_alert():
    assert codes(interval(AMOUNT, AMOUNT)) == ["perfect"]


def test_single_precision_keeps_scikit_learns_log_loss(recwarn):
    risk = np.where(np.arange(300) == Y.argmax(), 0, RISK).astype(np.float32)
    found = lead(interval(Y, risk, metric="log_loss"))
    assert found.estimate == pytest.approx(sk.log_loss(Y, risk), rel=1e-5) and not recwarn


@pytest.mark.parametrize(("shuffled", "mark"), [(False, "x"), (True, "repeat"), (True, "seed")])
def test_stacked_repeats_count_each_case_once(run, shuffled, mark):
    rows = np.random.default_rng(0).permutation(1500) if shuffled else np.arange(1500)
    columns = {"y": np.tile(Y, 5), "p": np.tile(RISK, 5), mark: np.arange(1500) // 300}
    found = run("--truth y --prediction p --metric auc", **{k: v[rows] for k, v in columns.items()})
    once = lead(interval(Y, RISK, metric="auc")).interval
    assert found["interval"] == pytest.approx(once, abs=0.002)  # Groups get a little more room.


def test_scores_of_different_folds_are_not_ranked_against_each_other(run):
    found = run("--truth y --prediction s --metric auc", y=Y, s=SCORE + 3 * FOLD, fold=FOLD)
    assert found["estimate"] == pytest.approx(AUC, abs=0.01)


@pytest.mark.parametrize("labels", [{}, {"Fold": [*"01234", "Mean", "Std"]}])
def test_a_summary_under_the_folds_is_left_out(run, labels):
    scores = [0.85, 0.9, 0.88, 0.86, 0.89]
    found = run("--scores AUC", **labels, AUC=[*scores, 0.876, 0.0185])
    assert found["interval"] == pytest.approx(interval(scores).interval)


def test_any_words_under_numbered_folds_are_a_summary(run):
    scores = [0.85, 0.9, 0.88, 0.86, 0.89]
    found = run("--scores AUC", k=[*"12345", "CV spread", "best"], AUC=[*scores, 0.0004, 0.9])
    assert found["interval"] == pytest.approx(interval(scores).interval)


def test_many_scores_may_be_repeats():
    with asks("repeated_scores", "folds=15"):
        interval(RISK[:15])
    assert codes(interval(RISK[:15], folds=5)) == []
