import numpy as np
import pandas as pd
import pytest

from foldwise.output.style import render
from foldwise.studies.grid import accuracy
from foldwise.studies.grid.accuracy_exhibits import accuracy_exhibit, pairs_exhibit

CASE = {"problem": "$x_", "p": None, "n_train": 9, "n_test": None, "learner": "tree", "folds": 3}
LABELS = ["point", "interval", "constant"]


def study(count, labels=LABELS):
    cases = [CASE | {"experiments": count}]
    return {"estimates": None, "cases": cases, "estimators": labels, "metrics": 1}


def exhibits_of(settings):
    return {"estimators": accuracy_exhibit(0.9, **settings), "pairs": pairs_exhibit(**settings)}


def compared(monkeypatch, count, seed=0, offset=0.0, withheld=0):
    rng = np.random.default_rng(seed)
    truth, shared, own = rng.normal(size=(3, count))
    estimates = offset + np.column_stack([truth + 1 + shared, shared + own / 3, 0 * own + 0.1])
    half = np.array([np.nan, 2, np.nan])
    rows = pd.DataFrame(
        {
            "experiment": np.arange(count).repeat(3),
            "estimate": estimates.ravel(),
            "low": (estimates - half).ravel(),
            "high": (estimates + half).ravel(),
            "truth": offset + truth.repeat(3),
        }
    ).assign(metric="mse", truth_se=0.0, fits=2, warnings=0, first_warning="")
    rows.loc[rows.index[1 : 3 * withheld : 3], ["low", "high"]] = -np.inf, np.inf
    monkeypatch.setattr(accuracy, "_EXPERIMENTS_AT_ONCE", 70)
    parts = [{k: v.to_numpy() for k, v in part.items()} for part in (rows[:31], rows[31:])]
    monkeypatch.setattr(accuracy, "stream_experiments", lambda *_: iter(parts))
    return rows, *accuracy.compare(**study(count))


def test_withheld_intervals_count_in_neither_the_coverage_nor_the_width(monkeypatch):
    rows, found, _ = compared(monkeypatch, 200, withheld=120)
    given = rows[1::3][120:]
    covers = given["truth"].between(given["low"], given["high"])
    assert tuple(found.loc[1, ["coverage", "width"]]) == pytest.approx((covers.mean(), 4))


@pytest.mark.parametrize("offset", [0, 1e6])
def test_the_measures_are_the_plain_ones(monkeypatch, offset):
    rows, found, pairs = compared(monkeypatch, 200, offset=offset)
    for at, row in found.iterrows():
        own = rows[at::3]
        error = own["estimate"] - own["truth"]
        wanted = error.mean(), error.sem(), error.std(ddof=0), np.sqrt((error**2).mean()), 2
        assert tuple(row[["bias", "bias_mcse", "sd", "rmse", "fits"]]) == pytest.approx(wanted)
        if at < 2:
            assert row["correlation"] == pytest.approx(own["estimate"].corr(own["truth"]))
    covers = rows["truth"].between(rows["low"], rows["high"])[1::3]
    assert tuple(found.loc[1, ["coverage", "width"]]) == pytest.approx((covers.mean(), 4))
    assert found["coverage"].isna().tolist() == [True, False, True]
    assert np.isnan(found["correlation"][2])
    assert pairs["rmse_ratio"][2] == pytest.approx(found["rmse"][2] / found["rmse"][1])
    assert found["bias_difference"][1] == pytest.approx(found["bias"][1] - found["bias"][0])


def test_each_monte_carlo_error_is_the_spread_over_repeated_studies(monkeypatch):
    repeats = pd.concat([compared(monkeypatch, 200, seed)[1][1:2] for seed in range(120)])
    names = "bias sd rmse correlation coverage bias_difference rmse_difference rmse_ratio"
    for name in names.split():
        assert repeats[f"{name}_mcse"].mean() == pytest.approx(repeats[name].std(), rel=0.2), name


def test_the_exhibits_name_the_best_and_draw_any_label(monkeypatch):
    compared(monkeypatch, 200)
    exhibits = exhibits_of(study(200))
    assert exhibits["estimators"].caption.startswith("The least RMSE is that of constant.")
    assert exhibits["estimators"].table["Coverage"].astype(bool).tolist() == [False, True, False]
    assert exhibits["pairs"].table["estimator"].tolist() == LABELS[1:]
    assert render(exhibits["estimators"].figure, "png")


@pytest.mark.parametrize("estimates", [[0.0], [0.0, 0.25]])
def test_a_lone_or_perfect_estimator_gives_no_nan_to_read(monkeypatch, estimates):
    rows = pd.DataFrame(
        {"experiment": np.arange(4).repeat(len(estimates)), "estimate": estimates * 4}
    )
    rows = rows.assign(low=np.nan, high=np.nan, truth=0.0, truth_se=0.0, metric="error", fits=1)
    columns = {k: v.to_numpy() for k, v in rows.assign(warnings=0, first_warning="").items()}
    monkeypatch.setattr(accuracy, "stream_experiments", lambda *_: iter([columns]))
    exhibits = exhibits_of(study(4, LABELS[: len(estimates)]))
    assert (
        exhibits["estimators"].table["RMSE"].tolist()
        == ["0 ± 0", "0.250 ± 0.000"][: len(estimates)]
    )
    assert exhibits["pairs"].table["RMSE ratio"].tolist() == [""] * (len(estimates) - 1)
    assert not any("nan" in one.caption + one.table.to_csv() for one in exhibits.values())
