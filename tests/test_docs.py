"""The manual's examples run, and its figures are the reference's. MkDocs checks its links."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification

from foldwise.studies.tree_paper.deviation import deviation_finding
from tests.workflow.project import CHECKOUT, Project

REFERENCE = CHECKOUT / "results/reference"
TREE_PAPER = "docs/findings/tree-paper.md"


def text(name):
    return (CHECKOUT / name).read_text(encoding="utf-8")


def run(language, code, folder):
    """What an example prints."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = [sys.executable, "-c", code] if language == "python" else ["sh", "-ec", code]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, check=False
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


@pytest.mark.parametrize("page", ["README.md", "docs/reference/api.md", "docs/reference/method.md"])
def test_examples_run(page, tmp_path):
    blocks = re.findall(r"```(python|sh)\n(.*?)```", text(page), re.DOTALL)
    # The two commands that build and test everything are what runs this test.
    examples = [(language, code) for language, code in blocks if not code.startswith("./run")]
    assert examples
    for language, code in examples:
        assert run(language, code, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["own-data", "guarantees", "trees"])
def test_a_guide_can_be_followed(name, tmp_path):
    X, y = make_classification(400, 4, random_state=0)
    rows = pd.DataFrame(X, columns=list("abcd"))
    rows.assign(outcome=np.where(y, "died", "lived")).to_csv(tmp_path / "patients.csv", index=False)
    rows.assign(price=X[:, 0] ** 2 + y).to_csv(tmp_path / "houses.csv", index=False)
    rows.to_csv(tmp_path / "new.csv", index=False)
    page = text(f"docs/guide/{name}.md")
    run("python", "".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), tmp_path)
    for code in re.findall(r"```sh\n(.*?)```", page, re.DOTALL):
        assert run("sh", code, tmp_path)
    for command, shown in re.findall(r"```console\n\$ (.*?)\n(.*?)\.\.\.\n```", page, re.DOTALL):
        assert run("sh", command, tmp_path).startswith(shown)


@pytest.mark.slow
@pytest.mark.needs("Rscript")
def test_the_guide_to_any_model_can_be_followed(tmp_path):
    shutil.copy(CHECKOUT / "docs/examples/fit.R", tmp_path)
    test_a_guide_can_be_followed("any-model", tmp_path)


def cohort(rng):
    age, kappa = rng.integers(50, 95, 900), rng.lognormal(size=900)
    days = rng.exponential(9e6 * np.exp(-age / 10) / np.sqrt(kappa)).round()
    columns = {"age": age, "sex": rng.choice(["F", "M"], 900), "kappa": kappa}
    columns |= {name: rng.lognormal(size=900) for name in ("lambda", "creatinine")}
    columns |= {"mgus": rng.integers(2, size=900), "sample.yr": rng.integers(1995, 2001, 900)}
    return pd.DataFrame(columns | {"futime": days.clip(max=4000), "death": 1 * (days < 4000)})


def trial(rng):
    columns = {
        name: rng.poisson(mean, 400) for name, mean in (("age", 55), ("nodes", 4), ("pgr", 90))
    }
    days, last = rng.exponential(6000 / (1 + columns["nodes"])), rng.uniform(0, 2700, 400)
    columns |= {"meno": rng.integers(2, size=400), "rfstime": np.ceil(np.minimum(days, last))}
    return pd.DataFrame(columns | {"status": 1 * (days < last)})


def sales(rng):
    days = pd.MultiIndex.from_product([list("abcdef"), pd.date_range("2020-01-01", periods=900)])
    amounts = rng.poisson(np.repeat(rng.uniform(20, 90, 6), 900))
    return pd.DataFrame({"sales": amounts}, days.set_names(["store", "date"])).reset_index()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "file", "rows"),
    [("risk-model", "flchain", cohort), ("forecast", "sales", sales), ("survival", "gbsg", trial)],
)
def test_a_validation_can_be_followed(name, file, rows, tmp_path):
    rows(np.random.default_rng(0)).to_csv(tmp_path / f"{file}.csv", index=False)
    page = text(f"docs/guide/{name}.md")
    run("python", "".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), tmp_path)
    for code in re.findall(r"```sh\n(.*?)```", page, re.DOTALL):
        assert "95% interval" in run("sh", code, tmp_path)
    assert "We estimated the" in next(tmp_path.glob("*.html")).read_text()


def test_the_advice_is_the_guides():
    guide = pd.read_csv(REFERENCE / "estimators/guide.csv")
    assert set(guide.query("n_train > 30")["estimator"]) == {"5 × 10-fold CV"}
    assert guide.query("n_train == 30")["estimator"].str.startswith("bootstrap .632").all()
    misses = re.search(r"by ([\d–]+ points .*? with 400)", text(REFERENCE / "estimators/guide.md"))
    assert misses[1] in " ".join(text("docs/findings/estimators.md").split())
    assert re.search(r"off by (\S+) points", text("README.md"))[1] + " with 100" in misses[1]


