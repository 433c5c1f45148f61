import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from foldwise import InputError, simulate
from foldwise.bound import HistogramRule, MajorityVote, PrunedTree


@pytest.mark.parametrize(
    ("n", "majority", "histogram", "at_point"),
    [
        (5, 0.365232000, 0.338419705, 0.517319389),
        (10, 0.318939595, 0.242546488, 0.639891601),
        (100, 0.300003614, 0.141000180, 0.893343878),
    ],
)
def test_reference_values(n, majority, histogram, at_point):
    assert MajorityVote(0.3).risks(n).learner == pytest.approx(majority, abs=1e-9)
    risks = HistogramRule(4, 0.3, 0.1).risks(n, at=0.27)
    assert (risks.learner, risks.at_point) == pytest.approx((histogram, at_point), abs=1e-9)
    assert (risks.best, risks.best_in_class) == pytest.approx((0.1, 0.14))


@given(st.floats(0, 1), st.integers(1, 60))
def test_majority_vote_matches_its_closed_forms(p, n):
    problem, ones = MajorityVote(p), np.arange(n + 1)
    p = 1 - (1 - p)
    assert problem.risks(n).learner == pytest.approx(p + (1 - 2 * p) * binom.sf(n // 2, n, p))
    outvoted = binom.pmf(ones, n, p) @ np.minimum(ones, n - ones) / n
    assert problem.mean_empirical_risk(n) == pytest.approx(outvoted, abs=1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_one_histogram_matches_a_slow_fit(seed):
    problem = HistogramRule(5, 0.43, 0.2)
    x, y = problem.sample(12, seed=seed)
    bins = (5 * x[:, 0]).astype(int)
    votes = np.array([2 * y[bins == j].sum() > (bins == j).sum() for j in range(5)])
    grid = (np.arange(1000) + 0.5) / 1000
    risks = problem.risks(12, seed=seed)
    assert risks.empirical == np.mean(votes[bins] != y)
    wrong = votes[(5 * grid).astype(int)] != (grid >= 0.43)
    assert risks.hypothesis == pytest.approx(0.2 + 0.6 * wrong.mean())


@pytest.mark.parametrize("problem", [HistogramRule(), HistogramRule(7, 0.5, 0.8), MajorityVote()])
def test_exact_means_match_simulation(problem):
    _, x, y = next(problem.draw(9, 10000, 0))
    fits, exact = problem.fit(x, y, x, y), problem.risks(9, at=0.27)
    for values, mean in [
        (fits.risk, exact.learner),
        (fits.error, problem.mean_empirical_risk(9)),
        (problem.fit_at(x, y, problem.point(0.27)).error, exact.at_point),
    ]:
        assert abs(values.mean() - mean) < 4 * values.std() / 100


def test_the_risk_at_a_point_averages_to_the_learners_risk():
    at_points = [HistogramRule().risks(10, at=x).at_point for x in (np.arange(20) + 0.5) / 20]
    assert np.mean(at_points) == pytest.approx(HistogramRule().risks(10).learner)


def test_decompositions():
    risks = HistogramRule().risks(10)
    assert risks.learner_decomposition(0.3) == pytest.approx((0.057453512, 0.142546488))
    assert risks.hypothesis_decomposition(0.3) == pytest.approx((0.16, 0.04))
    assert risks.hypothesis_decomposition().estimation == pytest.approx(risks.empirical - 0.14)


def test_the_trees_mean_risk_agrees_with_the_tree_study():
    risks = PrunedTree("circle", 0.1).risks(100, at=(0.5, 0.5))
    others = simulate("circle", n_train=100, n_test=1, experiments=1000)["risk"]
    assert abs(risks.learner - others.mean()) < 4 * np.hypot(risks.learner_mcse, others.sem())
    assert risks.best == 0.1 < risks.hypothesis


def test_the_trees_monte_carlo_errors_match_repeated_runs():
    runs = [PrunedTree(data_sets=40).risks(30, at=(0.27, 0.5), seed=seed) for seed in range(100)]
    for name in ("learner", "at_point"):
        spread = np.std([getattr(run, name) for run in runs])
        stated = np.mean([getattr(run, f"{name}_mcse") for run in runs])
        assert spread == pytest.approx(stated, rel=0.25)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MajorityVote(1.5), "p must be"),
        (lambda: HistogramRule(0), "bins"),
        (lambda: HistogramRule().risks(0), "at least 1"),
        (lambda: HistogramRule().risks(10**9), "at most 1,000,000"),
        (lambda: HistogramRule().risks(5, at=2), "from 0 to 1"),
        (lambda: HistogramRule().risks(5, at=(0, 0)), "2 coordinates"),
        (lambda: PrunedTree("square"), "choose rectangle"),
        (lambda: PrunedTree().risks(1), "at least 2"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
