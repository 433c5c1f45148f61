"""The manual's examples run, its links lead somewhere, and its figures are the reference's."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from foldwise.paper.deviation import deviation_finding
from tests.workflow.project import CHECKOUT, Project

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
REFERENCE = CHECKOUT / "results/reference"


def text(name):
    return (CHECKOUT / name).read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"```.*?```", "", text(page), flags=re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/method.md"])
def test_examples_run(page, tmp_path):
    blocks = re.findall(r"```(python|sh)\n(.*?)```", text(page), re.DOTALL)
    # The two commands that build and test everything are what runs this test.
    examples = [(language, code) for language, code in blocks if not code.startswith("./run")]
    assert examples
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, code in examples:
        command = [sys.executable, "-c", code] if language == "python" else ["sh", "-ec", code]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, check=False
        )
        assert done.returncode == 0 and done.stdout, done.stderr.decode()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", line.lower()).replace(" ", "-") for line in headings]
            assert anchor in slugs, f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    assert all(f"(docs/{page.name})" in text("README.md") for page in PAGES[1:])


def test_headline_figures_are_the_references():
    readme = " ".join(text("README.md").split())
    reconciled, stated = pd.read_csv(REFERENCE / "audit/agreement.csv")["All"]
    assert f"**{reconciled}** published values" in readme and f"only {stated}" in readme
    assert text(REFERENCE / "audit/agreement.md").split("\n\n")[1] in text("docs/method.md")
    for number in re.findall(r"0\.\d{4}|(?<=about )\d+", deviation_finding()):
        assert number in text("docs/method.md")
    verdicts = pd.read_csv(REFERENCE / "audit/claims.csv")["verdict"]
    assert list(verdicts) == ["holds", "partly", "partly", "partly"]
    assert "Proposition 4.1 holds; Observations 4.2 to 4.4 hold in part" in readme


def test_headline_coverage_and_counterexample_are_the_references():
    readme = " ".join(text("README.md").split())
    least = pd.read_csv(REFERENCE / "coverage/coverage.csv").groupby("method")["own_coverage"].min()
    assert f"as little as {least['corrected_t']:.1%}" in readme
    assert f"at least {least['nested_cv']:.1%}" in readme
    tails = pd.read_csv(REFERENCE / "bound/tails.csv")
    broken = tails.query(
        "design == 'kfold' and splits == 10 and epsilon == 0.39 and probability == 1"
    )
    assert (
        f"at most {broken['printed_not_valid'].item():.3f} for an event of probability 1" in readme
    )


def test_headline_speeds_are_the_benchmarks():
    figures = re.findall(r"[\d,.]+(?:×| ms| s)(?=[ |])", text("README.md"))
    assert figures and all(f"| {figure} |" in text("docs/benchmarks.md") for figure in figures)


def test_the_rule_graph_is_the_workflows(tmp_path):
    dot = Project(tmp_path).run("--rulegraph").output
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", dot)}
    drawn = {
        (start, end)
        for starts, ends in re.findall(
            r"^  (.*) --> (.*)", text("docs/architecture.md"), re.MULTILINE
        )
        for start in starts.split(" & ")
        for end in ends.split(" & ")
    }
    gatherers = {"write_manifest", "write_report", "all"}
    assert drawn == {edge for edge in edges if edge[1] not in gatherers}
