import json
import re

import numpy as np
import pandas as pd
import pytest

from foldwise.cli.main import main
from tests.browser import measure
from tests.limits import file_size_limit

MARKUP = "<script>$x^$</script>"


@pytest.fixture
def data(tmp_path):
    """Sorted by class, with a running ID, gaps, and a category that decides most labels."""
    rng = np.random.default_rng(0)
    kind = rng.choice(list("abcd"), 120)
    frame = pd.DataFrame(
        {
            "size": np.where(rng.random(120) < 0.1, np.nan, rng.random(120)),
            MARKUP: kind,
            "label": np.where(np.isin(kind, ["a", "c"]) ^ (rng.random(120) < 0.1), "None", MARKUP),
        }
    )
    frame = frame.sort_values("label", ignore_index=True)
    frame.to_csv(tmp_path / "data.csv", index_label="n")
    return tmp_path / "data.csv"


def run(capsys, *arguments):
    status = main(["assess", *map(str, arguments), "--quick", "--jobs", "1"])
    return status, *capsys.readouterr()


def test_the_answer_leads_and_the_choices_are_said(capsys, data):
    status, out, _ = run(capsys, data)
    assert status == 0
    assert re.match(
        r"The error of the CV-pruned tree .* about [\d.]+% \(95% interval: .*\)\.\n", out
    )
    for words in ("That beats the baseline", "AUC", "'label', the last column", "Left out 'n'"):
        assert words in " ".join(out.split())
    assert "Wald" not in out
    assert re.search(
        r"Wald .*% to .*%  +\d+% to \d+%\n +Covers", run(capsys, data, "--all-intervals")[1]
    )


def test_json_has_the_promised_keys_and_the_id_does_not_leak(capsys, data):
    record = json.loads(run(capsys, data, "--json", "--target", "LABEL")[1])
    assert (record["rows"], record["features"]) == (120, ["size", MARKUP])
    assert (sorted(record["classes"]), list(record["dropped"])) == ([MARKUP, "None"], ["n"])
    assert 0.03 < record["interval"][0] < record["error"] < record["interval"][1] < 0.3
    assert json.loads(run(capsys, data, "--json", "--keep", "1")[1])["error"] < 0.03


def test_a_comparison_is_paired_and_the_page_keeps_text_as_text(capsys, data, tmp_path):
    learners = ["--learner", "sklearn.dummy.DummyClassifier", "--learner", "tree"]
    record = json.loads(run(capsys, data, *learners, "--json", "--html", tmp_path / "p.html")[1])
    (pair,) = record["comparisons"]
    gap = record["error"] - record["other_learners"][0]["error"]
    assert pair["difference"] == pytest.approx(gap)
    assert pair["interval"][0] < gap < pair["interval"][1] < 0
    assert (record["winner"], record["tied"]) == ("tree", ["tree"])
    assert record["learner"] == "tree" and record["metrics"]["error"]["estimate"] < 0.2
    assert "tree on new rows" in record["headline"]
    page = (tmp_path / "p.html").read_text(encoding="utf-8")
    for words in (
        record["headline"],
        "It beats the other.",
        "so tree is better",
        "Learning curve",
        "Actual \\ predicted",
        "Rules",
        "We estimated",
        "as it was read",
    ):
        assert words in page
    assert page.count("<img") == 11
    assert "<script" not in page


def test_several_learners_lead_with_one_ranking_and_take_parameters(capsys, data):
    stump, root = "tree:max_depth=1", "sklearn.dummy.DummyClassifier:strategy=uniform"
    out = run(capsys, data, "--learner", root, "--learner", stump, "--metric", "error")[1]
    assert out.startswith(f"The best of 2 by error is {stump}. It beats the other.")
    assert out.count("Baseline") == 1 and "Four times the rows (480)" in out
    assert re.search(r"=uniform +[\d.]+% +\+\d+.* no\n", out)


def test_a_page_that_cannot_be_written_leaves_the_earlier_one(capsys, data, tmp_path):
    page = tmp_path / "p.html"
    assert run(capsys, data, "--quick", "--html", page)[0] == 0
    earlier = page.read_bytes()
    with file_size_limit(4000):
        status, _, error = run(capsys, data, "--quick", "--html", page)
    assert (status, page.read_bytes()) == (2, earlier)
    assert f"cannot write {page}: File too large" in error


