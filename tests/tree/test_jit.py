"""The cache of compiled kernels, tried on a copy of the engine and its smallest kernel."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import foldwise

PROBE = """
import numba, numpy as np
from foldwise.tree.engine.jit import cache_folder
from foldwise.tree.engine.presort import pack
kind = pack(np.zeros(2), np.arange(2), np.zeros(2, np.uint32), np.empty(2, np.int64))
print(kind, len(pack.stats.cache_hits), cache_folder(), repr(numba.config.CACHE_DIR), sep="|")
"""


@pytest.fixture
def start(tmp_path):
    shutil.copytree(Path(foldwise.__file__).parent, tmp_path / "foldwise")

    def start(**variables):
        environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache"), **variables}
        environment.pop("NUMBA_CACHE_DIR", None)
        command = [sys.executable, "-c", PROBE]
        return subprocess.Popen(
            command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True
        )

    return start


def answer(process):
    output, _ = process.communicate()
    assert process.returncode == 0
    return output.strip().split("|")


def test_the_cache_follows_the_text_of_every_source(start, tmp_path):
    racing = [answer(process) for process in (start(), start())]
    assert [kind for kind, *_ in racing] == ["1", "1"]
    engine = tmp_path / "foldwise/tree/engine"
    (engine / "presort.py").touch()
    kind, loaded, folder, numbas_own = answer(start())
    assert (kind, loaded, numbas_own) == ("1", "1", "''")
    assert not list(engine.rglob("*.nbi"))

    for damaged in Path(folder).iterdir():
        content = damaged.read_bytes()
        damaged.write_bytes(content[:400] + bytes(512) + content[912:])
    assert [answer(start())[:2] for _ in range(2)] == [["1", "0"], ["1", "1"]]

    layout = engine / "layout.py"
    layout.write_text(layout.read_text().replace("= 0, 1, 2", "= 0, 7, 2"))
    assert answer(start())[:2] == ["7", "0"]


@pytest.mark.parametrize("other_cpu", [{"NUMBA_ENABLE_AVX": "0"}, {"NUMBA_CPU_NAME": "generic"}])
def test_no_cpu_gets_the_code_of_another_wherever_numba_would_keep_it(start, tmp_path, other_cpu):
    shared = {"NUMBA_CACHE_LOCATOR_CLASSES": "InTreeCacheLocator", "NUMBA_ENABLE_AVX": "1"}
    loaded = [answer(start(**shared | more))[1] for more in ({}, other_cpu, other_cpu)]
    assert loaded == ["0", "0", "1"]
    assert not list((tmp_path / "foldwise").rglob("*.nbc"))


def test_without_a_usable_home_the_cache_is_temporary(start, tmp_path):
    blocked = tmp_path / "a file"
    blocked.touch()
    process = start(XDG_CACHE_HOME=str(blocked), HOME=str(blocked), TMPDIR=str(tmp_path))
    folder = Path(answer(process)[2])
    assert folder.parents[1] == tmp_path
    assert list(folder.glob("*.nbc"))


FIT = """
import numpy as np, foldwise
rng = np.random.default_rng(0)
x = rng.random((3000, 9))
y = np.where(rng.random(3000) < 0.1, rng.integers(3, size=3000), (3 * x[:, 0]).astype(int))
for table in (x, x[:, :3]):  # The wide one is grown by frames.
    print(foldwise.CVTreeClassifier().fit(table, y).prune(0).to_json())
"""


@pytest.mark.slow
def test_a_cpu_with_no_vector_instructions_grows_the_same_tree():
    plain, own = (
        subprocess.check_output([sys.executable, "-c", FIT], env=os.environ | variables)
        for variables in ({"NUMBA_CPU_NAME": "generic"}, {})
    )
    assert plain == own
