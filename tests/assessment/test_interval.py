import json
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import expit, softmax
from sklearn import metrics as sk
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ShuffleSplit, cross_validate

from foldwise import InputError, interval

RNG = np.random.default_rng(0)
Y = RNG.integers(2, size=300)
SCORE = 2 * Y - 1 + RNG.normal(0, 1.2, 300)
RISK, GUESS = expit(SCORE), 1 * (SCORE > 0)
WORDS = np.array(["no", "yes"])
THREE = RNG.integers(3, size=300)
SHARES = softmax(np.eye(3)[THREE] + RNG.normal(size=(300, 3)), axis=1)
AMOUNT = SCORE + RNG.normal(size=300)


def width(result):
    return np.ptp(next(iter(result.metrics.values())).interval)


@pytest.mark.parametrize(
    ("y", "said", "metric", "expected"),
    [
        (Y, GUESS, None, sk.zero_one_loss(Y, GUESS)),
        (Y.astype(str), GUESS, None, sk.zero_one_loss(Y, GUESS)),
        (Y == 1, GUESS, "f1", sk.f1_score(Y, GUESS)),
        (WORDS[Y].tolist(), WORDS[GUESS].tolist(), "recall", sk.recall_score(Y, GUESS)),
        (Y, RISK, "log_loss", sk.log_loss(Y, RISK)),
        (WORDS[Y], RISK, "average_precision", sk.average_precision_score(Y, RISK)),
        (Y, np.c_[1 - RISK, RISK], "brier", sk.brier_score_loss(Y, RISK)),
        (WORDS[Y], pd.DataFrame({"yes": RISK, "no": 1 - RISK}), None, np.mean(Y != GUESS)),
        (Y, SCORE, None, sk.roc_auc_score(Y, SCORE)),
        (Y, SCORE.round().astype(int), "auc", sk.roc_auc_score(Y, SCORE.round())),
        (THREE, SHARES, "auc", sk.roc_auc_score(THREE, SHARES, multi_class="ovr")),
        (THREE, SHARES.argmax(1), None, sk.zero_one_loss(THREE, SHARES.argmax(1))),
        (THREE, SHARES @ [0, 1, 2], None, sk.mean_absolute_error(THREE, SHARES @ [0, 1, 2])),
        (AMOUNT[:, None], SCORE[:, None], "r2", sk.r2_score(AMOUNT, SCORE)),
    ],
)
def test_every_kind_of_prediction_gives_scikit_learns_value(y, said, metric, expected):
    found = next(iter(interval(y, said, metric=metric).metrics.values()))
    assert found.estimate == pytest.approx(expected)
    assert found.interval[0] < expected < found.interval[1]


def test_one_run_has_twice_the_variance_of_a_test_set():
    y = RNG.normal(size=20_000)
    naive, tail = 2 * 1.96 * stats.sem(np.abs(y)), (np.abs(y).max() - np.abs(y).mean()) / len(y)
    assert width(interval(y, 0 * y, metric="mae")) == pytest.approx(2**0.5 * naive + tail, 0.002)
    assert width(interval(y, 0 * y, metric="mae", test_set=True)) == pytest.approx(
        naive + tail, 0.002
    )


@given(st.integers(0, 40), st.sampled_from([0.8, 0.95]))
def test_a_test_sets_proportions_get_the_exact_interval(missed, level):
    y = np.repeat([1, 0], [40, 60])
    said = y * (np.arange(100) >= missed)
    found = interval(y, said, metric=["error", "sensitivity"], test_set=True, level=level).metrics
    for name, hits, trials in (("error", missed, 100), ("sensitivity", 40 - missed, 40)):
        exact = stats.binomtest(hits, trials).proportion_ci(level)
        assert found[name].interval == pytest.approx(tuple(exact), abs=1e-9)


