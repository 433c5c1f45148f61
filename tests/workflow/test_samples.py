"""The data of any one experiment, as a target."""

import pandas as pd
import pytest

from foldwise import CVTreeClassifier, simulate
from foldwise.splits.split import striped
from tests.workflow.project import Project


def test_a_sample_gives_the_errors_of_its_experiment(tmp_path):
    project, target = (
        Project(tmp_path),
        "results/samples/paper/rectangle_p0.1_train60_test60/17.csv",
    )
    assert project.run(target).rules == {"write_sample": 1}
    rows = pd.read_csv(project / target)
    train, test = (rows[rows["set"] == part] for part in ("training", "test"))
    tree = CVTreeClassifier(cv=striped(60, 10)).fit(train[["x1", "x2"]], train["y"])
    row = simulate("rectangle", n_train=60, n_test=60, seed=1, first=17, experiments=1).iloc[0]
    found = tree.cv_curve_["cv_error"].min(), 1 - tree.score(test[["x1", "x2"]], test["y"])
    assert found == pytest.approx((row["e2_train"], row["e2_test"]))
    assert project.plan(target, "--config", "seed=2") == {"write_sample": 1}


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("paper/rectangle/0", "\n  rectangle_p0.3_train60_test60\n"),
        ("papers/rectangle/0", "names no study that simulates. Choose allocation, bound,"),
    ],
)
def test_a_wrong_name_gets_the_right_ones(tmp_path, target, message):
    assert message in Project(tmp_path).refusal(f"results/samples/{target}.csv")
