"""The files and imports that a job used, each with a state that any process can work out again."""

import ast
import hashlib
import os
import platform
import re
import stat
import subprocess
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from importlib import machinery, metadata
from pathlib import Path

from foldwise.errors import InputError
from foldwise.home import HOME, PACKAGE

# By ``import:NAME``, or a kind of path and the path. None stands for one that was not found.
Used = dict[str, str | None]
# A twin is another path by which the code may find a file. It counts only where it exists.
# A folder counts by the names in it, and its contents by the size and time of every file below.
PATHS = ("file", "twin", "folder", "contents", "link")

# Paths are recorded from these, so that moving the project or foldwise changes nothing.
_PLACES = {"<foldwise>": f"{PACKAGE}{os.sep}", "<scripts>": f"{HOME / 'scripts'}{os.sep}"}
_STANDARD = sysconfig.get_path("stdlib") + os.sep


def first_change(used: Used, kinds: Collection[str] = (*PATHS, "import")) -> str:
    """The name of a path or an import that is no longer as recorded, if there is one."""
    for key in sorted(used):
        kind, _, name = key.partition(":")
        if kind not in kinds:
            continue
        now = state(key)
        if kind == "twin" and now is None:
            continue
        if now != used[key]:
            return re.sub(r"^<(\w+)>", r"\1", name)
    return ""


def edited(name: str) -> InputError:
    return InputError(
        f"{name} was edited during the run. Run it again. If your own code rewrites it, let each "
        "job write to a temporary folder."
    )


def changed_at(path: str | Path) -> int:
    with suppress(OSError, ValueError):
        return Path(path).stat().st_ctime_ns
    return 0


def checked_kinds(software: str) -> tuple[str, ...]:
    """The kinds of key to check. Jobs in their own environment import other packages."""
    return PATHS if software else (*PATHS, "import")


def state(key: str) -> str | None:
    """What a record would say of this path or import now."""
    kind, _, name = key.partition(":")
    if kind == "import":
        return _origin(name)
    path = _located(name)
    if kind == "link":
        return str(Path(path).readlink()) if os.path.islink(path) else None
    if kind == "contents":
        return _contents(Path(path))
    return "a folder" if kind != "folder" and os.path.isdir(path) else checksum(path)


def _located(name: str) -> str:
    """The path that `portable` recorded under this name."""
    place, _, rest = name.partition(os.sep)
    return _PLACES[place] + rest if place in _PLACES else os.path.expanduser(name)


def portable(path: str, folder: str) -> str:
    """An absolute path as it is recorded for a job that works in this folder."""
    for name, place in sorted(_PLACES.items(), reverse=True):
        if Path(path).is_relative_to(place):
            return f"{name}/{os.path.relpath(path, place)}"
    return os.path.relpath(path, folder) if Path(path).is_relative_to(folder) else path


def checksum(path: str | Path) -> str | None:
    """The checksum of a file's bytes, or of the names in a folder. None if it is unreadable."""
    # Without pathlib, which would take most of the time of a run with nothing to do.
    with suppress(OSError):
        found = os.stat(path)
        if stat.S_ISREG(found.st_mode):
            return _checksum(os.fspath(path), found.st_ino, found.st_ctime_ns)
        if stat.S_ISDIR(found.st_mode):
            names = {entry.name for entry in Path(path).glob("[!.]*")}
            return digest(sorted(names - {"__pycache__"}))
    return None


def _contents(folder: Path) -> str:
    """A digest of its files' sizes and times. To read many images would outlast a fit."""
    found = []
    for path in sorted(folder.rglob("[!.]*")):
        with suppress(OSError):
            if path.is_file() and path.suffix != ".pyc":
                status = path.stat()
                found.append((str(path.relative_to(folder)), status.st_size, status.st_mtime_ns))
    return digest(found)


@cache
def _checksum(path: str, *version: int) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def is_library(path: str) -> bool:
    """Whether Python's version, or that of an installed distribution, vouches for the file."""
    is_standard = path.startswith(_STANDARD) and "-packages" not in path[len(_STANDARD) :]
    return is_standard or bool(_records_of(path))


@cache
def libraries() -> dict[str, list[str]]:
    """For each top folder or file that distributions installed, the text of their RECORD files."""
    found = defaultdict(list)
    for distribution in metadata.distributions(path=search_path()):
        record = "\n" + (distribution.read_text("RECORD") or "")
        for top in set(re.findall(r"\n([^/,\n]+)", record)) - {"..", "__pycache__", "foldwise"}:
            if not top.endswith(".dist-info"):
                found[str(distribution.locate_file(top))].append(record)
    return dict(found)


@cache
def search_path() -> list[str]:
    """Where a new Python would look for a module. Snakemake and users' code alter our own path."""
    if inherited := os.environ.get("FOLDWISE_SEARCH_PATH"):
        return ast.literal_eval(inherited)
    command = [sys.executable, "-P", "-c", "import sys; print(ascii(sys.path))"]
    printed = subprocess.check_output(command, text=True).splitlines()[-1]
    return [*ast.literal_eval(printed), str(Path.cwd())]


@cache
def _origin(module: str) -> str | None:
    if module == "python":
        return platform.python_version()
    spec = machinery.PathFinder.find_spec(module, search_path())
    for finder in sys.meta_path:
        # An editable install may bring a finder of its own.
        if spec is None and "editable" in getattr(finder, "__module__", ""):
            spec = finder.find_spec(module, None)
    if spec is None:
        return None
    paths = [spec.origin] if spec.origin else spec.submodule_search_locations or []
    return " ".join(_version_of(path) or portable(path, search_path()[-1]) for path in paths)


def _version_of(path: str) -> str:
    """A digest of the versions and contents of the distributions that installed the path."""
    lines = [line for record in _records_of(path) for line in record.splitlines()]
    # The other lines describe the installation, and not what was installed.
    versions = [line.partition("/")[0] for line in lines if ".dist-info/METADATA," in line]
    files = [
        line
        for line in lines
        if not (line.startswith("..") or ".dist-info/" in line or ".pyc," in line)
    ]
    return digest([versions, files]) if lines else ""


def _records_of(path: str) -> list[str]:
    while path and path not in libraries():
        path = path.rpartition(os.sep)[0]
    return libraries().get(path, [])
