"""The estimator as scikit-learn and pandas users meet it."""

import pickle

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_wine, make_classification
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, GroupKFold, RepeatedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

from foldwise.errors import InputError
from foldwise.tree.engine.route import find_leaves
from foldwise.tree.estimator import CVTreeClassifier

X, Y = load_wine(return_X_y=True, as_frame=True)


@estimator_checks.parametrize_with_checks([CVTreeClassifier()])
def test_scikit_learns_checks(estimator, check, monkeypatch):
    # Without this, the array API check skips itself.
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    check(estimator)


def test_scikit_learns_check_of_column_names():
    estimator_checks.check_dataframe_column_names_consistency("tree", CVTreeClassifier())


def test_in_a_pipeline_and_a_grid_search():
    grid = {"cvtreeclassifier__max_depth": [1, 4]}
    search = GridSearchCV(make_pipeline(StandardScaler(), CVTreeClassifier()), grid).fit(X, Y)
    assert search.best_params_ == {"cvtreeclassifier__max_depth": 4}
    assert search.best_score_ > 0.8


def test_threads_change_no_byte():
    x, y = make_classification(2000, 8, n_informative=5, n_classes=3, flip_y=0.2, random_state=0)
    x[:, 0], x[::7, 1] = x[:, 0].round(), np.nan
    w = np.random.default_rng(0).random(2000)
    models = [CVTreeClassifier(categorical_features=[0], n_jobs=n).fit(x, y, w) for n in (1, 2, -1)]
    assert len({joblib.hash(model.set_params(n_jobs=None)) for model in models}) == 1


def test_a_model_mapped_from_disk_needs_no_compiling(tmp_path):
    model = CVTreeClassifier().fit(X, Y)
    joblib.dump(model, tmp_path / "model")
    loaded = joblib.load(tmp_path / "model", mmap_mode="r")
    assert (loaded.predict_proba(X) == model.predict_proba(X)).all()
    assert loaded.prune(leaves=3).rules() == model.prune(leaves=3).rules()
    assert len(find_leaves.signatures) == 1


def test_a_pickle_of_another_format_is_refused():
    state = CVTreeClassifier().fit(X, Y).__getstate__()
    assert state["format_version"] == 3
    with pytest.raises(InputError, match="saved in format 4"):
        CVTreeClassifier().__setstate__({**state, "format_version": 4})


def test_prune_returns_a_copy_that_can_grow_back():
    model = CVTreeClassifier().fit(X, Y)
    before = pickle.dumps(model)
    root = model.prune(alpha=np.inf)
    assert (root.n_leaves_, root.prune(alpha=0).score(X, Y)) == (1, 1)
    for row in model.pruning_table_.itertuples():
        pruned = root.prune(leaves=row.leaves)
        assert (pruned.n_leaves_, pruned.cv_error_) == (row.leaves, row.cv_error)
        assert model.prune(pruned.alpha_).rules() == pruned.rules()
    size = model.frontier_.query("not admissible")["leaves"].iloc[0]
    assert np.isnan([model.prune(leaves=size).alpha_, model.prune(leaves=size).cv_error_]).all()
    assert pickle.dumps(model) == before


def test_columns_of_every_kind_keep_their_names():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "count": pd.array(rng.choice([1, 2, 3, None], 400), "Int64"),
            "flag": pd.array(rng.choice([True, False, None], 400), "boolean"),
            "size": pd.Categorical(rng.choice([10, 20, 30], 400)),
            "mixed": rng.choice(np.array(["a", 1, None], object), 400),
            "boxed": rng.choice(np.array([0.5, 7, pd.NA], object), 400),
            "empty": np.nan,
        }
    )
    signs = [
        frame["count"].eq(3).fillna(False),
        frame["flag"].fillna(False),
        frame["size"] == 20,
        frame["mixed"] == "a",
        frame["boxed"].isna(),
    ]
    y = np.select([sign.to_numpy(bool) for sign in signs], range(5), 5)
    model = CVTreeClassifier().fit(frame, y)
    assert model.score(frame, y) == 1
    assert model.feature_names_in_.tolist() == list(frame)
    for rule in ("count > 2.5", "flag in {True}", "size in {20}", "{'a'}", "boxed is missing"):
        assert rule in model.rules()
    assert [model.predict(frame[at : at + 1])[0] for at in range(20)] == y[:20].tolist()


@pytest.mark.parametrize("chosen", [["code"], [1], [False, True], np.array([False, True])])
def test_numbers_can_be_declared_categories(chosen):
    frame = pd.DataFrame({"zero": 0, "code": [1, 2, 3, 4] * 5})
    model = CVTreeClassifier(categorical_features=chosen).fit(frame, [0, 1] * 10)
    assert model.rules().startswith("code in {1, 3}: class 0")


def test_a_list_may_mix_text_and_numbers():
    x = [[kind, size] for kind in "ab" for size in range(20)]
    model = CVTreeClassifier().fit(x, [kind == "a" and size > 9 for kind, size in x])
    assert model.predict([["a", 9.7], ["a", 9.2], ["b", 30]]).tolist() == [True, False, False]


def test_a_stray_mark_among_numbers_is_named():
    with pytest.warns(UserWarning, match=r"'ash' is read as \d+ categories.*'\?'"):
        CVTreeClassifier().fit(X.assign(ash=["?", *X["ash"][1:].astype(str)]), Y)


