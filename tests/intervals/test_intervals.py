import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from foldwise.intervals.table import METHODS, methods_beside
from foldwise.intervals.timed import independent_times
from foldwise.intervals.values import row_values
from foldwise.metrics.catalogue import named_metric
from foldwise.metrics.metric import ABSOLUTE, SQUARED, ZERO_ONE
from foldwise.problems.standard import in_time
from foldwise.splits.dependence import Dependence, Times
from foldwise.splits.schemes import (
    AllRows,
    Folds,
    Guaranteed,
    Holdouts,
    Plan,
    Stretches,
    run_schemes,
)


def plan_of(unit, **settings):
    return Plan(Dependence(unit), **settings)


def mean_of(y, train):
    return np.full(len(y), y[train].mean())


def erratic(y, train):
    return np.full(len(y), 1.0 * (y[train][::9].mean() > 0.3))


def values_of(key, plan, y, learner, metric):
    def predict(splits):
        return [learner(y, train)[None, test] for train, test in splits]

    return row_values(metric, y, run_schemes(METHODS[key].schemes(plan), plan, predict))


def interval(key, plan, y, learner=mean_of, metric=SQUARED, level=0.95):
    return METHODS[key].interval(plan, values_of(key, plan, y, learner, metric), level)


def on_log_scale(centre, plain, se, freedom):
    return centre * np.exp(np.array([0, -1, 1]) * stats.t.ppf(0.975, freedom) * se / plain)


def slow_nested(plan, y, learner, metric):
    """The published recipe, with a fit for every ordered pair of folds."""

    def loss(train):
        return 1.0 * metric.loss(y, learner(y, train))

    excess, inner_losses, outer_losses = [], [], []
    for fold in Folds(10).numbers(plan):
        for k in range(5):
            others = [j for j in range(5) if j != k]
            inner = np.concatenate([loss((fold != k) & (fold != j))[fold == j] for j in others])
            outer = loss(fold != k)[fold == k]
            excess.append((inner.mean() - outer.mean()) ** 2 - outer.var(ddof=1) / len(outer))
            inner_losses.append(inner)
            outer_losses.append(outer)
    naive = np.std(inner_losses) / np.sqrt(len(y))
    se = np.clip(np.sqrt(max(0.8 * np.mean(excess), 0)), naive, np.sqrt(5) * naive)
    inner, outer = np.mean(inner_losses), np.mean(outer_losses)
    return inner - 1.6 * (inner - outer), outer, se


@pytest.mark.parametrize("seed", range(4))
def test_nested_cv_follows_the_slow_recipe(seed):
    y, plan = np.random.default_rng(seed).normal(size=100), plan_of(np.arange(100), seed=seed)
    expected = on_log_scale(*slow_nested(plan, y, mean_of, SQUARED), 99)
    assert interval("nested_cv", plan, y) == pytest.approx(expected)

    y = 1 * (y > 0.5)
    centre, plain, se = slow_nested(plan, y, erratic, ZERO_ONE)
    estimate, *ends = interval("nested_cv", plan, y, erratic, ZERO_ONE)
    trials, ends = min(plain * (1 - plain) / se**2, 100), np.array(ends)
    assert estimate == pytest.approx(centre)
    # Wilson's ends are where the score test just rejects.
    scores = (ends - centre) / np.sqrt(ends * (1 - ends) / trials)
    assert scores == pytest.approx(stats.t.interval(0.95, 99))


def test_stratified_folds_keep_the_variance_of_the_classes_shares():
    y = 1 * (np.arange(200) < 60)
    plan = plan_of(np.arange(200), classes=y)
    assert all(y[test].sum() == 12 for _, test in Folds(10).splits(plan))
    assert len({y[test].sum() for _, test in Guaranteed(blocks=False).splits(plan)}) > 1
    found = interval("nested_cv", plan, y, lambda y, _: 0 * y, ZERO_ONE)
    exact = stats.binomtest(60, 200).proportion_ci(method="wilson")
    assert found == pytest.approx((0.3, *exact), abs=1e-3)


def test_repeated_cv_widens_a_fixed_rule_and_allows_for_its_tail():
    y, plan = np.random.default_rng(0).normal(size=500), plan_of(np.arange(500))
    s, mean = y**2 - np.mean(y**2), np.mean(y**2)
    freedom = 2 * (s @ s) ** 2 / (np.sum(s**4) - (s @ s) ** 2 / 500)
    expected = on_log_scale(mean, mean, 1.2**0.5 * stats.sem(y**2), freedom)
    expected[2] += max(np.mean(y**4) / mean**2 - 2, 1) * s.max() / 500
    assert interval("repeated", plan, y, lambda y, _: 0 * y) == pytest.approx(expected)


