"""A job's record changes with all that it loaded or read, and with nothing else."""

import json
import os
import py_compile
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from tests.workflow.project import CHECKOUT, install_package

JOB = """
import json, sys
from foldwise.build.recording import Recording
recording = Recording()
recording.declare("results", {own_code}, {own_data})
sys.path.append("")
{code}
try:
    print(json.dumps([value, recording.finish([])]))
finally:
    recording.close()
"""
CHECK = (
    "import json, sys; from foldwise.used import first_change;"
    "print(first_change(json.load(sys.stdin)))"
)


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    for name in ("work", "path", "aside"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("PYTHONPATH", f"{CHECKOUT / 'src'}{os.pathsep}{tmp_path / 'path'}")


def python(code, given=""):
    command = [sys.executable, "-P", "-c", code]
    return subprocess.run(command, input=given, capture_output=True, text=True, timeout=120)


def attempt(code, own_code=(), own_data=()):
    return python(JOB.format(code=code, own_code=own_code, own_data=own_data))


def job(*arguments, **options):
    done = attempt(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def change(used):
    done = python(CHECK, json.dumps(used))
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def write(path, text):
    """Always with one time, so that only the content tells."""
    with open(path, "w") as file:  # noqa: PTH123
        file.write(text)
    os.utime(path, (1e9, 1e9))


BY_PATH = """
from importlib import util
spec = util.spec_from_file_location("any", "../aside/inner.py")
spec.loader.exec_module(module := util.module_from_spec(spec))
value = module.value
"""
IN_A_THREAD = """
import concurrent.futures, pathlib
exec(concurrent.futures.ThreadPoolExecutor().submit(pathlib.Path("inner.txt").read_text).result())
"""
IN_A_WORKER = """
from joblib import Parallel, delayed
(value,) = Parallel(2)([delayed(eval)("__import__('inner').value")])
"""


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("inner.py", "from inner import value"),
        ("../path/inner.py", "from inner import value"),
        (
            "../aside/inner.py",
            "import sys; sys.path.insert(0, '../aside'); from inner import value",
        ),
        ("../path/inner.py", "import importlib; value = importlib.import_module('inner').value"),
        ("../aside/inner.py", BY_PATH),
        ("../path/inner.py", IN_A_WORKER),
        ("../aside/inner.txt", "exec(open('../aside/inner.txt').read())"),
        ("inner.txt", "import numpy; value = int(numpy.loadtxt('inner.txt', usecols=2))"),
        ("inner.txt", "import numpy; value = int(numpy.memmap('inner.txt', 'u1')[-1]) - 48"),
        ("inner.txt", "import pkgutil; exec(pkgutil.get_data('unread', 'inner.txt'))"),
        ("inner.txt", IN_A_THREAD),
        ("inner.txt", "import subprocess as s; exec(s.getoutput('cat inner.txt #' + 'x' * 300))"),
        ("inner.txt", "import subprocess as s; exec(s.check_output(['cat', 'inner.txt']))"),
    ],
)
def test_an_edit_of_equal_size_and_time_is_seen_and_runs(file, code):
    write("mine.py", code)
    write(file, "value = 1")
    write("unread.py", "")
    write("unread.txt", "value = 1")
    if file.endswith(".py"):
        py_compile.compile(file, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    value, used = job("from mine import value")
    write("unread.txt", "value = 2")
    assert (value, change(used)) == (1, "")
    write(file, "value = 2")
    assert "inner." in change(used)
    assert job("from mine import value")[0] == 2


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("noise.parquet", "FILE = 'noise.parquet'; table = pyarrow.parquet.read_table(FILE)"),
        ("noise.csv", "table = pyarrow.csv.read_csv('noise.csv')"),
    ],
)
def test_a_file_that_a_compiled_library_reads_is_seen(file, code):
    save = pd.DataFrame.to_csv if file.endswith(".csv") else pd.DataFrame.to_parquet
    save(pd.DataFrame({"p": [1]}), file)
    write("mine.py", f"import pyarrow.csv, pyarrow.parquet; {code}; value = table['p'][0].as_py()")
    value, used = job("from mine import value")
    assert (value, change(used)) == (1, "")
    save(pd.DataFrame({"p": [2]}), file)
    assert change(used) == file


def test_kept_code_serves_only_its_own_source_and_only_whole():
    Path(".snakemake").mkdir()
    for value in (1, 2):
        write("mine.py", f"value = 'number {value}'")
        assert job("from mine import value")[0] == f"number {value}"
    (kept,) = Path(".snakemake").glob("*/*")
    written = kept.stat().st_mtime_ns
    _, used = job("from mine import value")
    assert kept.stat().st_mtime_ns == written and "file:mine.py" in used
    kept.write_bytes(kept.read_bytes().replace(b"number 2", b"number 3"))
    assert job("from mine import value")[0] == "number 2"


