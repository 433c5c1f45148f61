import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import rel_entr

from foldwise import InputError, bound
from foldwise.bound import AllSplits, Blocks, KFold, RandomSplits, guarantee, rates, required_n

shares = st.floats(0, 1)
inner = st.floats(0.01, 0.99)
designs = st.sampled_from([Blocks(), KFold(), RandomSplits(10, 30), AllSplits(3)])


def slow_kl(x, r):
    return rel_entr(x, r) + rel_entr(1 - x, 1 - r)


@pytest.mark.parametrize(
    ("root", "epsilon", "bounds", "intervals"),
    [
        (10, 0.3, (0.165299, 0.389373, 0.848746), (0.000674, 0.522898, 0, 0.676462)),
        (40, 0.2, (0.0407622, 0.0881422, 0.411848), (0.017675, 0.276236, 0.003240, 0.355800)),
        (100, 0.1, (0.135335, 0.276084, 0.739428), (0.037732, 0.200906, 0.019861, 0.246975)),
    ],
)
def test_reference_values(root, epsilon, bounds, intervals):
    n = root**2
    blocks, random = guarantee(Blocks(), n), guarantee(RandomSplits(root, root), n)
    printed = bound.invalid_printed_bound(n, root, epsilon)
    found = (printed, blocks.hoeffding(epsilon), random.hoeffding(epsilon))
    assert found == pytest.approx(bounds, abs=6e-7)
    assert blocks.interval(0.1) + random.interval(0.1) == pytest.approx(intervals, abs=6e-7)


@given(shares, inner)
def test_rates_match_slow_versions(x, r):
    assert rates.kl(x, r) == pytest.approx(slow_kl(x, r), abs=1e-12)
    u = np.linspace(r, x, 20001)
    least = np.min(7 * slow_kl(u, r) + 12 * slow_kl(x, u))
    assert rates.random_rate(x, r, 7, 12) == pytest.approx(least, abs=1e-3)
    assert rates.random_rate(x, r, 7, 12) <= least + 1e-12


@given(designs, inner, shares)
def test_the_kl_form_is_never_worse(design, epsilon, risk):
    promise = guarantee(design, 400)
    assert promise.kl(epsilon, risk) <= promise.hoeffding(epsilon) + 1e-12


@given(designs, shares, st.sampled_from(["learner", "models"]))
def test_intervals_hold_the_error_and_grow_with_the_level(design, error, of):
    promise = guarantee(design, 400, of=of)
    narrow, wide = promise.interval(error, 0.8), promise.interval(error, 0.99)
    assert 0 <= wide[0] <= narrow[0] <= error <= narrow[1] <= wide[1] <= 1


@pytest.mark.parametrize(("design", "cost"), [(KFold(), math.e), (bound.SingleSplit(900), 1)])
def test_the_models_interval_at_no_errors_has_a_closed_form(design, cost):
    upper = 1 - (0.05 / 2 / cost) ** (1 / 100)
    assert guarantee(design, 1000, of="models").interval(0) == pytest.approx((0, upper))


def test_a_huge_sample_keeps_its_precision():
    promise = guarantee(Blocks(1), 10**18)
    half_width = math.sqrt(2 * 0.1 * 0.9 * math.log(40) / promise.effective_size)
    assert promise.interval(0.1)[1] - 0.1 == pytest.approx(half_width, rel=1e-5)


def test_a_loss_range_only_rescales():
    unit, wide = guarantee(Blocks(), 900), guarantee(Blocks(), 900, loss_range=(-1, 3))
    assert wide.hoeffding(0.8) == pytest.approx(unit.hoeffding(0.2))
    assert wide.kl(0.8, 0) == pytest.approx(unit.kl(0.2, 0.25))
    assert wide.interval(0) == pytest.approx([4 * end - 1 for end in unit.interval(0.25)])
    printed = bound.invalid_printed_bound
    assert printed(90, 9, 0.8, loss_range=(-1, 3)) == pytest.approx(printed(90, 9, 0.2))


@pytest.mark.parametrize("risk", [None, 0.1])
@pytest.mark.parametrize("design", [Blocks(), Blocks(7), AllSplits(7), RandomSplits(7, 99)])
def test_required_n_is_just_past_the_last_size_that_fails(design, risk):
    def fails(n):
        promise = guarantee(design, n)
        return (promise.hoeffding(0.3) if risk is None else promise.kl(0.3, risk)) > 0.05

    assert required_n(design, 0.3, risk=risk) == max(filter(fails, range(8, 700))) + 1


def test_k_fold_can_pin_down_its_models_but_never_the_learner():
    assert required_n(KFold(), 0.1, of="models") == 10 * math.ceil(math.log(40) / 0.02)
    with pytest.raises(InputError, match="No number of points is enough"):
        required_n(KFold(), 0.1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: guarantee(10, 100).hoeffding(0), "epsilon"),
        (lambda: guarantee(10, 100).hoeffding(math.nan), "epsilon"),
        (lambda: guarantee(10, 100).interval(1.1), "from 0 to 1"),
        (lambda: guarantee(10, 100).interval(0.1, 95), "below 1"),
        (lambda: guarantee(10, 100, of="model"), "'models'"),
        (lambda: guarantee(10, 100, of="models").kl(0.1, 0.1), "varies with the data"),
        (lambda: guarantee(10, 100, loss_range=(0, math.inf)), "clip"),
        (lambda: guarantee(10, 100, loss_range=1), "two finite numbers"),
        (lambda: guarantee(10, 10**101), "at most"),
        (lambda: required_n([([0], [1])], 0.1), "needs a design"),
        (lambda: required_n(Blocks(0), 0.1), "training size"),
        (lambda: required_n(Blocks(), 0.1, 0), "delta"),
    ],
)
def test_bad_numbers_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_every_public_name_loads():
    assert all(callable(getattr(bound, name)) for name in dir(bound))
    assert not hasattr(bound, "nothing")
