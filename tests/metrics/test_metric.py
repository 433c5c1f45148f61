import numpy as np
import pytest

from foldwise.metrics.metric import METRICS, ZERO_ONE


@pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)
def test_the_baseline_is_the_best_constant_prediction(metric):
    target = np.array([0, 0, 1, 2, 7])
    best = min(metric.loss(target, guess).mean() for guess in range(8))
    assert metric.values(target, metric.constant(target)).mean() == pytest.approx(best)


def test_rounding_does_not_choose_between_constants_that_tie():
    # Between the two middle values, the mean has the same MAE as the median.
    rng = np.random.default_rng(0)
    for _ in range(50):
        target = np.r_[rng.uniform(0, 1, 10), rng.uniform(5, 6, 10)]
        assert METRICS["absolute"].constant(target)[0, 0] == target.mean()


def test_a_difference_spans_both_signs():
    assert ZERO_ONE.difference().range == (-1, 1)
