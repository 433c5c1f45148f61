"""A user's workflow that imports this one with `module:`."""

import re
import shutil

import pytest

from foldwise import simulate
from foldwise.experiments.parquet import first_experiments
from tests.workflow.project import CHECKOUT, SMALL, TABLE1, module_project


@pytest.mark.slow
def test_the_module_obeys_its_config_and_feeds_a_rule_of_the_user_s(tmp_path):
    project = module_project(tmp_path)
    project.run()
    first = (project / "slopes.txt").read_text()
    assert first == (project / TABLE1).read_text().splitlines()[1] + "\n"
    rows = first_experiments(
        project / "results/experiments/circle_p0.1_train100_test100.parquet", 5
    )
    expected = simulate("circle", n_train=100, n_test=100, experiments=5, seed=7)
    assert list(rows["risk"]) == list(expected["risk"])
    assert not project.plan()

    shutil.rmtree(project / ".snakemake")
    snakefile = project / "Snakefile"
    snakefile.write_text(snakefile.read_text().replace("7", "8"))
    project.run()
    assert (project / "slopes.txt").read_text() != first


def test_config_holds_the_merged_defaults_and_the_user_s_own_keys(tmp_path):
    project = module_project(tmp_path)
    (project / "Snakefile").write_text(
        "from foldwise import SNAKEFILE\n"
        "module study:\n    snakefile: SNAKEFILE\n    config: config\n"
        "use rule * from study as study_*\n"
        "print('seen', config['folds'], config['seed'], config['user'])\n"
    )
    planned = project.run(TABLE1, "--dry-run", "--config", "seed=3", "user={colour: red}").output
    assert "seen 10 3 {'colour': 'red'}" in planned
    assert "rule study_summarise" in planned
    assert "Did you mean 'seed'?" in project.refusal(TABLE1, "--config", "sed=3")


@pytest.mark.slow
def test_a_prefix_holds_all_that_the_module_writes(built, tmp_path):
    project = module_project(tmp_path)
    (project / "Snakefile").write_text(
        "from foldwise import SNAKEFILE\n"
        f"module study:\n    snakefile: SNAKEFILE\n    config: {SMALL}\n    prefix: 'cv/one'\n"
        "use rule * from study as cv_*\n"
    )
    project.run("cv_all")
    assert {path.name for path in tmp_path.iterdir()} == {
        ".snakemake",
        "Snakefile",
        "config.yaml",
        "cv",
    }
    assert [path.name for path in (project / "cv/one").iterdir()] == ["results"]
    assert (project / "cv/one" / TABLE1).read_bytes() == (built / TABLE1).read_bytes()
    assert not project.plan("cv_all")
    (project / "cv/one" / TABLE1).write_text("edited")
    assert project.plan(f"cv/one/{TABLE1}") == {"cv_summarise": 1}
    assert "Removed 0 working files" in project.run("cv_tidy").output


def test_a_rule_can_be_copied_into_another_workflow(tmp_path):
    project, figure = module_project(tmp_path), "results/figures/figure1.txt"
    guide = (CHECKOUT / "docs/guide/own-workflow.md").read_text(encoding="utf-8")
    start = re.findall(r"```snakemake\n(.*?)```", guide, re.DOTALL)[1]
    rules = (CHECKOUT / "workflow/rules/studies.smk").read_text()
    copied = re.search(r"rule draw_figure:.*?\n\n", rules, re.DOTALL)[0]
    (project / "Snakefile").write_text(f"{start}\n{copied}")
    project.run(figure, "--config", "folds=7")
    assert "7" in (project / figure).read_text()
    assert not project.plan(figure, "--config", "folds=7")
