"""A job for each fit of a slow learner.

The fits lie on a shelf, which knows whether each still holds. Snakemake sees an empty file for
each, named by its split's number, and the planner removes those whose fits do not hold.
"""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from foldwise.build.startup import Build
from foldwise.entries import is_import_path, listed, under
from foldwise.errors import InputError
from foldwise.output.files import write_whole
from foldwise.studies.datasets.learners import Member
from foldwise.studies.study import Step

_PLAN = "plan.json"
# Memory may be asked for under any of these names.
_MEMORY = ("mem", "mem_mb", "mem_mib", "mem_mb_per_cpu")


class FitRule(NamedTuple):
    name: str
    folder: str  # under the folders of jobs, logs and benchmarks
    threads: int
    resources: dict[str, Any]
    conda: str | None
    python: str


class FitJobs:
    def __init__(self, build: Build) -> None:
        self._build, self._root = build, build.results.work / "jobs"

    def rules(self, steps: Iterable[Step]) -> list[FitRule]:
        found: dict[str, FitRule] = {}
        for step in steps:
            for member in step.slow:
                name = re.sub(r"\W+", "_", f"fit_{_dataset(step)}_{member.label}", flags=re.ASCII)
                name = name[:60].rstrip("_")
                while name in found:
                    name += "_"
                found[name] = self._rule(name, step, member)
        return list(found.values())

    def are_done(self, step: Step, seal: dict[str, str]) -> bool:
        """Whether the step's fits were planned for these settings, and each has its file."""
        plans = [self._read(step, member) for member in step.slow]
        exist = ((self._build.results.root / name).exists() for name in self.planned(step))
        return all(plan.get("step") == seal for plan in plans) and all(exist)

    def planned(self, step: Step) -> list[str]:
        """The fits' files, as the last `plan` left them."""
        return [
            f"work/jobs/{_folder(step, member)}/{number}"
            for member in step.slow
            for number in self._read(step, member).get("splits", ())
        ]

    def plan(self, step: Step, seal: dict[str, str]) -> list[str]:
        """Read the data, and return the fits' files. Only those of kept fits are left in place."""
        if not step.slow:
            return []
        from foldwise.studies.datasets.fits import Fits  # It is slow to load.

        build, names = self._build, []
        with under(f"datasets.{_dataset(step)}"):
            self._check_conda(step)
            fits = Fits(step.settings, build.results.fits(step.name), build.software)
            fits.check()
        splits = {key: split for key, split, _ in fits.splits()}
        numbers = {str(at): key for at, key in enumerate(splits, 1)}
        descriptions = [described for described in fits.members if described["is_slow"]]
        for member, described in zip(step.slow, descriptions, strict=True):
            shelf, folder = fits.shelf(described), self._root / _folder(step, member)
            is_kept = {number: shelf.has(splits[key]) for number, key in numbers.items()}
            if not build.may_write:  # A dry run counts files that cannot be there.
                missing = (f"{number}.new" for number in numbers if not is_kept[number])
                names += [f"work/jobs/{_folder(step, member)}/{name}" for name in missing]
                continue
            plan = {
                "results": str(build.results.root),
                "step": seal,
                "settings": fits.job_settings(described),
                "own_code": list(filter(is_import_path, [member.learner.name])),
                "own_data": [
                    step.settings["file"],
                    *listed(step.settings.get("inputs", [])),
                    *member.inputs,
                ],
                "software": build.software,
                "shelf": str(shelf.path),
                "splits": numbers,
            }
            with build.results.writing():
                folder.mkdir(parents=True, exist_ok=True)
                write_whole(folder / _PLAN, json.dumps(plan))
                for number in numbers:
                    if not is_kept[number]:
                        (folder / number).unlink(missing_ok=True)
                    elif not (folder / number).exists():
                        (folder / number).touch()
        return self.planned(step) if build.may_write else names

    def _rule(self, name: str, step: Step, member: Member) -> FitRule:
        """A second attempt gets twice the usual memory and time. A learner's own are as given."""
        asked = member.resources or {}
        usual: dict[str, Any] = {"runtime": lambda _, attempt: 60 * attempt}
        if not asked.keys() & set(_MEMORY):
            usual["mem_mb"] = lambda _, attempt: 4000 * attempt
        # A job runs in its conda environment's Python, but a command's environment may have none.
        uses_ours = not self._build.software or (member.learner.is_command and member.conda)
        python = self._build.python if uses_ours else "python"
        conda = member.conda or self._build.environment
        return FitRule(name, _folder(step, member), member.threads, usual | asked, conda, python)

    def _check_conda(self, step: Step) -> None:
        for member in step.slow:
            if member.conda and not self._build.has_conda:
                raise InputError(
                    f"{member.label} has a conda environment, which Snakemake would ignore. Add "
                    "--sdm conda to the command."
                )

    def _read(self, step: Step, member: Member) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            return json.loads((self._root / _folder(step, member) / _PLAN).read_bytes())
        return {}


def _dataset(step: Step) -> str:
    return Path(step.name).parent.name


def _folder(step: Step, member: Member) -> str:
    return f"{_dataset(step)}/{member.folder}"
