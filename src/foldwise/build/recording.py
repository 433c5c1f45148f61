"""Watch what a job and the Pythons that it starts import and read, at the moment that they do."""

import json
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from types import FrameType
from typing import Any

from foldwise.build.interpreter import ignore_bytecode
from foldwise.build.sightings import Sighting, conclude
from foldwise.home import PACKAGE
from foldwise.used import Used, changed_at, is_library, portable, search_path, state

# These describe the machine, or are Python's and Snakemake's own scratch.
_NO_DATA = re.compile(
    r"^/(dev(?!/shm/)|etc|proc|sys|(usr/)?s?bin)/|/(__pycache__|\.snakemake)(/|$)"
)
# What these modules read is recorded as imports, or not at all.
_MACHINERY = re.compile(r"importlib\._bootstrap$|importlib[._]metadata|foldwise\.(build|used)")
# These load before the recording starts or run the job, and decide no result.
_UNRECORDED = re.compile(r"foldwise$|snakemake|(site|user)customize$|__m|_sysconfig")
# Compiled libraries open files unheard, so a user's code is searched for the names of these:
# what it gives to a reader, and the formats that such libraries read.
_NAMED_DATA = re.compile(
    r"""(?:read|load|scan)\w*\(\s*r?["']([^"'\n]+)"""
    r"""|["']([^"'\n]+\.(?:arrow|duckdb|feather|h5|hdf5|nc|orc|parquet))["']"""
)
# A file's time comes from a coarser clock than ours.
_TICK_NS = 10**7