def test_a_continuous_target_takes_a_regressor(capsys, data, tmp_path):
    assert (
        "The mean absolute error of the CV-pruned tree" in run(capsys, data, "--target", "size")[1]
    )
    assert (
        "task to regression" in run(capsys, data, "--target", "size", "--task", "classification")[2]
    )
    flags = ["--learner", "sklearn.linear_model.Ridge", "--html", tmp_path / "p.html"]
    record = json.loads(
        run(capsys, data, "--all-intervals", "--target", "size", "--json", *flags)[1]
    )
    assert record["error"] == pytest.approx(1 / 12, rel=0.25)
    assert "squared error has no bound" in (tmp_path / "p.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--target", "lable"], "Did you mean 'label'"),
        (["--learner", "forrest"], "Did you mean 'forest'"),
        (["--learner", "tree", "--learner", "tree"], "twice"),
        (["--learner", "svm:C"], "as in svm:C=10"),
        (["--learner", "svm:gama=1"], "Did you mean 'gamma'"),
        (["--learner", "svm:C=-1"], "Bad parameter"),
        (["--learner", "sklearn.svm.SVC", "--learner", "sklearn.svm.SVR"], "cannot be compared"),
        (["--time", "label"], "both the target"),
        (["--time", MARKUP], "no clear order"),
        (["--type", "size"], "COLUMN=number"),
        (["--level", "95"], "below 1"),
        (["--html", "data.csv"], "overwrite"),
        (["--html", "absent/page.html"], "folder is missing"),
        (["--encoding", "klingon"], "unknown"),
    ],
)
def test_bad_flags_get_one_line(capsys, data, monkeypatch, flags, message):
    monkeypatch.chdir(data.parent)
    status, out, error = run(capsys, data, *flags)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert message in error


def test_a_missing_file_is_named(capsys):
    assert "absent.csv: there is no such file" in run(capsys, "absent.csv")[2]


def test_a_class_lost_as_missing_is_named_in_the_refusal(tmp_path, capsys):
    path = tmp_path / "region.csv"
    path.write_text("x,region\n" + "".join(f"{i % 7},{('NA', 'EU')[i % 2]}\n" for i in range(40)))
    assert main(["assess", str(path)]) == 2
    assert "'NA' may be a class" in capsys.readouterr().err


def test_the_flags_choose_the_metrics_the_class_and_the_folds(capsys, data):
    flags = ["--metric", "recall,f1", "--positive", "none", "--cost", "fn=5,fp=1", "--time", "rows"]
    flags += ["--method", "blocked"]
    record = json.loads(run(capsys, data, *flags, "--type", "size=number", "--json")[1])
    assert list(record["metrics"]) == ["sensitivity", "f1", "cost", "error", "recall"]
    assert (record["positive"], list(record["methods"]), record["gap"]) == ("None", ["blocked"], 5)
    missed = np.array(
        [record["class_errors"][name] * rows for name, rows in record["classes"].items()]
    )
    assert record["metrics"]["cost"]["estimate"] == pytest.approx(missed @ [1, 5] / 120)
    assert record["columns"]["size"]["type"] == "number"


def test_a_doubt_is_one_line_with_a_flag_for_each_reading(capsys, data):
    frame = pd.read_csv(data, keep_default_na=False)
    frame.assign(cause=np.where(frame["label"] == "None", "", frame[MARKUP])).to_csv(data)
    status, out, error = run(capsys, data, "--target", "label")
    assert (status, out, error.count("\n")) == (2, "", 1)
    for flag in ("--drop", "--keep"):
        assert f"{flag} cause" in error
        assert run(capsys, data, "--target", "label", flag, "cause")[0] == 0


@pytest.mark.slow
@pytest.mark.needs("chromium")
def test_the_page_fits_a_phone(capsys, data, tmp_path):
    run(capsys, data, "--html", tmp_path / "p.html")
    assert measure(tmp_path / "p.html", 360, tmp_path) == (0, 7)
