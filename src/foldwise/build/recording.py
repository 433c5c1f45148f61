"""Watch what a job and the Pythons that it starts import and read, at the moment that they do."""

import hashlib
import json
import os
import re
import sys
import tempfile
import time
from collections.abc import Iterable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from foldwise.build.used import Used, first_change, is_library, portable, search_path, state
from foldwise.errors import InputError
from foldwise.home import PACKAGE

# The environment variable by which children/sitecustomize.py joins the recording.
_RECORDING = "FOLDWISE_RECORDING"
# These describe the machine, or are Python's and Snakemake's own scratch.
_NO_DATA = re.compile(r"^/(dev(?!/shm/)|etc|proc|sys)/|/(__pycache__|\.snakemake)(/|$)")
# What these read is recorded as imports, or not at all.
_MACHINERY = ("importlib._bootstrap", "importlib.metadata", "importlib_metadata", "foldwise.build")
# The audit events that name a file which is about to be read.
_READING = {"open", "os.listdir", "os.scandir", "sqlite3.connect", "ctypes.dlopen"}
# They load before the recording starts or run the job, and decide no result.
_UNRECORDED = re.compile(r"foldwise$|snakemake|(site|user)customize$|_start$|__m|_sysconfig")


def ignore_bytecode(on_read: Any = None) -> None:
    """Run all but libraries from source, since a .pyc misses an edit of equal size and time."""
    from_cache = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        if is_library(loader.path):
            return from_cache(loader, name)
        source = Path(loader.path).read_bytes()
        if on_read:
            on_read(loader.path, hashlib.sha256(source).hexdigest())
        return compile(source, loader.path, "exec", dont_inherit=True)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


class Recording:
    """All processes of a job append to one log. The job's own makes it, and reads it at the end."""

    def __init__(self, log: str = "", folder: str = "", own: Iterable[str] = ()) -> None:
        self._log, self._folder = log or tempfile.mkstemp(".log")[1], folder or str(Path.cwd())
        self._file, self._own = os.open(self._log, os.O_WRONLY | os.O_APPEND), set(own)
        self._seen: set[tuple[str, str]] = set()
        self._started = time.time_ns()
        self._note("import:python")
        # A child's own script is the worker's plumbing, or a file that the job named to it.
        for name, module in list(sys.modules.items()) if not log else ():
            self.find_spec(name)
            if name.startswith(("foldwise", "_start", "__main__")) and hasattr(module, "__file__"):
                self._note_file(os.path.realpath(module.__file__ or ""))
        ignore_bytecode(self._note_file)
        sys.meta_path.insert(0, self)
        sys.addaudithook(self._hear)

    def declare(self, own_code: Iterable[str], own_data: Iterable[str]) -> None:
        """Add a user's packages, whose reading counts, and files that code in C may read unseen."""
        self._own |= {name.partition(".")[0] for name in own_code}
        for name in own_data:
            path = Path(name).expanduser()
            for file in (path, *path.rglob("*")):
                self._note(f"file:{Path(name, file.relative_to(path))}", path=file)
        paths = [str(Path(__file__).with_name("children")), os.environ.get("PYTHONPATH", "")]
        os.environ["FOLDWISE_SEARCH_PATH"] = ascii(search_path())
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        os.environ[_RECORDING] = json.dumps([sys.prefix, self._log, self._folder, [*self._own]])

    def finish(self, inherited: Iterable[Used]) -> Used:
        """What the job used, with what its batches did. None of it may have changed since.

        What the job wrote does not count: a file and its folder, a database, or a scratch file.
        """
        entries = [json.loads(line) for line in Path(self._log).read_text().splitlines()]
        written = {key for how, key, *_ in entries if how == "wrote"}
        used: Used = {}
        edited = []
        for how, key, found, path, time_then in entries:
            time_now = _changed_at(path) if time_then else 0
            is_scratch = time_then > self._started and not time_now
            # The time shows an edit that was undone.
            differs = used.get(key, found) != found or time_now != time_then
            if key in written or is_scratch or (how == "sqlite3.connect" and state(key) != found):
                continue
            used[key] = found
            if differs:
                edited.append(path or key.partition(":")[2])
        every = [used, *inherited]
        if name := next(filter(None, [*edited, *map(first_change, every)]), ""):
            raise InputError(f"{name} was edited during the run. Run it again.")
        return {key: found for each in every for key, found in sorted(each.items())}

    def close(self) -> None:
        Path(self._log).unlink(missing_ok=True)

    def find_spec(self, name: str, *_: Any) -> None:
        """As the first of Python's finders, it hears of every import, and finds nothing."""
        top = name.partition(".")[0]
        if not (top in sys.stdlib_module_names or _UNRECORDED.match(top)):
            self._note(f"import:{top}")

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        opens_to_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if opens_to_write or event in ("os.rename", "os.mkdir"):
            path = _absolute(arguments[1 if event == "os.rename" else 0])
            if path and not (event == "os.mkdir" and Path(path).exists()):
                for changed in (path, Path(path).parent):
                    self._note_file(changed, "written", "wrote")
        elif event == "import" and arguments[1]:  # a compiled module
            self._note_file(arguments[1])
        elif event in _READING or event == "subprocess.Popen":
            named = arguments[:1] if event in _READING else arguments[1][1:]
            for path in filter(None, map(_absolute, named)):
                if self._counts(path) and (event in _READING or Path(path).is_file()):
                    self._note_file(path, how=event)

    def _counts(self, path: str) -> bool:
        """Whether it is a template of ours, or a user's code is reading it and not importing."""
        if _NO_DATA.search(path):
            return False
        frame: FrameType | None = sys._getframe(2)
        while frame:
            file, module = frame.f_code.co_filename, frame.f_globals.get("__name__") or ""
            if module.startswith(_MACHINERY):
                return False
            if module.startswith("foldwise.") or "/.snakemake/scripts/" in file:
                return Path(path).is_relative_to(PACKAGE)
            if module.partition(".")[0] in self._own or not (file[0] == "<" or is_library(file)):
                return True
            frame = frame.f_back
        return False

    def _note_file(self, named: Any, found: str = "", how: str = "") -> None:
        """``found`` is the checksum of the very bytes that were read, where those are at hand."""
        if (path := _absolute(named)) and not is_library(path):
            name = portable(path, self._folder)
            # Code may find an outside file by its own path, or from the project's, which may move.
            for each in (name, os.path.relpath(path, self._folder)) if name == path else (name,):
                self._note(f"file:{each}", found, None if found else Path(path), how)

    def _note(self, key: str, found: str = "", path: Path | None = None, how: str = "") -> None:
        if (how, key) not in self._seen:
            self._seen.add((how, key))
            changed_at = _changed_at(path) if path and path.is_file() else 0
            now = found or state(f"file:{path}" if path else key)
            entry = [how, key, now, str(path or ""), changed_at]
            os.write(self._file, f"{json.dumps(entry)}\n".encode())


def _absolute(named: Any) -> str:
    is_path = isinstance(named, str | bytes | os.PathLike)
    return os.path.abspath(os.fsdecode(named)) if is_path else ""  # noqa: PTH100


def _changed_at(path: str | Path) -> int:
    return Path(path).stat().st_ctime_ns if Path(path).exists() else 0
