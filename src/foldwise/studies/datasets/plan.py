"""An assessment and its page for each of a user's data sets."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from foldwise.entries import existing_paths, from_keys, is_import_path, under, user_path
from foldwise.errors import InputError
from foldwise.learners.catalogue import read_learner
from foldwise.options import Options
from foldwise.studies.datasets.learners import Member, read_members
from foldwise.studies.study import Config, Step, Study
from foldwise.used import checksum


def studies(config: Config) -> Iterator[Study]:
    target = Study("datasets", [], "datasets", "Your data sets, assessed.", is_default=True)
    yield target
    for name, entry in config["datasets"].items():
        folder = f"datasets/{name}"
        with under(f"datasets.{name}.learner"):
            members = read_members(entry.get("learner", "tree"))
        with under(f"datasets.{name}"):
            metrics = from_keys(Options, entry | {"interface": "config"}).metrics
            inputs = existing_paths(entry, "inputs")
        table = [f"{folder}/assessment.predictions.csv"] if entry.get("predictions") else []
        kept = {key: value for key, value in entry.items() if key != "learner"}
        names = [member.learner.name for member in members if member.is_importable]
        inputs += [path for member in members if not member.is_slow for path in member.inputs]
        assessment = Step(
            "assess_and_predict" if table else "assess_dataset",
            f"{folder}/assessment",
            settings={"seed": config["seed"], **kept, "learner": list(map(_described, members))},
            files=[f"{folder}/assessment.json", *table],
            fits_trees=any(member.learner.is_tree for member in members),
            own_code=list(filter(is_import_path, [*names, *metrics])),
            own_data=[entry["file"], *inputs],
            slow=[member for member in members if member.is_slow],
            check=partial(_check, name, entry, members, config["seed"]),
        )
        read, files = {"assessment": assessment.outputs[0]}, [f"{folder}/report.html"]
        page = Step("report_dataset", f"{folder}/report", inputs=read, files=files)
        steps = [assessment, page]
        if entry.get("require"):  # It follows the page, which then outlives its failure.
            read, files = read | {"page": files[0]}, [f"{folder}/required.txt"]
            steps.append(Step("check_dataset", f"{folder}/required", inputs=read, files=files))
        yield replace(target, name=folder, steps=steps)


def _described(member: Member) -> dict[str, Any]:
    """The member as its jobs are told of it. Its resources change no result, and are left out."""
    conda = member.conda and (checksum(Path(member.conda)) or member.conda)
    told = ("entry", "inputs", "label", "is_slow", "is_importable")
    return {key: getattr(member, key) for key in told} | {"conda": conda}


def _check(name: str, entry: Config, members: list[Member], seed: int) -> None:
    """Refuse a bad import path, parameter or file now, and not in a job."""
    with under(f"datasets.{name}.learner"):
        here = [member for member in members if member.conda is None]
        for member in here:
            if member.learner.is_command:
                member.learner.name.check_program()
        options = from_keys(Options, {"seed": seed, **entry})
        _check_learners([member.entry for member in here], options)
    try:
        user_path(entry["file"]).open("rb").close()
    except OSError as error:
        raise InputError(
            f"datasets.{name}: cannot read {error.filename}: {error.strerror}. "
            "Give its path from the working folder."
        ) from None


def _check_learners(entries: list[Any], options: Options) -> None:
    seed, survival = options.seed, options.follow_up is not None
    learners = list(map(read_learner, entries))
    if all(learner.is_plain and (learner.is_tree or not survival) for learner in learners):
        return
    from foldwise.learners.making import make_fitters, task_of  # scikit-learn is slow to load.

    if (classes := task_of(entries, options)) is None and not survival:
        # The data will decide, so settings that suit either task must pass.
        with suppress(InputError):
            make_fitters(entries, seed, 1, classes=False)
            return
    make_fitters(entries, seed, 1, classes is not False, survival)
