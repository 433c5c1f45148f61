"""The flags of an applied study, and the file of held-out predictions."""

import json

import numpy as np
import pandas as pd
import pytest

from foldwise.cli.main import main

RNG = np.random.default_rng(0)
X = RNG.normal(size=300)
ROWS = pd.DataFrame(
    {
        "x": X,
        "sex": RNG.choice(["f", "=m"], 300),
        "w": RNG.integers(1, 5, 300),
        "part": RNG.permutation(300) % 5,
        "clinic": RNG.choice(["a, b", "007", "c", "d"], 300),
        "y": np.where(X + RNG.normal(size=300) > 0, "yes", "no"),
    }
)
ROWS.loc[[0, 7], "y"] = None
COMMAND = ["assess", "rows.csv", "--learner", "logistic", "--json"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ROWS.to_csv("rows.csv", index=False)


@pytest.mark.parametrize("file", ["out.csv", "out.parquet"])
@pytest.mark.parametrize(("fold", "method"), [("part", "one_run"), ("clinic", "sites")])
def test_interval_reads_the_predictions_back_and_gives_the_same_answer(fold, method, file, capsys):
    asked = ["--metric", "auc,ppv,calibration_slope", "--threshold", "0.3"]
    flags = ["--fold", fold, "--weight", "w", "--by", "sex", "--predictions", file]
    assert main([*COMMAND, *asked, *flags]) == 0
    first = json.loads(capsys.readouterr().out)
    assert first["method"] == method and not {fold, "w"} & set(first["features"])
    assert "sex" in first["features"] and list(first["by"]) == ["=m", "f"]
    for columns in ([], ["--truth", "truth", "--prediction", "probability_yes"]):
        assert main(["interval", file, "--json", *asked, *columns]) == 0
        again = json.loads(capsys.readouterr().out)
        assert again["metrics"] == first["metrics"] and again["sites"] == first["sites"]
        assert again["by"]["f"] == first["by"]["f"]


def test_the_file_numbers_the_rows_of_the_data_and_holds_no_formula(capsys):
    assert main([*COMMAND, "--by", "sex", "--predictions", "out.csv"]) == 0
    first, table = json.loads(capsys.readouterr().out), pd.read_csv("out.csv")
    assert len(table) == 4 * 298 and set(table["by"]) == {"f", "'=m"}
    assert (table["truth"].to_numpy() == ROWS["y"][table["row"]].to_numpy()).all()
    assert main(["interval", "out.csv", "--json"]) == 0
    again = json.loads(capsys.readouterr().out)
    assert (again["rows"], again["repeats"], again["error"]) == (298, 4, first["error"])


@pytest.mark.parametrize(("limit", "status"), [(0.6, 0), (0.82, 1)])
def test_a_requirement_sets_the_exit_status_after_all_is_written(limit, status, capsys, tmp_path):
    assert main([*COMMAND, "--quick", "--require", f"auc>{limit}", "--html", "page.html"]) == status
    said = capsys.readouterr()
    assert json.loads(said.out)["requirements"][0]["is_met"] == (not status)
    assert ("Not met" in said.err) == status and (tmp_path / "page.html").exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--predictions rows.csv", "would overwrite the data"),
        ("--predictions out.xlsx", "Name a .csv or .parquet"),
        ("--weight sex", "no number"),
        ("--by y", "cannot be both"),
        ("--fold part --group clinic", "one group"),
        ("--by nowhere", "--by"),
    ],
)
def test_bad_input_gets_one_line(flags, message, capsys):
    assert main([*COMMAND, *flags.split()]) == 2
    said = capsys.readouterr()
    assert message in said.err and said.err.count("\n") == 1 and not said.out
