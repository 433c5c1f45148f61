"""Row values against scikit-learn's metrics, and against their derivatives in a row's weight."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

from foldwise.metrics.catalogue import named_metric
from foldwise.metrics.costs import cheapest, cost_matrix, cost_metric

BINARY = {
    "accuracy": sk.accuracy_score,
    "auc": sk.roc_auc_score,
    "average_precision": sk.average_precision_score,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "sensitivity": sk.recall_score,
    "specificity": partial(sk.recall_score, pos_label=0),
    "precision": partial(sk.precision_score, zero_division=0),
    "f1": sk.f1_score,
    "f1_macro": partial(sk.f1_score, average="macro"),
    "brier": sk.brier_score_loss,
    "log_loss": sk.log_loss,
}
MANY = {
    "auc": partial(sk.roc_auc_score, multi_class="ovr"),
    "average_precision": sk.average_precision_score,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "precision": partial(sk.precision_score, average="macro", zero_division=0),
    "f1": partial(sk.f1_score, average="macro"),
    "f1_weighted": partial(sk.f1_score, average="weighted"),
    "precision_weighted": partial(sk.precision_score, average="weighted", zero_division=0),
    "roc_auc_ovr_weighted": partial(sk.roc_auc_score, multi_class="ovr", average="weighted"),
    "brier": sk.brier_score_loss,
    "log_loss": sk.log_loss,
}
NUMBERS = {"rmse": sk.root_mean_squared_error, "mae": sk.mean_absolute_error, "r2": sk.r2_score}
CASES = [(k, *one) for k, own in ((2, BINARY), (3, MANY), (0, NUMBERS)) for one in own.items()]


@pytest.mark.parametrize(("classes", "name", "theirs"), CASES, ids=lambda one: str(one)[:18])
@given(seed=st.integers(0, 999))
@settings(max_examples=4)
def test_row_values_are_the_metric_plus_each_rows_influence(classes, name, theirs, seed):
    rng, metric = (
        np.random.default_rng(seed),
        named_metric(name, classes, 1 if classes == 2 else None),
    )
    if classes:
        y, votes = np.arange(30) % 5 % classes, rng.integers(1, 4, (classes, 30))  # With ties.
        predicted = np.vstack([votes.argmax(axis=0), votes / votes.sum(axis=0)])
    else:
        y, predicted = rng.normal(size=30), rng.normal(size=(1, 30))
    said = metric.part(predicted)
    values = 1.0 * metric.values(y, predicted)
    said = said[1] if said.shape == (2, 30) else said.T
    assert metric.shown(values.mean()) == pytest.approx(theirs(y, said))
    nudge = 1e-6 * rng.normal(size=30)
    moved = metric.shown(np.average(values, weights=1 + nudge))
    assert moved == pytest.approx(theirs(y, said, sample_weight=1 + nudge), abs=1e-10)


@pytest.mark.parametrize(
    ("name", "value"),
    [("error", 0.2), ("auc", 0.5), ("average_precision", 0.2), ("f1", 1 / 3), ("brier", 0.16)],
)
def test_baselines_have_their_closed_forms(name, value):
    metric, y = named_metric(name, 2, 1), np.array([0, 0, 0, 0, 1])
    assert metric.shown(metric.values(y, metric.constant(y)).mean()) == pytest.approx(value)


def test_the_cheapest_class_changes_at_the_ratio_of_the_costs():
    risk = np.array([0, 0.16, 0.17, 1])
    assert cheapest(np.array([[0, 1], [5, 0]]), np.array([1 - risk, risk])).tolist() == [0, 0, 1, 1]


def in_folds(name, y, score, fold):
    return named_metric(name, 2, 1).values(y, np.array([0 * y, -score, score]), fold)


@given(seed=st.integers(0, 999))
def test_the_auc_counts_only_the_pairs_within_a_fold(seed):
    rng = np.random.default_rng(seed)
    y, fold, score = np.arange(40) % 2, rng.integers(4, size=40), rng.integers(5, size=40)
    pairs = (y[:, None] > y) & (fold[:, None] == fold)
    expected = np.mean((np.sign(score[:, None] - score)[pairs] + 1) / 2)
    assert in_folds("auc", y, score + 9 * fold, fold).mean() == pytest.approx(expected)


def test_the_rows_of_a_fold_average_to_its_own_auc():
    y, fold = np.arange(100) % 2, np.arange(100) % 5
    score = y + np.random.default_rng(0).normal(size=100)
    expected = [sk.roc_auc_score(y[fold == at], score[fold == at]) for at in range(5)]
    assert np.bincount(fold, in_folds("auc", y, score, fold)) / 20 == pytest.approx(expected)


def test_small_folds_do_not_flatter_the_average_precision_and_their_scales_do_not_harm_it():
    y, fold = 1 * (np.arange(100) < 10), np.arange(100) % 5
    noise = np.random.default_rng(0).normal(size=(200, 100))
    ours = np.mean([in_folds("average_precision", y, score, fold).mean() for score in noise])
    pooled = np.mean([sk.average_precision_score(y, score) for score in noise])
    assert ours == pytest.approx(pooled, abs=0.01)  # The mean of the folds' own is 0.08 higher.
    assert in_folds("average_precision", y, y + 9.0 * fold, fold).mean() == pytest.approx(1)


@pytest.mark.parametrize(
    "cost",
    [
        "fn=5, fp=2",
        {"fp": 2, "fn": 5},
        "0,5;2,0",
        [[0, 5], [2, 0]],
        pd.DataFrame([[0, 2], [5, 0]], ["b", "a"], ["b", "a"]),
    ],
)
def test_every_form_of_a_cost_means_the_same(cost):
    metric = cost_metric(cost_matrix(cost, ["a", "b"], positive=0))
    assert metric.loss(np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])).tolist() == [0, 5, 2, 0]
