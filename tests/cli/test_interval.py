"""The commands interval and plan, and those that point to them."""

import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import foldwise
from foldwise.cli.main import main
from tests.browser import measure
from tests.workflow.project import CHECKOUT

RNG = np.random.default_rng(0)
Y = RNG.integers(2, size=200)
RISK = expit(2 * Y - 1 + RNG.normal(size=200))
ROWS = pd.DataFrame(
    {
        "patient": np.arange(200) // 4,
        "day": pd.date_range("2024-01-01", periods=200)[RNG.permutation(200)],
        "truth": Y,
        "p_1": RISK,
        "p_0": 1 - RISK,
        "prediction": 1 * (RISK > 0.5),
        "tree": RNG.random(200),
        "gap": np.where(np.arange(200) == 7, np.nan, RISK),
        "word": np.array(["a", "b"])[Y],
    }
)
FILE = "interval oof.csv --truth truth"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ROWS.to_csv("oof.csv", index=False)
    return lambda line: (main(line.split()), *capsys.readouterr())


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--prediction p_1", {"groups": ROWS["patient"]}),
        (
            "--prediction P_1,p_0 --metric auc --level 0.9 --independent",
            {"metric": "auc", "level": 0.9},
        ),
        ("--prediction p_1 --cost fn=5 --test-set --independent", {"cost": "fn=5", "test_set": 1}),
        ("--prediction p_1 --group patient", {"groups": ROWS["patient"]}),
        ("--prediction p_1 --time day", {"time": ROWS["day"]}),
        ("--prediction p_0 --positive 0 --time rows", {"time": "rows"}),
    ],
)
def test_a_file_gives_what_python_gives(run, flags, options):
    record = json.loads(run(f"{FILE} {flags} --json")[1])
    expected = foldwise.interval(Y, RISK, **options).metrics
    assert list(record["metrics"]) == list(expected)
    for name, one in expected.items():
        assert record["metrics"][name]["interval"] == pytest.approx(one.interval)


def test_several_predictions_are_ranked(run):
    record = json.loads(run(f"{FILE} --prediction tree --prediction p_1 --json")[1])
    assert (record["winner"], record["tied"]) == ("p_1", ["p_1"])
    assert [one["candidate"] for one in record["table"]] == ["p_1", "tree"]
    assert record["error"] == pytest.approx(np.mean((RISK > 0.5) != Y))


def test_a_column_of_fold_scores(run):
    record = json.loads(run("interval oof.csv --scores tree --folds 10 --metric auc --json")[1])
    expected = foldwise.interval(ROWS["tree"], metric="auc", folds=10).interval
    assert record["metrics"]["auc"]["interval"] == pytest.approx(expected)


@pytest.mark.needs("chromium")
def test_the_page_of_a_ranking_fits_a_phone(run, tmp_path):
    run(f"{FILE} --prediction tree --prediction p_1 --html page.html")
    assert measure(tmp_path / "page.html", 360, tmp_path) == (0, 5)


def test_plan_gives_the_rows(run, tmp_path):
    record = json.loads(
        run("plan --margin 0.05 --auc 0.8 --prevalence 0.1 --json --html p.html")[1]
    )
    assert record["rows"] == foldwise.plan(0.05, auc=0.8, prevalence=0.1).rows
    assert f"About {record['rows']:,} rows" in (tmp_path / "p.html").read_text()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (
            "bound --n 1000 --design kfold --epsilon 0.03",
            "worst case over all learners.*foldwise plan",
        ),
        ("assess oof.csv --target truth --quick --metric error", "run: foldwise interval"),
    ],
)
def test_other_commands_point_here(run, line, words):
    assert re.search(words, " ".join(" ".join(run(line)[1:]).split()))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (FILE, "--truth and --prediction"),
        (f"{FILE} --prediction gap", "1 value is missing or not finite (line 9)"),
        (f"{FILE} --prediction word", "never occur in the truth"),
        (f"{FILE} --prediction predicton", "Did you mean 'prediction'"),
        (f"{FILE} --prediction truth", "'truth' is given twice"),
        (f"{FILE} --prediction p_1 --group truth", "cannot be both"),
        (f"{FILE} --prediction p_1 --group patient --time day", "--units new"),
        (f"{FILE} --prediction p_1 --html oof.csv", "would overwrite the data"),
        (f"{FILE} --scores tree", "--truth does not go with --scores"),
        ("plan --margin 3 --error 0.1", "as a fraction"),
    ],
)
def test_bad_input_gets_one_line(run, line, message):
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err


@pytest.mark.slow
def test_the_guide_runs_and_its_commands_work(run):
    page = (CHECKOUT / "docs/guide/own-results.md").read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
    lines = re.findall(r"^foldwise (.*?)(?: +#.*)?$", page, re.MULTILINE)
    assert len(lines) > 3 and [run(line)[0] for line in lines] == [0] * len(lines)
