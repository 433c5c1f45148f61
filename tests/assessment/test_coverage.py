import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree
from scipy.stats import qmc
from sklearn.neighbors import KNeighborsClassifier

from foldwise.assessment.coverage.nearest import nearest_neighbour_risk
from foldwise.assessment.coverage.summary import caption, readable, summarise
from foldwise.assessment.coverage.trials import NearestNeighbour, Trees, run_trials
from foldwise.assessment.plan import Plan
from foldwise.study.problems import NoisyShape
from foldwise.study.shapes import SHAPES
from foldwise.tree.batch import fit_batch


def sample(shape, n):
    problem = NoisyShape(SHAPES[shape], 0.1)
    (x,), (y,), _ = problem.draw([np.random.default_rng(n)], 1, n)
    return problem, x, y


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("n", [1, 6, 100])
def test_the_nearest_neighbour_risk_matches_dense_integration(shape, n):
    problem, x, y = sample(shape, n)
    points = qmc.Sobol(2, seed=0).random_base2(17)
    wrong = y[KDTree(x).query(points)[1]] == problem.shape.contains(*points.T)
    assert nearest_neighbour_risk(problem, x, y) == pytest.approx(
        0.1 + 0.8 * wrong.mean(), abs=5e-4
    )


def test_the_nearest_neighbour_risk_of_half_planes_is_exact():
    problem = NoisyShape(SHAPES["rectangle"], 0)
    risk = nearest_neighbour_risk(problem, np.array([[0.5, 0.2], [0.5, 0.6]]), np.array([1, 0]))
    assert risk == pytest.approx(0.6 * 0.1 + (0.6 - 0.6 * 0.4), abs=1e-12)


def test_batched_predictions_are_those_of_single_fits():
    _, x, y = sample("triangle", 103)
    masks = Plan(np.arange(103)).training["inner"][:10]
    trees, nearest = Trees(x, y).predict(masks), NearestNeighbour(x, y).predict(masks)
    for mask, by_tree, by_nearest in zip(masks, trees, nearest, strict=True):
        rows = sorted(np.flatnonzero(mask), key=y.__getitem__)
        alone = fit_batch(x[None, rows], y[None, rows], x[None], by_tree[None])
        assert alone.test_errors[0] == 0
        assert (KNeighborsClassifier(1).fit(x[mask], y[mask]).predict(x) == by_nearest).all()


def test_a_data_set_does_not_depend_on_its_batch():
    both = run_trials("circle", 0.1, 30, 0.95, 1, range(2))
    second = run_trials("circle", 0.1, 30, 0.95, 1, range(1, 2))
    pd.testing.assert_frame_equal(both[both["trial"] == 1].reset_index(drop=True), second)


def test_the_summary_holds_each_method_to_its_own_target():
    trials = pd.DataFrame({"risk": [0.1, 0.2, 0.2, 0.5], "own_risk": [0, 0, 0.2, 0.6]}).assign(
        learner="tree", problem="circle", n=10, estimate=0.2, low=0.05, high=0.3
    )
    summary = summarise(
        pd.concat(
            [trials.assign(method=m) for m in ("nested_cv", "corrected_t")], ignore_index=True
        )
    )
    assert summary["coverage"].tolist() == [0.75, 0.75]
    assert summary["coverage_mcse"].tolist() == pytest.approx([0.25, 0.25])
    assert summary["own_coverage"].tolist() == [0.25, 1]
    assert readable(summary).loc[0, "Corrected t"] == "100.0 ± 0.0 (0.250)"
    assert "75.0 ± 25.0%" in caption(summary, 0.1, 0.95)
