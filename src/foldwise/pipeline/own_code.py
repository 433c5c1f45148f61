"""Hashes of a user's own Python files, so that editing one rebuilds what it made."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path


@cache
def file_hash(file: str) -> str:
    """Of a problem's file, and of the modules beside it that it imports."""
    return _hash([Path(file)], Path(file).parent)


@cache
def import_hash(path: str) -> str:
    """Of the code in the working folder that an import path reaches. Often there is none."""
    return _hash(_module_files(path, Path()) if "." in path else [], Path())


def _hash(files: Iterable[Path], folder: Path) -> str:
    texts: dict[Path, bytes] = {}
    waiting = list(files)
    while waiting:
        path = waiting.pop()
        if path not in texts and path.is_file():
            texts[path] = path.read_bytes()
            waiting += (
                file for name in _imports(texts[path]) for file in _module_files(name, folder)
            )
    digests = sorted(hashlib.sha256(text).digest() for text in texts.values())
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


def _module_files(name: str, folder: Path) -> list[Path]:
    """A package counts whole, which covers its relative imports."""
    top = name.partition(".")[0]
    return [folder / f"{top}.py", *(folder / top).rglob("*.py")]


def _imports(text: bytes) -> Iterator[str]:
    # A file that does not parse is explained by whatever imports it.
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module
