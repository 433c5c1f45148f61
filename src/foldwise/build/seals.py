"""A seal for each result: the fingerprint of all that made it, and the checksum of its bytes.

A job writes the seal before it puts the file in place. So whatever stops a job, a file is either
described by its seal or seen not to be. Snakemake's own records play no part.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

RESULTS = Path("results")
# A result under this folder has the fingerprint of all that made it in its path.
WORK = RESULTS / "work"
_SEALS = WORK / "seals"
_FORMAT = 1


class Seal(NamedTuple):
    fingerprint: str
    sha256: str | None
    # The working files that it rests on, through any number of steps. Older seals do not say.
    rests_on: list[str] | None

    def text(self) -> str:
        return json.dumps({"format": _FORMAT, **self._asdict()})


def seal_path(result: str | Path) -> Path:
    return _SEALS / f"{Path(result).as_posix().removeprefix(f'{RESULTS}/')}.json"


def read_seal(result: str | Path) -> Seal | None:
    try:
        found = json.loads(seal_path(result).read_bytes())
        if found["format"] != _FORMAT:
            return None
        return Seal(found["fingerprint"], found["sha256"], found.get("rests_on"))
    except (OSError, ValueError, LookupError, TypeError):
        return None


def sealed_files() -> dict[Path, Seal]:
    """Each file that exists and has a seal."""
    stems = (path.relative_to(_SEALS).with_suffix("") for path in _SEALS.rglob("*.json"))
    files = (RESULTS / stem for stem in stems)
    return {file: seal for file in files if file.is_file() and (seal := read_seal(file))}


def working_files_behind(inputs: Iterable[str]) -> list[str]:
    """Those among a job's inputs, and those that its other inputs rest on."""
    found = set()
    for path in inputs:
        if is_working_file(path):
            found.add(path)
        elif seal := read_seal(path):
            found.update(seal.rests_on or ())
    return sorted(found)


def fingerprint(params: Mapping[str, Any], inputs: Iterable[str]) -> str:
    """Of a job. Unlike Snakemake's comparison, it knows each param by its name."""
    files = [(path, None if is_working_file(path) else checksum(path)) for path in sorted(inputs)]
    return digest([sorted(params.items()), files])


def digest(value: Any) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def is_working_file(path: str) -> bool:
    return Path(path).is_relative_to(WORK)


def checksum(path: str | Path) -> str | None:
    """Of a file's bytes; None if there is no such file."""
    try:
        status = Path(path).stat()
        return _checksum(os.fspath(path), status.st_ino, status.st_size, status.st_ctime_ns)
    except (FileNotFoundError, IsADirectoryError):
        return None


@cache
def _checksum(path: str, *state: int) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
