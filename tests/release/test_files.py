"""Files that release 0.1.0 wrote open whole, with the values that it gave."""

import json
import pickle
import re

import pytest
from sklearn.base import clone

import foldwise
from foldwise.assessment.page import assessment_page
from foldwise.assessment.result import Assessment
from foldwise.cli.main import main
from foldwise.config.loading import load_config
from foldwise.config.text import read_file
from foldwise.experiments.parquet import stream_experiments
from foldwise.home import HOME
from foldwise.studies.report.manifest import save_manifest
from foldwise.tree import estimator
from tests.release import samples
from tests.release.samples import FILES, key_paths, plain

READERS = {
    "tree": samples.tree_values,
    "designs": samples.design_values,
    "assessment": samples.assessment_values,
}


def part(value, like):
    """What ``value`` holds under the keys of ``like``, since later versions may add keys."""
    if isinstance(value, dict) and isinstance(like, dict):
        return {key: part(value[key], like[key]) for key in like if key in value}
    return value


def splits_of(rules):
    """The rules less two things that the release printed wrongly, and the class counts.

    It wrote "or missing" where none can arrive, and gave a share of the weight as one of the rows.
    """
    return re.sub(r" or missing|, [\d.]+% right.*", "", rules)


def corrected(values):
    return {key: splits_of(one) if key.startswith("rules") else one for key, one in values.items()}


@pytest.mark.parametrize("name", READERS)
def test_a_pickle_gives_the_released_values_and_can_be_saved_again(stored, name):
    loaded, released = stored(f"{name}.pickle"), stored("values.json")[name]
    for one in (loaded, pickle.loads(pickle.dumps(loaded))):
        assert corrected(part(plain(READERS[name](one)), released)) == corrected(released)


def test_a_pickled_tree_can_be_fitted_again(stored):
    table = samples.plants(120)
    tree = clone(stored("tree.pickle")).fit(samples.features(table), table["kind"])
    assert splits_of(tree.rules()) == splits_of(stored("values.json")["tree"]["rules"])


def test_a_pickled_tree_opens_after_the_format_has_moved_on(stored, monkeypatch):
    monkeypatch.setattr(estimator, "_PICKLE_FORMAT", estimator._PICKLE_FORMAT + 1)
    rules = stored("tree.pickle").rules()
    assert rules.replace(" by weight", "") == stored("values.json")["tree"]["rules"]


@pytest.mark.parametrize(
    ("mark", "cause"),
    [
        ({"format_version": 99}, "format 99.*Upgrade foldwise"),
        ({"format_version": "1"}, "no format"),
        ({}, "no format"),
    ],
)
def test_a_tree_of_a_newer_or_unknown_format_is_refused(mark, cause):
    with pytest.raises(foldwise.InputError, match=cause):
        foldwise.CVTreeClassifier().__setstate__(mark)


def test_a_pickled_assessment_prints(stored):
    result = stored("assessment.pickle")
    headline = stored("values.json")["assessment"]["to_dict"]["headline"]
    assert headline in " ".join(str(result).split())
    assert "<table" in result._repr_html_()


def test_the_config_means_what_it_meant(stored):
    values, overlay = stored("values.json"), read_file(FILES / "config.yaml")
    assert plain(overlay) == values["config as read"]
    loaded = values["config as loaded"]
    assert part(plain(load_config(HOME, overlay)), loaded) == loaded


def test_the_config_in_a_manifest_loads(stored):
    config = stored("manifest.json")["config"]
    assert part(plain(load_config(HOME, config)), config) == config


def test_the_experiments_are_read_and_can_be_replayed(stored):
    released = stored("values.json")["rows"]
    (rows,) = stream_experiments(FILES / "rows.parquet")
    assert plain({name: column.tolist() for name, column in rows.items()}) == released

    count = len(rows["experiment"])
    again = foldwise.simulate(
        "circle", p=0.1, n_train=40, n_test=40, experiments=count, seed=10, folds=5
    )
    for name in released.keys() - {"problem", "p", "n_train", "n_test", "experiment"}:
        assert again[name].tolist() == pytest.approx(released[name]), name


def test_the_page_renders_from_a_stored_assessment(stored):
    record = stored("assessment.json")
    page = assessment_page(Assessment.from_dict(record))
    for shown in ("plants.csv", "near", *record["classes"], f"{record['error']:.1%}"):
        assert shown in page


def test_an_assessment_keeps_its_keys(stored, tmp_path, capsys):
    samples.save_plants(tmp_path)
    flags = "--learner tree --learner sklearn.naive_bayes.GaussianNB --group plot --drop no"
    page = ["--all-intervals", "--html", str(tmp_path / "page.html")]
    main(["assess", str(tmp_path / "plants.csv"), *flags.split(), "--quick", "--json", *page])
    written = json.loads(capsys.readouterr().out)
    assert key_paths(stored("assessment.json")) - key_paths(written) == set()


def test_a_manifest_keeps_its_keys(stored, tmp_path, monkeypatch):
    released = stored("manifest.json")
    monkeypatch.chdir(tmp_path)
    files = [(tmp_path / name).relative_to(tmp_path) for name in released["artifacts"]]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    save_manifest(tmp_path / "manifest.json", files, released["config"], released["code_hash"])
    written = json.loads((tmp_path / "manifest.json").read_text())
    assert key_paths(released) - key_paths(written) == set()
