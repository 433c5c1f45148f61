"""An assessment and its page for each of a user's data sets."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from foldwise.entries import existing_paths, from_keys, is_import_path, listed, under, user_path
from foldwise.errors import InputError
from foldwise.learners.catalogue import read_learner
from foldwise.options import Options
from foldwise.studies.study import Config, Step, Study


def studies(config: Config) -> Iterator[Study]:
    target = Study("datasets", [], "datasets", "Your data sets, assessed.", is_default=True)
    yield target
    for name, entry in config["datasets"].items():
        folder, entries = f"datasets/{name}", listed(entry.get("learner", []))
        with under(f"datasets.{name}.learner"):
            learners = [read_learner(learner) for learner in entries]
        with under(f"datasets.{name}"):
            metrics = from_keys(Options, entry | {"interface": "config"}).metrics
            inputs = existing_paths(entry, "inputs")
        table = [f"{folder}/assessment.predictions.csv"] if entry.get("predictions") else []
        assessment = Step(
            "assess_and_predict" if table else "assess_dataset",
            f"{folder}/assessment",
            settings={"seed": config["seed"], **entry},
            files=[f"{folder}/assessment.json", *table],
            fits_trees=not learners or any(learner.is_tree for learner in learners),
            own_code=list(filter(is_import_path, [*(each.name for each in learners), *metrics])),
            own_data=[entry["file"], *inputs],
            check=partial(_check, name, entry, config["seed"]),
        )
        read, files = {"assessment": assessment.outputs[0]}, [f"{folder}/report.html"]
        page = Step("report_dataset", f"{folder}/report", inputs=read, files=files)
        steps = [assessment, page]
        if entry.get("require"):  # It follows the page, which then outlives its failure.
            read, files = read | {"page": files[0]}, [f"{folder}/required.txt"]
            steps.append(Step("check_dataset", f"{folder}/required", inputs=read, files=files))
        yield replace(target, name=folder, steps=steps)


def _check(name: str, entry: Config, seed: int) -> None:
    """Refuse a bad import path, parameter or file now, and not in a job."""
    with under(f"datasets.{name}.learner"):
        _check_learners(
            listed(entry.get("learner", [])), from_keys(Options, {"seed": seed, **entry})
        )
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
