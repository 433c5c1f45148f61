import os
import shutil

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        missing = ", ".join(program for program in mark.args if not shutil.which(program))
        if missing:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {missing}")
