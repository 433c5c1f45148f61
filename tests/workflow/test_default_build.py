"""The whole default build, at full size."""

import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from foldwise import simulate
from foldwise.errors import InputError
from foldwise.studies.manuscript.typeset import typeset
from tests.browser import measure
from tests.latex import compile_tables
from tests.workflow.project import CHECKOUT, Project

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("default"), config={})
    project.said = project.run().output
    return project


def test_the_numbers_are_those_of_the_reference(built):
    outcome = built.run("verify")
    assert list(outcome.rules) == ["verify"]
    assert int(re.search(r"All numbers in (\d+) files match", outcome.output)[1]) >= 20


def test_verify_names_a_number_that_differs(built, tmp_path):
    project = built.copy(tmp_path / "project")
    project.use_own_sources(tmp_path / "sources")
    reference = project.home / "results/reference/tables/table3.csv"
    reference.write_text(reference.read_text().replace("Circle,0.", "Circle,9."))
    assert "table3.csv, line 3, column 20" in project.refusal("verify")


def test_it_ends_with_the_verdict_and_the_report(built):
    audit = pd.read_csv(built / "results/audit/cells.csv").groupby("reading")["agrees"].sum()
    tree, bound, report = built.said.splitlines()[-3:]
    assert f"{audit['fold-trees']} of 239" in tree and all(f" {count} " in tree for count in audit)
    assert "(15)" in bound
    assert report.endswith(str(built / "results/report.html"))


def test_the_workflow_and_the_library_give_the_same_rows(built):
    saved = pd.read_parquet(built / "results/experiments/triangle_p0.1_train200_test200.parquet")
    rows = simulate(
        "triangle", p=0.1, n_train=200, n_test=200, experiments=2000, seed=1, fold_trees=True
    )
    pd.testing.assert_frame_equal(saved.set_index("experiment")[list(rows)], rows, check_exact=True)


def test_figure_3_shows_the_first_experiment(built):
    (row,) = simulate("rectangle", n_train=200, n_test=200, experiments=1, seed=1).itertuples()
    curve = pd.read_csv(built / "results/figures/figure3.csv")
    step = curve[(curve["alpha_from"] <= row.alpha) & (row.alpha < curve["alpha_to"])]
    assert step["cv_error"].item() == curve["cv_error"].min() == pytest.approx(row.e2_train)


def test_the_report_marks_every_value_and_names_real_targets(built):
    page = (built / "results/report.html").read_text(encoding="utf-8")
    agrees = pd.read_csv(built / "results/audit/cells.csv")["agrees"]
    assert (page.count("<b>✓ "), page.count("<b>✗ ")) == (agrees.sum(), (~agrees).sum())
    targets = re.findall(r"Target: <code>(.*?)</code>", page)
    assert len(targets) > 25
    assert not built.plan(*targets)
    assert set(re.findall(r'(?:src|href)="(#|[a-z]*)', page)) == {"data"}


@pytest.mark.needs("chromium")
@pytest.mark.parametrize("width", [360, 1280])
def test_the_report_alone_fits_the_screen(built, tmp_path, width):
    page = tmp_path / "report.html"
    shutil.copy(built / "results/report.html", page)
    figures = len(list((built / "results").glob("*/*.png")))
    assert measure(page, width, tmp_path) == (0, figures)


@pytest.mark.needs("pdflatex")
def test_every_latex_table_compiles(built, tmp_path):
    tables = sorted((built / "results").glob("*/*.tex"))
    assert len(tables) >= 11
    assert compile_tables(tables, tmp_path) == 0


@pytest.fixture(scope="module")
def article(built, tmp_path_factory):
    project = built.copy(tmp_path_factory.mktemp("article"))
    project.run("manuscript")
    return project


@pytest.mark.needs("pdflatex", "pdftotext")
def test_the_manuscript_states_the_results(article):
    pdf = article / "results/manuscript/manuscript.pdf"
    pages = subprocess.check_output(["pdftotext", pdf, "-"], text=True)
    prose = " ".join(pages.split())
    agreeing = pd.read_csv(article / "results/audit/agreement.csv")["All"][0]
    size = pd.read_csv(article / "results/audit/sizes.csv")["implied_n"][0]
    assert f"fold-trees reading {agreeing} values agree" in prose
    assert f"imply {size} training points" in prose
    assert "??" not in prose
    log = (article / "results/logs/manuscript.log").read_text()
    assert all(float(points) < 2 for points in re.findall(r"Overfull \\hbox \(([\d.]+)pt", log))


@pytest.mark.needs("pdflatex", "pdftotext")
def test_the_default_config_gives_the_stored_article(article):
    def words(results):
        pdf = results / "manuscript/manuscript.pdf"
        pages = subprocess.check_output(["pdftotext", pdf, "-"], text=True)
        return re.sub(r"Python 3\.\d+", "Python", " ".join(pages.split())).split()

    assert words(article / "results") == words(CHECKOUT / "results/reference")


@pytest.mark.needs("pdflatex")
def test_a_flipped_verdict_stops_the_manuscript(article, tmp_path):
    results = article / "results"
    macros = (results / "manuscript/macros.tex").read_text()
    (tmp_path / "macros.tex").write_text(macros.replace("Printed}{fails}", "Printed}{holds}"))
    parts = {Path("manuscript/macros.tex"): tmp_path / "macros.tex"}
    with pytest.raises(InputError, match=r"needs \\fwVerdictPrinted to be 'fails'.* say 'holds'"):
        typeset(parts, *(tmp_path / name for name in ("a.pdf", "a.tex", "references.bib")))


def test_the_macros_refuse_another_design(article, tmp_path):
    arguments = "results/manuscript/macros.tex", "--config", "reading=as-stated"
    assert "the tree paper's own design" in article.copy(tmp_path).refusal(*arguments)


def test_the_report_leads_with_the_guide(built, tmp_path):
    project, advice = built.copy(tmp_path), "s error, use "
    assert advice not in (project / "results/report.html").read_text(encoding="utf-8")
    settings = [{"problem": "circle", "n_train": 30, "experiments": 5}]
    project.configure(optional_targets=["estimators"], estimators={"settings": settings})
    project.run()
    page = (project / "results/report.html").read_text(encoding="utf-8")
    assert page.index(advice) < page.index("<h2")
