import pytest

from foldwise.output.tables import load_table
from tests.workflow.project import Project

CHAIN = ("generate_data", "fit_learner", "tabulate_errors", "plot")


@pytest.mark.slow
def test_a_study_is_built_alone_and_rebuilt_only_for_its_own_settings(tmp_path):
    project, figure = Project(tmp_path), "results/bound/consistency.pdf"
    rules = project.run(figure).rules
    assert [rules[rule] for rule in CHAIN] == [1, 1, 1, 1]
    assert "10 data sets" in (project / "results/bound/consistency.md").read_text("utf-8")
    table = load_table(project / "results/bound/consistency.csv")
    assert set(table.query("learner == 'rectangle'")["n"]) == {16, 36}

    project.configure(bound={"histogram": {"bins": 5}, "consistency": {"epsilons": [0.1]}})
    assert project.plan(figure) == {"plot": 1}
