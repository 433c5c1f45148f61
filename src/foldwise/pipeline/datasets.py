"""The jobs for the entries under ``datasets`` in the config."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from foldwise.errors import InputError
from foldwise.pipeline.own_code import import_hash
from foldwise.study.catalogue import CATALOGUE, Learner, read_learner
from foldwise.study.entries import nearest, under
from foldwise.study.preflight import check_tree

ASSESSMENT = "results/datasets/{name}/assessment.json"
PAGE = "results/datasets/{name}/report.html"


def check_learners(config: Mapping[str, Any]) -> None:
    """Refuse a bad import path or parameter now, and not in a job. Plain names need no check."""
    for name, options in config["datasets"].items():
        entries = _learner_entries(options)
        with under(f"datasets.{name}.learner"):
            if any(read_learner(entry) not in map(Learner, CATALOGUE) for entry in entries):
                from foldwise.assessment.learners import make_learners

                make_learners(entries, config["seed"])
                for learner in map(read_learner, entries):
                    if learner.is_tree:
                        check_tree(learner)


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
        learners = map(read_learner, _learner_entries(options))
        own_code = [import_hash(learner.name) for learner in learners]
        checksums = [_checksum(Path(options["file"]).expanduser()), *own_code]
    return {"options": options, "checksums": checksums}


def _learner_entries(options: Mapping[str, Any]) -> list[Any]:
    entries = options.get("learner", [])
    return entries if isinstance(entries, list) else [entries]


def _checksum(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(
            f"cannot read {path}: {error.strerror}. Give its path from the working folder."
        ) from None
