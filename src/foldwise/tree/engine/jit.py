"""How kernels are compiled, and where the machine code is kept.

numba's own cache looks at one file's time stamp, so it goes stale when a callee changes and is
lost on a reinstall. Ours is keyed on the text of the whole engine instead.
"""

import hashlib
import os
import pickle
import secrets
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import binding
from numba.core import caching, serialize, types
from numba.core.runtime import rtsys
from numba.extending import overload

from foldwise.errors import InputError

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime, arrays are passed with no reference counting. Fast-math stays off:
# it would let the CPU decide ties.
_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "fastmath": False,
    "no_cfunc_wrapper": True,
}


def step(function: Function) -> Function:
    """Compile a function that only other kernels call."""
    return cast(Function, _compiled(function, no_cpython_wrapper=True))


def inline(function: Function) -> Function:
    """Compile a small `step` into its callers."""
    return cast(Function, _compiled(function, no_cpython_wrapper=True, forceinline=True))


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep it on disk."""
    compiled = _compiled(function, nogil=True)
    if cache_folder():
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def by_type(declared: Callable[..., Any]) -> Any:
    """Like `functools.singledispatch`, for kernels: the first argument's class picks the code."""
    chosen: dict[type, Callable[..., Any]] = {}
    options: Any = {**_OPTIONS, "forceinline": True}

    @overload(declared, jit_options=options, strict=False)
    def choose(*arguments: Any) -> Callable[..., Any]:
        return chosen[arguments[0].instance_class]

    def register(*kinds: type) -> Callable[[Function], Function]:
        def add(function: Function) -> Function:
            chosen.update(dict.fromkeys(kinds, function))
            return function

        return add

    vars(declared)["register"] = register
    return declared


def _compiled(function: Callable[..., Any], **options: Any) -> Any:
    compiled: Any = numba.njit(**_OPTIONS, **options)(function)
    if compiled is function:
        raise InputError("The tree engine runs only as compiled code. Unset NUMBA_DISABLE_JIT.")
    # numba would compile one more copy for each constant that a counter starts from.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: resolve([*map(types.unliteral, args)], kws)
    return compiled


@cache
def cache_folder() -> Path | None:
    """The first usable folder for this engine's machine code, if there is one."""
    name = f"engine-{_fingerprint()}"
    for base in _cache_bases():
        with suppress(OSError):
            base.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Cached code is run, so it must not come from another user.
            if hasattr(os, "getuid") and base.stat().st_uid != os.getuid():
                continue
            (base / name).mkdir(exist_ok=True)
            tempfile.TemporaryFile(dir=base / name).close()
            return base / name
    return None


def _cache_bases() -> Iterator[Path]:
    for variable in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME"):
        if os.environ.get(variable):
            yield Path(os.environ[variable]).absolute() / "foldwise"
    with suppress(RuntimeError):
        yield Path.home() / ".cache" / "foldwise"
    with suppress(OSError):
        user = os.getuid() if hasattr(os, "getuid") else "cache"
        yield Path(tempfile.gettempdir()) / f"foldwise-{user}"


def _fingerprint() -> str:
    # Unlike nodes of a cluster get a folder each, so racing writers always write the same code.
    platform = [sys.version, numba.__version__, np.__version__, binding.get_host_cpu_name()]
    with suppress(RuntimeError):
        platform.append(binding.get_host_cpu_features().flatten())
    for setting in ("BOUNDSCHECK", "CPU_NAME", "CPU_FEATURES", "ENABLE_AVX"):
        platform.append(str(getattr(numba.config, setting)))
    digest = hashlib.sha256("\n".join(platform).encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


class _Locator:
    """Tells numba to use `cache_folder`, whose name already vouches for the sources."""

    def get_cache_path(self) -> str:
        return str(cache_folder())

    def ensure_cache_path(self) -> None:
        Path(self.get_cache_path()).mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> int:
        return 0


class _Store(caching.CompileResultCacheImpl):
    def __init__(self, function: Callable[..., Any]) -> None:
        # numba's own choice, which NUMBA_CACHE_LOCATOR_CLASSES steers, may be a folder that other
        # CPUs and other versions of the engine share.
        self._locator, self._filename_base = _Locator(), function.__name__
        self._lineno = function.__code__.co_firstlineno


class _CheckedFiles:
    """A file for each signature and CPU, which starts with a checksum: damaged code would crash."""

    def __init__(self, stem: Path) -> None:
        self.stem = stem

    def load(self, key: Any) -> Any:
        content = self._path(key).read_bytes()
        checksum, data = content[:32], content[32:]
        return pickle.loads(data) if hashlib.sha256(data).digest() == checksum else None

    def save(self, key: Any, compiled: Any) -> None:
        data, path = serialize.dumps(compiled), self._path(key)
        draft = path.with_suffix(f".{secrets.token_hex(8)}")
        try:
            draft.write_bytes(hashlib.sha256(data).digest() + data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def _path(self, key: Any) -> Path:
        """The key starts with the signature, and the CPU and features that the code is for."""
        return Path(f"{self.stem}-{hashlib.sha256(repr(key[:2]).encode()).hexdigest()[:16]}.nbc")


class _Cache(caching.FunctionCache):
    _impl_class = _Store

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file: Any = _CheckedFiles(Path(self.cache_path, function.__name__))

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba would first import all that it can compile, with SciPy's BLAS: most of a short
        # job's time. Finished kernels need only its runtime.
        rtsys.initialize(target_context)
        try:
            return self._load_overload(sig, target_context)
        except OSError:
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        # A full disk costs the next process a compilation; it should not fail this one.
        with suppress(OSError):
            super().save_overload(sig, data)
