"""What is rebuilt after each kind of change, and what is not."""

import shutil

import pandas as pd
import pytest

from tests.workflow.project import TABLE1, Project

SETTING = "rectangle_p0.1_train60_test60"
CHAIN = {"generate_data", "fit_learner", "tabulate_errors", "regress_cells", "make_table"}


def append(path, text="\nEDITED = True\n"):
    path.write_text(path.read_text() + text)


def settings_fitted(outcome):
    return {log.split("/")[1] for log in outcome.logs if log.startswith("fit_learner/")}


def test_a_second_run_does_nothing(finished):
    before = finished.contents("")
    again = finished.run()
    assert "Nothing to be done" in again.output
    after = finished.contents("")
    assert {name for name in before | after if before.get(name) != after.get(name)} == {
        "results/.lock"
    }


def test_one_table_builds_only_its_own_settings_and_any_batch_size_gives_it(one_table, tmp_path):
    project = Project(tmp_path)
    done = project.run(TABLE1, "--config", "batch_size=17")
    assert settings_fitted(done) == {SETTING}
    assert done.rules == dict.fromkeys([*CHAIN, "compile_engine"], 1) | {
        "generate_data": 2,
        "fit_learner": 2,
    }
    assert project.contents("tables", "experiments").items() <= one_table.contents("").items()


def test_a_changed_setting_rebuilds_what_depends_on_it_alone(finished):
    before = finished.contents("tables")
    finished.configure(paper={"noise": {"p": [0.1, 0.25]}})
    done = finished.run("tables")
    assert settings_fitted(done) == {"rectangle_p0.25_train60_test60"}
    assert [log for log in done.logs if "table/" in log] == ["make_table/4.log", "make_table/5.log"]
    changed = {name for name, data in finished.contents("tables").items() if data != before[name]}
    assert {name.removeprefix("results/tables/")[:6] for name in changed} == {"table4", "table5"}


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        ({"seed": 10, "folds": 10}, CHAIN),
        ({"folds": 5}, CHAIN),
        ({"paper": {"shapes": {"experiments": [20, 10]}}}, {"regress_cells", "make_table"}),
        ({"batch_size": 7, "seed": "1", "paper": {"shapes": {"p": "1e-1"}}}, set()),
        ({"paper": {"sizes": {"ratios": [[1, 1], [1, 2]]}}}, set()),
    ],
)
def test_each_key_reaches_the_jobs_that_use_it(tabled, change, rules):
    tabled.configure(**change)
    assert set(tabled.plan(TABLE1)) == rules


def test_swapping_two_values_rebuilds(tabled):
    tabled.configure(seed=5, folds=3)
    tabled.run(TABLE1)
    tabled.configure(seed=3, folds=5)
    assert set(tabled.plan(TABLE1)) == CHAIN


def test_raising_experiments_keeps_the_finished_batches(tabled):
    table = tabled / f"results/experiments/{SETTING}.parquet"
    before = pd.read_parquet(table)
    done = tabled.run(TABLE1, "--config", "experiments=50")
    assert [log for log in done.logs if "fit_" in log] == [f"fit_learner/{SETTING}/30-50.log"]
    after = pd.read_parquet(table)
    assert len(after) == 50
    assert after[:30].equals(before)
    assert "fit_learner" not in tabled.plan(TABLE1, "--config", "experiments=40")


def test_the_same_code_in_another_place_with_new_time_stamps_rebuilds_nothing(finished, tmp_path):
    finished.use_own_sources(tmp_path / "reinstalled")
    for path in finished.home.rglob("*"):
        path.touch()
    assert not finished.plan()


def test_editing_the_engine_refits_in_the_very_next_run(finished, tmp_path):
    finished.use_own_sources(tmp_path / "edited")
    append(finished.home / "src/foldwise/tree/engine/prune.py")
    planned = finished.plan()
    assert planned["fit_learner"] == len(list((finished / "results/batches").rglob("*.fits")))
    assert planned["make_table"] == 6
    assert "draw_diagram" not in planned


def test_editing_a_plot_only_redraws(finished, tmp_path):
    finished.use_own_sources(tmp_path / "edited")
    append(finished.home / "src/foldwise/plots/paper_cells.py")
    assert set(finished.plan("tables", "figures")) <= {"plot_cells", "plot_regressions", "figures"}
    append(finished.home / "src/foldwise/plots/style.py")
    planned = set(finished.plan())
    assert {"plot_cells", "draw_diagram", "plot_forest"} <= planned
    assert not planned & {*CHAIN, "compile_engine", "fit_example"}


def test_results_outlive_the_snakemake_folder_and_do_not_go_stale_without_it(finished):
    shutil.rmtree(finished / ".snakemake")
    assert not finished.plan()
    shutil.rmtree(finished / ".snakemake")
    shutil.rmtree(finished / "results/batches")
    assert set(finished.plan(TABLE1, "--config", "folds=5")) == CHAIN


def test_a_file_of_unknown_origin_does_not_count_as_done(finished):
    shutil.rmtree(finished / ".snakemake")
    (finished / "results/.receipts/tables/table1.csv.receipt").unlink()
    (finished / "results/tables/table2.csv").write_text("")
    assert finished.plan("tables") == {"make_table": 2, "tables": 1}
