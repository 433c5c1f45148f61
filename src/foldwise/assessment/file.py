"""Assess a file. The command's flags and a data set's keys in the config share their names."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from foldwise.assessment.prepare import Choices, from_file
from foldwise.assessment.reading.grid import ReadOptions
from foldwise.assessment.result import Assessment
from foldwise.assessment.run import Settings, make_learners, run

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

    settings = fill(Settings)
    learners = make_learners(options.get("learner", ["tree"]), settings.seed)
    data = from_file(path, fill(ReadOptions), fill(Choices), learners[0].classifies)
    return run(learners, data, settings)