class Recording:
    """All processes of a job append to one log. The job's own makes it, and reads it at the end."""

    def __init__(self, log: str = "", folder: str = "", results: str = "", *packages: str) -> None:
        self._log, self._folder = log or tempfile.mkstemp(".log")[1], folder or str(Path.cwd())
        self._file = os.open(self._log, os.O_WRONLY | os.O_APPEND)
        self._read_up_to, self._so_far = 0, (0.0, Used())
        self._results, self._seen = results, set[tuple[str, str]]()
        self._packages = set(packages)  # a user's, which count file by file even if installed
        # When the job began, and when a user's code last started a program.
        self._started, self._launched = time.time_ns() - _TICK_NS, 0
        self._note("import:python")
        # A child's own script is the worker's plumbing, or a file that the job named to it.
        if not log:
            self._note_loaded_modules()
        ignore_bytecode(self._is_library, self._note_source)
        sys.meta_path.insert(0, self)
        sys.addaudithook(self._hear)
        # These raise no audit event.
        for owner, name in (os.path, "exists"), (os.path, "isfile"), (os, "readlink"):
            setattr(owner, name, self._watched(getattr(owner, name)))
        for name in ("exists", "is_file"):
            setattr(Path, name, self._watched(getattr(Path, name)))

    def declare(self, results: Path, own_code: Iterable[str], own_data: Iterable[str]) -> None:
        """Add a user's packages, and files that may be read unseen."""
        self._results = os.path.abspath(results)
        self._packages |= {name.partition(".")[0] for name in own_code} - {"sklearn"}
        for name in own_data:
            path = Path(os.path.expanduser(name))
            for file in (path, *path.rglob("*")):
                inside = Path(os.path.abspath(file))
                if file == path or not (_NO_DATA.search(str(inside)) or self._is_result(inside)):
                    kind = "folder" if file.is_dir() else "file"
                    self._note(f"{kind}:{Path(name, file.relative_to(path))}", "declared", inside)
        # children/sitecustomize.py reads these.
        paths = [str(Path(__file__).with_name("children")), os.environ.get("PYTHONPATH", "")]
        arguments = [sys.prefix, self._log, self._folder, self._results, *self._packages]
        os.environ["FOLDWISE_SEARCH_PATH"] = ascii(search_path())
        os.environ["FOLDWISE_RECORDING"] = json.dumps(arguments)
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))

    def finish(self, inherited: Iterable[Used]) -> Used:
        lines = Path(self._log).read_text().splitlines()
        return conclude([Sighting(*json.loads(line)) for line in lines], self._started, inherited)

    def so_far(self) -> Used:
        """What the job has used up to now. Quick fits in a row share one answer."""
        with open(self._log, "rb") as log:
            log.seek(self._read_up_to)
            is_new = any(not line.startswith(b'["wrote"') for line in log)
            self._read_up_to = log.tell()
        if is_new or time.monotonic() > self._so_far[0] + 1:
            self._so_far = time.monotonic(), self.finish(())
        return self._so_far[1]

    def close(self) -> None:
        Path(self._log).unlink(missing_ok=True)

    def find_spec(self, name: str, *_: Any) -> None:
        """As the first of Python's finders, it hears of every import, and finds nothing."""
        top = name.partition(".")[0]
        if not (top in sys.stdlib_module_names or _UNRECORDED.match(top)):
            self._note(f"import:{top}")

    def _note_loaded_modules(self) -> None:
        for name, module in list(sys.modules.items()):
            if name.startswith(("foldwise", "_start", "__main__")) and hasattr(module, "__file__"):
                self._note_path(os.path.realpath(module.__file__ or ""))
            elif not name.startswith("_"):
                self.find_spec(name)

    def _hear(self, event: str, given: tuple[Any, ...]) -> None:
        if event == "open" and given[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            self._note_path(given[0], "wrote")
        elif event == "os.rename":
            self._note_path(given[1], "wrote")
        elif event == "foldwise.names":  # what a command names, and whether it is surely an input
            kind, _, name = given[0].partition(":")
            if kind == "file":
                self._note_path(name, "loaded" if given[1] else "may write")
            elif not self._is_result(whole := Path(_absolute(name))):
                self._note(given[0], "may write", whole)
        elif event == "import" and given[1]:  # a compiled module
            self._note_path(given[1])
        elif event in ("open", "ctypes.dlopen", "sqlite3.connect"):
            may_write = event == "sqlite3.connect" or (event == "open" and given[2] & os.O_RDWR)
            self._read(given[0], "may write" if may_write else "read")
        elif event in ("os.listdir", "os.scandir"):
            self._read(given[0] or ".", "listed")
        elif event in ("subprocess.Popen", "os.system") and self._counts(self._folder):
            command, folder = (given[1], given[2] or "") if len(given) > 1 else (given, "")
            for word in " ".join(map(os.fsdecode, command)).split() + list(command):
                if os.path.isfile(path := os.path.join(os.fsdecode(folder), os.fsdecode(word))):
                    self._read(path, "named")
            self._launched = time.time_ns() - _TICK_NS

    def _watched(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def watched(path: Any, *others: Any, **options: Any) -> Any:
            found = function(path, *others, **options)
            if found is not True:
                self._read(path, "may write" if found is False else "followed")
            return found

        return watched

    def _read(self, named: Any, how: str) -> None:
        if isinstance(named, str | bytes | os.PathLike) and self._counts(path := _absolute(named)):
            if how == "listed" and self._is_result(Path(path)):
                return
            is_first = (
                how == "read" and (how, f"file:{portable(path, self._folder)}") not in self._seen
            )
            is_from_program = is_first and 0 < self._launched < changed_at(path)
            self._note_path(named, "wrote" if is_from_program else how)

    def _counts(self, path: str) -> bool:
        """Whether the path is our template, or is read for a user's code and not by an import."""
        if _NO_DATA.search(path):
            return False
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_name in ("_counts", "_read", "_hear", "watched"):
            frame = frame.f_back
        while frame:
            file, module = frame.f_code.co_filename, frame.f_globals.get("__name__") or ""
            if _MACHINERY.match(module):
                return False
            if module.startswith("foldwise.") or "/.snakemake/scripts/" in file:
                return Path(path).is_relative_to(PACKAGE)
            if not (file.startswith("<") or self._is_library(file)):
                break
            frame = frame.f_back
        return True  # Without a frame of ours, it is a thread or a worker of a user's.

    def _is_library(self, path: str) -> bool:
        if any(f"/{name}/" in path or path.endswith(f"/{name}.py") for name in self._packages):
            return False
        return is_library(path)

    def _is_result(self, path: Path) -> bool:
        return bool(self._results) and path.is_relative_to(self._results)

    def _note_source(self, path: str, source: bytes) -> None:
        self._note_path(path, "loaded", sha256(source).hexdigest())
        if Path(path).is_relative_to(PACKAGE):
            return
        for match in _NAMED_DATA.finditer(source.decode(errors="replace")):
            for folder in ("", os.path.dirname(path)):
                name = os.path.join(folder, os.path.expanduser(match[1] or match[2]))
                if changed_at(name) and not self._is_result(Path(_absolute(name))):
                    self._note_path(name, "may write")

    def _note_path(self, named: Any, how: str = "loaded", found: str | None = None) -> None:
        """``found`` is the checksum of the very bytes that were read, where those are at hand."""
        if isinstance(named, int) or self._is_library(path := _absolute(named)):
            return
        kind = {"listed": "folder", "followed": "link"}.get(how, "file")
        name = portable(path, self._folder)
        self._note(f"{kind}:{name}", how, Path(path), found)
        # Whether the code finds it from the project's folder shows only in a copy of that folder.
        if kind == "file" and os.path.isabs(named) and (name == path or how == "read"):
            other = os.path.relpath(path, self._folder) if name == path else path
            if not name.startswith("<"):
                self._note(f"twin:{other}", how, Path(path), found)

    def _note(
        self, key: str, how: str = "", path: Path | None = None, found: str | None = None
    ) -> None:
        if (how, key) not in self._seen:
            self._seen.add((how, key))
            with suppress(OSError, ValueError):  # What cannot name a file is no file.
                at = changed_at(path) if path and not found else 0
                if not found and how != "wrote":
                    found = state(f"{key.partition(':')[0]}:{path}" if path else key)
                seen = Sighting(how, key, found, str(path), at)
                os.write(self._file, f"{json.dumps(seen)}\n".encode())


def _absolute(named: Any) -> str:
    return os.path.abspath(os.fsdecode(named))
