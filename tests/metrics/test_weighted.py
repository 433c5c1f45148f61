"""Row values under weights, and those of any function of a sample."""

from contextlib import nullcontext
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logit, softmax
from sklearn import metrics as sk
from sklearn.linear_model import LogisticRegression, PoissonRegressor

from foldwise import InputError, assess, interval
from foldwise.metrics.catalogue import named_metric
from tests.metrics.test_catalogue import BINARY, MANY, NUMBERS

AGREEMENT = {"mcc": sk.matthews_corrcoef, "kappa": sk.cohen_kappa_score}


def slope(y, p, sample_weight):
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    return model.fit(logit(p)[:, None], y, sample_weight).coef_[0, 0]


def net_benefit(y, p, sample_weight):
    (_, false), (_, true) = sk.confusion_matrix(y, p >= 0.5, sample_weight=sample_weight)
    return (true - false) / sample_weight.sum()


TWO = BINARY | AGREEMENT | {"calibration_slope": slope, "net_benefit": net_benefit}
TWO |= {"ppv": sk.precision_score, "npv": partial(sk.precision_score, pos_label=0)}
CASES = [(2, *pair) for pair in TWO.items()] + [(3, *pair) for pair in (MANY | AGREEMENT).items()]
CASES += [(0, *pair) for pair in (NUMBERS | {"mape": sk.mean_absolute_percentage_error}).items()]


def drawn(classes, rows=80, seed=0):
    rng = np.random.default_rng(seed)
    weights = rng.lognormal(size=rows)
    if not classes:
        y = rng.lognormal(size=rows)
        return y, (y + rng.normal(size=rows))[None], weights
    y = np.arange(rows) % classes
    shares = softmax(rng.normal(size=(classes, rows)) + (y == np.c_[:classes]), axis=0)
    return y, np.vstack([shares.argmax(axis=0), shares]), weights


@pytest.mark.parametrize(("classes", "name", "theirs"), CASES, ids=[f"{c[1]}{c[0]}" for c in CASES])
def test_a_weighted_metric_is_scikit_learns_and_a_rows_value_its_derivative(classes, name, theirs):
    y, predicted, weights = drawn(classes)
    metric = named_metric(name, classes, 1 if classes == 2 else None)
    said = predicted[0]
    if metric.needs_scores:
        said = predicted[2] if classes == 2 else predicted[1:].T
    values = metric.values(y, predicted, weights=weights)
    assert metric.shown(values.mean()) == pytest.approx(theirs(y, said, sample_weight=weights))
    for row in range(6):
        more = weights * (1 + 1e-6 * (np.arange(len(y)) == row))
        change = metric.values(y, predicted, weights=more).mean() - values.mean()
        assert len(y) * change / 1e-6 == pytest.approx(values[row] - values.mean(), abs=1e-4)


@settings(max_examples=40)
@given(
    st.sampled_from([*TWO, "calibration_intercept", "sensitivity_at_specificity:0.8"]),
    st.integers(0, 1000),
)
def test_whole_weights_are_copies_of_rows(name, seed):
    y, predicted, _ = drawn(2, seed=seed)
    counts, metric = np.random.default_rng(seed).integers(4, size=len(y)), named_metric(name, 2, 1)
    rows = np.repeat(np.arange(len(y)), counts)
    copied = metric.values(y[rows], predicted[:, rows]).mean()
    assert metric.values(y, predicted, weights=1.0 * counts).mean() == pytest.approx(copied)


@pytest.mark.parametrize("name", ["calibration_intercept", "sensitivity_at_specificity:0.8"])
def test_the_rows_variance_is_that_between_samples(name):
    metric = named_metric(name, 2, 1)
    values = []
    for seed in range(400):
        y, predicted, _ = drawn(2, 4000, seed)
        rows = np.random.default_rng(seed).integers(4000, size=300)
        values.append(metric.values(y[rows], predicted[:, rows]))
    values = np.array(values)
    assert np.sqrt(values.var(axis=1).mean() / 300) == pytest.approx(
        values.mean(axis=1).std(), 0.15
    )