def test_repeated_cv_reaches_down_the_learning_curve():
    """The error is 400 / N: 1 in five folds, 1.6 in two, and 0.8 for the final model."""
    plan = plan_of(np.arange(500))
    found = interval(
        "repeated", plan, np.zeros(500), lambda y, train: y + np.sqrt(400 / len(train))
    )
    assert found == pytest.approx((1, 1 - 0.6 / 2, 1))


def test_repeated_cv_stretches_towards_a_final_model_that_fits_unlike_the_others():
    def learner(final):
        rng = np.random.default_rng(0)
        return lambda y, train: y + (final if len(train) == 500 else rng.uniform(0.9, 1.1))

    y, plan = np.random.default_rng(1).normal(size=500), plan_of(np.arange(500))
    usual, worse, better = (
        interval("repeated", plan, y, learner(f), ABSOLUTE) for f in (1, 2, 0.5)
    )
    assert (worse.low, better.high) == pytest.approx((usual.low, usual.high), abs=0.01)
    assert (worse.high - usual.high, better.low - usual.low) == pytest.approx(
        (0.5, -0.25), rel=0.25
    )


def test_conservative_z_follows_its_formula():
    y, plan = np.random.default_rng(0).normal(size=101), plan_of(np.arange(101))
    whole, halves = (
        scheme.splits(plan) for scheme in METHODS["conservative_z"].schemes(plan).values()
    )
    assert {(len(train), len(test)) for train, test in halves} == {(40, 10)}
    used = [frozenset(np.concatenate(split)) for split in halves]
    assert len(set(used)) == 20 and not any(used[at] & used[at + 5] for at in range(0, 100, 10))

    def errors(splits):
        return [np.mean((y[test] - y[train].mean()) ** 2) for train, test in splits]

    first, second = np.reshape(errors(halves), (10, 2, 5)).mean(axis=2).T
    ends = stats.norm.interval(
        0.95, np.mean(errors(whole)), np.sqrt(np.sum((first - second) ** 2) / 20)
    )
    assert interval("conservative_z", plan, y)[1:] == pytest.approx(ends)


def test_repeated_cv_allows_for_models_that_differ_as_wholes():
    rng, plan = np.random.default_rng(0), plan_of(np.arange(2000))
    found = interval("repeated", plan, np.zeros(2000), lambda y, _: y + rng.uniform(1, 2))
    assert found.low < 1.5 and found.high > 3.5  # The models' own errors run from 1 to 4.


def test_wald_and_corrected_t_follow_their_formulas():
    y, plan = np.random.default_rng(0).normal(size=200), plan_of(np.arange(200))
    errors = [(y[test] - y[train].mean()) ** 2 for train, test in Folds().splits(plan)]
    ends = stats.norm.interval(0.9, np.mean(errors), stats.sem(errors, axis=None))
    assert interval("wald", plan, y, level=0.9)[1:] == pytest.approx(ends)

    errors = [
        np.mean((y[test] - y[train].mean()) ** 2) for train, test in Holdouts(25, 0.1).splits(plan)
    ]
    ends = stats.t.interval(0.9, 24, np.mean(errors), stats.tstd(errors) * (1 / 25 + 1 / 9) ** 0.5)
    assert interval("corrected_t", plan, y, level=0.9)[1:] == pytest.approx(ends)


@pytest.mark.parametrize(("key", "batches", "widening"), [("blocked", 10, 1.7), ("forward", 5, 1)])
def test_intervals_in_time_come_from_batch_means(key, batches, widening):
    y, plan = np.diff(np.random.default_rng(0).normal(size=201)), Plan(Times(np.arange(200)))
    errors = np.abs(y[100:] if key == "forward" else y)
    means = errors.reshape(batches, -1).mean(axis=1)
    # Neighbours are unlike, so the series is worth all its 200 times.
    se = np.sqrt(widening * (1 + 25 / 200)) * stats.sem(means)
    expected = on_log_scale(means.mean(), means.mean(), se, batches - 1)
    expected[2] += (errors.max() - errors.mean()) / len(errors)
    if key == "forward":
        change = 100 * stats.linregress(np.arange(100), errors).slope
        expected[2 if change > 0 else 1] += change
    splits = Stretches(key == "forward").splits(plan)
    trained, tested = (
        [np.abs(y[rows]).mean() for rows in side] for side in zip(*splits, strict=True)
    )
    luck = stats.linregress(trained, tested).slope * (np.abs(y).mean() - np.mean(trained)) / 2
    expected[2 if luck > 0 else 1] += luck
    assert interval(key, plan, y, lambda y, _: 0 * y, ABSOLUTE) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("correlation", [0.5, 0.9])
