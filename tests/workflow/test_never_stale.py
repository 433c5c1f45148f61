"""After any sequence of edits and accidents, exit 0 means the bytes of a clean build."""

import json
import os
import py_compile
import random
import shutil
import time
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path

import pytest

from tests.workflow.project import TABLE1, Project, install_package

TARGETS = (
    TABLE1,
    "results/estimates/studies/mine/settings.csv",
    "results/datasets/d/assessment.json",
)
SHOWN = "tables", "regressions", "experiments", "estimates", "studies", "datasets"
STAGES = (
    *("results/work/batches/*.data", "results/work/batches/*.fits", "results/work/seals/*.json"),
    *("results/experiments/*", "results/studies/*", "results/regressions/*_settings.csv"),
    *("results/tables/*.md", "results/estimates/*", "results/datasets/*"),
)
# Each edit changes some result. The first value of each is the starting point.
CHOICES = {
    "seed": [1, 2],
    "folds": [10, 3],
    "experiments": [30, 45, 35],
    "batch_size": [1000, 20],
    "reading": ["fold-trees", "reconciled", "as-stated"],
    "stride": ["0x9E37", "0x9E39"],
    "digits": ["%.10g", "%.8g"],
    "cut": [0.5, 0.4],
    "rows": [30, 31],
    # Where the learner gets each part of its cut from.
    **{name: [1, 2] for name in ("on_path", "inserted", "by_name", "own_file", "installed")},
}
LEARNER = """
import importlib, sys
from pathlib import Path

from sklearn.dummy import DummyClassifier

import imported_as, on_path

sys.path.insert(0, str(Path(__file__).parents[1] / "aside"))
import inserted

class Cut(DummyClassifier):
    def predict(self, X):
        by_name, own_file = importlib.import_module("by_name"), Path("own_file.txt").read_text()
        parts = on_path.part, inserted.part, by_name.part, int(own_file), imported_as.part
        return self.classes_[1 * (X[:, 0] > sum(2**at * n for at, n in enumerate(parts)) / 70)]
"""
PROBLEM = """
def oracle(x):
    return x[:, 0] > {cut}

def sample(rng, n, p):
    x = rng.random((n, 2))
    return x, oracle(x) ^ (rng.random(n) < p)
"""
# More with NEVER_STALE_SEEDS=20, say.
SEEDS = range(int(os.environ.get("NEVER_STALE_SEEDS", 2)))
ROUNDS = 6


