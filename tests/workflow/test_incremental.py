"""What is rebuilt after each kind of change, and what is not."""

import os
import re
import shutil
import time
from pathlib import Path

import pandas as pd
import pytest

from tests.workflow.project import TABLE1, Project

SETTING = "rectangle_p0.1_train60_test60"
CHAIN = {"generate_data", "fit_learner", "tabulate_errors", "regress_cells", "summarise"}


def edit(project, file, old, new):
    path = project.home / "src/foldwise" / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def settings_fitted(outcome):
    """The first setting of each batch, with the number of further ones."""
    logs = (log for log in outcome.logs if log.startswith("fit_learner/"))
    return {log.split("/")[-1].rpartition("_")[0] for log in logs}


@pytest.mark.slow
def test_a_second_run_does_nothing(finished):
    before = finished.contents("")
    again = finished.run()
    assert "Nothing to be done" in again.output
    assert again.output.endswith(finished.last_words())
    after = finished.contents("")
    changed = {name for name in before | after if before.get(name) != after.get(name)}
    assert not changed


def test_one_table_builds_only_its_own_settings_and_any_batch_size_gives_it(one_table, tmp_path):
    project = Project(tmp_path)
    done = project.run(TABLE1, "--config", "batch_size=17")
    assert settings_fitted(done) == {SETTING}
    assert done.rules == dict.fromkeys([*CHAIN, "compile_engine"], 1) | {
        "generate_data": 2,
        "fit_learner": 2,
    }
    assert project.contents("tables", "experiments").items() <= one_table.contents("").items()


@pytest.mark.slow
def test_a_changed_setting_rebuilds_what_depends_on_it_alone(finished):
    before = finished.contents("tables")
    finished.configure(paper={"noise": {"p": [0.1, 0.25]}})
    done = finished.run("tables")
    assert settings_fitted(done) == {"rectangle_p0.25_train60_test60"}
    assert [log for log in done.logs if "tables/" in log] == [
        "summarise/tables/table4.log",
        "summarise/tables/table5.log",
    ]
    changed = {name for name, data in finished.contents("tables").items() if data != before[name]}
    assert {name.removeprefix("results/tables/")[:6] for name in changed} == {"table4", "table5"}


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        ({"seed": 10, "folds": 1e1}, CHAIN),
        ({"paper": {"shapes": {"experiments": [20, 10]}}}, {"regress_cells", "summarise"}),
        ({"batch_size": 7, "seed": "1", "paper": {"shapes": {"p": "1e-1"}}}, set()),
        ({"paper": {"sizes": {"ratios": [[1, 1], [1, 2]]}}}, set()),
    ],
)
def test_each_key_reaches_the_jobs_that_use_it(tabled, change, rules):
    tabled.configure(**change)
    assert set(tabled.plan(TABLE1)) == rules


def test_too_many_batches_are_refused_only_where_they_are_wanted(tabled):
    tabled.configure(batch_size=1)
    assert not tabled.plan(TABLE1)
    assert "the limit is 100,000" in tabled.refusal("sizes")


@pytest.mark.slow
def test_swapping_two_values_refits_and_going_back_does_not(tabled):
    tabled.configure(seed=5, folds=3)
    tabled.run(TABLE1)
    tabled.configure(seed=3, folds=5)
    assert set(tabled.plan(TABLE1)) == CHAIN
    tabled.configure(seed=1, folds=10)
    assert set(tabled.plan(TABLE1)) == CHAIN - {"generate_data", "fit_learner"}
    tabled.run("tidy")
    before = tabled.batches()
    assert len(before) == 2  # The table in the folder still rests on the other config's batch.
    tabled.run(TABLE1)
    output = tabled.run("tidy").output
    (removed,) = set(before) - set(tabled.batches())
    assert removed.name in output
    assert "fit_learner" not in tabled.plan(TABLE1)


def test_raising_experiments_keeps_the_finished_batches(tabled):
    table = tabled / f"results/experiments/{SETTING}.parquet"
    before = pd.read_parquet(table)
    done = tabled.run(TABLE1, "--config", "experiments=50")
    (new,) = (Path(log).stem for log in done.logs if "fit_" in log)
    assert (
        "'first': 30, 'stop': 50" in (tabled / f"results/work/batches/paper/{new}.spec").read_text()
    )
    after = pd.read_parquet(table)
    assert len(after) == 50
    assert after[:30].equals(before)
    assert "fit_learner" not in tabled.plan(TABLE1, "--config", "experiments=40")


