import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, ShuffleSplit, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from foldwise import InputError
from foldwise.bound import AllSplits, Blocks, KFold, LeaveOneOut, cv_estimate, guarantee

X = np.random.default_rng(0).random((53, 2))
Y = np.where(X.sum(axis=1) > 1, "high", "low")
TREE = DecisionTreeClassifier(random_state=0)


@pytest.mark.parametrize("design", [Blocks(), KFold(5, 2), ShuffleSplit(4, random_state=0)])
def test_the_estimate_is_the_plain_mean_of_a_refit_loop(design):
    errors = [np.mean(TREE.fit(X[a], Y[a]).predict(X[b]) != Y[b]) for a, b in design.split(X)]
    estimate = cv_estimate(TREE, X, Y, design)
    assert list(estimate.split_errors) == errors
    assert estimate.error == pytest.approx(np.mean(errors))
    for of in ("learner", "models"):
        expected = guarantee(design, 53, of=of).interval(estimate.error, 0.9)
        assert estimate.interval(0.9, of=of) == expected


def test_tables_sparse_matrices_columns_and_generators_give_the_same_error():
    error = cv_estimate(TREE, X, Y, 5).error
    index = np.arange(53)[::-1]
    assert cv_estimate(TREE, pd.DataFrame(X, index), pd.Series(Y, index), 5).error == error
    assert cv_estimate(TREE, sparse.csr_array(X), Y[:, None], KFold(5).split(X)).error == error


def test_leave_one_out_of_the_mean_has_a_closed_form():
    y = X[:, 0]
    estimate = cv_estimate(DummyRegressor(), X, y, LeaveOneOut(), loss="squared", loss_range=(0, 1))
    assert estimate.error == pytest.approx(y.var() * (53 / 52) ** 2)


def test_a_loss_of_ones_own_sets_the_scale_of_the_interval():
    def cost(truth, guess):
        return np.where(truth == guess, -1, 4)

    plain = cv_estimate(TREE, X, Y, Blocks())
    costly = cv_estimate(TREE, X, Y, Blocks(), loss=cost, loss_range=(-1, 4))
    assert costly.interval() == pytest.approx([5 * end - 1 for end in plain.interval()])


def test_stratified_splits_give_an_estimate_and_a_message_but_no_interval():
    with pytest.warns(UserWarning, match="does not cover stratified"):
        estimate = cv_estimate(TREE, X, Y, StratifiedKFold(5))
    assert len(estimate.split_errors) == 5
    with pytest.raises(InputError, match="does not cover stratified"):
        estimate.interval()


@pytest.mark.filterwarnings("error")
def test_a_list_of_splits_gets_no_interval_if_it_looks_stratified():
    y = np.random.default_rng(0).integers(0, 2, 400)
    x = np.zeros((400, 1))
    with pytest.warns(UserWarning, match="too evenly"):
        estimate = cv_estimate(TREE, x, y, StratifiedKFold(5).split(x, y))
    with pytest.raises(InputError, match="does not cover stratified"):
        estimate.interval()
    for design in (KFold(5, seed=seed) for seed in range(5)):
        listed = cv_estimate(TREE, x, y, design.split(x))
        assert listed.interval() == pytest.approx(cv_estimate(TREE, x, y, design).interval())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "regressor needs its own loss"),
        ({"loss": "squared"}, "Pass loss_range"),
        ({"loss": "hinge"}, "one of"),
        ({"loss": "absolute", "loss_range": (0, 0.1)}, "outside the loss range"),
        ({"loss": lambda a, b: a * np.nan, "loss_range": (0, 1)}, "nan is outside"),
        ({"loss": lambda a, b: 0.5, "loss_range": (0, 1)}, "one number for each row"),
    ],
)
def test_bad_losses_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        cv_estimate(DummyRegressor(), X, X[:, 0], 5, **options)


@pytest.mark.parametrize(
    ("learner", "y", "design", "message"),
    [
        ("tree", Y, 5, "fit and predict"),
        (TREE, Y[1:], 5, "each of the 53 rows"),
        (TREE, Y, GroupKFold(), "cannot split these data"),
        (TREE, Y, AllSplits(20), "Use Blocks"),
        (LogisticRegression(), Y, Blocks(1), "held one class"),
    ],
)
def test_failures_name_their_cause(learner, y, design, message):
    with pytest.raises(InputError, match=message):
        cv_estimate(learner, X, y, design)
