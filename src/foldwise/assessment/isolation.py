"""Keep a call from changing the caller's process."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

_LOCK = threading.RLock()


@contextmanager
def isolated() -> Iterator[None]:
    """Warning filters and BLAS's threads belong to the whole process, so calls take turns."""
    with _LOCK, warnings.catch_warnings():
        yield