def test_every_doubt_is_in_the_manual():
    source = "".join(map(text, (CHECKOUT / "src/foldwise").rglob("*.py")))
    codes = set(re.findall(r'(?:Doubt|Note|Limit|noting)\(\s*"(\w+)"', source))
    assert len(codes) > 25
    assert [code for code in codes if f"`{code}`" not in text("docs/reference/doubts.md")] == []


@pytest.mark.slow
@pytest.mark.needs(modules=["mkdocs"])
def test_the_site_searches_the_manual_and_loads_nothing_from_other_hosts(tmp_path):
    run("sh", f"mkdocs build --config-file '{CHECKOUT}/mkdocs.yml' --site-dir \"$PWD\"", tmp_path)
    for page in tmp_path.rglob("*.html"):
        assert not re.findall(r'<(?:script|link|img)\b[^>]*="(?:https?:)?//', text(page)), page
    parts = json.loads(text(tmp_path / "search/search_index.json"))["docs"]
    searched = {part["location"].partition("#")[0] for part in parts}
    assert {"index.html", "docs/guide/trees.html"} <= searched
    assert not any(page.startswith("results/") for page in searched)
    assert "index.search(query.replace(" in text(tmp_path / "search/worker.js")


def test_pages_that_the_code_and_the_configs_name_exist():
    patterns = ("Snakefile", "*.yaml", "configs/*", "profiles/*/*", "src/**/*.py", "src/**/*.yaml")
    files = [file for pattern in patterns for file in CHECKOUT.glob(pattern)]
    named = {page for file in files for page in re.findall(r"docs/[\w/-]+\.md", text(file))}
    assert named and [page for page in named if not (CHECKOUT / page).exists()] == []


def test_headline_figures_are_the_references():
    readme = " ".join(text("README.md").split())
    closest, _, stated = pd.read_csv(REFERENCE / "audit/agreement.csv")["All"]
    assert f"**{closest}** published values" in readme and f"only {stated}" in readme
    assert text(REFERENCE / "audit/agreement.md").split("\n\n")[1] in text(TREE_PAPER)
    for number in re.findall(r"0\.\d{4}|(?<=about )\d+", deviation_finding()):
        assert number in text("docs/reference/method.md")
    claims = pd.read_csv(REFERENCE / "audit/claims.csv")
    assert f"Of its {len(claims)} claims, {sum(claims['verdict'] == 'holds')} hold" in readme
    row = r"^\| (.*?) \| .* \| (holds|partly|fails) \| (holds|partly|fails) \|"
    listed = re.findall(row, text(TREE_PAPER), re.MULTILINE)
    assert listed == list(claims[["claim", "verdict", "general_verdict"]].itertuples(index=False))


def test_headline_coverage_and_counterexample_are_the_references():
    readme = " ".join(text("README.md").split())
    pairs = pd.read_csv(REFERENCE / "coverage/metrics.csv").query("evidence == 'assess'")
    ours, naive = pairs[["coverage", "naive_coverage"]].mean()
    assert f"{naive:.1%} of the time, and that of `assess` {ours:.1%}" in readme
    tails = pd.read_csv(REFERENCE / "bound/tails.csv")
    broken = tails.query(
        "design == 'kfold' and splits == 10 and epsilon == 0.39 and probability == 1"
    )
    assert (
        f"at most {broken['printed_not_valid'].item():.3f} for an event of probability 1" in readme
    )


def test_headline_speeds_are_the_benchmarks():
    figures = re.findall(r"[\d,.]+(?:×| ms| s)(?=[ |])", text("README.md"))
    assert figures and all(
        f"| {figure} |" in text("docs/findings/benchmarks.md") for figure in figures
    )


def test_the_rule_graph_is_the_workflows(tmp_path):
    dot = Project(tmp_path).run("--rulegraph").output
    names = dict(
        re.findall(r'(\d+)\[label = "(\w+)"', re.sub(r"tabulate_\w+", "tabulate_errors", dot))
    )
    edges = {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", dot)}
    drawn = {
        (start, end)
        for starts, ends in re.findall(
            r"^  (.*) --> (.*)", text("docs/contributing.md"), re.MULTILINE
        )
        for start in starts.split(" & ")
        for end in ends.split(" & ")
    }
    gatherers = {"manifest", "report", "all"}
    assert drawn == {edge for edge in edges if edge[1] not in gatherers}
