"""Assess a file. The command's flags and a data set's keys in the config share their names."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from foldwise.assessment.prepare import Choices, find_roles, from_table
from foldwise.assessment.reading.grid import ReadOptions
from foldwise.assessment.reading.table import Table
from foldwise.assessment.result import Assessment
from foldwise.assessment.settings import Settings
from foldwise.study.entries import under

_REPEATABLE = ("learner", "drop", "keep", "missing")


def assess_file(path: Path, given: Mapping[str, Any]) -> Assessment:
    """An option that is absent or None takes its default."""
    options = {key: value for key, value in given.items() if value is not None}
    for key in options.keys() & _REPEATABLE:
        options[key] = tuple(options[key]) if isinstance(options[key], list) else (options[key],)
    if "missing" in options:
        options["missing"] = tuple(map(str, options["missing"]))

    def fill(kind: Any) -> Any:
        return kind(**{one.name: options[one.name] for one in fields(kind) if one.name in options})

    settings, choices = fill(Settings), fill(Choices)
    with under(str(path)):
        table = Table(path, fill(ReadOptions))
        find_roles(table, choices)
    # scikit-learn and the engine take seconds to load, so refuse a bad file or column first.
    from foldwise.assessment.learners import make_learners
    from foldwise.assessment.run import run

    learners = make_learners(options.get("learner", ["tree"]), settings.seed)
    with under(str(path)):
        data = from_table(table, choices, learners[0].classifies)
    del table
    data.source["file"] = path.name
    return run(learners, data, settings)
