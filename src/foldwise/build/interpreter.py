"""How the workflow and its jobs set Python up, before they load the rest of foldwise."""

import atexit
import gc
import marshal
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType

from foldwise.used import digest, is_library


def collect_garbage_rarely() -> None:
    """The libraries load many lasting objects, which need no search, then or at exit."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def ignore_bytecode(
    is_trusted: Callable[[str], bool] = is_library,
    on_read: Callable[[str, bytes], None] | None = None,
) -> None:
    """Run all but libraries from source, since a .pyc misses an edit of equal size and time."""
    from_cache, folder = SourceFileLoader.get_code, Path(".snakemake/foldwise-code").absolute()

    def get_code(loader: SourceFileLoader, module: str) -> CodeType | None:
        if is_trusted(loader.path):
            return from_cache(loader, module)
        source = Path(loader.path).read_bytes()
        if on_read:
            on_read(loader.path, source)
        name = digest([loader.path, sys.version, sys.flags.optimize])
        return _compiled(source, loader.path, folder / name)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


def _compiled(source: bytes, path: str, kept: Path) -> CodeType:
    """Kept code is used only if it is whole, and was compiled from these very bytes."""
    with suppress(OSError):
        content = kept.read_bytes()
        checksum, data = content[:32], content[32:]
        if checksum == sha256(source + data).digest():
            return marshal.loads(data)
    code = compile(source, path, "exec", dont_inherit=True)
    with suppress(OSError):
        kept.parent.mkdir(exist_ok=True)
        data = marshal.dumps(code)
        kept.write_bytes(sha256(source + data).digest() + data)
    return code
