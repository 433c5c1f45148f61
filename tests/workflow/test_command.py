"""`foldwise run` and `foldwise init` as a user meets them, and Snakemake's own tools."""

import hashlib
import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from foldwise.cli.main import main
from foldwise.config.loading import load_config
from foldwise.config.text import read_file
from tests.workflow.project import CHECKOUT, TABLE1, Project


@pytest.mark.slow
def test_progress_is_a_count_of_jobs(built):
    lines = (built / "output.txt").read_text().splitlines()
    counts = [re.match(r"(\d+) of (\d+) jobs done", line) for line in lines]
    counts = [(int(found[1]), int(found[2])) for found in counts if found]
    assert counts[0][0] == 0
    assert counts[-1][0] == counts[-1][1] > 30
    assert len(lines) - len(counts) < 10, lines


@pytest.mark.slow
def test_only_a_default_build_ends_with_the_verdict(built, tabled):
    assert (built / "output.txt").read_text().endswith(built.last_words())
    for name in ("verdict.txt", "report.html"):
        shutil.copy(built / "results" / name, tabled / "results")
    assert "Report:" not in tabled.run(TABLE1).output


@pytest.mark.slow
def test_the_manifest_records_the_build(built):
    manifest = json.loads((built / "results/manifest.json").read_text())
    assert manifest["format"] == 1
    assert manifest["config"] == load_config(CHECKOUT, built.config)
    assert {"foldwise", "python", "numpy", "numba", "snakemake"} <= set(manifest["versions"])
    assert re.fullmatch("[0-9a-f]{16}", manifest["code_hash"])
    assert set(built.contents("tables", "figures")) <= set(manifest["artifacts"])
    for name, artifact in manifest["artifacts"].items():
        assert artifact["sha256"] == hashlib.sha256((built / name).read_bytes()).hexdigest()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--config", "experimnts=5"], "Did you mean 'experiments'?"),
        (["--config", "paper.shapes.p=0.2"], "'paper={shapes: {p: 0.2}}'"),
        (["--config", "experiments=1e8", "batch_size=10"], "Raise batch_size or lower"),
        (["--configfile", "broken.yaml"], "broken.yaml is not valid YAML at line 2"),
        (["--configfile", "absent.yaml"], "Cannot read the config file absent.yaml"),
        (["--no-such-flag"], "unrecognized arguments: --no-such-flag"),
        (["results/studies/mine/regressions.csv"], "The config has no mine under studies"),
        (["--config", "optional_targets=[size]"], "Did you mean 'sizes'?"),
        (["--immediate-submit", "--notemp", "--jobs", "2"], "--immediate-submit is not supported"),
        (["--shared-fs-usage", "none"], "--default-storage-provider and --shared-fs-usage are not"),
        (["table1.csv"], f"Did you mean '{TABLE1}'?"),
    ],
)
def test_bad_input_gets_one_line_before_any_job(tmp_path, arguments, message):
    project = Project(tmp_path)
    (project / "broken.yaml").write_text("seed: 1\n  folds: 2\n")
    (line,) = project.refusal(*arguments).splitlines()
    assert message in line
    assert not (project / "results/logs").exists()


@pytest.mark.parametrize(
    "rule_text",
    ["refuse()", "rule later:\n    input:\n        refuse,\n"],
    ids=["while parsing", "in an input function"],
)
def test_plain_snakemake_shows_any_rule_file_s_refusal_alone(tmp_path, rule_text):
    project = Project(tmp_path / "work")
    project.use_own_sources(tmp_path / "edited")
    with (project.home / "workflow/rules/studies.smk").open("a") as rules:
        rules.write("\nfrom foldwise import InputError\n\n")
        rules.write(f"def refuse(*_):\n    raise InputError('No.')\n\n{rule_text}\n")
    refused = project.snakemake("later", "--cores", "1", check=False)
    assert refused.status == 1
    assert refused.output.endswith("\nfoldwise: No.\n")
    assert "Traceback" not in refused.output


def test_overlays_apply_in_order(tmp_path):
    project = Project(tmp_path)
    (project / "mine.yaml").write_text("experiments: 40\npaper: {shapes: {p: 2e-1, n_test: 7}}")
    (project / "empty.yaml").touch()
    flags = "--configfile", "mine.yaml", "empty.yaml", "--config", "paper={shapes: {n_test: 8}}"
    planned = project.run(TABLE1, "--dry-run", *flags).output
    assert "results/experiments/rectangle_p0.2_train60_test16.parquet" in planned
    assert not (project / "results").exists()


def test_init_writes_the_defaults_and_never_overwrites(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["init"]) == 0
    config = tmp_path / "config.yaml"
    assert load_config(CHECKOUT, read_file(config)) == load_config(CHECKOUT)
    config.write_text(re.sub(r"(?m)^# (?=paper:|  )", "", config.read_text()))
    assert load_config(CHECKOUT, read_file(config))["paper"]["shapes"]["p"] == 0.2
    assert main(["init"]) == 2
    assert "config.yaml is here already" in capsys.readouterr().err
    assert "paper" in read_file(config)


def test_lint_and_the_rule_graph_work(tmp_path):
    project = Project(tmp_path)
    assert "good condition" in project.snakemake("--lint").output
    assert "summarise" in project.run("--list-rules").output
    assert "fit_learner" in project.run("--rulegraph").output.partition("digraph")[2]


def test_the_target_rules_are_the_documented_targets_each_with_a_description(tmp_path):
    lines = Project(tmp_path).snakemake("--list-target-rules").output.splitlines()
    listed = [found[1] for line in lines if (found := re.fullmatch(r"(\w+)(?: \((.+)\))?", line))]
    page = (CHECKOUT / "docs/reference/targets.md").read_text("utf-8").partition("## ")[0]
    first_cells = "".join(re.findall(r"(?m)^\| (.*?) \|", page))
    assert sorted(listed) == sorted(re.findall(r"`(\w+)`", first_cells))
    assert all(line.endswith(")") for line in lines if line.partition(" ")[0] in listed)


@pytest.mark.slow
@pytest.mark.parametrize("flags", [(), ("--max-jobs-per-timespan", "5/1s")])
def test_local_jobs_start_at_any_rate_unless_the_user_sets_one(tabled, flags):
    (tabled / TABLE1).unlink()
    said = tabled.run(TABLE1, "--verbose", *flags).output
    assert ("Submitting maximum" in said) == bool(flags)


@pytest.mark.slow
def test_heavy_rules_leave_benchmarks(built):
    rules = {path.name for path in (built / "results/benchmarks").iterdir()}
    assert rules == {"compile_engine", "generate_data", "fit_learner"}


@pytest.mark.slow
@pytest.mark.parametrize("records", ["kept", "lost"])
def test_snakemake_s_report_holds_the_tables_and_figures_of_a_moved_folder(finished, records):
    if records == "lost":
        shutil.rmtree(finished / ".snakemake")
    finished.run("--report", "report.zip")
    archive = zipfile.ZipFile(finished / "report.zip")
    names = {Path(name).name for name in archive.namelist()}
    page = archive.read("report/report.html").decode()
    assert "Published values inside their 95% bands." in page
    assert "Each class lies mostly on its own side of the boundary" in page
    assert {"table1.csv", "table6.csv", "figure1.png", "figure12.png", "tails.png"} <= names


def test_the_default_build_makes_few_jobs_and_fewer_submissions(tmp_path):
    planned = Project(tmp_path, config={}).plan()
    assert planned.total() <= 100
    # Each batch is one submission, and the light rules are local.
    assert planned["fit_learner"] + planned["compile_engine"] <= 25