class World:
    """A project with its own copy of the sources, and all that can happen to it."""

    def __init__(self, folder, state, rng=None):
        self.project, self.state, self.rng = Project(folder / "work"), dict(state), rng
        self.project.use_own_sources(folder / "sources")
        self.path, self.aside = folder / "path", folder / "aside"
        self.aside.mkdir()
        self.project.environment["PYTHONPATH"] += f"{os.pathsep}{self.path}"
        self.apply()

    def apply(self):
        state, project = self.state, self.project
        project.configure(
            **{
                key: state[key] for key in ("seed", "folds", "experiments", "batch_size", "reading")
            },
            studies={
                "mine": {
                    "problem": "mine.py",
                    "n_train": 20,
                    "n_test": 20,
                    "learner": ["tree", "cut.Cut"],
                }
            },
            datasets={"d": {"file": "d.csv", "quick": True}},
        )
        rows = "".join(f"{i % 2 + i / 20},{'ab'[i % 2]}\n" for i in range(state["rows"]))
        texts = {project / "mine.py": PROBLEM.format(**state), project / "d.csv": "x,y\n" + rows}
        install_package(self.path, f"{state['installed']}.0", f"part = {state['installed']}")
        texts |= {project / "cut.py": LEARNER, project / "own_file.txt": str(state["own_file"])}
        for name, folder in (
            ("on_path", self.path),
            ("inserted", self.aside),
            ("by_name", self.path),
        ):
            texts[folder / f"{name}.py"] = f"part = {state[name]}"
        for key, file in (("stride", "seeds.py"), ("digits", "output/tables.py")):
            path = project.home / "src/foldwise" / file
            (old,) = (value for value in CHOICES[key] if value in path.read_text())
            texts[path] = path.read_text().replace(old, state[key])
        for path, text in texts.items():
            if not path.exists() or path.read_text() != text:
                path.write_text(text)
                # As from an archive: only the content tells, and an old .pyc file seems right.
                os.utime(path, (10**9,) * 2)
                if path.suffix == ".py" and not Path(cache_from_source(path)).exists():
                    py_compile.compile(path)

    def flags(self):
        return "--persistence-backend", self.rng.choice(["file", "db"])

    def edit(self, key=None):
        key = key or self.rng.choice(list(CHOICES))
        self.state[key] = self.rng.choice([v for v in CHOICES[key] if v != self.state[key]])
        self.apply()

    def interrupted_build(self):
        self.edit()
        (self.project / "ended").unlink(missing_ok=True)
        with self.project.trapping(
            f"{self.rng.choice(['once', 'kill'])} {self.rng.choice(STAGES)}"
        ):
            self.project.run(*TARGETS, *self.flags(), check=False, start_new_session=True)

    def stash(self):
        """An edit is undone while the job that met it is still running."""
        before, trapped = dict(self.state), self.project / "trapped"
        self.edit(self.rng.choice(["cut", "on_path", "own_file"]))
        with self.project.trapping("before results/work/batches/*.fits"):
            run = self.project.start(*TARGETS, "--forcerun", "fit_learner", "--cores", "1")
        with run:
            while run.poll() is None:
                if trapped.exists():
                    self.state = dict(before)
                    self.apply()
                    trapped.unlink()
                time.sleep(0.05)

    def part_of_a_build(self):
        self.edit()
        self.project.run(self.rng.choice(TARGETS), *self.flags())

    def dry_run(self):
        self.project.plan(*TARGETS, *self.flags(), "--config", f"seed={self.rng.randrange(1, 4)}")

    def lose_records(self):
        shutil.rmtree(self.project / ".snakemake", ignore_errors=True)

    def damage(self):
        path = self._any_file()
        before, content = path.stat(), path.read_bytes()
        path.write_bytes(content[: len(content) // 2].ljust(len(content), b"\0"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def lose_a_file(self):
        self._any_file().unlink()

    def _any_file(self):
        folder = self.rng.choice([name for name in (*SHOWN, "work") if self.project.contents(name)])
        return self.project / self.rng.choice(sorted(self.project.contents(folder)))


@pytest.fixture(scope="module")
def clean_build(tmp_path_factory):
    @cache
    def build(state):
        project = World(tmp_path_factory.mktemp("clean"), json.loads(state)).project
        project.run(*TARGETS)
        return project.contents(*SHOWN)

    return lambda state: build(json.dumps(state | {"batch_size": 1000}))


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_history_ends_in_the_bytes_of_a_clean_build(clean_build, tmp_path, seed):
    rng, history = random.Random(seed), []
    world = World(tmp_path, {key: values[0] for key, values in CHOICES.items()}, rng)
    world.project.run(*TARGETS)
    events = ["edit", "interrupted_build", "interrupted_build", "part_of_a_build"]
    events += ["dry_run", "lose_records", "damage", "lose_a_file", "stash"]
    for _ in range(ROUNDS):
        for event in rng.sample(events, 3):
            getattr(world, event)()
            history.append((event, dict(world.state)))
        world.project.run(*TARGETS, *world.flags())
        found, wanted = world.project.contents(*SHOWN), clean_build(world.state)
        # A lost file that no target needs is rightly not made again.
        stale = [name for name in wanted if found.get(name, wanted[name]) != wanted[name]]
        assert not stale and set(TARGETS) <= set(found), (stale, history)


@pytest.mark.slow
def test_each_kind_of_edit_to_a_learner_changes_its_results(tmp_path):
    world = World(tmp_path, {key: values[0] for key, values in CHOICES.items()}, random.Random(0))
    target, seen = "results/studies/mine/experiments.parquet", set()
    for key in (None, "on_path", "inserted", "by_name", "own_file", "installed"):
        if key:
            world.edit(key)
        # The tree's batch is not fitted again.
        assert world.project.run(target).rules["fit_learner"] == (1 if key else 2)
        seen.add((world.project / target).read_bytes())
    assert len(seen) == 6
