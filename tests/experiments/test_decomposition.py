import numpy as np
import pytest

from foldwise import simulate
from foldwise.experiments.decomposition import decompose
from foldwise.experiments.regression import differences, regress
from foldwise.experiments.summary import fixed_classifier_slope

P = 0.2


def trees(n_train, n_test):
    table = simulate("circle", p=P, n_train=n_train, n_test=n_test, experiments=30_000, seed=3)
    return {name: table[name].to_numpy() for name in table}


def votes(n_train, n_test, cells=8, count=30_000):
    """A majority vote in each of equal cells, with its resubstitution error. The oracle says 0."""
    rng, chances = np.random.default_rng(0), np.tile([1 - P, P], cells) / cells
    train, test = (
        rng.multinomial(n, chances, count).reshape(count, cells, 2) / n for n in (n_train, n_test)
    )
    says_one = train[..., 1] > train[..., 0]
    rows = {"risk": P + (1 - 2 * P) * says_one.mean(axis=1)}
    for side, shares in (("train", train), ("test", test)):
        rows[f"e1_{side}"] = shares[..., 1].sum(axis=1)
        rows[f"e2_{side}"] = np.where(says_one, shares[..., 0], shares[..., 1]).sum(axis=1)
    return rows


@pytest.mark.parametrize("learner", [trees, votes])
@pytest.mark.parametrize(("n_train", "n_test"), [(60, 15), (30, 120)])
def test_the_formula_gives_the_simulated_slope(learner, n_train, n_test):
    rows = learner(n_train, n_test)
    parts, simulated = decompose([rows], P, n_test), regress(*differences(rows))
    assert parts["exact_slope"] == pytest.approx(simulated["slope"], abs=0.015)
    weight = parts["test_weight"]
    mean = weight * parts["test_slope"] + (1 - weight) * parts["training_slope"]
    assert mean == pytest.approx(parts["exact_slope"])


def test_one_run_gives_the_slope_at_any_test_size():
    few, many = trees(40, 5), trees(40, 200)
    wanted = regress(*differences(many))["slope"]
    assert decompose([few], P, 200)["exact_slope"] == pytest.approx(wanted, abs=0.015)


def test_a_fixed_risk_gives_the_fixed_classifiers_test_slope():
    rows = votes(20, 20, count=100) | {"risk": np.full(100, 0.29)}
    assert decompose([rows], P, 20)["test_slope"] == pytest.approx(fixed_classifier_slope(P, 0.29))


def test_the_slope_tends_to_one_as_the_learner_reaches_the_oracle():
    slopes = [decompose([votes(n, n)], P, n)["exact_slope"] for n in (20, 80, 640)]
    assert slopes[0] < slopes[1] < slopes[2] == pytest.approx(1, abs=1e-3)
