import json
import os

import pytest

from tests.workflow.project import Project

FILE = "my {data} 'one'.csv"
JOBS = {"assess_dataset": 1, "report_dataset": 1}
OWN_LEARNER = "from sklearn.naive_bayes import GaussianNB as Bayes\n"


@pytest.mark.slow
def test_a_data_set_is_rebuilt_just_when_its_content_or_its_learner_changes(tmp_path):
    entry = {"file": FILE, "target": "Y", "learner": ["tree", "mine.Bayes"], "quick": True}
    project = Project(tmp_path, {"datasets": {"one": entry}})
    (project / "mine.py").write_text(OWN_LEARNER)
    assert "datasets.one: cannot read " + FILE in project.refusal("datasets")

    table = "y,x\n" + "".join(f"{'ab'[i % 2]},{i % 2 + i / 20}\n" for i in range(30))
    (project / FILE).write_text(table)
    project.run("datasets")
    record = json.loads((project / "results/datasets/one/assessment.json").read_text())
    assert (record["format"], record["classes"]) == (1, {"a": 15, "b": 15})
    assert record["headline"] in (project / "results/datasets/one/report.html").read_text()

    (project / FILE).rename(project / "away")
    assert "cannot read " + FILE in project.refusal("results/datasets/one/report.html")
    (project / "away").rename(project / FILE)
    project.run("datasets")
    (project / FILE).touch()
    assert not project.plan("datasets")
    (project / FILE).write_text(table + "a,0.5\n")
    os.utime(project / FILE, (0, 0))
    assert project.plan("datasets") == JOBS | {"datasets": 1}
    (project / FILE).write_text(table)
    (project / "mine.py").write_text(OWN_LEARNER + "EDITED = True\n")
    assert project.plan("datasets") == JOBS | {"datasets": 1}

    (project / "mine.py").write_text("from inner import Bayes\n")
    (project / "inner.py").write_text(OWN_LEARNER)
    project.run("datasets")
    (project / "inner.py").write_text(OWN_LEARNER + "EDITED = True\n")
    assert project.plan("datasets") == JOBS | {"datasets": 1}


@pytest.mark.slow
def test_an_unmet_requirement_fails_the_build_and_keeps_the_results(tmp_path):
    entry = {"file": "rows.csv", "weight": "w", "by": "s", "threshold": 0.3, "predictions": True}
    entries = {"met": entry | {"require": "error<0.5"}, "unmet": entry | {"require": ["auc>0.999"]}}
    project = Project(tmp_path, {"datasets": entries})
    rows = (f"{i % 2 + i * 37 % 61 / 40},{1 + i % 3},{i % 5 // 3},{i % 2}\n" for i in range(61))
    (project / "rows.csv").write_text("x,w,s,y\n" + "".join(rows))
    project.run("results/datasets/met/required.txt")
    assert "error<0.5 is met" in (project / "results/datasets/met/required.txt").read_text()
    assert "auc>0.999 is NOT met" in project.refusal("datasets")
    folder = project / "results/datasets/unmet"
    assert list(json.loads((folder / "assessment.json").read_text())["by"]) == ["0", "1"]
    assert len((folder / "assessment.predictions.csv").read_text().splitlines()) == 1 + 4 * 61
    assert (folder / "report.html").exists() and not (folder / "required.txt").exists()
