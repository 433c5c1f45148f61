"""The positive class, costs, and a user's own function."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics as sk
from sklearn.linear_model import LogisticRegression

from foldwise import compare, interval
from foldwise.data.positive import positive_class
from tests.assessment.test_interval import AMOUNT, SCORE
from tests.doubts.helpers import asks, assess, codes, lead

RNG = np.random.default_rng(0)
X = RNG.normal(size=(1000, 2))
RISK = expit(1.5 * X[:, 0] - 2)
Y = 1 * (RNG.random(1000) < RISK)


def cost_of(said):
    return np.mean(5 * (said < Y) + (said > Y))


@pytest.mark.parametrize(
    ("labels", "asked", "expected"),
    [
        ([0, 1], None, 1),
        ([-1, 1], None, 1),
        ([False, True], None, 1),
        (["No", "Yes"], None, 1),
        (["abnormal", "normal"], None, 0),
        (["churn", "not churn"], None, 0),
        ([1, 2], None, None),
        (["cat", "dog"], None, None),
        ([2, 4], "4", 1),
        ([0, 1], "FALSE", 0),
    ],
)
def test_only_labels_that_mark_a_class_settle_the_positive_one(labels, asked, expected):
    assert positive_class(labels, asked) == expected


@pytest.mark.parametrize(
    "call",
    [
        lambda **options: assess(LogisticRegression(), X, Y + 1, **options),
        lambda **options: compare({"a": LogisticRegression()}, X, Y + 1, quick=True, **options),
        lambda **options: interval(Y + 1, 1 + (RISK > 0.5), **options),
    ],
)
def test_every_call_asks_for_the_positive_class_only_where_it_matters(call):
    for options in ({"metric": "sensitivity"}, {"metric": "f1"}, {"cost": "fn=5"}):
        with asks("positive_class", "positive=1", "positive=2"):
            call(**options)
    assert codes(call(metric="balanced_accuracy")) == []
    result = call(metric="sensitivity", positive=2)
    assert lead(result).estimate == pytest.approx(sk.recall_score(Y, RISK > 0.5), abs=0.08)
    assert "with '2' as the positive class" in result.to_dict()["headline"]


def test_with_probabilities_a_cost_takes_the_cheapest_decision():
    best = cost_of(RISK > 1 / 6)
    assert best < 0.8 * cost_of(RISK > 0.5)
    for said in (RISK, np.c_[1 - RISK, RISK]):
        assert lead(interval(Y, said, cost="fn=5,fp=1")).estimate == pytest.approx(best)
    for learner in (LogisticRegression(), "tree"):
        assert lead(assess(learner, X, Y, cost="fn=5,fp=1")).estimate == pytest.approx(best, 0.15)


def test_a_learner_that_is_weighted_already_keeps_its_own_decisions():
    weighted = LogisticRegression(class_weight={0: 1, 1: 5})
    assert assess(weighted, X, Y, cost="fn=5").error == assess(weighted, X, Y).error


def test_a_function_of_a_probability_is_given_one_and_a_function_of_labels_is_not():
    def squared(truth, said):
        return (truth - said) ** 2

    def missed(truth, said):
        return 5 * truth * (1 - said) + (1 - truth) * said

    result = interval(Y, RISK, metric=[squared, missed])
    assert result.metrics["squared"].estimate == pytest.approx(sk.brier_score_loss(Y, RISK))
    assert result.metrics["missed"].estimate == pytest.approx(cost_of(RISK > 0.5))
    found = assess(LogisticRegression(), X, Y, metric=[squared, "brier"]).metrics
    assert found["squared"].estimate == pytest.approx(found["brier"].estimate)


def test_a_function_of_a_whole_sample_is_scored_whole_unless_it_is_a_mean():
    def mean_square(truth, guess):
        return np.mean((truth - guess) ** 2)

    root = interval(AMOUNT, SCORE, metric=lambda truth, guess: np.sqrt(mean_square(truth, guess)))
    assert lead(root).estimate == pytest.approx(np.sqrt(mean_square(AMOUNT, SCORE)))
    found = lead(interval(AMOUNT, SCORE, metric=mean_square))
    assert found.estimate == pytest.approx(mean_square(AMOUNT, SCORE))
