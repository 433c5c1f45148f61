"""The files that a learner names, since nothing shows what another program reads."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from pathlib import Path

from foldwise.learners.command import Command

_SCRIPTS = (".r", ".py", ".sh", ".bash", ".jl", ".m", ".do", ".sas", ".js", ".pl", ".rb", ".stan")
_NAME = re.compile(r"""(?=(["'])([^"'\n]+)\1)|(?<![\w./~-])([\w./~-]+)""")
_IMPORT = re.compile(r"(?m)^\s*(?:from\s+([\w.]+)\s+)?import\s+(\([^)]*|[\w., ]+)")
# These belong to a machine, and a cluster's nodes may differ in them.
_OF_THE_SYSTEM = ("/usr/", "/bin/", "/dev/", "/etc/", "/proc/", "/sys/")


def is_script(name: str) -> bool:
    if Path(name).suffix.lower() in _SCRIPTS:
        return True
    with Path(name).open("rb") as file:
        return file.read(2) == b"#!"


def read_script(name: str) -> str:
    return Path(name).read_text("utf-8", errors="replace")


def files_of(command: Command) -> dict[str, bool]:
    """Its files and folders as `used.state` takes them, and whether each is surely an input."""
    given = list(map(os.path.normpath, _arguments(command)))
    found = named_files(_names_of(command))
    files = {f"file:{name}": name in given or is_script(name) for name in found}
    return files | {f"contents:{name}": False for name in given if _is_own_folder(name)}


def possible_files_of(command: Command) -> list[str]:
    """The names in it and in its scripts that would be its files, if they had any content."""
    names = (name for name, has_content in _follow(_names_of(command)).items() if not has_content)
    no_folders = filterfalse(os.path.isdir, names)
    return [name for name in no_folders if not name.startswith(_OF_THE_SYSTEM)]


def _arguments(command: Command) -> list[str]:
    return [part for word in command.words[1:] for part in (word, word.partition("=")[2]) if part]


def _names_of(command: Command) -> list[str]:
    names = [shutil.which(command.words[0]) or "", *_arguments(command)]
    for word in command.words[1:]:  # One may be a module, or a line of code.
        names += [*_modules(word), *_names_in(word)]
    return names


def _is_own_folder(name: str) -> bool:
    """One that holds the working folder, or everyone's scratch files, changes all the time."""
    if not os.path.isdir(name):  # noqa: PTH112
        return False
    shared = (Path.cwd(), Path(tempfile.gettempdir()).resolve())
    return not any(folder.is_relative_to(Path(name).resolve()) for folder in shared)


def named_files(names: Iterable[str]) -> list[str]:
    """Those that are files, and those which a script among them names, at any depth."""
    return sorted(name for name, has_content in _follow(names).items() if has_content)


def _follow(names: Iterable[str]) -> dict[str, bool]:
    """These names and those in the scripts among them, and whether each is a file with content."""
    found: dict[str, bool] = {}
    left = _joined(set(names))
    while left:
        name = os.path.normpath(os.path.expanduser(left.pop()))  # noqa: PTH111
        if name in found:
            continue
        found[name] = _has_content(name)
        if found[name] and is_script(name):
            inside = set(_names_in(read_script(name)))
            left += _joined(inside | {str(Path(name).parent / each) for each in inside})
    return found


def _joined(names: set[str]) -> list[str]:
    """Code may name a folder and a file in it apart, as in ``join("conf", "model.json")``."""
    folders = filter(_is_own_folder, names)
    return [*names, *(f"{folder}/{name}" for folder in folders for name in names)]


def _has_content(name: str) -> bool:
    """An empty file is most often one that is about to be written."""
    if not os.path.isfile(name) or not os.access(name, os.R_OK):  # noqa: PTH113
        return False
    path = Path(name).resolve()
    is_systems = str(path).startswith(_OF_THE_SYSTEM) and not path.is_relative_to(Path.cwd())
    return path.stat().st_size > 0 and not is_systems


def _names_in(code: str) -> Iterator[str]:
    for _, quoted, bare in _NAME.findall(code):
        yield quoted or bare
    for package, imported in _IMPORT.findall(code):
        for name in re.findall(r"[\w.]+", imported):
            yield from (*_modules(name), *_modules(package), *_modules(f"{package}.{name}"))


def _modules(dotted: str) -> list[str]:
    path = dotted.lstrip(".").replace(".", "/")
    return [f"{path}.py", f"{path}/__init__.py", f"{path}/__main__.py"] if path else []
