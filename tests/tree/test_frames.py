"""The tree that is grown by frames is the one that is grown by partitions."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foldwise.tree import crossval
from foldwise.tree.estimator import CVTreeClassifier

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def assert_same_tree(x, y, weights=None, **options):
    found = []
    for framed in (True, False):
        with (
            patch.object(crossval, "repays_frames", return_value=framed),
            patch.object(crossval, "grow_framed", wraps=crossval.grow_framed) as grown,
        ):
            model = CVTreeClassifier(cv=3, **options).fit(x, y, weights)
        assert grown.called == framed
        found.append((model._full.nodes.tobytes(), model.cv_curve_.to_csv()))
    assert found[0] == found[1]


@settings(max_examples=80)
@given(
    seed=st.integers(0, 10**6),
    rows=st.sampled_from([9, 32, 33, 200, 1024, 1025, 6000]),
    classes=st.sampled_from([2, 2, 3, 7, 16]),
    noise=st.sampled_from([0.01, 0.2, 1]),
    heaviest=st.sampled_from([1, 1, 3, 250]),
    least=st.sampled_from([1, 1, 2, 40]),
    limits=st.sampled_from([{}, {}, {"max_depth": 4}, {"min_samples_split": 12}]),
)
def test_any_table(seed, rows, classes, noise, heaviest, least, limits):
    rng = np.random.default_rng(seed)
    x = rng.random((rows, 5))
    classes = min(classes, rows // 3)
    y = (x[:, :2].mean(axis=1) * classes).astype(int)
    y = np.where(rng.random(rows) < noise, rng.integers(classes, size=rows), y)
    # Features with no ties, a few, many, and only ties.
    x = np.floor(x * rng.choice([2.0**53, 2.0**53, rows, 30, 2, 1], 5))
    by_class = np.append(1, rng.integers(1, heaviest + 1, classes - 1))
    weights = by_class[y] * np.append(np.ones(6), rng.random(rows - 6) < 0.9)
    assert_same_tree(x, y, weights, min_samples_leaf=least, **limits)


@pytest.mark.parametrize(
    "options",
    [{"loss": [[0, 1], [5, 0]]}, {"priors": [0.3, 0.7]}, {"class_weight": "balanced", "n_jobs": 2}],
)
def test_costs_and_priors(options):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(5000, 4))
    assert_same_tree(x, x[:, 0] + rng.normal(size=5000) > 1, **options)


def test_splits_that_gain_nothing_and_features_that_tie():
    x = np.indices((40, 40)).reshape(2, -1).T
    assert_same_tree(np.hstack([x, x, -x]), x.sum(axis=1) % 2)


def test_gaps_and_far_apart_weights_are_left_to_partitions():
    rng = np.random.default_rng(0)
    x, y = rng.random((2000, 8)), rng.integers(2, size=2000)
    with patch.object(crossval, "grow_framed", wraps=crossval.grow_framed) as grown:
        CVTreeClassifier(cv=2, class_weight={1: 1000}).fit(x, y)
        CVTreeClassifier(cv=2).fit(np.where(x < 0.01, np.nan, x), y)
        assert not grown.called
        CVTreeClassifier(cv=2).fit(x, y)
        assert grown.called
