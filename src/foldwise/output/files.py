"""Write a file whole or not at all."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from foldwise.errors import InputError

_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2}


def write_whole(path: Path, text: str | Iterable[bytes]) -> None:
    """Save the text as UTF-8. A failure names the file and the cause, and changes nothing."""
    # A name from the system may hold bytes that are not UTF-8.
    parts = [text.encode(errors="backslashreplace")] if isinstance(text, str) else text
    try:
        if (descriptor := _descriptor(path)) is not None:
            # The shell has opened it, perhaps to append.
            with os.fdopen(os.dup(descriptor), "wb") as stream:
                stream.writelines(parts)
        elif path.exists() and not path.is_file():
            with path.open("wb") as device:  # A device or a pipe must not be replaced.
                device.writelines(parts)
        else:
            # A link stays a link: it is the file behind it that is replaced.
            _replace(Path(os.path.realpath(path)), parts)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}.") from None


def _descriptor(path: Path) -> int | None:
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/(\d+)", str(path))
    return int(numbered[1]) if numbered else _STREAMS.get(str(path))


def _replace(path: Path, parts: Iterable[bytes]) -> None:
    # Not from tempfile, whose files ignore the umask and are for their owner alone.
    draft = path.with_name(f".foldwise-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.writelines(parts)
            file.flush()
            # Some file systems report a full disk only now.
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
