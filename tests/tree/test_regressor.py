"""The regression tree against the slow method, scikit-learn and changes of unit."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_diabetes
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils import estimator_checks

from foldwise.errors import InputError
from foldwise.tree.estimator import CVTreeRegressor
from tests.tree import slow
from tests.tree.test_method import OPTIONS, SMALL

X, Y = load_diabetes(return_X_y=True, as_frame=True)


@estimator_checks.parametrize_with_checks([CVTreeRegressor(), CVTreeRegressor(criterion="poisson")])
def test_scikit_learns_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    check(estimator)


@settings(max_examples=60)
@given(SMALL, OPTIONS, st.sampled_from([1, 0.1, 1 / 3]))
def test_the_curve_and_every_pruned_tree_equal_the_slow_method(data, options, unit):
    x, y, w = (part[:14] for part in data)
    options, total = options | {"criterion": "squared_error"}, int(w.sum())
    splits = slow.striped_splits(len(x), 3)
    model = CVTreeRegressor(cv=splits, **options).fit(x, y * unit, w)
    steps = np.array(slow.cv_curve(x, y, w, splits, **options), float) / [1, total]
    curve = model.cv_curve_[["alpha_from", "cv_error"]] / unit**2
    np.testing.assert_allclose(curve, steps, atol=1e-12)

    tree, table = slow.grow(x, y, w, **options), model.pruning_table_
    probes = np.vstack([x, np.random.default_rng(0).permuted(x, axis=0), [[np.nan] * 3]])
    for alpha, own in zip(slow.bends(tree, total), table["alpha"], strict=True):
        assert own == pytest.approx(alpha * unit**2)
        expected = slow.predict(slow.prune(tree, alpha, total), probes).astype(float)
        np.testing.assert_allclose(model.prune(own).predict(probes), expected * unit, atol=1e-12)


@given(st.integers(0, 10**6), st.sampled_from([1, 9]))
def test_a_subset_split_is_the_best_of_all_subsets(seed, least):
    rng = np.random.default_rng(seed)
    codes, y, w = rng.integers(6, size=50), rng.integers(20, size=50), rng.integers(1, 4, 50)
    model = CVTreeRegressor(categorical_features=[0], max_depth=1, min_samples_leaf=least)
    errors = model.fit(codes[:, None], y, w).prune(0).predict(codes[:, None]) - y
    sides = [
        left for bits in range(64) if least <= (left := bits >> codes & 1 == 1).sum() <= 50 - least
    ]
    best = min(slow.split_impurity(y, w, left, "squared_error") for left in sides)
    assert w @ errors**2 == pytest.approx(best)


def test_splits_means_and_importances_equal_scikit_learns():
    w = np.random.default_rng(0).lognormal(size=len(X))
    ours = CVTreeRegressor(max_depth=3, min_samples_leaf=9).fit(X, Y, w).prune(0)
    theirs = DecisionTreeRegressor(max_depth=3, min_samples_leaf=9).fit(X, Y, w)
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X))
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-8)


@pytest.mark.parametrize("y", [Y / 10, np.sqrt(Y + X["bmi"])], ids=["decimal", "continuous"])
@pytest.mark.parametrize(("shift", "scale"), [(1e9, 1), (0, 1e-9), (-1e6, 1e9), (0, -1 / 3)])
def test_the_unit_and_origin_of_y_change_no_tree(y, shift, scale):
    plain, moved = (CVTreeRegressor().fit(X, target) for target in (y, y * scale + shift))
    assert moved.n_leaves_ == plain.n_leaves_
    assert moved.cv_error_ == pytest.approx(plain.cv_error_ * scale**2, rel=1e-6)
    probes = X.sample(frac=1, random_state=0).assign(bmi=X["bmi"].to_numpy())
    for first, second in ((plain, moved), (plain.prune(0), moved.prune(0))):
        back = (second.predict(probes) - shift) / scale
        np.testing.assert_allclose(back, first.predict(probes), rtol=1e-6)


def test_the_curve_and_its_standard_error_equal_a_refit_loop():
    x = X[:90].assign(kind=np.array([*"abcde", None])[np.arange(90) * 7 % 6])
    y, splits = Y[:90].to_numpy(), slow.striped_splits(90, 3)
    curve = CVTreeRegressor(cv=splits).fit(x, y).cv_curve_
    folds = [(CVTreeRegressor().fit(x.iloc[a], y[a]), b) for a, b in splits]
    for step in curve[:-1:5].itertuples():
        alpha = (step.alpha_from + step.alpha_to) / 2
        losses = np.hstack([(m.prune(alpha).predict(x.iloc[b]) - y[b]) ** 2 for m, b in folds])
        assert [step.cv_error, step.cv_se] == pytest.approx([losses.mean(), losses.std() / 90**0.5])


def test_the_frontier_holds_the_pruning_table():
    model = CVTreeRegressor().fit(X, Y)
    frontier, table = model.frontier_, model.pruning_table_
    envelope = frontier[frontier["admissible"]][::-1]
    np.testing.assert_allclose(envelope["train_error"], table["train_error"], atol=1e-9)
    for row in table.itertuples():
        least = (frontier["train_error"] + row.alpha * frontier["leaves"]).min()
        assert row.train_error + row.alpha * row.leaves == pytest.approx(least)


def test_a_huge_step_swamps_no_detail():
    x = np.column_stack([np.arange(len(X)) % 2, X["bmi"]])
    small, huge = (CVTreeRegressor().fit(x, Y + step * x[:, 0]) for step in (1e5, 1e13))
    assert (huge.n_leaves_, huge.cv_error_) == (small.n_leaves_, pytest.approx(small.cv_error_))
    assert huge.cv_curve_["cv_se"][0] == pytest.approx(small.cv_curve_["cv_se"][0])


def test_steps_are_found_exactly():
    x, y = pd.DataFrame({"kind": list("abcd") * 10}), [0.1, 0.7, 0.1, 0.7] * 10
    model = CVTreeRegressor().fit(x, y)
    assert (model.cv_error_, model.predict(x).tolist()) == (0, y)
    assert model.rules().startswith("kind in {'a', 'c'}: mean 0.1 (20 rows, SD 0)")
    assert CVTreeRegressor().fit(x, [0.3] * 40).rules() == "all rows: mean 0.3 (40 rows, SD 0)"


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (Y.astype(str) + " mg", "must hold numbers"),
        (pd.to_datetime(Y), "must hold numbers"),
        (Y.astype("Float64").mask(Y.index == 7), "first at row 7"),
        (Y * 1e200, "Change its unit"),
    ],
)
def test_a_bad_target_is_refused(y, message):
    with pytest.raises(InputError, match=message):
        CVTreeRegressor().fit(X, y)
