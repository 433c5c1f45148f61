import re
import subprocess
import sys

import pytest
import yaml

from foldwise.errors import InputError
from foldwise.pipeline.config import load_config
from foldwise.pipeline.own_code import file_hash, import_hash
from foldwise.pipeline.studies import StudyPlan
from tests.workflow.project import CHECKOUT


def runs(check=True, **study):
    config = load_config(CHECKOUT, {"studies": {"mine": {"problem": "circle", **study}}})
    found = StudyPlan(config, check).runs()
    return {name: run for name, run in found.items() if name.startswith("studies/")}


def test_the_grid_is_the_product_of_the_lists():
    found = runs(
        problem={"name": "circle", "centre": [0.4, 0.4], "radius": [0.1, "3e-1"]},
        n_train=[50, "100", 50],
        learner=["knn", "knn", {"name": "tree", "params": {"rule": ["min", "1se"]}}],
        experiments=[40, 10],
    )
    assert len(found) == 2 * 2 * 3
    assert {run.experiments for run in found.values()} == {40}


def test_slow_learners_get_smaller_batches(tmp_path):
    found = runs(learner=["tree", "knn", "mlp", "forest"], experiments=2000).values()
    tree, knn, mlp, forest = (len(run.batches(str(tmp_path))) for run in found)
    assert 1 == tree < knn < mlp < forest


@pytest.mark.parametrize("block", [1, 2])
def test_the_guides_fragments_are_valid(block):
    guide = (CHECKOUT / "docs/own-studies.md").read_text(encoding="utf-8")
    fragment = yaml.safe_load(re.findall(r"```yaml\n(.*?)```", guide, re.DOTALL)[block])
    assert len(runs(**fragment)) == {1: 5, 2: 6}[block]


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ({"problem": "cirle"}, "studies.mine.problem: Unknown problem 'cirle'"),
        ({"problem": []}, "studies.mine.problem: the list is empty"),
        ({"problem": "absent.py"}, "studies.mine.problem: The problem's file absent.py is not"),
        ({"problem": ["a/one.py", "b/one.py"]}, "give each a label"),
        ({"problem": ["a/one.py", {"name": "b/one.py", "label": "b"}]}, "rename one"),
        ({"problem": "gaussians", "p": 0}, "studies.mine: p is 0.0"),
        ({"learner": "sklearn.svm.Nope"}, "studies.mine.learner: Cannot import"),
        ({"learner": {"name": "tree", "params": {"rule": "2se"}}}, "rule must be"),
        ({"learner": {"name": "tree", "params": {"max_depth": 0}}}, "max_depth must be"),
        ({"learner": {"name": "knn", "grid": {"n_neighbors": [1, 500]}}}, "failed a trial fit"),
        ({"n_train": 5}, "studies.mine: n_train is 5, fewer points than the 10 folds"),
        ({"n_train": list(range(10, 110)), "n_test": list(range(1, 101))}, "10,000 settings"),
        ({"learners": "knn"}, "Did you mean learner?"),
        ({"p": [0.1, 2]}, "studies.mine.p[1] is 2"),
    ],
)
def test_bad_studies_are_refused(study, message):
    with pytest.raises(InputError, match=re.escape(message)):
        runs(**study)


@pytest.mark.parametrize(
    ("overlay", "message"),
    [
        ({"studies": {"../up": {"problem": "circle"}}}, "cannot have the name"),
        ({"allocation": {"totals": [20]}}, "allocation.totals holds 20"),
        ({"allocation": {"learner": ["tree", "knn"]}}, "one problem and one learner"),
        ({"learners": {"learner": "svn"}}, "learners.learner: Unknown learner"),
    ],
)
def test_bad_blocks_are_refused(overlay, message):
    with pytest.raises(InputError, match=re.escape(message)):
        StudyPlan(load_config(CHECKOUT, overlay), check=True)


def test_cluster_jobs_skip_the_slow_checks():
    assert len(runs(check=False, learner="sklearn.svm.Nope")) == 1


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        (
            "from foldwise.pipeline.config import load_config, Path;"
            "from foldwise.pipeline.studies import StudyPlan;"
            "StudyPlan(load_config(Path()), check=True)",
            {"numpy"},
        ),
        (
            "import scripts.generate_data, scripts.fit_learner, foldwise.study.fit_trees",
            {"pandas", "sklearn"},
        ),
    ],
)
def test_light_work_imports_nothing_heavy(code, unwanted):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    assert not unwanted & set(subprocess.check_output(command, cwd=CHECKOUT, text=True).split())


@pytest.mark.parametrize(("function", "name"), [(file_hash, "own.py"), (import_hash, "own.Model")])
def test_own_code_is_hashed_with_the_modules_that_it_imports(tmp_path, monkeypatch, function, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.py").write_text("import numpy\nfrom parts import one")
    hashes = []
    for file in ("parts.py", "unrelated.py", "parts.py"):
        (tmp_path / file).write_text(f"one = {len(hashes)}")
        hashes.append(function.__wrapped__(name))
    assert hashes[0] == hashes[1] != hashes[2]
