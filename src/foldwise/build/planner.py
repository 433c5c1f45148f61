"""The one planner: from the config's studies to each job's inputs and params."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from foldwise.build.batches import Batches, names_in
from foldwise.build.fit_jobs import FitJobs
from foldwise.build.freshness import why_stale, write_stamp
from foldwise.build.seals import Seal
from foldwise.build.startup import Build
from foldwise.config.text import in_order
from foldwise.errors import InputError
from foldwise.studies.catalogue import all_studies, sample_step, targets
from foldwise.studies.study import Step, Study
from foldwise.used import checked_kinds, digest, edited, first_change


class Planner(Build):
    """What foldwise's rules ask about their jobs. Make it as ``Planner(workflow, config)``."""

    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        super().__init__(workflow, config)
        self.studies = all_studies(config)
        self.targets = targets(self.studies)
        self._steps = {step.name: (study, step) for study in self.studies for step in study.steps}
        steps = [step for _, step in self._steps.values()]
        self.artifacts = self._steps["manifest"][1].inputs["artifacts"]
        self.steps_with_several_tables = [step for step in steps if len(step.cases) > 1]
        self.batches = Batches(self.results, config["batch_size"], self.software, self.may_write)
        self._fit_jobs = FitJobs(self)
        self.fit_rules = self._fit_jobs.rules(steps)
        self._planned = cache(self._plan_or_fault)
        # The seal that each stale step had before this run.
        self._stale: dict[Path, Seal | None] = {}

    def names(self, rule: str) -> str:
        """The rule's wildcard constraint: the steps whose outputs it can spell."""
        steps = (step for _, step in self._steps.values() if step.rule == rule)
        return "|".join(re.escape(step.name) for step in steps if len(step.cases) < 2) or "$^"

    def inputs(self, name: Any) -> dict[str, Any]:
        """The named inputs of a step, given by its name or by the wildcards that hold that."""
        return self._planned(getattr(name, "name", name))[0]

    def job(self, name: Any, output: Any = None) -> dict[str, Any]:
        """The param from which a step's script learns what to do.

        Snakemake keeps no record of a param that takes the ``output``. The seals hold all of it
        already, and to compare its own record Snakemake would load pandas in every run.
        """
        if isinstance(found := self._planned(getattr(name, "name", name))[1], Exception):
            raise found
        return found

    def threads(self, wildcards: Any) -> int:
        """An assessment's cores. A cluster is asked for one, since a node may have no more."""
        _, step = self._steps[wildcards.name]
        makes_fits = len(step.slow) < len(step.settings["learner"])
        is_local = self._workflow.local_exec and not self._workflow.remote_exec
        return 4 if makes_fits and is_local else 1

    def batch(self, wildcards: Any, output: Any = None) -> dict[str, Any]:
        """The param `job` of a batch. The batch's name holds a digest of it."""
        if not (spec := self.batches.spec(wildcards.batch)):
            raise InputError(
                f"{wildcards.batch} is no batch of this config. Name a table or a figure."
            )
        return self.plain_job(**spec)

    def engine(self, wildcards: Any) -> list[str]:
        """The input of a batch that fits trees, so that one job compiles for all."""
        return self.batches.spec(wildcards.batch).get("engine", [])

    def plain_job(self, **fields: Any) -> dict[str, Any]:
        return {"results": str(self.results.root), **fields}

    def finish(self) -> None:
        """Fail if a file was edited before a job and restored after it, which shows only now."""
        for path, before in self._stale.items():
            seal = self.results.seal(path)
            if seal != before and (name := first_change((seal and seal.used) or {}, ["file"])):
                raise edited(name)

    def _plan_or_fault(self, name: str) -> tuple[dict[str, Any], dict[str, Any] | Exception]:
        """If an input function raises, Snakemake may take the results after it as they are.

        So the job is made to run instead. Its params raise the fault, and that stops the build.
        """
        try:
            self.refuse_unsupported()
            self.tell_jobs_if_forced()
            self.lift_usual_rate_limit()
            return self._plan(*self._steps.get(name) or sample_step(self.studies, name))
        except Exception as error:
            self.faults.append(error)
            return {"why": str(write_stamp(self.scratch / "why" / name, "no plan", []))}, error

    def _plan(self, study: Study, step: Step) -> tuple[dict[str, Any], dict[str, Any]]:
        seal = _digests(step, self.software)
        why = ""
        if self.plans:
            why = why_stale(self.results, step, seal, checked_kinds(self.software))
            if not (why or self._fit_jobs.are_done(step, seal)):
                why = "fits not planned"
        places, missing = self.batches.find(study.name, step.every_case)
        if step.check and (missing if step.cases else why):
            step.check()
        if missing:
            self.batches.refuse_too_many(study.cases)
            self.batches.plan(study.name, missing, places)
        inputs = {key: _paths(files) for key, files in step.inputs.items()}
        inputs["batches"] = _paths([f"work/batches/{name}.fits" for name in names_in(places)])
        fits = self._fit_jobs.plan(step, seal) if why else self._fit_jobs.planned(step)
        inputs["after"] = _paths([*step.companions, *fits]) + self.batches.engine(step.fits_trees)
        return inputs | {"why": self._stamp(step, why)}, self.plain_job(
            function=step.function,
            settings=dict(step.settings),
            tables=[[self.batches.rows(case, places) for case in table] for table in step.cases],
            own_code=list(step.own_code),
            own_data=list(step.own_data),
            seal=seal,
            software=self.software,
        )

    def _stamp(self, step: Step, why: str) -> Any:
        """The step's input `why`. A fresh step keeps its last stamp, which counts for nothing."""
        folder, outputs = f"work/why/{step.name}", [self.results.root / f for f in step.outputs]
        stamps = sorted((self.results.root / folder).glob("*"))
        if why:
            self._stale[outputs[0]] = self.results.seal(outputs[0])
        if self.plans and (why or not stamps):
            if not self.may_write:
                stamp = str(write_stamp(self.scratch / "why" / step.name, why or "none", outputs))
                return stamp if why else ancient(stamp)
            with self.results.writing():
                stamps = [write_stamp(self.results.root / folder, why or "none", outputs)]
        paths = [f"results/{folder}/{stamp.name}" for stamp in stamps]
        return paths if why else list(map(ancient, paths))


def _digests(step: Step, software: str) -> dict[str, str]:
    """A digest of each thing that the step's job is told, under a name that a user knows."""
    how = [step.function, step.inputs, step.own_code, step.own_data, software]
    told = {**step.settings, "steps": how}
    for case in step.every_case:
        procedure = case.procedure
        facts = {"experiments": case.experiments, "labels": case.labels}
        facts |= {"files": procedure.own_data, "procedure": [procedure.drawer, procedure.fitter]}
        # The space keeps a procedure's key apart from the step's own of that name.
        for key, value in (in_order(procedure.settings) | facts).items():
            told.setdefault(f"{key} ", []).append(value)
    return {key: digest(value) for key, value in told.items()}


def _paths(names: str | Sequence[str]) -> Any:
    """The paths of results as a rule writes them. Snakemake adds a module's prefix."""
    return f"results/{names}" if isinstance(names, str) else [f"results/{name}" for name in names]
