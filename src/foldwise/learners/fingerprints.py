"""Digests of data and of a learner in memory, which another process works out alike."""

import dis
import hashlib
import importlib
import importlib.util
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.home import PACKAGE
from foldwise.used import digest, is_library

_PLAIN = (type(None), bool, int, float, complex, str, bytes, PurePath, np.generic, type(pd.NA))
_OF_MODELS = ("predict", "partial_fit", "forward")
# It marks what a user's code may change as it runs: a global, or a variable of a class.
VARIABLE = "$"


def of_data(data: Dataset, is_for_a_command: bool) -> str:
    """Of all that a fit is given. A cell that names a file stands for its size and time too."""
    X = data.cells if is_for_a_command and data.cells is not None else data.X
    units = data.dependence.inside(np.arange(len(data.y))).unit, data.dependence.unit
    given = [X, data.y, data.labels, data.weights, data.dependence.in_time, *units]
    return digest(
        [
            Fingerprint([*given, data.dependence.counts(), data.source.get("target")]).parts,
            _files_in(X),
        ]
    )


def _files_in(X: Any) -> list[Any]:
    is_listed = isinstance(X, list | pd.Series | np.ndarray) and np.ndim(X[:1]) in (1, 2)
    table = pd.DataFrame(X) if is_listed and getattr(X, "dtype", None) != np.float64 else X
    found = []
    for _, column in table.items() if isinstance(table, pd.DataFrame) else ():
        cells = column.dropna() if column.dtype.kind == "O" else column[:0]
        if any(map(_is_a_file, cells.iloc[:10])):
            for cell in filter(_is_a_file, cells):
                status = os.stat(cell)  # noqa: PTH116
                found.append((status.st_size, status.st_mtime_ns))
    return found


def _is_a_file(cell: Any) -> bool:
    return isinstance(cell, str | PurePath) and os.path.isfile(cell)  # noqa: PTH113


class Fingerprint:
    """``parts`` has a digest of everything that an object leads to, by the way there.

    A user's own code counts as it is in memory, with the variables that it uses. A library's
    counts by its name, and ``libraries`` lists those. ``texts`` may name files, and ``models``
    has the way to each object that may have learned something.
    """

    def __init__(self, item: Any) -> None:
        self.parts: dict[str, str] = {}
        self.libraries: set[str] = set()
        self.texts: set[str] = set()
        self.models: list[str] = []
        # Each stays alive, so that its id is not used again.
        self._seen: dict[int, tuple[str, Any]] = {}
        left = [("", item)]
        while left:
            way, item = left.pop()
            way = way if len(way) < 200 else VARIABLE * (VARIABLE in way) + digest(way)
            content, inside = self._open(way, item)
            self.parts[way] = digest(content)
            left += [(f"{way}/{name}", each) for name, each in inside.items()]

    def _open(self, way: str, item: Any) -> tuple[Any, dict[Any, Any]]:
        """What describes the item itself, and the items inside it."""
        if isinstance(item, _PLAIN):
            self.texts |= {str(item)} if isinstance(item, str | PurePath) else set()
            return item, {}
        if isinstance(item, ModuleType | type | FunctionType) and self._is_of_a_library(item):
            name = getattr(item, "__qualname__", item.__name__)
            # A decorator of a library may wrap a user's function.
            may_wrap = "<locals>" in name or hasattr(item, "__wrapped__")
            return name, _closure(item) if may_wrap else {}
        if not isinstance(item, tuple | frozenset):  # Whether two of these are one is chance.
            if id(item) in self._seen:
                return self._seen[id(item)][0], {}
            self._seen[id(item)] = way, item
        if any(hasattr(type(item), method) for method in _OF_MODELS):
            self.models.append(way)
        if type(item) in (set, frozenset):
            item = sorted(item, key=repr)
        if type(item) is dict:
            keys = list(item)
            return None, {"keys": keys} | {
                repr(key) if isinstance(key, _PLAIN) else at: item[key]
                for at, key in enumerate(keys)
            }
        if type(item) in (list, tuple):
            if all(isinstance(each, _PLAIN) for each in item):
                self.texts |= {str(each) for each in item[:100] if isinstance(each, str | PurePath)}
                return item, {}
            return len(item), dict(enumerate(item))
        return _of_table(item) or self._of_code(item) or _of_object(item)

    def _of_code(self, item: Any) -> tuple[Any, dict[Any, Any]] | None:
        if isinstance(item, CodeType):
            content = item.co_code, item.co_names, item.co_varnames, item.co_exceptiontable
            return content, dict(enumerate(item.co_consts))
        if isinstance(item, FunctionType):
            steps = list(_instructions(item.__code__))
            names = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
            used = {
                name: item.__globals__[name] for name in sorted(names & item.__globals__.keys())
            }
            used |= {f"import {name}": module for name, module in self._imports(item, steps)}
            used |= {"defaults of": [item.__defaults__, item.__kwdefaults__], **vars(item)}
            return None, {"code": item.__code__} | _variables(used) | _closure(item)
        if isinstance(item, ModuleType | type):
            kept = {
                name: each
                for name, each in vars(item).items()
                if not name.startswith(("__", "_abc_")) or isinstance(each, FunctionType)
            }
            return item.__name__, {"bases": getattr(item, "__bases__", ())} | _variables(kept)
        if isinstance(item, MethodType):
            return None, {"function": item.__func__, "of": item.__self__}
        if isinstance(item, property):
            return None, {"get": item.fget, "set": item.fset}
        is_a_wrapper = hasattr(type(item), "__get__") or callable(item)
        if is_a_wrapper and self._is_of_a_library(type(item)):
            for name in ("__wrapped__", "func"):  # As a static method or a cached one has it.
                if inner := getattr(item, name, None):
                    extras = [getattr(item, key, None) for key in ("args", "keywords")]
                    return type(item).__name__, {name: inner, "with": extras}
        return None

    def _imports(self, function: FunctionType, steps: list[Any]) -> Iterator[tuple[str, Any]]:
        """The user's own modules that it imports only when it runs. A library is only listed."""
        module, package = "", function.__globals__.get("__package__")
        for step in steps:
            if step.opname not in ("IMPORT_NAME", "IMPORT_FROM"):
                continue
            module = step.argval if step.opname == "IMPORT_NAME" else module
            name = module if step.opname == "IMPORT_NAME" else f"{module}.{step.argval}".lstrip(".")
            for full in (name, f"{package}.{name}") if package else (name,):
                with suppress(Exception):  # The fit will report an import that fails.
                    spec = importlib.util.find_spec(top := full.partition(".")[0])
                    if spec and not _is_installed(spec.origin):
                        yield full, importlib.import_module(full)
                    elif spec:
                        self.libraries.add(top)

    def _is_of_a_library(self, item: Any) -> bool:
        name = item.__name__ if isinstance(item, ModuleType) else item.__module__ or ""
        file: str | None
        if isinstance(item, FunctionType):
            file = item.__code__.co_filename
            is_installed = file.startswith("<frozen") or _is_installed(file)
        elif (module := sys.modules.get(name)) is None or name == "__main__":
            return False
        else:
            file = getattr(module, "__file__", None)
            is_installed = (
                name.partition(".")[0] in sys.stdlib_module_names
                if not file
                else _is_installed(file)
            )
        if is_installed:
            self.libraries.add(name.partition(".")[0])
        return is_installed


