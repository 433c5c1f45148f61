"""Files that release 0.2.0 wrote open whole, with the values that it gave."""

import json
import pickle

import pytest

import foldwise
from foldwise.assessment.page import assessment_page
from foldwise.assessment.result import Assessment
from foldwise.cli.main import main
from tests.release import samples
from tests.release.samples import FILES, key_paths, plain
from tests.release.test_files import part

# These are worded anew from the stored numbers.
SENTENCES = ("headline", "verdict", "ranking")


@pytest.mark.parametrize("name", ["assessment", "series", "comparison", "predictions", "scores"])
def test_a_result_gives_the_released_values_and_can_be_saved_and_shown(stored, name, tmp_path):
    loaded, released = stored(f"0.2.0/{name}.pickle"), stored("0.2.0/values.json")[name]
    released["to_dict"] = {k: v for k, v in released["to_dict"].items() if k not in SENTENCES}
    for result in (loaded, pickle.loads(pickle.dumps(loaded))):
        assert part(plain(samples.result_values(result)), released) == released
    loaded.to_html(tmp_path / "page.html")
    assert loaded.to_dict()["headline"] in str(loaded)


def test_a_tree_gives_the_released_values_from_its_pickle_and_its_json(stored):
    released = stored("0.2.0/values.json")["tree"]
    saved = foldwise.load_tree(FILES / "0.2.0/tree.json")
    for tree in (stored("0.2.0/tree.pickle"), saved):
        assert part(plain(samples.tree_values(tree)), released) == released
        assert tree.penalise_levels is False


def test_the_tree_of_a_file_predicts_as_it_did(tmp_path, capsys):
    samples.save_visits(tmp_path / "visits.csv")
    main(["predict", str(FILES / "0.2.0/file_tree.json"), str(tmp_path / "visits.csv")])
    assert capsys.readouterr().out == (FILES / "0.2.0/file_tree.csv").read_text()


def test_a_plan_keeps_its_json(stored):
    assert plain(foldwise.plan(0.03, error=0.1).to_dict()) == stored("0.2.0/values.json")["plan"]


def test_a_record_that_led_with_the_loser_opens_with_the_winner(stored):
    record = stored("0.2.0/assessment.json")
    result = Assessment.from_dict(record)
    assert [candidate.learner for candidate in result.candidates] == ["tree", record["learner"]]
    assert list(result.interval) == record["corrected"]["interval"]
    assert result.candidates[1].lead.estimate == record["metrics"]["auc"]["estimate"]
    assert "AUC is tree" in assessment_page(result)


def test_an_assessment_keeps_its_keys(stored, tmp_path, capsys):
    samples.save_plants(tmp_path)
    flags = "--learner sklearn.dummy.DummyClassifier --learner tree --group plot --metric auc,error"
    flags += " --method nested"  # Its default then, which names the key in `methods`.
    page = ["--html", str(tmp_path / "page.html")]
    main(["assess", str(tmp_path / "plants.csv"), *flags.split(), "--quick", "--json", *page])
    # The two learners have changed places, so their keys are pooled.
    old, new = (
        {path.removeprefix("other_learners.") for path in key_paths(record)}
        for record in (stored("0.2.0/assessment.json"), json.loads(capsys.readouterr().out))
    )
    assert old - new == set()
