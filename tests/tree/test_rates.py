"""Trees of counts and of times to an event."""

import json
import pickle
import sqlite3
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV

import foldwise
from foldwise import CVTreeRegressor, CVTreeSurvival, InputError, load_tree
from foldwise.metrics.censoring import followed
from foldwise.tree.rates import Survival
from tests.tree import slow_rates
from tests.tree.slow import striped_splits


def draw(rows, seed=0):
    rng = np.random.default_rng(seed)
    x = (8 * rng.normal(size=(rows, 2))).round() / 8
    rate, time = np.exp(x[:, 0] > 0), rng.uniform(0.2, 2, rows)
    event = rng.exponential(1 / rate**1.5).round(1) + 0.1
    return x, rng.poisson(rate * time), time, np.c_[np.minimum(event, time), event <= time]


def fit(kind, x, events, time, weights=None, **options):
    if kind == "survival":
        return CVTreeSurvival(**options).fit(x, np.c_[time, events], weights)
    return CVTreeRegressor(criterion="poisson", **options).fit(x, events, weights, exposure=time)


def case(kind, rows, seed=0):
    x, counts, exposure, y = draw(rows, seed)
    return (x, y[:, 1], y[:, 0]) if kind == "survival" else (x, counts, exposure)


KINDS = pytest.mark.parametrize("kind", ["counts", "survival"])


@KINDS
@pytest.mark.parametrize("seed", range(6))
def test_the_trees_the_curve_and_the_frontier_are_those_of_the_slow_version(kind, seed):
    (x, events, time), rng = case(kind, 24, seed), np.random.default_rng(seed)
    weights = rng.integers(1, 4 if seed % 2 else 2, 24)
    x[rng.random(x.shape) < 0.1 * (seed > 3)] = np.nan
    splits, options = striped_splits(24, 3), {"min_samples_leaf": 1 + seed % 3}
    model = fit(kind, x, events, time, weights, cv=splits, **options)
    curve = model.cv_curve_
    alphas = (curve["alpha_from"] + curve["alpha_to"].clip(upper=9)) / 2
    predicted, errors, least = slow_rates.everything(
        x, events, time, weights, splits, alphas, kind == "survival", **options
    )
    np.testing.assert_allclose([model.prune(alpha).predict(x) for alpha in alphas], predicted)
    np.testing.assert_allclose(curve["cv_error"], errors)
    assert dict(model.frontier_[["leaves", "train_error"]].to_numpy()) == pytest.approx(least)


@KINDS
@pytest.mark.parametrize("seed", range(5))
def test_passing_over_blocks_of_cuts_never_misses_the_best(kind, seed):
    x = np.random.default_rng(seed).normal(size=(900, 3))
    model = fit(kind, x, *case(kind, 900, seed)[1:], max_depth=1, cv=2).prune(0)
    (events, exposure, *_), falls = model._tree.cases, []
    x = x[np.argsort(model.apply(x), kind="stable")]
    for column in x.T:
        c, t = (part[np.argsort(column)].cumsum() for part in (events, exposure))
        sides = (c[:-1], t[:-1]), (c[-1] - c[:-1], t[-1] - t[:-1])
        falls.append(sum(a * np.log(np.maximum(a, 1e-9) / b) for a, b in sides))
    feature, cut = np.unravel_index(np.argmax(falls), (3, 899))
    assert model.nodes_["feature"][0] == f"x{feature}" and model.nodes_["rows"][1] == cut + 1


def test_levels_are_ordered_by_their_rate_and_not_by_their_count():
    x = pd.DataFrame({"kind": np.repeat(list("abc"), 20)})
    exposure = np.repeat([1.0, 100, 10], 20)
    model = fit("counts", x, np.repeat([5, 10, 50], 20), exposure, max_depth=1)
    assert model.nodes_["condition"][1] == "kind in {'b'}"
    assert model.predict(x[:21:20]) == pytest.approx([5, 0.1], rel=0.01)


def test_a_folds_tree_never_sees_the_held_out_times():
    _, events, time = case("survival", 50)
    trained = 1.0 * (np.arange(50) < 40)
    seen = (
        Survival(np.where(trained, events, other), time + (1 - trained) * other, 1).weigh(
            trained, False
        )
        for other in (0, 1)
    )
    np.testing.assert_array_equal(*(criterion.weighted for criterion, *_ in seen))


