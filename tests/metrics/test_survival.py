"""Metrics of the time to an event: beside a count of pairs, R's survival and scikit-survival."""

import subprocess
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import foldwise
from foldwise.metrics.at_time import AT_A_TIME, at_time, uno_until
from foldwise.metrics.catalogue import named_metric
from foldwise.metrics.censoring import followed, life_table, status_at

C_INDEX = named_metric("c_index")


def draw(rows, seed=0):
    rng = np.random.default_rng(seed)
    risk = rng.normal(size=rows)
    event, censoring = rng.exponential(np.exp(-risk)), rng.exponential(2, rows)
    return followed(event < censoring, np.minimum(event, censoring)), risk, -np.expm1(-np.exp(risk))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(st.booleans(), *(st.integers(0, most) for most in (4, 3, 1)), st.integers(1, 3)),
        min_size=2,
        max_size=35,
    )
)
def test_the_c_index_counts_the_pairs_of_each_fold_whatever_ties(rows):
    event, time, risk, fold, weights = map(np.array, zip(*rows, strict=True))
    pairs = [
        (i, j)
        for i, j in permutations(range(len(rows)), 2)
        if event[i] and (time[i] < time[j] or (time[i] == time[j] and not event[j]))
    ]
    pairs = [(i, j) for i, j in pairs if fold[i] == fold[j]] or pairs
    right = [(1 + np.sign(risk[i] - risk[j])) / 2 for i, j in pairs]
    counted = [weights[i] * weights[j] for i, j in pairs]
    values = C_INDEX.values(followed(event, time), 1.0 * risk[None], fold, 1.0 * weights)
    assert values.mean() == pytest.approx(np.average(right, weights=counted) if pairs else 0.5)


def test_a_rows_value_is_its_influence_on_the_c_index():
    truth, risk, _ = draw(60)
    values = C_INDEX.values(truth, risk[None])
    for row in range(0, 60, 7):
        weights = 1 + 1e-6 * (np.arange(60) == row)
        moved = C_INDEX.values(truth, risk[None], weights=weights).mean() - values.mean()
        assert 60 * moved / 1e-6 == pytest.approx(values[row] - values.mean(), abs=1e-5)


def test_the_censoring_weights_give_back_the_kaplan_meier_curve():
    truth = draw(300)[0]
    truth["time"], weights = truth["time"].round(1), 1.0 + np.arange(300) % 3
    for time in (0, 0.3, 0.35, 2):
        has_event, stands_for = status_at(time, truth, weights)
        assert weights @ stands_for == pytest.approx(weights.sum())
        share = np.average(~has_event, weights=weights * stands_for)
        assert share == pytest.approx(life_table(truth, weights).event_free_at(time))


@pytest.mark.parametrize("name", AT_A_TIME)
def test_with_no_censoring_a_metric_at_a_time_is_that_of_two_classes(name):
    truth, risk, chance = draw(200)
    truth["event"], weights = True, 1.0 + np.arange(200) % 3
    ours = at_time(name, 1, True).values(truth, np.array([risk, chance]), weights=weights)
    said = np.array([chance > 0.5, 1 - chance, chance])
    plain = named_metric(name, 2, 1).values(1 * (truth["time"] <= 1), said, weights=weights)
    np.testing.assert_allclose(ours, plain, atol=1e-9)


@pytest.mark.parametrize(
    "metric", [named_metric("uno_c"), uno_until(1), *(at_time(x, 1, True) for x in AT_A_TIME)]
)
def test_a_whole_weight_counts_as_so_many_copies(metric):
    (truth, *said), times = draw(150), np.arange(150) % 3
    copied = metric.values(truth.repeat(times), np.repeat(said, times, axis=1)).mean()
    assert metric.values(truth, np.array(said), weights=1.0 * times).mean() == pytest.approx(copied)


@pytest.mark.needs(modules=["sksurv"])
def test_the_values_are_scikit_survivals():
    from sksurv import metrics

    truth, _, chance = draw(500)
    expected = {
        "c_index": metrics.concordance_index_censored(truth["event"], truth["time"], chance)[0],
        "uno_c": metrics.concordance_index_ipcw(truth, truth, chance, tau=1)[0],
        "auc": metrics.cumulative_dynamic_auc(truth, truth, chance, [1])[0][0],
        "brier": metrics.brier_score(truth, truth, 1 - chance, [1])[1][0],
    }
    found = foldwise.interval(truth, chance, at=1, metric=list(expected), test_set=True).metrics
    assert {name: found[name].estimate for name in expected} == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.needs("Rscript")
def test_the_values_and_the_standard_error_are_those_of_r(tmp_path):
    subprocess.run(["Rscript", Path(__file__).with_name("survival.R"), tmp_path], check=True)
    rows = pd.read_csv(tmp_path / "rows.csv")
    truth, said = followed(rows["event"], rows["time"]), rows[["risk", "chance"]].to_numpy().T
    metrics = {name: named_metric(name) for name in ("c_index", "uno_c")}
    metrics |= {"uno_until": uno_until(1826)} | {x: at_time(x, 1826, True) for x in AT_A_TIME}
    ours = {name: metric.values(truth, said).mean() for name, metric in metrics.items()}
    ours["se"] = C_INDEX.values(truth, said).std() / len(truth) ** 0.5
    ours["weighted"] = C_INDEX.values(truth, said, weights=1.0 * rows["weight"].to_numpy()).mean()
    assert ours == pytest.approx(
        pd.read_csv(tmp_path / "values.csv", index_col=0)["value"].to_dict()
    )
