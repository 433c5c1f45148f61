import os
import stat
import subprocess
import sys
import sysconfig

import pytest

from tests.workflow.project import CHECKOUT, TABLE1, Project, copy_checkout, module_project


def call(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def install(sources, prefix):
    """Build a wheel and install it alone, borrowing this environment's other packages."""
    call(sys.executable, "-m", "venv", "--without-pip", prefix)
    pip = sys.executable, "-m", "pip", "--python", prefix / "bin/python"
    call(*pip, "install", "--no-deps", sources)
    (packages,) = prefix.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return packages / "foldwise"


@pytest.mark.slow
def test_a_read_only_wheel_in_a_path_with_spaces_builds_the_same_bytes(built, tmp_path):
    prefix, sources = tmp_path / "my tools", copy_checkout(tmp_path / "sources")
    package = install(sources, prefix)
    sources.rename(tmp_path / "gone")
    for path in package.rglob("*"):
        path.chmod(stat.S_IMODE(path.stat().st_mode) & ~0o222)
    installed = {path: path.stat().st_mtime_ns for path in package.rglob("*")}

    project = Project(tmp_path / "my study's $HOME")
    project.command = [prefix / "bin/foldwise", "run"]
    project.environment = {**os.environ, "PATH": os.defpath, "PYTHONPATH": ""}
    project.run("--cores", "1")

    def results(project):
        varying = ("results/logs/", "results/.lock", "results/work/why/", "results/benchmarks/")
        return {k: v for k, v in project.contents("").items() if not k.startswith(varying)}

    mine, theirs = results(project), results(built)
    assert [name for name in mine | theirs if mine.get(name) != theirs.get(name)] == []
    own = module_project(tmp_path / "own workflow")
    own.environment, own.command[0] = project.environment, prefix / "bin/python"
    own.run()
    assert (own / "slopes.txt").read_text() == (own / TABLE1).read_text().splitlines()[1] + "\n"
    assert {path: path.stat().st_mtime_ns for path in package.rglob("*")} == installed
    for name in ("configs", "envs", "profiles", "results/reference"):
        shipped = {path.relative_to(CHECKOUT) for path in (CHECKOUT / name).rglob("*.*")}
        assert all((package / "bundle" / path).is_file() for path in shipped)
