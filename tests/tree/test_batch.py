import subprocess
import sys

import numpy as np
import pytest

from foldwise.errors import InputError
from foldwise.tree.batch import fit_batch
from tests.tree import slow


def draw(rng, experiments, rows, features=2, grid=None, noise=0.2):
    x = rng.random((experiments, rows, features))
    y = (x[..., 0] + x[..., -1] > 1) ^ (rng.random((experiments, rows)) < noise)
    return (np.floor(x * grid) if grid else x), y.astype(np.uint8)


@pytest.mark.parametrize("grid", [None, 5])
@pytest.mark.parametrize("rule", ["min", "1se"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"criterion": "entropy"},
        {"max_depth": 2},
        {"min_samples_leaf": 3},
        {"min_samples_split": 7},
    ],
)
def test_a_batch_equals_the_slow_method(grid, rule, options):
    rng = np.random.default_rng(1)
    rows, folds = 23, 4
    train, test = draw(rng, 6, rows, grid=grid), draw(rng, 6, 40, grid=grid)
    fit = fit_batch(*train, *test, folds=folds, rule=rule, **options)
    w = np.ones(rows, int)
    for at, (x, y, x_test, y_test) in enumerate(zip(*train, *test, strict=True)):
        steps = slow.cv_curve(x, y, w, slow.striped_splits(rows, folds), **options)
        tree = slow.grow(x, y, w, **options)
        alpha = slow.chosen_alpha(steps, rows, rule, slow.bends(tree, rows)[-1])
        tree = slow.prune(tree, alpha, rows)
        assert fit.cv_errors[at] == min(loss for _, loss in steps)
        assert fit.alpha[at] == pytest.approx(float(alpha), rel=1e-14)
        assert (fit.leaves[at], fit.train_errors[at]) == slow.size_and_loss(tree)
        assert fit.test_errors[at] == (slow.predict(tree, x_test) != y_test).sum()


@pytest.mark.parametrize("grid", [None, 4])
@pytest.mark.parametrize("options", [{}, {"max_depth": 2}, {"min_samples_leaf": 3}])
def test_the_fold_trees_test_error_equals_the_slow_method(grid, options):
    rng = np.random.default_rng(5)
    train, test = draw(rng, 25, 22, grid=grid), draw(rng, 25, 30, grid=grid)
    fit = fit_batch(*train, *test, folds=5, fold_trees=True, **options)
    assert list(fit.fold_test_errors) == [
        slow.least_fold_test_errors(x, y, slow.striped_splits(22, 5), x_test, y_test, **options)
        for x, y, x_test, y_test in zip(*train, *test, strict=True)
    ]


@pytest.mark.parametrize("rule", ["min", "1se"])
def test_scoring_the_fold_trees_changes_nothing_else(rule):
    rng = np.random.default_rng(6)
    data = (*draw(rng, 40, 60), *draw(rng, 40, 60))
    plain, scored = (fit_batch(*data, rule=rule, fold_trees=flag) for flag in (False, True))
    np.testing.assert_equal(plain, scored._replace(fold_test_errors=plain.fold_test_errors))


def test_the_boxes_tile_the_space_and_give_the_test_errors():
    rng = np.random.default_rng(2)
    train, test = draw(rng, 30, 150, features=3), draw(rng, 30, 300, features=3)
    fit = fit_batch(*train, *test)
    owner = np.repeat(np.arange(30), fit.leaves)
    assert fit.leaves.max() > 5
    for at, (x, y) in enumerate(zip(*test, strict=True)):
        own = owner == at
        inside = ((fit.lower[own] < x[:, None]) & (x[:, None] <= fit.upper[own])).all(axis=2)
        assert (inside.sum(axis=1) == 1).all()
        assert (fit.label[own][inside.argmax(axis=1)] != y).sum() == fit.test_errors[at]


def test_an_experiment_does_not_depend_on_its_batch():
    rng = np.random.default_rng(3)
    data = (*draw(rng, 20, 60), *draw(rng, 20, 60))
    whole, last = fit_batch(*data), fit_batch(*(part[-1:] for part in data))
    for together, alone in zip(whole, last, strict=True):
        np.testing.assert_array_equal(together[-len(alone) :], alone)


def test_no_test_rows_one_class_and_fewer_rows_than_folds():
    x, y = np.arange(3.0).reshape(1, 3, 1), np.ones((1, 3), np.uint8)
    fit = fit_batch(x, y, x[:, :0], y[:, :0])
    assert [part.item() for part in fit[:-1]] == [0, 0, 0, 0, 1, 0, -np.inf, np.inf, 1]
    assert fit.predicted.shape == (1, 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"folds": 1}, "folds must be"),
        ({"rule": "max"}, "rule must be"),
        ({"criterion": None}, "criterion must be"),
        ({"max_depth": 2.5}, "max_depth must be"),
        ({"y_train": np.full((1, 5), 2)}, "0 or 1"),
        ({"y_test": np.zeros((1, 4))}, "shapes"),
        ({"x_test": np.zeros((1, 5, 3))}, "same experiments and features"),
        ({"x_train": np.full((1, 5, 2), np.inf)}, "finite"),
        ({"x_train": np.zeros((1, 1, 2)), "y_train": np.zeros((1, 1))}, "at least 2"),
    ],
)
def test_bad_input_is_refused(change, message):
    x, y = draw(np.random.default_rng(4), 1, 5)
    with pytest.raises(InputError, match=message):
        fit_batch(**{"x_train": x, "y_train": y, "x_test": x, "y_test": y, **change})


def test_fit_jobs_import_neither_pandas_nor_scikit_learn():
    code = (
        "import sys, foldwise.tree.batch as batch; batch.warm_up();"
        "assert not {'pandas', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
