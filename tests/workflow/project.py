"""A working folder in which tests run the real workflow.

For example::

    project = Project(tmp_path)                       # a config.yaml with the small design
    project.configure(paper={"shapes": {"p": 0.2}})   # merges into it
    done = project.run("results/tables/table1.csv")   # `foldwise run`; asserts success
    done.rules, done.output                           # Counter of the jobs that ran; all it printed
    project.plan("tables")                            # Counter of the jobs that a dry run lists
    project.refusal("--config", "folds=1")            # asserts a clean failure; gives the message
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from foldwise.config.loading import merge

CHECKOUT = Path(__file__).parents[2]
TABLE1 = "results/tables/table1.csv"
TRAP = Path(__file__).with_name("trap")

# Few settings, since a job costs about a second however little it does.
SMALL = {
    "experiments": 30,
    "paper": {
        "shapes": {
            "problems": ["rectangle"],
            "n_train": 30,
            "n_test": 30,
            "experiments": [10, 20],
        },
        "noise": {"p": [0.1, 0.3], "n_train": 30, "n_test": 30, "repeats": 2, "experiments": 10},
        "sizes": {"totals": [60], "ratios": [[1, 1], [2, 1]], "experiments": 10},
        "normality": {"n_train": 60, "n_test": 60, "experiments": 30},
    },
    "bound": {
        "risks": {"sizes": [5, 20], "data_sets": 10},
        "tails": {"n": 16, "data_sets": 10},
        "consistency": {"sizes": [16, 36], "data_sets": 10},
        "tradeoff": {"n": 60, "data_sets": 10},
        "estimands": {"shapes": ["circle"], "sizes": [20, 40], "data_sets": 10},
    },
}


@dataclass
class Outcome:
    status: int | None = None
    output: str = ""
    # The log of each job that started, under results/logs.
    logs: list[str] = field(default_factory=list)

    @property
    def rules(self):
        return Counter(log.split("/")[0].removesuffix(".log") for log in self.logs)


class Project:
    def __init__(self, folder, config=SMALL, home=CHECKOUT):
        self.folder, self.home, self.config = Path(folder), home, {}
        self.folder.mkdir(parents=True, exist_ok=True)
        self.command = [sys.executable, "-m", "foldwise", "run"]
        self.environment = {**os.environ, "PYTHONPATH": str(home / "src")}
        self.configure(**config)

    def __truediv__(self, path):
        return self.folder / path

    def configure(self, **keys):
        self.config = merge(self.config, json.loads(json.dumps(keys)))
        path, text = self / "config.yaml", yaml.safe_dump(self.config, sort_keys=False)
        # Another worker may be reading a shared project.
        if not path.exists() or path.read_text() != text:
            path.write_text(text)

    def copy(self, folder):
        """A project with the same results, and their time stamps."""
        shutil.copytree(self.folder, folder, dirs_exist_ok=True, symlinks=True)
        return Project(folder, self.config, self.home)

    def use_own_sources(self, folder):
        """Run from a copy of the checkout, which the test may edit."""
        self.home = copy_checkout(folder)
        self.environment["PYTHONPATH"] = str(self.home / "src")

    def start(self, *arguments, command=None, **options):
        return subprocess.Popen(
            [*(command or self.command), *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, **options},
        )

    def run(self, *arguments, check=True, **options):
        with self.watching() as outcome, self.start(*arguments, **options) as process:
            try:
                outcome.output, _ = process.communicate(timeout=1500)
            finally:
                process.kill()
        outcome.status = process.returncode
        assert outcome.status == 0 or not check, outcome.output
        return outcome

    @contextmanager
    def watching(self):
        """An outcome that, after the block, lists the jobs that started within it."""
        before, outcome = self._logs(), Outcome()
        yield outcome
        outcome.logs = sorted(log for log, time in self._logs().items() if before.get(log) != time)

    @contextmanager
    def trapping(self, moment):
        """Runs that start within the block meet this trap; see trap/sitecustomize.py."""
        usual = self.environment
        path = os.pathsep.join([str(TRAP), usual["PYTHONPATH"]])
        self.environment = usual | {"PYTHONPATH": path, "TRAP": moment}
        yield
        self.environment = usual

    def last_words(self):
        """What a default build prints at its end."""
        verdict = (self / "results/verdict.txt").read_text().strip()
        return f"{verdict}\nReport: {self.folder.resolve()}/results/report.html\n"

    def batches(self):
        return sorted((self / "results/work/batches").rglob("*.fits"))

    def snakemake(self, *arguments, **options):
        """Plain Snakemake, without foldwise's command."""
        command = [sys.executable, "-m", "snakemake", "--snakefile", self.home / "Snakefile"]
        return self.run(*arguments, command=command, **options)

    def plan(self, *arguments):
        output = self.run(*arguments, "--dry-run").output
        rules = re.findall(r"^\s*(?:local)?rule (\w+):", output, re.MULTILINE)
        return Counter(re.sub("^tabulate_.*", "tabulate_errors", rule) for rule in rules)

    def refusal(self, *arguments):
        outcome = self.run(*arguments, check=False)
        assert outcome.status != 0, outcome.output
        assert "Traceback" not in outcome.output and 'File "' not in outcome.output, outcome.output
        return outcome.output

    def contents(self, *folders):
        """The bytes of every file in these folders of results/."""
        paths = (path for name in folders for path in (self / "results" / name).rglob("*"))
        return {str(p.relative_to(self.folder)): p.read_bytes() for p in paths if p.is_file()}

    def _logs(self):
        logs = self / "results/logs"
        return {str(log.relative_to(logs)): log.stat().st_mtime_ns for log in logs.rglob("*.log")}


def module_project(folder):
    """The manual's own workflow, which imports ours as a module. Plain Snakemake runs it."""
    project = Project(folder, config={"seed": 99})  # a config.yaml that the module must not read
    guide = (CHECKOUT / "docs/guide/own-workflow.md").read_text(encoding="utf-8")
    (project / "Snakefile").write_text(re.search(r"```snakemake\n(.*?)```", guide, re.DOTALL)[1])
    project.command = [sys.executable, "-m", "snakemake", "--cores", "2"]
    return project


def install_package(folder, version, code):
    """Lay a distribution out as pip would. Its module has another name, ``imported_as``."""
    for old in folder.glob("some_tool-*.dist-info"):
        shutil.rmtree(old)
    details = f"some_tool-{version}.dist-info"
    files = {
        "imported_as/__init__.py": code,
        f"{details}/METADATA": f"Name: some-tool\nVersion: {version}\n",
    }
    hashes = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in files.items()}
    files[f"{details}/RECORD"] = "".join(f"{name},sha256={hashes[name]},\n" for name in hashes)
    shutil.rmtree(folder / "imported_as", ignore_errors=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def copy_checkout(folder):
    """What a wheel is built from."""
    folder.mkdir(parents=True)
    names = "LICENSE README.md Snakefile config.yaml configs envs profiles pyproject.toml"
    for name in (*names.split(), "results/reference", "scripts", "src", "workflow"):
        if (CHECKOUT / name).is_dir():
            skipped = shutil.ignore_patterns("__pycache__")
            shutil.copytree(CHECKOUT / name, folder / name, ignore=skipped)
        elif (CHECKOUT / name).exists():
            shutil.copy(CHECKOUT / name, folder)
    return folder
