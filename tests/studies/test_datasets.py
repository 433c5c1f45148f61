import pytest

from foldwise import InputError
from foldwise.studies.datasets.plan import studies


@pytest.mark.parametrize(
    ("learner", "cause"),
    [
        ("sklearn.nope.X", "sklearn.nope"),
        (["tree", {"name": "svm", "params": {"CC": 1}}], "CC"),
        ({"name": "svm", "params": {"C": -1}}, "'C' parameter"),
        ({"name": "tree", "params": {"max_depth": 0}}, "max_depth must be"),
        ({"name": "tree", "params": {"rule": ["min", "1se"]}}, "rule must be"),
    ],
)
def test_a_bad_learner_is_refused_by_its_key(learner, cause):
    with pytest.raises(InputError, match=rf"datasets\.a\.learner: .*{cause}"):
        _, study = studies({"seed": 1, "datasets": {"a": {"file": "a.csv", "learner": learner}}})
        study.steps[0].check()


def test_the_home_of_no_user_is_a_file_that_is_not_there():
    with pytest.raises(InputError, match="cannot read ~no-such-user"):
        _, study = studies({"seed": 1, "datasets": {"a": {"file": "~no-such-user/a.csv"}}})
        study.steps[0].check()
