"""Predictions for the splits of `assess` give its very interval."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import foldwise
from foldwise import InputError, assess, interval
from foldwise.cli.main import main
from tests.own_learners import Estimator, assert_same, cases, function

X, Y = cases(120)
AT = np.arange(120)


def predicted(splits, learner=function, X=X, y=Y):
    return {
        name: learner(X.iloc[train], np.asarray(y)[train], X.iloc[test])
        for name, train, test in splits
    }


def long_table(splits):
    said = predicted(splits)
    parts = (
        pd.DataFrame(said[name], columns=["no", "yes"]).assign(split=name, row=test)
        for name, _, test in splits
    )
    return pd.concat(parts).sample(frac=1, random_state=0)


@pytest.mark.parametrize(
    "design",
    [
        {},
        {"quick": True, "seed": 3, "by": AT % 2},
        {"groups": AT // 3},
        {"groups": np.array(list("abcd"))[AT % 4]},
        {"time": AT[::-1] // 2, "horizon": 2},
        {"groups": AT % 10, "time": AT // 10, "units": "same"},
        {"groups": AT % 10, "time": AT // 10, "units": "new"},
        {"method": "nested", "quick": True},
    ],
)
def test_the_result_is_that_of_assess_also_through_a_file(design, tmp_path):
    splits, asked = foldwise.splits(X, Y, **design), {"metric": "auc,f1", "threshold": 0.4}
    splits.save(tmp_path / "splits.csv")
    expected = foldwise.compare({"the model": Estimator()}, X, Y, **design, **asked)
    for given in (splits, tmp_path / "splits.csv"):
        found = interval(Y, predicted(splits), splits=given, **asked)
        assert_same(found, assess(Estimator(), X, Y, **design, **asked))
        assert found.data == expected.data and found.procedure.method == expected.procedure.method


def test_weights_gaps_numbers_and_times_to_an_event(tmp_path):
    def line(X_train, y_train, X_test, sample_weight=None):
        return X_test.a * 0.5

    y = X.b.mask(AT % 17 == 0)
    for y, design in (y, {"weights": AT % 3 + 0.1}), (AT % 3 > 0, {"follow_up": np.exp(-X.b)}):  # noqa: B020
        splits = foldwise.splits(X[["a"]], y, **design)
        splits.save(tmp_path / "splits.csv")
        found = interval(y, predicted(splits, line, y=y), splits=tmp_path / "splits.csv")
        assert_same(found, assess(line, X[["a"]], y, **design))


def test_several_learners_are_ranked():
    def rough(X_train, y_train, X_test):
        return function(X_train[["a"]], y_train, X_test[["a"]])

    splits, learners = foldwise.splits(X, Y), {"rough": rough, "full": function}
    found = interval(Y, {k: predicted(splits, f) for k, f in learners.items()}, splits=splits)
    pd.testing.assert_frame_equal(found.table, foldwise.compare(learners, X, Y).table)


def test_predictions_for_other_data_or_splits_are_refused():
    splits = foldwise.splits(X, Y)
    said, table = predicted(splits), long_table(splits)
    first = next(iter(said))
    others = foldwise.splits(X, Y, seed=1), foldwise.splits(X * 2, Y)
    for given, message in [
        *((predicted(other), "for other data or other splits") for other in others),
        (list(said.values()), "as a dict by the splits' names"),
        (dict(list(said.items())[1:]), f"no predictions for {first}"),
        (said | {first: said[first][1:]}, "119 predictions for 120 test rows"),
        (table.assign(row=table.row + 1), "counts the rows from 1"),
        (table[table.row != 7], "lacks row 7"),
        (pd.concat([table, table]), "240 lines for 120 test rows"),
        (table.assign(truth="no"), "truth is not that of the splits"),
        (table.drop(columns="split"), "no column split"),
    ]:
        with pytest.raises(InputError, match=message):
            interval(Y, given, splits=splits)
    with pytest.raises(InputError, match="truth is not that of the splits"):
        interval(Y[::-1], said, splits=splits)
    with pytest.raises(InputError, match="groups does not go with splits"):
        interval(Y, said, splits=splits, groups=AT)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\n1,both", "\n1,test", "was edited"),
        ("train,both,0,,\n", "train,both,1,,\n", "was edited"),
        ('""seed"": 0', '""seed"": 1', "was edited"),
        (',1,"{', ',2,"{', "has format 2. Upgrade"),
        ("about", "other", "no file of foldwise splits"),
    ],
)
def test_an_edited_file_is_refused(old, new, message, tmp_path):
    splits = foldwise.splits(X, Y)
    assert old in splits.text()
    (tmp_path / "splits.csv").write_text(splits.text().replace(old, new, 1))
    with pytest.raises(InputError, match=message):
        interval(Y, predicted(splits), splits=tmp_path / "splits.csv")


def test_the_commands_give_the_numbers_of_assess(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    X.assign(y=Y).to_csv("rows.csv", index=False)
    assert main(["splits", "rows.csv", "--output", "splits.csv"]) == 0
    marks = pd.read_csv("splits.csv").filter(regex="^split_")
    rows = {
        name: [np.flatnonzero(x.isin([role, "both"])) for role in ("train", "test")]
        for name, x in marks.items()
    }
    long_table([(name, *each) for name, each in rows.items()]).to_csv(
        "said.csv", sep=";", decimal=",", index=False
    )
    capsys.readouterr()
    found = []
    for words in (
        "interval said.csv --splits splits.csv",
        "assess rows.csv --learner tests.own_learners.Estimator",
    ):
        assert main([*words.split(), "--json", "--metric", "auc", "--html", "page.html"]) == 0
        found.append(json.loads(capsys.readouterr().out))
    assert found[0]["metrics"]["auc"]["interval"] == pytest.approx(
        found[1]["metrics"]["auc"]["interval"]
    )
    assert main(["splits", "rows.csv", "--output", "rows.csv"]) == 2


def test_a_stored_file_still_opens():
    """Its names are digests of its splits, so this also shows that those are made as they were."""
    folder = Path(__file__).parents[1] / "release/files/splits"
    table = pd.read_csv(folder / "predictions.csv")
    found = interval(table, splits=folder / "splits.csv")
    held_out = table[table.split.str[6:8].astype(int) <= 10].merge(
        pd.read_csv(folder / "splits.csv")
    )
    is_tested = [line[line.split] == "test" for _, line in held_out.iterrows()]
    assert found.metrics["error"].cv == pytest.approx(
        (held_out.prediction != held_out.truth)[is_tested].mean()
    )


def test_the_function_and_the_package_of_that_name_both_load():
    code = "import foldwise.splits.designs, foldwise; assert callable(foldwise.splits)"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert pickle.loads(pickle.dumps(foldwise.bound.KFold(3))) == foldwise.bound.KFold(3)


def test_labelled_predictions_may_come_in_any_order():
    x, y = (each.set_axis(1000 - 3 * AT) for each in (X, Y))
    splits = foldwise.splits(x, y, quick=True)
    said = {
        name: pd.DataFrame(chances, x.index[test], ["no", "yes"]).sort_values("no")
        for name, train, test in splits
        for chances in [function(x.iloc[train], y.iloc[train], x.iloc[test])]
    }
    for given in ([y, said], [said]):
        assert_same(interval(*given, splits=splits), assess(function, x, y, quick=True))
