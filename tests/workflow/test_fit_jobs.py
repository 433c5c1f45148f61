"""Each fit of a slow learner is a job, and no fit is made twice."""

import json
import os
import shutil
import sys

import pytest

from foldwise import assess
from tests.own_learners import WORDS, Estimator, calls, cases, write_script
from tests.workflow.project import CHECKOUT, Project
from tests.workflow.test_clusters import SLURM, on_slurm
from tests.workflow.test_conda import CONDA, with_conda

pytestmark = pytest.mark.slow
X, Y = cases()
RESULT = "results/datasets/one/assessment.json"
COMMAND = {"command": WORDS, "label": "mine"}
COUNTED = """\
import os, sys
from sklearn.naive_bayes import GaussianNB
class Bayes(GaussianNB):
    def fit(self, X, y):
        print(f"{sys.prefix}:{os.environ['OMP_NUM_THREADS']}", file=open("calls", "a"))
        return super().fit(X, y)
"""


def with_three_folds(folder, learner, **keys):
    entry = {"file": "rows.csv", "target": "y", "fold": "f", "learner": learner, **keys}
    project = Project(folder, {"datasets": {"one": entry}})
    X.assign(f=X.index % 3, y=Y).to_csv(project / "rows.csv", index=False)
    write_script(project.folder)
    (project / "counted.py").write_text(COUNTED)
    return project


def change(project, **keys):
    project.configure(datasets={"one": keys})


def fits_of_a_run(project, *flags):
    project.run(RESULT, *flags)
    assert not project.plan(RESULT, *(flag for flag in flags if flag != "--forceall"))
    return calls(project.folder)


def assert_as_in_python(project, **asked):
    found = json.loads((project / RESULT).read_text())["metrics"]
    for name, expected in assess(Estimator(), X, Y, cv=X.index % 3, **asked).metrics.items():
        assert found[name]["interval"] == pytest.approx(expected.interval)


def test_a_command_is_refitted_just_when_its_fits_would_change(tmp_path):
    command = COMMAND | {"inputs": "weights.bin", "resources": {"mem_mb": 100}}
    project = with_three_folds(tmp_path / "my {study}", command)
    (project / "weights.bin").write_text("1")
    assert project.plan(RESULT) == {"fit_one_mine": 3, "assess_dataset": 1}
    assert fits_of_a_run(project) == 3
    assert_as_in_python(project)

    change(project, learner=command | {"resources": {"mem_mb": 200, "threads": 2}})
    shutil.rmtree(project / "results/logs")
    assert not project.plan(RESULT)
    asked = {"metric": "f1", "threshold": 0.3, "level": 0.9}
    change(project, **asked)
    assert project.plan(RESULT) == {"assess_dataset": 1}
    assert fits_of_a_run(project) == 0
    assert_as_in_python(project, **asked)

    change(project, learner=["counted.Bayes", command])
    assert fits_of_a_run(project) == 3
    change(project, metric="auc")
    assert fits_of_a_run(project) == 0

    write_script(project.folder, "# edited")
    assert project.plan(RESULT) == {"fit_one_mine": 3, "assess_dataset": 1}
    assert fits_of_a_run(project) == 3
    (project / "weights.bin").write_text("2")
    assert fits_of_a_run(project) == 3
    (project / "counted.py").write_text(COUNTED + "# edited")
    assert project.plan(RESULT) == {"assess_dataset": 1}
    assert fits_of_a_run(project) == 3
    assert fits_of_a_run(project, "--forceall") == 6

    shutil.rmtree(project / "results/work/fits")
    assert not project.copy(tmp_path / "moved").plan(RESULT)


def test_a_failed_fit_gets_one_message_and_the_others_are_kept(tmp_path):
    project = with_three_folds(tmp_path, COMMAND)
    write_script(tmp_path, "import os\nif len(train) == 54 and 'FAIL' in os.environ: 1 / 0")
    project.environment["FAIL"] = "1"
    said = project.run(RESULT, "--keep-going", check=False).output
    assert said.count("foldwise: ") == 1 and "fit_one_mine failed for split 3 of 3" in said
    log = project / said.partition("Log: ")[2].split()[0]
    assert "ZeroDivisionError" in said and log.read_text().startswith("Traceback")
    del project.environment["FAIL"]
    assert calls(tmp_path) == 3 and fits_of_a_run(project) == 1


def test_an_estimator_with_resources_gets_jobs_and_its_threads(tmp_path):
    project = with_three_folds(tmp_path, {"name": "counted.Bayes", "resources": {"threads": 2}})
    assert project.run(RESULT, "--cores", "2").rules == {"fit_split": 3, "assess_dataset": 1}
    assert (project / "calls").read_text().splitlines() == 3 * [f"{sys.prefix}:2"]
    own = json.loads((project / RESULT).read_text())["metrics"]
    calls(tmp_path)
    project.config["datasets"]["one"]["learner"] = {"name": "counted.Bayes"}
    change(project)
    assert fits_of_a_run(project) == 0
    assert json.loads((project / RESULT).read_text())["metrics"] == own


