import json
import re

import numpy as np
import pandas as pd
import pytest

from foldwise.cli.main import main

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
    for words in ("Corrected t", "Wald", "Guaranteed", "'label', the last column", "Left out 'n'"):
        assert words in " ".join(out.split())


def test_json_has_the_promised_keys_and_the_id_does_not_leak(capsys, data):
    record = json.loads(run(capsys, data, "--json", "--target", "LABEL")[1])
    assert (record["rows"], record["features"]) == (120, ["size", MARKUP])
    assert (sorted(record["classes"]), list(record["dropped"])) == ([MARKUP, "None"], ["n"])
    assert 0.03 < record["interval"][0] < record["error"] < record["interval"][1] < 0.3
    leaked = json.loads(run(capsys, data, "--json", "--keep", "1")[1])
    assert leaked["error"] < 0.03
    assert any("gives away" in warning for warning in leaked["warnings"])


def test_a_comparison_is_paired_and_the_page_keeps_text_as_text(capsys, data, tmp_path):
    learners = ["--learner", "tree", "--learner", "sklearn.dummy.DummyClassifier"]
    record = json.loads(run(capsys, data, *learners, "--json", "--html", tmp_path / "p.html")[1])
    (pair,) = record["comparisons"]
    gap = record["error"] - record["other_learners"][0]["error"]
    assert pair["difference"] == pytest.approx(gap)
    assert pair["interval"][0] < gap < pair["interval"][1] < 0
    page = (tmp_path / "p.html").read_text(encoding="utf-8")
    for words in (record["headline"], "so tree is better", "Learning curve", "Baseline", "Rules"):
        assert words in page
    assert page.count("<img") == 4
    assert "<script" not in page


def test_a_continuous_target_takes_a_regressor(capsys, data, tmp_path):
    assert "--learner" in run(capsys, data, "--target", "size")[2]
    flags = ["--learner", "sklearn.linear_model.Ridge", "--html", tmp_path / "p.html"]
    record = json.loads(run(capsys, data, "--target", "size", "--json", *flags)[1])
    assert record["error"] == pytest.approx(1 / 12, rel=0.25)
    assert "squared error has no bound" in (tmp_path / "p.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--target", "lable"], "Did you mean 'label'"),
        (["--learner", "forrest"], "Did you mean 'forest'"),
        (["--learner", "tree", "--learner", "tree"], "twice"),
        (["--learner", "tree", "--learner", "sklearn.svm.SVR"], "cannot be compared"),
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
    assert "If 'NA' is a value" in capsys.readouterr().err