def test_copies_of_a_row_count_once_as_a_group_or_as_neighbours():
    y, said = AMOUNT.repeat(10), SCORE.repeat(10)
    once = width(interval(AMOUNT, SCORE))
    assert width(interval(y, said, metric="mae", independent=True)) < once / 3
    assert width(interval(y, said, groups=np.arange(3000) // 10)) == pytest.approx(once, rel=0.02)
    mixed = RNG.permutation(3000)
    timed = width(interval(y[mixed], said[mixed], time=mixed))
    assert timed == pytest.approx(width(interval(y, said, time="rows"))) and timed > once / 2
    assert width(interval(y, said)) == pytest.approx(timed)


def test_rows_with_no_truth_are_left_out():
    result = interval([None, *WORDS[Y]], [np.nan, *RISK])
    assert result.interval == interval(Y, RISK).interval and "1 row" in result.warnings[0]


@pytest.mark.needs(modules=["polars"])
def test_polars_columns_and_frames_are_taken():
    import polars as pl

    frame = pl.DataFrame({"y": WORDS[Y], "good": RISK, "bad": RISK[::-1]})
    assert interval(frame["y"], frame["good"]).interval == interval(Y, RISK).interval
    assert interval(frame["y"], frame.drop("y")).tied == ["good"]


def test_fold_scores_of_no_known_kind_get_the_corrected_t_and_no_credit_for_repeats():
    scores = np.array([8, 7, 9, 7.5, 8.5])
    half = stats.t.ppf(0.975, 4) * np.sqrt((1 / 5 + 1 / 4) * scores.var(ddof=1))
    result = interval({"fit_time": scores, "test_score": scores})
    assert result.metrics["score"].interval == pytest.approx((8 - half, 8 + half))
    assert result.interval == interval(scores).interval
    half = stats.t.ppf(0.975, 4) * np.sqrt(2 / 5 * scores.repeat(6).var(ddof=1))
    assert width(interval(scores.repeat(6), folds=5)) == pytest.approx(2 * half)


def test_folds_that_agree_are_no_surer_than_their_rows():
    exact = stats.binomtest(364, 395).proportion_ci(method="wilson")
    scores = np.array([73 / 79, 73 / 79, 73 / 79, 73 / 79, 72 / 79])
    for metric in (None, "accuracy"):
        # The folds' size is read as 78 or 79 rows.
        assert interval(scores, metric=metric).interval == pytest.approx(tuple(exact), abs=5e-4)


def test_fold_scores_stay_in_their_metrics_range():
    low, high = interval([0.1, 0.2, 0.15, 9.0, 0.12], metric="mse").interval
    assert 0 < low < 1.914 < high and low * high == pytest.approx(1.914**2)
    assert interval([0.99, 0.991, 0.6, 0.98, 0.97], metric="r2").interval[1] < 1


def test_cross_validate_names_the_metrics_and_the_size_of_a_split():
    cv, scoring = ShuffleSplit(8, test_size=0.25, random_state=0), ["neg_log_loss", "roc_auc"]
    scores = cross_validate(
        LogisticRegression(), SCORE[:, None], Y, cv=cv, scoring=scoring, return_indices=True
    )
    found = interval(scores).metrics
    assert found["log_loss"].estimate == pytest.approx(-scores["test_neg_log_loss"].mean())
    assert found["neg_log_loss"].estimate == -found["log_loss"].estimate
    assert found["auc"].interval == interval(scores["test_roc_auc"], metric="auc", folds=4).interval
    assert list(interval(scores, metric="auc").metrics) == ["auc", "roc_auc"]


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        ((Y, RISK), "unstable or still learning fast"),
        ((AMOUNT, {"<b>$x^$": SCORE, "b": -SCORE}), "Corrected for having been picked"),
        (([0.7, 0.8, 0.75],), "cannot show an unstable learner"),
    ],
)
def test_every_result_prints_stores_and_writes_a_page(arguments, limit, tmp_path):
    result = pickle.loads(pickle.dumps(interval(*arguments)))
    json.dumps(result.to_dict(), allow_nan=False)
    result.to_html(tmp_path / "page.html")
    for shown in (str(result), result._repr_html_(), (tmp_path / "page.html").read_text()):
        assert limit in " ".join(shown.split())
    assert "<b>" not in shown + result._repr_html_()


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((Y, RISK[:-1]), {}, "each of the 299 rows of the predictions"),
        ((Y, {"a": RISK, "b": RISK[1:]}), {}, "'a' has 300 and 'b' has 299"),
        ((Y, [*RISK[:-1], np.inf]), {}, r"1 value is missing or not finite \(row 299\)"),
        ((WORDS[Y], [None, *WORDS[GUESS][1:]]), {}, "missing or not finite"),
        ((THREE, {"m": np.where(SHARES > 0.9, np.nan, SHARES)}), {}, "'m'.*missing"),
        ((WORDS[Y], np.array(["no", "yep"])[GUESS]), {}, "'yep', never occur in the truth"),
        ((WORDS[Y], GUESS), {}, "never occur in the truth"),
        ((Y, GUESS + 1), {}, "'2', never occur"),
        ((Y, GUESS), {"metric": "auc"}, "needs scores, and these are labels"),
        ((Y, SCORE), {"metric": "brier"}, "needs probabilities, and these are scores"),
        ((Y, SHARES), {}, "3 columns for 2 classes"),
        ((THREE, RISK), {"metric": "auc"}, "cannot serve 3 classes"),
        ((AMOUNT, WORDS[Y]), {}, "must be numbers"),
        ((AMOUNT, RISK), {"metric": "auc"}, "continuous"),
        ((0 * Y, RISK), {}, "single class"),
        (([], []), {}, "0 rows"),
        ((Y, 0.5), {}, "one label or number for each row"),
        ((Y, {}), {}, "0 candidates"),
        ((Y, RISK), {"groups": Y[1:]}, "groups must have one value"),
        ((Y, RISK), {"level": 95}, "The level"),
        ((Y,), {}, "give the predictions too"),
        (([0.5],), {}, "at least two"),
        (([0.5, np.nan, 0.6],), {}, "not finite in 1 fold"),
        (([80, 90],), {"metric": "auc"}, "from 0 to 1"),
        (([0.8, 0.9],), {"groups": [1, 2]}, "each row's truth"),
        (({"mean_test_score": [0.8, 0.9]},), {}, "foldwise.compare"),
    ],
)
def test_bad_input_is_refused(arguments, options, message):
    with pytest.raises(InputError, match=message):
        interval(*arguments, **options)
