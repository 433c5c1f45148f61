"""The estimators, against closed forms and against plain loops over scikit-learn."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import foldwise
from foldwise.errors import InputError
from foldwise.experiments.estimate import Experiments
from foldwise.experiments.estimator_spec import read_estimator
from foldwise.experiments.estimators import make_estimator
from foldwise.experiments.trial import Trial, as_data
from foldwise.learners.evaluate import Fit
from foldwise.metrics.catalogue import named_metric
from foldwise.problems.population import Rows
from foldwise.studies.grid.comparison import read_comparison
from foldwise.studies.grid.design import read_study

NEAREST = {"name": "knn", "params": {"n_neighbors": 1}}
LINEAR = {"name": "logistic", "grid": {}}


def procedure(**entry):
    entry = {"folds": 10, "experiments": 3, "n_train": 40} | entry
    comparison = read_comparison("study", entry, read_study("study", entry), 1)
    return comparison.procedure(comparison.points[0]), list(comparison.estimators)


def run(experiments=3, first=0, **entry):
    made, labels = procedure(**entry)
    rows = pd.DataFrame(made.fit(made.draw(range(first, first + experiments))))
    return rows.assign(estimator=np.resize(labels, len(rows))).set_index("estimator")


def near(values, expected):
    """Within four standard errors, which must themselves be small."""
    assert abs(values.mean() - expected) < 4 * values.sem() < 0.25 * abs(expected)


class LeastSquares:
    def stream(self, data, splits):
        x = np.column_stack([data.X, np.ones(len(data.X))])
        for split in splits:
            yield Fit(
                split, x[split.test] @ np.linalg.lstsq(x[split.train], data.y[split.train])[0]
            )


def test_least_squares_on_gaussian_inputs(monkeypatch):
    monkeypatch.setattr("foldwise.experiments.estimate.study_fitter", lambda *_: LeastSquares())
    n, d, variance = 30, 4, 0.25
    rows = run(
        500,
        problem={"name": "linear", "features": d, "noise": 0.5},
        n_train=n,
        estimator=["resubstitution", "holdout", "loo", {"name": "kfold", "folds": [2, 5]}],
    )

    def risk(size):
        return variance * (1 + 1 / size) * (size - 2) / (size - d - 2)

    near(rows.loc["loo", "truth"], risk(n))
    near(rows.loc["resubstitution", "estimate"], variance * (n - d - 1) / n)
    for label, size in {
        "holdout": 20,
        "loo": 29,
        "kfold (folds=2)": 15,
        "kfold (folds=5)": 24,
    }.items():
        near(rows.loc[label, "estimate"], risk(size))


def test_the_bootstraps_of_nearest_neighbours_with_no_signal():
    """The .632 bootstrap gives 0.316 where the truth is 0.5, and .632+ mends that."""
    estimators = ["resubstitution", "bootstrap632", "bootstrap632plus"]
    rows = run(40, problem="circle", p=0.5, n_train=200, learner=NEAREST, estimator=estimators)
    assert set(rows["truth"]) == {0.5} and set(rows.loc["resubstitution", "estimate"]) == {0}
    near(rows.loc["bootstrap632", "estimate"], 0.316)
    assert rows.loc["bootstrap632plus", "estimate"].mean() == pytest.approx(0.49, abs=0.02)


def test_the_bootstraps_follow_the_papers_formulas():
    made, _ = procedure(problem="waveform", learner=LINEAR)
    trial, (metric,) = Experiments(made.settings).trial(0)
    seen, inner = [], trial.learner

    class Watched:
        def stream(self, data, splits):
            seen.extend(fits := list(inner.stream(data, splits)))
            return iter(fits)

    trial.learner, y = Watched(), trial.data.y
    plain, plus = (
        make_estimator(read_estimator({"name": name, "samples": 20}), 0.95)(trial, metric).estimate
        for name in ("bootstrap632", "bootstrap632plus")
    )
    *resampled, final = seen
    assert len(resampled) == 20
    misses = [[] for _ in y]
    for (train, test), said, *_ in resampled:
        assert (
            len(train) == 40
            and sorted({*train, *test}) == list(range(40))
            and not {*train} & {*test}
        )
        for row, guess in zip(test, said[0], strict=True):
            misses[row].append(guess != y[row])
    fitted = final.predicted[0, :40]
    left_out, apparent = np.mean([np.mean(m) for m in misses if m]), np.mean(fitted != y)
    guessing = sum(np.mean(y == k) * np.mean(fitted != k) for k in range(3))
    weight = 0.632 / (1 - 0.368 * (left_out - apparent) / (guessing - apparent))
    assert plain == pytest.approx(0.368 * apparent + 0.632 * left_out)
    assert plus == pytest.approx((1 - weight) * apparent + weight * left_out)


def test_leave_one_out_and_the_truth_are_scikit_learns():
    entry = {"problem": "breast_cancer", "learner": LINEAR, "metric": "auc", "estimator": "loo"}
    (row,) = run(1, **entry).itertuples()
    data = Experiments(procedure(**entry)[0].settings).trial(0)[0].everything
    x, y, model = data.X, data.y, make_pipeline(StandardScaler(), LogisticRegression(tol=1e-8))
    assert len(np.unique(x, axis=0)) == len(x) == 569
    held_out = cross_val_predict(model, x[:40], y[:40], cv=LeaveOneOut(), method="predict_proba")
    assert row.estimate == pytest.approx(roc_auc_score(y[:40], held_out[:, 1]))
    scores = model.fit(x[:40], y[:40]).decision_function(x[40:])
    assert row.truth == pytest.approx(roc_auc_score(y[40:], scores))


@pytest.mark.parametrize("method", ["assess", "wald", "repeated"])
def test_an_interval_is_the_one_that_assess_gives(method):
    path = "sklearn.linear_model.LinearRegression"
    entry = {"problem": "friedman", "learner": path, "metric": "r2", "level": 0.8}
    entry["estimator"] = {"name": method, "quick": True}
    (row,) = run(1, **entry).itertuples()
    trial, _ = Experiments(procedure(**entry)[0].settings).trial(0)
    options = {"metric": "r2", "level": 0.8, "seed": trial.seed, "quick": True, "n_jobs": 1}
    options["method"] = None if method == "assess" else method
    result = foldwise.assess(LinearRegression(), trial.data.X, trial.data.y, **options)
    assert (row.low, row.high) == pytest.approx(result.metrics["r2"].interval)


@pytest.mark.parametrize("learner", ["tree", NEAREST])
def test_the_sample_and_the_model_are_those_of_the_tree_papers_experiment(learner):
    rows = run(5, problem="triangle", learner=learner, estimator="resubstitution")
    same = foldwise.simulate("triangle", n_train=40, experiments=5, seed=1, learner=learner)
    np.testing.assert_allclose(rows["truth"], same["risk"])
    np.testing.assert_allclose(rows["estimate"], same["resubstitution"])


def test_fits_are_shared_and_counted_as_if_alone():
    five = {"name": "kfold", "folds": 5, "stratified": True}
    estimators = [five, five | {"repeats": 3}, "wald", "bootstrap632", "bootstrap632plus"]
    experiments = Experiments(procedure(problem="circle", estimator=estimators)[0].settings)
    trial, (metric,) = experiments.trial(0)
    made, inner = [], trial.learner

    class Counted:
        def stream(self, data, splits):
            made.extend(splits)
            return inner.stream(data, splits)

    trial.learner = Counted()
    fits = [trial.measure(estimator, metric)["fits"] for estimator in experiments.estimators]
    assert (fits, len(made)) == ([5, 15, 5, 101, 101], 15 + 101)


def test_a_row_depends_on_neither_its_batch_nor_the_other_estimators():
    both = run(
        3, problem="waveform", estimator=["kfold", "bootstrap632plus"], metric=["f1", "brier"]
    )
    alone = run(1, first=2, problem="waveform", estimator="bootstrap632plus", metric="brier")
    pd.testing.assert_frame_equal(both.tail(1), alone)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    sizes=st.lists(st.integers(1, 4), min_size=10, max_size=16),
    name=st.sampled_from(["holdout", "kfold", "loo", "bootstrap632", "assess"]),
    seed=st.integers(0, 99),
)
def test_no_split_parts_a_group(sizes, name, seed):
    unit = np.random.default_rng(seed).permutation(np.repeat(np.arange(len(sizes)), sizes))
    tested = set()

    class Checking:
        def stream(self, data, splits):
            for train, test in splits:
                if len(test) < len(unit):
                    assert len(test) and not set(unit[train]) & set(unit[test])
                    tested.update(test)
                yield Fit((train, test), np.zeros(len(test)))

    data = as_data(Rows(unit[:, None], unit * 1.0, unit), len(unit), classes=False)
    estimator = make_estimator(read_estimator(name), 0.95)
    estimator(Trial(data, len(unit), Checking(), seed), named_metric("mse"))
    assert (len(tested) == len(unit)) == (name != "holdout")


@pytest.mark.parametrize(
    ("problem", "honest"),
    [
        ({"name": "grouped", "groups": 10, "correlation": 0.9}, "kfold"),
        ({"name": "autocorrelated", "correlation": 0.9}, "blocked"),
    ],
)
def test_shuffling_dependent_rows_flatters(problem, honest):
    naive = {"name": "kfold", "groups": False, "label": "naive"}
    rows = run(40, problem=problem, n_train=200, learner=NEAREST, estimator=[naive, honest])
    share = rows.groupby("estimator")["estimate"].mean() / rows["truth"].mean()
    assert share["naive"] < 0.5 and 0.8 < share[honest] < 1.3


def test_a_tree_in_time_is_pruned_on_blocks():
    made, _ = procedure(problem={"name": "autocorrelated", "classes": 2}, folds=4)
    trial, _ = Experiments(made.settings).trial(0)
    splits = trial.learner.fit(trial.data, np.arange(40)).cv.split(trial.data.X)
    assert [test.tolist() for _, test in splits] == np.arange(40).reshape(4, 10).tolist()


def test_tuning_keeps_the_copies_of_a_resample_together():
    """A copy in another fold would make one neighbour look best, and that errs far more here."""
    tuned = {"name": "knn", "grid": {"n_neighbors": [1, 15]}}
    made, _ = procedure(problem="gaussians", p=0.2, n_train=150, learner=tuned, folds=5)
    trial, _ = Experiments(made.settings).trial(0)
    model = trial.learner.fit(trial.data, np.arange(150).repeat(3))
    assert model.cv_results_["mean_test_score"][0] < 0.85


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_table_with_labels_gaps_and_copies_is_a_population(here):
    table = load_breast_cancer(as_frame=True).frame.iloc[:, [0, 1, 4, -1]].iloc[:200].copy()
    table["target"] = table["target"].map({0: "malignant", 1: "benign"})
    table["site"] = np.resize(["north", "south", "east"], 200)
    table.iloc[::9, 1] = np.nan
    pd.concat([table, table]).to_csv("rows.csv", index=False)
    entry = {"problem": {"name": "rows.csv", "target": "target"}, "n_train": 61, "folds": 3}
    data = Experiments(procedure(**entry)[0].settings).trial(0)[0].everything
    drawn, new = ({*map(str, part.to_numpy())} for part in (data.X[:61], data.X[61:]))
    assert (len(drawn), len(new), len(drawn | new)) == (31, 169, 200)
    for learner in ("tree", LINEAR):
        one, other = (
            run(1, **entry, learner=learner, metric=metric, positive=label)[["estimate", "truth"]]
            for metric, label in (("sensitivity", "malignant"), ("specificity", "benign"))
        )
        pd.testing.assert_frame_equal(one, other)
        assert one["truth"].between(0, 1, inclusive="right").all()


@pytest.mark.parametrize(
    ("returned", "metric"),
    [
        ("x, x[:, 0] + rng.normal(size=n)", "mse"),
        ("x, np.array(list('abc'))[x[:, :3].argmax(axis=1)]", "error"),
        ("x, np.where(x[:, 0] > 0, 1, -1), np.arange(n) // 4", "error"),
    ],
)
def test_a_file_needs_only_sample(here, returned, metric):
    code = (
        f"import numpy as np\ndef sample(rng, n):\n x = rng.normal(size=(n, 4))\n return {returned}"
    )
    (here / "mine.py").write_text(code)
    rows = run(problem="mine.py", n_train=200, learner=LINEAR)
    assert set(rows["metric"]) == {metric}
    assert rows["truth"].between(*{"mse": (0.9, 1.15), "error": (0, 0.1)}[metric]).all()


def own(here, name, body):
    (here / f"{name}.py").write_text(f"import numpy as np\n{body}")
    return f"{name}.estimate"


def test_a_users_function_scores_its_own_splits(here):
    body = (
        "def estimate(score, y, width):\n"
        "    rows = np.arange(len(y))\n"
        "    mean = np.mean([score(rows != row, [row]) for row in rows])\n"
        "    return mean, mean - width, mean + width\n"
    )
    mine = {"name": own(here, "own_loo", body), "params": {"width": 0.5}, "label": "mine"}
    rows = run(problem="wine", estimator=["loo", mine])
    np.testing.assert_allclose(rows.loc["mine", "estimate"], rows.loc["loo", "estimate"])
    np.testing.assert_allclose(rows.loc["mine", "high"], rows.loc["loo", "estimate"] + 0.5)
    assert set(rows["fits"]) == {40}


@pytest.mark.parametrize(
    ("name", "body", "message"),
    [
        ("own_a", "def estimate(y): return y", "Return a finite estimate"),
        ("own_b", "def estimate(): return None", "Return a finite estimate"),
        ("own_c", "def estimate(model): return 0", "It may take score, x, y, groups, rng"),
        ("own_d", "def estimate(score): return score([], [0])", "at least one training row"),
        ("own_e", "def estimate(score): return score([0], [40])", "IndexError"),
        ("own_f", "estimate = 3", "is not a function"),
    ],
)
def test_a_faulty_function_is_explained(here, name, body, message):
    with pytest.raises(InputError, match=re.escape(message)):
        run(problem="circle", estimator=own(here, name, body))
