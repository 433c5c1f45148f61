import errno
import os
import time
from pathlib import Path

import pytest

from foldwise import InputError
from foldwise.build import lock
from foldwise.build.lock import RUN, Lock, staging_folder
from foldwise.build.seals import Results


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(RUN, "none")
    monkeypatch.setattr(lock, "_PATIENCE_SECONDS", 0)


def leave(holder, seconds_ago):
    Path("results").mkdir(exist_ok=True)
    Path("results/.lock").write_text(f"{holder}\nid\n")
    os.utime("results/.lock", (time.time() - seconds_ago,) * 2)


def test_another_host_counts_until_it_falls_silent():
    leave("process 1 on node7", 5)
    with pytest.raises(InputError, match="process 1 on node7"):
        Lock(Results()).claim()
    leave("process 1 on node7", 100)
    assert Lock(Results()).claim().is_dir()


def test_without_flock_a_build_counts_until_it_lets_go(monkeypatch):
    def unsupported(*_):
        raise OSError(errno.ENOSYS, "no flock")

    monkeypatch.setattr(lock.fcntl, "flock", unsupported)
    (first := Lock(Results())).claim()
    assert Lock(Results()).holder.startswith(f"process {os.getpid()} on ")
    first.release()
    assert not Lock(Results()).holder


def test_a_plan_made_before_another_build_is_not_carried_out():
    planned = Lock(Results())
    leave("", 0)
    with pytest.raises(InputError, match="just ended"):
        planned.claim()


def test_a_new_build_drops_the_jobs_of_an_earlier_one(monkeypatch):
    Path("results/work/partial/old").mkdir(parents=True)
    Lock(Results()).claim()
    monkeypatch.setenv(RUN, "old")
    with pytest.raises(InputError, match="is over"):
        staging_folder(Results())