@pytest.mark.parametrize(
    ("code", "new"),
    [
        ("try: from later import value\nexcept ImportError: value = 0", "later.py"),
        ("try: value = open('later.txt').read()\nexcept OSError: value = 0", "later.txt"),
        ("import glob; value = glob.glob('../aside/*.txt')", "../aside/later.txt"),
        ("from inner import value", "../path/inner.py"),
        ("import pathlib; value = pathlib.Path('later.txt').exists()", "later.txt"),
        ("import glob; open('fit.log', 'a'); value = glob.glob('**/*.txt')", "later.txt"),
    ],
)
def test_a_new_file_that_the_job_would_now_find_is_seen(code, new):
    write("mine.py", code)
    write("inner.py", "value = 0")
    _, used = job("from mine import value")
    assert not change(used)
    write(new, "value = 1")
    assert change(used)


@pytest.mark.parametrize(("version", "text"), [("2.0", "value = 1"), ("1.0", "value = 2")])
def test_a_distribution_counts_under_its_import_name(tmp_path, version, text):
    install_package(tmp_path / "path", "1.0", "value = 1")
    _, used = job("from imported_as import value")
    assert not [key for key in used if "imported_as/" in key]
    install_package(tmp_path / "path", "1.0", "value = 1")
    assert not change(used)
    install_package(tmp_path / "path", version, text)
    assert change(used) == "imported_as"


def test_a_named_package_s_own_files_and_declared_folders_count(tmp_path):
    install_package(tmp_path / "path", "1.0", "def read(): return open('weights').read()")
    write("weights", "1")
    write("../aside/unseen.h5", "1")
    code = "import imported_as; value = imported_as.read()"
    _, used = job(code, own_code=["imported_as.read"], own_data=["../aside"])
    for file in ("weights", "../aside/unseen.h5", "../path/imported_as/__init__.py"):
        before = Path(file).read_text()
        write(file, "2")
        assert change(used).endswith(file.removeprefix(".."))
        write(file, before)


def test_a_link_and_a_program_of_the_user_s_count():
    for version in "12":
        write(f"v{version}.sh", f"#!/bin/sh\necho {version}")
        Path(f"v{version}.sh").chmod(0o755)
    (link := Path("latest")).symlink_to("v1.sh")
    write(
        "mine.py", "import os, subprocess; value = subprocess.getoutput(os.path.realpath('latest'))"
    )
    _, used = job("from mine import value")
    link.unlink()
    link.symlink_to("v2.sh")
    assert change(used) == "latest"
    value, used = job("from mine import value")
    write("v2.sh", "#!/bin/sh\necho 3")
    assert (value, change(used)) == ("2", "v2.sh")


def test_a_copy_of_the_project_is_fresh_until_a_file_that_it_reads_changes(tmp_path, monkeypatch):
    write("../path/outside.py", "")
    write("weights", "1")
    write("mine.py", f"import outside; value = open('{tmp_path}/work/weights').read()")
    _, used = job("from mine import value")
    monkeypatch.chdir(shutil.copytree(tmp_path / "work", tmp_path / "aside/copy"))
    assert not change(used)
    write(tmp_path / "work/weights", "2")
    assert change(used).endswith("work/weights")


@pytest.mark.parametrize(
    "steps",
    [
        "edit(2); from inner import value; edit(1)",
        "edit(2); exec(open('inner.py').read()); edit(1)",
        "file = open('inner.py'); edit(2); exec(file.read()); edit(1)",
        "import os; open('inner.py'); os.system(':'); edit(2); exec(open('inner.py').read())",
    ],
)
def test_an_edit_that_is_undone_during_the_job_fails_it(steps):
    write("inner.py", "value = 1")
    # Through C, as unseen as another process would be.
    edit = (
        "import ctypes, time\n"
        "def edit(n): time.sleep(0.02); ctypes.CDLL(None).system(b'echo value = %d >inner.py' % n)"
    )
    write("mine.py", f"{edit}\n{steps}")
    assert "inner.py was edited during the run" in attempt("from mine import value").stderr


def test_a_job_s_own_scratch_files_do_not_count():
    Path("results").mkdir()
    write(
        "mine.py",
        "import os, time; time.sleep(0.02)\n"
        "open('cache', 'w').write('1'); value = open('cache').read()\n"
        "import sqlite3; sqlite3.connect('trials.db').execute('create table t (a)')\n"
        "os.system('echo 2 >answer'); value += open('answer').read(); os.remove('answer')\n"
        "for n in 'ab': os.system(f'echo {n} >kept'); open('kept').read()\n"
        "os.system('mkdir out; touch out/a'); os.listdir('out'); os.system('rm -r out')\n"
        "os.listdir('results'); os.mkdir('results/logs')\n",
    )
    value, used = job("from mine import value")
    write("cache", "other")
    assert (value, change(used)) == ("12\n", "")
