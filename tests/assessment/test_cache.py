"""`cache=` serves a fit again, and never one of other data or code."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import foldwise
from foldwise import InputError, assess
from foldwise.learners.assessed import Assessed
from tests.own_learners import WORDS, assert_same, calls, cases, function, write_script

X, Y = cases()
CHECKOUT = Path(__file__).parents[2]
MODEL = """
import numpy as np
from tests.own_learners import Centres
SETTINGS, history = {"sharpness": 1}, []
def helper(): return 1
class Base(Centres):
    scale = 1
class Mine(Base):
    def fit(self, X, y):
        print(len(y), file=open("calls", "a"))
        history.append(len(y))
        SETTINGS["last"] = len(y)
        tuned = float(open("tuned.txt").read())
        self.sharpness = SETTINGS["sharpness"] * helper() * self.scale * tuned
        return super().fit(X, y)
def maker(shift):
    def mine(X_train, y_train, X_test, power=1):
        import lazy
        return Mine().fit(X_train + shift, y_train).predict_proba(X_test * power * lazy.FACTOR)
    return mine
model = maker(0)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("tuned.txt").write_text("1")
    Path("lazy.py").write_text("FACTOR = 1")
    yield tmp_path
    sys.modules.pop("lazy", None)


@pytest.fixture
def fits(monkeypatch):
    """Counts those of estimators."""
    made, fit_split = [], Assessed.fit_split
    monkeypatch.setattr(Assessed, "fit_split", lambda *given: made.append(1) or fit_split(*given))
    return made


def cached(learner, X=X, y=Y, **asked):
    return assess(learner, X, y, **{"cache": "kept", "cv": 3, "n_jobs": 1} | asked)


def from_text(code):
    """As a notebook's cell would define it."""
    names = {"__name__": "__main__"}
    exec(code, names)
    return names["model"]


def test_an_interrupted_call_carries_on(folder):
    def mine(X_train, y_train, X_test):
        with Path("calls").open("a") as log:
            print(1, file=log)
        if len(y_train) == 40 and "stop".upper() in os.environ:  # The cache sees no computed name.
            raise KeyboardInterrupt
        return function(X_train, y_train, X_test)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setenv("STOP", "1")
        cached(mine, cv=None)
    assert calls(folder) == 21
    assert_same(cached(mine, cv=None), assess(function, X, Y))
    assert calls(folder) == 9


@pytest.mark.parametrize("learner", [LogisticRegression(), "knn", "tree"])
def test_another_question_refits_nothing_and_gets_the_plain_answer(learner, fits):
    cached(learner)
    questions = [{}, {"metric": "auc", "level": 0.9}, {"threshold": 0.2}, {"by": X.a > 0}]
    for asked in questions + [{"cost": {"fn": 4, "fp": 1}}] * (learner != "tree"):
        plain = cached(learner, cache=None, **asked)
        fits.clear()
        assert cached(learner, **asked).to_dict() == plain.to_dict()
        assert not fits


def test_other_data_or_settings_are_fitted_anew(fits):
    cached(LogisticRegression())
    edited, flipped = X.copy(), Y.copy()
    edited.iloc[5, 1] += 1e-9
    flipped[0] = {"no": "yes", "yes": "no"}[Y[0]]
    others = [
        {"X": edited},
        {"y": flipped},
        {"X": X[["b", "a"]]},
        {"weights": X.a.abs()},
        {"seed": 1},
    ]
    for other in [*others, {"learner": LogisticRegression(C=2)}]:
        fits.clear()
        cached(**{"learner": LogisticRegression()} | other)
        assert len(fits) == 3, other
    cached("tree")
    costs = {"cost": {"fn": 9, "fp": 1}}
    assert_same(cached("tree", **costs), cached("tree", cache=None, **costs))
    fits.clear()
    foldwise.compare(
        {"old": LogisticRegression(), "new": "knn"}, X, Y, cv=3, cache="kept", n_jobs=1
    )
    assert len(fits) == 3


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("return 1", "return 2"),
        ("scale = 1", "scale = 2"),
        ('"sharpness": 1', '"sharpness": 2'),
        ("maker(0)", "maker(1)"),
        ("power=1", "power=2"),
        ("X_train + shift", "X_train - shift"),
    ],
)
def test_an_edit_of_the_code_or_of_what_it_uses_refits(old, new, folder):
    model = from_text(MODEL)
    cached(model)
    assert calls(folder) == 3
    # What the fits themselves have changed is no edit.
    cached(model)
    cached(from_text("# a remark\n" + MODEL))
    assert calls(folder) == 0
    cached(from_text(MODEL.replace(old, new)))
    assert calls(folder) == 3


