"""A real one-node SLURM, and a million experiments per setting."""

import os
import re
import sys
from pathlib import Path

import pytest
import yaml

from tests.workflow.project import CHECKOUT, TABLE1, Project

# Made by .ci/unpack-slurm.
SLURM = CHECKOUT / ".venv/slurm"
pytestmark = pytest.mark.slow
HERE = Path(__file__).parent


def on_slurm(project, profile):
    """Write the profile `mine`, and return the command that runs beside a cluster."""
    (project / "mine").mkdir()
    mine = {
        # The cluster has no accounting, and answers at once.
        "slurm-no-account": True,
        "slurm-status-command": "squeue",
        "slurm-init-seconds-before-status-checks": 2,
        "seconds-between-status-checks": 2,
    }
    (project / "mine/config.yaml").write_text(yaml.safe_dump(mine | profile))
    project.environment["PYTHONPATH"] += f"{os.pathsep}{SLURM / 'python'}"
    return ["bash", HERE / "with-slurm", SLURM, *project.command]


@pytest.mark.needs(str(SLURM / "usr/sbin/slurmctld"), "unshare", "ip")
@pytest.mark.skipif(os.geteuid() != 0, reason="SLURM's daemons need root")
def test_slurm_retries_with_more_and_builds_the_same_bytes(one_table, tmp_path):
    project = Project(tmp_path / "my study")
    (project / "extra.yaml").write_text("experiments: 30")
    command = on_slurm(project, {"default-resources": {"slurm_partition": "mine"}})
    flags = "--profile", "slurm", "--profile", "mine", "--configfile", "extra.yaml"
    with project.trapping("once results/work/batches/*.fits"):
        run = project.start(TABLE1, *flags, command=command)
    with run:
        lines = iter(run.stdout)
        assert any("jobs done" in line for line in lines)
        for name in ("config.yaml", "extra.yaml"):
            (project / name).write_text("seed: [half-edited")
        output = "".join(lines)
    assert run.returncode == 0, output

    assert "fit_learner failed for batch paper/rectangle_p0.1_train60_test60" in output
    folders = "tables", "regressions", "experiments", "work/batches", "work/seals"
    assert project.contents(*folders) == one_table.contents(*folders)
    jobs = [line.split()[:4] for line in (project / "slurm-jobs.txt").read_text().splitlines()]
    assert jobs == [
        ["COMPLETED", "mine", "1500M", "15:00"],
        ["FAILED", "mine", "1500M", "20:00"],
        ["COMPLETED", "mine", "3000M", "40:00"],
    ]


@pytest.mark.needs(str(SLURM / "usr/sbin/slurmctld"), "unshare", "ip")
@pytest.mark.skipif(os.geteuid() != 0, reason="SLURM's daemons need root")
def test_an_assessment_fits_a_node_of_two_cores_and_takes_more_on_this_machine(tmp_path):
    target = "results/datasets/one/assessment.json"
    entry = {"file": "rows.csv", "learner": "sklearn.naive_bayes.GaussianNB", "quick": True}
    project = Project(tmp_path, {"datasets": {"one": entry}})
    rows = "".join(f"{i % 2 + i / 20},{'ab'[i % 2]}\n" for i in range(30))
    (project / "rows.csv").write_text("x,y\n" + rows)
    assert "threads: 4" in project.run(target, "--dry-run", "--cores", "8").output
    project.run(target, "--profile", "slurm", "--profile", "mine", command=on_slurm(project, {}))
    assert (project / "slurm-jobs.txt").read_text().split()[:3] == ["COMPLETED", "usual", "4000M"]


def test_a_million_experiments_per_setting_make_few_jobs(tmp_path):
    planned = Project(tmp_path, config={}).plan("--configfile", "configs/high-precision.yaml")
    settings = 82  # Each needs four batches, and those with large samples a few more.
    assert 4 * settings <= planned["fit_learner"] < 7 * settings


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux logs a job's peak memory")
def test_no_job_needs_more_memory_for_more_experiments(tmp_path):
    project = Project(tmp_path)
    project.configure(folds=2, batch_size=150_000, paper={"shapes": {"n_train": 4, "n_test": 2}})

    def peaks(experiments):
        done = project.run(TABLE1, "--config", f"experiments={experiments}")
        texts = {log: (project / "results/logs" / log).read_text() for log in done.logs}
        return {log.split("/")[0]: int(re.search(r"(\d+) MB", texts[log])[1]) for log in texts}

    # Two batches at least, since one may be held while the next is read.
    few, many = peaks(300_000), peaks(1_500_000)
    assert {"fit_learner", "tabulate_errors", "regress_cells"} <= set(many)
    # Holding the added rows would take 86 MB, and the allocators vary by about 20.
    assert all(many[rule] < few[rule] + 50 for rule in many), (few, many)