def test_a_leaf_has_the_kaplan_meier_curve_of_its_rows():
    x = np.repeat([[0], [1]], 5, axis=0)
    y = np.c_[[1, 2, 2, 3, 4, 10, 20, 30, 40, 50], [1, 1, 0, 1, 0, 0, 0, 1, 0, 0]]
    model = CVTreeSurvival(cv=2).fit(x, y).prune(leaves=2)
    expected = [[1, 4 / 5, 3 / 5, 3 / 10, 3 / 10], [1, 1, 1, 1, 2 / 3]]
    np.testing.assert_allclose(model.predict_survival([[0], [1]], [0.5, 1, 2.5, 3, 99]), expected)
    assert model.predict_survival([[0], [1]], 3).shape == (2,)
    assert model.prune(leaves=1).predict_survival([[1]], 1) == pytest.approx(0.9)
    assert "(5 rows, 3 events, median 3)" in model.rules()
    assert model.nodes_["events"].tolist() == [4, 3, 1]
    assert len(foldwise.plot_survival(model).axes[0].lines) == 2
    steps = [line for line in foldwise.plot_tree(model).axes[0].lines if "steps" in line.get_ds()]
    assert len(steps) == 2


def test_every_form_of_the_target_gives_one_tree():
    x, event, time = case("survival", 150)
    forms = [
        followed(event, time),
        np.rec.fromarrays([time, event == 1], names="days,died"),
        pd.DataFrame({"died": event == 1, "days": pd.to_timedelta(time, "D")}),
        np.c_[event, time],
        np.c_[time, event].tolist(),
    ]
    predicted = [CVTreeSurvival().fit(x, y).predict(x) for y in forms]
    assert np.ptp(predicted[0]) > 0.5
    np.testing.assert_allclose(predicted, [predicted[0]] * len(forms))


@KINDS
def test_the_unit_of_time_changes_no_split(kind):
    x, events, time = case(kind, 200)
    days, years = (fit(kind, x, events, time * unit) for unit in (365, 1))
    np.testing.assert_allclose(days.pruning_table_, years.pruning_table_)
    np.testing.assert_allclose(days.predict(x) * (365 if kind == "counts" else 1), years.predict(x))


def test_rates_weighted_by_their_exposure_give_the_tree_of_the_counts():
    x, events, time = case("counts", 200)
    as_in_scikit_learn = fit("counts", x, events / time, None, time, max_depth=2).prune(0)
    expected = fit("counts", x, events, time, max_depth=2).prune(0).predict(x)
    np.testing.assert_allclose(as_in_scikit_learn.predict(x), expected)


@KINDS
def test_weights_that_add_up_to_one_do_not_shrink_the_rates_away(kind):
    x, events, time = case(kind, 300)
    plain, small = (fit(kind, x, events, time, w).predict(x) for w in (None, np.full(300, 1 / 300)))
    np.testing.assert_allclose(small, plain, rtol=0.05)


@KINDS
@pytest.mark.parametrize("first_time", [0, 1])
def test_one_event_and_times_of_zero_give_finite_errors(kind, first_time):
    events, time = np.eye(12)[0], np.append(first_time or 1 * (kind == "counts"), np.arange(11))
    model = fit(kind, np.arange(12)[:, None], events, time)
    assert np.isfinite(model.cv_curve_["cv_error"]).all()
    assert (model.prune(0).predict(np.arange(12)[:, None]) > 0).all()


