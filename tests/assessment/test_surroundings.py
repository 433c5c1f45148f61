"""The caller's threads, settings and units change no answer, and are left as they were."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy import sparse
from sklearn import config_context
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB

from foldwise.learners import assessed
from tests.assessment.test_assess import X, Y, assess


def test_calls_from_several_threads_leave_the_warning_filters():
    expected, before = assess(GaussianNB(), X, Y), list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: assess(GaussianNB(), X, Y), range(8))) == [expected] * 8
    assert warnings.filters == before


@pytest.mark.parametrize("learner", ["tree", GaussianNB()])
def test_a_backend_that_cannot_stream_gives_the_same(learner, monkeypatch):
    monkeypatch.setattr(assessed, "_WORTH_PROCESSES", 0)
    with parallel_config("multiprocessing"):
        found = assess(learner, X, Y, n_jobs=2)
    assert found == assess(learner, X, Y)


def test_transformers_that_give_frames_do_not_reach_a_named_learner():
    frame = pd.DataFrame({"x": X[:, 0], "kind": ["a", "b", None, "c"] * 25})
    with config_context(transform_output="pandas"):
        found = assess("logistic", frame, Y, method="wald")
    assert found == assess("logistic", frame, Y, method="wald")


@pytest.mark.parametrize("learner", ["tree", "logistic"])
def test_a_named_learner_takes_a_sparse_matrix(learner):
    found, dense = (assess(learner, x, Y, method="wald") for x in (sparse.csr_array(X), X))
    assert found == dense


def test_a_target_in_tiny_units_keeps_its_width():
    y = X[:, 0] + np.sin(9 * X[:, 1])
    tiny, usual = (assess(LinearRegression(), X, unit * y).metrics["rmse"] for unit in (1e-100, 1))
    assert 1e100 * np.array(tiny.interval) == pytest.approx(usual.interval)