def test_masked_values_are_missing():
    x = np.ma.masked_array([[1.0], [1.0]] * 5, [[True], [False]] * 5)
    assert "x0 is missing: class 1" in CVTreeClassifier().fit(x, [1, 0] * 5).rules()


def test_splitters_get_the_groups_and_repeats_add_no_precision():
    groups = np.arange(len(X)) % 7
    by_splitter = CVTreeClassifier(cv=GroupKFold(7)).fit(X, Y, groups=groups)
    by_number = CVTreeClassifier(cv=10).fit(X, Y, groups=[f"site {at}" for at in groups])
    assert by_splitter.cv_curve_.equals(by_number.cv_curve_)
    curve = CVTreeClassifier(cv=RepeatedKFold(random_state=0)).fit(X, Y).cv_curve_
    error = curve["cv_error"]
    np.testing.assert_allclose(curve["cv_se"], np.sqrt(error * (1 - error) / len(X)))


@pytest.mark.parametrize(
    ("options", "data", "message"),
    [
        ({}, {"X": X.assign(ash=np.inf)}, "infinity in column 'ash'"),
        ({}, {"X": X.assign(ash=pd.Timestamp(0))}, "'ash' has the type datetime"),
        ({}, {"X": X[:0], "y": Y[:0]}, "at least one row"),
        ({}, {"X": np.empty((0, 2)), "y": []}, "0 sample"),
        ({}, {"X": X["ash"]}, "table of rows and columns"),
        ({}, {"X": [[1, 2], [3]]}, "table of rows and columns"),
        ({}, {"X": sparse.csr_array(X)}, "toarray"),
        ({}, {"X": X[:1], "y": Y[:1]}, "at least 2 samples"),
        ({}, {"y": X["ash"]}, "continuous"),
        ({}, {"y": X["ash"].astype(object)}, "continuous"),
        ({}, {"y": X["proline"]}, "121 different values in 178 rows"),
        ({}, {"y": Y[1:]}, "178 rows and y has 177"),
        ({}, {"y": X[["ash", "hue"]]}, "one column"),
        ({}, {"y": ["a"] * 177 + [np.nan]}, "first at row 177"),
        ({}, {"sample_weight": -Y}, "negative"),
        ({}, {"sample_weight": 0 * Y}, "weight is zero"),
        ({}, {"sample_weight": [1, 2]}, "178 weights"),
        ({}, {"groups": [1, 2]}, "each of the 178 rows"),
        ({}, {"groups": 0 * Y}, "at least 2 groups"),
        ({"cv": 1}, {}, "cv must be a whole number"),
        ({"cv": 2.5}, {}, "cv must be a whole number"),
        ({"cv": "ten"}, {}, "a splitter"),
        ({"cv": []}, {}, "holds out no row"),
        ({"cv": [([], [0])]}, {}, "trains on no row"),
        ({"cv": [([0], [178])]}, {}, "from 0 to 177"),
        ({"cv": GroupKFold()}, {}, "groups"),
        ({"rule": "2se"}, {}, "'min' or '1se'"),
        ({"min_samples_leaf": 0.1}, {}, "min_samples_leaf"),
        ({"class_weight": {"x": 1}}, {}, r"classes are \[0, 1, 2\]"),
        ({"class_weight": "even"}, {}, "'balanced'"),
        ({"categorical_features": ["colour"]}, {}, "no column"),
        ({"categorical_features": "ash"}, {}, "a list"),
        ({"categorical_features": [True]}, {}, "13 columns"),
        ({"categorical_features": None}, {"X": X.assign(ash="a")}, "'ash' must hold numbers"),
        ({"n_jobs": 0}, {}, "n_jobs"),
        ({"random_state": -1}, {}, "random_state"),
    ],
)
def test_bad_input_gets_a_clear_error_and_spoils_no_model(options, data, message):
    model = CVTreeClassifier().fit(X, Y)
    before = model.predict(X)
    with pytest.raises(InputError, match=message):
        model.set_params(**options).fit(**{"X": X, "y": Y, **data})
    assert (model.predict(X) == before).all()


def test_bad_calls_after_fitting():
    model = CVTreeClassifier().fit(X, Y)
    for arguments in (
        {},
        {"alpha": 0, "leaves": 1},
        {"alpha": np.nan},
        {"alpha": -1},
        {"leaves": 0},
    ):
        with pytest.raises(InputError, match=r"alpha|leaves"):
            model.prune(**arguments)
    with pytest.raises(InputError, match="ash"):
        model.predict(X.drop(columns="ash"))
    with pytest.raises(InputError, match="'ash' must hold numbers"):
        model.predict(X.assign(ash="much"))
    with pytest.raises(NotFittedError):
        CVTreeClassifier().rules()


@pytest.mark.parametrize(
    ("fitted", "given"),
    [
        (["1", "2", "3+"], [1, 2]),
        (["1", "2", "3+"], [1.0, 2.0]),
        ([1, 2, 3], ["1", "2"]),
        (["TRUE", "FALSE", "?"], [True, False]),
    ],
)
def test_a_category_matches_when_a_reader_gives_it_another_type(fitted, given):
    model = CVTreeClassifier(categorical_features=["k"])
    model.fit(pd.DataFrame({"k": fitted * 20}), list("abb") * 20)
    assert list(model.predict(pd.DataFrame({"k": given}))) == ["a", "b"]


def test_a_split_that_tests_on_its_training_rows_gives_a_warning():
    with pytest.warns(UserWarning, match="tests on rows that it trains on"):
        CVTreeClassifier(cv=[(range(len(X)), range(10))]).fit(X, Y)
