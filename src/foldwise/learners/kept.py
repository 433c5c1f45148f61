"""Fits that are kept, so that none is made twice."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from foldwise.errors import InputError
from foldwise.learners.evaluate import Fit
from foldwise.output.files import write_whole
from foldwise.splits.split import Split, split_key
from foldwise.used import Used, digest, first_change

_FORMAT = 1
_OURS = re.compile(r"[0-9a-f]{16}(-[0-9a-f]{16}\.npz|\.json|\.log)")


class Shelf:
    """One learner's fits to one data set, for as long as this object lives."""

    def __init__(self) -> None:
        self.is_closed = False  # where others make the fits, and one that lacks is an error
        self._fits: dict[str, tuple[np.ndarray, list[str]]] = {}

    def has(self, split: Split) -> bool:
        return split_key(split) in self._fits

    def put(self, fit: Fit) -> None:
        self._fits[split_key(fit.split)] = fit.predicted, list(fit.warnings)

    def serve(
        self,
        splits: Iterable[Split],
        make: Callable[[Iterable[Split]], Iterable[Fit]],
        tick: Callable[[], object] = lambda: None,
    ) -> list[tuple[np.ndarray, list[str]]]:
        """Each split's predictions and warnings. ``make`` fits those that lack, in any order."""
        keys: list[str] = []

        def missing() -> Iterator[Split]:
            for split in splits:
                key = split_key(split)
                is_had = key in keys or self.has(split)
                keys.append(key)
                if is_had:
                    tick()
                else:
                    yield split

        for fit in make(missing()):
            self.put(fit)
            tick()
        return [self._fits[key] for key in keys]


class Folder(Shelf):
    """A shelf on disk. Its folder is named after the data and the learner's settings.

    ``used`` says what else a fit that has just been made rests on, such as files. That record is
    kept as RECORD.json, and the fit as SPLIT-RECORD.npz. It is served only while the record holds.
    """

    def __init__(
        self,
        path: Path,
        used: Callable[[], Used] = dict,
        holds: Callable[[Used], bool] = lambda used: not first_change(used),
    ) -> None:
        super().__init__()
        self.path, self._used, self._holds = path, used, holds
        self.served: dict[str, Used] = {}  # the records of the fits that were read

    def has(self, split: Split) -> bool:
        if super().has(split):
            return True
        for name, used in list(self._records.items()):
            path = self.path / f"{split_key(split)}-{name}.npz"
            # A damaged fit is made again.
            with (
                suppress(OSError, ValueError, KeyError, EOFError, BadZipFile),
                np.load(path) as kept,
            ):
                super().put(Fit(split, kept["predicted"], warnings=kept["warnings"].tolist()))
                self.served[name] = used
                return True
        return False

    def put(self, fit: Fit) -> None:
        used, stream = self._used(), io.BytesIO()
        record = self.path / f"{digest(sorted(used.items()))}.json"
        path = self.path / f"{split_key(fit.split)}-{record.stem}.npz"
        np.savez(stream, predicted=fit.predicted, warnings=np.array(fit.warnings, str))
        self.make_folder()
        if record.stem not in self._records or not record.exists():
            write_whole(record, json.dumps({"format": _FORMAT, "used": used}))
            self._records[record.stem] = used
        write_whole(path, [stream.getvalue()])
        super().put(fit)

    def make_folder(self) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot keep fits in {self.path.parent}: {error.strerror}. Name a folder that is "
                "yours as the cache."
            ) from None

    def clear(self) -> None:
        """Remove all that was kept under this name, also by earlier runs."""
        for path in self.path.glob("*"):
            if _OURS.fullmatch(path.name):
                path.unlink(missing_ok=True)
        self.remove_if_empty()

    def remove_if_empty(self) -> None:
        with suppress(OSError):
            self.path.rmdir()
            self.path.parent.rmdir()

    @cached_property
    def _records(self) -> dict[str, Used]:
        found = {}
        for path in sorted(self.path.glob("*.json")):
            with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
                record = json.loads(path.read_bytes())
                is_whole = path.stem == digest(sorted(record["used"].items()))
                if record["format"] == _FORMAT and is_whole and self._holds(record["used"]):
                    found[path.stem] = record["used"]
        return found
