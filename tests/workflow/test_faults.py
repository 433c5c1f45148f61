"""Kills, interrupts, orphans, a full disk and failing jobs."""

import os
import re
import shlex
import signal
import subprocess
import time
from collections import Counter
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.workflow.project import TABLE1, Project

pytestmark = pytest.mark.slow

SETTING = "rectangle_p0.1_train60_test60"
FITS = "results/work/batches/*.fits"
EXPERIMENTS = f"results/experiments/{SETTING}.parquet"


def wait_until(is_ready):
    deadline = time.monotonic() + 900
    while not is_ready():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def held(project, moment):
    """A build of Table 1 with one job held at the moment. Gives the run, and the job's id."""
    trapped = project / "trapped"
    with project.trapping(moment):
        # A shell's background jobs ignore Ctrl-C, and pass that on.
        run = project.start(
            TABLE1,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    with run:
        try:
            wait_until(lambda: trapped.exists() or run.poll() is not None)
            assert trapped.exists(), run.stdout.read()
            yield run, int(trapped.read_text())
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
            trapped.unlink(missing_ok=True)


def same_table(project, one_table):
    folders = "tables", "regressions", "experiments"
    return project.contents(*folders) == one_table.contents(*folders)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT], ids=["kill-9", "ctrl-c"])
def test_the_same_command_finishes_after_a_stop_at_any_stage(one_table, tmp_path, stop):
    project, started = Project(tmp_path), Counter()
    moments = [
        f"before {FITS}",
        f"after {EXPERIMENTS}",  # published, but Snakemake has not heard of it
        "before results/tables/table1.tex",  # some of a job's outputs are published
    ]
    for moment in moments:
        with project.watching() as outcome, held(project, moment) as (run, job):
            os.killpg(run.pid, stop)
            output, _ = run.communicate(timeout=900)
            wait_until(lambda job=job: has_ended(job))
        assert run.returncode != 0
        assert "Traceback" not in output, output
        assert "failed" not in output, output
        started += outcome.rules
    started += project.run("results/tables/table1.tex").rules
    stopped_early = {"fit_learner": 2, "tabulate_errors": 2, "summarise": 2}
    once = dict.fromkeys(["compile_engine", "generate_data", "regress_cells"], 1)
    assert started == once | stopped_early
    assert same_table(project, one_table)
    assert not project.contents("work/partial")


def test_an_orphan_cannot_publish_over_the_next_run(one_table, tmp_path):
    project = Project(tmp_path)
    project.configure(folds=3)
    with held(project, f"before {EXPERIMENTS}") as (run, orphan):
        run.kill()
        run.wait()
        project.configure(folds=10)
        project.run(TABLE1)
        (project / "trapped").unlink()
        wait_until(lambda: has_ended(orphan))
    assert same_table(project, one_table)
    assert not project.plan(TABLE1)


def test_a_result_that_snakemake_never_recorded_is_not_taken_for_the_old_one(tabled):
    tabled.configure(folds=3)
    with held(tabled, f"after {EXPERIMENTS}"):
        pass
    tabled.configure(folds=10)
    assert set(tabled.plan(TABLE1)) == {"tabulate_errors", "regress_cells", "summarise"}


def test_a_second_run_is_refused_while_a_dry_run_may_look(tmp_path):
    project = Project(tmp_path)
    with held(project, f"before {FITS}") as (run, _):
        message = project.refusal("results/tables/table6.csv")
        assert message.startswith(f"foldwise: Another run (process {run.pid} on ")
        assert message.count("\n") == 1
        assert project.plan(TABLE1)["fit_learner"] == 1
        (project / "trapped").unlink()
        assert run.wait(timeout=900) == 0


def test_a_killed_job_is_named_and_its_old_results_stay_out_of_date(tabled):
    tabled.configure(folds=3)
    with held(tabled, f"before {FITS}") as (run, job):
        os.kill(job, signal.SIGKILL)
        output, _ = run.communicate(timeout=900)
    assert run.returncode == 1
    assert (
        len(re.findall(rf"fit_learner failed for batch paper/{SETTING}_\w+: it stop", output)) == 1
    )
    assert f"Log: results/logs/fit_learner/paper/{SETTING}_" in output
    assert tabled.plan(TABLE1)["summarise"] == 1


