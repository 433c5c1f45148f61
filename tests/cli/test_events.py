"""Times to an event and counts from the commands, and the options of ``foldwise tree``."""

import json
import subprocess

import numpy as np
import pandas as pd
import pytest

from foldwise import CVTreeClassifier, CVTreeRegressor, CVTreeSurvival, load_tree
from foldwise.cli.main import main

RNG = np.random.default_rng(0)
X = pd.DataFrame({"dose": RNG.normal(size=200).round(2), "age": RNG.integers(40, 80, 200)})
EVENT, CENSORING = RNG.exponential(100 / np.exp(X["dose"])), RNG.exponential(200, 200)
DAYS, DIED = np.ceil(np.minimum(EVENT, CENSORING)), EVENT < CENSORING
TABLE = X.assign(days=DAYS, status=np.where(DIED, "dead", "alive"))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("cohort.csv", index=False)

    def run(command, status=0):
        assert main(command.split()) == status
        return capsys.readouterr()

    return run


def test_assess_hands_its_predictions_to_interval(run):
    flags = "--target status --follow-up days --at 100 --quick --predictions held.csv --json"
    fitted = json.loads(run(f"assess cohort.csv {flags}").out)
    assert (fitted["features"], fitted["event"], fitted["at"]) == (["dose", "age"], "dead", 100)
    given = json.loads(run("interval held.csv --json").out)
    for name in ("c_index", "auc", "brier"):
        assert given["metrics"][name]["estimate"] == pytest.approx(fitted["metrics"][name]["cv"])


def test_interval_ranks_columns_of_risks(run):
    flags = "--truth status --follow-up days --prediction dose --prediction age --test-set --json"
    found = json.loads(run(f"interval cohort.csv {flags}").out)
    assert (found["metric"], found["tied"]) == ("c_index", ["dose"])


def test_a_follow_up_among_the_features_names_the_flag(run):
    assert "--follow-up days" in run("assess cohort.csv --target status", 2).err


@pytest.mark.parametrize("command", ["assess", "tree"])
@pytest.mark.parametrize(
    ("days", "cause"),
    [(DAYS * (1 - 2 * (X.index == 5)), "line 7"), (pd.date_range("2020", periods=200), "dates")],
)
def test_a_bad_follow_up_is_refused_by_its_cause(run, command, days, cause):
    TABLE.assign(days=days).to_csv("cohort.csv", index=False)
    assert cause in run(f"{command} cohort.csv --target status --follow-up days", 2).err


def test_a_survival_tree_predicts_risks_and_chances(run):
    run("tree cohort.csv --target status --follow-up days --save t.json --html t.html")
    run("predict t.json cohort.csv --at 100 --output p.csv")
    model, written = CVTreeSurvival().fit(X, np.c_[DAYS, DIED]), pd.read_csv("p.csv")
    assert model.n_leaves_ > 1
    np.testing.assert_allclose(written["predicted risk of status"], model.predict(X))
    chances = 1 - model.predict_survival(X, 100)
    np.testing.assert_allclose(written["probability of the event by 100"], chances)


@pytest.mark.parametrize(
    ("flags", "model", "more"),
    [
        ("--exposure days", CVTreeRegressor(criterion="poisson"), {"exposure": DAYS}),
        ("--drop days --criterion poisson", CVTreeRegressor(criterion="poisson"), {}),
        ("--weight days --rule 1se", CVTreeClassifier(rule="1se"), {"sample_weight": DAYS}),
        ("--drop days --cost fn=4,fp=1", CVTreeClassifier(loss=[[0, 1], [4, 0]]), {}),
        ("--drop days --priors 1=20%,0=80%", CVTreeClassifier(priors=[0.8, 0.2]), {}),
        (
            "--drop days --min-split 30 --min-leaf 9 --max-depth 3 --surrogates "
            "--criterion entropy",
            CVTreeClassifier(10, "min", "entropy", 3, 30, 9, missing="surrogate"),
            {},
        ),
    ],
)
def test_the_trees_flags_are_the_estimators_options(run, flags, model, more):
    TABLE.assign(status=1 * DIED).to_csv("cohort.csv", index=False)
    run(f"tree cohort.csv --target status {flags} --save t.json")
    saved = load_tree("t.json")
    assert saved.prune(0).rules() == model.fit(X, 1 * DIED, **more).prune(0).rules()
    assert saved.alpha_ == pytest.approx(model.alpha_)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--drop days --priors 0.5,0.9", "add up to 1"),
        ("--drop days --priors dead=0.5,ill=0.5", "'alive' and 'dead'"),
        ("--drop days --cost 0,0;1,0", "dearer"),
        ("--follow-up days --priors 0.5,0.5", "different kinds"),
        ("--drop days --min-leaf 0", "--min-leaf"),
        ("--exposure days --positive dead", "different kinds"),
    ],
)
def test_a_bad_flag_is_refused_by_its_cause(run, flags, cause):
    assert cause in run(f"tree cohort.csv --target status {flags}", 2).err


def test_an_exposure_of_dates_is_refused(run):
    TABLE.assign(days=pd.date_range("2020", periods=200), status=1 * DIED).to_csv("cohort.csv")
    assert "dates" in run("tree cohort.csv --target status --exposure days", 2).err


def test_only_the_ratios_of_sampling_weights_matter(run):
    TABLE.assign(weight=1000).to_csv("weighted.csv", index=False)
    flags = "--target status --follow-up days"
    assert (
        run(f"tree weighted.csv {flags} --weight weight").out == run(f"tree cohort.csv {flags}").out
    )


@pytest.mark.slow
@pytest.mark.needs("Rscript")
def test_the_examples_of_rparts_vignette_follow_from_the_command(run):
    names = "c('kyphosis', 'stagec', 'solder.balance')"
    code = f"library(rpart); for (n in {names}) write.csv(get(n), paste0(n, '.csv'), row.names = F)"
    subprocess.run(["Rscript", "-e", code], check=True)
    said = " ".join(run("tree kyphosis.csv --target Kyphosis").out.split())
    assert "picked the root" in said and "--leaves 2" in said

    def rows_in_leaves(arguments):
        run(f"tree {arguments} --min-split 20 --min-leaf 7 --surrogates --save t.json")
        return sorted(load_tree("t.json").nodes_.query("is_leaf")["rows"])

    # As rpart prints them.
    kyphosis = "kyphosis.csv --target Kyphosis"
    assert rows_in_leaves(f"{kyphosis} --leaves 5") == [7, 12, 14, 19, 29]
    assert rows_in_leaves(f"{kyphosis} --priors 0.65,0.35 --leaves 3") == [10, 25, 46]
    stagec = "stagec.csv --target pgstat"
    assert rows_in_leaves(f"{stagec} --drop pgtime --leaves 8") == [7, 7, 7, 9, 15, 17, 23, 61]
    assert rows_in_leaves(f"{stagec} --follow-up pgtime --leaves 5") == [10, 25, 28, 33, 50]
    solder = "solder.balance.csv --target skips --criterion poisson"
    assert rows_in_leaves(f"{solder} --leaves 5") == [60, 60, 120, 120, 360]
