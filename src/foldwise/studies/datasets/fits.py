"""A data set's fits in the workflow. Each is kept, and a slow learner's is a job of its own."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from foldwise.assessment.design import method_for
from foldwise.assessment.files import read_file
from foldwise.assessment.fitting import other_methods, ready
from foldwise.assessment.from_fits import ask, assess_fits
from foldwise.assessment.result import Assessment
from foldwise.entries import canonical, user_path
from foldwise.errors import InputError
from foldwise.learners.assessed import Assessed, FitError
from foldwise.learners.catalogue import read_learner
from foldwise.learners.fingerprints import of_data
from foldwise.learners.foreign import Commanded, Elsewhere, Foreign
from foldwise.learners.kept import Folder
from foldwise.learners.making import make_fitter
from foldwise.splits.schemes import Plan
from foldwise.splits.split import Split, split_key
from foldwise.studies.study import FORCED, Config
from foldwise.used import Used, digest


class Fits:
    """``settings`` are those of the data set's step. Its ``learner`` describes each member."""

    def __init__(self, settings: Config, folder: Path, software: str, n_jobs: int = 1) -> None:
        self.members, self._folder, self._software = settings["learner"], folder, software
        given = {**settings, "interface": "config", "details": True, "n_jobs": n_jobs}
        entries = list(map(partial(_entry, settings["seed"]), self.members))
        self._settings = settings
        self.data, self.options, _ = read_file(
            user_path(settings["file"]), given | {"learner": entries}
        )
        self._entries, self._digest = entries, cache(partial(of_data, self.data))

    def assess(self, used: Callable[[], Used]) -> tuple[Assessment, list[Used]]:
        """The assessment, and the records of the fits that earlier jobs made."""
        shelves = {member["label"]: self.shelf(member, used) for member in self.members}
        for member in self.members:
            shelves[member["label"]].is_closed = member["is_slow"]
            if FORCED in os.environ and not member["is_slow"]:
                shelves[member["label"]].clear()
        learners = list(map(self._learner, self._entries))
        ranked = len(learners) > 1
        result = assess_fits(
            learners, self.data, self.options, ranked=ranked, describe_all=True, shelves=shelves
        )
        return result, [record for shelf in shelves.values() for record in shelf.served.values()]

    def check(self) -> None:
        """Refuse before any job what would fail after them all."""
        ask(self.data, self.options, "probabilities")
        for entry in self._entries:
            ready(self._learner(entry), self.data, self.options)

    def splits(self) -> Iterator[tuple[str, Split, bool]]:
        """Each split's key, the split, and whether the headline needs it."""
        data, options = self.data, self.options
        first = method_for(data, options)
        plan = Plan(data.dependence, data.classes, options.seed, options.quick)
        others = other_methods(first, data, options)
        for method in [first, *(other for other in others if data.labels or not other.guaranteed)]:
            for scheme in method.schemes(plan).values():
                for split in scheme.splits(plan):
                    yield split_key(split), split, method is first

    def shelf(self, member: Config, used: Callable[[], Used] = dict) -> Folder:
        """The folder of a member's fits, named by a digest of all that config and data say."""
        learner, options = read_learner(member["entry"]), self.options
        told = [learner.key, member["inputs"], member["conda"], self._settings.get("inputs")]
        told += [self._software, options.seed, options.at]
        if learner.is_tree and options.cost:
            told += [options.cost, options.positive]
        name = digest([self._digest(learner.is_command), canonical(told)])
        return Folder(self._folder / name, partial(_checkable, used, self._software))

    def job_settings(self, member: Config) -> dict[str, Any]:
        """The settings of a fit's job.

        It loads no metric and no other learner, which may have decided the task, so it is told.
        """
        task = "classification" if self.data.labels else "regression"
        return {
            **self._settings,
            "task": None if self.data.is_survival else task,
            "learner": [{**member, "is_importable": True}],
            "metric": None,
            "require": None,
        }

    def fit_one(self, key: str, shelf: Path, used: Callable[[], Used], log: Path) -> None:
        """Fit the only learner to the split with this key, and keep the fit on the shelf."""
        found = next((each for each in self.splits() if each[0] == key), None)
        if found is None:
            raise InputError(
                f"{self._settings['file']} gives other splits here than when the run began. Run it "
                "again, with the same version of foldwise and numpy in the learner's environment."
            )
        _, split, is_needed = found
        learner = ready(self._learner(self._entries[0]), self.data, self.options)
        learner = replace(learner, n_jobs=1, threads=self.options.n_jobs)
        if isinstance(learner, Commanded):
            learner = replace(learner, logs=log)
        if isinstance(learner, Foreign) and key == next(self.splits())[0]:
            learner.check_unfitted(self.data, split)
        try:
            (fit,) = learner.stream(self.data, [split])
        except FitError:
            if is_needed:
                raise
            return  # The assessment will say that this method's training sets are too small.
        Folder(shelf, partial(_checkable, used, self._software)).put(fit)

    def _learner(self, entry: Any) -> Assessed:
        data, options = self.data, self.options
        return make_fitter(entry, options.seed, options.n_jobs, bool(data.labels), data.is_survival)


def _entry(seed: int, member: Config) -> Any:
    if member["is_importable"]:
        return member["entry"]
    return Elsewhere(None, name=member["label"], learner=read_learner(member["entry"]), seed=seed)


def _checkable(used: Callable[[], Used], software: str) -> Used:
    """What an environment of conda's holds cannot be seen from another. Its file stands for it."""
    return {key: was for key, was in used().items() if not (software and key.startswith("import:"))}
