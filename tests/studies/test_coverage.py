import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree
from scipy.stats import qmc
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

import foldwise
from foldwise.data.dataset import Data
from foldwise.home import HOME
from foldwise.intervals.table import METHODS
from foldwise.learners.evaluate import evaluate
from foldwise.problems.problem import NoisyShape
from foldwise.problems.shapes import SHAPES
from foldwise.seeds import generator
from foldwise.splits.dependence import Dependence
from foldwise.splits.schemes import Folds, PairsOfFolds, Plan
from foldwise.splits.split import Split
from foldwise.studies.coverage import metric_trials
from foldwise.studies.coverage.batched import Batched, booster, linear
from foldwise.studies.coverage.design import CASES
from foldwise.studies.coverage.metric_summary import metric_exhibits, summarise_metrics
from foldwise.studies.coverage.nearest import NearestNeighbour, nearest_neighbour_risk
from foldwise.studies.coverage.populations import draw_rows
from foldwise.studies.coverage.summary import caption, readable, summarise
from foldwise.studies.coverage.trials import StratifiedTrees, draw, fit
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
    inner = PairsOfFolds(1).splits(Plan(Dependence(np.arange(103))))
    splits = [Split(train, np.arange(103)) for train, _ in inner]
    trees, nearest = (
        evaluate(learner, Data(x, y), splits).predicted
        for learner in (StratifiedTrees(), NearestNeighbour())
    )
    for (train, _), by_tree, by_nearest in zip(splits, trees, nearest, strict=True):
        rows = sorted(train, key=y.__getitem__)
        alone = fit_batch(x[None, rows], y[None, rows], x[None], by_tree[None])
        assert alone.test_errors[0] == 0
        assert (KNeighborsClassifier(1).fit(x[train], y[train]).predict(x) == by_nearest).all()


def test_a_data_set_does_not_depend_on_its_batch():
    settings = {"shape": "circle", "p": 0.1, "n": 30, "level": 0.95, "seed": 1}
    _, second = fit(settings, draw(settings, range(2)))
    (alone,) = fit(settings, draw(settings, range(1, 2)))
    pd.testing.assert_frame_equal(pd.DataFrame(second), pd.DataFrame(alone))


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


def test_the_batched_learners_are_scikit_learns():
    rng = np.random.default_rng(0)
    x = rng.integers(3, size=(120, 4)) * 1.0  # So few values that the octiles offer every cut.
    y = x[:, 0] - x[:, 1] ** 2 + rng.normal(size=120)
    stumps = GradientBoostingRegressor(n_estimators=30, learning_rate=0.3, max_depth=1)
    splits = Folds().splits(Plan(Dependence(np.arange(120))))[:2]
    for ours, theirs, target in (
        (Batched(linear, 0), Ridge(), y),
        (Batched(linear, 2), LogisticRegression(tol=1e-9), 1 * (y > 0)),
        (Batched(booster, 0), stumps, y),
    ):
        for (train, test), said, *_ in ours.stream(Data(x, target), splits):
            theirs.fit(x[train], target[train])
            expected = (
                theirs.predict_proba(x[test])[:, 1] if ours.classes else theirs.predict(x[test])
            )
            assert said[-1] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("problem", ["even classes", "digits", "diabetes"])
def test_the_booster_gives_the_same_bits_in_whatever_order_its_sums_are_taken(problem):
    """Another processor's linear algebra differs in just that order."""
    rng = np.random.default_rng(0)
    x, y, _ = draw_rows(problem, 100, rng)
    weights, order = 1.0 * (rng.random((30, 100)) < 0.8), rng.permutation(100)
    one, other = (
        booster(x[rows], 1.0 * y[None, rows], weights[:, rows], x, problem != "diabetes")
        for rows in (np.arange(100), order)
    )
    assert np.array_equal(one, other)


def test_the_study_measures_the_interval_that_assess_gives():
    settings = {"problem": "even classes", "n": 400, "learner": "linear", "method": ""}
    settings |= {"seed": 1, "level": 0.95}
    (chunk,) = metric_trials.draw(settings, range(1, 2))
    (rows,) = metric_trials.fit(settings, [chunk])
    found, seed = pd.DataFrame(rows).set_index("metric").loc["auc"], int(chunk["seed"][0])
    x, y, _ = draw_rows("even classes", 400, generator(seed))
    model = LogisticRegression(tol=1e-9)
    result = foldwise.assess(model, x[:400], y[:400], metric="auc", seed=seed, n_jobs=1)
    assert result.metrics["auc"].interval == pytest.approx((found["low"], found["high"]), abs=1e-4)
    truth = roc_auc_score(y[400:], model.fit(x[:400], y[:400]).decision_function(x[400:]))
    assert found["truth"] == pytest.approx(truth, abs=1e-4)


def test_every_problem_runs_and_a_miss_is_listed():
    cases = {case.problem: case for case in reversed(CASES) if not case.method}.values()
    parts = []
    for case in cases:
        settings = case._asdict() | {"seed": 1, "level": 0.95}
        (rows,) = metric_trials.fit(settings, metric_trials.draw(settings, range(1)))
        parts.append(pd.DataFrame(rows).assign(problem=case.problem, n=case.n, learner="linear"))
    trials = pd.concat(parts, ignore_index=True)
    assert (trials["low"] <= trials["high"]).all()
    trials["truth"] = trials["estimate"].mask(trials.index == 0, 2)
    misses = metric_exhibits(summarise_metrics(trials), 0.95)["misses"].table
    assert misses[["Problem", "Metric"]].to_numpy().tolist() == [[trials["problem"][0], "error"]]


def test_the_coverage_that_assess_quotes_is_the_references():
    shapes = pd.read_csv(HOME / "results/reference/coverage/coverage.csv").query(
        "learner != 'tree − 1-NN'"
    )
    series = pd.read_csv(HOME / "results/reference/coverage/metrics.csv")
    series = series[
        series["method"].isin(["blocked", "forward"]) & series["metric"].isin(["error", "mse"])
    ]
    both = pd.concat(
        [shapes.set_index("method")["own_coverage"], series.set_index("method")["coverage"]]
    )
    measured = {key: (own.min(), own.max()) for key, own in both.groupby("method")}
    assert {key: method.measured for key, method in METHODS.items() if method.measured} == measured
