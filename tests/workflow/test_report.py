"""The report under a config that shares nothing with the paper."""

import html
import re

import pandas as pd
import pytest

from tests.workflow.project import CHECKOUT, Project

pytestmark = pytest.mark.slow
MARKUP = "<i>x</i> & y"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("report"))
    rows = "".join(f"{i % 17},1,{'ab'[i % 17 > 8]}\n" for i in range(60))
    (project / "data.csv").write_text(f"size,{MARKUP},kind\n{rows}")
    study = {"problem": {"name": "circle", "label": MARKUP}, "n_train": 30, "experiments": 10}
    project.configure(
        reading="as-stated",
        paper={"noise": {"p": [0, 0.1]}},
        studies={"mine": study},
        datasets={"ours": {"file": "data.csv"}},
        optional_targets=["allocation"],
        allocation={"totals": [40, 60], "ratios": [[1, 1], [2, 1]], "experiments": 20},
    )
    project.run()
    return project


def read(project):
    return (project / "results/report.html").read_text(encoding="utf-8")


def sections(project):
    return [html.unescape(title) for title in re.findall(r"<h2 [^>]*>(.*?)</h2>", read(project))]


def test_it_claims_no_comparison_that_it_did_not_make(project):
    page = read(project)
    assert "no published value was checked" in page
    assert "<b>✓ " not in page and "<b>✗ " not in page
    assert page.index("As-stated reading: ") < page.index("Reconciled reading: ")


def test_own_work_gets_sections_and_stays_text(project):
    wanted = ["How should the points be split?", "Your study: mine", "Your data: ours"]
    assert sections(project)[-4:-1] == wanted
    assert MARKUP not in read(project)
    assert f"Left out <code>{html.escape(MARKUP)}</code>" in read(project)


def test_the_manual_s_new_study_is_a_folder_and_its_config_and_reaches_the_report(
    finished, tmp_path
):
    page = (CHECKOUT / "docs/contributing.md").read_text(encoding="utf-8")
    plan, steps, keys = re.findall(r"```(?:python|yaml)\n(.*?)```", page, re.DOTALL)
    finished.use_own_sources(tmp_path / "extended")
    (folder := finished.home / "src/foldwise/studies/leaves").mkdir()
    (folder / "plan.py").write_text(plan)
    (folder / "steps.py").write_text(steps)
    with (finished.home / "config.yaml").open("a") as defaults:
        defaults.write(keys)
    chain = "generate_data", "fit_learner", "tabulate_errors", "plot"
    assert finished.run("leaves").rules == dict.fromkeys(chain, 1)
    assert pd.read_csv(finished / "results/leaves/growth.csv")["leaves"].is_monotonic_increasing
    finished.run()
    assert sections(finished)[-2] == "How large does the tree grow?"
    assert "The mean size of the pruned tree." in read(finished)
    assert "must be a whole number" in finished.refusal("--config", "leaves={sizes: [a]}")


def test_what_leaves_the_config_leaves_the_report(project, tmp_path):
    smaller = project.copy(tmp_path)
    smaller.config |= {"studies": {}, "datasets": {}, "optional_targets": []}
    smaller.configure()
    assert set(smaller.run().rules) == {"manifest", "report"}
    assert sections(smaller)[-2:] == ["The bound paper", "Provenance"]
