"""How the workflow and its jobs set Python up, before they load the rest of foldwise."""

import atexit
import gc
import hashlib
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType

from foldwise.used import is_library


def collect_garbage_rarely() -> None:
    """The libraries load many lasting objects, which need no search, then or at exit."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def ignore_bytecode(
    is_trusted: Callable[[str], bool] = is_library,
    on_read: Callable[[str, str, str], None] | None = None,
) -> None:
    """Run all but libraries from source, since a .pyc misses an edit of equal size and time."""
    from_cache = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        if is_trusted(loader.path):
            return from_cache(loader, name)
        source = Path(loader.path).read_bytes()
        if on_read:
            on_read(loader.path, "loaded", hashlib.sha256(source).hexdigest())
        return compile(source, loader.path, "exec", dont_inherit=True)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