def test_a_failed_job_names_its_setting_and_its_log_once(tabled, tmp_path):
    tabled.use_own_sources(tmp_path / "broken")
    script = tabled.home / "scripts/save_exhibit.py"
    script.write_text(script.read_text() + "    1 / 0\n")
    log = "results/logs/summarise/tables/table1.log"
    assert tabled.refusal(TABLE1).splitlines()[1:] == [
        "foldwise: summarise failed for name tables/table1: ZeroDivisionError: division by zero",
        f"  Log: {log}",
        "Finished results are kept: the same command carries on.",
    ]
    assert "Traceback" in (tabled / log).read_text()


@pytest.mark.parametrize(
    ("file", "moment"),
    [
        ("src/foldwise/tree/batch.py", f"after {FITS}"),
        ("src/foldwise/studies/tree_paper/tables.py", f"after {TABLE1}"),
    ],
)
def test_code_that_is_edited_during_a_run_fails_it(tmp_path, file, moment):
    project = Project(tmp_path / "work")
    project.use_own_sources(tmp_path / "edited")
    module = project.home / file
    original = module.read_text()
    module.write_text(original + "STASHED = True\n")
    with held(project, moment) as (run, _):
        module.write_text(original)
        (project / "trapped").unlink()
        said = run.communicate(timeout=900)[0]
    assert f"{module.name} was edited during the run" in said and "Traceback" not in said
    assert run.returncode == 1
    assert project.plan(TABLE1)["summarise"] == 1


def test_a_batch_that_is_damaged_during_a_run_is_named_and_made_again(one_table, tmp_path):
    project = Project(tmp_path)
    with held(project, f"after {FITS}") as (run, _):
        (batch,) = project.batches()
        batch.write_bytes(batch.read_bytes()[:-100] + bytes(100))
        (project / "trapped").unlink()
        assert f"{batch.name} is damaged" in run.communicate(timeout=900)[0]
    assert run.returncode == 1
    project.run(TABLE1)
    assert same_table(project, one_table)


def test_where_flock_is_local_to_a_node_other_nodes_leave_a_live_build_alone(one_table, tmp_path):
    project = Project(tmp_path)
    with held(project, f"before {FITS}") as (run, _):
        # To another node the lock is free, and names a host that is not its own.
        lock = project / "results/.lock"
        text = re.sub(" on .*", " on node7", lock.read_text())
        lock.unlink()
        lock.write_text(text)
        assert project.plan(TABLE1, "--config", "seed=2")["fit_learner"] == 1
        assert "Another run (process" in project.refusal(TABLE1, "--config", "seed=2")
        (project / "trapped").unlink()
        assert run.wait(timeout=900) == 0
    assert same_table(project, one_table)


def can_mount():
    with suppress(OSError):
        command = ["unshare", "--map-root-user", "--mount", "true"]
        return subprocess.run(command, capture_output=True).returncode == 0
    return False


@pytest.mark.skipif(not (os.environ.get("CI") or can_mount()), reason="needs a mount namespace")
def test_a_full_disk_leaves_nothing_that_counts_as_done(one_table, tmp_path):
    project = Project(tmp_path)
    project.configure(experiments=2000)  # 4 MB of data
    build = shlex.join([*project.command, TABLE1])
    steps = f"""
        set -e
        mkdir disk && mount -t tmpfs -o size=2m none disk && cp config.yaml disk && cd disk
        if {build}; then exit 1; fi
        find results -type f -size +64k >../large.txt
        mount -o remount,size=50m .
        {build}
        cp -r results ..
    """
    done = project.run(command=["unshare", "--map-root-user", "--mount", "bash", "-c", steps])
    assert f"cannot write results/work/batches/paper/{SETTING}_" in done.output
    assert "the disk is full" in done.output
    assert (project / "large.txt").read_text() == ""
    assert (project / TABLE1).read_bytes() == (one_table / TABLE1).read_bytes()
