import re
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest
import yaml

from foldwise.config.loading import load_config
from foldwise.errors import InputError
from foldwise.studies.catalogue import all_studies, sample_step
from tests.workflow.project import CHECKOUT


def planned(overlay):
    """The checked cases of each table of the study ``mine``."""
    studies = all_studies(load_config(CHECKOUT, overlay))
    steps = [step for study in studies if study.name == "studies/mine" for step in study.steps]
    tables = {Path(step.name).name: step for step in steps if step.cases}
    for step in tables.values():
        step.check()
    return {name: step.cases[0] for name, step in tables.items()}


def runs(**study):
    return planned({"studies": {"mine": {"problem": "circle", **study}}})["experiments"]


def test_the_grid_is_the_product_of_the_lists():
    found = runs(
        problem={"name": "circle", "centre": [0.4, 0.4], "radius": [0.1, "3e-1"]},
        n_train=[50, "100", 50],
        learner=["knn", "knn", {"name": "tree", "params": {"rule": ["min", "1se"]}}],
        experiments=[40, 10],
    )
    assert len(found) == 2 * 2 * 3
    assert {run.experiments for run in found} == {40}


def test_only_problems_with_an_oracle_are_regressed_or_repeated_for_each_p():
    study = {"problem": ["circle", "friedman"], "p": [0.1, 0.2], "n_test": [10, 20]}
    tables = planned({"studies": {"mine": study}})
    assert (len(tables["experiments"]), len(tables["estimates"])) == (4, 5)
    assert list(planned({"studies": {"mine": {"problem": "circle"}}})) == ["experiments"]


def test_only_learners_whose_cost_is_unknown_are_timed():
    tree, knn = runs(learner=["tree", "knn"], n_train=40)
    assert tree.time_one is None and knn.time_one() > 0


def test_every_kind_of_experiment_has_a_sample():
    studies, kinds = all_studies(load_config(CHECKOUT)), {}
    for study in studies:
        for case in study.cases:
            sampler = case.procedure.sampler, case.procedure.settings.get("kind")
            kind = sampler, case.labels.get("problem", case.labels.get("field"))
            kinds[*kind, case.labels.get("study")] = f"samples/{study.name}/{case.name}"
    assert len({sampler for sampler, *_ in kinds}) == 9
    for name in kinds.values():
        steps = (sample_step(studies, f"{name}/{index}")[1] for index in (3, 3, 4))
        one, same, other = (resolve_name(step.function)(**step.settings) for step in steps)
        assert one.columns[-1] == "y" and one["x1"].notna().all(), name
        assert one.equals(same) and not one.equals(other), name


@pytest.mark.parametrize("block", [0, 1])
def test_the_references_fragments_are_valid(block):
    page = (CHECKOUT / "docs/reference/studies.md").read_text(encoding="utf-8")
    fragment = yaml.safe_load(re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)[block])
    assert len(runs(**fragment)) == [5, 6][block]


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
        ({"learners": "knn"}, "Did you mean 'learner'?"),
        ({"estimator": "kfolds"}, "studies.mine.estimator: Unknown estimator 'kfolds'"),
        ({"estimator": []}, "studies.mine.estimator: the list is empty"),
        ({"estimator": {"name": "kfold", "fold": 2}}, "Did you mean 'folds'?"),
        ({"estimator": {"name": "kfold", "stratified": 2}}, "give true or false"),
        ({"estimator": {"name": "kfold", "folds": 201}}, "needs 201 rows, and the sample has 200"),
        ({"estimator": {"name": "kfold", "folds": [2, 3], "label": "a"}}, "a label of its own"),
        ({"estimator": "loo", "n_train": 8000}, "loo takes about 8,000 fits to 8,000 rows"),
        ({"estimator": "absent.function"}, "Cannot import absent.function"),
        ({"estimator": "guaranteed_folds", "metric": "auc"}, "holds only for the error rate"),
        ({"metric": "aux"}, "studies.mine.metric: Unknown metric 'aux'"),
        ({"metric": "mse"}, "The metric mse is for numbers"),
        ({"metric": "brier", "learner": "svm"}, "needs probabilities, and svm gives none"),
        ({"metric": "f1", "positive": 7}, "The positive class '7' is not in the target"),
        ({"problem": "friedman", "learner": "sklearn.svm.SVC"}, "The problem needs a regressor"),
        ({"problem": "iris", "n_train": [50, 121]}, "lower n_train to 120 or less"),
        ({"problem": "absent.csv"}, "studies.mine.problem: absent.csv"),
        ({"problem": {"name": "a.csv", "task": "both"}}, "give classification or regression"),
        ({"problem": {"name": "grouped", "groups": 201}}, "below the number of groups"),
        ({"problem": {"name": "grouped", "groups": 4}}, "needs 10 groups, and the sample has 4"),
        ({"inputs": "absent.h5"}, "studies.mine: inputs names absent.h5, which is not there"),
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
        ({"learners": {"problem": "waveform"}}, "only problems that have an oracle"),
        ({"estimators": {"estimator": "lo"}}, "estimators.estimator: Unknown estimator"),
        ({"learners": {"learner": "svn"}}, "learners.learner: Unknown learner"),
    ],
)
def test_bad_blocks_are_refused(overlay, message):
    with pytest.raises(InputError, match=re.escape(message)):
        planned(overlay)


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        (
            "from foldwise.config.loading import load_config, Path;"
            "from foldwise.build.planner import all_studies; all_studies(load_config(Path()))",
            {"pandas", "scipy", "sklearn"},
        ),
        (
            "from foldwise.build import job; from foldwise.experiments import batches, fit_trees",
            {"pandas", "sklearn"},
        ),
    ],
)
def test_light_work_imports_nothing_heavy(code, unwanted):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    assert not unwanted & set(subprocess.check_output(command, cwd=CHECKOUT, text=True).split())
