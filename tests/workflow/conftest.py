"""Builds of the small config that tests share. A test that changes one takes a copy."""

import fcntl
import os

import pytest

from tests.workflow.project import TABLE1, Project


def build_once(tmp_path_factory, name, *targets):
    """Parallel workers wait for the first one's build."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with (base / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        project = Project(base / name)
        if not (project / "output.txt").exists():
            (project / "output.txt").write_text(project.run(*targets, "--cores", "2").output)
    return project


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Every target. It takes a minute of CPU, so tests that use it are marked slow."""
    return build_once(tmp_path_factory, "built")


@pytest.fixture(scope="session")
def one_table(tmp_path_factory):
    return build_once(tmp_path_factory, "one_table", TABLE1)


@pytest.fixture
def finished(built, tmp_path):
    return built.copy(tmp_path / "finished")


@pytest.fixture
def tabled(one_table, tmp_path):
    return one_table.copy(tmp_path / "tabled")