def test_a_series_is_worth_what_the_theory_of_its_correlation_says(correlation):
    y = in_time(np.random.default_rng(0).normal(size=(50_000, 1)), correlation)[:, 0]
    plan = Plan(Times(np.arange(len(y))))
    values = values_of("blocked", plan, y, lambda y, _: 0 * y, SQUARED)
    expected = len(y) * (1 - correlation) / (1 + correlation)
    assert independent_times(plan, values) == pytest.approx(expected, rel=0.15)


@given(st.integers(10, 300), st.integers(1, 3))
def test_splits_in_time_keep_their_gap_and_forward_ones_never_see_the_future(steps, each):
    step = np.random.default_rng(0).permutation(np.arange(steps).repeat(each))
    plan, gap = Plan(Times(step)), min(np.ceil(np.cbrt(steps)), steps // 4)
    for train, test in Stretches(ahead=False).splits(plan):
        assert np.abs(step[train][:, None] - step[test]).min() == gap + 1
    for train, test in Stretches(ahead=True).splits(plan):
        assert step[test].min() - step[train].max() == gap + 1
    assert sorted(np.concatenate([test for _, test in Stretches(ahead=False).splits(plan)])) == [
        *range(len(step))
    ]


@pytest.mark.parametrize("wrong", [0, 1])
def test_losses_that_never_vary_leave_room_for_what_was_not_seen(wrong):
    plan, q = plan_of(np.arange(60)), stats.t.ppf(0.975, 59)
    _, low, high = interval("nested_cv", plan, np.zeros(60), lambda y, _: y + wrong, ZERO_ONE)
    assert (low, high)[wrong] == pytest.approx(wrong)
    assert high - low == pytest.approx(q**2 / (60 + q**2))


def test_copies_in_one_group_add_no_precision():
    y = np.random.default_rng(1).normal(size=50)
    single, tripled = (plan_of(np.tile(np.arange(50), copies)) for copies in (1, 3))
    for key in ("nested_cv", "wald", "corrected_t", "conservative_z"):
        assert interval(key, tripled, np.tile(y, 3)) == pytest.approx(interval(key, single, y))
    # Fifty groups get a fifth more variance than fifty rows.
    of_groups, of_rows = (
        interval("repeated", tripled, np.tile(y, 3)),
        interval("repeated", single, y),
    )
    assert of_groups.estimate == pytest.approx(of_rows.estimate)
    assert np.ptp(of_groups[1:]) / np.ptp(of_rows[1:]) == pytest.approx(1.2**0.5, rel=0.02)


@pytest.mark.parametrize("name", ["mse", "rmse", "r2"])
def test_a_difference_is_on_the_metrics_own_scale(name):
    y, plan = np.random.default_rng(1).normal(size=400), plan_of(np.arange(400))
    good, bad = (
        values_of("repeated", plan, y, lambda y, _, k=k: k * y, named_metric(name))
        for k in (0.8, 0.1)
    )
    method = METHODS["repeated"]
    gap, low, high = method.difference(plan, good, bad, 0.95)
    assert gap == pytest.approx(
        method.interval(plan, good, 0.95)[0] - method.interval(plan, bad, 0.95)[0]
    )
    assert low <= gap <= high and low * high > 0


@given(st.integers(10, 60), st.integers(5, 10), st.integers(0, 99))
def test_no_split_parts_a_group_and_every_interval_holds_its_estimate(rows, groups, seed):
    y = 1 * (np.random.default_rng(seed).normal(size=rows) > 0.5)
    unit, headline = np.arange(rows) % groups, METHODS["repeated"]
    plan = plan_of(unit, seed=seed, quick=True, classes=y)
    for method in (headline, *methods_beside(headline)):
        for scheme in method.schemes(plan).values():
            if isinstance(scheme, AllRows):
                continue
            for train, test in getattr(scheme, "scheme", scheme).splits(plan):
                assert len(train) and len(test) and not set(unit[train]) & set(unit[test])
        estimate, low, high = interval(method.key, plan, y, erratic, ZERO_ONE, 0.9)
        first = next(iter(method.schemes(plan).values())).splits(plan)
        if len({group for _, test in first for group in unit[test]}) < 3:
            assert (low, high) == (-np.inf, np.inf)
        else:
            assert 0 <= low <= estimate <= high <= 1


@pytest.mark.parametrize(
    ("dependence", "key", "fits"),
    [
        (Dependence(np.arange(30)), "repeated", 29),
        (Dependence(np.arange(4000)), "repeated", 29),
        (Dependence(np.arange(1000) // 20), "repeated", 29),
        (Times(np.arange(400)), "forward", 11),
    ],
)
def test_the_headline_suits_the_data(dependence, key, fits):
    plan = Plan(dependence)
    assert dependence.usual_method == key
    assert sum(len(scheme.splits(plan)) for scheme in METHODS[key].schemes(plan).values()) == fits
