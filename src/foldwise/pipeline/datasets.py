"""The jobs for the entries under ``datasets`` in the config."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from foldwise.errors import InputError
from foldwise.study.catalogue import read_learner
from foldwise.study.entries import nearest, under

ASSESSMENT = "results/datasets/{name}/assessment.json"
PAGE = "results/datasets/{name}/report.html"


def dataset_settings(config: Mapping[str, Any], name: str) -> dict[str, Any]:
    """The entry, with a checksum of each file that it depends on.

    As an input, a file would be judged by its time stamp, and an older copy moved into its
    place would rebuild nothing.
    """
    datasets = config["datasets"]
    if name not in datasets:
        raise InputError(f"There is no {name!r} under datasets: add it.{nearest(name, datasets)}")
    options = {"seed": config["seed"], **datasets[name]}
    with under(f"datasets.{name}"):
        entries = options.get("learner", [])
        learners = map(read_learner, entries if isinstance(entries, list) else [entries])
        modules = (Path(*learner.name.split(".")[:-1], "__init__.py") for learner in learners)
        own_code = [
            path
            for package in modules
            for path in (package, Path(f"{package.parent}.py"))
            if package.parent.name and path.is_file()
        ]
        checksums = [_checksum(path) for path in (Path(options["file"]).expanduser(), *own_code)]
    return {"options": options, "checksums": checksums}


def _checksum(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(
            f"cannot read {path}: {error.strerror}. Give its path from the working folder."
        ) from None