def test_a_file_or_a_module_that_the_code_names_counts(folder):
    model = from_text(MODEL)
    cached(model)
    Path("tuned.txt").write_text("2")
    cached(model)
    sys.modules["lazy"].FACTOR = 2
    cached(model)
    assert calls(folder) == 9


def test_another_process_is_served_the_same_fits(folder):
    last = "import foldwise\nfrom tests.own_learners import cases\n"
    last += "foldwise.assess(model, *cases(), cv=3, cache='kept', n_jobs=1)"
    Path("main.py").write_text(MODEL + last)
    for seed, expected in ("1", 3), ("2", 0):
        paths = os.pathsep.join(map(str, (CHECKOUT, CHECKOUT / "src")))
        told = os.environ | {"PYTHONPATH": paths, "PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "main.py"], env=told, check=True)
        assert calls(folder) == expected


def test_a_command_is_fitted_anew_when_a_file_that_it_names_changes(folder):
    write_script(folder, "import lazy")
    command = {"command": [*WORDS, "--settings=tuned.txt"]}
    Path("lazy.py").write_text("open('deep.json')")
    Path("deep.json").write_text("{}")
    cached(command)
    cached(command | {"timeout": 100, "label": "mine"})
    assert calls(folder) == 3
    for name in ("fit.py", "lazy.py", "tuned.txt", "deep.json"):
        Path(name).write_text(Path(name).read_text() + "\n")
        cached(command)
        assert calls(folder) == 3, name


def test_an_environment_variable_that_the_learner_names_counts(folder, monkeypatch):
    def mine(X_train, y_train, X_test):
        return np.full(len(X_test), float(os.environ["GUESS"]))

    write_script(folder, "import os\nos.environ['GUESS']")
    for guess, fitted in (("0", 3), ("9", 3), ("0", 0)):
        monkeypatch.setenv("GUESS", guess)
        monkeypatch.setenv("UNRELATED", str(fitted))
        found = cached(mine, X[["b"]], X["a"]).predictions
        assert (found["prediction"] == float(guess)).all()
        cached({"command": WORDS})
        assert calls(folder) == fitted


def test_a_damaged_fit_is_made_again_and_other_files_stay(fits):
    first = cached(LogisticRegression())
    paths = sorted(Path("kept").rglob("*.npz"))
    paths[0].write_bytes(paths[0].read_bytes()[:200])
    whole = bytearray(paths[1].read_bytes())
    whole[300] ^= 1
    paths[1].write_bytes(whole)
    fits.clear()
    assert_same(cached(LogisticRegression()), first)
    assert len(fits) == 2
    np.savetxt("a file", [1])
    with pytest.raises(InputError, match="Cannot keep fits in a file"):
        cached(LogisticRegression(), cache="a file")


def test_a_new_key_and_a_callables_own_state_count(folder):
    model = from_text(MODEL)
    cached(model)
    model.__globals__["SETTINGS"]["new"] = 1
    cached(model)
    assert calls(folder) == 6

    class Wrapper:
        def __init__(self, shift):
            self.func, self.shift = function, shift

        def __call__(self, X_train, y_train, X_test):
            return self.func(X_train + self.shift, y_train, X_test)

    cached(Wrapper(0))
    assert_same(cached(Wrapper(1)), cached(Wrapper(1), cache=None))


def test_a_folder_that_a_command_names_counts(folder):
    Path("conf/deep").mkdir(parents=True)
    Path("parts").mkdir()
    write_script(folder, "import os\nos.path.join('parts', 'a.json')")
    Path("parts/a.json").write_text("1")
    for name in ("conf/deep/cut", "conf/new", "conf/deep/cut", "parts/a.json"):
        Path(name).write_text(name + str(calls(folder)) * Path(name).exists())
        for _ in range(2):
            cached({"command": [*WORDS, "--settings=conf", "."]})
        assert calls(folder) == 3, name


@pytest.mark.parametrize("at", [1, 2, 3])
def test_an_edit_during_the_run_stops_it_and_spoils_no_later_one(at, folder):
    edit = f"if len(open('calls').read().split()) == {at}: open('tuned.txt', 'w').write('2')"
    write_script(folder, edit)
    with pytest.raises(InputError, match=r"tuned\.txt was edited during the run"):
        cached({"command": WORDS})
    Path("calls").write_text("0 " * 10)
    cached({"command": WORDS})
    assert calls(folder) == 13


def test_a_named_file_that_appears_later_counts_and_a_log_does_not(folder):
    write_script(folder, "optional = 'local.json'")
    for _ in range(2):
        cached({"command": WORDS})
    assert calls(folder) == 3
    Path("local.json").write_text("{}")
    cached({"command": WORDS})
    assert calls(folder) == 3
