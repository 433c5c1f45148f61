from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import loguniform, norm, t, ttest_1samp
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold, RandomizedSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from foldwise import InputError, assess, compare, interval
from foldwise.intervals.winner import Picks, beaten
from foldwise.splits.dependence import Dependence
from foldwise.splits.schemes import Plan

X, Y = make_classification(120, 5, class_sep=1.5, random_state=0)
QUICK = {"quick": True, "n_jobs": 1}
PAIR = {"guess": DummyClassifier(), "bayes": GaussianNB()}


def coins(count, rows=200, seed=0):
    y, *guesses = np.random.default_rng(seed).integers(2, size=(count + 1, rows))
    return y, dict(enumerate(guesses))


@pytest.mark.parametrize(
    "options",
    [
        {"metric": "auc"},
        {"metric": "error", "groups": np.arange(120) // 3},
        {"metric": "brier", "time": "rows", "method": "forward"},
    ],
)
def test_a_clear_winner_gets_the_answer_of_assess(options):
    result = compare(PAIR, X, Y, **options, **QUICK)
    alone, name = assess(GaussianNB(), X, Y, **options, **QUICK), options["metric"]
    assert (result.winner, result.tied, result.optimism) == ("bayes", ["bayes"], 0)
    assert result.metrics == alone.metrics and result.interval == alone.interval
    best, other = result.table.itertuples()
    own = alone.metrics[name]
    assert (best.estimate, best.low, best.high) == pytest.approx((own.estimate, *own.interval))
    assert other.difference == pytest.approx(other.estimate - best.estimate)
    assert other.difference_low * other.difference_high > 0


@pytest.mark.parametrize("metric", ["error", "accuracy", "balanced_accuracy"])
def test_the_luckiest_coin_is_still_a_coin(metric):
    result = interval(*coins(200), metric=metric)
    found, naive = result.metrics[metric], result.table["estimate"].iloc[0]
    assert abs(naive - 0.5) > 0.08 and abs(found.estimate - 0.5) < 0.04
    assert result.optimism == pytest.approx(abs(naive - found.estimate))
    assert found.interval[0] < 0.5 < found.interval[1] and len(result.tied) > 180
    assert found.interval[0] < naive < found.interval[1]
    assert result.to_dict()["verdict"].startswith("These data cannot tell")


def test_more_candidates_widen_each_difference():
    y, guesses = coins(30)
    guesses[0] = np.where(np.arange(200) < 150, y, guesses[0])
    few, many = (interval(y, dict(list(guesses.items())[:k])).table.loc["1"] for k in (2, 30))
    assert few["difference"] == many["difference"]
    ratio = (many["difference_high"] - many["difference"]) / (
        few["difference_high"] - few["difference"]
    )
    assert ratio == pytest.approx(norm.isf(0.025 / (30 * 29 / 2)) / norm.isf(0.025), 0.02)


def slow_beaten(losses, widening):
    """Each unit is scored against the soft minimum of the other candidates, found without it."""
    count, units = losses.shape
    means = losses.mean(axis=1)
    parts = (losses - means[:, None]) / np.sqrt(units * (units - 1))
    pairs = [np.sum((one - other) ** 2) for one, other in combinations(parts, 2)]
    found = []
    for own in range(count):
        others, gaps = np.arange(count) != own, []
        for part in parts.T:
            weights = softmax(-4 * (means - part)[others] / np.sqrt(np.median(pairs) / 2))
            shares = part + means / units
            gaps.append(shares[own] - weights @ shares[others])
        found.append(ttest_1samp(gaps, 0).statistic > widening * t.ppf(0.975, units - 1))
    return found


@given(st.integers(0, 99), st.integers(3, 8), st.sampled_from([1, 1.4]))
def test_the_shortlist_follows_the_slow_recipe(seed, count, widening):
    losses = np.random.default_rng(seed).normal(size=(count, 60)) + np.c_[:count] / 6
    found = beaten(Plan(Dependence(np.arange(60))), losses, widening, 0.95)
    assert found.tolist() == slow_beaten(losses, widening)


def test_the_shortlist_is_shorter_than_what_is_proved_and_is_not_worded_as_proof():
    rng, y = np.random.default_rng(0), np.arange(400) % 2
    errors = [0.14] + [0.25] * 49
    guesses = {at: y ^ (rng.random(400) < error) for at, error in enumerate(errors)}
    result = interval(y, guesses, independent=True)
    unproved = (result.table["difference_low"] <= 0).sum()
    assert result.winner == "0" and len(result.tied) < unproved / 2
    assert "It beats" not in str(result)


def test_equal_predictions_tie_and_the_first_wins():
    result = interval(Y, {"b": X[:, 0], "a": X[:, 0]})
    assert (result.tied, result.optimism) == (["b", "a"], 0)


@pytest.mark.parametrize("units", [40, 6000])
def test_the_picks_are_those_of_a_plain_bootstrap_of_groups(units):
    rng = np.random.default_rng(1)
    gains = rng.normal(size=(8, units))
    means = []
    for _ in range(1000):
        drawn = rng.integers(units, size=units)
        means.append(np.delete(gains[gains[:, drawn].mean(axis=1).argmax()], drawn).mean())
    rows = gains.repeat(3, axis=1)
    picks = Picks(Plan(Dependence(np.arange(3 * units) // 3)), rows)
    shift = picks.shift(gains.mean(axis=1).argmax())
    assert gains.mean(axis=1).max() + shift == pytest.approx(np.mean(means), abs=0.3 / units**0.5)


def test_a_guarantee_holds_for_every_candidate_at_once():
    options = {"method": "guaranteed_folds", **QUICK}
    low, high = compare(PAIR, X, Y, **options).interval
    alone = assess(GaussianNB(), X, Y, level=0.975, **options)
    assert (low, high) == pytest.approx(alone.interval)


def test_a_search_gives_its_candidates_and_its_metric():
    grid = {"ridge__alpha": [1e4, -1, 0.1, 1, 10, 100]}
    search = GridSearchCV(make_pipeline(Ridge()), grid, scoring="neg_mean_absolute_error")
    result = compare(search, X, X[:, 0] + Y, **QUICK)
    assert result.table.index[-1] == "alpha=10000" and len(result.table) == 5
    assert next(iter(result.metrics)) == "mae" and result.to_dict()["method"] == "repeated"
    assert "Left out 1 candidate. alpha=-1 failed" in result.warnings[-1]
    assert not hasattr(search, "best_params_")
    labels = [label.get_text() for label in result.plot().axes[0].get_yticklabels()]
    assert labels == ["winner, corrected", *result.table.index]


def test_a_random_search_draws_what_scikit_learn_would():
    search = RandomizedSearchCV(Ridge(), {"alpha": loguniform(1, 99)}, n_iter=6, random_state=3)
    result = compare(search, X, X[:, 0] + Y, **QUICK)
    drawn = search.fit(X, Y).cv_results_["param_alpha"]
    assert set(result.table.index) == {f"alpha={alpha:.6g}" for alpha in drawn}


@pytest.mark.parametrize(
    ("candidates", "message"),
    [
        ({}, "0 candidates"),
        (GaussianNB(), "as a dict"),
        ({"a": GaussianNB(), "b": Ridge()}, "cannot be compared"),
        ({1: "tree", "1": "knn"}, "same name"),
        ({"a": GaussianNB(), "b": GaussianNB(priors=[1])}, "b failed"),
        (GridSearchCV(GaussianNB(), {"priors": [[1], [2]]}), "failed"),
        (GridSearchCV(Ridge(), {"alpa": [1]}), "Cannot list"),
        (GridSearchCV(Ridge(), {"alpha": range(99), "tol": range(99)}), "9,801 candidates"),
        (GridSearchCV(Ridge(), {"alpha": [1]}, cv=GroupKFold()), "Pass groups="),
        (GridSearchCV(Ridge(), {"alpha": [1]}, scoring="max_error"), "pass metric="),
    ],
)
def test_bad_candidates_are_refused(candidates, message):
    with pytest.raises(InputError, match=message):
        compare(candidates, X, Y, **QUICK)
