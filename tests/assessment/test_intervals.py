import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from foldwise.assessment import intervals
from foldwise.assessment.methods import all_intervals
from foldwise.assessment.plan import Plan

Z = stats.norm.ppf(0.975)


def squared(y, train):
    return (y - y[train].mean()) ** 2


def zero_one(y, train):
    return 1.0 * ((y > 0.8) != (y[train][::9].mean() > 0.3))


def losses_of(plan, y, loss):
    return {
        kind: np.array([np.where(mask, np.nan, loss(y, mask)) for mask in masks])
        for kind, masks in plan.training.items()
    }


def slow_nested(plan, y, loss):
    """The published recipe, with a fit for every ordered pair of folds."""
    excess, inner_losses, outer_losses = [], [], []
    for fold in plan.fold:
        for k in range(5):
            others = [j for j in range(5) if j != k]
            inner = np.concatenate([loss(y, (fold != k) & (fold != j))[fold == j] for j in others])
            outer = loss(y, fold != k)[fold == k]
            excess.append((inner.mean() - outer.mean()) ** 2 - outer.var(ddof=1) / len(outer))
            inner_losses.append(inner)
            outer_losses.append(outer)
    s = np.std(inner_losses)
    naive = s / np.sqrt(len(y))
    se = np.clip(np.sqrt(max(0.8 * np.mean(excess), 0)), naive, np.sqrt(5) * naive)
    inner, outer = np.mean(inner_losses), np.mean(outer_losses)
    return inner - 1.6 * (inner - outer), se, s


@pytest.mark.parametrize("seed", range(4))
def test_nested_cv_follows_the_slow_recipe(seed):
    y, plan = np.random.default_rng(seed).normal(size=100), Plan(np.arange(100), seed)
    centre, se, _ = slow_nested(plan, y, squared)
    found = intervals.nested_cv(plan, losses_of(plan, y, squared), 0.95, "squared")
    assert found == pytest.approx((centre, centre - Z * se, centre + Z * se))

    centre, se, s = slow_nested(plan, y, zero_one)
    ends = np.sin(np.arcsin(np.sqrt(centre)) + np.array([-1, 1]) * Z * (se * 10 / s) / 20) ** 2
    found = intervals.nested_cv(plan, losses_of(plan, y, zero_one), 0.95, "zero-one")
    assert found == pytest.approx((centre, *ends))


def test_wald_and_corrected_t_follow_their_formulas():
    y, plan = np.random.default_rng(0).normal(size=200), Plan(np.arange(200))
    losses, fold = losses_of(plan, y, squared), plan.fold[0]
    each = np.concatenate([squared(y, fold != k)[fold == k] for k in range(5)])
    ends = stats.norm.interval(0.9, each.mean(), stats.sem(each))
    assert intervals.wald(plan, losses, 0.9, "squared")[1:] == pytest.approx(ends)

    errors = [squared(y, train)[~train].mean() for train in plan.training["holdout"]]
    ends = stats.t.interval(0.9, 24, np.mean(errors), stats.tstd(errors) * (1 / 25 + 1 / 9) ** 0.5)
    assert intervals.corrected_t(plan, losses, 0.9, "squared")[1:] == pytest.approx(ends)


@pytest.mark.parametrize("wrong", [0, 1])
def test_losses_that_never_vary_give_the_exact_binomial_interval(wrong):
    plan = Plan(np.arange(60))
    losses = losses_of(plan, np.zeros(60), lambda y, train: y + wrong)
    exact = stats.binomtest(60 * wrong, 60).proportion_ci()
    assert intervals.nested_cv(plan, losses, 0.95, "zero-one") == pytest.approx((wrong, *exact))


def test_copies_in_one_group_add_no_precision():
    y = np.random.default_rng(1).normal(size=50)
    single, tripled = Plan(np.arange(50)), Plan(np.tile(np.arange(50), 3))
    losses = losses_of(single, y, zero_one)
    copied = {kind: np.tile(values, 3) for kind, values in losses.items()}
    expected = all_intervals(single, losses, 0.95, "zero-one")
    for method, found in all_intervals(tripled, copied, 0.95, "zero-one").items():
        assert found == pytest.approx(expected[method])


@given(st.integers(10, 60), st.integers(5, 10), st.integers(0, 99))
def test_no_split_parts_a_group_and_every_interval_holds_its_estimate(rows, groups, seed):
    plan = Plan(np.arange(rows) % groups, seed, quick=True)
    for masks in (*plan.training.values(), *plan.curve_training()):
        assert (masks == masks[:, plan.unit]).all()
        assert (masks.any(axis=1) & ~masks.all(axis=1)).all()
    losses = losses_of(plan, np.random.default_rng(seed).normal(size=rows), zero_one)
    for estimate, low, high in all_intervals(plan, losses, 0.9, "zero-one").values():
        assert 0 <= low <= estimate <= high <= 1


def test_repeats_fall_with_size():
    assert [Plan(np.arange(n)).repeats for n in (20, 100, 400, 500, 9000)] == [25, 25, 4, 3, 3]
    assert [Plan(np.arange(n), quick=True).repeats for n in (100, 9000)] == [5, 1]
