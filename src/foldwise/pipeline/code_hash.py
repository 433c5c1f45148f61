"""A hash of exactly the code that a script can run.

Snakemake tracks scripts by time stamp and their imports not at all. With this hash among a job's
parameters, editing the engine refits, editing a plot only redraws, and a reinstall does nothing.
"""

import ast
import hashlib
import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
_DATA_KINDS = (".css", ".csv", ".html", ".js", ".json", ".md", ".tex", ".txt", ".yaml")


@cache
def code_hash(script: Path) -> str:
    return _hash(sources(script))


@cache
def workflow_hash(home: Path) -> str:
    """A hash of all the code, which is the same in a checkout and in a wheel made from it."""
    folders = (PACKAGE, home / "scripts", home / "workflow")
    return _hash([home / "Snakefile", *(path for folder in folders for path in _code_in(folder))])


def changed_since(script: Path, moment: float) -> bool:
    """Whether any code is newer than the moment: far quicker to tell than its hash."""
    try:
        return any(path.stat().st_mtime > moment for path in (script, *_code_in(PACKAGE)))
    except FileNotFoundError:
        return True


def sources(script: Path) -> set[Path]:
    """The script, the foldwise modules that it reaches, and data files that share their stems."""
    found, waiting = set(), [script]
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            waiting += imported_files(path)
    return found | {data for path in found for data in _data_files(path)}


@cache
def imported_files(path: Path) -> list[Path]:
    names = _imported_names(ast.parse(path.read_bytes()))
    return [file for name in names if (file := _module_file(name))]


def _imported_names(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        for alias in node.names:
            inner = f"{node.module}.{alias.name}"
            yield inner if _module_file(inner) else str(node.module)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _imported_names(child)


@cache
def _module_file(name: str) -> Path | None:
    top, *parts = name.split(".")
    if top != "foldwise":
        return None
    base = PACKAGE.joinpath(*parts)
    return next((f for f in (base / "__init__.py", base.with_suffix(".py")) if f.is_file()), None)


def _data_files(module: Path) -> list[Path]:
    candidates = (module.with_suffix(kind) for kind in _DATA_KINDS)
    return [path for path in candidates if path.is_file()]


def _code_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = set(folders) - {"__pycache__", "bundle"}
        kept = (name for name in names if name.endswith((".py", ".smk", *_DATA_KINDS)))
        yield from (Path(parent, name) for name in kept if not name.startswith("."))


def _hash(paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(sorted(map(_digest, paths)))).hexdigest()[:16]


@cache
def _digest(path: Path) -> bytes:
    # A checkout with Windows line ends holds the same code.
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).digest()
