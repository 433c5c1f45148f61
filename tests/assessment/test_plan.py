import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtri

from foldwise import InputError, interval, plan
from foldwise.assessment.planning import half_width


def test_a_small_margin_needs_the_textbooks_rows_and_more_for_cross_validation():
    textbook = 1.96**2 * 0.1 * 0.9 / 0.001**2
    assert plan(0.001, error=0.1).rows == pytest.approx(1.8 * textbook, 0.001)


def test_the_aucs_variance_is_that_of_normal_scores():
    rng, rows = np.random.default_rng(0), plan(0.004, auc=0.8, prevalence=0.2).rows
    y = rng.random(rows) < 0.2
    found = interval(y, rng.normal(size=rows) + y * 2**0.5 * ndtri(0.8), test_set=True)
    assert np.ptp(found.metrics["auc"].interval) / 2 == pytest.approx(0.004 / 1.8**0.5, 0.02)


@given(st.floats(0.001, 0.03), st.floats(0.05, 0.95), st.none() | st.floats(0.05, 0.95))
def test_the_rows_are_the_fewest_that_meet_the_margin(margin, value, share):
    expected = {"error": value} if share is None else {"auc": value, "prevalence": share}
    rows = plan(margin, **expected).rows
    enough, fewer = (
        half_width(n, next(iter(expected)), value, share, 0.95) for n in (rows, rows - 1)
    )
    assert enough <= margin < fewer


def test_a_sensitivity_or_specificity_needs_as_many_rows_of_its_class_as_an_error_needs_in_all():
    rows = plan(0.02, error=0.8).rows
    found = plan(0.02, sensitivity=0.8, prevalence=0.1)
    assert found.rows == pytest.approx(10 * rows, 0.005) and "sensitivity near 80%" in str(found)
    assert plan(0.02, specificity=0.8, prevalence=0.1).rows == pytest.approx(rows / 0.9, 0.005)


def test_no_plan_leaves_a_class_nearly_empty():
    planned = plan(0.4, auc=0.9, prevalence=0.01)
    assert planned.rows == 1000 and "Fewer would meet" in " ".join(str(planned).split())


@pytest.mark.parametrize(
    ("margin", "expected", "message"),
    [
        (0.03, {}, "Give the error"),
        (0.03, {"auc": 0.8}, "and the prevalence"),
        (0.03, {"error": 0.1, "auc": 0.8, "prevalence": 0.5}, "or else"),
        (3, {"error": 0.1}, "margin, as a fraction"),
        (0.03, {"error": 10}, "error, as a fraction"),
        (0.03, {"auc": 0.8, "prevalence": float("nan")}, "prevalence"),
        (1e-12, {"error": 0.1}, "wider margin"),
    ],
)
def test_bad_input_is_refused(margin, expected, message):
    with pytest.raises(InputError, match=message):
        plan(margin, **expected)
