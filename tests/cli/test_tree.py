"""``foldwise tree`` and ``foldwise predict``, from one file to another."""

import base64
import io
import os
import re
import sqlite3
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from foldwise import CVTreeClassifier, load_tree
from foldwise.cli.main import main

AT = np.arange(120)
DOSE, WARD = AT * 37 % 101 / 8, np.array(["01", "1", "3+"])[AT * 7 % 11 % 3]
TABLE = pd.DataFrame(
    {
        "id": AT,
        "<b>dose": np.where(AT % 17 == 3, np.nan, DOSE),
        "ward": WARD,
        "spare": AT * 13 % 7,
        "outcome": np.where((DOSE > 6) & (AT % 17 != 3) | (WARD == "01"), "=ill", "well"),
    }
)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("train.csv", index=False, sep=";", decimal=",")

    def run(command, status=0):
        assert main(command.split()) == status
        return capsys.readouterr()

    return run


def test_rules_page_sql_and_predictions_are_of_one_tree(run, tmp_path):
    printed = run("tree train.csv --target outcome --save tree.json --html tree.html")
    model, page = load_tree("tree.json"), (tmp_path / "tree.html").read_text()
    assert "3 leaves predicts 'outcome' from 120 rows" in printed.out
    assert model.rules() in printed.out
    assert "Left out 'id'" in printed.err
    assert (page.count("<img"), "<b>" in page, "&lt;b&gt;dose" in page) == (3, False, True)
    with sqlite3.connect(":memory:") as database:
        TABLE.to_sql("t", database)
        rows = database.execute(f"SELECT {run('tree train.csv --sql').out} FROM t").fetchall()
    assert [label for (label,) in rows] == TABLE["outcome"].tolist()
    run("predict tree.json train.csv --output out.csv")
    out = pd.read_csv("out.csv")
    assert out["id"].tolist() == AT.tolist()
    assert out["predicted outcome"].tolist() == TABLE["outcome"].replace("=ill", "'=ill").tolist()
    assert (out["probability of well"] == (TABLE["outcome"] == "well")).all()


def test_training_settles_what_a_new_file_leaves_open_and_all_rows_are_kept(run, tmp_path):
    run("tree train.csv --save tree.json")
    # Alone, these wards would be numbers and 1,250 might be a thousand and more.
    (tmp_path / "new.csv").write_text("ward;<b>dose\n01;1,250\n1;1,250\n;\n1;1,250\n7;9,000\n")
    printed = run("predict tree.json new.csv")
    out = pd.read_csv(io.StringIO(printed.out), dtype=str)
    assert out["predicted outcome"].tolist() == ["'=ill", "well", "well", "well", "'=ill"]
    assert "'ward' has '7' in 1 row" in printed.err


def test_a_numeric_target_gives_means_and_leaves_limits_the_size(run):
    TABLE.assign(outcome=1e9 + DOSE**2 / 3).to_csv("numbers.csv", index=False)
    assert "mean squared error" in run("tree numbers.csv --leaves 2 --save tree.json").out
    model = load_tree("tree.json")
    out = run("predict tree.json numbers.csv").out
    out = pd.read_csv(io.StringIO(out), converters={"predicted outcome": float})
    assert model.n_leaves_ == 2
    expected = model.predict(TABLE[model.feature_names_in_])
    assert out["predicted outcome"].tolist() == expected.tolist()


def test_an_ordered_factor_is_cut_in_its_order(run, tmp_path):
    grade = pd.Categorical.from_codes(AT % 3, ["low", "mid", "high"], ordered=True)
    cost = 123_456.5 * (grade == "high") + DOSE
    pd.DataFrame({"grade": grade, "z": AT * 5 % 7, "cost": cost}).to_parquet("graded")
    assert "grade <= 'mid'" in run("tree graded --leaves 2 --save tree.json --html page").out
    page = (tmp_path / "page").read_text()
    assert "low&#39; &lt; &#39;mid" in page and '<td class="number">3,3' in page
    (tmp_path / "new.csv").write_text("grade\nhigh\nlow\n")
    out = pd.read_csv(io.StringIO(run("predict tree.json new.csv").out))
    assert (out["predicted cost"] > 1000).tolist() == [True, False]


def test_a_tree_from_python_predicts_a_file(run):
    x = pd.DataFrame({"flag": AT % 2 == 0, "code": pd.Categorical(AT % 3), "size": DOSE})
    y = (x["flag"] & (AT % 3 == 1) | (DOSE > 9)).astype(int)
    CVTreeClassifier().fit(x, y).to_json("tree.json")
    x.to_csv("new.csv", index=False)
    out = pd.read_csv(io.StringIO(run("predict tree.json new.csv").out))
    assert out["predicted"].tolist() == y.tolist()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tree train.csv --leaves 0", "--leaves must be"),
        ("tree train.csv --target outcom", "Did you mean 'outcome'"),
        ("tree train.csv --save train.csv", "overwrite the data"),
        ("tree train.csv --save a --html a", "overwrite the model"),
        ("tree train.csv --html no/page.html", "folder is missing"),
        (f"tree train.csv --save {'a' * 300}", "name too long"),
        ("tree train.csv --sql --dialect oracle", "no dialect 'oracle'"),
        ("predict train.csv tree.json", "not a whole saved tree"),
        ("predict tree.json train.csv --output tree.json", "overwrite the model"),
        ("predict tree.json renamed.csv", "needs the column 'ward'"),
    ],
)
def test_bad_input_gets_one_message(run, command, message):
    run("tree train.csv --save tree.json")
    TABLE.rename(columns={"ward": "wards"}).to_csv("renamed.csv", index=False)
    assert message in run(command, 2).err


def test_a_page_keeps_letters_that_our_font_lacks_as_text(run, tmp_path, recwarn):
    TABLE.rename(columns={"ward": "病棟"}).to_csv("japanese.csv", index=False)
    run("tree japanese.csv --html page")
    images = re.findall(r"base64,([^\"]+)", (tmp_path / "page").read_text(encoding="utf-8"))
    assert re.search("<text[^>]*>病棟", base64.b64decode(images[0]).decode())
    assert not [warning for warning in recwarn if "Glyph" in str(warning.message)]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_s_name_need_not_be_utf_8(run, tmp_path):
    name = os.fsdecode(b"\xff.csv")
    TABLE.to_csv(name, index=False)
    run(f"tree {name} --html page")
    assert "udcff.csv" in (tmp_path / "page").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_gets_one_message(run):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "foldwise", "describe", "train.csv"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n"), "No space" in done.stderr) == (2, 1, True)
