"""The record of a build. It holds no date, host or folder, so equal builds have equal bytes."""

import hashlib
import json
import platform
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from foldwise import __version__

_FORMAT = 1
_PACKAGES = ("matplotlib", "numba", "numpy", "pandas", "pyarrow", "scikit-learn", "scipy")


def save_manifest(
    path: Path, artifacts: Iterable[Path], config: Mapping[str, Any], code_hash: str
) -> None:
    manifest = {
        "format": _FORMAT,
        "config": config,
        "versions": _versions(),
        "code_hash": code_hash,
        "artifacts": {file.as_posix(): _describe(file) for file in sorted(artifacts)},
    }
    path.write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def _versions() -> dict[str, str]:
    versions = {"foldwise": __version__, "python": platform.python_version()}
    for name in (*_PACKAGES, "snakemake"):
        # A conda environment for the jobs need not hold Snakemake.
        for installed in metadata.distributions(name=name):
            versions.setdefault(name, installed.version)
    return versions


def _describe(path: Path) -> dict[str, str | int]:
    with path.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    return {"sha256": checksum, "bytes": path.stat().st_size}
