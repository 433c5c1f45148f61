import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree
from scipy.stats import qmc
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import foldwise
from foldwise.data.dataset import Data
from foldwise.home import HOME
from foldwise.intervals.table import METHODS
from foldwise.learners.evaluate import evaluate
from foldwise.problems.problem import NoisyShape
from foldwise.problems.shapes import SHAPES
from foldwise.splits.dependence import Dependence
from foldwise.splits.schemes import Folds, PairsOfFolds, Plan
from foldwise.splits.split import Split
from foldwise.studies.coverage import seeded
from foldwise.studies.coverage.batched import Batched, booster, linear
from foldwise.studies.coverage.design import APPLIED, METRIC_CASES, Applied, MetricCase
from foldwise.studies.coverage.metric_summary import (
    evidence_exhibit,
    misses_exhibit,
    summarise_metrics,
)
from foldwise.studies.coverage.metrics import draw_rows
from foldwise.studies.coverage.nearest import NearestNeighbour, nearest_neighbour_risk
from foldwise.studies.coverage.populations import student_noise
from foldwise.studies.coverage.shape_summary import caption, readable, summarise
from foldwise.studies.coverage.shapes import StratifiedTrees, draw, fit
from foldwise.tree.batch import fit_batch
from tests.studies.seeded import procedure_of, trials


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
    rows = pd.DataFrame({"risk": [0.1, 0.2, 0.2, 0.5], "own_risk": [0, 0, 0.2, 0.6]}).assign(
        learner="tree", problem="circle", n=10, estimate=0.2, low=0.05, high=0.3
    )
    summary = summarise(
        pd.concat([rows.assign(method=m) for m in ("nested_cv", "corrected_t")], ignore_index=True)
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
    x, y, _ = draw_rows(problem, 100, 0)
    weights, order = 1.0 * (rng.random((30, 100)) < 0.8), rng.permutation(100)
    one, other = (
        booster(x[rows], 1.0 * y[None, rows], weights[:, rows], x, problem != "diabetes")
        for rows in (np.arange(100), order)
    )
    assert np.array_equal(one, other)


def test_the_study_measures_the_intervals_that_users_get():
    procedure = procedure_of("metrics", MetricCase("tuning", "even classes", 400, "linear"))
    (chunk,) = procedure.draw(range(1, 2))
    rows = procedure.fit([chunk])
    found, seed = (
        pd.DataFrame(rows).query("metric == 'auc'").set_index("evidence"),
        int(chunk["seed"][0]),
    )
    x, y, _ = draw_rows("even classes", 400, seed)
    model, sample = LogisticRegression(tol=1e-9), (x[:400], y[:400])
    folds = list(Folds().splits(Plan(Dependence(np.arange(400)), y[:400], seed)))
    risks = cross_val_predict(model, *sample, cv=folds, method="predict_proba")
    scores = cross_val_score(model, *sample, cv=folds, scoring="roc_auc")
    results = {
        "assess": foldwise.assess(model, *sample, metric="auc", seed=seed, n_jobs=1),
        "assess --quick": foldwise.assess(
            model, *sample, metric="auc", seed=seed, n_jobs=1, quick=True
        ),
        "predictions": foldwise.interval(y[:400], risks, metric="auc"),
        "fold scores": foldwise.interval(scores, metric="auc"),
    }
    for evidence, result in results.items():
        ends = tuple(found.loc[evidence, ["low", "high"]])
        assert result.metrics["auc"].interval == pytest.approx(ends, abs=1e-4)
    truth = roc_auc_score(y[400:], model.fit(*sample).decision_function(x[400:]))
    assert found["truth"].tolist() == pytest.approx([truth] * len(found), abs=1e-4)


def test_the_new_rows_of_heavy_tails_have_the_exact_moments():
    new = student_noise(3, 100, np.random.default_rng(0))[100:]
    assert (new.var(), np.abs(new).mean()) == pytest.approx((3, 2 * 3**0.5 / np.pi), rel=0.005)


def test_every_problem_runs():
    for case in {case.problem: case for case in reversed(METRIC_CASES)}.values():
        rows = trials("metrics", case, range(1))
        assert (rows["low"] <= rows["estimate"]).all() and (rows["estimate"] <= rows["high"]).all()


def test_a_withheld_interval_counts_neither_as_covering_nor_as_missing(saved):
    ends = {"low": [0, 0.6, -np.inf, -np.inf], "high": [1, 0.7, np.inf, np.inf]}
    rows = pd.DataFrame(ends).assign(**METRIC_CASES[0]._asdict(), evidence="assess", metric="error")
    rows = rows.assign(estimate=0.6, truth=0.5, open=False, warned=False)
    rows = rows.assign(naive_covers=1.0, naive_width=0.1)
    summary, file = summarise_metrics(rows, 0.95), saved(rows, "a.parquet")
    assert summary.loc[0, ["given", "coverage", "withheld"]].tolist() == [2, 0.5, 0.5]
    assert misses_exhibit(file, 0.95).table.loc[0, "Beyond chance"] == "yes"
    assert evidence_exhibit(file, 0.95).table.loc[0, "Withheld"] == "50.0"


def test_no_problem_both_tunes_and_confirms():
    roles = pd.DataFrame(METRIC_CASES).groupby("problem")["role"].nunique()
    assert (roles == 1).all()


def test_the_reference_is_of_this_design_and_the_manual_counts_its_misses():
    pairs = pd.read_csv(HOME / "results/reference/coverage/metrics.csv")
    assert (
        list(pairs[list(METRIC_CASES[0]._fields)].drop_duplicates().itertuples(index=False))
        == METRIC_CASES
    )
    misses = pairs.query("evidence == 'assess' and beyond_chance")[["problem", "n", "metric"]]
    assert misses.to_numpy().tolist() == [["turning signal, regression", 2000, "mae"]]
    page = (HOME / "docs/findings/coverage.md").read_text(encoding="utf-8")
    assert f"{pairs['beyond_chance'].sum()} of the {len(pairs):,} pairs" in page


def test_the_applied_reference_is_of_its_design_and_the_manual_counts_its_misses():
    pairs = pd.read_csv(HOME / "results/reference/coverage/applied.csv")
    assert list(pairs[list(Applied._fields)].drop_duplicates().itertuples(index=False)) == APPLIED
    page = (HOME / "docs/findings/coverage.md").read_text(encoding="utf-8")
    assert f"{pairs['beyond_chance'].sum()} of its {len(pairs):,} pairs" in page


@pytest.mark.parametrize("case", {case.role: case for case in APPLIED}.values(), ids=str)
def test_an_applied_setting_has_a_sample_and_estimates_near_their_truths(case):
    rows = trials("applied", case, range(4), seed=0)
    assert len(seeded.sample(procedure_of("applied", case).settings, 0)) == case.n
    assert rows["truth"].between(rows["low"], rows["high"]).mean() > 0.7
    assert (rows["estimate"] - rows["truth"]).abs().median() < 0.4


def test_the_coverage_that_assess_quotes_is_the_references():
    shapes = pd.read_csv(HOME / "results/reference/coverage/coverage.csv").query(
        "learner != 'tree − 1-NN'"
    )
    pairs = pd.read_csv(HOME / "results/reference/coverage/metrics.csv")
    in_time = [case.problem for case in METRIC_CASES if case.in_time]
    series = pairs[pairs["problem"].isin(in_time) & pairs["metric"].isin(["error", "mse"])]
    series.index = series["evidence"].map({"assess": "forward", "blocked": "blocked"})
    both = pd.concat([shapes.set_index("method")["own_coverage"], series["coverage"].round(3)])
    measured = {key: (own.min(), own.max()) for key, own in both.groupby(level=0)}
    assert {key: method.measured for key, method in METHODS.items() if method.measured} == measured