@KINDS
@pytest.mark.parametrize("missing", ["side", "surrogate"])
def test_json_pickles_and_sql_give_the_same_predictions(kind, missing):
    x, events, time = case(kind, 300)
    X = pd.DataFrame(
        {"a": np.where(x[:, 1] > 1, np.nan, x[:, 0]), "b": (x.sum(1) // 1).astype(str)}
    )
    model = fit(kind, X, events, time, np.arange(300) % 3, missing=missing).prune(leaves=9)
    for copy in (load_tree(model.to_json()), pickle.loads(pickle.dumps(model))):
        assert type(copy) is type(model) and copy.rules() == model.rules()
        assert copy.prune(leaves=4).nodes_.equals(model.prune(leaves=4).nodes_)
        assert copy.feature_importances_ == pytest.approx(model.feature_importances_)
    with sqlite3.connect(":memory:") as database:
        X.to_sql("t", database)
        selected = database.execute(f"SELECT {model.to_sql()} FROM t").fetchall()
    np.testing.assert_allclose(np.ravel(selected), model.predict(X), rtol=1e-15)
    record = json.loads(model.to_json())
    record["cases"] = {name: values[1:] for name, values in record["cases"].items()}
    with pytest.raises(InputError, match="damaged"):
        load_tree(json.dumps(record))


def test_a_search_picks_by_the_c_index():
    x, event, time = case("survival", 300)
    grid = {"min_samples_leaf": [300, 5]}
    search = GridSearchCV(CVTreeSurvival(), grid, cv=3).fit(x, followed(event, time))
    assert search.cv_results_["mean_test_score"][0] == 0.5 and search.best_score_ > 0.6


@pytest.mark.parametrize(
    ("y", "cause"),
    [
        (np.c_[[1, 2, -3, 4], [1, 0, 1, 0]], "negative"),
        (np.c_[[1, 2, np.nan, 4], [1, 0, 1, 0]], "missing"),
        (np.c_[[1, 2, 3, 4], [1, 0, np.nan, 0]], "missing"),
        (np.c_[[1, 2, 3, 4], [0, 0, 0, 0]], "no row has an event"),
        (np.c_[[1, 2, 3, 4], [1, 2, 1, 2]], "event == 2"),
        (np.c_[[1, 2, 3, 4], [0, 1, 2, 0]], "competing risks"),
        (np.c_[[0, 1, 2, 3], [1, 2, 3, 4], [0, 1, 1, 0]], "delayed entry"),
        ([1, 2, 3, 4], "two columns"),
        (pd.DataFrame({"time": [1, 2, 3, 4], "censored": [0, 1, 1, 0]}), "did not happen"),
    ],
)
def test_a_bad_target_is_refused_by_its_cause(y, cause):
    with pytest.raises(InputError, match=cause):
        CVTreeSurvival().fit(np.eye(4), y)


@pytest.mark.parametrize(
    ("events", "exposure", "cause"),
    [
        ([1, -1, 0], None, "negative"),
        ([0, 0, 0], None, "no row has an event"),
        ([1, 1, 0], [1, 0, 1], "0 in spite of events"),
        ([1, 1, 0], [1, 1, np.nan], "missing"),
        ([1, 1, 0], [1, 1], "shape"),
    ],
)
def test_bad_counts_are_refused_by_their_cause(events, exposure, cause):
    with pytest.raises(InputError, match=cause):
        fit("counts", np.eye(3), events, exposure)


def test_durations_are_days_everywhere():
    x, events, time = case("survival", 100)
    days, tree = pd.to_timedelta(time, "D"), fit("survival", x, events, time)
    asked = pd.to_timedelta([6, 12], "h")
    assert (tree.predict_survival(x, asked) == tree.predict_survival(x, [0.25, 0.5])).all()
    np.testing.assert_allclose(*(fit("counts", x, events, t).predict(x) for t in (days, time)))


def test_the_score_of_rates_is_that_of_the_expected_counts():
    x, exposure = np.arange(200)[:, None], 100.0 + np.arange(200) % 7 * 100
    counts = exposure / 10 * (1 + (x[:, 0] > 99))
    model = fit("counts", x, counts, exposure)
    assert model.score(x, counts, exposure=exposure) == pytest.approx(1, abs=1e-4)
    with pytest.raises(InputError, match="exposure"):
        model.score(x, counts)


def test_squared_error_takes_no_exposure():
    with pytest.raises(InputError, match="poisson"):
        CVTreeRegressor().fit(np.eye(3), [1, 2, 3], exposure=[1, 1, 1])


@pytest.fixture(scope="module")
def rparts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rpart")
    subprocess.run(["Rscript", Path(__file__).with_name("rpart_rates.R"), folder], check=True)
    return folder


@pytest.mark.slow
@pytest.mark.needs("Rscript")
@pytest.mark.parametrize(
    "name", ["solder", "gbsg_rates", "gbsg_weighted", "stagec", "stagec_complete", "gbsg"]
)
def test_the_tree_is_rparts(rparts, name):
    x, table = (pd.read_csv(rparts / f"{name}{end}.csv") for end in ("", ".table"))
    events, time, weights, fitted = map(x.pop, ("events", "time", "weights", "fitted"))
    kind = "survival" if name in ("stagec", "stagec_complete", "gbsg") else "counts"
    options = {"min_samples_split": 20, "min_samples_leaf": 7, "cv": striped_splits(len(x), 10)}
    missing = "surrogate" if name == "stagec" else "side"
    model = fit(kind, x, events, time, weights, missing=missing, **options)
    np.testing.assert_allclose(model.prune(0).predict(x), fitted)
    least = model.frontier_.set_index("leaves")["train_error"]
    np.testing.assert_allclose(least[table["leaves"]], table["train_error"])
    np.testing.assert_allclose(model.pruning_table_["alpha"][:-6:-1], table["alpha"][:5])
    alphas = np.sqrt(table["alpha"] * table["alpha"].shift(fill_value=np.inf) + 1e-24)
    curve = model.cv_curve_
    errors = curve["cv_error"].to_numpy()[curve["alpha_from"].searchsorted(alphas, "right") - 1]
    assert (abs(errors - table["cv_error"]) < table["cv_se"]).all()
    if kind == "counts":  # For times, rpart's folds have seen the held-out rows.
        np.testing.assert_allclose(errors[:4], table["cv_error"][:4])
