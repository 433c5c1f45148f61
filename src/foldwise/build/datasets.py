"""The jobs for the entries under ``datasets`` in the config."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from foldwise.build.config_text import in_order
from foldwise.entries import is_import_path, listed, under
from foldwise.errors import InputError
from foldwise.learners.catalogue import CATALOGUE, read_learner
from foldwise.options import Options


def check_learners(config: Mapping[str, Any]) -> None:
    """Refuse a bad import path or parameter now, and not in a job. Plain names need no check."""
    for name, options in config["datasets"].items():
        entries = _learner_entries(options)
        with under(f"datasets.{name}.learner"):
            _check_entries(entries, config["seed"], options.get("task"))
        with under(f"datasets.{name}"):
            _asked(options)


def dataset_options(config: Mapping[str, Any], name: str) -> dict[str, Any]:
    return in_order({"seed": config["seed"], **config["datasets"][name]})


def dataset_sources(config: Mapping[str, Any], name: str) -> dict[str, list[str]]:
    """The user's code and data that an assessment depends on.

    The file is no input of its rule: Snakemake refuses one whose time stamp lies ahead.
    """
    options = config["datasets"][name]
    with under(f"datasets.{name}"):
        learners = [read_learner(entry) for entry in _learner_entries(options)]
        try:
            with Path(options["file"]).expanduser().open("rb") as file:
                own = [one.name for one in learners if one.name not in CATALOGUE]
                own += filter(is_import_path, _asked(options).metrics)
                return {"own": own, "data": [file.name]}
        except OSError as error:
            raise InputError(
                f"cannot read {error.filename}: {error.strerror}. "
                "Give its path from the working folder."
            ) from None


def _check_entries(entries: list[Any], seed: int, task: str | None) -> None:
    if all(read_learner(entry).is_plain for entry in entries):
        return
    from foldwise.learners.assessed import make_fitters, task_of  # scikit-learn is slow to load.

    if (classes := task_of(entries, task, seed)) is None:
        # The data will decide, so settings that suit either task must pass.
        with suppress(InputError):
            make_fitters(entries, seed, 1, classes=False)
            return
    make_fitters(entries, seed, 1, classes is not False)


def _asked(options: Mapping[str, Any]) -> Options:
    return Options(metric=options.get("metric"), method=options.get("method"))


def _learner_entries(options: Mapping[str, Any]) -> list[Any]:
    return listed(options.get("learner", []))