@pytest.mark.parametrize(
    ("learner", "keys", "message"),
    [
        (COMMAND | {"conda": "mine"}, {}, "Add --sdm conda"),
        (COMMAND | {"conda": "gone.yaml"}, {}, "gone.yaml, which is not there"),
        (COMMAND | {"resources": {"mem_mb": [1]}}, {}, "Give whole numbers or text"),
        (COMMAND | {"resource": {}}, {}, "Did you mean 'resources'"),
        ({"command": "nothing-here {train} {test} {output}"}, {}, "cannot be run"),
        (COMMAND, {"metric": "cost"}, "cost"),
        (COMMAND, {"drop": "z"}, "there is no column 'z'"),
    ],
)
def test_a_mistake_is_refused_before_any_fit(learner, keys, message, tmp_path):
    assert message in with_three_folds(tmp_path, learner, **keys).refusal(RESULT)
    assert calls(tmp_path) == 0


def test_a_study_of_a_command_is_rebuilt_when_its_script_changes(tmp_path):
    entry = {"problem": "circle", "n_train": 20, "folds": 2, "experiments": 3, "learner": COMMAND}
    project = Project(tmp_path, {"studies": {"a": entry | {"estimator": "kfold", "metric": "auc"}}})
    write_script(tmp_path)
    project.run("studies")
    assert calls(tmp_path) and not project.plan("studies")
    write_script(tmp_path, "# edited")
    assert project.plan("studies")["fit_learner"] == 2


@pytest.mark.needs(str(CONDA / "conda"))
def test_each_learner_is_fitted_in_its_own_environment(tmp_path):
    command = {"command": "perl fit.pl {train} {test} {output}", "conda": "perl.yaml"}
    learners = [command, {"name": "counted.Bayes", "conda": "own.yaml"}]
    project = with_conda(with_three_folds(tmp_path, learners))
    (project / "perl.yaml").write_text("channels: [conda-forge]\ndependencies: [perl]")
    shutil.copy(CHECKOUT / "envs/foldwise.yaml", project / "own.yaml")
    (project / "fit.pl").write_text(
        'open(C, ">>calls"); print C "$^X\\n"; open(T, $ARGV[1]); open(O, ">$ARGV[2]"); <T>;\n'
        'print O "prediction\\n"; print O ($_ > 0.5 ? "yes\\n" : "no\\n") while <T>;'
    )
    (project / "counted.py").write_text(COUNTED + "assert '/conda/' in sys.prefix")
    project.run(RESULT, "--sdm", "conda")
    places = (project / "calls").read_text().split()
    assert len(places) == calls(tmp_path) == 6 and all("/.snakemake/conda/" in x for x in places)
    change(project, metric="f1")
    assert fits_of_a_run(project, "--sdm", "conda") == 0


@pytest.mark.needs(str(SLURM / "usr/sbin/slurmctld"), "unshare", "ip")
@pytest.mark.skipif(os.geteuid() != 0, reason="SLURM's daemons need root")
def test_on_slurm_a_killed_job_loses_only_its_own_fit(tmp_path):
    resources = {"mem_mb": 700, "runtime": 7, "slurm_partition": "mine"}
    project = with_three_folds(tmp_path, COMMAND | {"resources": resources})
    kill = [
        "import os, time",
        "if len(train) == 54 and not os.path.exists(mark := f'killed{len(train)}'):",
        "    open(mark, 'w').close()",
        "    os.system('scancel $SLURM_JOB_ID')",
        "    time.sleep(600)",
    ]
    write_script(tmp_path, "\n".join(kill))
    project.run(RESULT, "--profile", "slurm", "--profile", "mine", command=on_slurm(project, {}))

    jobs = [line.split()[:4] for line in (project / "slurm-jobs.txt").read_text().splitlines()]
    assert sorted(jobs[:-1]) == [
        [state, "mine", "700M", "7:00"] for state in ["CANCELLED", *3 * ["COMPLETED"]]
    ]
    assert jobs[-1] == ["COMPLETED", "usual", "4000M", "1:00:00"]
    assert calls(tmp_path) == 4 and not project.plan(RESULT)
    assert_as_in_python(project)


def test_a_folder_that_a_command_names_is_an_input(tmp_path):
    project = with_three_folds(tmp_path, COMMAND | {"command": [*WORDS, "conf", "results"]})
    (project / "conf/deep").mkdir(parents=True)
    for text in ("1", "22"):
        (project / "conf/deep/cut").write_text(text)
        assert fits_of_a_run(project) == 3


def test_a_file_that_a_script_names_is_an_input_once_it_is_there(tmp_path):
    project = with_three_folds(tmp_path, COMMAND)
    write_script(tmp_path, "import os\nis_tuned = os.path.exists('conf/tuning.txt')")
    assert fits_of_a_run(project) == 3
    (project / "conf").mkdir()
    (project / "conf/tuning.txt").write_text("1")
    assert fits_of_a_run(project) == 3
