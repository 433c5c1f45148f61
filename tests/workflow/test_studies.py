import re

import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer

from tests.workflow.project import CHECKOUT, Project

GUIDE = (CHECKOUT / "docs/guide/own-studies.md").read_text(encoding="utf-8")
TARGET = "results/studies/wave/regressions.csv"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """The guide's worked example, run as it is written."""
    project = Project(tmp_path_factory.mktemp("example"))
    (project / "wave_problem.py").write_text(blocks("python")[0])
    (project / "wave.yaml").write_text(blocks("yaml")[0])
    project.run(*blocks("sh")[0].split()[2:])
    return project


def test_the_guide_shows_what_its_example_gives(example):
    table = (example / "results/studies/wave/regressions.md").read_text("utf-8").split("\n\n")[1]
    assert table in GUIDE
    made = {path.name for path in (example / "results/studies/wave").iterdir()}
    assert made >= {"regressions.png", "formula.pdf", "scatter.png", "differences.csv"}
    wanted = "problem p n_train n_test learner slope slope_mcse intercept r2 bias excess_risk_mcse"
    assert set(pd.read_csv(example / TARGET)) >= set(wanted.split())


def test_simulate_replays_a_row_of_the_workflow(example, monkeypatch):
    monkeypatch.chdir(example.folder)
    names = {}
    exec(blocks("python")[1], names)
    rows = pd.read_parquet(example / "results/studies/wave/experiments.parquet")
    saved = rows[rows["learner"] == "knn"].set_index("experiment").loc[[17]]
    pd.testing.assert_frame_equal(saved[list(names["replayed"])], names["replayed"])


@pytest.mark.parametrize(
    ("file", "old", "new", "fits"),
    [
        ("wave.yaml", "", "", 0),
        ("wave.yaml", "label: knn", "label: neighbours", 0),
        ("wave.yaml", "n_train: 100", "n_train: [50, 100]", 2),
        ("wave.yaml", "[15, 5]", "[15, 3]", 1),
        ("wave_problem.py", "0.25", "0.2", 2),
    ],
)
def test_a_change_fits_only_what_it_touches(example, tmp_path, file, old, new, fits):
    project = example.copy(tmp_path)
    (project / file).write_text((project / file).read_text().replace(old, new))
    plan = project.plan(TARGET, "--configfile", "wave.yaml")
    assert (plan["fit_learner"], plan["plot"]) == (fits, 3 * (old != new))


SLEEPER = """
import time
from sklearn.dummy import DummyRegressor

class Sleeper(DummyRegressor):
    def fit(self, X, y):
        time.sleep(0.2)
        return super().fit(X, y)

def many(score, rng):
    return sum(score(rng.integers(20, size=20), [25]) for _ in range(300)) / 300
"""


@pytest.mark.slow
def test_a_slow_learner_gets_no_more_than_a_minute_of_fits_in_a_job(tmp_path):
    study = {"problem": "linear", "n_train": 29, "learner": "slow.Sleeper", "estimator": "loo"}
    project = Project(tmp_path, {"studies": {"mine": study | {"experiments": 100}}})
    (project / "slow.py").write_text(SLEEPER)
    assert project.plan("studies")["fit_learner"] >= 100 * 30 * 0.2 / 60
    project.configure(studies={"mine": {"estimator": "slow.many"}})
    assert project.plan("studies")["fit_learner"] == 100


def test_a_bad_parameter_is_refused_before_any_job(tmp_path):
    project = Project(tmp_path)
    project.configure(
        studies={"mine": {"problem": "circle", "learner": {"name": "svm", "params": {"C": -1}}}}
    )
    assert "studies.mine.learner: Bad parameter" in project.refusal("studies")
    assert not (project / "results/logs").exists()


@pytest.mark.slow
def test_the_shipped_answers_build_from_a_small_design(tmp_path):
    project = Project(tmp_path)
    project.configure(
        learners={"problem": "circle", "learner": "tree", "experiments": 20},
        allocation={"totals": [60, 400], "ratios": [[1, 1]], "slopes": [0.4], "experiments": 300},
    )
    project.run("learners", "allocation")
    assert "1 of 1 settings" in (project / "results/learners/findings.md").read_text("utf-8")
    assert 60 < pd.read_csv(project / "results/allocation/least_totals.csv")["total"].item() < 400


@pytest.mark.slow
def test_the_guides_comparison_gives_its_table(tmp_path):
    project = Project(tmp_path)
    (project / "classic.yaml").write_text(blocks("yaml")[1])
    project.run(*blocks("sh")[1].split()[2:])
    folder = project / "results/studies/classic"
    assert (folder / "estimators.md").read_text("utf-8").split("\n\n")[1] in GUIDE
    made = {path.name for path in folder.iterdir()}
    assert made >= {"estimators.png", "pairs.md"} and "regressions.csv" not in made
    rows = pd.read_parquet(folder / "estimates.parquet").eval("miss = estimate - truth")
    means = rows.groupby("estimator", sort=False)["miss"].mean().tolist()
    assert pd.read_csv(folder / "estimators.csv")["bias"].tolist() == pytest.approx(means)


@pytest.mark.slow
def test_the_guides_table_and_function_are_part_of_the_study(tmp_path):
    project, table = Project(tmp_path), load_breast_cancer(as_frame=True).frame.iloc[:, -6:]
    table.rename(columns={"target": "outcome"}).to_csv(project / "patients.csv", index=False)
    (project / "mine.py").write_text(blocks("python")[2])
    (project / "patients.yaml").write_text(blocks("yaml")[2])
    project.run(*(command := blocks("sh")[2].split()[2:]))
    found = pd.read_csv(project / "results/studies/patients/estimators.csv")
    assert found["fits"].tolist() == [10, 10, 29] * 2
    assert found["coverage"].notna().tolist() == [False, False, True] * 2
    for file, old, new in (("mine.py", "=10", "=5"), ("patients.csv", "0.2654", "0.3")):
        assert not project.plan(*command)["fit_learner"]
        (project / file).write_text((text := (project / file).read_text()).replace(old, new))
        assert project.plan(*command)["fit_learner"] == 1
        (project / file).write_text(text)


@pytest.mark.slow
def test_the_guide_to_estimators_builds_from_a_small_design(tmp_path):
    project = Project(tmp_path)
    settings = [{"problem": ["circle", "diabetes"], "n_train": 30, "experiments": 5}]
    project.configure(estimators={"settings": settings})
    project.run("estimators")
    guide = pd.read_csv(project / "results/estimators/guide.csv")
    assert guide["learner"].tolist() == ["tree", "linear", "1-NN"]