@pytest.mark.slow
def test_the_same_code_in_another_place_with_new_time_stamps_rebuilds_nothing(finished, tmp_path):
    finished.use_own_sources(tmp_path / "reinstalled")
    for path in finished.home.rglob("*"):
        path.touch()
    assert not finished.plan()


@pytest.mark.slow
def test_editing_the_engine_refits_in_the_very_next_run(finished, tmp_path):
    finished.use_own_sources(tmp_path / "edited")
    edit(finished, "tree/engine/layout.py", "WORD = 64", "WORD = 32")
    planned = finished.plan()
    assert planned["fit_learner"] == len(finished.batches())
    assert planned["regress_cells"] == 9
    assert not finished.plan("results/figures/figure1.pdf")


@pytest.mark.slow
def test_code_that_no_fit_loads_refits_nothing(finished, tmp_path):
    finished.use_own_sources(tmp_path / "edited")
    edit(finished, "cli/tree.py", '"""', '"""Reworded. ')
    assert set(finished.plan()) == {"manifest", "report", "all"}
    edit(finished, "studies/tree_paper/figures/diagram.py", "new_figure(", "new_figure(0 + ")
    assert finished.plan("tables", "figures") == {"draw_figure": 1, "figures": 1}
    edit(finished, "output/style.py", "WIDTH = 7.0", "WIDTH = 6.0")
    planned = set(finished.plan())
    assert {"plot", "draw_figure"} <= planned
    assert not planned & {"compile_engine", "fit_learner", "regress_cells"}


def test_a_dry_run_says_what_changed(tabled, tmp_path):
    def reasons(*flags):
        return " ".join(re.findall("reason: .*", tabled.run(TABLE1, "--dry-run", *flags).output))

    assert "/settings-changed-folds" in reasons("--config", "folds=3")
    tabled.use_own_sources(tmp_path / "edited")
    edit(tabled, "output/exhibit.py", '"""', '"""Reworded. ')
    assert "/foldwise-output-exhibit.py-changed" in reasons()
    edit(tabled, "tree/engine/layout.py", "WORD = 64", "WORD = 32")
    assert "/foldwise-tree-engine-layout.py-changed" in reasons()


def test_a_rule_of_the_user_s_own_runs_again_when_its_script_is_edited(tmp_path):
    project = Project(tmp_path / "work")
    project.use_own_sources(tmp_path / "edited")
    with (project.home / "Snakefile").open("a") as rules:
        rules.write('\nrule mine:\n    output: "mine.txt"\n    script: "scripts/mine.py"\n')
    for word in ("one", "two"):
        script = f"open(snakemake.output[0], 'w').write('{word}')"
        (project.home / "scripts/mine.py").write_text(script)
        project.run("mine.txt")
        assert (project / "mine.txt").read_text() == word


@pytest.mark.parametrize("back_end", ["file", "db"])
def test_results_neither_need_snakemake_s_records_nor_go_stale_without_them(tabled, back_end):
    shutil.rmtree(tabled / ".snakemake")
    flags = TABLE1, "--persistence-backend", back_end
    assert not tabled.plan(*flags)
    shutil.rmtree(tabled / "results/work/batches")
    assert not tabled.plan(*flags)
    assert set(tabled.plan(*flags, "--config", "seed=2")) == CHAIN


def test_a_file_of_unknown_origin_does_not_count_as_done(tabled):
    """Such as one from a release that kept no seals, or from a machine whose clock is ahead."""
    shutil.rmtree(tabled / ".snakemake")
    (tabled / "results/work/seals/tables/table1.csv.json").unlink()
    for path in (tabled / "results/tables").iterdir():
        os.utime(path, (time.time() + 10**6,) * 2)
    assert tabled.run(TABLE1).rules == {"summarise": 1}


def test_a_damaged_batch_is_named_and_made_again_when_it_is_needed(tabled, one_table):
    (batch,) = tabled.batches()
    before = batch.stat()
    batch.write_bytes(batch.read_bytes()[:-100] + bytes(100))
    os.utime(batch, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert f"{batch.name} is damaged" in tabled.run(TABLE1).output
    (tabled / f"results/experiments/{SETTING}.parquet").unlink()
    done = tabled.run(TABLE1)
    assert set(done.rules) == CHAIN and "damaged" not in done.output
    assert tabled.contents("tables") == one_table.contents("tables")


def test_code_that_no_longer_parses_is_not_taken_for_unchanged(tabled, tmp_path):
    tabled.use_own_sources(tmp_path / "edited")
    edit(tabled, "tree/engine/prune.py", "def ", "def def ")
    assert tabled.run(TABLE1, check=False).status == 1
