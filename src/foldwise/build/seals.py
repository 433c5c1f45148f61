"""A seal for each result: all that made it, and the checksum of its bytes.

A job writes the seal before it puts the file in place. So whatever stops a job, a file is either
described by its seal or seen not to be. Snakemake's own records play no part.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from foldwise.errors import InputError
from foldwise.used import Used

_FORMAT = 1


class Seal(NamedTuple):
    """The seal of an earlier release has none of the fields that may be None."""

    sha256: str | None
    # The batches that it rests on, through any number of steps.
    rests_on: list[str] | None = None
    # A digest of each setting, and the checksum of each result that its job read.
    settings: dict[str, str] | None = None
    inputs: Used | None = None
    used: Used | None = None

    def text(self) -> str:
        return json.dumps({"format": _FORMAT, **self._asdict()})


class Results:
    """The folder of results: ``results``, or that under a module's prefix."""

    def __init__(self, root: str | Path = "results") -> None:
        self.root = Path(root)
        self.work = self.root / "work"
        self.batches, self.seals = self.work / "batches", self.work / "seals"

    def name(self, path: str | Path) -> str:
        return Path(path).relative_to(self.root).as_posix()

    def fits(self, step: str) -> Path:
        """The folder of a data set's fits, from the name of its step."""
        return self.work / "fits" / Path(step).parent.name

    def seal_path(self, path: Path) -> Path:
        return self.seals / f"{self.name(path)}.json"

    def seal(self, path: Path) -> Seal | None:
        try:
            found = json.loads(self.seal_path(path).read_bytes())
            return Seal(*map(found.get, Seal._fields)) if found["format"] == _FORMAT else None
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return None

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            self.work.mkdir(parents=True, exist_ok=True)
            yield
        except OSError as error:
            raise InputError(
                f"Cannot write {error.filename or self.root} in {Path.cwd()}: {error.strerror}. "
                "Work in a folder that is yours and has free space."
            ) from None
