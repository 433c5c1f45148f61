"""Every study: each folder here that has a ``plan.py`` with a function ``studies(config)``."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from foldwise.errors import InputError
from foldwise.studies.report.record import record_of
from foldwise.studies.study import Config, Step, Study
from foldwise.wording import nearest


def all_studies(config: Config) -> list[Study]:
    """The config's studies. The last records the default build, in a manifest and a report."""
    folders = sorted(path.parent.name for path in Path(__file__).parent.glob("*/plan.py"))
    plans = [import_module(f"foldwise.studies.{folder}.plan") for folder in folders]
    studies = [study for plan in plans for study in plan.studies(config)]
    built = [study for study in studies if study.is_default]
    optional = sorted({study.target for study in studies if study.target and not study.is_default})
    for target in config["optional_targets"]:
        if target not in optional:
            raise InputError(
                f"Bad config: optional_targets holds {target!r}, but may hold only "
                f"{', '.join(optional)}.{nearest(target, optional)}"
            )
        built += [study for study in studies if study.target == target]
    return [*studies, record_of(built, config)]


def sample_step(studies: Sequence[Study], name: str) -> tuple[Study, Step]:
    """The step for ``samples/STUDY/CASE/INDEX``: the data of one experiment."""
    folder, case_name, index = name.removeprefix("samples/").rsplit("/", 2)
    simulating = {study.name: study for study in studies if study.cases}
    if folder not in simulating:
        raise InputError(
            f"results/{name}.csv names no study that simulates. Choose {', '.join(simulating)}."
        )
    # A case with an oracle may serve two steps, which draw the same sample.
    cases = {case.name: case for case in simulating[folder].cases if case.procedure.sampler}
    if case_name not in cases:
        raise InputError(
            f"{folder} has no case {case_name}.{nearest(case_name, cases)} Its cases:\n  "
            + "\n  ".join(cases)
        )
    procedure = cases[case_name].procedure
    return simulating[folder], Step(
        "write_sample",
        name,
        procedure.sampler,
        settings={"settings": dict(procedure.settings), "index": int(index)},
        files=[f"{name}.csv"],
        own_data=procedure.own_data,
    )


def targets(studies: Sequence[Study]) -> dict[str, Study]:
    """Each named target as one study, with the steps of all that share it."""
    found: dict[str, Study] = {}
    for study in (study for study in studies if study.target):
        earlier = found[study.target].steps if study.target in found else []
        found[study.target] = replace(study, steps=[*earlier, *study.steps])
    return found
