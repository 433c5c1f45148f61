"""Programs as learners."""

import csv
import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

import foldwise
from foldwise import InputError, assess
from foldwise.cli.main import main
from foldwise.learners.command import read_command
from tests.own_learners import WORDS, Estimator, assert_same, calls, cases, write_script

X, Y = cases()
COMMAND = {"command": WORDS}
EXAMPLE = Path(__file__).parents[2] / "docs/examples/fit.R"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_script(tmp_path)
    X.assign(y=Y).to_csv("rows.csv", index=False)
    return tmp_path


def run(capsys, *flags, words=WORDS, file="rows.csv"):
    status = main(["assess", file, "--command", shlex.join(words), "--quick", *flags])
    return status, *capsys.readouterr()


@pytest.mark.parametrize("asked", [{}, {"cost": {"fn": 5, "fp": 1}}, {"n_jobs": 2, "time": "rows"}])
def test_the_same_model_gives_the_same_interval_as_in_python(asked, folder):
    ours = assess(COMMAND, X, Y, quick=True, **asked)
    assert_same(ours, assess(Estimator(), X, Y, quick=True, **asked))
    assert {path.name for path in folder.iterdir()} == {"calls", "fit.py", "rows.csv"}


def test_the_command_line_makes_each_fit_once(capsys, folder):
    status, printed, _ = run(capsys, "--json", "--html", "page.html")
    expected = assess(Estimator(), X, Y, quick=True).to_dict()
    assert status == 0 and calls(folder) == 15
    assert json.loads(printed)["metrics"]["error"] == expected["metrics"]["error"]


def test_text_passes_through_and_never_reaches_the_command(capsys, folder):
    paths = [f'scans/{"Aa"[at % 2]}  {at // 2}; $(touch x) {{seed}},"=é.png' for at in range(80)]
    table = X.assign(path=paths, day=["31/12/2020", "01/02/2021"] * 40, y=Y)
    table.to_csv("rows.csv", index=False, sep=";", decimal=",")
    write_script(folder, "import shutil\nfor path in sys.argv[1:3]: shutil.copy(path, '.')")
    assert run(capsys, "--independent")[0] == 0
    # The last fit is that of all rows.
    pd.testing.assert_frame_equal(pd.read_csv("train.csv"), table)
    pd.testing.assert_frame_equal(pd.read_csv("test.csv"), table.drop(columns="y"))
    assert not Path("x").exists()


def test_paths_may_be_the_only_column_and_their_files_count_as_data(capsys, folder):
    for at, label in enumerate(Y):
        Path(f"{at}.png").write_text(label)
    pd.DataFrame({"image": [f"{at}.png" for at in range(80)], "y": Y}).to_csv(
        "rows.csv", index=False
    )
    Path("fit.py").write_text(
        "import sys\nnames = open(sys.argv[2]).read().split()[1:]\n"
        "sys.stdout = open(sys.argv[3], 'w')\n"
        "print('prediction', *(open(x).read() for x in names), sep='\\n')"
    )
    first = json.loads(run(capsys, "--json", "--cache", "kept")[1])
    assert (first["features"], first["metrics"]["error"]["cv"]) == (["image"], 0)
    Path("0.png").write_text({"no": "yes", "yes": "no"}[Y[0]])
    assert json.loads(run(capsys, "--json", "--cache", "kept")[1])["metrics"]["error"]["cv"] > 0
    assert "no feature is left" in run(capsys, "--learner", "tree")[2]


def test_a_failure_names_its_split_and_loses_no_finished_fit(capsys, folder):
    is_full = "'fail'.upper() in os.environ"  # The cache sees no computed name.
    fail = f"import os\nif len(train) == 40 and {is_full}: sys.exit('a\\nout of memory')"
    write_script(folder, fail)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAIL", "1")
        status, _, said = run(capsys)
    assert status == 2 and said.count("foldwise assess: In split 11 of 15, ") == 1
    assert "status 1" in said and "    out of memory" in said and calls(folder) == 11
    assert Path(said.rpartition("Log: ")[2].strip()).read_text() == "a\nout of memory\n"
    assert run(capsys)[0] == 0 and calls(folder) == 5
    assert not Path("foldwise-fits").exists()


