import os
import shutil
from importlib.util import find_spec

import pytest
from hypothesis import settings

# The workers keep every core busy, so the idle threads of BLAS would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="run the tests marked slow too")


def pytest_collection_modifyitems(config, items):
    slow = [item for item in items if item.get_closest_marker("slow")]
    if not config.getoption("slow"):
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        programs = [name for name in mark.args if not shutil.which(name)]
        modules = [name for name in mark.kwargs.get("modules", ()) if not find_spec(name)]
        missing = ", ".join(programs + modules)
        if missing:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {missing}")
