import json
import os
import shutil
import subprocess

import pytest

from tests.workflow.project import CHECKOUT, TABLE1, Project

# Made by .ci/run.
CONDA = CHECKOUT / ".venv/conda/condabin"


def with_conda(project):
    project.environment["PATH"] += f"{os.pathsep}{CONDA}"
    return project


def test_the_environment_is_written_from_the_pinned_versions(tmp_path):
    shutil.copytree(CHECKOUT / "envs", tmp_path / "envs")
    (written := tmp_path / "envs/foldwise.yaml").unlink()
    subprocess.run(["bash", tmp_path / "envs/pin"], check=True)
    assert written.read_text() == (CHECKOUT / "envs/foldwise.yaml").read_text(), "run envs/pin"


@pytest.mark.slow
@pytest.mark.needs(str(CONDA / "conda"))
def test_jobs_in_conda_build_the_same_table_once(one_table, tmp_path):
    project = with_conda(Project(tmp_path))
    (project / "mine.py").write_text(
        "import sys, pathlib\nfrom sklearn.naive_bayes import GaussianNB as Bayes\n"
        "pathlib.Path('prefix.txt').write_text(sys.prefix)\n"
    )
    project.configure(
        studies={"a": {"problem": "circle", "learner": "mine.Bayes", "experiments": 3}}
    )
    arguments = TABLE1, "results/studies/a/experiments.parquet", "--sdm", "conda"
    project.run(*arguments)
    assert "/.snakemake/conda/" in (project / "prefix.txt").read_text()
    assert (project / TABLE1).read_bytes() == (one_table / TABLE1).read_bytes()
    assert json.loads((project / "results/tables/table1.json").read_text())["caption"]
    assert not project.plan(*arguments)
    assert project.plan(TABLE1)["fit_learner"] == 1


@pytest.mark.slow
@pytest.mark.needs(str(CONDA / "conda"))
def test_containerize_describes_the_pinned_environment(tmp_path):
    dockerfile = with_conda(Project(tmp_path)).run("--containerize").output
    assert dockerfile.count("conda env create") == 1
    assert all(
        pin in dockerfile for pin in (CHECKOUT / "envs/requirements.txt").read_text().split()
    )
