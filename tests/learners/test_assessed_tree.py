"""An assessment fits the named tree in batches, and gets the estimator's own trees."""

from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foldwise import CVTreeClassifier, assess
from foldwise.data.arrays import from_arrays
from foldwise.errors import InputError
from foldwise.learners.assessed_tree import AssessedTree
from foldwise.learners.making import make_fitter
from foldwise.options import Options
from foldwise.splits.split import Split, striped


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(max_examples=40)
@given(
    seed=st.integers(0, 10**6),
    rows=st.sampled_from([24, 150]),
    classes=st.sampled_from([2, 4]),
    gaps=st.sampled_from([0, 0.1]),
    entry=st.sampled_from(["tree", "tree:rule=1se", "tree:criterion=entropy,min_samples_leaf=3"]),
)
def test_a_batch_predicts_what_single_fits_do(seed, rows, classes, gaps, entry):
    rng = np.random.default_rng(seed)
    x = rng.random((rows, 3))
    codes = (x[:, 0] * classes + rng.random(rows)).astype(int) % classes
    codes[: 2 * classes] = np.arange(2 * classes) % classes
    X = pd.DataFrame(np.where(rng.random(x.shape) < gaps, np.nan, x.round(1)))
    data = from_arrays(
        X.assign(whole=rng.integers(4, size=rows)).rename(columns=str),
        np.array(list("dcba"))[codes],
        Options(),
    )
    every = np.arange(rows)
    # Also fewer rows than folds, one class, and rows that are out of order.
    odd = [every[-7:], every[codes == 0], every[:3:-1]]
    splits = [*striped(rows, 3), *(Split(train, every) for train in odd)]
    learner = make_fitter(entry, 0).asked_for_all(None)
    with patch.object(AssessedTree, "fit", autospec=True, side_effect=AssessedTree.fit) as single:
        fits = list(learner.stream(data, splits))
    assert single.call_count == 1
    for fit, split in zip(fits, splits, strict=True):
        np.testing.assert_array_equal(fit.predicted, learner.fit_split(data, split).predicted)


X = np.random.default_rng(0).normal(size=(200, 3))
Y = X[:, 0] + np.random.default_rng(1).normal(size=200) > 1.3


def test_a_tree_that_is_given_by_its_path_keeps_its_parameters():
    by_path = assess("foldwise.CVTreeClassifier:class_weight=balanced", X, Y, quick=True)
    as_object = assess(CVTreeClassifier(class_weight="balanced"), X, Y, quick=True)
    assert by_path.error == as_object.error != assess("tree", X, Y, quick=True).error


def test_what_is_no_plain_matrix_is_read_as_the_estimator_reads_it():
    hidden = np.abs(X) > 1
    masked, gaps = np.ma.masked_array(X, hidden), np.where(hidden, np.nan, X)
    assert assess("tree", masked, Y, quick=True).error == assess("tree", gaps, Y, quick=True).error
    with pytest.raises(InputError, match="table of rows and columns"):
        assess("tree", X[:, 0], Y)