Y, PREDICTED, WEIGHTS = drawn(2, 800)
RISK = PREDICTED[2]


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["equal", "weighted"])
@pytest.mark.parametrize(
    ("name", "scorer"),
    [
        ("mcc", sk.make_scorer(sk.matthews_corrcoef)),
        ("auc", sk.get_scorer("roc_auc")),
        ("brier", sk.make_scorer(sk.brier_score_loss, response_method="predict_proba")),
    ],
)
def test_the_jackknife_agrees_with_the_formula(name, scorer, weights):
    result = interval(Y, RISK, metric=[name, scorer], weights=weights, test_set=True)
    formula, jackknife, _ = result.metrics.values()
    assert jackknife.estimate == pytest.approx(formula.estimate)
    assert 0.8 < np.ptp(jackknife.interval) / np.ptp(formula.interval) < 1.6


@pytest.mark.parametrize("name", sk.get_scorer_names())
def test_every_scorer_of_scikit_learn_has_its_value(name):
    if name.endswith("_samples"):  # These are for several labels in a row.
        with pytest.raises(InputError, match=name):
            interval(Y, RISK, metric=name)
        return
    X, y, scorer = logit(RISK[:120, None]), Y[:120], sk.get_scorer(name)
    is_of_numbers = any(word in name for word in ("error", "deviance", "r2", "variance"))
    model = PoissonRegressor() if is_of_numbers else LogisticRegression()
    y = y + 0.5 + RISK[:120] if is_of_numbers else y
    split = np.arange(40), np.arange(40, 120)
    with pytest.warns() if name == "top_k_accuracy" else nullcontext():
        theirs = scorer(model.fit(X[:40], y[:40]), X[40:], y[40:])
    found = assess(model, X, y, cv=[split], metric=name, independent=True).metrics[name]
    assert found.estimate == pytest.approx(theirs)


def test_a_function_says_whether_it_takes_labels_or_probabilities():
    def of_labels(truth, labels):
        return sk.roc_auc_score(truth, labels)

    def of_risks(truth, y_prob):
        return sk.roc_auc_score(truth, y_prob)

    found = interval(Y, RISK, metric=[of_labels, of_risks]).metrics
    assert found["of_labels"].estimate == pytest.approx(sk.roc_auc_score(Y, RISK > 0.5))
    assert found["of_risks"].estimate == pytest.approx(sk.roc_auc_score(Y, RISK))
    assert found["of_risks"].against_baseline.verdict == "better"
    with pytest.raises(InputError, match="name its second parameter"):
        interval(Y, RISK, metric=lambda truth, guess: sk.roc_auc_score(truth, guess))
    with pytest.raises(InputError, match="needs probabilities"):
        interval(Y, 1 * (RISK > 0.5), metric=of_risks)


def test_a_function_that_is_higher_for_right_predictions_ranks_that_way():
    result = interval(Y, {"bad": 1 * (RISK > 0.9), "good": 1 * (RISK > 0.5)}, metric=np.equal)
    assert result.winner == "good"


def test_a_metric_that_one_row_sets_gets_no_interval():
    y, (guess,), _ = drawn(0, 400)
    result = interval(y, guess, metric=["neg_max_error", "neg_median_absolute_error"])
    largest, median, _ = result.metrics.values()
    assert largest.estimate == pytest.approx(-np.abs(y - guess).max())
    assert largest.interval == (-np.inf, np.inf)
    assert median.interval[0] < -0.6745 < median.interval[1] < -0.4
    assert result.notes[0].code == "unsteady_metric"


def test_a_slope_with_no_solution_gets_no_interval():
    result = interval(Y, 0.3 + 0.3 * Y + RISK / 10, metric="calibration_slope")
    assert result.metrics["calibration_slope"].interval == (-np.inf, np.inf)