def _is_installed(file: str | None) -> bool:
    if file in ("built-in", "frozen"):
        return True
    return bool(file and (is_library(file) or file.startswith(f"{PACKAGE}{os.sep}")))


def _of_table(item: Any) -> tuple[Any, dict[Any, Any]] | None:
    """By their values, since a pickle also shows how they lie in memory."""
    if hasattr(type(item), "detach"):
        item = np.asarray(item.detach().cpu().double())
    if isinstance(item, pd.DataFrame):
        columns = [column for _, column in item.items()]
        return None, dict(enumerate([list(map(str, item.columns)), item.index, *columns]))
    if isinstance(item, pd.Series | pd.Index):
        levels = item.dtype.categories if isinstance(item.dtype, pd.CategoricalDtype) else None
        inside = {"values": item.to_numpy(), "levels": levels}
        return getattr(item.dtype, "ordered", None), inside
    if not isinstance(item, np.ndarray) or isinstance(item, np.ma.MaskedArray):
        return None
    if item.dtype.hasobject:
        return item.shape, {"cells": item.ravel().tolist()}
    return (item.dtype, item.shape, hashlib.sha256(item.tobytes()).hexdigest()), {}


def _of_object(item: Any) -> tuple[Any, dict[Any, Any]]:
    """As pickle would take it apart. What it cannot, such as a lock, counts by its type."""
    try:
        pieces = item.__reduce_ex__(4)
    except Exception:
        return None, {"type": type(item), "state": getattr(item, "__dict__", None)}
    if isinstance(pieces, str):
        return pieces, {}
    return None, {at: list(x) if isinstance(x, Iterator) else x for at, x in enumerate(pieces)}


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)


def _closure(function: Any) -> dict[str, Any]:
    found = {}
    for at, cell in enumerate(getattr(function, "__closure__", None) or ()):
        with suppress(ValueError):  # It has no value yet.
            found[function.__code__.co_freevars[at]] = cell.cell_contents
    return _variables(found)


def _variables(named: dict[str, Any]) -> dict[str, Any]:
    return {VARIABLE + name: each for name, each in named.items()}