def test_a_timeout_ends_the_command_and_what_it_started(capsys, folder):
    child = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])"
    write_script(folder, f"import subprocess\np = {child}\nprint(p.pid, flush=True)\np.wait()")
    status, _, said = run(capsys, "--timeout", "3")
    assert status == 2 and "past the timeout of 3 s" in said
    pid = int(said.split("Its output ends:")[1].split()[0])
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == "zombie"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("lines.pop()", "79 predictions for 80 test rows"),
        ("lines[0] = ['p', 'q']", "its columns are 'p' and 'q'. Give one named prediction, or"),
        ("lines[3][0] = 'NA'", "no value for 1 test row"),
        ("lines[3][0] = 'high'", "it must give numbers"),
        ("lines[3].append(1)", "is no CSV file"),
        ("lines = []", "is no CSV file"),
        ("sys.exit()", "wrote no file"),
        ("lines = [['a', 'prediction'], *sorted([row[0], 'no'] for row in test)]", "another order"),
        ("lines = [['', 'prediction'], *([80 - at, 'no'] for at in range(80))]", "another order"),
        ("import os; os.kill(os.getpid(), 9)", "ended by a signal"),
        ("open('fit.py', 'a').write('#')", "fit.py was edited during the run"),
    ],
)
def test_wrong_output_is_refused(edit, message, capsys, folder):
    write_script(folder, edit)
    status, _, said = run(capsys)
    assert status == 2 and message in said and calls(folder) == 1


@pytest.mark.parametrize(
    "edit",
    [
        "lines = [[at or '', *line] for at, line in enumerate(lines)]",
        "lines = [line[::-1] for line in lines]; lines[0] = ['X' + x for x in lines[0]]",
        "lines = [['.pred_1'], *(line[1:] for line in lines[1:])]",
        "lines = [['Prediction'], *(line[1:] for line in lines[1:])]",
        "lines = [[*x, *line] for x, line in zip([['x0', 'x1'], *test], lines)]",
    ],
)
def test_output_may_be_written_as_tools_write_it(edit, folder):
    write_script(folder, edit)
    given = X.to_numpy(), 1 * (Y == "yes")
    assert_same(assess(COMMAND, *given, cv=3), assess(Estimator(), *given, cv=3))


def test_the_optional_placeholders(folder):
    write_script(
        folder,
        "print(sys.argv[4], *map(len, map(list, map(open, sys.argv[5:]))), "
        "len(train), file=open('seen', 'w'))",
    )
    asked = {"cv": 2, "weights": X.a.abs(), "seed": 2**40 + 5}
    with pytest.raises(InputError, match=r"cannot take weights. Add \{weights\}"):
        assess(COMMAND, X, Y, **asked)
    assess({"command": [*WORDS, "--seed={seed}", "{weights}", "{groups}"]}, X, Y, **asked)
    assert Path("seen").read_text().split() == ["--seed=5", "41", "41", "40"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("Rscript fit.R {train} {test}", r"lacks \{output\}"),
        ("Rscript fit.R {train} {test} > {output}", "no shell"),
        ("cd models && Rscript fit.R {train} {test} {output}", "no shell"),
        ("Rscript fit.R {train} {test} {outptu}", r"Did you mean '\{output\}'"),
        ("Rscript 'fit.R {train} {test} {output}", "Cannot split"),
        ("{train} {test} {output}", "names no program"),
        ({"train": None}, "Give it in quotes"),
        ("nothing-here {train} {test} {output}", "cannot be run. Install it"),
        ("fit.py {train} {test} {output}", "Put its interpreter before it"),
    ],
)
def test_a_bad_command_is_refused_before_any_fit(command, message):
    with pytest.raises(InputError, match=message):
        assess({"command": command}, X, Y)


def test_words_are_split_once_and_other_braces_stay():
    command = read_command("awk '{print $1}' \"my file\" {train} {test} -o={output}")
    assert command.words == ("awk", "{print $1}", "my file", "{train}", "{test}", "-o={output}")


def test_a_study_takes_a_command():
    small = {"n_train": 30, "n_test": 20, "experiments": 2, "folds": 2}
    rows = [foldwise.simulate("circle", learner=x, **small) for x in (COMMAND, Estimator())]
    pd.testing.assert_frame_equal(*rows)


@pytest.mark.slow
@pytest.mark.needs("Rscript")
def test_the_example_in_r_gives_the_interval_of_the_same_tree_in_python(capsys, folder):
    """On one feature of two labels, every tree is the table of their shares."""
    rng = np.random.default_rng(0)
    y = rng.choice(["very low", "é, high"], 200)
    x = np.where(rng.random(200) < 0.8, y == "very low", y != "very low")
    table = pd.DataFrame({"the kind": np.where(x, "u", "v"), "y": y})
    table.to_csv("rows.csv", index=False, quoting=csv.QUOTE_ALL)
    shutil.copy(EXAMPLE, "fit.R")

    def shares(X_train, y_train, X_test):
        return pd.crosstab(X_train.iloc[:, 0].to_numpy(), y_train, normalize="index").loc[
            X_test.iloc[:, 0]
        ]

    words = ["Rscript", "fit.R", "{train}", "{test}", "{output}", "{seed}"]
    status, printed, said = run(capsys, "--json", "--metric", "brier,error,auc", words=words)
    assert status == 0, said
    expected = assess(shares, table[["the kind"]], y, metric="brier,error,auc", quick=True)
    for name, found in json.loads(printed)["metrics"].items():
        assert found["interval"] == pytest.approx(expected.metrics[name].interval, rel=1e-9)
