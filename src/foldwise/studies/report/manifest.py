"""The record of a build. It holds no date, host or folder, so equal builds have equal bytes."""

import hashlib
import json
import platform
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from foldwise import __version__
from foldwise.home import HOME, PACKAGE

_FORMAT = 1
_PACKAGES = "matplotlib numba numpy pandas pyarrow scikit-learn scipy snakemake"
_SOURCES = ".bib .css .csv .html .json .py .pyi .rst .smk .tex .yaml"


def save_manifest(
    path: Path, artifacts: Iterable[Path], config: Mapping[str, Any], code_hash: str
) -> None:
    manifest = {
        "format": _FORMAT,
        "config": config,
        "versions": versions(),
        "code_hash": code_hash,
        "artifacts": {file.as_posix(): _described(file) for file in sorted(artifacts)},
    }
    path.write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def versions() -> dict[str, str]:
    # An environment of a user's own for the jobs need not hold them all.
    installed = {
        name: found.version
        for name in _PACKAGES.split()
        if (found := next(iter(metadata.distributions(name=name)), None))
    }
    return {"foldwise": __version__, "python": platform.python_version(), **installed}


def code_hash() -> str:
    """A hash of all the code, which is the same in a checkout and in a wheel made from it."""
    library = (path for path in PACKAGE.rglob("*") if not path.is_relative_to(PACKAGE / "bundle"))
    files = {*library, *(HOME / "scripts").rglob("*"), *(HOME / "workflow").rglob("*")}
    sources = [path for path in files if path.suffix in _SOURCES.split() and path.name[0] != "."]
    # A checkout with Windows line ends holds the same code.
    texts = (path.read_bytes().replace(b"\r\n", b"\n") for path in (HOME / "Snakefile", *sources))
    digests = sorted(hashlib.sha256(text).digest() for text in texts)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


def _described(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        return {"sha256": hashlib.file_digest(file, "sha256").hexdigest(), "bytes": file.tell()}
